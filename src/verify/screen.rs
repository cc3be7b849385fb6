//! Screening floats by the billion: the unary builtins in plain double precision.
//!
//! These have some 28 bits to spare, which is enough to find the worst input and any suspect one.
//! The verdict on those is MPFR's.

use std::f64::consts::PI;

use super::reference::{least_scale, precise_name};
use crate::harness::Column;
use crate::{Builtin, Scalar, extra};

/// How many consecutive inputs are screened at once. They have one sign.
const RUN: usize = 256;

/// For a run of inputs from the given bits on: a builtin's results, and what goes through its
/// pointer. An integer that is NaN may be anything.
type Function = fn(u32, &mut [[f64; RUN]; 2]);

/// The stand-in for a builtin of one 32-bit input.
pub fn function(name: &str) -> Option<Function> {
    macro_rules! one {
        ($function:expr) => {
            |first, [results, _]| for_run(first, |index, x| results[index] = $function(x))
        };
    }
    macro_rules! two {
        ($function:expr) => {
            |first, [a, b]| for_run(first, |index, x| (a[index], b[index]) = $function(x))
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
        "fract" => two!(fract),
        "frexp" => two!(|x| (libm::frexp(x).0, libm::frexp(x).1.into())),
        "ilogb" => one!(|x: f64| f64::from(if x.is_nan() { i32::MAX } else { libm::ilogb(x) })),
        "lgamma" | "lgamma_r" => two!(lgamma_r),
        "log" => one!(libm::log),
        "log10" => one!(libm::log10),
        "log1p" => one!(libm::log1p),
        "log2" => one!(libm::log2),
        "logb" => one!(|x: f64| if x.is_normal() { libm::ilogb(x).into() } else { x.abs().ln() }),
        "modf" => two!(libm::modf),
        "nan" => one!(|_| f64::NAN),
        "recip" => one!(f64::recip),
        "rint" => one!(f64::round_ties_even),
        "round" => one!(f64::round),
        "rsqrt" => one!(|x: f64| x.sqrt().recip()),
        "sin" => one!(f64::sin),
        "sincos" => two!(f64::sin_cos),
        "sinh" => one!(libm::sinh),
        "sinpi" => one!(sinpi),
        "sqrt" => one!(f64::sqrt),
        "tan" => one!(f64::tan),
        "tanh" => one!(libm::tanh),
        "tanpi" => one!(|x| sinpi(x) / cospi(x)),
        "tgamma" => one!(libm::tgamma),
        "trunc" => one!(f64::trunc),
        // No other library has all of these. Our doubles are measured by themselves.
        "erfcinv" => one!(extra::erfcinv),
        "erfcx" => one!(extra::erfcx),
        "erfinv" => one!(extra::erfinv),
        "i0" => one!(extra::i0),
        "i1" => one!(extra::i1),
        "j0" => one!(extra::j0),
        "j1" => one!(extra::j1),
        "normcdf" => one!(extra::normcdf),
        "normcdfinv" => one!(extra::normcdfinv),
        "rcbrt" => one!(extra::rcbrt),
        "y0" => one!(extra::y0),
        "y1" => one!(extra::y1),
        _ => return None,
    })
}

#[inline]
fn for_run(first: u32, mut each: impl FnMut(usize, f64)) {
    (0..RUN).for_each(|index| each(index, f32::from_bits(first + index as u32).into()));
}

fn fract(x: f64) -> (f64, f64) {
    let fraction = (x - x.floor()).min(1.0_f32.next_down().into());
    (if x.is_normal() { fraction } else { x.clamp(-1.0, 1.0) * 0.0 }, x.floor())
}

