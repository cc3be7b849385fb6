//! Shared functions that a back end knows by name, and spells as one instruction.
//!
//! Each is recorded as a call. Its body says what it means, and serves wherever the name is unknown.

use crate::{Bundle, Float, Frequency, Int, soft};

/// An instruction that [`Op`](crate::Op) lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Primitive {
    /// `1 / x`, with 21 good bits for a float and over 18 for a double. Subnormal operands and
    /// results may be flushed. Needs [`Ability::Seeds`](crate::Ability::Seeds).
    ReciprocalSeed,
    /// `1 / sqrt(x)`, likewise.
    ReciprocalRootSeed,
    /// `x * 2^n`, rounded once, for an `n` that fits an `int`. Needs
    /// [`Ability::Scaling`](crate::Ability::Scaling).
    Scale,
    /// Whether `x` is positive and normal. Needs [`Ability::Classes`](crate::Ability::Classes).
    PositiveNormal,
    /// The bits of `|x|`, even where arithmetic flushes. Needs
    /// [`Ability::ScalarLanes`](crate::Ability::ScalarLanes).
    MagnitudeBits,
    /// The upper word of the two words `a` and `b`, shifted left by `c`, which is below their size.
    /// Needs the same.
    FunnelShift,
}

impl Primitive {
    const ALL: [Self; 6] = [
        Self::ReciprocalSeed,
        Self::ReciprocalRootSeed,
        Self::Scale,
        Self::PositiveNormal,
        Self::MagnitudeBits,
        Self::FunnelShift,
    ];

    /// The one that a recorded call of `function` stands for, if any.
    pub fn called(function: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|primitive| function.starts_with(primitive.name()))
    }

    /// How the names of its functions start.
    const fn name(self) -> &'static str {
        match self {
            Self::ReciprocalSeed => "primitive_reciprocal",
            Self::ReciprocalRootSeed => "primitive_root",
            Self::Scale => "primitive_scale",
            Self::PositiveNormal => "primitive_positive",
            Self::MagnitudeBits => "primitive_magnitude",
            Self::FunnelShift => "primitive_funnel",
        }
    }

    #[inline]
    fn call<A: Bundle, R: Bundle<Instance = A::Instance>>(
        self,
        arguments: A,
        meaning: impl FnOnce(A) -> R + 'static,
    ) -> R {
        arguments.pass_to(self.name(), Frequency::Hot, meaning)
    }
}

pub(crate) fn reciprocal_seed<F: Float>(x: F) -> F {
    Primitive::ReciprocalSeed.call(x, |x| F::from(1.0) / x)
}

pub(crate) fn reciprocal_root_seed<F: Float>(x: F) -> F {
    Primitive::ReciprocalRootSeed.call(x, |x| F::from(1.0) / x.sqrt())
}

pub(crate) fn scale<F: Float>(x: F, n: F::Int) -> F {
    Primitive::Scale.call((x, n), |(x, n)| soft::scale(x, n))
}

pub(crate) fn is_positive_normal<F: Float>(x: F) -> F::Mask {
    Primitive::PositiveNormal.call(x, |x| x.is_between_powers(F::EMIN, F::EMAX + 1))
}

pub(crate) fn magnitude_bits<F: Float>(x: F) -> F::Int {
    Primitive::MagnitudeBits.call(x, |x| x.to_bits() & !F::SIGN_MASK)
}

pub(crate) fn funnel_shift<I: Int>(high: I, low: I, count: I) -> I {
    Primitive::FunnelShift.call((high, low, count), |(a, b, c)| soft::funnel_shift(a, b, c))
}
