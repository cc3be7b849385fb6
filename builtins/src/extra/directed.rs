//! Arithmetic in each rounding mode, exactly rounded.

use gentype::{Arithmetic, Direction, Float, directed, gentype};

macro_rules! in_every_mode {
    ($($name:ident $parameters:tt $what:literal = $operation:ident $operands:tt;)+) => {
        in_every_mode!(@each $($name $parameters $what $operation $operands [
            _rte Nearest "to nearest", _rtz TowardZero "toward zero", _rtp Up "up", _rtn Down "down",
        ])+);
    };
    (@each $($name:ident $parameters:tt $what:literal $operation:ident $operands:tt [
        $($mode:ident $direction:ident $how:literal,)+
    ])+) => {pastey::paste! {
        gentype! {$($(
            #[doc = "`" $what "`, rounded " $how "."]
            fn [<$name $mode>] $parameters -> gentype for half, float, double {}
        )+)+}

        $($(in_every_mode!(@body [<$name $mode>] $parameters $operation $direction $operands);)+)+
    }};
    (@body $name:ident ($($x:ident: gentype),+) $operation:ident $direction:ident $operands:tt) => {
        fn $name<F: Float>($($x: F),+) -> F {
            directed(Arithmetic::$operation, Direction::$direction, $operands)
        }
    };
}

in_every_mode! {
    add(x: gentype, y: gentype) "x + y" = Add [x, y];
    sub(x: gentype, y: gentype) "x - y" = Add [x, -y];
    mul(x: gentype, y: gentype) "x * y" = Mul [x, y];
    div(x: gentype, y: gentype) "x / y" = Div [x, y];
    rcp(x: gentype) "1 / x" = Reciprocal [x];
    sqrt(x: gentype) "sqrt(x)" = Sqrt [x];
    fma(a: gentype, b: gentype, c: gentype) "a * b + c" = Fma [a, b, c];
}
