//! The exponentials.

use core::f64::consts::{LN_2, LOG2_E};

use gentype::{DoubleWord, Float, gentype};

use crate::fit;

gentype! {
    /// `e` to the power `x`.
    fn exp(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 3.0, 3.0],
        ordinary: [-20.0..20.0],
        // The first step of k; then where results turn subnormal, overflow and vanish.
        thresholds: [LN_2 / 2.0, 87.3365, 88.7228, 103.972, 708.396, 709.783, 745.133],
    }
}

/// `e^x = 2^k * e^r`, where `k = round(x / ln 2)` and so `|r| <= ln(2) / 2`.
fn exp<F: Float>(x: F) -> F {
    let (mantissa, exponent) = exp_unscaled(confine_exponent(x));
    mantissa.scale_in_halves(exponent)
}

/// Beyond these bounds the scaling itself gives 0 or infinity. NaN passes through.
pub fn confine_exponent<F: Float>(x: F) -> F {
    let limit = (F::EMAX + F::DIGITS + 2) as f64 * LN_2;
    x.confine(-limit, limit)
}

/// `e^r` and `k`.
pub fn exp_unscaled<F: Float>(x: F) -> (F, F::Int) {
    let ln_2 = fit::LN_2.of::<F>();
    let (k, exponent) = x.round_product(LOG2_E);
    let r = k.fma(-ln_2.lo, k.fma(-ln_2.hi, x));
    (fit::EXP.at(r).fma(r, 1.0).fma(r, 1.0), exponent)
}

/// `e^r` and `k` for a double-word `x`, with three bits to spare.
pub fn exp_wide<F: Float>(x: DoubleWord<F>) -> (DoubleWord<F>, F::Int) {
    let ln_2 = fit::LN_2.of::<F>();
    let (k, exponent) = x.hi.round_product(LOG2_E);
    // The first word is exact: it is small, and a multiple of the ULP of x or of ln 2.
    let wide = DoubleWord::new(k.fma(-ln_2.hi, x.hi), k.fma(-ln_2.lo, x.lo));
    let r = wide.round();
    let tail = (r * r).fma(fit::EXP.at(r), wide.lo);
    (DoubleWord::ordered_sum(1.0.into(), wide.hi).plus_small(tail), exponent)
}
