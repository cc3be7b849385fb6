//! Rare paths that do not keep a loop over a scalar builtin from being vectorized.
//!
//! A plain call would stop the vectorizer, and inline code would run for every vector. So the path
//! becomes a function, and its call names vector variants that take a mask and return at once if
//! that is empty. Each variant hands the halves of its vectors to the next narrower one.

use std::collections::{BTreeMap, BTreeSet};

use gentype::record::{Block, Function, Operand, Statement, Type, Variable};
use gentype::{Frequency, Scalar};

use super::body;
use super::syntax::{Typed, list, type_name};
use super::writer::{Writer, internal};

/// The widths that a vectorizer may choose, in ascending order.
const WIDTHS: [u32; 4] = [2, 4, 8, 16];
const ATTRIBUTES: &str = "noinline readnone willreturn";

impl Writer<'_> {
    /// The values of `block`, each from a call. Their functions' names start with `stem`.
    pub fn outlined(&mut self, stem: &str, block: &Block) -> Vec<Typed> {
        let parameters = free_variables(block);
        let arguments =
            list(parameters.iter().map(|&variable| Typed::from(Operand::Variable(variable))));
        let types: Vec<_> = parameters.iter().map(|variable| variable.ty.scalar).collect();
        let call = |(index, &result): (usize, &Operand)| {
            let name = format!("{stem}_{index}");
            let function = Function {
                name: format!("{name}x1"),
                frequency: Frequency::Cold,
                parameters: parameters.clone(),
                body: Block { statements: block.statements.clone(), results: vec![result] },
            };
            let scalar = result.ty().scalar;
            let mut text = body::write(self.target, self.globals, &function);
            text.extend(WIDTHS.map(|lanes| self.variant(&name, lanes, &types, scalar)));
            text += &self.entry(&name, &types, scalar);
            self.globals.insert(text);

            let (symbol, kinds) = (&internal(&name)[1..], "v".repeat(types.len()));
            let variants =
                WIDTHS.map(|n| format!("_ZGV_LLVM_M{n}{kinds}_{symbol}({symbol}x{n})")).join(",");
            let ty = type_name(result.ty());
            self.value(
                &ty,
                format!(
                    r#"call {ty} @{symbol}({arguments}) "vector-function-abi-variant"="{variants}""#
                ),
            )
        };
        block.results.iter().enumerate().map(call).collect()
    }

    fn variant(&mut self, name: &str, lanes: u32, types: &[Scalar], result: Scalar) -> String {
        let mut writer = Writer::new(self.target, self.globals);
        let types: Vec<_> =
            types.iter().chain(&[Scalar::Bool]).map(|&scalar| Type::new(scalar, lanes)).collect();
        let (parameters, ty) = (parameters(&types), type_name(Type::new(result, lanes)));
        let any = writer.any(Operand::Variable(Variable {
            id: types.len() as u32 - 1,
            ty: types[types.len() - 1],
        }));
        writer.line(format!(
            r#"br {any}, label %some, label %none, !prof !{{!"branch_weights", i32 1, i32 2000}}"#
        ));
        writer.start_block("none");
        writer.line(format!("ret {ty} zeroinitializer"));
        writer.start_block("some");

        let half = Type::new(result, lanes / 2);
        let halves = [0, lanes / 2].map(|first| {
            let chosen: Vec<_> = (first..first + half.lanes).collect();
            let part = |(value, &ty): (&Typed, &Type)| match half.lanes {
                1 => writer.lane(value, ty, first),
                _ => writer.shuffle(value, ty, &chosen),
            };
            // The function itself has no mask.
            let count = types.len() - usize::from(half.lanes == 1);
            let arguments: Vec<_> = parameters.iter().zip(&types).take(count).map(part).collect();
            let call =
                writer.call(&format!("{name}x{}", half.lanes), &[half], &arguments).remove(0);
            writer.value(type_name(half), call)
        });
        let whole = writer.gather(Type::new(result, lanes), |writer, index| {
            writer.lane(&halves[(index / half.lanes) as usize], half, index % half.lanes)
        });
        writer.line(format!("ret {whole}"));
        writer.finish(
            "internal ",
            &format!("{ty} {}x{lanes}({})", internal(name), list(parameters)),
            ATTRIBUTES,
        )
    }

    /// Only an attribute names the variants, which keeps nothing alive. So the scalar function
    /// calls through them all, and takes their addresses, lest LLVM change their parameters.
    fn entry(&mut self, name: &str, types: &[Scalar], result: Scalar) -> String {
        let mut writer = Writer::new(self.target, self.globals);
        let of_width =
            |lanes| types.iter().map(|&scalar| Type::new(scalar, lanes)).collect::<Vec<_>>();
        let (own, widest) = (parameters(&of_width(1)), WIDTHS[WIDTHS.len() - 1]);
        let addresses = WIDTHS.map(|lanes| format!("ptr {}x{lanes}", internal(name)));
        let code = format!(r#"asm "", "=r,0{}""#, ",X".repeat(WIDTHS.len() + 1));
        let first = format!(
            "call i32 {code}(i32 1, {}, ptr {}) nounwind readnone willreturn",
            list(addresses),
            internal(name)
        );
        let first = writer.value("i32", first);

        let first = writer.cast("trunc", first, "i1");
        let flags = type_name(Type::new(Scalar::Bool, widest));
        let mask =
            writer.value(&flags, format!("insertelement {flags} zeroinitializer, {first}, i32 0"));
        let spread = |(value, ty): (&Typed, Type)| writer.broadcast(value.clone(), ty, widest);
        let arguments: Vec<_> = own.iter().zip(of_width(1)).map(spread).chain([mask]).collect();
        let ty = Type::new(result, widest);
        let call = writer.call(&format!("{name}x{widest}"), &[ty], &arguments).remove(0);
        let results = writer.value(type_name(ty), call);
        let value = writer.lane(&results, ty, 0);
        writer.line(format!("ret {value}"));
        writer.finish(
            "internal ",
            &format!("{} {}({})", value.ty, internal(name), list(own)),
            ATTRIBUTES,
        )
    }
}

