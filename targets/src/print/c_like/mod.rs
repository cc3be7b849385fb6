//! The walker that languages like C share. A [`Language`] only spells types, constants and a few
//! expressions.
//!
//! A function returns its first result, and writes the others through pointers. Integers are held
//! unsigned, so that they wrap, and a mask is an `int`. Every name is one that C reserves.

mod entry;
mod operator;

use std::collections::BTreeMap;
use std::fmt::Write;

pub use entry::call_of_entry;
use gentype::record::{Block, Operand, Statement, Type, Variable};
use gentype::{Op, Scalar};

use crate::module::{Body, Module, Role};

/// How one language spells things. Each type is one that [`held`] gives, or a signed integer.
pub trait Language {
    /// What stands before the `*` of a pointer to a variable.
    const PRIVATE: &str;
    /// The condition under which its `/` and `sqrt` of floats need no check.
    const ROUNDS_QUOTIENTS: &str;

    fn type_name(&self, ty: Type) -> String;

    /// The same `bits` in every lane of a `ty`, which may be any type.
    fn constant(&self, ty: Type, bits: u64) -> String;

    /// One lane of a `vector`.
    fn component(&self, vector: &str, index: u32) -> String;

    /// The vector of these `lanes`, or of one for all.
    fn vector(&self, ty: Type, lanes: String) -> String;

    /// The bits of `value` as another type.
    fn bitcast(&self, value: &str, to: Type) -> String;

    /// `value` as another type, as C converts.
    fn conversion(&self, value: &str, to: Type) -> String;

    /// `value`, hidden from a compiler that rearranges arithmetic.
    fn sealed(&self, value: &str, ty: Type) -> String;

    /// What does `op` on these `operands` of a `ty`, unless C's operator will do.
    fn instruction(&self, op: Op, ty: Type, operands: &[String]) -> Option<String>;

    /// A `condition` that seldom holds.
    fn seldom(&self, condition: &str) -> String;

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
        if from == to { value.into() } else { self.bitcast(value, to) }
    }

    /// `value`, a `from`, as a `to`.
    fn converted(&self, value: &str, from: Type, to: Type) -> String {
        if from == to { value.into() } else { self.conversion(value, to) }
    }
}

/// The type of a variable that holds a `ty`.
pub fn held(Type { scalar, lanes }: Type) -> Type {
    match scalar.carrier() {
        Scalar::Bool => Type::new(Scalar::Int, lanes),
        scalar if scalar.is_float() => Type::new(scalar, lanes),
        scalar => Type::new(scalar.unsigned(), lanes),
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
fn symbol(body: &Body) -> String {
    let stem = if matches!(body.role, Role::Builtin(_)) { "do_" } else { "" };
    Module::internal_symbol(&format!("{stem}{}", body.function.name))
}

fn function<L: Language>(language: &L, body: &Body) -> String {
    let (function, locals, text) = (&body.function, BTreeMap::new(), String::new());
    let mut writer = Writer { language, body, locals, text, depth: 1 };
    for &parameter in function.parameters.iter().filter(|one| body.sealed.contains(&one.id)) {
        writer.assign(parameter, &name(parameter));
    }
    if let Role::Rounded(op) = body.role {
        let operands = Vec::from_iter(function.parameters.iter().copied().map(Operand::Variable));
        let plain = writer.operation(op, &operands, operands[0].ty());
        writer.line(format!("if ({}) return {plain};", L::ROUNDS_QUOTIENTS));
    }
    writer.block(&function.body);

    let type_name = |ty| language.type_name(held(ty));
    let declare = |&one: &Variable| format!("{} {}", type_name(one.ty), name(one));
    let mut parameters = Vec::from_iter(function.parameters.iter().map(declare));
    let (&first, others) = function.body.results.split_first().expect("a builtin has a result");
    for (index, &result) in others.iter().enumerate() {
        parameters.push(format!("{}{} *_R{index}", L::PRIVATE, type_name(result.ty())));
        writer.line(format!("*_R{index} = {};", writer.operand(result)));
    }
    writer.line(format!("return {};", writer.operand(first)));

    let declare = |(&ty, names): (&Type, &Vec<String>)| {
        format!("  {} {};\n", language.type_name(ty), names.join(", "))
    };
    let statements = String::from_iter(writer.locals.iter().map(declare)) + &writer.text;
    let signature = format!("{} {}({})", type_name(first.ty()), symbol(body), list(parameters));
    let types = function.parameters.iter().map(|one| one.ty).chain(writer.locals.into_keys());
    language.definition(body, &signature, &statements, &Vec::from_iter(types))
}

fn name(variable: Variable) -> String {
    format!("_V{}", variable.id)
}

struct Writer<'a, L> {
    language: &'a L,
    body: &'a Body,
    /// They are declared at the top, since a loop's values outlive it.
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
        self.locals.entry(held(variable.ty)).or_default().push(name(variable));
    }

    fn assign(&mut self, variable: Variable, value: &str) {
        let is_sealed = self.body.sealed.contains(&variable.id);
        let value = if is_sealed { &self.language.sealed(value, variable.ty) } else { value };
        self.line(format!("{} = {value};", name(variable)));
    }

    fn define(&mut self, variable: Variable, value: &str) {
        self.declare(variable);
        self.assign(variable, value);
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
                self.define(*result, &language.gathered(held(result.ty), number));
            }
            Statement::Pick { result, argument, index } => {
                self.define(*result, &self.pick(*argument, *index, held(result.ty)));
            }
            Statement::Lookup { result, rows, index, column } => {
                let entry = |at| {
                    format!("{}[{}][{column}]", Module::table_symbol(rows), self.lane(*index, at))
                };
                self.define(*result, &language.gathered(held(result.ty), entry));
            }
            Statement::Call { results, function, arguments } => {
                results[1..].iter().for_each(|&other| self.declare(other));
                let pointers = results[1..].iter().map(|&other| format!("&{}", name(other)));
                let arguments = list(arguments.iter().map(|&x| self.operand(x)).chain(pointers));
                self.define(
                    results[0],
                    &format!("{}({arguments})", Module::internal_symbol(function)),
                );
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
                    writer
                        .line(format!("if (!{}) break;", writer.any(body.results[carried.len()])));
                    // One carried value may become another.
                    for (to, &next) in carried.iter().zip(&body.results) {
                        let ty = language.type_name(held(to.ty));
                        writer.line(format!("{ty} _N{} = {};", to.id, writer.operand(next)));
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
