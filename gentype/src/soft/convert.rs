//! Conversions that saturate or round in a direction, from those that do neither.

use crate::value::apply;
use crate::{Direction, Float, Int, Mask, Op, Value};

/// Toward zero; NaN gives 0. The bare conversion never sees a number out of range.
#[inline]
pub(crate) fn to_integer<F: Float, I: Int<Instance = F::Instance>>(x: F) -> I {
    let (least, greatest) = I::TYPE.limits();
    if I::BITS <= F::DIGITS {
        let inside = x.confine(least as f64, greatest as f64);
        return apply(Op::Convert, [x.is_nan().select(F::from(0.0), inside)]);
    }
    // The greatest integer is no number of this format, but the next is.
    let beyond = (greatest + 1) as f64;
    let inside = x.lt(beyond).select(x.at_least(least as f64), 0.0);
    x.ge(beyond).select(I::from(I::GREATEST), apply::<F, I, 1>(Op::Convert, [inside]))
}

/// The neighbour in a direction of some number, given the `nearest` one and whether that is
/// `above` or `below` the number. Infinity is the neighbour of the largest finite numbers.
#[inline]
pub(crate) fn redirect<F: Float>(
    nearest: F,
    [above, below]: [impl Mask<Instance = F::Instance>; 2],
    direction: Direction,
) -> F {
    let (bits, negative) = (nearest.to_bits(), nearest.sign_bit());
    // What the bits gain on the way up: 1, or for a negative number -1.
    let upward = (bits >> (F::BITS - 1)) | 1;
    F::from_bits(match direction {
        Direction::Nearest => bits,
        Direction::Up => below.select(bits + upward, bits),
        Direction::Down => above.select(bits - upward, bits),
        Direction::TowardZero => {
            let (negative, inward) = (negative.convert(), bits - 1);
            ((below & negative) | (above & !negative)).select(inward, bits)
        }
    })
}

/// `x`, or its zero if it is subnormal and the device flushes those. [`redirect`] works on bits, so
/// its step from a zero that was flushed needs this.
#[inline]
pub(crate) fn flushed<F: Float>(x: F) -> F {
    x.eq(0.0).select(F::from(0.0).with_sign_of(x), x)
}
