//! A module as Rust, over a register `V`.
//!
//! Every lane of a kernel is a word of the size of its largest type. A smaller value is extended
//! with zeros, and a truth fills the word.

use std::collections::{BTreeMap, HashMap};

use gentype::record::{Block, Function, Operand, Statement, Variable};
use gentype::{Op, Rows, Scalar, Table, Tier};
use targets::Overload;
use targets::module::{Body, Module};

use crate::{doubt, in_rust, list, marker};

#[derive(Default)]
pub struct Printer {
    /// The tables, by their names.
    tables: BTreeMap<String, String>,
    functions: String,
    /// The size of the current module's words.
    bits: u32,
    /// The sides of each `<` of floats in the current function, by its result.
    comparisons: HashMap<u32, [String; 2]>,
    /// What starts each rare path of the current function.
    escape: &'static str,
}

/// The size of the words for an `entry`.
pub fn word_bits(module: &Module, entry: &Body) -> u32 {
    fn widest(module: &Module, block: &Block) -> u32 {
        let bits = |statement: &Statement| match statement {
            Statement::Apply { result, .. } => result.ty.scalar.bits(),
            Statement::Call { function, .. } => {
                word_bits(module, module.callee(function).expect("a module has each callee"))
            }
            Statement::IfAny { taken: inner, .. } | Statement::Repeat { body: inner, .. } => {
                widest(module, inner)
            }
            _ => 0,
        };
        block.statements.iter().map(bits).fold(32, u32::max)
    }
    let parameters = entry.function.parameters.iter().map(|one| one.ty.scalar.bits());
    parameters.fold(widest(module, &entry.function.body), u32::max)
}

impl Printer {
    /// Adds a `module` whose words have so many `bits`, and whose entries are those of `overloads`.
    pub fn print(&mut self, module: &Module, bits: u32, overloads: &[(Overload, Tier)]) {
        self.bits = bits;
        let mut text =
            String::from_iter(module.shared.iter().map(|body| self.shared(&body.function)));
        text.extend(
            overloads
                .iter()
                .zip(&module.entries)
                .map(|(one, body)| self.kernel(one, &body.function)),
        );
        self.functions += &text;
    }

