//! A true value, and the distance of a result from it in ULP.

use rug::Float;

use crate::Scalar;

/// A real number, prepared so that measuring many results against it needs no more MPFR.
#[derive(Clone, Copy, Debug)]
pub struct TrueValue {
    scalar: Scalar,
    /// The correctly rounded result.
    nearest: u64,
    /// Another result that counts as right.
    pub alternative: Option<u64>,
    /// None if only `nearest` will do.
    scale: Option<Scale>,
    /// Whether the ULP is not that of the value, so that other results may be closer than `nearest`.
    coarse: bool,
}

/// The value as `(whole + fraction) * 2^exponent`, where `2^exponent` is its ULP.
#[derive(Clone, Copy, Debug)]
struct Scale {
    exponent: i32,
    whole: f64,
    fraction: f64,
}

impl TrueValue {
    /// Only these bits will do.
    pub fn exactly(scalar: Scalar, bits: u64) -> Self {
        // Read as an integer, no pattern is like another.
        Self::rounded(if scalar.is_float() { scalar.signed() } else { scalar }, bits)
    }

    /// Only these bits will do, or for a NaN any other.
    pub fn rounded(scalar: Scalar, bits: u64) -> Self {
        let nearest = scalar.truncate(bits);
        Self { scalar, nearest, alternative: None, scale: None, coarse: false }
    }

    /// The ULP is that of `value`, or that of `least` if it is larger.
    pub fn new(scalar: Scalar, value: Float, least: f64) -> Self {
        if !scalar.is_float() || !(value.is_normal() || value.is_zero() && least > 0.0) {
            return Self::rounded(scalar, scalar.encode(value.to_f64()));
        }
        // Infinity stands for the power of two after the largest finite number.
        let limit = Float::with_val(2, 1) << (scalar.emax() as i32 + 1);
        let value = value.clamp(&-limit.clone(), &limit);

        // OpenCL gives a power of two the smaller of the two gaps beside it.
        let mut below = value.clone().abs();
        below.next_down();
        let below = below.max(&Float::with_val(53, least));
        let binade = below.get_exp().map_or(i64::MIN, |exp| i64::from(exp) - 1).max(scalar.emin());
        let exponent = (binade + 1 - scalar.digits()) as i32;

        let units = value >> exponent;
        let whole = units.clone().round_even().to_f64();
        let scale = Scale { exponent, whole, fraction: (units - whole).to_f64() };
        Self {
            scalar,
            nearest: scalar.encode(libm::scalbn(whole, exponent)),
            alternative: None,
            scale: Some(scale),
            coarse: least > 0.0,
        }
    }

    /// The error of a result. It exceeds 1/2 unless the result is correctly rounded, and is
    /// infinite for a wrong sign or kind of result.
    pub fn error(&self, bits: u64) -> f64 {
        if bits == self.nearest && self.scale.is_none() {
            return 0.0;
        }
        let (result, nearest) = (self.scalar.decode(bits), self.scalar.decode(self.nearest));
        let is =
            |other: u64| bits == other || result.is_nan() && self.scalar.decode(other).is_nan();
        let right = is(self.nearest);
        if !right && self.alternative.is_some_and(is) {
            return 0.0;
        }
        let Some(Scale { exponent, whole, fraction }) = self.scale else {
            return if right { 0.0 } else { f64::INFINITY };
        };
        if right {
            return if result.is_finite() { fraction.abs() } else { 0.0 };
        }
        if result.is_nan()
            || !self.coarse && result.is_sign_negative() != nearest.is_sign_negative()
        {
            return f64::INFINITY;
        }
        let units = match result.is_finite() {
            true => libm::scalbn(result, -exponent),
            false => libm::scalbn(result.signum(), self.scalar.emax() as i32 + 1 - exponent),
        };
        (units - whole - fraction).abs().max(if self.coarse { 0.0 } else { 0.5_f64.next_up() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(truth: f64, result: f32) -> f64 {
        TrueValue::new(Scalar::Float, Float::with_val(64, truth), 0.0)
            .error(result.to_bits().into())
    }

    #[test]
    fn errors_are_fractions_of_the_gap_at_the_true_value() {
        let gap = f64::from(f32::EPSILON);
        assert_eq!(error(1.5 + gap / 4.0, 1.5), 0.25);
        assert_eq!(error(1.5 + gap / 4.0, 1.5_f32.next_up()), 0.75);
        assert_eq!(error(1.0, 1.0_f32.next_down()), 1.0);
        assert_eq!(error(f64::from(f32::from_bits(3)) / 4.0, 0.0), 0.75);
        assert!(error(1.5 + gap / 2.0, 1.5_f32.next_up()) > 0.5, "a tie goes to even");
    }

    #[test]
    fn overflow_must_come_neither_early_nor_late() {
        assert_eq!(error(1e300, f32::INFINITY), 0.0);
        assert_eq!(error(1e300, f32::MAX), 1.0);
        assert_eq!(error(f32::MAX.into(), f32::INFINITY), 1.0);
    }

    #[test]
    fn a_wrong_sign_or_kind_is_infinitely_wrong() {
        for (truth, result) in [(0.0, -0.0), (-1e-300, 0.0), (1.0, f32::NAN), (f64::NAN, 1.0)] {
            assert_eq!(error(truth, result), f64::INFINITY);
        }
        assert_eq!(error(f64::NAN, -f32::NAN), 0.0);
    }
}
