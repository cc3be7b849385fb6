//! Each function, put together from its fast path and its accurate one.

use gentype::{Ability, Bundle, Float, Frequency, Instance, Mask, Of, Scalar, Value, gentype};

use super::format::{DOUBLE_ERROR, Format, Guess, from_double, from_float, operand, settled};
use super::{accurate, close};
use crate::math;

/// Each group has its parameters, the file of its precise functions, and names. A name is followed
/// by `[double]` if [`close`] has it.
macro_rules! correctly_rounded {
    ($($parameters:tt $file:ident: $($name:ident $([$double:ident])?),+;)+) => {
        gentype! {
            $($(
                /// The function of this name, correctly rounded.
                fn $name $parameters -> gentype for half, float $(, $double)? {}
            )+)+

            /// The sine of `x`, correctly rounded; so is its cosine, which goes to `cosval`.
            fn sincos(x: gentype; cosval: *gentype) -> gentype for half, float, double {}

            /// `lgamma` of `x`, correctly rounded; the gamma function's sign goes to `signp`.
            fn lgamma_r(x: gentype; signp: *intn) -> gentype for half, float {}
        }

        /// The same bodies, for bfloat16.
        pub mod bfloat16 {
            use super::*;

            gentype! {$($(
                /// The function of this name, correctly rounded.
                fn $name $parameters -> gentype for bfloat16 {}
            )+)+}
        }

        $($(correctly_rounded!(@body $name $parameters $file ($($double)?));)+)+
    };
    (@body $name:ident ($($x:ident: $kind:ident),+) $file:ident $double:tt) => {
        pub fn $name<F: Format>($($x: correctly_rounded!(@type $kind)),+) -> F {
            let certain = || {
                let name = concat!("certain_", stringify!($name));
                ($($x,)+).pass_to(name, Frequency::Cold, |($($x,)+)| {
                    let rough = math::$file::$name::<F::Work>($($x.convert()),+);
                    $(let $x = operand($x);)+
                    settled::<F>(rough, $($x.1)&+, || accurate::$name($($x.0),+))
                })
            };
            let guess = match F::TYPE {
                Scalar::Float | Scalar::Double if !F::can(Ability::Doubles) => {
                    return certain().bitcast();
                }
                Scalar::Double => correctly_rounded!(@close $double $name($($x),+)),
                Scalar::Float => {
                    from_double::<F>(F::Instance::roughly(|| math::$file::$name($($x.convert()),+)))
                }
                _ => from_float::<F>(math::$file::$name($($x.convert()),+)),
            };
            let (bits, doubt) = correctly_rounded!(@checked $name guess $($x)+);
            doubt.rarely(certain, bits).bitcast()
        }
    };
    (@type gentype) => { F };
    (@type intn) => { Of<F, i32> };
    (@close (double) $name:ident($($x:ident),+)) => {{
        let (y, doubt) = close::$name::<Of<F, f64>>($($x.convert()),+);
        (y.bitcast(), doubt)
    }};
    (@close () $($rest:tt)+) => { unreachable!("it is not declared for double") };
    (@checked lgamma $guess:ident $x:ident) => { near_negative_zeros($x, $guess) };
    (@checked $name:ident $guess:ident $($x:ident)+) => { $guess };
}

correctly_rounded! {
    (x: gentype) exp: exp[double], exp2[double], exp10[double], expm1[double];
    (x: gentype) log: log[double], log2[double], log10[double], log1p[double];
    (x: gentype) trig: sin[double], cos[double], tan[double], sinpi, cospi, tanpi;
    (x: gentype) arc: asin[double], acos[double], atan[double], asinpi, acospi, atanpi;
    (y: gentype, x: gentype) arc: atan2, atan2pi;
    (x: gentype) hyperbolic: sinh, cosh, tanh;
    (x: gentype) inverse_hyperbolic: asinh, acosh, atanh;
    (x: gentype) root: rsqrt[double], cbrt[double];
    (x: gentype, y: gentype) root: hypot[double];
    (x: gentype, y: gentype) pow: pow, powr;
    (x: gentype, n: intn) pow: pown, rootn;
    (x: gentype) erf: erf, erfc;
    (x: gentype) gamma: tgamma, lgamma;
}

/// For a negative `x` the spec tier's `lgamma` errs by 16 ULP of 1, which a small result cannot bear.
fn near_negative_zeros<F: Format>(x: F, (bits, doubt): Guess<F>) -> Guess<F> {
    let least = if F::TYPE == Scalar::Float { 32.0 * f64::EPSILON / DOUBLE_ERROR } else { 2.0 };
    let [x, y] = [x, bits.bitcast()].map(F::convert::<F::Work>);
    (bits, doubt | (x.lt(0.0) & y.abs().lt(least)).convert::<Of<F, bool>>())
}

pub fn sincos<F: Format>(x: F) -> (F, F) {
    (sin(x), cos(x))
}

pub fn lgamma_r<F: Format>(x: F) -> (F, Of<F, i32>) {
    (lgamma(x), math::gamma::sign::<F::Work>(x.convert()).convert())
}
