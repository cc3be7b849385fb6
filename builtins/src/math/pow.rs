//! Powers and roots, as `e^(y log x)`.
//!
//! The product's absolute error becomes the result's relative one, so the logarithm needs as many
//! extra bits as the product can have before the point.

use core::f64::consts::LN_2;

use gentype::{Ability, Direction, DoubleWord, Float, Int, Mask, Value, cold, gentype};

use super::eighths;
use super::exp::confine_exponent;
use super::log::or_special;

gentype! {
    /// `x` to the power `y`.
    fn pow(x: gentype, y: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [0.01..30.0, -10.0..10.0],
        thresholds: [0.96875, 1.0, 1.0509, 1.0625],
    }

    /// `x` to the power `y`, as `exp(y * log(x))` defines it.
    fn powr(x: gentype, y: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [0.01..30.0, -10.0..10.0],
        thresholds: [0.96875, 1.0, 1.0509, 1.0625],
    }

    /// `x` to the integer power `n`.
    fn pown(x: gentype, n: intn) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [-30.0..30.0, -8.0..8.0],
        thresholds: [0.96875, 1.0, 1.0509, 1.0625],
    }

    /// `x` to the power `1 / n`.
    fn rootn(x: gentype, n: intn) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [0.01..1000.0, 1.0..10.0],
        thresholds: [0.96875, 1.0, 1.0509, 1.0625],
    }
}

#[inline(always)]
pub fn pow<F: Float>(x: F, y: F) -> F {
    if F::can(Ability::ScalarLanes) {
        let magnitude = exp_of_any(log_of_magnitude(x) * y);
        let usual = x.is_positive_normal() & y.is_finite();
        return (!usual).rarely(|| signed_power(x, y, magnitude), magnitude);
    }
    power(x, |log| log * y, || cold!(pow_unusual(x, y)))
}

fn pow_unusual<F: Float>(x: F, y: F) -> F {
    signed_power(x, y, exp_of_any(log_of_magnitude(x) * y))
}

/// Any power, from that of `|x|`.
fn signed_power<F: Float>(x: F, y: F, magnitude: F) -> F {
    // Infinities count as even integers.
    let is_integer = |v: F| v.integer(Direction::Nearest).eq(v);
    let odd = is_integer(y) & !is_integer(y * 0.5);
    let result = (odd & x.sign_bit()).select(-magnitude, magnitude);

    let undefined = is_negative(x) & x.is_finite() & !is_integer(y);
    let one = y.eq(0.0) | x.eq(1.0) | (x.eq(-1.0) & y.is_infinite());
    one.select(F::from(1.0), undefined.select(F::from(f64::NAN), result))
}

pub fn powr<F: Float>(x: F, y: F) -> F {
    if F::can(Ability::ScalarLanes) {
        return powr_unusual(x, y);
    }
    power(x, |log| log * y, || cold!(powr_unusual(x, y)))
}

/// The undefined cases are those in which the product is 0 times infinity.
fn powr_unusual<F: Float>(x: F, y: F) -> F {
    is_negative(x).select(F::from(f64::NAN), exp_of_any(log_of_magnitude(x) * y))
}

pub fn pown<F: Float>(x: F, n: F::Int) -> F {
    let magnitude = match F::can(Ability::ScalarLanes) {
        true => pown_unusual(x, n),
        false => power(x.abs(), |log| log * exactly(n), || cold!(pown_unusual(x, n))),
    };
    magnitude.flip_sign(x.to_bits() & (n << (F::BITS - 1)))
}

fn pown_unusual<F: Float>(x: F, n: F::Int) -> F {
    n.eq(0).select(F::from(1.0), exp_of_any(log_of_magnitude(x) * exactly(n)))
}

pub fn rootn<F: Float>(x: F, n: F::Int) -> F {
    let magnitude = match F::can(Ability::ScalarLanes) {
        true => rootn_unusual(x, n),
        false => power(x.abs(), |log| log / exactly(n), || cold!(rootn_unusual(x, n))),
    };
    let undefined = n.eq(0) | (is_negative(x) & !n.is_odd());
    undefined.select(F::from(f64::NAN), magnitude.flip_sign(x.to_bits() & (n << (F::BITS - 1))))
}

fn rootn_unusual<F: Float>(x: F, n: F::Int) -> F {
    exp_of_any(log_of_magnitude(x).moderate_quotient(exactly(n)))
}

/// By its bits, as its logarithm is taken: a device that flushes would call a subnormal number zero.
fn is_negative<F: Float>(x: F) -> F::Mask {
    (x.to_bits() - (F::SIGN_MASK + 1)).lt_unsigned(F::EXPONENT_MASK)
}

/// An `int`, which may have more digits than a float.
fn exactly<F: Float>(n: F::Int) -> DoubleWord<F> {
    const LOW_BYTE: i64 = 0xff;
    DoubleWord::ordered_sum(F::from_small_int(n & !LOW_BYTE), F::from_small_int(n & LOW_BYTE))
}

/// `e^exponent(log x)` if both it and `x` are positive and normal, and else `unusual()`.
///
/// Error: that of the exponential 0.83 (double 0.69). The largest exponents magnify the logarithm's
/// to another 0.04 (0.27). The sum is 0.87 (0.96).
#[inline(always)]
fn power<F: Float>(
    x: F,
    exponent: impl FnOnce(DoubleWord<F>) -> DoubleWord<F>,
    unusual: impl FnOnce() -> F,
) -> F {
    let exponent = exponent(eighths::log(x.to_bits(), F::int(F::EMAX)));
    let (mantissa, k) = eighths::exp(exponent);
    let is_extreme = exponent.hi.is_beyond((-F::EMIN - 1) as f64 * LN_2);
    (!x.is_positive_normal() | is_extreme).rarely(unusual, mantissa.scale_normal(k))
}

/// `log |x|`, where zero gives minus infinity.
fn log_of_magnitude<F: Float>(x: F) -> DoubleWord<F> {
    let (bits, bias) = x.normal_bits();
    or_special(x, eighths::log(bits, bias))
}

/// `e^power`, where `power.lo` may be anything if `power.hi` is far out of range.
fn exp_of_any<F: Float>(power: DoubleWord<F>) -> F {
    let hi = confine_exponent(power.hi, LN_2);
    let (mantissa, exponent) =
        eighths::exp(DoubleWord::new(hi, hi.eq(power.hi).select(power.lo, 0.0)));
    mantissa.scale_in_halves(exponent)
}
