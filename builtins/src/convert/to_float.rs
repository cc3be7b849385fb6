//! Conversions to half, float and double.

use gentype::{Direction, Number, Of, gentype};

macro_rules! conversions {
    ($($to:ident)+; $modes:tt) => {
        conversions!(@each $($to $modes)+);
    };
    (@each $($to:ident [$(($($mode:ident)?) $direction:ident $how:literal,)+])+) => {pastey::paste! {
        gentype! {$($(
            #[doc = "`x` as a `" $to "`, rounded " $how "."]
            fn [<convert_ $to $($mode)?>](x: gentype) -> [<$to n>] for numbers { numbered: true }
        )+)+}

        $($(
            fn [<convert_ $to $($mode)?>]<S: Number>(x: S) -> Of<S, gentype!(@type $to)> {
                x.to_float(Direction::$direction)
            }
        )+)+
    }};
}

conversions!(half float double; [
    () Nearest "to nearest",
    (_rte) Nearest "to nearest",
    (_rtz) TowardZero "toward zero",
    (_rtp) Up "up",
    (_rtn) Down "down",
]);
