//! Each function, put together from its fast path and its accurate one.

use gentype::{Ability, Bundle, Float, Frequency, Instance, Mask, Of, Scalar, Val, Value, gentype};

use super::big::Big;
use super::close::{self, Close};
use super::format::{Format, from_double, from_float, operand, settled};
use super::{Unrounded, accurate, hard_floats, short, sure};
use crate::math;

/// Each group has its parameters, the file of its precise functions, that of the fast paths of its
/// floats, and names.
macro_rules! correctly_rounded {
    ($($parameters:tt $file:ident $first:ident: $($name:ident),+;)+) => {
        gentype! {
            $($(
                /// The function of this name, correctly rounded.
                fn $name $parameters -> gentype for half, float, double {}
            )+)+

            /// The sine of `x`, correctly rounded; so is its cosine, which goes to `cosval`.
            fn sincos(x: gentype; cosval: *gentype) -> gentype for half, float, double {}

            /// `lgamma` of `x`, correctly rounded; the gamma function's sign goes to `signp`.
            fn lgamma_r(x: gentype; signp: *intn) -> gentype for half, float, double {}
        }

        /// The same bodies, for bfloat16.
        pub mod bfloat16 {
            use super::*;

            gentype! {$($(
                /// The function of this name, correctly rounded.
                fn $name $parameters -> gentype for bfloat16 {}
            )+)+}
        }

        $($(correctly_rounded!(@body $name $parameters $file $first);)+)+

        /// The fast path of the function `name` for some doubles.
        pub fn close_of<B: Instance>(name: &str, x: &[Val<B, f64>]) -> Option<Close<Val<B, f64>>> {
            match name {
                $($(stringify!($name) => Some(correctly_rounded!(@by_name close $name f64 x $parameters)),)+)+
                _ => None,
            }
        }

        /// The same for the floats that have these values, unless they need no rounding test.
        pub fn unrounded_of_floats<B: Instance>(name: &str, x: &[Val<B, f64>]) -> Option<Unrounded<B>> {
            match name {
                $($(stringify!($name) => correctly_rounded!(@by_name $first $name f32 x $parameters).into(),)+)+
                _ => None,
            }
        }

        /// Its accurate path, which gives the magnitude.
        pub fn accurate_of<B: Instance>(name: &str, x: &[Big<B>]) -> Option<Big<B>> {
            match name {
                $($(stringify!($name) => Some(correctly_rounded!(@accurate $name x $parameters)),)+)+
                _ => None,
            }
        }
    };
    (@body $name:ident ($($x:ident: $kind:ident),+) $file:ident $first:ident) => {
        #[inline(always)]
        pub fn $name<F: Format>($($x: correctly_rounded!(@type $kind)),+) -> F {
            /// The bits of the result, wherever the fast path has left a doubt.
            #[cold]
            #[inline(never)]
            fn settle<F: Format>(($($x,)+): ($(correctly_rounded!(@type $kind),)+)) -> F::Int {
                let accurately = || {
                    let rough: F::Work = correctly_rounded!(@rough $file $name($($x.convert()),+));
                    $(let $x = operand($x);)+
                    settled::<F>(rough, $($x.1)&+, || accurate::$name($($x.0),+))
                };
                if const { matches!(F::TYPE, Scalar::Float) } && F::can(Ability::Doubles) {
                    let y = math::$file::$name::<Of<F, f64>>($($x.convert()),+);
                    return correctly_rounded!(@second $name y accurately $($x)+);
                }
                accurately()
            }
            let name = concat!("certain_", stringify!($name));
            let certain = move || ($($x,)+).pass_to(name, Frequency::Cold, settle::<F>);
            if const { matches!(F::TYPE, Scalar::Double) } {
                if !F::can(Ability::Doubles) {
                    return certain().bitcast();
                }
                let y = close::$name($(correctly_rounded!(@as f64 $x $kind)),+);
                y.rounded(move || certain().bitcast()).bitcast()
            } else if const { matches!(F::TYPE, Scalar::Float) } {
                if $first::IN_DOUBLE && !F::can(Ability::Doubles) {
                    return certain().bitcast();
                }
                let y = $first::$name($(correctly_rounded!(@as f32 $x $kind)),+);
                y.rounded(move || certain().bitcast()).bitcast()
            } else {
                let (bits, doubt) = from_float::<F>(math::$file::$name($($x.convert()),+));
                doubt.rarely(certain, bits).bitcast()
            }
        }
    };
    (@type gentype) => { F };
    (@type intn) => { Of<F, i32> };
    (@as $ty:ident $x:ident gentype) => { $x.convert::<Of<F, $ty>>() };
    (@as $ty:ident $x:ident intn) => { $x };

    // Only the sign and the special values count, and these two can spare a long table.
    (@rough $file:ident erf($x:expr)) => { <F::Work as Value>::confine($x, -1.0, 1.0) };
    (@rough $file:ident erfc($x:expr)) => { F::Work::from(1.0) - correctly_rounded!(@rough $file erf($x)) };
    (@rough $file:ident $name:ident($($x:expr),+)) => { math::$file::$name::<F::Work>($($x),+) };

    // A double that is within 1 ULP rounds to the right float, unless it is a midpoint.
    (@second $name:ident $y:ident $accurately:ident $x:ident) => {{
        let bits = $x.bitcast::<F::Int>();
        let correct = |other, &(input, result): &(u32, u32)| {
            bits.eq(i64::from(input)).select(F::Int::from(result.into()), other)
        };
        hard_floats::$name.iter().fold(F::narrow($y.convert()), correct)
    }};
    (@second $name:ident $y:ident $accurately:ident $($x:ident)+) => {{
        let (bits, doubt) = from_double::<F>($y);
        doubt.rarely($accurately, bits)
    }};

    (@by_name $path:ident $name:ident $ty:ident $given:ident ($($x:ident: $kind:ident),+)) => {{
        let &[$($x),+] = $given else { return None };
        $path::$name($(correctly_rounded!(@given $ty $x $kind)),+)
    }};
    (@given $ty:ident $x:ident gentype) => { $x.convert::<Val<B, $ty>>() };
    (@given $ty:ident $x:ident intn) => { $x.round_small().1.convert::<Val<B, i32>>() };
    (@accurate $name:ident $given:ident ($($x:ident: $kind:ident),+)) => {{
        let &[$($x),+] = $given else { return None };
        accurate::$name($($x),+)
    }};
}

