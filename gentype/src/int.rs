//! Integer lanes.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use crate::value::apply;
use crate::{Ability, Instance, IntElement, Op, Val, Value, soft};

/// The binary operators of an integer, with `R` on the right.
pub trait IntOperators<R>:
    Add<R, Output = Self>
    + Sub<R, Output = Self>
    + Mul<R, Output = Self>
    + BitAnd<R, Output = Self>
    + BitOr<R, Output = Self>
    + BitXor<R, Output = Self>
    + Shl<R, Output = Self>
    + Shr<R, Output = Self>
{
}

/// An integer. Arithmetic wraps, and shifts take their count modulo the size, as in OpenCL C: no
/// operation is undefined for any input. Literals are `i64`s, cut to size.
pub trait Int:
    Value + From<i64> + IntOperators<Self> + IntOperators<i64> + Neg<Output = Self> + Not<Output = Self>
{
    /// The least value, as a literal.
    const LEAST: i64 = Self::TYPE.limits().0 as i64;
    /// The greatest value, as a literal.
    const GREATEST: i64 = Self::TYPE.limits().1 as i64;

    /// `self >> count`, shifting zeros in whatever the type's sign.
    fn shr_unsigned(self, count: impl Into<Self>) -> Self;

    /// `self < other`, both read as unsigned.
    fn lt_unsigned(self, other: impl Into<Self>) -> Self::Mask;

    /// The upper half of the double-size product, both factors read as unsigned.
    #[inline]
    fn mul_high_unsigned(self, other: Self) -> Self {
        match Self::BITS {
            32 if Self::can(Ability::ScalarLanes) => return high_product::<_, u32>(self, other),
            64 if Self::can(Ability::ScalarLanes) => return high_product::<_, u64>(self, other),
            _ => {}
        }
        // By half-size digits, whose products fit: vector units have no wider multiply.
        let (half, low) = (Self::BITS / 2, (1 << (Self::BITS / 2)) - 1);
        let digits = |n: Self| (n.shr_unsigned(half), n & low);
        let ((a1, a0), (b1, b0)) = (digits(self), digits(other));
        let (carry, middle) = digits(a1 * b0 + (a0 * b0).shr_unsigned(half));
        a1 * b1 + carry + (a0 * b1 + middle).shr_unsigned(half)
    }

    /// The upper half of the double-size product.
    #[inline]
    fn mul_high(self, other: Self) -> Self {
        match Self::BITS < 64 || Self::can(Ability::IntegerInstructions) {
            true => apply(Op::MulHigh, [self, other]),
            false => soft::mul_high(self, other),
        }
    }

    /// `self << count`, with the upper bits of `low` shifted in. `count` is below the size.
    #[inline]
    fn shl_from(self, low: Self, count: Self) -> Self {
        match Self::can(Ability::ScalarLanes) {
            true => apply(Op::FunnelShift, [self, low, count]),
            false => soft::funnel_shift(self, low, count),
        }
    }

    /// The value in range that is nearest to `self + other`.
    #[inline]
    fn add_saturating(self, other: Self) -> Self {
        match Self::can(Ability::IntegerInstructions) {
            true => apply(Op::AddSaturating, [self, other]),
            false => soft::add_saturating(self, other),
        }
    }

    /// The value in range that is nearest to `self - other`.
    #[inline]
    fn sub_saturating(self, other: Self) -> Self {
        match Self::can(Ability::IntegerInstructions) {
            true => apply(Op::SubSaturating, [self, other]),
            false => soft::sub_saturating(self, other),
        }
    }

    /// The bits in reverse order.
    #[inline]
    fn reversed_bits(self) -> Self {
        match Self::can(Ability::IntegerInstructions) {
            true => apply(Op::ReverseBits, [self]),
            false => soft::reverse_bits(self),
        }
    }

    /// The number of set bits.
    #[inline]
    fn ones(self) -> Self {
        apply(Op::CountOnes, [self])
    }

    /// The number of zeros above the highest set bit; the size for 0.
    #[inline]
    fn zeros_above(self) -> Self {
        apply(Op::LeadingZeros, [self])
    }

    /// The number of zeros below the lowest set bit; the size for 0.
    #[inline]
    fn zeros_below(self) -> Self {
        apply(Op::TrailingZeros, [self])
    }

    /// Whether the lowest bit is set.
    #[inline]
    fn is_odd(self) -> Self::Mask {
        (self & 1).ne(0)
    }
}

/// The upper half of the product of `a` and `b`, read as `T`s.
fn high_product<I: Int, T: IntElement>(a: I, b: I) -> I {
    a.bitcast::<Val<I::Instance, T>>().mul_high(b.bitcast()).bitcast()
}

impl<B: Instance, T: IntElement> Int for Val<B, T> {
    #[inline]
    fn shr_unsigned(self, count: impl Into<Self>) -> Self {
        (self.unsigned() >> count.into().unsigned()).bitcast()
    }

    #[inline]
    fn lt_unsigned(self, other: impl Into<Self>) -> Self::Mask {
        self.unsigned().lt(other.into().unsigned())
    }
}

impl<B: Instance, T: IntElement> Val<B, T> {
    #[inline]
    fn unsigned(self) -> Val<B, T::Unsigned> {
        self.bitcast()
    }
}

impl<B: Instance, T: IntElement> IntOperators<Self> for Val<B, T> {}
impl<B: Instance, T: IntElement> IntOperators<i64> for Val<B, T> {}

impl<B: Instance, T: IntElement> From<i64> for Val<B, T> {
    #[inline]
    fn from(literal: i64) -> Self {
        Self::constant(literal as u64)
    }
}

macro_rules! shifts {
    ($($Trait:ident $method:ident,)+) => {$(
        impl<B: Instance, T: IntElement, R: Into<Self>> $Trait<R> for Val<B, T> {
            type Output = Self;

            #[inline]
            fn $method(self, count: R) -> Self {
                apply(Op::$Trait, [self, count.into() & (Self::BITS - 1)])
            }
        }
    )+};
}

shifts! {
    Shl shl,
    Shr shr,
}
