//! The logarithms.

use core::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use gentype::{DoubleWord, Float, Int, Mask, cold, gentype};

use crate::fit;

gentype! {
    /// The natural logarithm of `x`.
    fn log(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 3.0, 3.0],
        ordinary: [0.001..1000.0],
        thresholds: [FRAC_1_SQRT_2, 1.0, SQRT_2],
    }
}

/// `log(x) = k ln 2 + log(1 + f)`.
fn log<F: Float>(x: F) -> F {
    (!x.is_positive_normal()).rarely(|| cold!(log_unusual(x)), natural(reduce(x)))
}

fn log_unusual<F: Float>(x: F) -> F {
    let special = x.eq(0.0).select(F::from(f64::NEG_INFINITY), x.sqrt());
    (x.gt(0.0) & x.is_finite()).select(natural(reduce_any(x)), special)
}

/// A positive number as `2^k * (1 + f)`, with `1 + f` from `sqrt(1/2)` to `sqrt(2)`.
#[derive(Clone, Copy)]
pub struct Reduced<F> {
    k: F,
    f: F,
}

/// For a positive, normal `x`.
pub fn reduce<F: Float>(x: F) -> Reduced<F> {
    // With this offset, mantissas from sqrt(2) up carry into the exponent field.
    let lowest = F::from(FRAC_1_SQRT_2).to_bits();
    let bits = x.to_bits() + (F::from(1.0).to_bits() - lowest);
    let k = F::from_small_int(bits.shr_unsigned(F::MANTISSA_BITS) - F::EMAX);
    Reduced { k, f: F::from_bits((bits & F::MANTISSA_MASK) + lowest) - 1.0 }
}

/// For the magnitude of any finite, non-zero `x`.
pub fn reduce_any<F: Float>(x: F) -> Reduced<F> {
    let (mantissa, exponent) = x.split_exponent();
    let Reduced { k, f } = reduce(mantissa);
    Reduced { k: k + F::from_small_int(exponent), f }
}

/// With `s = f / (2 + f)`, `log(1 + f) = 2 atanh(s) = f - f^2/2 + s (f^2/2 + s^2 P(s^2))`. The
/// rounded quotient reaches only the third-order term.
fn natural<F: Float>(Reduced { k, f }: Reduced<F>) -> F {
    let ln_2 = fit::LN_2.of::<F>();
    let s = f / (f + 2.0);
    let (z, half) = (s * s, f * 0.5);
    let third_order = s.fma(half.fma(f, z * fit::LOG.at(z)), k * ln_2.lo);
    k.fma(ln_2.hi, f + half.fma(-f, third_order))
}

/// The natural logarithm with a dozen bits to spare, as a power needs it.
///
/// With `t = f / (1 + f/2)`, `log(1 + f) = 2 atanh(t/2) = t + t^3 (1/12 + t^2 P(t^2))`.
pub fn log_wide<F: Float>(Reduced { k, f }: Reduced<F>) -> DoubleWord<F> {
    let half = f * 0.5;
    let inverse = F::from(1.0) / (half + 1.0);
    let t = f * inverse;
    let square = DoubleWord::product(t, t);
    let z = square.hi;

    // What t lacks of the quotient enters through the derivative, 1 + z/4 + z^2/16 + ...
    let t_error = t.fma(-half, f - t) * inverse;
    let correction = (t_error * z).fma(z.fma(0.0625, 0.25), t_error);

    let twelfth = fit::ONE_TWELFTH.of::<F>();
    let series = DoubleWord::ordered_fma(twelfth.hi.into(), z, fit::LOG_WIDE.at(z));
    let mantissa = (square * t).mul_add_to(series.plus_small(twelfth.lo), t);

    // k ln 2 less the sum is exact: it is below 1/2, and a multiple of the ULP of ln 2.
    let ln_2 = fit::LN_2.of::<F>();
    let hi = k.fma(ln_2.hi, mantissa.hi);
    let lost = k.fma(ln_2.hi, -hi) + mantissa.hi;
    DoubleWord::new(hi, lost + (mantissa.lo + k.fma(ln_2.lo, correction)))
}
