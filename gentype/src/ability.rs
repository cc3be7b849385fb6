//! What hardware can do in an instruction or two, for one element type.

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
    /// Estimates of the reciprocal and of the reciprocal root, as [`Op`](crate::Op) describes
    /// them, where division itself is a long sequence.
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
