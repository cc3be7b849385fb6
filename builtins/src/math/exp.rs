//! The exponentials.

use core::f64::consts::{LN_2, LN_10, LOG2_10, LOG2_E, LOG10_2};

use gentype::{
    Ability, DoubleWord, Float, Mask, Multiword, PerTier, Polynomial, Scalar, Tier, Value, gentype,
};

use super::eighths::Eighths;
use crate::fit;

gentype! {
    /// `e` to the power `x`.
    fn exp(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 3.0, 3.0],
        ordinary: [-20.0..20.0],
        // The first step of k; then where results turn subnormal, overflow and vanish.
        thresholds: [LN_2 / 2.0, 87.3365, 88.7228, 103.972, 708.396, 709.783, 745.133],
    }

    /// 2 to the power `x`.
    fn exp2(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 3.0, 3.0],
        ordinary: [-30.0..30.0],
        thresholds: [0.5, 126.0, 128.0, 150.0, 1022.0, 1024.0, 1075.0],
    }

    /// 10 to the power `x`.
    fn exp10(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 3.0, 3.0],
        ordinary: [-10.0..10.0],
        thresholds: [LOG10_2 / 2.0, 37.9298, 38.5318, 45.1545, 307.653, 308.255, 323.607],
    }

    /// `e` to the power `x`, less 1.
    fn expm1(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 3.0, 3.0],
        ordinary: [-5.0..5.0],
        thresholds: [LN_2 / 2.0, 24.5 * LN_2, 53.5 * LN_2, 88.7228, 709.783],
    }
}

/// `e^x = 2^k * e^r`, where `k = round(x / ln 2)` and so `|r| <= ln(2) / 2`. Here and in the other
/// bases a double takes [`Eighths`] instead, which spare it more steps than the table costs.
///
/// Error of a float: the last rounding 0.5, those of `r` and in the series 0.39, and the fit 0.04.
/// The sum is 0.93.
#[inline(always)]
pub fn exp<F: Float>(x: F) -> F {
    let unscaled = |x: F| {
        if F::TYPE == Scalar::Double {
            let (steps, r) = Eighths::reduce(x, fit::LN_2.double_word(), LOG2_E);
            return steps.power(fit::EXP_EIGHTH.of::<F>(), r);
        }
        let (r, exponent) = reduce_rounded(x);
        (exp_reduced(r), exponent)
    };
    exponential(x, LN_2, unscaled, F::scale_normal)
}

/// Error of a float: the last rounding 0.5, those in the series 0.34, and the fit 0.05. The sum is
/// 0.89.
#[inline(always)]
pub fn exp2<F: Float>(x: F) -> F {
    let unscaled = |x: F| {
        if F::TYPE == Scalar::Float {
            return exp2_unscaled(x);
        }
        let steps = Eighths::nearest(x);
        steps.power(fit::EXP2_EIGHTH.of::<F>(), x - steps.value())
    };
    exponential(x, 1.0, unscaled, F::scale_normal)
}

/// `10^x = 2^k * e^r`, where `r = (x - k log10(2)) ln 10` is rounded only once.
///
/// Error of a float: that of [`exp`], as `r` has the same range and one rounding.
#[inline(always)]
pub fn exp10<F: Float>(x: F) -> F {
    let (log10_2, ln_10) = (fit::LOG10_2.of::<F>(), fit::LN_10.of::<F>());
    let unscaled = |x: F| {
        if F::TYPE == Scalar::Double {
            let (steps, r) = Eighths::reduce(x, fit::LOG10_2.double_word(), LOG2_10);
            return steps.power(fit::EXP10_EIGHTH.of::<F>(), r);
        }
        let (k, exponent) = x.round_product(LOG2_10);
        // What the second words add does not wait for the difference.
        let small = k.fma(-log10_2.lo * LN_10 - log10_2.hi * ln_10.lo, x * ln_10.lo);
        (exp_reduced(k.fma(-log10_2.hi, x).fma(ln_10.hi, small)), exponent)
    };
    exponential(x, LOG10_2, unscaled, F::scale_normal)
}

/// Error: the last rounding 0.5, those of the higher orders 0.33 where `k` is 1 and the terms
/// cancel, and the fit and the second word of `r` 0.06. The sum is 0.89.
#[inline(always)]
pub fn expm1<F: Float>(x: F) -> F {
    // Further down the result rounds to -1.
    let lowest = -(F::DIGITS + 3) as f64 * LN_2;
    let unscaled = |x| {
        let (difference, _, exponent) = expm1_unscaled(x);
        (difference.round(), exponent)
    };
    exponential(x.at_least(lowest), LN_2, unscaled, times_pow2).negative_if(x)
}

/// `m 2^k` for any `x`, from the `m` and `k` that `unscaled` gives for a confined one. The result
/// grows as `2^(x / octave)`. Where `2^k` is normal, `scale` may stand in for the full scaling.
#[inline(always)]
pub fn exponential<F: Float>(
    x: F,
    octave: f64,
    unscaled: impl FnOnce(F) -> (F, F::Int),
    scale: impl FnOnce(F, F::Int) -> F,
) -> F {
    if !F::can(Ability::Branches) {
        let (m, k) = unscaled(confine_exponent(x, octave));
        return m.scale_in_halves(k);
    }
    let (m, k) = unscaled(x);
    let extreme = move || {
        let limit = x.lt(0.0).select(F::from(0.0), f64::INFINITY);
        x.abs().gt(out_of_range::<F>(octave)).select(limit, m.scale_in_halves(k))
    };
    x.is_beyond((-F::EMIN - 2) as f64 * octave).rarely(extreme, scale(m, k))
}

