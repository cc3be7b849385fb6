//! How an overload runs its body.

use gentype::record::Type;

use super::{Language, list, symbol};
use crate::module::Body;
use crate::overload::Overload;

/// The statements of `overload`, whose inputs are `_A0` and so on, and whose pointer is `_P`.
///
/// Its `body` takes whole vectors, or one lane at a time, or all lanes at once as scalars.
pub fn call_of_entry(language: &impl Language, overload: &Overload, body: &Body) -> String {
    let (inputs, result, results) = (overload.inputs(), overload.result(), body.results());
    let held = |ty| language.held(ty);
    let whole = |index: usize| {
        language.reinterpreted(&format!("_A{index}"), inputs[index], held(inputs[index]))
    };
    let lane = |index: usize, at| {
        let (value, ty) = (
            language.lane(&format!("_A{index}"), inputs[index], at),
            Type::new(inputs[index].scalar, 1),
        );
        language.reinterpreted(&value, ty, held(ty))
    };
    let is_by_lane = body.is_scalar() && overload.builtin.is_lane_wise();
    let calls = if is_by_lane { overload.lanes } else { 1 };
    let second = |at| format!("_S{at}");
    let call = |at: u32| {
        let arguments = inputs.iter().enumerate().flat_map(|(index, ty)| match body.is_scalar() {
            true if is_by_lane => vec![lane(index, at)],
            true => (0..ty.lanes).map(|at| lane(index, at)).collect(),
            false if ty.lanes == 1 => {
                vec![language.spread(whole(index), held(body.function.parameters[index].ty))]
            }
            false => vec![whole(index)],
        });
        let pointers =
            (1..results.len() as u32).map(|other| language.address(&second(at + other - 1)));
        format!("{}({})", symbol(language, body), list(arguments.chain(pointers)))
    };
    let joined = |ty: Type, count: u32, part: &dyn Fn(u32) -> String| {
        let value = if count == 1 { part(0) } else { language.gathered(held(ty), part) };
        language.reinterpreted(&value, held(ty), ty)
    };

    let Some(&other) = results.get(1) else {
        return format!("return {};", joined(result, calls, &call));
    };
    let others = Vec::from_iter((0..calls * (results.len() as u32 - 1)).map(second));
    let declared = language.variables(held(other), &others);
    let first = |ty| language.immutable(ty, "_R").unwrap_or_else(|| language.parameter(ty, "_R"));
    match overload.output() {
        Some((ty, _)) => format!(
            "{declared} {} = {}; {} = {}; return _R;",
            first(result),
            joined(result, calls, &call),
            language.output(ty, "_P").1,
            joined(ty, calls, &second)
        ),
        None => {
            let lane = |at: u32| if at == 0 { "_R".into() } else { second(at - 1) };
            format!(
                "{declared} {} = {}; return {};",
                first(held(other)),
                call(0),
                joined(result, result.lanes, &lane)
            )
        }
    }
}
