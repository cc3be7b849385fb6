//! Counting, moving and reinterpreting bits.

use gentype::{Float, Int, Mask, Of, Value, f16, gentype};

gentype! {
    /// The place of the lowest set bit, counted from 1; 0 if there is none.
    fn ffs(x: gentype) -> intn for int, long { widths: [1] }

    /// `clz(x)`, as an `int`.
    fn clzll(x: gentype) -> intn for long { widths: [1] }

    /// `popcount(x)`, as an `int`.
    fn popcll(x: gentype) -> intn for long { widths: [1] }

    /// Four of the eight bytes of `y:x`, each chosen by the low three bits of a nibble of `s`.
    fn byte_perm(x: gentype, y: gentype, s: gentype) -> gentype for uint { widths: [1] }

    /// `abs_diff(x, y) + z`.
    fn sad(x: gentype, y: gentype, z: gentype) -> gentype for int, uint { widths: [1] }

    /// The bits of `x`.
    fn float_as_int(x: gentype) -> igentype for float, double { widths: [1] }

    /// The number with these bits.
    fn int_as_float(x: igentype) -> gentype for float, double { widths: [1] }

    /// The upper half of the bits of `x`.
    fn double2hiint(x: gentype) -> intn for double { widths: [1] }

    /// The lower half of the bits of `x`.
    fn double2loint(x: gentype) -> intn for double { widths: [1] }

    /// The number with these halves of its bits.
    fn hiloint2double(hi: uintn, lo: uintn) -> gentype for double { widths: [1] }

    /// The bits of the nearest half.
    fn float2half_rn(x: gentype) -> ushortn for float { widths: [1] }

    /// The half with these bits.
    fn half2float(x: ushortn) -> gentype for float { widths: [1] }
}

use float_as_int as double2loint;

fn ffs<I: Int>(x: I) -> I {
    x.eq(0).select(x, x.zeros_below() + 1)
}

fn clzll<I: Int>(x: I) -> I {
    x.zeros_above()
}

fn popcll<I: Int>(x: I) -> I {
    x.ones()
}

fn byte_perm<I: Int>(x: I, y: I, s: I) -> I {
    let byte = |place: i64| {
        let choice = s >> (4 * place);
        (((choice & 4).eq(0).select(x, y) >> (choice << 3)) & 0xff) << (8 * place)
    };
    byte(0) | byte(1) | byte(2) | byte(3)
}

fn sad<I: Int>(x: I, y: I, z: I) -> I {
    x.at_least(y) - x.at_most(y) + z
}

fn float_as_int<F: Float>(x: F) -> F::Int {
    x.to_bits()
}

fn int_as_float<F: Float>(x: F::Int) -> F {
    F::from_bits(x)
}

fn double2hiint<F: Float>(x: F) -> F::Int {
    x.to_bits() >> 32
}

fn hiloint2double<F: Float>(hi: F::Int, lo: F::Int) -> F {
    F::from_bits((hi << 32) | lo)
}

fn float2half_rn<F: Float>(x: F) -> Of<F, u16> {
    // A NaN's payload would depend on the target.
    x.is_nan().select(Of::<F, u16>::from(0x7fff), x.convert::<Of<F, f16>>().bitcast::<Of<F, u16>>())
}

fn half2float<F: Float>(x: Of<F, u16>) -> F {
    x.bitcast::<Of<F, f16>>().convert()
}