fn parameters(types: &[Type]) -> Vec<Typed> {
    (0..).zip(types).map(|(id, &ty)| Operand::Variable(Variable { id, ty }).into()).collect()
}

/// The variables that `block` uses and does not define.
fn free_variables(block: &Block) -> Vec<Variable> {
    fn visit(block: &Block, used: &mut Vec<Operand>, defined: &mut BTreeSet<u32>) {
        used.extend(&block.results);
        for statement in &block.statements {
            let (results, operands) = match statement {
                Statement::Apply { result, operands, .. } => (vec![*result], operands.clone()),
                Statement::Lookup { result, index, .. } => (vec![*result], vec![*index]),
                Statement::Position { result } => (vec![*result], vec![]),
                Statement::Pick { result, argument, index } => {
                    (vec![*result], vec![*argument, *index])
                }
                Statement::Call { results, arguments, .. } => (results.clone(), arguments.clone()),
                Statement::IfAny { results, mask, taken, otherwise, .. } => {
                    visit(taken, used, defined);
                    (results.clone(), [otherwise, &[*mask][..]].concat())
                }
                Statement::Repeat { carried, initial, body } => {
                    visit(body, used, defined);
                    (carried.clone(), initial.clone())
                }
                Statement::Effect { .. } => unreachable!("a routine has no rare path"),
            };
            used.extend(operands);
            defined.extend(results.iter().map(|result| result.id));
        }
    }
    let (mut used, mut defined) = Default::default();
    visit(block, &mut used, &mut defined);
    let free = used.into_iter().filter_map(|operand| match operand {
        Operand::Variable(variable) if !defined.contains(&variable.id) => {
            Some((variable.id, variable))
        }
        _ => None,
    });
    free.collect::<BTreeMap<_, _>>().into_values().collect()
}
