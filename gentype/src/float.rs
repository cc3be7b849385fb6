//! Floating-point lanes.

use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::value::{apply, compute};
use crate::{
    Ability, Direction, Estimate, FloatElement, Instance, Int, Mask, Op, Scalar, Tier, Val, Value,
    seeded, soft,
};

/// The binary operators of a float, with `R` on the right.
pub trait FloatOperators<R>:
    Add<R, Output = Self> + Sub<R, Output = Self> + Mul<R, Output = Self> + Div<R, Output = Self>
{
}

/// `2^n`, for any `n` that a normal double has.
const fn power_of_two(n: i64) -> f64 {
    f64::from_bits(((n + Scalar::Double.emax()) as u64) << (Scalar::Double.digits() - 1))
}

#[inline]
fn without_rounder<F: Float>(sum: F) -> (F, F::Int) {
    (sum - F::ROUNDER, sum.to_bits() - F::from(F::ROUNDER).to_bits())
}

#[inline]
fn scaled<F: Float>(x: F, n: F::Int) -> F {
    F::from_raw(F::Instance::apply(Op::Scale, F::TYPE, F::TYPE, &[x.raw(), n.raw()]))
}

/// A half, float or double. Every operation rounds to nearest, once. Literals are `f64`s, rounded
/// to the format.
pub trait Float:
    Value + From<f64> + FloatOperators<Self> + FloatOperators<f64> + Neg<Output = Self>
{
    /// The precision in bits, the implicit one included.
    const DIGITS: i64 = Self::TYPE.digits();
    /// The number of stored mantissa bits.
    const MANTISSA_BITS: i64 = Self::DIGITS - 1;
    /// The exponent of the largest finite numbers, and the bias of the exponent field.
    const EMAX: i64 = Self::TYPE.emax();
    /// The exponent of the smallest normal number.
    const EMIN: i64 = Self::TYPE.emin();
    /// The bits of the mantissa field.
    const MANTISSA_MASK: i64 = (1 << Self::MANTISSA_BITS) - 1;
    /// The bits of the exponent field, which are also those of infinity.
    const EXPONENT_MASK: i64 = (2 * Self::EMAX + 1) << Self::MANTISSA_BITS;
    /// The sign bit.
    const SIGN_MASK: i64 = -1 << (Self::BITS - 1);
    /// The smallest normal number.
    const MIN_NORMAL: f64 = power_of_two(Self::EMIN);
    /// The gap between 1 and the next number.
    const EPSILON: f64 = power_of_two(-Self::MANTISSA_BITS);
    /// `1.5 * 2^MANTISSA_BITS`. Its neighbours are the integers, so adding it rounds a small
    /// number to one and leaves that integer in the low bits of the sum.
    const ROUNDER: f64 = 1.5 / Self::EPSILON;

    /// The tier that the result is for. Only a `tiered` builtin is told any but the default.
    #[inline]
    fn tier() -> Tier {
        Self::Instance::tier()
    }

    /// `self * factor + addend`, rounded once on every target.
    fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self;

    /// The correctly rounded square root.
    fn sqrt(self) -> Self;

    /// `1 / self`, correctly rounded if both are normal. Otherwise it may be anything, but NaN stays.
    #[inline]
    fn moderate_reciprocal(self) -> Self {
        match Self::can(Ability::Seeds) {
            true => seeded::reciprocal(self, apply(Op::ReciprocalSeed, [self])),
            false => Self::from(1.0) / self,
        }
    }

    /// `self / divisor`, where that has a [moderate reciprocal](Self::moderate_reciprocal). Unless
    /// it is a power of two, `self` and the quotient must be zero or from `2^(EMIN + 2 DIGITS)` to
    /// `2^EMAX` in magnitude. A zero has the right sign if `divisor` is positive.
    #[inline]
    fn moderate_quotient(self, divisor: Self) -> Self {
        match Self::can(Ability::Seeds) {
            true => seeded::quotient(self, divisor, divisor.moderate_reciprocal()),
            false => self / divisor,
        }
    }

    /// The square root of +0, of NaN, or of a number of such a magnitude.
    #[inline]
    fn moderate_sqrt(self) -> Self {
        match Self::can(Ability::Seeds) {
            true => seeded::sqrt(self, |x| apply(Op::ReciprocalRootSeed, [x])),
            false => self.sqrt(),
        }
    }

    /// The hardware's seed for `1 / sqrt(self)`, if it has one. It is exact for zero and infinity.
    #[inline]
    fn reciprocal_root_seed(self) -> Option<Self> {
        Self::can(Ability::Seeds).then(|| apply(Op::ReciprocalRootSeed, [self]))
    }

    /// `self * factor + addend`, rounded once or twice, whichever is faster.
    #[inline]
    fn mad(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        match Self::can(Ability::Fma) {
            true => self.fma(factor, addend),
            false => self * factor.into() + addend.into(),
        }
    }

    /// The integer next to `self` in a direction. It keeps the sign, even if it is zero.
    #[inline]
    fn integer(self, direction: Direction) -> Self {
        match Self::can(Ability::Rounding) {
            true => compute(Op::Round(direction), [self]),
            false => soft::round(self, direction),
        }
    }

    /// The hardware's approximation of a function, if it has one for this format.
    #[inline]
    fn estimate(self, function: Estimate) -> Option<Self> {
        Self::can(Ability::Estimates).then(|| apply(Op::Estimate(function), [self]))
    }

    /// The bit pattern.
    #[inline]
    fn to_bits(self) -> Self::Int {
        self.bitcast()
    }

    /// The number with this bit pattern.
    #[inline]
    fn from_bits(bits: impl Into<Self::Int>) -> Self {
        bits.into().bitcast()
    }

    /// An integer literal.
    #[inline]
    fn int(literal: i64) -> Self::Int {
        literal.into()
    }

    /// The magnitude.
    #[inline]
    fn abs(self) -> Self {
        match Self::TYPE {
            Scalar::Half => Self::from_bits(self.to_bits() & !Self::SIGN_MASK),
            _ => apply(Op::Abs, [self]),
        }
    }

    /// The bits of the magnitude. A GPU's own [`abs`](Self::abs) may flush a subnormal number.
    #[inline]
    fn magnitude_bits(self) -> Self::Int {
        match Self::can(Ability::ScalarLanes) {
            true => apply(Op::MagnitudeBits, [self]),
            false if Self::TYPE == Scalar::Half => self.to_bits() & !Self::SIGN_MASK,
            false => self.abs().to_bits(),
        }
    }

    /// `self`, negated where the top bit of `bits` is set.
    #[inline(always)]
    fn flip_sign(self, bits: Self::Int) -> Self {
        Self::from_bits(self.to_bits() ^ (bits & Self::SIGN_MASK))
    }

    /// The magnitude of `self` with the sign of `sign`.
    #[inline]
    fn with_sign_of(self, sign: Self) -> Self {
        self.abs().negative_if(sign)
    }

    /// `self`, made negative if `sign` is. Where they agree already, that only settles a zero.
    #[inline]
    fn negative_if(self, sign: Self) -> Self {
        Self::from_bits(self.to_bits() | (sign.to_bits() & Self::SIGN_MASK))
    }

    /// Whether the sign bit is set, as it is in -0.
    #[inline]
    fn sign_bit(self) -> Self::Mask {
        self.to_bits().lt(0)
    }

    /// Whether this is NaN.
    #[inline]
    fn is_nan(self) -> Self::Mask {
        self.ne(self)
    }

    /// Whether this is an infinity.
    #[inline]
    fn is_infinite(self) -> Self::Mask {
        self.abs().eq(f64::INFINITY)
    }

    /// Whether this is neither infinite nor NaN.
    #[inline]
    fn is_finite(self) -> Self::Mask {
        self.abs().lt(f64::INFINITY)
    }

    /// Whether this is neither zero, infinite nor NaN. Subnormals count even where flushed.
    #[inline]
    fn is_finite_nonzero(self) -> Self::Mask {
        let magnitude = match Self::can(Ability::ScalarLanes) {
            true => self.magnitude_bits(),
            false => self.to_bits() & !Self::SIGN_MASK,
        };
        (magnitude - 1).lt_unsigned(Self::EXPONENT_MASK - 1)
    }

    /// Whether this is neither zero, subnormal, negative, infinite nor NaN.
    #[inline]
    fn is_positive_normal(self) -> Self::Mask {
        match Self::can(Ability::Classes) {
            true => apply(Op::PositiveNormal, [self]),
            false => self.is_between_powers(Self::EMIN, Self::EMAX + 1),
        }
    }

    /// Whether this is from `2^least` to below `2^most`. The test is on bits, so it tells infinity
    /// and NaN even under fast-math.
    #[inline]
    fn is_between_powers(self, least: i64, most: i64) -> Self::Mask {
        let [least, most] = [least, most].map(|n| (n + Self::EMAX) << Self::MANTISSA_BITS);
        (self.to_bits() - least).lt_unsigned(most - least)
    }

    /// Whether the magnitude is above a positive `limit`, or this is NaN. Comparisons of integers
    /// leave a CPU's multipliers free, and several merge into one of their maximum.
    #[inline(always)]
    fn is_beyond(self, limit: f64) -> Self::Mask {
        match Self::can(Ability::Branches) {
            true => (self.to_bits() & !Self::SIGN_MASK).gt(Self::from(limit).to_bits()),
            false => !self.abs().le(limit),
        }
    }

    /// The integer `n`, rounded, if it fits an `int`. AVX2 cannot convert 64-bit integers.
    #[inline]
    fn from_small_int(n: Self::Int) -> Self {
        match Self::TYPE {
            Scalar::Float => n.convert(),
            Scalar::Double if Self::can(Ability::ScalarLanes) => {
                n.convert::<Val<Self::Instance, i32>>().convert()
            }
            _ => Self::from_bits(n + Self::from(Self::ROUNDER).to_bits()) - Self::ROUNDER,
        }
    }

    /// The nearest integer, as a float and as an integer, for `|self| < 2^(DIGITS - 2)`.
    #[inline]
    fn round_small(self) -> (Self, Self::Int) {
        without_rounder(self + Self::ROUNDER)
    }

    /// [`round_small`](Self::round_small) of the exact `self * factor`.
    #[inline]
    fn round_product(self, factor: impl Into<Self>) -> (Self, Self::Int) {
        without_rounder(self.fma(factor, Self::ROUNDER))
    }

    /// `2^n`, for `n` from `EMIN` to `EMAX`.
    #[inline]
    fn pow2(n: impl Into<Self::Int>) -> Self {
        Self::from_bits((n.into() + Self::EMAX) << Self::MANTISSA_BITS)
    }

    /// `self * 2^n`, where both `self` and the result are normal.
    #[inline]
    fn scale_normal(self, n: Self::Int) -> Self {
        Self::from_bits(self.to_bits() + (n << Self::MANTISSA_BITS))
    }

    /// `self * 2^n` of a float or double, correctly rounded, for any `n` that fits an `int`.
    #[inline]
    fn scale_any(self, n: Self::Int) -> Self {
        if Self::can(Ability::Scaling) { scaled(self, n) } else { soft::scale(self, n) }
    }

    /// `self * 2^n`, for `n` from `2 EMIN` to `2 EMAX`. For `self` near 1 only the second of the
    /// two factors rounds, so results overflow and underflow as they should.
    #[inline(always)]
    fn scale_in_halves(self, n: Self::Int) -> Self {
        if Self::can(Ability::Scaling) {
            return scaled(self, n);
        }
        // The sum of both exponent fields, one place short of its position, is their mean.
        let fields = n + 2 * Self::EMAX;
        let first = (fields << (Self::MANTISSA_BITS - 1)) & Self::EXPONENT_MASK;
        let second = (fields << Self::MANTISSA_BITS) - first;
        self * Self::from_bits(first) * Self::from_bits(second)
    }

    /// The power of two at or below a magnitude, and its reciprocal, both kept normal. That scales
    /// any finite number to below 4, and a normal one to at least 1.
    #[inline]
    fn binade(self) -> (Self, Self) {
        let unit = Self::from_bits(self.to_bits() & Self::EXPONENT_MASK)
            .confine(Self::MIN_NORMAL, Self::pow2(Self::EMAX - 1));
        (unit, Self::from_bits((Self::from(1.0).to_bits() << 1) - unit.to_bits()))
    }

    /// The bits of `|self|`, or if that is subnormal of a normal multiple, and the bias of their
    /// exponent field.
    #[inline]
    fn normal_bits(self) -> (Self::Int, Self::Int) {
        let bits = self.magnitude_bits();
        // A subnormal is its mantissa field, read as an integer, times 2^(EMIN - MANTISSA_BITS).
        let integers = Self::pow2(Self::MANTISSA_BITS);
        let integer = Self::from_bits(bits | integers.to_bits()) - integers;
        bits.le(Self::MANTISSA_MASK).select(
            (integer.to_bits(), Self::int(Self::EMAX - Self::EMIN + Self::MANTISSA_BITS)),
            (bits, Self::int(Self::EMAX)),
        )
    }

    /// `(m, e)` with `|self| = m * 2^e` and `m` in [1, 2), for finite, non-zero `self`. It works
    /// on bits, so that it sees subnormals on devices that flush them.
    #[inline]
    fn split_exponent(self) -> (Self, Self::Int) {
        let (bits, bias) = self.normal_bits();
        let mantissa = Self::from_bits((bits & Self::MANTISSA_MASK) | Self::from(1.0).to_bits());
        (mantissa, bits.shr_unsigned(Self::MANTISSA_BITS) - bias)
    }
}

