//! The inverse hyperbolic functions, each as `log(1 + y)` of a double-word `y`.

use gentype::{Ability, DoubleWord, Float, Mask, Multiword, Tier, gentype};

use super::log::{log_times_pow2, log1p_or_log, log1p_wide};

gentype! {
    /// The inverse hyperbolic sine of `x`.
    fn asinh(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-10.0..10.0],
        // The first step of the logarithm's k, where 1 + x^2 changes shape, and `huge`.
        thresholds: [0.35355, 1.0, 4096.0, 4194304.0, 2251799813685248.0],
    }

    /// The inverse hyperbolic cosine of `x`.
    fn acosh(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [1.0..20.0],
        thresholds: [1.0, 1.06066, 4096.0, 4194304.0, 2251799813685248.0],
    }

    /// The inverse hyperbolic tangent of `x`.
    fn atanh(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 5.0, 5.0],
        ordinary: [-0.99..0.99],
        thresholds: [0.171573, 0.5, 1.0],
    }
}

/// Below this, subtracting 1 is exact. From here on `x + sqrt(x^2 +- 1)` is as good as `2x`.
fn huge<F: Float>() -> f64 {
    0.5 / F::EPSILON
}

/// `log(1 + y)`, or for a huge `x` that of `2x`, with no second path.
fn log_of_sum<F: Float>(x: F, y: DoubleWord<F>) -> F {
    x.eq(f64::INFINITY).select(x, log1p_or_log(y, x.ge(huge::<F>()), x, 1.0))
}

/// `asinh(x) = log(x + sqrt(x^2 + 1))`.
///
/// Error: the last rounding 0.5, the logarithm's others 0.34 (double 0.44), and its fit 0.1 (0.01).
/// The sum is 0.94 (0.95).
#[inline(always)]
pub fn asinh<F: Float>(x: F) -> F {
    let a = x.abs();
    let y = if F::tier() < Tier::Precise {
        // In one word the root less 1 would cancel, so it is a quotient.
        a.fma(a.moderate_quotient(a.fma(a, 1.0).moderate_sqrt() + 1.0), a).into()
    } else {
        // Up to `2^DIGITS` the sum less 1 is exact, and further up its second word does not count.
        let root = DoubleWord::ordered_fma(1.0.into(), a, a).moderate_sqrt();
        DoubleWord::ordered_sum(a, root.hi - 1.0).plus_small(root.lo)
    };
    if F::can(Ability::ScalarLanes) {
        return log_of_sum(a, y).flip_sign(x.to_bits());
    }
    a.ge(huge::<F>()).rarely(|| log_times_pow2(a, 1.0), log1p_wide(y)).flip_sign(x.to_bits())
}

/// `acosh(x) = log(x + sqrt(x^2 - 1))`.
///
/// Error: that of `log1p` 0.88, and that of the root's second word 0.05. The sum is 0.93.
#[inline(always)]
pub fn acosh<F: Float>(x: F) -> F {
    // As `d x + d`, the rest of the square is exact up to `x = 5/2`. Further up it counts for little.
    let (d, square) = (x - 1.0, x.fma(x, -1.0));
    let root = Multiword::from(square).correct(|_| d.fma(x, d - square)).sqrt();
    let y = root.plus_lesser(d.into()).double_word();
    if F::can(Ability::ScalarLanes) {
        return x.lt(1.0).select(F::from(f64::NAN), log_of_sum(x, y));
    }
    let unusual = x.lt(1.0) | x.ge(huge::<F>());
    unusual.rarely(|| x.lt(1.0).select(F::from(f64::NAN), log_times_pow2(x, 1.0)), log1p_wide(y))
}

/// `atanh(x) = log(1 + 2x / (1 - x)) / 2`.
///
/// Error: that of `log1p`, 0.88, as `y` has two words.
#[inline(always)]
pub fn atanh<F: Float>(x: F) -> F {
    let a = x.abs();
    let y = (Multiword::from(a + a) / Multiword::ordered_sum(1.0.into(), -a)).double_word();
    let special = a.eq(1.0).select(F::from(f64::INFINITY), f64::NAN);
    a.lt(1.0).select(log1p_wide(y), special) * F::from(0.5).with_sign_of(x)
}
