//! The roots of floats, which need no rounding test. A power of two scales each to one of a few
//! million, and a test tries all of those.

use gentype::{Float, Mask};

use super::close::cbrt_and_step;
use crate::intrinsic::numeric::rsqrt_rte;
use crate::math::root::in_cubes;

/// Whether the floats that take these paths need the device to have `double`.
pub const IN_DOUBLE: bool = false;

/// A result that is correctly rounded already.
pub struct Sure<F>(F);

impl<F> Sure<F> {
    #[inline(always)]
    pub fn rounded(self, _: impl FnOnce() -> F) -> F {
        self.0
    }
}

#[inline(always)]
pub fn rsqrt<F: Float>(x: F) -> Sure<F> {
    Sure(rsqrt_rte(x))
}

/// One case is within the step's error of a midpoint, and other orders of its roundings miss that.
#[inline(always)]
pub fn cbrt<F: Float>(x: F) -> Sure<F> {
    let (m, unit) = in_cubes(x);
    let (y, third, inverse) = cbrt_and_step(m);
    Sure(m.is_finite_nonzero().select(third.fma(inverse, y) * unit, m))
}