fn lgamma_r(x: f64) -> (f64, f64) {
    let (logarithm, sign) = libm::lgamma_r(x);
    let sign = if x <= 0.0 && logarithm.is_infinite() { 0.0 } else { sign.into() };
    (logarithm, if x.is_finite() { sign } else { f64::NAN })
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

/// Compares `results`, those of `builtin` for `count` inputs from `first` on, with its stand-in.
pub fn screen(
    builtin: &Builtin,
    function: Function,
    first: u32,
    count: u32,
    results: &[Column],
) -> Screening {
    let (mut worst, mut screening) = (0.0, Screening::default());
    let (mut truths, mut errors) = ([[0.0; RUN]; 2], [0.0; RUN]);
    for offset in (0..count).step_by(RUN) {
        let start = first + offset;
        let least = least_scale(builtin.name, &[f32::from_bits(start + RUN as u32 / 2).into()]);
        function(start, &mut truths);
        for (column, truths) in results.iter().zip(&truths) {
            let words = &column.bytes.as_chunks().0[offset as usize..][..RUN];
            let rows = errors.iter_mut().zip(truths).zip(words);
            if column.scalar == Scalar::Float {
                rows.for_each(|((error, &truth), &word)| {
                    *error = estimate(truth, f32::from_le_bytes(word), least)
                });
            } else {
                rows.for_each(|((error, &truth), &word)| {
                    let right = (f64::from(i32::from_le_bytes(word)) == truth) | truth.is_nan();
                    *error = if right { 0.0 } else { f64::INFINITY };
                });
            }
            if errors.iter().fold(false, |any, &error| any | (error > worst)) {
                for (&error, input) in errors.iter().zip(start..=u32::MAX) {
                    if error.is_infinite() {
                        screening.suspects.push(input);
                    } else if error > worst {
                        (worst, screening.worst) = (error, Some((error, input)));
                    }
                }
            }
        }
    }
    screening
}

/// The error in ULP if it is a matter of degree, and else infinity. It has no branch, so that
/// loops over it are vectorized.
#[inline]
fn estimate(truth: f64, result: f32, least: f64) -> f64 {
    let (nearest, found) = (f64::from(truth as f32), f64::from(result));
    let same_sign = 1.0_f64.copysign(found) == 1.0_f64.copysign(truth);
    let right = (found == nearest) & same_sign | found.is_nan() & truth.is_nan();

    // From just below the truth, which makes a power of two take its smaller gap.
    let (below, least) =
        (truth.abs() * (1.0 - f64::EPSILON / 2.0), least.max(f32::MIN_POSITIVE.into()));
    let binade = (if below > least { below } else { least }).to_bits() & f64::INFINITY.to_bits();
    let inverse = f64::from_bits((2 * 1.0_f64.to_bits()).wrapping_sub(binade));
    let error = (found - truth).abs() * inverse / f64::from(f32::EPSILON);

    let finite = (found.abs() < f64::INFINITY) & (nearest.abs() < f64::INFINITY);
    // A tie that went the wrong way looks no worse than one that did not.
    let comparable = finite & same_sign & (truth != 0.0) & (right | (error != 0.5));
    let otherwise = if right { 0.0 } else { f64::INFINITY };
    if comparable { error } else { otherwise }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Overload;
    use crate::harness::Call;
    use crate::verify::{can_sweep, truths};

    /// Whatever is said of a result without MPFR, MPFR says too.
    #[test]
    fn every_stand_in_agrees_with_mpfr() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut overloads = Overload::all();
        overloads.retain(|o| can_sweep((o.builtin, o.variant)) && o.lanes == 1);
        overloads.dedup_by_key(|overload| overload.builtin.name);
        let mut unary = builtins::SECTIONS[0].builtins().filter(|b| b.inputs.len() == 1);
        assert!(unary.all(|builtin| function(builtin.name).is_some()));
        for overload @ &Overload { builtin, .. } in &overloads {
            let mut values = [[0.0; RUN]; 2];
            for binade in 0..512 {
                let (first, index) =
                    (binade << 23 | random.u32(..1 << 15) << 8, random.usize(..RUN));
                function(builtin.name).unwrap()(first, &mut values);
                let input = first + index as u32;
                let call = Call { arguments: vec![vec![input.into()]], position: 0 };
                let [bits, _] = call.natively(overload);
                let least = least_scale(builtin.name, &[f32::from_bits(input).into()]);
                if overload.result().scalar == Scalar::Float {
                    let estimate = estimate(values[0][index], f32::from_bits(bits as u32), least);
                    let error = truths(overload, &call).unwrap()[0].error(bits);
                    assert!(
                        (estimate - error).abs() < 1e-4 * error.max(1.0),
                        "{}({input:#x}): {estimate}, {error}",
                        builtin.name
                    );
                }
            }
        }
    }

    #[test]
    fn a_wrong_sign_or_kind_is_suspect() {
        let tie = 1.5 + f64::from(f32::EPSILON) / 2.0;
        let wrong = [
            (0.0, -0.0),
            (0.0, 1e-45),
            (1e300, f32::MAX),
            (1.0, f32::NAN),
            (f64::NAN, 1.0),
            (tie, 1.5_f32.next_up()),
        ];
        for (truth, result) in wrong {
            assert_eq!(estimate(truth, result, 0.0), f64::INFINITY, "{truth} as {result}");
        }
    }
}
