//! The relatives of the error function.

use core::convert::identity;

use gentype::{DoubleWord, Float, Int, Mask, Scalar, Value, gentype};

use super::pieces::piecewise;
use crate::fit;
use crate::math::erf::{UNDERFLOW, erfcx_wide};
use crate::math::exp::{exp_wider, times_exp};
use crate::math::log::log_of_any;

gentype! {
    /// `exp(x * x) * erfc(x)`, without undue overflow or underflow.
    fn erfcx(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [-5.0..20.0],
        thresholds: [2.0, 9.3824, 26.6287, 1.8446744e19, 1.3407808e154],
    }

    /// The probability that a standard normal variable is below `x`.
    fn normcdf(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [-8.0..8.0],
        thresholds: [12.95, 14.17, 37.519, 38.485],
    }

    /// The inverse of `erf`.
    fn erfinv(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [-1.0..1.0],
        thresholds: [0.5, 1.0],
    }

    /// The inverse of `erfc`.
    fn erfcinv(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [0.0..2.0],
        thresholds: [0.5, 1.0, 1.5, 2.0],
    }

    /// The inverse of `normcdf`.
    fn normcdfinv(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [0.0..1.0],
        thresholds: [0.25, 0.5, 0.75, 1.0],
    }
}

/// For negative `x`, `erfcx(x) = 2 e^(x^2) - erfcx(-x)`.
///
/// Error: the last rounding 0.5, those of the series' single words 0.14, and the fit 0.02. The sum
/// is 0.66.
fn erfcx<F: Float>(x: F) -> F {
    // So far out it is proportional to the reciprocal, which must be formed away from underflow.
    let shrink = x.gt(F::pow2(F::EMAX / 2 + 1)).select(F::pow2(-F::EMAX / 4), 1.0);
    let a = x.at_least(-UNDERFLOW.of::<F>()).abs() * shrink;
    let tail = erfcx_wide(a.into());
    let positive = x.eq(f64::INFINITY).select(F::from(0.0), tail.round() * shrink);
    x.lt(0.0).rarely(|| erfcx_reflected(a, tail), positive)
}

/// `erfcx(-a)`, from the `tail` that is `erfcx(a)`.
fn erfcx_reflected<F: Float>(a: F, tail: DoubleWord<F>) -> F {
    let (mantissa, k) = exp_wider(DoubleWord::product(a, a));
    // In units of 2^k, as the mantissa is. Long before the limit it has ceased to matter.
    let tail = tail.scale(F::pow2(-k.at_most(F::EMAX / 2)));
    (mantissa.scale(2.0) + -tail).round().scale_in_halves(k)
}

/// `erfc(-x / sqrt(2)) / 2`, whose square is exact although the argument is not.
///
/// Error: the last rounding 0.5, and for a negative `x` 0.2 from both factors. For a positive one
/// `tail` is rounded too and counts half, so the sum is 0.85.
fn normcdf<F: Float>(x: F) -> F {
    let a = x.abs().at_most(1.42 * UNDERFLOW.of::<F>());
    let factor = erfcx_wide(fit::SQRT_2.double_word().scale(0.5) * a).scale(0.5);
    let tail = times_exp(factor, DoubleWord::product(a * -0.5, a));
    x.gt(0.0).select(F::from(1.0) - tail, tail)
}

/// A float is so few octaves from 1 that a table reaches all of them, with no logarithm.
fn erfinv<F: Float>(x: F) -> F {
    let q = F::from(1.0) - x.abs();
    let tail = if F::TYPE == Scalar::Float { tail_by_table(q) } else { tail_root(q) };
    inverse_erf(x, q, tail, identity)
}

fn erfcinv<F: Float>(x: F) -> F {
    let q = x.at_most(F::from(2.0) - x);
    inverse_erf(F::from(1.0) - x, q, tail_root(q), identity)
}

/// `sqrt(2) erfinv(2x - 1)`.
fn normcdfinv<F: Float>(x: F) -> F {
    let (p, q) = (x.fma(2.0, -1.0), (x + x).at_most(x.fma(-2.0, 2.0)));
    inverse_erf(p, q, tail_root(q), |root| root * fit::SQRT_2.double_word())
}

/// `scale` of the number whose `erf` is `p`, where `q = 1 - |p|`. The lesser of the two is exact.
/// For a `q` below 1/2, the magnitude of that number is the `tail`.
///
/// Error: the last rounding 0.5, and those of the series or of `SLOPE` 0.32 (double 0.14), so 0.82
/// (0.64). The table's fit is only measured: with it a double reaches 0.66.
fn inverse_erf<F: Float>(
    p: F,
    q: F,
    tail: DoubleWord<F>,
    scale: impl Fn(DoubleWord<F>) -> DoubleWord<F>,
) -> F {
    // The product is formed far from underflow.
    let lift = 1.0 / (F::EPSILON * F::EPSILON);
    let central = scale(central_root(p.abs(), lift)).round() * (1.0 / lift);

    let at_end = q.eq(0.0).select(F::from(f64::INFINITY), f64::NAN);
    let tail = q.gt(0.0).select(scale(tail).round(), at_end);
    q.lt(0.5).select(tail, central).flip_sign(p.to_bits())
}

/// `lift * erfinv(a)`, for `a` up to 1/2.
fn central_root<F: Float>(a: F, lift: f64) -> DoubleWord<F> {
    fit::ERFINV.at(DoubleWord::product(a, a)) * (a * lift)
}

/// `erfcinv(q)`, for `q` below 1/2. In `s = sqrt(-log q)` it is nearly a line.
fn tail_root<F: Float>(q: F) -> DoubleWord<F> {
    /// About that line's, which is close enough for the second word of `s`.
    const SLOPE: f64 = 1.04;
    let s = (-log_of_any(q)).normalize().moderate_sqrt();
    piecewise(fit::ERFCINV, s.hi).plus_small(s.lo * SLOPE)
}

/// The same for a float `q` from `2^-24` on, from four polynomials for each octave.
///
/// Error: the second word is at most a ninth of the first, so its roundings are 0.3. The fit is 0.02.
fn tail_by_table<F: Float>(q: F) -> DoubleWord<F> {
    let dropped = F::MANTISSA_BITS - 2;
    let row = fit::ERFINV_TAIL
        .row::<F>((q.to_bits() - F::pow2(-F::DIGITS).to_bits()).shr_unsigned(dropped));
    let d = F::from_bits((q.to_bits() & ((1 << dropped) - 1)) | F::from(1.0).to_bits()) - 1.125;
    let terms = (1..fit::ERFINV_TAIL.width::<F>()).rev().map(row);
    DoubleWord::new(row(0), terms.reduce(|sum, next| sum.fma(d, next)).expect("a row has more"))
}
