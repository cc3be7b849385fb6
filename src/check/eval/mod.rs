//! Evaluating expressions such as `ldexp(1.5f, -149)`, natively or on a device.

mod number;
mod parse;

pub use number::{Number, literal};
use parse::Expression;

use crate::check::device::Device;
use crate::check::harness::{BLOCK, Column, Harness};
use crate::{AddressSpace, Entry, Error, Overload, Result, Tier};

/// The value of an expression.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The value itself.
    pub value: Number,
    /// The name of the outermost builtin's pointer parameter, and what went through it.
    pub output: Option<(&'static str, Number)>,
}

/// Evaluates OpenCL C made of builtin calls, literals, casts, vector literals and `.sN`. A pointer
/// argument may be left out, or written `&name`.
pub fn evaluate(source: &str, device: Option<&Device>) -> Result<Evaluation> {
    evaluate_in(Tier::Precise, source, device)
}

/// The same with the builtins of any `tier`.
pub fn evaluate_in(tier: Tier, source: &str, device: Option<&Device>) -> Result<Evaluation> {
    reduce(&parse::expression(source)?, tier, device)
}

fn reduce(expression: &Expression, tier: Tier, device: Option<&Device>) -> Result<Evaluation> {
    let value = |expression| Ok(reduce(expression, tier, device)?.value);
    let values = |list: &[Expression]| -> Result<Vec<_>> {
        list.iter().map(|item| Ok(reduce(item, tier, device)?.value)).collect()
    };
    let value: Result<_> = match expression {
        Expression::Literal(number) => Ok(number.clone()),
        Expression::Negation(operand) => value(operand).map(|number| number.promote().negate()),
        Expression::Promotion(operand) => value(operand).map(Number::promote),
        Expression::Cast(ty, parts) => Number::assemble(*ty, &values(parts)?),
        Expression::Lane(vector, index) => value(vector)?.lane(*index),
        Expression::Call(name, arguments, pointer) => {
            let arguments = values(arguments)?;
            return call(resolve(name, &arguments, *pointer)?.at(tier), &arguments, device);
        }
    };
    Ok(Evaluation { value: value?, output: None })
}

fn call(overload: Overload, arguments: &[Number], device: Option<&Device>) -> Result<Evaluation> {
    let column = |(argument, &scalar): (&Number, _)| {
        Column::new(scalar, argument.convert(scalar).lanes.into_iter().cycle().take(BLOCK))
    };
    let inputs: Vec<_> = arguments.iter().zip(overload.variant.inputs).map(column).collect();

    let results = match device {
        Some(device) => Harness::new(device, vec![overload], false)?.run(0, &inputs)?,
        None => crate::check::harness::natively(&overload, &inputs),
    };
    let number = |column: &Column| Number {
        scalar: column.scalar,
        lanes: (0..overload.result().lanes as usize).map(|lane| column.get(lane)).collect(),
    };
    let output = overload.builtin.output.map(|name| (name, number(&results[1])));
    Ok(Evaluation { value: number(&results[0]), output })
}

/// As in clang, the overload that suits each argument at least as well as any other does. An equal
/// type is best, and then come a promotion, a conversion and a splat. Vectors do not convert.
fn resolve(name: &str, arguments: &[Number], pointer: bool) -> Result<Overload> {
    let cost = |overload: &Overload| {
        let inputs = overload.inputs();
        let costs = inputs.iter().zip(arguments).map(|(&ty, argument)| match argument.ty() {
            given if given == ty => Some(0),
            _ if argument.clone().promote().ty() == ty => Some(1),
            given if given.lanes == 1 => Some(if ty.lanes == 1 { 2 } else { 3 }),
            _ => None,
        });
        let private = overload.space.is_none_or(|space| space == AddressSpace::Private);
        let fits = inputs.len() == arguments.len() && (!pointer || overload.space.is_some());
        costs.collect::<Option<Vec<u32>>>().filter(|_| private && fits)
    };
    let overloads = crate::find(name)?.into_iter().flat_map(Overload::of);
    let private = |entry: &Entry| Overload {
        space: entry.overload.space.and(Some(AddressSpace::Private)),
        ..entry.overload
    };
    let overloads =
        overloads.filter(|overload| overload.name() == name).chain(crate::entry(name).map(private));
    let mut viable: Vec<_> =
        overloads.filter_map(|overload| Some((cost(&overload)?, overload))).collect();
    viable.sort_by_key(|(costs, _)| costs.iter().sum::<u32>());
    let beats = |a: &[u32], b: &[u32]| a != b && a.iter().zip(b).all(|(a, b)| a <= b);

    let types = arguments.iter().map(|argument| argument.ty().to_string());
    let types: Vec<_> = types.chain(pointer.then(|| "a pointer".into())).collect();
    let problem = match &viable[..] {
        [] => "matches no overload",
        [(_, overload), ..] if overload.in_memory().is_some() => "needs memory, which `eval` lacks",
        [(best, _), rest @ ..] if !rest.iter().all(|(other, _)| beats(best, other)) => {
            "is ambiguous"
        }
        [(_, overload), ..] => return Ok(*overload),
    };
    let types = types.join(", ");
    Err(Error::Expression(format!("{name}({types}) {problem}: see `oxclc show {name}`")))
}
