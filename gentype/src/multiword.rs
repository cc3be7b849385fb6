//! Numbers in as many words as the tier gives them, so that one formula serves every tier.

use core::ops::{Div, Neg};

use crate::{Bundle, DoubleWord, Float, Raw, Scalar};

/// A number in [`Tier::words`](crate::Tier::words) words.
///
/// With two, each operation is that of a [`DoubleWord`], under the same conditions. With one it is
/// the plain operation, rounded once.
#[derive(Clone, Copy)]
pub struct Multiword<F>(DoubleWord<F>);

impl<F: Float> Multiword<F> {
    /// Only the form that the tier asks for is computed.
    #[inline(always)]
    fn either(single: impl FnOnce() -> F, double: impl FnOnce() -> DoubleWord<F>) -> Self {
        Self(if F::tier().words() == 1 { single().into() } else { double() })
    }

    /// The leading words of a normalized number, such as a constant.
    #[inline]
    pub fn truncated(number: DoubleWord<F>) -> Self {
        Self::either(|| number.hi, || number)
    }

    /// Any number, rounded if it has more words.
    #[inline]
    pub fn rounded(number: DoubleWord<F>) -> Self {
        Self::either(|| number.round(), || number)
    }

    /// `large + small`, as [`DoubleWord::ordered_sum`].
    #[inline]
    pub fn ordered_sum(large: F, small: F) -> Self {
        Self::either(|| large + small, || DoubleWord::ordered_sum(large, small))
    }

    /// `large + a * b`, as [`DoubleWord::ordered_fma`].
    #[inline]
    pub fn ordered_fma(large: F, a: F, b: F) -> Self {
        Self::either(|| a.fma(b, large), || DoubleWord::ordered_fma(large, a, b))
    }

    /// The leading word.
    #[inline]
    pub fn hi(self) -> F {
        self.0.hi
    }

    /// The second word, or -0 if there is none.
    #[inline]
    pub fn lo(self) -> F {
        self.0.lo
    }

    /// The same number, for an algorithm that has two words in every tier.
    #[inline]
    pub fn double_word(self) -> DoubleWord<F> {
        self.0
    }

    /// Changes the second word, if there is one: for what a single word would not feel.
    #[inline(always)]
    pub fn correct(self, change: impl FnOnce(F) -> F) -> Self {
        Self::either(|| self.hi(), || DoubleWord::new(self.hi(), change(self.lo())))
    }

    /// `self * factor`, for a power of two of either sign.
    #[inline]
    pub fn scale(self, factor: F) -> Self {
        Self::either(|| self.hi() * factor, || self.0.scale(factor))
    }

    /// `self + small`, for a term that can join the last word.
    #[inline]
    pub fn plus_small(self, small: F) -> Self {
        Self::either(|| self.hi() + small, || self.0.plus_small(small))
    }

    /// `self + a * b`, for a product that can join the last word.
    #[inline]
    pub fn plus_small_product(self, a: F, b: F) -> Self {
        Self::either(|| a.fma(b, self.hi()), || DoubleWord::new(self.hi(), a.fma(b, self.lo())))
    }

    /// `self + lesser`, where `self` is zero or the larger.
    #[inline]
    pub fn plus_lesser(self, lesser: Self) -> Self {
        Self::ordered_sum(self.hi(), lesser.hi()).correct(|lo| lo + (self.lo() + lesser.lo()))
    }

    /// `large + self * factor`, as [`DoubleWord::mul_add_to`].
    #[inline(always)]
    pub fn mul_add_to(self, factor: DoubleWord<F>, large: F) -> Self {
        Self::either(|| self.hi().fma(factor.hi, large), || self.0.mul_add_to(factor, large))
    }

    /// `self * self`.
    #[inline]
    pub fn square(self) -> Self {
        let DoubleWord { hi, lo } = self.0;
        Self::either(|| hi * hi, || DoubleWord::product(hi, hi))
            .correct(|rest| (hi + hi).fma(lo, rest))
    }

    /// The same, rounded to one word.
    #[inline]
    pub fn rounded_square(self) -> F {
        let DoubleWord { hi, lo } = self.0;
        Self::either(|| hi * hi, || hi.fma(hi, (hi + hi) * lo).into()).hi()
    }

    /// The [moderate root](Float::moderate_sqrt), whose second word is up to an eighth too large.
    #[inline]
    pub fn sqrt(self) -> Self {
        let root = self.hi().moderate_sqrt();
        // Negating the bits gives a reciprocal that is good enough, and finite for zero.
        let slope =
            || F::from_bits(F::from(1.0).to_bits() + F::from(0.5).to_bits() - root.to_bits());
        Self::from(root).correct(|_| (root.fma(-root, self.hi()) + self.lo()) * slope())
    }

    /// `self / other`, rounded to one word, under the conditions of [`Float::moderate_quotient`].
    #[inline]
    pub fn rounded_quotient(self, other: Self) -> F {
        let double = || {
            let inverse = other.hi().moderate_reciprocal();
            let near = self.hi() * inverse;
            let residual = near.fma(-other.hi(), self.hi()) + near.fma(-other.lo(), self.lo());
            residual.fma(inverse, near).into()
        };
        Self::either(|| self.hi().moderate_quotient(other.hi()), double).hi()
    }

    /// The same value, with each word at most half an ULP of the one before.
    #[inline]
    pub fn normalize(self) -> Self {
        Self::either(|| self.hi(), || self.0.normalize())
    }

    /// The value, rounded to one word.
    #[inline]
    pub fn round(self) -> F {
        self.normalize().hi()
    }
}

impl<F: Float> From<F> for Multiword<F> {
    #[inline]
    fn from(hi: F) -> Self {
        Self(hi.into())
    }
}

impl<F: Float> Neg for Multiword<F> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::either(|| -self.hi(), || -self.0)
    }
}

impl<F: Float> Div for Multiword<F> {
    type Output = Self;

    /// Under the conditions of [`Float::moderate_quotient`].
    #[inline]
    fn div(self, other: Self) -> Self {
        Self::either(
            || self.hi().moderate_quotient(other.hi()),
            || self.0.moderate_quotient(other.0),
        )
    }
}

impl<F: Float> Bundle for Multiword<F> {
    type Instance = F::Instance;

    #[inline]
    fn blend(self, other: Self, mask: Raw<F>) -> Self {
        Self::either(|| self.hi().blend(other.hi(), mask), || self.0.blend(other.0, mask))
    }

    fn unpack(self, take: &mut dyn FnMut(Raw<F>)) {
        self.0.unpack(take);
    }

    fn pack(next: &mut dyn FnMut(Scalar) -> Raw<F>) -> Self {
        Self(DoubleWord::pack(next))
    }
}
