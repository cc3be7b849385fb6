//! The walker that languages like C share. A [`Language`] only spells types, constants and a few
//! expressions.
//!
//! A function returns its first result, and writes the others through pointers. Integers are held
//! unsigned, so that they wrap. Every name is one that C reserves.

mod entry;
mod operator;

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

pub use entry::call_of_entry;
use gentype::record::{Block, Operand, Statement, Type, Variable};
use gentype::{Op, Scalar};

use crate::module::{Body, Module, Role, walk};

/// How one language spells things, where that may differ from C. Each type is one that
/// [`held`](Self::held) gives, or a signed integer.
pub trait Language {
    /// What stands before the `*` of a pointer to a variable.
    const PRIVATE: &str = "";
    /// What holds a mask.
    const MASK: Scalar = Scalar::Bool;

    fn type_name(&self, ty: Type) -> String;

    /// The same `bits` in every lane of a `ty`, which may be any type.
    fn constant(&self, ty: Type, bits: u64) -> String;

    /// One lane of a `vector`.
    fn component(&self, vector: &str, index: u32) -> String {
        format!("{vector}[{index}]")
    }

    /// The vector of these `lanes`, or of one for all.
    fn vector(&self, ty: Type, lanes: String) -> String {
        format!("{}({lanes})", self.type_name(ty))
    }

    /// The bits of `value` as another type.
    fn bitcast(&self, value: &str, from: Type, to: Type) -> String;

    /// `value` as another type, as C converts.
    fn conversion(&self, value: &str, from: Type, to: Type) -> String;

    /// `value`, hidden from a compiler that rearranges arithmetic.
    fn sealed(&self, value: &str, ty: Type) -> String;

    /// Whether a `variable` of `body` must be [sealed](Self::sealed).
    fn seals(&self, body: &Body, variable: Variable) -> bool {
        body.sealed.contains(&variable.id)
    }

    /// What does `op` on these `operands`, of which the last is a `ty`, unless C's operator will do.
    fn instruction(&self, op: Op, ty: Type, operands: &[String]) -> Option<String>;

    /// The condition, if there is one, under which a doubted `op` on a `ty` is right as it is.
    fn promise(&self, _op: Op, _ty: Type) -> Option<String> {
        None
    }

    /// A `count` of the type `ty`, as a shift takes it.
    fn count(&self, count: String, _ty: Type) -> String {
        count
    }

    /// A `condition` that seldom holds.
    fn seldom(&self, condition: &str) -> String {
        format!("__builtin_expect({condition} != 0, 0)")
    }

    /// What a function or a table of the module is called.
    fn symbol(&self, name: &str) -> String {
        Module::internal_symbol(name)
    }

    /// The declaration of variables that are assigned later.
    fn variables(&self, ty: Type, names: &[String]) -> String {
        format!("{} {};", self.type_name(ty), names.join(", "))
    }

    /// That of one which keeps its first value, up to the `=`; none if it goes with the others.
    fn immutable(&self, ty: Type, name: &str) -> Option<String> {
        Some(self.parameter(ty, name))
    }

    fn parameter(&self, ty: Type, name: &str) -> String {
        format!("{} {name}", self.type_name(ty))
    }

    /// A parameter that takes a result, and what the function assigns that to.
    fn output(&self, ty: Type, name: &str) -> (String, String) {
        (format!("{}{} *{name}", Self::PRIVATE, self.type_name(ty)), format!("*{name}"))
    }

    /// The argument for such a parameter.
    fn address(&self, variable: &str) -> String {
        format!("&{variable}")
    }

    fn signature(&self, result: Type, name: &str, parameters: &str) -> String {
        format!("{} {name}({parameters})", self.type_name(result))
    }

    /// The type in which a shared function takes or returns a `ty`.
    fn passed(&self, ty: Type) -> Type {
        self.held(ty)
    }

    /// The type of a variable that holds a `ty`.
    fn held(&self, Type { scalar, lanes }: Type) -> Type {
        match scalar.carrier() {
            Scalar::Bool => Type::new(Self::MASK, lanes),
            scalar if scalar.is_float() => Type::new(scalar, lanes),
            scalar => Type::new(scalar.unsigned(), lanes),
        }
    }

    /// The function for `body`, from its `signature` and its `statements`, which use these `types`.
    fn definition(&self, body: &Body, signature: &str, statements: &str, types: &[Type]) -> String;

    /// One lane of `value`, a `ty`. A scalar stands for all.
    fn lane(&self, value: &str, ty: Type, index: u32) -> String {
        if ty.lanes == 1 { value.into() } else { self.component(value, index) }
    }

    /// `value` in every lane of a `ty`.
    fn spread(&self, value: String, ty: Type) -> String {
        if ty.lanes == 1 { value } else { self.vector(ty, value) }
    }

