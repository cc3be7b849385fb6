//! What each builtin means, in terms of MPFR, which follows C99 at the edges.
//!
//! These are kept apart from the builtins, so that an oracle shares no code with what it judges.

use rug::Float;
use rug::ops::Pow;

use crate::Scalar;

/// Enough bits for `a * b + c` of any doubles to be exact.
const EXACT: u32 = 4400;

/// The result, and what goes through the pointer; none for an unknown name.
pub fn exact(name: &str, element: Scalar, arguments: &[f64]) -> Option<Vec<Float>> {
    // With more than twice the format's digits, a root or a quotient survives a second rounding.
    let precision = (2 * element.digits() as u32 + 8).max(64);
    let real = |value: f64| Float::with_val(precision, value);
    let [x, y, z] = [0, 1, 2].map(|index| real(arguments.get(index).copied().unwrap_or_default()));
    let value = match name {
        "cos" => x.cos(),
        "erf" => x.erf(),
        "exp" => x.exp(),
        "fma" => Float::with_val(EXACT, x).mul_add(&y, &z),
        "frexp" => {
            let exponent = x.get_exp().unwrap_or(0);
            return Some(vec![x >> exponent, real(exponent.into())]);
        }
        "ldexp" => x << arguments[1] as i32,
        "log" => x.ln(),
        "pow" => x.pow(y),
        "sin" => x.sin(),
        "sqrt" => x.sqrt(),
        _ => return None,
    };
    Some(vec![value])
}
