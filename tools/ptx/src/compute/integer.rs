//! Arithmetic on integers.

use super::{Operands, bits};
use crate::Result;
use crate::code::{CARRY, Computation};
use crate::opcode::{Opcode, Type, UNKNOWN};

pub fn decode(opcode: &mut Opcode, ty: Type, operands: Operands) -> Result<Computation> {
    let (name, value) = (opcode.name, move |x| ty.value(x));
    match name {
        "add" | "sub" | "mad" if opcode.take("cc") => carrying(opcode, ty, operands, true),
        "addc" | "subc" | "madc" => {
            let sets = opcode.take("cc");
            carrying(opcode, ty, operands, sets)
        }
        "add" if opcode.take("sat") => operands.map(move |[a, b]| ty.saturate(value(a) + value(b))),
        "sub" if opcode.take("sat") => operands.map(move |[a, b]| ty.saturate(value(a) - value(b))),
        "add" => operands.each(ty, |[a, b]| a.wrapping_add(b)),
        "sub" => operands.each(ty, |[a, b]| a.wrapping_sub(b)),
        "mul" | "mul24" => {
            let product = product(opcode, ty)?;
            operands.map(move |[a, b]| product(a, b))
        }
        "mad" | "mad24" => {
            let product = product(opcode, ty)?;
            operands.map(move |[a, b, c]| product(a, b).wrapping_add(c))
        }
        // A division by zero gives an unspecified value.
        "div" => operands.map(move |[a, b]| value(a).checked_div(value(b)).unwrap_or(-1) as u64),
        "rem" => operands.map(move |[a, b]| value(a).checked_rem(value(b)).unwrap_or(-1) as u64),
        "abs" => operands.map(move |[a]| value(a).unsigned_abs() as u64),
        "neg" => operands.map(|[a]| a.wrapping_neg()),
        "min" => operands.each(ty, move |[a, b]| value(a).min(value(b)) as u64),
        "max" => operands.each(ty, move |[a, b]| value(a).max(value(b)) as u64),
        "sad" => operands.map(move |[a, b, c]| ((value(a) - value(b)).abs() + value(c)) as u64),
        "dp4a" => dot(opcode.types()?, 4, 0, operands),
        "dp2a" => {
            let first = if opcode.take_any("lo hi").ok_or(UNKNOWN)? == "hi" { 2 } else { 0 };
            dot(opcode.types()?, 2, first, operands)
        }
        _ => bits::decode(opcode, ty, operands),
    }
}

/// The part of a product that the modifier chooses.
fn product(opcode: &mut Opcode, ty: Type) -> Result<impl Fn(u64, u64) -> u64 + use<>> {
    let (bits, high) = if opcode.name.ends_with("24") { (24, 16) } else { (ty.bits, ty.bits) };
    let shift = if opcode.take_any("lo hi wide").ok_or(UNKNOWN)? == "hi" { high } else { 0 };
    let factor = Type { bits, ..ty };
    Ok(move |a, b| (factor.value(a).wrapping_mul(factor.value(b)) >> shift) as u64)
}

/// A sum or difference that reads the carry flag, or `sets` it, or both.
fn carrying(opcode: &mut Opcode, ty: Type, mut on: Operands, sets: bool) -> Result<Computation> {
    let (reads, subtracts) = (opcode.name.ends_with('c'), opcode.name.starts_with("sub"));
    let combine = move |a, b, flag: u64| {
        let [a, b, carry] = [a, b, flag & u64::from(reads)].map(|x| i128::from(ty.truncate(x)));
        let result = if subtracts { a - b - carry } else { a + b + carry };
        [result as u64, if sets { u64::from(result >> ty.bits != 0) } else { flag }]
    };
    on.inputs.push(CARRY);
    on.outputs.push(CARRY);
    if opcode.name.starts_with("mad") {
        let product = product(opcode, ty)?;
        on.spread(move |[a, b, c, flag]| combine(product(a, b), c, flag))
    } else {
        on.spread(move |[a, b, flag]| combine(a, b, flag))
    }
}

/// `c` plus the products of the `count` parts of `a` and the bytes of `b` from the `first` on.
fn dot([left, right]: [Type; 2], count: u32, first: u32, on: Operands) -> Result<Computation> {
    let (left, right) = (Type { bits: 32 / count, ..left }, Type { bits: 8, ..right });
    on.map(move |[a, b, c]| {
        let term = |i| left.value(a >> (i * left.bits)) * right.value(b >> ((first + i) * 8));
        c.wrapping_add((0..count).map(term).sum::<i128>() as u64)
    })
}
