//! Random floating-point numbers, all of whose digits vary.

use std::ops::Range;

use fastrand::Rng;

use crate::Scalar;

/// `value`, with its last mantissa bits random: a scaled random fraction would leave them zero.
pub fn roughly(scalar: Scalar, value: f64, random: &mut Rng) -> u64 {
    scalar.encode(value) ^ random.u64(..1 << (scalar.digits() / 4))
}

/// A number of either sign with a random mantissa, and an exponent from the range.
pub fn in_binades(scalar: Scalar, exponents: Range<i64>, random: &mut Rng) -> u64 {
    let sign = if random.bool() { 1.0 } else { -1.0 };
    roughly(scalar, libm::scalbn(sign * (1.0 + random.f64()), random.i64(exponents) as i32), random)
}
