//! Screening floats by the billion: the unary builtins in plain double precision.
//!
//! These have some 28 bits to spare, which is enough to find the worst input and any suspect one.
//! The verdict on those is MPFR's.

use std::f64::consts::PI;

use super::reference::{least_scale, precise_name};
use crate::harness::Column;
use crate::{Builtin, Scalar};

/// Gives a builtin's result and what goes through its pointer. An integer that is NaN may be anything.
type Function = fn(f64) -> [f64; 2];

/// The stand-in for a builtin of one 32-bit input.
pub fn function(name: &str) -> Option<Function> {
    macro_rules! one {
        ($function:expr) => {
            |x| [$function(x), 0.0]
        };
    }
    Some(match precise_name(name) {
        "acos" => one!(libm::acos),
        "acosh" => one!(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
        "acospi" => one!(|x| libm::acos(x) / PI),
        "asin" => one!(libm::asin),
        "asinh" => one!(libm::asinh),
        "asinpi" => one!(|x| libm::asin(x) / PI),
        "atan" => one!(libm::atan),
        "atanh" => one!(libm::atanh),
        "atanpi" => one!(|x| libm::atan(x) / PI),
        "cbrt" => one!(f64::cbrt),
        "ceil" => one!(f64::ceil),
        "cos" => one!(f64::cos),
        "cosh" => one!(libm::cosh),
        "cospi" => one!(cospi),
        "erf" => one!(libm::erf),
        "erfc" => one!(libm::erfc),
        "exp" => one!(libm::exp),
        "exp10" => one!(|x| libm::exp(x * std::f64::consts::LN_10)),
        "exp2" => one!(libm::exp2),
        "expm1" => one!(libm::expm1),
        "fabs" => one!(f64::abs),
        "floor" => one!(f64::floor),
        "fract" => |x| {
            let fraction = (x - x.floor()).min(1.0_f32.next_down().into());
            [if x.is_normal() { fraction } else { x.clamp(-1.0, 1.0) * 0.0 }, x.floor()]
        },
        "frexp" => |x| [libm::frexp(x).0, libm::frexp(x).1.into()],
        "ilogb" => one!(|x: f64| f64::from(if x.is_nan() { i32::MAX } else { libm::ilogb(x) })),
        "lgamma" | "lgamma_r" => |x| {
            let (logarithm, sign) = libm::lgamma_r(x);
            let sign = if x <= 0.0 && logarithm.is_infinite() { 0.0 } else { sign.into() };
            [logarithm, if x.is_finite() { sign } else { f64::NAN }]
        },
        "log" => one!(libm::log),
        "log10" => one!(libm::log10),
        "log1p" => one!(libm::log1p),
        "log2" => one!(libm::log2),
        "logb" => one!(|x: f64| if x.is_normal() { libm::ilogb(x).into() } else { x.abs().ln() }),
        "modf" => |x| libm::modf(x).into(),
        "nan" => one!(|_| f64::NAN),
        "recip" => one!(f64::recip),
        "rint" => one!(f64::round_ties_even),
        "round" => one!(f64::round),
        "rsqrt" => one!(|x: f64| x.sqrt().recip()),
        "sin" => one!(f64::sin),
        "sincos" => |x| x.sin_cos().into(),
        "sinh" => one!(libm::sinh),
        "sinpi" => one!(sinpi),
        "sqrt" => one!(f64::sqrt),
        "tan" => one!(f64::tan),
        "tanh" => one!(libm::tanh),
        "tanpi" => one!(|x| sinpi(x) / cospi(x)),
        "tgamma" => one!(libm::tgamma),
        "trunc" => one!(f64::trunc),
        _ => return None,
    })
}

/// The distance from an even integer, with its sign. It is exact.
fn within_turn(x: f64) -> f64 {
    x - 2.0 * (x / 2.0).round_ties_even()
}

fn sinpi(x: f64) -> f64 {
    let r = within_turn(x);
    let sine = libm::sin(PI * r.abs().min(1.0 - r.abs()));
    sine.copysign(if sine == 0.0 { x } else { r })
}

fn cospi(x: f64) -> f64 {
    libm::sin(PI * (0.5 - within_turn(x).abs()))
}

/// What a batch of results looks like without MPFR.
#[derive(Debug, Default)]
pub struct Screening {
    /// The largest estimated error, and its input.
    pub worst: Option<(f64, u32)>,
    /// Inputs whose results are wrong in sign or kind, as far as the stand-in can tell.
    pub suspects: Vec<u32>,
}

/// Compares `results`, those of `builtin` for `inputs`, with its stand-in.
pub fn screen(
    builtin: &Builtin,
    function: Function,
    inputs: &[u32],
    results: &[Column],
) -> Screening {
    let (mut worst, mut screening) = (0.0, Screening::default());
    let columns: Vec<_> =
        results.iter().map(|c| (c.scalar == Scalar::Float, c.bytes.as_chunks().0)).collect();
    let negative_scale = least_scale(builtin.name, -1.0);
    for (index, &input) in inputs.iter().enumerate() {
        let x = f32::from_bits(input);
        let least = if x < 0.0 { negative_scale } else { 0.0 };
        for (&(is_float, column), truth) in columns.iter().zip(function(x.into())) {
            let error = match is_float {
                true => estimate(truth, f32::from_le_bytes(column[index]), least),
                false => (f64::from(i32::from_le_bytes(column[index])) == truth || truth.is_nan())
                    .then_some(0.0),
            };
            match error {
                Some(error) if error <= worst => {}
                Some(error) => (worst, screening.worst) = (error, Some((error, input))),
                None => screening.suspects.push(input),
            }
        }
    }
    screening
}

/// The error in ULP, if it is a matter of degree.
#[inline]
fn estimate(truth: f64, result: f32, least: f64) -> Option<f64> {
    let (right, found) = (result.to_bits() == (truth as f32).to_bits(), f64::from(result));
    if !result.is_finite() || truth.is_nan() || truth == 0.0 {
        return (right || result.is_nan() && truth.is_nan()).then_some(0.0);
    }
    // The power of two below the truth, which makes a power of two take its smaller gap.
    let below = f64::from_bits(truth.abs().to_bits() - 1).max(least).max(f32::MIN_POSITIVE.into());
    let gap = f64::from_bits(below.to_bits() & f64::INFINITY.to_bits()) * f64::from(f32::EPSILON);
    let error = (found - truth).abs() / gap;
    let comparable =
        found.is_sign_negative() == truth.is_sign_negative() && (truth as f32).is_finite();
    // A tie that went the wrong way looks no worse than one that did not.
    (comparable && (right || error != 0.5)).then_some(error)
}
