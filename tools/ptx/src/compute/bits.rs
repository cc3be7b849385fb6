//! Moves, logic, shifts and bit fields.

use super::Operands;
use crate::Result;
use crate::code::Computation;
use crate::memory::Space;
use crate::opcode::{Kind, Opcode, Type, UNKNOWN};

/// A copy, which may also pack or unpack a vector.
pub fn mov(ty: Type, operands: Operands) -> Result<Computation> {
    let (inputs, outputs) = (operands.inputs.len(), operands.outputs.len());
    let part = Type { bits: (ty.bits / inputs.max(outputs).max(1) as u32).max(1), ..ty };
    let join = move |parts: &[u64]| {
        parts.iter().rev().fold(0, |whole, &x| whole << part.bits | part.truncate(x))
    };
    match (inputs, outputs) {
        (2, 1) => operands.map(move |parts: [u64; 2]| join(&parts)),
        (4, 1) => operands.map(move |parts: [u64; 4]| join(&parts)),
        (1, 2) => operands.spread(move |[a]| [0, 1].map(|i| a >> (i * part.bits))),
        (1, 4) => operands.spread(move |[a]| [0, 1, 2, 3].map(|i| a >> (i * part.bits))),
        _ => operands.map(|[a]| a),
    }
}

/// The lowest `count` bits.
fn ones(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// `high` and `low` side by side.
fn pair(high: u64, low: u64) -> u64 {
    high << 32 | low & ones(32)
}

pub fn decode(opcode: &mut Opcode, ty: Type, operands: Operands) -> Result<Computation> {
    let (spare, signed) = (64 - ty.bits, ty.kind == Kind::Signed);
    match opcode.name {
        "and" => operands.map(|[a, b]| a & b),
        "or" => operands.map(|[a, b]| a | b),
        "xor" => operands.map(|[a, b]| a ^ b),
        "not" => operands.map(|[a]| !a),
        "cnot" => operands.each(ty, |[a]| (a == 0).into()),
        "lop3" => operands.map(|[a, b, c, table]| {
            let literal = |x: u64, wanted| if wanted == 0 { !x } else { x };
            let rows = (0..8).filter(|row| table >> row & 1 == 1);
            rows.fold(0, |d, row| {
                d | literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1)
            })
        }),
        "shl" => operands.map(|[a, n]| a.unbounded_shl(n as u32)),
        "shr" => operands.map(move |[a, n]| (ty.value(a) >> (n as u32).min(64)) as u64),
        "shf" => {
            let left = opcode.take_any("l r").ok_or(UNKNOWN)? == "l";
            let clamps = opcode.take_any("clamp wrap").ok_or(UNKNOWN)? == "clamp";
            operands.map(move |[low, high, n]| {
                let n = if clamps { (n as u32).min(32) } else { n as u32 % 32 };
                pair(high, low) >> if left { 32 - n } else { n }
            })
        }
        "popc" => operands.each(ty, |[a]| a.count_ones().into()),
        "clz" => operands.each(ty, move |[a]| (a.leading_zeros() - spare).into()),
        "brev" => operands.map(move |[a]| a.reverse_bits() >> spare),
        "bfind" => {
            let as_shift = opcode.take("shiftamt");
            operands.map(move |[a]| match ty.value(a).max(!ty.value(a)).checked_ilog2() {
                Some(place) => (if as_shift { ty.bits - 1 - place } else { place }).into(),
                None => u64::MAX,
            })
        }
        "bfe" => operands.map(move |[a, place, length]| {
            let field = (ty.value(a) >> (place as u8).min(64)) as u64;
            match u32::from(length as u8).min(64) {
                0 => 0,
                bits if signed => Type { bits, ..ty }.extend(field),
                bits => field & ones(bits),
            }
        }),
        "bfi" => operands.map(|[field, base, place, length]| {
            let [place, length] = [place, length].map(|n| u32::from(n as u8));
            let mask = ones(length).unbounded_shl(place);
            base & !mask | field.unbounded_shl(place) & mask
        }),
        "prmt" => operands.map(|[low, high, selectors]| {
            let byte = |selector: u64| {
                let byte = (pair(high, low) >> (selector % 8 * 8)) as i8;
                (if selector & 8 == 0 { byte } else { byte >> 7 }) as u8
            };
            u32::from_le_bytes([0, 4, 8, 12].map(|at| byte(selectors >> at))).into()
        }),
        "cvta" => {
            let window = opcode.take_with(Space::named).ok_or(UNKNOWN)?.window();
            let step = if opcode.take("to") { window.wrapping_neg() } else { window };
            operands.map(move |[address]| address.wrapping_add(step))
        }
        _ => Err(UNKNOWN.into()),
    }
}
