//! Rounding to an integer without the instruction.

use crate::{Direction, Float, Mask};

#[inline]
pub(crate) fn round<F: Float>(x: F, direction: Direction) -> F {
    // From here up every number is an integer, so adding it rounds to one.
    let (magnitude, integers) = (x.abs(), 1.0 / F::EPSILON);
    let nearest = magnitude.lt(integers).select(magnitude + integers - integers, magnitude);
    let signed = nearest.with_sign_of(x);
    let rounded = match direction {
        Direction::Nearest => return signed,
        Direction::Down => signed.gt(x).select(signed - 1.0, signed),
        Direction::Up => signed.lt(x).select(signed + 1.0, signed),
        Direction::TowardZero => nearest.gt(magnitude).select(nearest - 1.0, nearest),
    };
    rounded.with_sign_of(x)
}
