//! Dot products of four bytes. The result is unsigned only if both factors are.

use gentype::{Int, Vector, gentype};

gentype! {
    /// The dot product of four bytes with four signed ones.
    fn dot_char(a: [gentype], b: [charn]) -> int for char as int, uchar as int {
        name: "dot",
        widths: [4],
    }

    /// The dot product of four signed bytes with four unsigned ones.
    fn dot_mixed(a: [gentype], b: [ucharn]) -> int for char as int {
        name: "dot",
        widths: [4],
    }

    /// The dot product of four unsigned bytes with four others.
    fn dot_uchar(a: [gentype], b: [ucharn]) -> uint for uchar as uint {
        name: "dot",
        widths: [4],
    }

    /// `add_sat(dot(a, b), acc)`, for a signed `b`.
    fn dot_acc_sat_char(a: [gentype], b: [charn], acc: int) -> int for char as int, uchar as int {
        name: "dot_acc_sat",
        widths: [4],
    }

    /// `add_sat(dot(a, b), acc)`, for a signed `a` and an unsigned `b`.
    fn dot_acc_sat_mixed(a: [gentype], b: [ucharn], acc: int) -> int for char as int {
        name: "dot_acc_sat",
        widths: [4],
    }

    /// `add_sat(dot(a, b), acc)`, all unsigned.
    fn dot_acc_sat_uchar(a: [gentype], b: [ucharn], acc: uint) -> uint for uchar as uint {
        name: "dot_acc_sat",
        widths: [4],
    }
}

use dot_acc_sat as dot_acc_sat_uchar;
use {dot as dot_char, dot as dot_mixed, dot as dot_uchar};
use {dot_acc_sat as dot_acc_sat_char, dot_acc_sat as dot_acc_sat_mixed};

fn dot<I: Int>(a: impl Vector<I>, b: impl Vector<I>) -> I {
    a.lanes().zip(b.lanes()).fold(0.into(), |sum, (a, b)| sum + a * b)
}

fn dot_acc_sat<I: Int>(a: impl Vector<I>, b: impl Vector<I>, acc: I) -> I {
    dot(a, b).add_saturating(acc)
}
