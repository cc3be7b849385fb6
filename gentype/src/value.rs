//! [`Value`], what floats, integers and masks have in common, and [`Val`], which implements them.

use core::marker::PhantomData;

use crate::{Ability, Bundle, Element, Instance, Int, Mask, Op, Raw, Scalar, soft};

/// One or more lanes of one element type.
pub trait Value: Bundle + 'static {
    /// The element type.
    const TYPE: Scalar;
    /// The size of an element in bits.
    const BITS: i64 = Self::TYPE.bits() as i64;
    /// What a comparison gives.
    type Mask: Mask<Instance = Self::Instance>;
    /// The signed integer of the same size.
    type Int: Int<Instance = Self::Instance, Mask = Self::Mask>;

    /// Forgets the type.
    fn raw(self) -> Raw<Self>;

    /// Gives the type back to an untyped value.
    fn from_raw(raw: Raw<Self>) -> Self;

    /// Whether the hardware has `ability` for this type.
    #[inline(always)]
    fn can(ability: Ability) -> bool {
        Self::Instance::can(ability, Self::TYPE)
    }

    /// False if either side is NaN.
    #[inline]
    fn eq(self, other: impl Into<Self>) -> Self::Mask {
        compute(Op::Eq, [self, other.into()])
    }

    /// True if either side is NaN.
    #[inline]
    fn ne(self, other: impl Into<Self>) -> Self::Mask {
        compute(Op::Ne, [self, other.into()])
    }

    /// False if either side is NaN.
    #[inline]
    fn lt(self, other: impl Into<Self>) -> Self::Mask {
        compute(Op::Lt, [self, other.into()])
    }

    /// False if either side is NaN.
    #[inline]
    fn le(self, other: impl Into<Self>) -> Self::Mask {
        compute(Op::Le, [self, other.into()])
    }

    /// False if either side is NaN.
    #[inline]
    fn gt(self, other: impl Into<Self>) -> Self::Mask {
        other.into().lt(self)
    }

    /// False if either side is NaN.
    #[inline]
    fn ge(self, other: impl Into<Self>) -> Self::Mask {
        other.into().le(self)
    }

    /// `self`, raised to `low` if it is below. A NaN `self` stays.
    #[inline]
    fn at_least(self, low: impl Into<Self>) -> Self {
        let low = low.into();
        self.lt(low).select(low, self)
    }

    /// `self`, lowered to `high` if it is above. A NaN `self` stays.
    #[inline]
    fn at_most(self, high: impl Into<Self>) -> Self {
        let high = high.into();
        self.gt(high).select(high, self)
    }

    /// The nearest value from `low` to `high`. A NaN `self` stays.
    #[inline]
    fn confine(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.at_least(low).at_most(high)
    }

    /// The same bits as another type of the same size.
    #[inline]
    fn bitcast<To: Value<Instance = Self::Instance>>(self) -> To {
        debug_assert_eq!(Self::BITS, To::BITS);
        apply(Op::Bitcast, [self])
    }

    /// Integer to integer, wrapping; or to a float, rounding to nearest. Half and bfloat16 convert
    /// only to and from float, and no float to an integer: [`Number`](crate::Number) does those.
    #[inline]
    fn convert<To: Value<Instance = Self::Instance>>(self) -> To {
        let in_software = || !Self::Instance::can(Ability::Conversion, Scalar::Half);
        match (Self::TYPE, To::TYPE) {
            (from, to) if from == to => To::from_raw(self.raw()),
            (Scalar::Half, Scalar::Float) if in_software() => {
                To::from_raw(soft::widen::<Self::Instance>(Val::from_raw(self.raw())).raw())
            }
            (Scalar::Float, Scalar::Half) if in_software() => {
                To::from_raw(soft::narrow::<Self::Instance>(Val::from_raw(self.raw())).raw())
            }
            (Scalar::BFloat16, Scalar::Float) => To::from_raw(
                soft::bfloat16::widen::<Self::Instance>(Val::from_raw(self.raw())).raw(),
            ),
            (Scalar::Float, Scalar::BFloat16) => To::from_raw(
                soft::bfloat16::narrow::<Self::Instance>(Val::from_raw(self.raw())).raw(),
            ),
            (from, to) => {
                debug_assert!(to.is_float() || !from.is_float(), "out of range, this is poison");
                apply(Op::Convert, [self])
            }
        }
    }
}