    /// The implementation of `Kernel` for a variant.
    fn kernel(&mut self, &(overload, tier): &(Overload, Tier), function: &Function) -> String {
        let (name, variant) = (marker(overload.builtin, tier), overload.variant);
        let body = self.function(function, "if const { V::IS_GROUP } { return false }");
        let sizes = |types: &[Scalar]| list(types.iter().map(|scalar| scalar.bytes()));
        format!(
            "impl Kernel<{}> for {name} {{
                const IS_WIDE: bool = {};
                const INPUTS: &[usize] = &[{}];
                const RESULTS: &[usize] = &[{}];
                #[inline(always)] fn run<V: Register>(inputs: &[V], results: &mut [V]) -> bool {{
                    let &{} = inputs else {{ unreachable!() }};
                    results.copy_from_slice(&{{ {body} }});
                    true
                }}
            }}",
            in_rust(variant.element),
            self.bits == 64,
            sizes(variant.inputs),
            sizes(variant.results),
            pattern(&function.parameters)
        )
    }

    pub fn finish(self) -> String {
        String::from_iter(self.tables.into_values()) + &self.functions
    }

    fn function(&mut self, function: &Function, escape: &'static str) -> String {
        (self.comparisons, self.escape) = (HashMap::new(), escape);
        self.block(&function.body)
    }

    /// Its statements, and then the array of its results.
    fn block(&mut self, block: &Block) -> String {
        let statements: String = block.statements.iter().map(|one| self.statement(one)).collect();
        statements + &array(&block.results)
    }

    fn statement(&mut self, statement: &Statement) -> String {
        match statement {
            Statement::Apply { result, op, operands } => {
                format!("let v{} = {};", result.id, self.operation(*op, operands, *result))
            }
            Statement::Lookup { result, rows, index, column } => {
                let (table, index) = (self.table(rows), value(*index));
                // The vocabulary has confined the index to the table.
                format!(
                    "let v{} = unsafe {{ V::look_up(&{table}, {index}, {column}) }};",
                    result.id
                )
            }
            Statement::Call { results, function, arguments } => {
                format!(
                    "let {} = {function}_in_{}::<V>({});",
                    pattern(results),
                    self.bits,
                    array(arguments)
                )
            }
            Statement::IfAny { results, mask, taken, otherwise, .. }
                if doubt::call(taken).is_some() =>
            {
                let (scalar, arguments) = doubt::call(taken).expect("it was found");
                let [found, mask, fast] = [&pattern(results), &value(*mask), &value(otherwise[0])];
                let arguments = array(arguments);
                format!("let {found} = [V::settled({mask}, {fast}, {arguments}, {scalar})];")
            }
            Statement::IfAny { results, mask, taken, otherwise, .. } => format!(
                "let {} = if V::any({}) {{ seldom(); {} {} }} else {{ {} }};",
                pattern(results),
                value(*mask),
                { self.escape },
                self.block(taken),
                array(otherwise)
            ),
            Statement::Repeat { carried, initial, body } => {
                // What follows uses the values of the last turn.
                let keep = |(at, result): (usize, &Operand)| match result {
                    Operand::Variable(variable) => format!("let v{} = state[{at}];", variable.id),
                    Operand::Constant(..) => String::new(),
                };
                let kept: String =
                    body.results[..carried.len()].iter().enumerate().map(keep).collect();
                format!(
                    "let mut state = {}; loop {{
                        let {} = state; let [next @ .., again] = {{ {} }}; state = next;
                        if !V::any(again) {{ break }}
                    }} {kept}",
                    array(initial),
                    pattern(carried),
                    self.block(body)
                )
            }
            _ => unreachable!("a lane-wise builtin has no {statement:?}"),
        }
    }

    fn table(&mut self, rows: &Rows) -> String {
        let name = format!("{}_{}", rows.name, rows.scalar.name()).to_uppercase();
        self.tables.entry(name.clone()).or_insert_with(|| {
            let (bits, width, count) =
                (rows.scalar.bits(), rows.entries[0].len(), rows.entries.len());
            // Another crate does not see into a static, and a short table must become registers.
            let kind = if count == Table::SHORT { "const" } else { "static" };
            format!("{kind} {name}: [[u{bits}; {width}]; {count}] = {:?};", rows.entries)
        });
        name
    }

    fn shared(&mut self, function: &Function) -> String {
        let body = self.function(function, "");
        format!(
            "#[inline(always)] fn {}_in_{}<V: Register>({}: [V; {}]) -> [V; {}] {{
                unsafe {{ V::apart(#[inline(always)] move || {{ {body} }}) }}
            }}",
            function.name,
            self.bits,
            pattern(&function.parameters),
            function.parameters.len(),
            function.body.results.len(),
        )
    }

    fn operation(&mut self, op: Op, operands: &[Operand], result: Variable) -> String {
        let (from, to) = (operands[0].ty().scalar, result.ty.scalar);
        let values: Vec<_> = operands.iter().copied().map(value).collect();
        let (a, b, all) = (&values[0], &values[values.len() - 1], list(&values));
        let sign = splat(1 << (from.bits() - 1));
        let direct = match op {
            Op::Bitcast => Some(a.clone()),
            Op::Select => Some(self.select(operands[0], &values)),
            Op::And | Op::Or | Op::Xor => Some(format!("V::{}({all})", method(op))),
            Op::Neg => Some(format!("V::xor({a}, {sign})")),
            Op::Abs => Some(format!("V::and({a}, {})", splat(from.truncate(u64::MAX) >> 1))),
            Op::Convert => self.conversion(a, from, to),
            _ if !from.is_float() => self.of_integers(op, from, [a, b]),
            _ if from.bits() != self.bits => None,
            Op::Lt => {
                self.comparisons.insert(result.id, [a.clone(), b.clone()]);
                Some(format!("V::lt({all})"))
            }
            Op::Add
            | Op::Sub
            | Op::Mul
            | Op::Div
            | Op::Sqrt
            | Op::Fma
            | Op::Eq
            | Op::Ne
            | Op::Le => Some(format!("V::{}({all})", method(op))),
            Op::Round(direction) => Some(format!("V::round_{}({a})", method(direction))),
            _ => None,
        };
        direct.unwrap_or_else(|| {
            format!("V::by_lanes([{all}], |x| on_one_lane(Op::{op:?}, {from:?}, {to:?}, x))")
        })
    }

    /// LLVM cannot see the minimum and the maximum through the intrinsics that compare floats.
    fn select(&self, mask: Operand, values: &[String]) -> String {
        let Operand::Variable(mask) = mask else { return format!("V::select({})", list(values)) };
        match (self.comparisons.get(&mask.id), &values[1], &values[2]) {
            (Some([a, b]), x, y) if (a, b) == (x, y) => format!("V::lesser({x}, {y})"),
            (Some([a, b]), x, y) if (a, b) == (y, x) => format!("V::greater({x}, {y})"),
            _ => format!("V::select({})", list(values)),
        }
    }

    fn conversion(&self, x: &str, from: Scalar, to: Scalar) -> Option<String> {
        let name = match (from, to) {
            (Scalar::Bool, _) | (_, Scalar::Bool) => return None,
            _ if !from.is_float() && !to.is_float() => {
                return Some(self.cut(self.extended(x, from), to));
            }
            (Scalar::Half, Scalar::Float) => "from_half",
            (Scalar::Float, Scalar::Half) => "to_half",
            (Scalar::Int, Scalar::Float) => "from_int",
            (Scalar::Float, Scalar::Double) => "from_float",
            (Scalar::Double, Scalar::Float) => "to_float",
            _ => return None,
        };
        (self.bits == from.bits().max(to.bits())).then(|| format!("V::{name}({x})"))
    }

    fn of_integers(&self, op: Op, ty: Scalar, [a, b]: [&str; 2]) -> Option<String> {
        let ordered = |x: &str| match ty.is_signed() {
            true => x.into(),
            false => format!("V::xor({x}, {})", splat(1 << (self.bits - 1))),
        };
        let not = |mask: String| format!("V::xor({mask}, {})", splat(u64::MAX));
        Some(match op {
            Op::Add | Op::Sub | Op::Mul | Op::Shl => format!("V::int_{}({a}, {b})", method(op)),
            Op::Shr if ty.is_signed() => format!("V::int_sar({a}, {b})"),
            Op::Shr => format!("V::int_shr({a}, {b})"),
            Op::Eq => format!("V::int_eq({a}, {b})"),
            Op::Ne => not(format!("V::int_eq({a}, {b})")),
            Op::Lt => format!("V::int_lt({}, {})", ordered(a), ordered(b)),
            Op::Le => not(format!("V::int_lt({}, {})", ordered(b), ordered(a))),
            _ => return None,
        })
    }

    /// The word with the value of the integer `x`.
    fn extended(&self, x: &str, ty: Scalar) -> String {
        let sign = splat(1 << (ty.bits() - 1));
        match ty.is_signed() && ty.bits() < self.bits {
            true => format!("V::int_sub(V::xor({x}, {sign}), {sign})"),
            false => x.into(),
        }
    }

    /// A `word` without the bits that `ty` lacks.
    fn cut(&self, word: String, ty: Scalar) -> String {
        match ty.bits() < self.bits {
            true => format!("V::and({word}, {})", splat(ty.truncate(u64::MAX))),
            false => word,
        }
    }
}

fn method(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn splat(bits: u64) -> String {
    format!("V::splat({bits}u64)")
}

fn value(operand: Operand) -> String {
    match operand {
        Operand::Constant(ty, bits) if ty.scalar == Scalar::Bool => splat(bits.wrapping_neg()),
        Operand::Constant(_, bits) => splat(bits),
        Operand::Variable(variable) => format!("v{}", variable.id),
    }
}

fn array(operands: &[Operand]) -> String {
    format!("[{}]", list(operands.iter().copied().map(value)))
}

fn pattern(variables: &[Variable]) -> String {
    array(&Vec::from_iter(variables.iter().copied().map(Operand::Variable)))
}
