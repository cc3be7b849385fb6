//! The math functions, in terms of MPFR, which follows C99 at the edges.

use std::cmp::Ordering;

use rug::Float;
use rug::ops::Pow;

use super::{TrueValue, decode};
use crate::check::harness::Call;
use crate::{Bound, Builtin, Overload, Scalar};

/// Enough bits for a sum of products of doubles to be exact.
pub const EXACT: u32 = 4400;

/// Enough bits to tell on which side of a midpoint a value is. The closest are the subnormal
/// floats from `atan2`, which miss one by the square of themselves. Such doubles take [`EXACT`].
pub const FOR_ROUNDING: u32 = 320;

/// The builtin of OpenCL's that `name` approximates or renames, or else `name` itself.
pub fn precise_name(name: &str) -> &str {
    match name {
        "fdividef" => "divide",
        "nearbyint" => "rint",
        "pown_short" => "pown",
        "rsqrt_rte" => "rsqrt",
        "scalbn" | "scalbln" => "ldexp",
        _ => name.strip_prefix("half_").or(name.strip_prefix("native_")).unwrap_or(name),
    }
}

pub fn true_values(overload: &Overload, call: &Call) -> Option<Vec<TrueValue>> {
    let (builtin, element) = (overload.builtin, overload.element());
    let arguments = decode(overload, call).concat();
    let least = least_scale(builtin, &arguments);
    // With more than twice the format's digits, a root or a quotient survives a second rounding.
    let enough = (2 * element.digits() as u32 + 8).max(64);
    let precision = match (builtin.bound, builtin.name, &arguments[..]) {
        (Bound::Exact, "atan2", &[y, x]) if (y / x).abs() <= f64::MIN_POSITIVE => EXACT,
        (Bound::Exact, ..) => FOR_ROUNDING,
        _ => enough,
    };
    let values = exact(builtin.name, (element, precision), &arguments)?;
    let values = overload.variant.results.iter().zip(values);
    let mut true_values: Vec<_> =
        values.map(|(&ty, value)| TrueValue::new(ty, value, least)).collect();
    if let (Bound::FusedOrNot, &[a, b, c]) = (builtin.bound, &arguments[..]) {
        true_values[0].alternative = Some(unfused(element, [a, b, c]));
    }
    Some(true_values)
}

/// The result, and what goes through the pointer if that is specified; none for an unknown name.
pub fn exact(
    name: &str,
    (element, precision): (Scalar, u32),
    arguments: &[f64],
) -> Option<Vec<Float>> {
    let real = |value: f64| Float::with_val(precision, value);
    let widened = |value: Float| Float::with_val(EXACT, value);
    let [a, b, c] = [0, 1, 2].map(|index| arguments.get(index).copied().unwrap_or_default());
    let [x, y, z] = [a, b, c].map(real);
    let value = match precise_name(name) {
        "acos" => x.acos(),
        "acosh" => x.acosh(),
        "acospi" => x.acos_pi(),
        "asin" => x.asin(),
        "asinh" => x.asinh(),
        "asinpi" => x.asin_pi(),
        "atan" => x.atan(),
        "atan2" => x.atan2(&y),
        "atan2pi" => x.atan2_pi(&y),
        "atanh" => x.atanh(),
        "atanpi" => x.atan_pi(),
        "cbrt" => x.cbrt(),
        "ceil" => x.ceil(),
        "copysign" => real(a.copysign(b)),
        "cos" => x.cos(),
        "cosh" => x.cosh(),
        "cospi" => x.cos_pi(),
        "divide" => x / y,
        "erf" => x.erf(),
        "erfc" => x.erfc(),
        "exp" => x.exp(),
        "exp10" => x.exp10(),
        "exp2" => x.exp2(),
        "expm1" => x.exp_m1(),
        "fabs" => x.abs(),
        "fdim" => widened(x).positive_diff(&y),
        "floor" => x.floor(),
        "fma" | "mad" => widened(x).mul_add(&y, &z),
        "fmax" | "fmin" | "maxmag" | "minmag" => real(choice(name, a, b)),
        "fmod" => x % y,
        "fract" => {
            let below_one = real(element.decode(element.encode(1.0) - 1));
            let fraction = match x.is_normal() {
                true => (widened(x.clone()) - x.clone().floor()).min(&below_one),
                false => real(a.clamp(-1.0, 1.0) * 0.0),
            };
            return Some(vec![fraction, x.floor()]);
        }
        "frexp" => {
            let exponent = x.get_exp().unwrap_or(0);
            return Some(vec![x >> exponent, real(exponent.into())]);
        }
        "hypot" => x.hypot(&y),
        "ilogb" => {
            real(x.get_exp().map_or(if a == 0.0 { i32::MIN } else { i32::MAX }, |e| e - 1).into())
        }
        "ldexp" => x << b.clamp(-1e6, 1e6) as i32,
        "lgamma" | "lgamma_r" => {
            let (logarithm, sign) = x.ln_abs_gamma();
            let sign = if a <= 0.0 && a == a.floor() { 0.0 } else { f64::from(sign as i8) };
            return Some(
                [logarithm].into_iter().chain(a.is_finite().then(|| real(sign))).collect(),
            );
        }
        "log" => x.ln(),
        "log10" => x.log10(),
        "log1p" => x.ln_1p(),
        "log2" => x.log2(),
        "logb" => x.get_exp().map_or_else(|| x.clone().abs().ln(), |e| real((e - 1).into())),
        "modf" => {
            let fraction = if a.is_infinite() { real(0.0) } else { x.clone().fract() };
            return Some(vec![fraction.copysign(&x), x.trunc()]);
        }
        "nan" => real(f64::NAN),
        "nextafter" => real(next_after(element, a, b)),
        "pow" | "pown" => x.pow(y),
        "powr" if is_undefined_power(a, b) => real(f64::NAN),
        "powr" => x.abs().pow(y),
        "recip" => x.recip(),
        "remainder" => x.remainder(&y),
        "remquo" => {
            let (rest, quotient) = x.remainder_quo31(&y);
            let quotient = real(if rest.is_nan() { 0 } else { quotient % 128 }.into());
            return Some(vec![rest, quotient]);
        }
        "rint" => x.round_even(),
        "rootn" => x.root_i(b as i32),
        "round" => x.round(),
        "rsqrt" => x.sqrt().recip(),
        "sin" => x.sin(),
        "sincos" => return Some(vec![x.clone().sin(), x.cos()]),
        "sinh" => x.sinh(),
        "sinpi" => x.sin_pi(),
        "sqrt" => x.sqrt(),
        "tan" => x.tan(),
        "tanh" => x.tanh(),
        "tanpi" => x.tan_pi(),
        "tgamma" => x.gamma(),
        "trunc" => x.trunc(),
        _ => return None,
    };
    Some(vec![value])
}

