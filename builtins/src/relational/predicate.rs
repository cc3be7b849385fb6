//! Comparing and classifying floats.

use gentype::{Float, gentype};

gentype! {
    /// Whether `x == y`.
    fn isequal(x: gentype, y: gentype) -> truth for half, float, double {}

    /// Whether `x != y`, as it is if either is NaN.
    fn isnotequal(x: gentype, y: gentype) -> truth for half, float, double {}

    /// Whether `x > y`.
    fn isgreater(x: gentype, y: gentype) -> truth for half, float, double {}

    /// Whether `x >= y`.
    fn isgreaterequal(x: gentype, y: gentype) -> truth for half, float, double {}

    /// Whether `x < y`.
    fn isless(x: gentype, y: gentype) -> truth for half, float, double {}

    /// Whether `x <= y`.
    fn islessequal(x: gentype, y: gentype) -> truth for half, float, double {}

    /// Whether `x < y` or `x > y`.
    fn islessgreater(x: gentype, y: gentype) -> truth for half, float, double {}

    /// Whether neither `x` nor `y` is NaN.
    fn isordered(x: gentype, y: gentype) -> truth for half, float, double {}

    /// Whether `x` or `y` is NaN.
    fn isunordered(x: gentype, y: gentype) -> truth for half, float, double {}

    /// Whether `x` is neither infinite nor NaN.
    fn isfinite(x: gentype) -> truth for half, float, double {}

    /// Whether `x` is an infinity.
    fn isinf(x: gentype) -> truth for half, float, double {}

    /// Whether `x` is NaN.
    fn isnan(x: gentype) -> truth for half, float, double {}

    /// Whether `x` is neither zero, subnormal, infinite nor NaN.
    fn isnormal(x: gentype) -> truth for half, float, double {}

    /// Whether the sign bit of `x` is set.
    fn signbit(x: gentype) -> truth for half, float, double {}
}

fn isequal<F: Float>(x: F, y: F) -> F::Mask {
    x.eq(y)
}

fn isnotequal<F: Float>(x: F, y: F) -> F::Mask {
    x.ne(y)
}

fn isgreater<F: Float>(x: F, y: F) -> F::Mask {
    x.gt(y)
}

fn isgreaterequal<F: Float>(x: F, y: F) -> F::Mask {
    x.ge(y)
}

fn isless<F: Float>(x: F, y: F) -> F::Mask {
    x.lt(y)
}

fn islessequal<F: Float>(x: F, y: F) -> F::Mask {
    x.le(y)
}

fn islessgreater<F: Float>(x: F, y: F) -> F::Mask {
    x.lt(y) | x.gt(y)
}

fn isordered<F: Float>(x: F, y: F) -> F::Mask {
    !isunordered(x, y)
}

fn isunordered<F: Float>(x: F, y: F) -> F::Mask {
    x.is_nan() | y.is_nan()
}

fn isfinite<F: Float>(x: F) -> F::Mask {
    x.is_finite()
}

fn isinf<F: Float>(x: F) -> F::Mask {
    x.is_infinite()
}

fn isnan<F: Float>(x: F) -> F::Mask {
    x.is_nan()
}

fn isnormal<F: Float>(x: F) -> F::Mask {
    x.abs().is_positive_normal()
}

fn signbit<F: Float>(x: F) -> F::Mask {
    x.sign_bit()
}
