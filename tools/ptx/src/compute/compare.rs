//! `setp`.

use std::cmp::Ordering;

use super::{Closure, Operands};
use crate::Result;
use crate::code::{Computation, SINK};
use crate::format::Mode;
use crate::opcode::{Opcode, Type, UNKNOWN};

/// Whether a comparison holds for less, equal, greater and unordered.
fn truths(comparison: &str) -> Option<[bool; 4]> {
    let ordered = comparison.strip_suffix('u');
    let [less, equal, greater] = match ordered.unwrap_or(comparison) {
        "eq" => [false, true, false],
        "ne" => [true, false, true],
        "lt" | "lo" => [true, false, false],
        "le" | "ls" => [true, true, false],
        "gt" | "hi" => [false, false, true],
        "ge" | "hs" => [false, true, true],
        "num" => [true; 3],
        "nan" => [false; 3],
        _ => return None,
    };
    Some([less, equal, greater, ordered.is_some() || comparison == "nan"])
}

pub fn setp(opcode: &mut Opcode, operands: Operands) -> Result<Computation> {
    let ([ty], truths) = (opcode.types()?, opcode.take_with(truths).ok_or(UNKNOWN)?);
    let holds = move |order: Option<Ordering>| truths[order.map_or(3, |o| (o as i8 + 1) as usize)];
    let Some(format) = ty.format() else {
        return set(ty, operands, move |[a, b]| holds(Some(ty.value(a).cmp(&ty.value(b)))));
    };
    let mode = Mode { format, ftz: opcode.take("ftz"), sat: false };
    let value = move |x| format.widen(mode.read(ty.truncate(x)));
    set(ty, operands, move |[a, b]| holds(value(a).partial_cmp(&value(b))))
}

/// A second predicate gets the opposite, or the test of the upper elements.
fn set(ty: Type, mut on: Operands, test: impl Closure<[u64; 2], bool>) -> Result<Computation> {
    on.outputs.extend((on.outputs.len() == 1).then_some(SINK));
    on.spread(move |pair: [u64; 2]| {
        let first = test(pair);
        [first, if ty.packed { test(pair.map(|x| x >> ty.bits)) } else { !first }].map(u64::from)
    })
}
