//! Choosing bits and lanes, and testing the masks that choose them.

use gentype::{Int, Mask, Value, Vector, gentype};

gentype! {
    /// 1 if the top bit is set in any lane of `x`, and else 0.
    fn any(x: [gentype]) -> int for char, short, int, long {}

    /// 1 if the top bit is set in every lane of `x`, and else 0.
    fn all(x: [gentype]) -> int for char, short, int, long {}

    /// The bits of `b` where those of `c` are set, and elsewhere those of `a`.
    fn bitselect(a: gentype, b: gentype, c: gentype) -> gentype for numbers {}

    /// `b` where `c` is true, and else `a`: in a scalar, not zero; in a vector, the top bit set.
    fn select(a: gentype, b: gentype, c: [igentype]) -> gentype for numbers {}

    /// The same, for an unsigned `c`.
    fn select_unsigned(a: gentype, b: gentype, c: [ugentype]) -> gentype for numbers {
        name: "select",
    }

    /// The lanes of `x` that the low bits of `mask` name.
    fn shuffle(x: [gentypem], mask: ugentype) -> gentype for numbers {
        widths: [2, 4, 8, 16],
    }

    /// The lanes of `x` and then `y` that the low bits of `mask` name.
    fn shuffle2(x: [gentypem], y: [gentypem], mask: ugentype) -> gentype for numbers {
        widths: [2, 4, 8, 16],
    }
}

use select as select_unsigned;

fn any<I: Int>(x: impl Vector<I>) -> I {
    x.lanes().fold(I::from(0), |any, lane| any | lane).shr_unsigned(I::BITS - 1)
}

fn all<I: Int>(x: impl Vector<I>) -> I {
    x.lanes().fold(I::from(-1), |all, lane| all & lane).shr_unsigned(I::BITS - 1)
}

fn bitselect<V: Value>(a: V, b: V, c: V) -> V {
    let [a, b, c] = [a, b, c].map(V::bitcast::<V::Int>);
    ((a & !c) | (b & c)).bitcast()
}

fn select<V: Value>(a: V, b: V, c: impl Vector<V::Int>) -> V {
    if c.width() == 1 { c.own().ne(0) } else { c.own().lt(0) }.select(b, a)
}

fn shuffle<V: Value>(x: impl Vector<V>, mask: V::Int) -> V {
    x.pick(mask & i64::from(x.width() - 1))
}

fn shuffle2<V: Value>(x: impl Vector<V>, y: impl Vector<V>, mask: V::Int) -> V {
    (mask & i64::from(x.width())).eq(0).select(shuffle(x, mask), shuffle(y, mask))
}
