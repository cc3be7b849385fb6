//! Variations on the math functions.

use gentype::{Direction, DoubleWord, Float, Mask, gentype};

use crate::math::compare::{fmax, fmin};
use crate::math::exponent::{ilogb, ldexp};
use crate::math::pow::pown as pown_short;
use crate::math::root::rsqrt;

gentype! {
    /// `x`, kept from +0 to 1; +0 for NaN.
    fn saturate(x: gentype) -> gentype for float { widths: [1], ordinary: [-1.0..2.0] }

    /// `1 / sqrt(x)`, rounded to nearest.
    fn rsqrt_rte(x: gentype) -> gentype for float { widths: [1], ordinary: [0.0..100.0], thresholds: [2.907769] }

    /// `1 / x`, with the lower half of the bits of each taken as zeros.
    fn rcp64h(x: gentype) -> gentype for double { widths: [1] }

    /// `ilogb(x)`, but the least `int` for NaN.
    fn cuda_ilogb(x: gentype) -> intn for float, double { widths: [1] }

    /// `x` times two to the power `rint(y)`.
    fn scalb(x: gentype, y: gentype) -> gentype for half as float, float, double { widths: [1] }

    /// `fmax(x, y)`, where -0 is less than +0.
    fn fmaximum_num(x: gentype, y: gentype) -> gentype for half as float, float, double { widths: [1, 2] }

    /// `fmin(x, y)`, where -0 is less than +0.
    fn fminimum_num(x: gentype, y: gentype) -> gentype for half as float, float, double { widths: [1, 2] }

    /// `pown(x, n)`, for a `short`.
    fn pown_short(x: gentype, n: shortn) -> gentype for half as float { widths: [2], bound: OneUlp, ordinary: [-4.0..4.0, -8.0..8.0] }
}

pub fn saturate<F: Float>(x: F) -> F {
    x.gt(0.0).select(x.at_most(1.0), 0.0)
}

/// The nearest is `y` or its neighbour towards the truth. Their midpoint `m` decides, by the sign
/// of `1 - x m^2`, where `m^2 = y * other + gap^2 / 4`.
pub fn rsqrt_rte<F: Float>(x: F) -> F {
    let y = rsqrt(x);
    let root = DoubleWord::product(x, y);
    let residual = |factor: F| root.lo.fma(-factor, root.hi.fma(-factor, 1.0));
    let other = F::from_bits(residual(y).gt(0.0).select(y.to_bits() + 1, y.to_bits() - 1));
    let gap = other - y;
    let at_midpoint = (x * gap).fma(gap * -0.25, residual(other));
    (at_midpoint * residual(y)).gt(0.0).select(other, y)
}

fn rcp64h<F: Float>(x: F) -> F {
    let upper = |x: F| F::from_bits(x.to_bits() & (-1 << 32));
    upper(F::from(1.0) / upper(x))
}

fn cuda_ilogb<F: Float>(x: F) -> F::Int {
    x.is_nan().select(F::int(i32::MIN.into()), ilogb(x))
}

fn scalb<F: Float>(x: F, y: F) -> F {
    let limit = 4.0 * F::EMAX as f64;
    let (_, n) = y.confine(-limit, limit).integer(Direction::Nearest).round_small();
    y.is_finite().select(ldexp(x, n), x * y.at_least(0.0))
}

/// Equal numbers differ at most in the sign of a zero, or of a subnormal that is taken for one.
fn fmaximum_num<F: Float>(x: F, y: F) -> F {
    x.eq(y).select(x.sign_bit().select(y, x), fmax(x, y))
}

fn fminimum_num<F: Float>(x: F, y: F) -> F {
    x.eq(y).select(x.sign_bit().select(x, y), fmin(x, y))
}
