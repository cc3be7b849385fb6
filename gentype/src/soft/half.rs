//! Conversion between half and float. No subnormal float occurs, so flushing does no harm.

use half::f16;

use crate::{Float, Instance, Int, Mask, Scalar, Val, Value};

type Half<B> = Val<B, f16>;
type Single<B> = Val<B, f32>;

/// How many more mantissa bits a float has.
const EXTRA_BITS: i64 = Scalar::Float.digits() - Scalar::Half.digits();
/// The difference of the two biases, in a float's exponent field.
const REBIAS: i64 = (Scalar::Float.emax() - Scalar::Half.emax()) << (Scalar::Float.digits() - 1);
/// The floats just above this one are as far apart as the subnormal halves, 2^-24.
const SUBNORMAL_GRID: f64 = 0.5;

pub(crate) fn widen<B: Instance>(x: Half<B>) -> Single<B> {
    let bits: Val<B, i32> = x.to_bits().convert();
    let magnitude = bits & !Half::<B>::SIGN_MASK;

    let normal = (magnitude << EXTRA_BITS) + REBIAS;
    let not_finite = magnitude.ge(Half::<B>::EXPONENT_MASK);
    let normal = Single::from_bits(not_finite.select(normal + REBIAS, normal));

    let grid = Single::<B>::from(SUBNORMAL_GRID);
    let subnormal = Single::from_bits(grid.to_bits() + magnitude) - grid;
    magnitude.le(Half::<B>::MANTISSA_MASK).select(subnormal, normal).flip_sign(bits)
}

pub(crate) fn narrow<B: Instance>(x: Single<B>) -> Half<B> {
    let magnitude = x.abs();
    let bits = magnitude.to_bits();

    // Just under half of the last place, plus one if that place is odd, rounds ties to even.
    let rounding = ((bits >> EXTRA_BITS) & 1) + ((1 << (EXTRA_BITS - 1)) - 1);
    let normal = ((bits - REBIAS + rounding) >> EXTRA_BITS).at_most(Half::<B>::EXPONENT_MASK);

    let grid = Single::<B>::from(SUBNORMAL_GRID);
    let subnormal = (magnitude + grid).to_bits() - grid.to_bits();

    let result = magnitude.lt(Half::<B>::MIN_NORMAL).select(subnormal, normal);
    let result = x.is_nan().select(Single::<B>::int(f16::NAN.to_bits().into()), result);
    let sign = x.to_bits().shr_unsigned(16) & Half::<B>::SIGN_MASK;
    Half::from_bits((result | sign).convert::<Val<B, i16>>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Element, Native};

    #[test]
    fn every_half_widens_exactly() {
        for half in (0..=u16::MAX).map(f16::from_bits) {
            let wide = f32::from_raw(widen::<Native>(Val::from_raw(half.to_raw())).raw());
            assert!(wide.to_bits() == half.to_f32().to_bits() || wide.is_nan() && half.is_nan());
        }
    }

    #[test]
    fn floats_around_every_half_and_midpoint_narrow_to_nearest_even() {
        for step in (0..=u32::MAX).step_by(1 << (EXTRA_BITS - 1)) {
            for float in [step.wrapping_sub(1), step, step + 1].map(f32::from_bits) {
                let half = f16::from_raw(narrow::<Native>(Val::from_raw(float.to_raw())).raw());
                let expected = f16::from_f32(float);
                assert!(half.to_bits() == expected.to_bits() || half.is_nan() && float.is_nan());
            }
        }
    }
}