    /// The `ty` that has these lanes.
    fn gathered(&self, ty: Type, lane: impl FnMut(u32) -> String) -> String {
        self.spread(list((0..ty.lanes).map(lane)), ty)
    }

    /// The bits of `value`, a `from`, as a `to`.
    fn reinterpreted(&self, value: &str, from: Type, to: Type) -> String {
        if from == to { value.into() } else { self.bitcast(value, from, to) }
    }

    /// `value`, a `from`, as a `to`.
    fn converted(&self, value: &str, from: Type, to: Type) -> String {
        if from == to { value.into() } else { self.conversion(value, from, to) }
    }
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// The definition of every function of `module`, callees first.
pub fn functions(language: &impl Language, module: &Module) -> String {
    module.bodies().map(|body| function(language, body)).collect()
}

/// A shared function may have the name of an entry.
pub fn symbol(language: &impl Language, body: &Body) -> String {
    let stem = if matches!(body.role, Role::Builtin(_)) { "do_" } else { "" };
    language.symbol(&format!("{stem}{}", body.function.name))
}

fn function<L: Language>(language: &L, body: &Body) -> String {
    let (function, locals, text) = (&body.function, BTreeMap::new(), String::new());
    let mutable = mutable(&function.body);
    let mut writer = Writer { language, body, mutable, locals, text, depth: 1 };
    let is_entry = matches!(body.role, Role::Builtin(_) | Role::Step);
    let passed = |ty| if is_entry { language.held(ty) } else { language.passed(ty) };
    let mut parameters = Vec::new();
    for &parameter in &function.parameters {
        let (from, to) = (passed(parameter.ty), language.held(parameter.ty));
        let is_copied = from != to || language.seals(body, parameter);
        let given = if is_copied { format!("_I{}", parameter.id) } else { name(parameter) };
        parameters.push(language.parameter(from, &given));
        if is_copied {
            writer.define(parameter, &language.reinterpreted(&given, from, to));
        }
    }
    if let Role::Rounded(op) = body.role
        && let Some(condition) = language.promise(op, function.parameters[0].ty)
    {
        let operands = Vec::from_iter(function.parameters.iter().copied().map(Operand::Variable));
        let plain = writer.operation(op, &operands, operands[0].ty());
        writer.line(format!("if ({condition}) {{ return {plain}; }}"));
    }
    writer.block(&function.body);

    let (&first, others) = function.body.results.split_first().expect("a builtin has a result");
    for (index, &result) in others.iter().enumerate() {
        let (parameter, place) = language.output(language.held(result.ty()), &format!("_R{index}"));
        parameters.push(parameter);
        writer.line(format!("{place} = {};", writer.operand(result)));
    }
    let (result, symbol) = (passed(first.ty()), symbol(language, body));
    writer.line(format!("return {};", writer.operand_as(first, result)));

    let declare = |(&ty, names): (&Type, &Vec<_>)| format!("  {}\n", language.variables(ty, names));
    let statements = String::from_iter(writer.locals.iter().map(declare)) + &writer.text;
    let signature = language.signature(result, &symbol, &list(parameters));
    let types = function.parameters.iter().map(|one| one.ty).chain(writer.locals.into_keys());
    language.definition(body, &signature, &statements, &Vec::from_iter(types))
}

/// The variables that are assigned again, or that outlive their loop.
fn mutable(block: &Block) -> HashSet<Variable> {
    let mut found = HashSet::new();
    walk::statements(block, &mut |statement| match statement {
        Statement::IfAny { results, .. } => found.extend(results),
        Statement::Repeat { carried, body, .. } => {
            let last = HashSet::<_>::from_iter(walk::variables(&body.results));
            let own = body.statements.iter().flat_map(walk::defined);
            found.extend(own.filter(|one| last.contains(one)).chain(carried));
        }
        _ => {}
    });
    found
}

fn name(variable: Variable) -> String {
    format!("_V{}", variable.id)
}

struct Writer<'a, L> {
    language: &'a L,
    body: &'a Body,
    mutable: HashSet<Variable>,
    /// Those that are declared at the top.
    locals: BTreeMap<Type, Vec<String>>,
    text: String,
    depth: usize,
}