#[inline(always)]
fn fused<B: Instance, T: FloatElement>(operands: [Val<B, T>; 3]) -> Val<B, T> {
    B::step(
        #[inline(always)]
        move || {
            if B::can(Ability::Fma, T::TYPE) {
                apply(Op::Fma, operands)
            } else {
                soft::fma(operands)
            }
        },
    )
}

impl<B: Instance, T: FloatElement> Float for Val<B, T> {
    #[inline]
    fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        let operands = [self, factor.into(), addend.into()];
        fused(operands)
    }

    #[inline]
    fn sqrt(self) -> Self {
        match T::TYPE {
            _ if Self::can(Ability::Sqrt) => compute(Op::Sqrt, [self]),
            Scalar::Half => self.convert::<Val<B, f32>>().sqrt().convert(),
            _ if Self::can(Ability::Estimates) => {
                soft::sqrt_of_neighbour(self, |x| apply(Op::Estimate(Estimate::Sqrt), [x]))
            }
            _ => soft::sqrt(self, |x| apply(Op::Sqrt, [x])),
        }
    }
}

impl<B: Instance, T: FloatElement> FloatOperators<Self> for Val<B, T> {}
impl<B: Instance, T: FloatElement> FloatOperators<f64> for Val<B, T> {}

impl<B: Instance, T: FloatElement> From<f64> for Val<B, T> {
    #[inline]
    fn from(literal: f64) -> Self {
        Self::constant(T::TYPE.encode(literal))
    }
}
