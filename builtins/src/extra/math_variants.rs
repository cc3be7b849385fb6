//! Near relatives of OpenCL's math functions.

use gentype::{Direction, DoubleWord, Float, Mask, Number, Of, Value, gentype};

use crate::math::exponent::{ldexp, ldexp as scalbn};
use crate::math::root::{in_cubes, moderate_cbrt};
use crate::math::rounding::{rint as nearbyint, round};
use crate::math::trig::{cospi, sinpi};

gentype! {
    /// `1 / cbrt(x)`.
    fn rcbrt(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [-1000.0..1000.0],
        thresholds: [1.0, 2.0, 4.0, 8.0],
    }

    /// The sine of `pi * x`; its cosine goes to `cosval`.
    fn sincospi(x: gentype; cosval: *gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        thresholds: [0.25, 0.5, 1.0],
    }

    /// `x` times two to the power `n`.
    fn scalbn(x: gentype, n: intn) -> gentype for half as float, float, double {
    }

    /// `x` times two to the power `n`, which is a `long`.
    fn scalbln(x: gentype, n: longn) -> gentype for half as float, float, double {
    }

    /// `rint(x)`.
    fn nearbyint(x: gentype) -> gentype for half as float, float, double {
    }

    /// `rint(x)` as a `long`, kept in range; 0 for NaN.
    fn lrint(x: gentype) -> longn for float, double {
    }

    /// `rint(x)` as a `long`, kept in range; 0 for NaN.
    fn llrint(x: gentype) -> longn for float, double {
    }

    /// `round(x)` as a `long`, kept in range; 0 for NaN.
    fn lround(x: gentype) -> longn for float, double {
    }

    /// `round(x)` as a `long`, kept in range; 0 for NaN.
    fn llround(x: gentype) -> longn for float, double {
    }

    /// `x / y`.
    fn fdividef(x: gentype, y: gentype) -> gentype for float {
    }
}

use {lrint as llrint, lround as llround};

/// The reciprocal of the root, and a step of Newton's with an exact residual.
///
/// Error: the last rounding 0.5. What the step leaves is of the second order.
fn rcbrt<F: Float>(x: F) -> F {
    let (m, unit) = in_cubes(x);
    let y = moderate_cbrt(m).moderate_reciprocal();
    let cube = DoubleWord::product(y, y) * y * m;
    let root = (y * (1.0 / 3.0)).fma(F::from(1.0) - cube.hi - cube.lo, y);
    m.is_finite_nonzero().select(root * unit.binade().1, F::from(1.0) / m)
}

pub fn sincospi<F: Float>(x: F) -> (F, F) {
    (sinpi(x), cospi(x))
}

fn scalbln<F: Float>(x: F, n: Of<F, i64>) -> F {
    ldexp(x, n.confine(-4 * F::EMAX, 4 * F::EMAX).convert())
}

fn lrint<F: Float + Number>(x: F) -> Of<F, i64> {
    x.to_integer(Direction::Nearest)
}

fn lround<F: Float + Number>(x: F) -> Of<F, i64> {
    round(x).to_integer(Direction::TowardZero)
}

fn fdividef<F: Float>(x: F, y: F) -> F {
    x / y
}