impl<L: Language> Writer<'_, L> {
    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Variable(variable) => name(variable),
            Operand::Constant(ty, bits) => self.language.constant(ty, bits),
        }
    }

    fn operand_as(&self, operand: Operand, to: Type) -> String {
        self.language.reinterpreted(&self.operand(operand), self.language.held(operand.ty()), to)
    }

    fn lane(&self, operand: Operand, index: u32) -> String {
        self.language.lane(&self.operand(operand), operand.ty(), index)
    }

    fn any(&self, mask: Operand) -> String {
        format!(
            "({})",
            Vec::from_iter((0..mask.ty().lanes).map(|at| self.lane(mask, at))).join(" | ")
        )
    }

    fn line(&mut self, line: impl AsRef<str>) {
        let _ = writeln!(self.text, "{:1$}{2}", "", 2 * self.depth, line.as_ref());
    }

    fn declare(&mut self, variable: Variable) {
        self.locals.entry(self.language.held(variable.ty)).or_default().push(name(variable));
    }

    fn assign(&mut self, variable: Variable, value: &str) {
        self.set(&name(variable), variable, value);
    }

    fn set(&mut self, place: &str, variable: Variable, value: &str) {
        let is_sealed = self.language.seals(self.body, variable);
        let value = if is_sealed { &self.language.sealed(value, variable.ty) } else { value };
        self.line(format!("{place} = {value};"));
    }

    fn define(&mut self, variable: Variable, value: &str) {
        let here = self.language.immutable(self.language.held(variable.ty), &name(variable));
        let place = here.filter(|_| !self.mutable.contains(&variable)).unwrap_or_else(|| {
            self.declare(variable);
            name(variable)
        });
        self.set(&place, variable, value);
    }

    fn nested(&mut self, head: &str, write: impl FnOnce(&mut Self)) {
        self.line(format!("{head} {{"));
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.line("}");
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        let language = self.language;
        match statement {
            Statement::Apply { result, op, operands } => {
                self.define(*result, &self.operation(*op, operands, result.ty));
            }
            Statement::Position { result } => {
                let number =
                    |lane: u32| language.constant(Type::new(result.ty.scalar, 1), lane.into());
                self.define(*result, &language.gathered(language.held(result.ty), number));
            }
            Statement::Pick { result, argument, index } => {
                self.define(*result, &self.pick(*argument, *index, language.held(result.ty)));
            }
            Statement::Lookup { result, rows, index, column } => {
                let table = language.symbol(&Module::table_name(rows));
                let entry = |at| format!("{table}[{}][{column}]", self.lane(*index, at));
                self.define(*result, &language.gathered(language.held(result.ty), entry));
            }
            Statement::Call { results, function, arguments } => {
                results[1..].iter().for_each(|&other| self.declare(other));
                let pointers = results[1..].iter().map(|&other| language.address(&name(other)));
                let given = arguments.iter().map(|&x| self.operand_as(x, language.passed(x.ty())));
                let call =
                    format!("{}({})", language.symbol(function), list(given.chain(pointers)));
                let (from, to) = (language.passed(results[0].ty), language.held(results[0].ty));
                self.define(results[0], &language.reinterpreted(&call, from, to));
            }
            Statement::IfAny { results, mask, taken, otherwise, .. } => {
                results
                    .iter()
                    .zip(otherwise)
                    .for_each(|(&to, &x)| self.define(to, &self.operand(x)));
                self.nested(&format!("if ({})", language.seldom(&self.any(*mask))), |writer| {
                    writer.block(taken);
                    let values = results.iter().zip(&taken.results);
                    values.for_each(|(&to, &x)| writer.assign(to, &writer.operand(x)));
                });
            }
            Statement::Repeat { carried, initial, body } => {
                carried.iter().zip(initial).for_each(|(&to, &x)| self.define(to, &self.operand(x)));
                self.nested("for (;;)", |writer| {
                    writer.block(body);
                    writer.line(format!(
                        "if (!{}) {{ break; }}",
                        writer.any(body.results[carried.len()])
                    ));
                    // One carried value may become another.
                    for (to, &next) in carried.iter().zip(&body.results) {
                        let (ty, copy) = (language.held(to.ty), format!("_N{}", to.id));
                        let declared = language.immutable(ty, &copy);
                        let declared = declared.unwrap_or_else(|| language.parameter(ty, &copy));
                        writer.line(format!("{declared} = {};", writer.operand(next)));
                    }
                    carried.iter().for_each(|&to| writer.assign(to, &format!("_N{}", to.id)));
                });
            }
            Statement::Effect { .. } => unreachable!("only a routine has effects"),
        }
    }

    /// The lanes of `argument` at `index`, as a `to`.
    fn pick(&self, argument: Operand, index: Operand, to: Type) -> String {
        if let Operand::Constant(_, at) = index {
            return self.language.spread(self.lane(argument, at as u32), to);
        }
        self.language.gathered(to, |place| {
            let choice = |other| {
                format!(
                    "{} == {other} ? {} : ",
                    self.lane(index, place),
                    self.lane(argument, other)
                )
            };
            String::from_iter((1..argument.ty().lanes).map(choice)) + &self.lane(argument, 0)
        })
    }
}