/// The operation just as the instance has it.
#[inline(always)]
pub(crate) fn apply<T: Value, R: Value<Instance = T::Instance>, const N: usize>(
    op: Op,
    operands: [T; N],
) -> R {
    // `map` would cost the compiler several functions for each type.
    let raw = [operands[0].raw(), operands[N / 2].raw(), operands[N - 1].raw()];
    R::from_raw(T::Instance::apply(op, T::TYPE, R::TYPE, raw.split_at(N).0))
}

/// The operation, done in float if its operands are halves. Float has more than twice their
/// digits, so a sum, product, quotient or root that is rounded to both is still correctly rounded.
#[inline(always)]
pub(crate) fn compute<T: Value, R: Value<Instance = T::Instance>, const N: usize>(
    op: Op,
    operands: [T; N],
) -> R {
    if const { !matches!(T::TYPE, Scalar::Half) } {
        return apply(op, operands);
    }
    let wide = operands.map(T::convert::<Val<T::Instance, f32>>);
    match R::TYPE {
        Scalar::Half => apply::<_, Val<T::Instance, f32>, N>(op, wide).convert(),
        _ => apply(op, wide),
    }
}

/// Lanes of `T` in the instance `B`: the one type that implements the vocabulary's traits.
#[derive(Clone, Copy)]
pub struct Val<B: Instance, T>(B::Raw, PhantomData<T>);

/// Lanes of `T` in the instance of `V`.
pub type Of<V, T> = Val<<V as Bundle>::Instance, T>;

impl<B: Instance, T: Element> Val<B, T> {
    #[inline]
    pub(crate) fn constant(bits: u64) -> Self {
        Self::from_raw(B::constant(T::TYPE, T::TYPE.truncate(bits)))
    }
}

impl<B: Instance, T: Element> Value for Val<B, T> {
    const TYPE: Scalar = T::TYPE;
    type Mask = Val<B, bool>;
    type Int = Val<B, T::Signed>;

    #[inline]
    fn raw(self) -> B::Raw {
        self.0
    }

    #[inline]
    fn from_raw(raw: B::Raw) -> Self {
        Self(raw, PhantomData)
    }
}

impl<B: Instance, T: Element> Bundle for Val<B, T> {
    type Instance = B;

    #[inline]
    fn blend(self, other: Self, mask: B::Raw) -> Self {
        Self::from_raw(B::apply(Op::Select, T::TYPE, T::TYPE, &[mask, self.0, other.0]))
    }

    fn unpack(self, take: &mut dyn FnMut(B::Raw)) {
        take(self.0);
    }

    fn pack(next: &mut dyn FnMut(Scalar) -> B::Raw) -> Self {
        Self::from_raw(next(T::TYPE))
    }
}

/// The right-hand side of an operator is a value of the same type, or a literal.
macro_rules! operators {
    ($($Trait:ident $method:ident $Op:ident,)+) => {$(
        impl<B: Instance, T: Element, R: Into<Self>> core::ops::$Trait<R> for Val<B, T> {
            type Output = Self;

            #[inline]
            fn $method(self, other: R) -> Self {
                compute(Op::$Op, [self, other.into()])
            }
        }
    )+};
}

operators! {
    Add add Add,
    Sub sub Sub,
    Mul mul Mul,
    Div div Div,
    BitAnd bitand And,
    BitOr bitor Or,
    BitXor bitxor Xor,
}

impl<B: Instance, T: Element> core::ops::Not for Val<B, T> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::constant(u64::MAX)
    }
}

impl<B: Instance, T: Element> core::ops::Neg for Val<B, T> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        match T::TYPE {
            Scalar::Half => (self.bitcast::<Val<B, i16>>() ^ i64::from(i16::MIN)).bitcast(),
            Scalar::Float | Scalar::Double => apply(Op::Neg, [self]),
            _ => Self::constant(0) - self,
        }
    }
}
