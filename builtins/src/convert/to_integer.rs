//! Conversions to the integer types.

use gentype::{Direction, Int, Number, Of, gentype};

macro_rules! conversions {
    ($($to:ident)+; $modes:tt) => {
        conversions!(@each $($to $modes)+);
    };
    (@each $($to:ident [$(($($mode:ident)?) $direction:ident $how:literal,)+])+) => {pastey::paste! {
        gentype! {$($(
            #[doc = "`x` as `" $to "`, rounded " $how "; an integer wraps, and a float saturates."]
            fn [<convert_ $to $($mode)?>](x: gentype) -> [<$to n>] for numbers { numbered: true }

            #[doc = "`x` as `" $to "`, rounded " $how " and kept in range; 0 for NaN."]
            fn [<convert_ $to _sat $($mode)?>](x: gentype) -> [<$to n>] for numbers { numbered: true }
        )+)+}

        $($(
            fn [<convert_ $to $($mode)?>]<S: Number>(x: S) -> Of<S, gentype!(@type $to)> {
                wrapping(x, Direction::$direction)
            }

            fn [<convert_ $to _sat $($mode)?>]<S: Number>(x: S) -> Of<S, gentype!(@type $to)> {
                x.to_integer(Direction::$direction)
            }
        )+)+
    }};
}

conversions!(char uchar short ushort int uint long ulong; [
    () TowardZero "toward zero",
    (_rte) Nearest "to nearest",
    (_rtz) TowardZero "toward zero",
    (_rtp) Up "up",
    (_rtn) Down "down",
]);

fn wrapping<S: Number, I: Int<Instance = S::Instance>>(x: S, direction: Direction) -> I {
    if S::TYPE.is_float() { x.to_integer(direction) } else { x.convert() }
}
