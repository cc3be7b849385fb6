//! Counting and moving bits, with the specification's "Extended Bit Operations".

use gentype::{Int, Mask, Value, gentype};

gentype! {
    /// The number of zeros above the highest set bit of `x`.
    fn clz(x: gentype) -> gentype for integers {}

    /// The number of zeros below the lowest set bit of `x`.
    fn ctz(x: gentype) -> gentype for integers {}

    /// The number of set bits of `x`.
    fn popcount(x: gentype) -> gentype for integers {}

    /// `v`, rotated to the left by `i` bits.
    fn rotate(v: gentype, i: gentype) -> gentype for integers {}

    /// The integer whose halves are `hi` and `lo`.
    fn upsample(hi: gentype, lo: ugentype) -> wide
    for char as short, uchar as ushort, short as int, ushort as uint, int as long, uint as ulong {}

    /// The bits of `base` in reverse order.
    fn bit_reverse(base: gentype) -> gentype for integers {}

    /// `base`, with the low `count` bits of `insert` from bit `offset` on.
    fn bitfield_insert(base: gentype, insert: gentype, offset: uint, count: uint) -> gentype
    for integers {}

    /// The `count` bits of `base` from bit `offset` on, as a signed number.
    fn bitfield_extract_signed(base: gentype, offset: uint, count: uint) -> igentype
    for integers {}

    /// The `count` bits of `base` from bit `offset` on, as an unsigned number.
    fn bitfield_extract_unsigned(base: gentype, offset: uint, count: uint) -> ugentype
    for integers {}
}

fn clz<I: Int>(x: I) -> I {
    x.zeros_above()
}

fn ctz<I: Int>(x: I) -> I {
    x.zeros_below()
}

fn popcount<I: Int>(x: I) -> I {
    x.ones()
}

fn rotate<I: Int>(v: I, i: I) -> I {
    (v << i) | v.shr_unsigned(-i)
}

fn upsample<I: Int>(hi: I, lo: I) -> I {
    (hi << (I::BITS / 2)) | lo
}

fn bit_reverse<I: Int>(base: I) -> I {
    base.reversed_bits()
}

/// A mask of the low `count` bits, which may be all of them.
fn low_bits<I: Int>(count: I) -> I {
    count.lt_unsigned(I::BITS).select(!(I::from(-1) << count), -1)
}

fn bitfield_insert<I: Int>(base: I, insert: I, offset: I, count: I) -> I {
    base ^ ((base ^ (insert << offset)) & (low_bits(count) << offset))
}

/// Moves the field to the top, and from there down with its sign. Shifts count modulo the size.
fn bitfield_extract_signed<I: Int>(base: I, offset: I, count: I) -> I {
    let field = (base << -(offset + count)).bitcast::<I::Int>() >> -count.bitcast::<I::Int>();
    count.eq(0).select(I::from(0), field.bitcast::<I>())
}

fn bitfield_extract_unsigned<I: Int>(base: I, offset: I, count: I) -> I {
    base.shr_unsigned(offset) & low_bits(count)
}
