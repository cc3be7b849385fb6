//! The builtins that round nothing: those of integers, and those that compare or choose.

use rug::Integer;

use super::{TrueValue, decode};
use crate::check::harness::Call;
use crate::{Overload, Scalar};

pub fn true_values(overload: &Overload, call: &Call) -> Option<Vec<TrueValue>> {
    let (name, result) = (overload.builtin.name, overload.result());
    let bits = match overload.variant.results[0] {
        Scalar::Bool => match (holds(overload, call)?, result.lanes) {
            (false, _) => 0,
            (true, 1) => 1,
            (true, _) => u64::MAX,
        },
        _ if ["bitselect", "select", "shuffle", "shuffle2"].contains(&name) => {
            chosen(overload, call)
        }
        _ if result.scalar.is_float() => {
            let value = compared(name, &decode(overload, call).concat())?;
            return Some(vec![TrueValue::rounded(result.scalar, result.scalar.encode(value))]);
        }
        _ if overload.element().is_float() => return None,
        _ if name.starts_with("bitfield") => {
            let field = bitfield(name, overload.element().bits().into(), call);
            return Some(Vec::from_iter(field.map(|bits| TrueValue::exactly(result.scalar, bits))));
        }
        _ => integer(overload, call)? as u64,
    };
    Some(vec![TrueValue::exactly(result.scalar, bits)])
}

fn holds(overload: &Overload, call: &Call) -> Option<bool> {
    let (element, arguments) = (overload.element(), decode(overload, call).concat());
    let (x, y) = (arguments[0], arguments[arguments.len() - 1]);
    Some(match overload.builtin.name {
        "isequal" => x == y,
        "isfinite" => x.is_finite(),
        "isgreater" => x > y,
        "isgreaterequal" => x >= y,
        "isinf" => x.is_infinite(),
        "isless" => x < y,
        "islessequal" => x <= y,
        "islessgreater" => x.partial_cmp(&y).is_some_and(|order| order.is_ne()),
        "isnan" => x.is_nan(),
        "isnormal" => x.is_finite() && x.abs() >= libm::scalbn(1.0, element.emin() as i32),
        "isnotequal" => x != y,
        "isordered" => x.partial_cmp(&y).is_some(),
        "isunordered" => x.partial_cmp(&y).is_none(),
        "signbit" => element.sign_extend(call.arguments[0][0]) < 0,
        _ => return None,
    })
}

fn chosen(overload: &Overload, call: &Call) -> u64 {
    let own: Vec<_> = call.own().collect();
    let (choice, sources) = (own[own.len() - 1], &call.arguments[..own.len() - 1]);
    match overload.builtin.name {
        "bitselect" => (0..64).map(|bit| own[(choice >> bit & 1) as usize] & 1 << bit).sum(),
        "select" if overload.lanes == 1 => own[usize::from(choice != 0)],
        "select" => own[(choice >> (overload.element().bits() - 1)) as usize],
        _ => {
            let lanes = sources.concat();
            lanes[choice as usize % lanes.len()]
        }
    }
}

/// In the specification's words, which settle even the choice between two zeros.
fn compared(name: &str, arguments: &[f64]) -> Option<f64> {
    let fmax = |x: f64, y: f64| if x < y || x.is_nan() { y } else { x };
    Some(match (name, arguments) {
        ("max", &[x, y]) if x < y => y,
        ("min", &[x, y]) if y < x => y,
        ("max" | "min", &[x, _]) => x,
        ("clamp", &[x, low, high]) => -fmax(-fmax(x, low), -high),
        ("step", &[edge, x]) if x < edge => 0.0,
        ("step", _) => 1.0,
        ("sign", &[x]) if x.is_nan() => 0.0,
        ("sign", &[x]) if x == 0.0 => x,
        ("sign", &[x]) => x.signum(),
        _ => return None,
    })
}

/// Bit by bit; none if the field is not within the `size`.
fn bitfield(name: &str, size: u64, call: &Call) -> Option<u64> {
    let own: Vec<_> = call.own().collect();
    let &[base, .., offset, count] = &own[..] else { return None };
    let bit = |at: u64| match name {
        "bitfield_insert" if (offset..offset + count).contains(&at) => own[1] >> (at - offset),
        "bitfield_insert" => base >> at,
        _ if at < count => base >> (offset + at),
        "bitfield_extract_signed" if count > 0 => base >> (offset + count - 1),
        _ => 0,
    };
    (offset + count <= size).then(|| (0..size).map(|at| (bit(at) & 1) << at).sum())
}

/// Any number that is the result modulo its size.
fn integer(overload: &Overload, call: &Call) -> Option<i128> {
    let (name, element, bits) = (overload.builtin.name, overload.element(), call.arguments[0][0]);
    let arguments = overload.variant.inputs.iter().zip(&call.arguments);
    let vectors: Vec<Vec<_>> =
        arguments.map(|(ty, lanes)| lanes.iter().map(|&x| ty.integer(x)).collect()).collect();
    let [x, y, z] = [0, 1, 2].map(|index| vectors.get(index).map_or(0, |lanes| lanes[0]));

    let (size, (least, greatest)) = (element.bits(), overload.result().scalar.limits());
    let saturated = |value: Integer| value.clamp(&least, &greatest).to_i128_wrapping();
    let product = || Integer::from(x) * y;
    let is_set = |at: &u32| bits >> at & 1 == 1;
    let gathered = |from: &dyn Fn(u32) -> u32| -> i128 {
        (0..size).filter(|&at| is_set(&from(at))).map(|at| 1 << at).sum()
    };
    let low_24 = |n: i128| match n.rem_euclid(1 << 24) {
        low if element.is_signed() && low >= 1 << 23 => low - (1 << 24),
        low => low,
    };
    Some(match name {
        "abs" => x.abs(),
        "abs_diff" => (x - y).abs(),
        "add_sat" => saturated((x + y).into()),
        "all" => vectors[0].iter().all(|&lane| lane < 0).into(),
        "any" => vectors[0].iter().any(|&lane| lane < 0).into(),
        "bit_reverse" => gathered(&|at| size - 1 - at),
        "clamp" => x.max(y).min(z),
        "clz" => (0..size).rev().take_while(|at| !is_set(at)).count() as i128,
        "ctz" => (0..size).take_while(|at| !is_set(at)).count() as i128,
        "hadd" => (x + y) >> 1,
        "mad_sat" => saturated(product() + z),
        "max" => x.max(y),
        "min" => x.min(y),
        "mul24" | "mad24" => low_24(x) * low_24(y) + z,
        "mul_hi" | "mad_hi" => (product() >> size).to_i128_wrapping() + z,
        "popcount" => (0..size).filter(is_set).count() as i128,
        "rhadd" => (x + y + 1) >> 1,
        "rotate" => gathered(&|at| (i128::from(at) - y).rem_euclid(size.into()) as u32),
        "sub_sat" => saturated((x - y).into()),
        "upsample" => x * (1 << size) + y,
        _ if name.starts_with("dot") => {
            let factors = |index: usize| match name.split_once("packed_") {
                Some((_, signs)) => {
                    let signed = signs.as_bytes()[index] == b's';
                    let byte = if signed { Scalar::Char } else { Scalar::UChar };
                    let bytes = (vectors[index][0] as u32).to_le_bytes();
                    bytes.map(|bits| byte.integer(bits.into())).into()
                }
                None => vectors[index].clone(),
            };
            saturated(factors(0).iter().zip(factors(1)).fold(z, |sum, (a, b)| sum + a * b).into())
        }
        _ => return None,
    })
}
