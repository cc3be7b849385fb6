//! Integer lanes.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use crate::value::apply;
use crate::{Instance, IntElement, Op, Val, Value};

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
    /// `self >> count`, shifting zeros in whatever the type's sign.
    fn shr_unsigned(self, count: impl Into<Self>) -> Self;

    /// `self < other`, both read as unsigned.
    fn lt_unsigned(self, other: impl Into<Self>) -> Self::Mask;

    /// The upper half of the double-size product, both factors read as unsigned.
    #[inline]
    fn mul_high_unsigned(self, other: Self) -> Self {
        // By half-size digits, whose products fit: vector units have no wider multiply.
        let (half, low) = (Self::BITS / 2, (1 << (Self::BITS / 2)) - 1);
        let digits = |n: Self| (n.shr_unsigned(half), n & low);
        let ((a1, a0), (b1, b0)) = (digits(self), digits(other));
        let (carry, middle) = digits(a1 * b0 + (a0 * b0).shr_unsigned(half));
        a1 * b1 + carry + (a0 * b1 + middle).shr_unsigned(half)
    }

    /// Whether the lowest bit is set.
    #[inline]
    fn is_odd(self) -> Self::Mask {
        (self & 1).ne(0)
    }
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