/// `m 2^k`, for an `m` that may be zero or subnormal.
pub fn times_pow2<F: Float>(m: F, k: F::Int) -> F {
    m * F::pow2(k)
}

fn out_of_range<F: Float>(octave: f64) -> f64 {
    (F::EMAX + F::DIGITS + 2) as f64 * octave
}

/// Beyond these bounds the scaling itself gives 0 or infinity. NaN passes through. `octave` is the
/// step of `x` that doubles the result.
#[inline(always)]
pub fn confine_exponent<F: Float>(x: F, octave: f64) -> F {
    let limit = out_of_range::<F>(octave);
    if F::TYPE == Scalar::Double && F::can(Ability::ScalarLanes) {
        // Selecting a double takes two instructions there.
        return x.abs().gt(limit).select(F::from(limit).with_sign_of(x), x);
    }
    x.confine(-limit, limit)
}

/// `2^r` and `k`, where the float `x` is `k + r`.
#[inline(always)]
pub fn exp2_unscaled<F: Float>(x: F) -> (F, F::Int) {
    let (k, exponent) = x.round_small();
    (fit::EXP2.at(x - k).fma(x - k, 1.0), exponent)
}

/// `r`, rounded, and `k`.
#[inline(always)]
pub fn reduce_rounded<F: Float>(x: F) -> (F, F::Int) {
    let ln_2 = fit::LN_2.of::<F>();
    let (k, exponent) = x.round_product(LOG2_E);
    (k.fma(-ln_2.lo, k.fma(-ln_2.hi, x)), exponent)
}

#[inline(always)]
fn exp_reduced<F: Float>(r: F) -> F {
    /// How many of the lowest coefficients are exactly 1, and the others.
    const SERIES: PerTier<(u32, Polynomial)> = PerTier::new(&[(1, fit::EXP_SPEC), (2, fit::EXP)]);
    let (ones, rest) = SERIES.of::<F>();
    // A float's is so short that the square would cost more than it saves.
    let series = if F::TYPE == Scalar::Float { rest.at(r) } else { rest.by_estrin(r) };
    (0..ones).fold(series, |sum, _| sum.fma(r, 1.0))
}

/// `r`, not normalized, and `k`.
#[inline(always)]
pub fn reduce<F: Float>(x: DoubleWord<F>) -> (DoubleWord<F>, F::Int) {
    let ln_2 = fit::LN_2.of::<F>();
    let (k, exponent) = x.hi.round_product(LOG2_E);
    // The first word is exact: it is small, and a multiple of the ULP of x or of ln 2.
    (DoubleWord::new(k.fma(-ln_2.hi, x.hi), k.fma(-ln_2.lo, x.lo)), exponent)
}

/// `e^r` in one word, and `k`.
#[inline(always)]
pub fn exp_wide<F: Float>(x: DoubleWord<F>) -> (F, F::Int) {
    let (r, exponent) = reduce(x);
    (exp_reduced(r.round()), exponent)
}

/// `e^r` with five bits to spare, normalized, and `k`.
#[inline(always)]
pub fn exp_wider<F: Float>(x: DoubleWord<F>) -> (DoubleWord<F>, F::Int) {
    let (r, exponent) = reduce(x);
    let DoubleWord { hi: r, lo: error } = r.normalize();
    // The terms up to the second order are exact.
    let excess = DoubleWord::ordered_fma(r, r * 0.5, r);
    let leading = DoubleWord::ordered_sum(1.0.into(), excess.hi);
    let small = error.fma(leading.hi, excess.lo) + leading.lo;
    let tail = (r * r * r).fma(fit::EXPM1.by_estrin(r), small);
    (DoubleWord::ordered_sum(leading.hi, tail), exponent)
}

/// `factor * e^x`, rounded.
pub fn times_exp<F: Float>(factor: DoubleWord<F>, x: DoubleWord<F>) -> F {
    let (mantissa, k) = exp_wider(x);
    (factor * mantissa).round().scale_in_halves(k)
}

/// `e^r - 2^-k`, `2^-k` and `k`, for `k` from `EMIN` on.
#[inline(always)]
pub fn expm1_unscaled<F: Float>(x: F) -> (Multiword<F>, F, F::Int) {
    let (ln_2, (k, exponent)) = (fit::LN_2.of::<F>(), x.round_product(LOG2_E));
    let wide = Multiword::ordered_fma(k.fma(-ln_2.hi, x), k, (-ln_2.lo).into());
    let (r, unit) = (wide.hi(), F::pow2(-exponent.at_most(-F::EMIN)));
    // 1 - 2^-k is zero or outweighs r. Where 2^-k is so large that the 1 is lost, the result is
    // within a ULP of -1.
    let linear = Multiword::ordered_sum(1.0.into(), -unit).plus_lesser(wide);
    let (factor, series) = match F::tier() < Tier::Precise {
        // Another series, whose second order is fitted with the rest.
        true => (r * r, fit::EXPM1_SPEC.at(r)),
        false => (r, (r * r).fma(fit::EXPM1.by_estrin(r), r * 0.5)),
    };
    (linear.correct(|lo| wide.lo().fma(r, lo)).plus_small_product(factor, series), unit, exponent)
}
