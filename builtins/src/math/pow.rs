//! Powers.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2, SQRT_2};

use gentype::{DoubleWord, Float, Int, Mask, cold, gentype};

use super::exp::{confine_exponent, exp_wide};
use super::log::{log_wide, reduce, reduce_any};

gentype! {
    /// `x` to the power `y`.
    fn pow(x: gentype, y: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [0.01..30.0, -10.0..10.0],
        thresholds: [FRAC_1_SQRT_2, 1.0, SQRT_2],
    }
}

/// `x^y = e^(y log x)`. The product's absolute error becomes the result's relative one, so the
/// logarithm needs as many extra bits as the product can have before the point.
fn pow<F: Float>(x: F, y: F) -> F {
    let power = log_wide(reduce(x)) * y;
    let (mantissa, exponent) = exp_wide(power);
    let normal_result = power.hi.abs().lt((-F::EMIN - 1) as f64 * LN_2);
    let unusual = !(x.is_positive_normal() & normal_result);
    unusual.rarely(|| cold!(pow_unusual(x, y)), mantissa.round().scale_normal(exponent))
}

fn pow_unusual<F: Float>(x: F, y: F) -> F {
    let (integer, odd) = classify(y);
    let log = log_wide(reduce_any(x));
    let special_log = x.eq(0.0).select(F::from(f64::NEG_INFINITY), x.abs());
    let log = x.is_finite_nonzero().select(log, DoubleWord::new(special_log, 0.0));
    let magnitude = exp_of_any(log * y);

    let result = (odd & x.sign_bit()).select(-magnitude, magnitude);
    let undefined = x.lt(0.0) & x.is_finite() & !integer;
    let one = y.eq(0.0) | x.eq(1.0) | (x.eq(-1.0) & y.is_infinite());
    one.select(F::from(1.0), undefined.select(F::from(f64::NAN), result))
}

/// `e^power`, where `power.lo` may be anything if `power.hi` is far out of range.
fn exp_of_any<F: Float>(power: DoubleWord<F>) -> F {
    let hi = confine_exponent(power.hi);
    let (mantissa, exponent) = exp_wide(DoubleWord::new(hi, hi.eq(power.hi).select(power.lo, 0.0)));
    mantissa.round().scale_in_halves(exponent)
}

/// Whether `y` is an integer, and whether an odd one. Infinities count as even.
fn classify<F: Float>(y: F) -> (F::Mask, F::Mask) {
    // From here up, numbers are one apart, until they are two apart.
    let (y, unit_spaced) = (y.abs(), 1.0 / F::EPSILON);
    let small = y.lt(unit_spaced);
    let shifted = small.select(y + unit_spaced, y);
    let integer = !small | (shifted - unit_spaced).eq(y);
    (integer, integer & y.lt(2.0 * unit_spaced) & shifted.to_bits().is_odd())
}