/// The least magnitude whose ULP measures the error. The spec tier promises no relative error
/// at the zeros between the poles of `lgamma`, and no tier at the endless ones of the Bessel functions.
pub fn least_scale(builtin: &Builtin, arguments: &[f64]) -> f64 {
    let oscillating = |x: f64| if x.abs() >= 8.0 { 1.0 / (64.0 * x.abs().sqrt()) } else { 0.0 };
    match (builtin.name, arguments) {
        ("lgamma" | "lgamma_r", &[x]) if x < 0.0 && builtin.bound == Bound::OpenCl => 1.0,
        ("j0" | "j1" | "y0" | "y1", &[x]) => oscillating(x),
        ("jn" | "yn", &[n, x]) if n.abs() < 2.0 => oscillating(x),
        ("jn" | "yn", &[n, x]) if x.abs() >= n.abs() => {
            n.abs().powf(1.0 / 6.0) / (2.0 * x.abs().sqrt())
        }
        _ => 0.0,
    }
}

/// `a * b + c`, rounded twice. A double holds the product of two narrower numbers exactly, and
/// rounding their sum to it first does no harm.
fn unfused(element: Scalar, [a, b, c]: [f64; 3]) -> u64 {
    element.encode(element.decode(element.encode(a * b)) + c)
}

/// The specification's wording, which settles even the choice between two zeros.
fn choice(name: &str, x: f64, y: f64) -> f64 {
    let by_magnitude =
        x.abs().partial_cmp(&y.abs()).filter(|order| name.ends_with("mag") && order.is_ne());
    let takes_y = if name.contains("max") { Ordering::Less } else { Ordering::Greater };
    if x.is_nan() || by_magnitude.or(x.partial_cmp(&y)) == Some(takes_y) { y } else { x }
}

fn is_undefined_power(x: f64, y: f64) -> bool {
    let extreme_base = x == 0.0 || x.is_infinite();
    x < 0.0 || x.is_nan() || y.is_nan() || extreme_base && y == 0.0 || x == 1.0 && y.is_infinite()
}

fn next_after(element: Scalar, x: f64, y: f64) -> f64 {
    match x.partial_cmp(&y) {
        None => f64::NAN,
        Some(Ordering::Equal) => y,
        _ if x == 0.0 => element.decode(1).copysign(y),
        _ => element.decode(element.encode(x).wrapping_add_signed(if (x < y) == (x > 0.0) {
            1
        } else {
            -1
        })),
    }
}
