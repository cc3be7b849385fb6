//! The conversions, and the loads and stores.

use rug::Float;

use super::TrueValue;
use crate::check::harness::Call;
use crate::{Overload, Scalar};

pub fn true_values(overload: &Overload, call: &Call) -> Option<Vec<TrueValue>> {
    let name = overload.builtin.name;
    ["convert_", "vload", "vstore"].iter().find(|stem| name.starts_with(*stem))?;
    let (from, to, bits) = (overload.element(), overload.variant.results[0], call.arguments[0][0]);
    let mode = match name.rsplit_once("_rt") {
        Some((_, mode)) => mode,
        None if to.is_float() => "e",
        None => "z",
    };
    let value = || match from.is_float() {
        true => Float::with_val(64, from.decode(bits)),
        false => Float::with_val(64, from.integer(bits)),
    };
    let (least, greatest) = to.limits();
    let integer = match () {
        () if from == to => bits.into(),
        () if to.is_float() => {
            return Some(vec![TrueValue::rounded(to, to_float(value(), to, mode))]);
        }
        () if from.is_float() => {
            let inside = to_whole(value(), mode).clamp(&least, &greatest).to_integer();
            inside.map_or(Some(0), |integer| integer.to_i128())?
        }
        () if name.contains("_sat") => from.integer(bits).clamp(least, greatest),
        () => from.integer(bits),
    };
    Some(vec![TrueValue::exactly(to, integer as u64)])
}

pub fn to_whole(value: Float, mode: &str) -> Float {
    match mode {
        "e" => value.round_even(),
        "z" => value.trunc(),
        "p" => value.ceil(),
        _ => value.floor(),
    }
}

/// Counts the value in units of its last place.
pub fn to_float(value: Float, format: Scalar, mode: &str) -> u64 {
    let Some(exponent) = value.get_exp() else { return format.encode(value.to_f64()) };
    let unit = ((i64::from(exponent) - 1).max(format.emin()) + 1 - format.digits()) as i32;
    let inward = mode == "z" || mode == if value < 0 { "p" } else { "n" };
    let bits = format.encode((to_whole(value >> unit, mode) << unit).to_f64());
    bits - u64::from(inward && format.decode(bits).is_infinite())
}
