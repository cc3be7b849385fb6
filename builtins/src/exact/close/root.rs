//! The roots, each by one of Newton's steps from a result that is within a ULP or two.

use gentype::{DoubleWord, Float};

use super::Close;
use crate::math::root;

/// The step leaves about the square of the first result's error.
#[inline(always)]
fn stepped<F: Float>(y: DoubleWord<F>) -> Close<F> {
    Close::new(y, 16.0 * F::EPSILON * F::EPSILON)
}

#[inline(always)]
pub fn rsqrt<F: Float>(x: F) -> Close<F> {
    let (scaled, factor) = root::toward_one(x);
    let y = scaled.moderate_sqrt().moderate_reciprocal();
    let refined = DoubleWord::new(y, y * 0.5 * root::inverse_root_residual(scaled, y));
    stepped(refined).times(factor).only_if(x.is_positive_normal())
}

/// The cube root of an `m` that is far from both ends of the range, and two factors of its step.
#[inline(always)]
pub fn cbrt_and_step<F: Float>(m: F) -> (F, F, F) {
    let y = root::moderate_cbrt(m);
    let square = DoubleWord::product(y, y);
    let residual = square.lo.fma(-y, square.hi.fma(-y, m));
    (y, residual * (1.0 / 3.0), square.hi.moderate_reciprocal())
}

#[inline(always)]
pub fn cbrt<F: Float>(x: F) -> Close<F> {
    let (m, unit) = root::in_cubes(x);
    let (y, third, inverse) = cbrt_and_step(m);
    stepped(DoubleWord::new(y, third * inverse)).times(unit).only_if(m.is_finite_nonzero())
}

#[inline(always)]
pub fn hypot<F: Float>(x: F, y: F) -> Close<F> {
    let (long, short) = root::sides(x, y);
    let (unit, inverse) = long.binade();
    let length = root::sum_of_squares(long * inverse, short * inverse).moderate_sqrt();
    stepped(length).times(unit).only_if(x.is_finite() & y.is_finite() & length.hi.ge(1.0))
}
