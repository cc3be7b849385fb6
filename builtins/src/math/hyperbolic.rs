//! The hyperbolic functions.

use core::f64::consts::{LN_2, LOG2_E};

use gentype::{DoubleWord, Float, Mask, Scalar, Tier, Value, gentype};

use super::eighths::Eighths;
use super::exp::{expm1_unscaled, exponential, reduce, reduce_rounded, times_pow2};
use crate::fit;

gentype! {
    /// The hyperbolic sine of `x`.
    fn sinh(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-10.0..10.0],
        // The first step of k, the one where e^-x falls below a ULP, and overflow.
        thresholds: [LN_2 / 2.0, 11.5 * LN_2, 26.5 * LN_2, 89.41598, 710.4758600739],
    }

    /// The hyperbolic cosine of `x`.
    fn cosh(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-10.0..10.0],
        thresholds: [LN_2 / 16.0, LN_2, 1.31696, 26.5 * LN_2, 89.41598, 710.4758600739],
    }

    /// The hyperbolic tangent of `x`.
    fn tanh(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 5.0, 5.0],
        ordinary: [-5.0..5.0],
        thresholds: [LN_2 / 4.0, 0.5493, LN_2, 1.25 * LN_2, 0.973, 13.0 * LN_2, 27.5 * LN_2],
    }
}

/// As [`half_difference`]. The spec tier rounds `1 + t`, and can then sum the terms in a shorter order.
///
/// Error: the last rounding 0.5, those of the tail 0.41 where `k` is 1 and the terms cancel, and
/// the fits 0.01 (double 0.05). The sum is 0.92 (0.96).
#[inline(always)]
pub fn sinh<F: Float>(x: F) -> F {
    let unscaled = |a: F| {
        if F::tier() >= Tier::Precise {
            return half_difference(a);
        }
        let (r, k) = reduce_rounded(a);
        let (t, z) = (inverse_square::<F>(k), r * r);
        let (even, odd) = (F::from(1.0) - t, t + 1.0);
        let tail = (odd * r).fma(fit::SINH.at(z), even * fit::COSH.at(z));
        (z.fma(tail, odd.fma(r, even)), k - 1)
    };
    exponential(x.abs(), LN_2, unscaled, times_pow2).flip_sign(x.to_bits())
}

/// With `x = n ln 2 + r` in [`Eighths`], `a = 2^n / 2` and `b = 2^-n / 2`, it is
/// `(a + b) cosh r + (a - b) sinh r`, which needs no division.
///
/// Error: the last rounding 0.5, the sum with `b` 0.25 where `n` is 0, and the series 0.03. Elsewhere
/// that sum has 0.13, the table 0.11 (double 0.06), and `r` and the series 0.14. So it is 0.88 (0.83).
#[inline(always)]
pub fn cosh<F: Float>(x: F) -> F {
    let unscaled = |x: F| {
        let (steps, r) = Eighths::reduce(x, fit::LN_2.double_word(), LOG2_E);
        let (row, k, z) = (steps.row(fit::HALF_EIGHTHS), steps.octaves(), r * r);
        // Both are in units of 2^k. Long before the limit `b` has ceased to matter. AVX2 has no
        // minimum of longs, and these order alike as floats.
        let field = |n: F::Int| F::from_bits(n << F::MANTISSA_BITS);
        let drop = field(k).at_most(field(F::int(F::DIGITS))).to_bits();
        let (a, b) = (row(0), F::from_bits(row(1).to_bits() - drop - drop));
        let (odd, even) = ((a - b) * r, fit::COSH_EIGHTH.at(z));
        let mantissa = match F::tier() < Tier::Precise {
            true => odd.fma(fit::SINH_EIGHTH.at(z), (a + b).fma(even, a + b)),
            false => a + (b + odd.fma(fit::SINH_EIGHTH.at(z), (a + b) * even)),
        };
        (mantissa, k)
    };
    exponential(x.abs(), LN_2, unscaled, F::scale_normal)
}

/// A series up to `ln 2`, and from there `1 - 1/d` for `d = (e^(2x) + 1) / 2`. The spec tier can afford
/// another algorithm: `m / (m + 2)` for `m = e^(2x) - 1`.
///
/// Error: the last rounding 0.5, that of `d` 0.18 where `r` is largest, those of `r` and in its
/// series 0.22, and the fit 0.02. The sum is 0.92, and that of the series for small `x` 0.82.
#[inline(always)]
pub fn tanh<F: Float>(x: F) -> F {
    // Further up the result rounds to 1.
    let a = x.abs().at_most((F::DIGITS + 4) as f64 * LN_2 / 2.0);
    if F::tier() < Tier::Precise {
        let (m, unit, _) = expm1_unscaled(a * 2.0);
        return m.hi().moderate_quotient(unit.fma(2.0, m.hi())).flip_sign(x.to_bits());
    }
    let (r, k) =
        if F::TYPE == Scalar::Float { reduce_exactly(a + a) } else { reduce_rounded(a + a) };
    let d = F::pow2(k - 1).fma((r * r).fma(fit::EXP.by_estrin(r), r), F::pow2(k - 1) + 0.5);
    // The residual makes up for the rounding of the reciprocal.
    let inverse = d.moderate_reciprocal();
    let near = F::from(1.0) - inverse;
    let large = (F::from(1.0) - near).fma(d, -1.0).fma(inverse, near);
    let small = a.fma(a * a * fit::TANH.at(a * a), a);
    a.gt(LN_2).select(large, small).flip_sign(x.to_bits())
}

/// `r` and `k` from one word of `ln 2`. In a float that errs by less than a rounding of `r` would,
/// where the result depends on `e^x` as little as `k 2^-k` does.
#[inline(always)]
fn reduce_exactly<F: Float>(x: F) -> (F, F::Int) {
    let (k, exponent) = x.round_product(LOG2_E);
    (k.fma(-LN_2, x), exponent)
}

/// `(e^x - e^-x) / 2` for `x >= 0`. With `x = k ln 2 + r` and `t = 4^-k` that is
/// `2^(k-1) ((1 - t) cosh r + (1 + t) sinh r)`, which needs no division and does not overflow early.
/// This gives the second factor and `k - 1`.
#[inline(always)]
fn half_difference<F: Float>(x: F) -> (F, F::Int) {
    let (wide, k) = reduce(x.into());
    let (r, t) = (wide.round(), inverse_square::<F>(k));

    // What 1 + t cannot hold enters by itself, times e^-r, which is near enough 1 - r.
    let (above, z) = (DoubleWord::ordered_sum(1.0.into(), t), r * r);
    let (even, odd, lost) = (F::from(2.0) - above.hi, above.hi, -above.lo);

    let leading = DoubleWord::ordered_fma(even, odd, wide.hi);
    let small = odd.fma(wide.lo, lost.fma(-r, lost) + leading.lo);
    let small = (odd * r * z).fma(fit::SINH.at(z), small);
    (leading.hi + (even * z).fma(fit::COSH.at(z), small), k - 1)
}

/// `4^-k`, or something negligible.
#[inline(always)]
fn inverse_square<F: Float>(k: F::Int) -> F {
    F::pow2(-(k + k).at_most(2 * F::DIGITS))
}
