//! What hardware can do in an instruction or two, for one element type.

use crate::{Capability, Scalar};

/// Something that hardware may lack. Each but [`Estimates`](Self::Estimates) has a fallback with
/// the same bits, so a target that does not claim one is slower but still right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ability {
    /// Fused multiply-add.
    Fma,
    /// Of half: conversion to and from float.
    Conversion,
    /// A correctly rounded square root, as opposed to one with 20 good bits.
    Sqrt,
    /// Rounding to an integer.
    Rounding,
    /// Of integers: saturating sums, bit reversal, and the upper half of a product of longs.
    IntegerInstructions,
    /// Conversion to an integer that saturates.
    SaturatingConversion,
    /// Arithmetic in every direction. Half never has it.
    DirectedArithmetic,
    /// Conversion to this format in every direction: to half from float, and to the others from
    /// double and from integers of 32 bits or more.
    DirectedConversion,
    /// Atomic addition of floats or doubles.
    AtomicAddition,
    /// Of float: every [`Estimate`](crate::Estimate).
    Estimates,
    /// Estimates of the reciprocal and of the reciprocal root, as [`Primitive`](crate::Primitive)
    /// describes them, where division itself is a long sequence.
    Seeds,
    /// Multiplication by any power of two.
    Scaling,
    /// A test for any set of classes, such as zeros, subnormal numbers and NaN.
    Classes,
    /// Each lane is a register, with a scalar processor's instructions for integers. Size then
    /// counts for more than a few selects, so rare inputs share the code of ordinary ones.
    ScalarLanes,
    /// The device has `double`. It is a machine's choice, not a family's.
    Doubles,
    /// A test of all lanes and a branch cost as little as a few instructions, so that a shortcut
    /// for the usual inputs pays. It is a machine's choice too.
    Branches,
}

impl Ability {
    /// The released name for this ability of `scalar`, if there is one.
    #[inline(always)]
    pub(crate) const fn capability(self, scalar: Scalar) -> Option<Capability> {
        Some(match (self, scalar) {
            (Self::Fma, Scalar::Half) => Capability::HalfFma,
            (Self::Fma, _) => Capability::Fma,
            (Self::Conversion, _) => Capability::HalfConversion,
            (Self::Sqrt, _) => Capability::Sqrt,
            (Self::Rounding, _) => Capability::Rounding,
            (Self::IntegerInstructions, _) => Capability::IntegerInstructions,
            (Self::SaturatingConversion, _) => Capability::SaturatingConversion,
            (Self::DirectedConversion, Scalar::Half) => Capability::DirectedNarrowing,
            (Self::DirectedConversion | Self::DirectedArithmetic, _) => {
                Capability::DirectedArithmetic
            }
            (Self::AtomicAddition, Scalar::Float | Scalar::Double) => Capability::FloatAtomics,
            (Self::Estimates, Scalar::Float) => Capability::Estimates,
            _ => return None,
        })
    }
}

impl Capability {
    /// The ability that it stands for, and the type that is asked about.
    pub const fn ability(self) -> (Ability, Scalar) {
        match self {
            Self::Fma => (Ability::Fma, Scalar::Double),
            Self::HalfFma => (Ability::Fma, Scalar::Half),
            Self::HalfConversion => (Ability::Conversion, Scalar::Half),
            Self::Sqrt => (Ability::Sqrt, Scalar::Double),
            Self::Rounding => (Ability::Rounding, Scalar::Float),
            Self::IntegerInstructions => (Ability::IntegerInstructions, Scalar::Int),
            Self::SaturatingConversion => (Ability::SaturatingConversion, Scalar::Float),
            Self::DirectedNarrowing => (Ability::DirectedConversion, Scalar::Half),
            Self::DirectedArithmetic => (Ability::DirectedArithmetic, Scalar::Float),
            Self::FloatAtomics => (Ability::AtomicAddition, Scalar::Float),
            Self::Estimates => (Ability::Estimates, Scalar::Float),
        }
    }
}