correctly_rounded! {
    (x: gentype) exp close: exp, exp2, exp10;
    (x: gentype) exp short: expm1;
    (x: gentype) log close: log, log2, log10, log1p;
    (x: gentype) trig short: sin, cos, tan, sinpi, cospi, tanpi;
    (x: gentype) arc short: asin, acos, atan, asinpi, acospi, atanpi;
    (y: gentype, x: gentype) arc short: atan2, atan2pi;
    (x: gentype) hyperbolic short: sinh, cosh, tanh;
    (x: gentype) inverse_hyperbolic short: asinh, acosh;
    (x: gentype) inverse_hyperbolic close: atanh;
    (x: gentype) root sure: rsqrt, cbrt;
    (x: gentype, y: gentype) root close: hypot;
    (x: gentype, y: gentype) pow short: pow, powr;
    (x: gentype, n: intn) pow short: pown, rootn;
    (x: gentype) erf short: erf, erfc;
    (x: gentype) gamma short: tgamma, lgamma;
}

#[inline(always)]
pub fn sincos<F: Format>(x: F) -> (F, F) {
    (sin(x), cos(x))
}

#[inline(always)]
pub fn lgamma_r<F: Format>(x: F) -> (F, Of<F, i32>) {
    (lgamma(x), math::gamma::sign::<F::Work>(x.convert()).convert())
}
