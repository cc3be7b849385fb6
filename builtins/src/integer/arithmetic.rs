//! Integer arithmetic in which nothing overflows on the way.

use gentype::{Int, Mask, gentype};

gentype! {
    /// The magnitude of `x`.
    fn abs(x: gentype) -> ugentype for integers {}

    /// The magnitude of `x - y`.
    fn abs_diff(x: gentype, y: gentype) -> ugentype for integers {}

    /// `x + y`, kept in range.
    fn add_sat(x: gentype, y: gentype) -> gentype for integers {}

    /// `x - y`, kept in range.
    fn sub_sat(x: gentype, y: gentype) -> gentype for integers {}

    /// The mean of `x` and `y`, rounded down.
    fn hadd(x: gentype, y: gentype) -> gentype for integers {}

    /// The mean of `x` and `y`, rounded up.
    fn rhadd(x: gentype, y: gentype) -> gentype for integers {}

    /// The upper half of the double-size `x * y`.
    fn mul_hi(x: gentype, y: gentype) -> gentype for integers {}

    /// `mul_hi(a, b) + c`.
    fn mad_hi(a: gentype, b: gentype, c: gentype) -> gentype for integers {}

    /// `a * b + c`, kept in range.
    fn mad_sat(a: gentype, b: gentype, c: gentype) -> gentype for integers {}

    /// The product of the low 24 bits of `x` and of `y`.
    fn mul24(x: gentype, y: gentype) -> gentype for int, uint {}

    /// `mul24(x, y) + z`.
    fn mad24(x: gentype, y: gentype, z: gentype) -> gentype for int, uint {}
}

fn abs<I: Int>(x: I) -> I {
    x.lt(0).select(-x, x)
}

fn abs_diff<I: Int>(x: I, y: I) -> I {
    x.at_least(y) - x.at_most(y)
}

fn add_sat<I: Int>(x: I, y: I) -> I {
    x.add_saturating(y)
}

fn sub_sat<I: Int>(x: I, y: I) -> I {
    x.sub_saturating(y)
}

/// `x + y = 2 (x & y) + (x ^ y)`.
fn hadd<I: Int>(x: I, y: I) -> I {
    (x & y) + ((x ^ y) >> 1)
}

/// `x + y = 2 (x | y) - (x ^ y)`.
fn rhadd<I: Int>(x: I, y: I) -> I {
    (x | y) - ((x ^ y) >> 1)
}

fn mul_hi<I: Int>(x: I, y: I) -> I {
    x.mul_high(y)
}

fn mad_hi<I: Int>(a: I, b: I, c: I) -> I {
    a.mul_high(b) + c
}

/// The sum in two words. It is in range if the upper one only extends the lower.
fn mad_sat<I: Int>(a: I, b: I, c: I) -> I {
    let extension = |low: I| low.lt(0).select(I::from(-1), 0);
    let low = a * b + c;
    let high = a.mul_high(b) + extension(c) + low.lt_unsigned(c).select(I::from(1), 0);
    high.eq(extension(low)).select(low, high.lt(0).select(I::from(I::LEAST), I::GREATEST))
}

/// The other bits could be left in, but this is what GPUs do in one instruction.
fn mul24<I: Int>(x: I, y: I) -> I {
    let unused = I::BITS - 24;
    ((x << unused) >> unused) * ((y << unused) >> unused)
}

fn mad24<I: Int>(x: I, y: I, z: I) -> I {
    mul24(x, y) + z
}
