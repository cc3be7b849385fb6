//! The functions that need no rounding test of their own.

use gentype::{Arithmetic, Direction, Float, Int, Mask, Value, directed, gentype};

use crate::exact::format::Format;
use crate::exact::functions::{lgamma_r, sincos};
use crate::math;

/// Each group has its parameters and the file of its bodies. The signatures after them have a body here.
macro_rules! in_float {
    ([$($parameters:tt $file:ident: $($name:ident)+;)+] $($own:ident $signature:tt -> $result:ident;)+) => {
        gentype! {
            $($(
                /// The function of this name.
                fn $name $parameters -> gentype for bfloat16 {}
            )+)+
            $(
                /// The function of this name.
                fn $own $signature -> $result for bfloat16 {}
            )+
        }
        $($(in_float!(@body $name $parameters $file);)+)+
    };
    (@body $name:ident ($($x:ident: gentype),+) $file:ident) => {
        fn $name<F: Format>($($x: F),+) -> F {
            nearest(math::$file::$name($($x.convert()),+))
        }
    };
}

in_float! {
    [
        (x: gentype) rounding: floor ceil trunc rint round;
        (x: gentype) arithmetic: sqrt;
        (x: gentype) exponent: logb;
        (x: gentype) bits: fabs;
        (x: gentype, y: gentype) bits: copysign;
        (x: gentype, y: gentype) compare: fmax fmin maxmag minmag fdim;
        (x: gentype, y: gentype) remainder: fmod remainder;
    ]
    fma(a: gentype, b: gentype, c: gentype) -> gentype;
    nextafter(x: gentype, y: gentype) -> gentype;
    ldexp(x: gentype, k: intn) -> gentype;
    ilogb(x: gentype) -> intn;
    frexp(x: gentype; exp: *intn) -> gentype;
    fract(x: gentype; iptr: *gentype) -> gentype;
    modf(x: gentype; iptr: *gentype) -> gentype;
    remquo(x: gentype, y: gentype; quo: *intn) -> gentype;
    sincos(x: gentype; cosval: *gentype) -> gentype;
    lgamma_r(x: gentype; signp: *intn) -> gentype;
}

type Integer<F> = <<F as Format>::Work as Value>::Int;

fn nearest<F: Format>(y: F::Work) -> F {
    y.convert()
}

/// Of the two floats beside an inexact result, the odd one rounds again as that does.
fn fma<F: Format>(a: F, b: F, c: F) -> F {
    let operands = [a, b, c].map(F::convert::<F::Work>);
    let [down, up] =
        [Direction::Down, Direction::Up].map(|to| directed(Arithmetic::Fma, to, operands));
    nearest(down.to_bits().is_odd().select(down, up))
}

/// The next float is a step of one in the lower half of its bits, which this moves to the upper.
fn nextafter<F: Format>(x: F, y: F) -> F {
    let bits = math::bits::nextafter::<F::Work>(x.convert(), y.convert()).to_bits();
    let step = (bits << 16) >> 16;
    nearest(Float::from_bits(bits - step + (step << 16)))
}

fn ldexp<F: Format>(x: F, k: Integer<F>) -> F {
    nearest(math::exponent::ldexp(x.convert(), k))
}

fn ilogb<F: Format>(x: F) -> Integer<F> {
    math::exponent::ilogb::<F::Work>(x.convert())
}

fn frexp<F: Format>(x: F) -> (F, Integer<F>) {
    let (fraction, exponent) = math::exponent::frexp(x.convert());
    (nearest(fraction), exponent)
}

fn fract<F: Format>(x: F) -> (F, F) {
    let (fraction, integer) = math::rounding::fract::<F::Work>(x.convert());
    (nearest(fraction.at_most(1.0 - 1.0 / (1 << F::DIGITS) as f64)), nearest(integer))
}

fn modf<F: Format>(x: F) -> (F, F) {
    let (fraction, integer) = math::rounding::modf(x.convert());
    (nearest(fraction), nearest(integer))
}

fn remquo<F: Format>(x: F, y: F) -> (F, Integer<F>) {
    let (rest, quotient) = math::remainder::remquo(x.convert(), y.convert());
    (nearest(rest), quotient)
}
