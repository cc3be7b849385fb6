//! The Bessel functions of orders 0 and 1.
//!
//! Below 8 they come from tables. From there on each is an amplitude times the sine of a phase,
//! whose error is absolute: the bound is then in ULP of at least `1 / (64 sqrt(x))`.

use gentype::{DoubleWord, Float, Int, Mask, Polynomial, Table, cold, gentype};

use super::pieces::piecewise;
use crate::fit;
use crate::math::log::log_of_any;
use crate::math::reduce::reduce_angle;

gentype! {
    /// The Bessel function of the first kind and order 0.
    fn j0(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [-20.0..20.0],
        thresholds: [0.5, 2.404825557695773, 5.520078110286311, FAR, 8.653727912911013],
    }

    /// The Bessel function of the first kind and order 1.
    fn j1(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [-20.0..20.0],
        thresholds: [0.5, 3.8317059702075125, 7.015586669815619, FAR, 10.173468135062722],
    }

    /// The Bessel function of the second kind and order 0.
    fn y0(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [0.0..20.0],
        thresholds: [0.5, 0.8935769662791675, 3.957678419314858, 7.086051060301773, FAR],
    }

    /// The Bessel function of the second kind and order 1.
    fn y1(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        ordinary: [0.0..20.0],
        thresholds: [0.5, 2.197141326031017, 5.429681040794135, FAR, 8.596005868331169],
    }
}

/// Where the tables end.
pub const FAR: f64 = 8.0;

/// The data of one order.
struct Order {
    number: i64,
    j: Table,
    y: Table,
    amplitude: Polynomial,
    phase: Polynomial,
}

const ZEROTH: Order =
    Order { number: 0, j: fit::J0, y: fit::Y0, amplitude: fit::AMPLITUDE_0, phase: fit::PHASE_0 };
const FIRST: Order =
    Order { number: 1, j: fit::J1, y: fit::Y1, amplitude: fit::AMPLITUDE_1, phase: fit::PHASE_1 };

/// Error: for all four, the last rounding 0.5, and those of the phase and the sine 0.09. The fits
/// are only measured, at 0.01 (double 0.1). The sum is 0.6 (0.69).
pub fn j0<F: Float>(x: F) -> F {
    vanishing(x, wide_j0(x.abs()).round())
}

pub fn j1<F: Float>(x: F) -> F {
    vanishing(x, wide_j1(x.abs()).round()).flip_sign(x.to_bits())
}

pub fn y0<F: Float>(x: F) -> F {
    second_kind(x, wide_y0(x).round())
}

pub fn y1<F: Float>(x: F) -> F {
    // So near 0 it is proportional to the reciprocal, which may overflow before the result does.
    let lift = x.lt(F::MIN_NORMAL / F::EPSILON).select(F::pow2(2 * F::DIGITS), 1.0);
    second_kind(x, wide_y1(x * lift).round() * lift)
}

/// `value`, or its limit if `x` is infinite.
pub fn vanishing<F: Float>(x: F, value: F) -> F {
    x.is_infinite().select(F::from(0.0), value)
}

/// `value` for a positive, finite `x`, and for the others what any function of this kind gives.
pub fn second_kind<F: Float>(x: F, value: F) -> F {
    x.gt(0.0).select(vanishing(x, value), x.eq(0.0).select(F::from(f64::NEG_INFINITY), f64::NAN))
}

macro_rules! wide {
    ($($name:ident = $order:ident.$kind:ident;)+) => {$(
        /// In two words, for a finite `x >= 0`. It is long, so it stays out of line.
        pub fn $name<F: Float>(x: F) -> DoubleWord<F> {
            fn $name<F: Float>(x: F) -> DoubleWord<F> {
                $order.$kind(x)
            }
            cold!($name(x))
        }
    )+};
}

wide! {
    wide_j0 = ZEROTH.first_kind;
    wide_j1 = FIRST.first_kind;
    wide_y0 = ZEROTH.second_kind;
    wide_y1 = FIRST.second_kind;
}

impl Order {
    fn first_kind<F: Float>(&self, x: F) -> DoubleWord<F> {
        x.ge(FAR).rarely(|| self.wave(x, 1), piecewise(self.j, x))
    }

    /// The first piece leaves out `(2/pi) (log(x) j(x) - order / x)`.
    fn second_kind<F: Float>(&self, x: F) -> DoubleWord<F> {
        let regular = piecewise(self.y, x);
        let singular = || {
            let term = log_of_any(x) * piecewise(self.j, x);
            let pole = DoubleWord::from(F::from(-1.0)) / x.into();
            let term = if self.number == 0 { term } else { term + pole };
            (term * fit::TWO_BY_PI.double_word() + regular).normalize()
        };
        x.ge(FAR).rarely(|| self.wave(x, 0), x.lt(0.5).rarely(singular, regular))
    }

    /// The amplitude times the sine of the phase plus so many right angles.
    fn wave<F: Float>(&self, x: F, right_angles: i64) -> DoubleWord<F> {
        let inverse = DoubleWord::from(F::from(1.0)) / x.into();
        let z = inverse.hi * inverse.hi;
        let lead = F::from((4 * self.number - 1) as f64 / 8.0);
        let shift = (inverse * lead).plus_small(inverse.hi * z * self.phase.at(z)).normalize();

        // In half turns: the rest, and the phase's own -1/4, which an odd quadrant turns into 1/4.
        let (r, quadrant) = reduce_angle(x, |reduced| reduced);
        let quadrant = quadrant + (right_angles - self.number);
        let turn = (r + shift) * fit::ONE_OVER_PI.double_word()
            + quadrant.is_odd().select(F::from(0.25), -0.25);
        let turn = DoubleWord::sum(turn.hi, turn.lo);
        let sine = fit::SINC.at(turn * turn) * turn;

        let height = DoubleWord::ordered_fma(1.0.into(), z, self.amplitude.at(z));
        let height = height * fit::SQRT_TWO_PI.double_word() / DoubleWord::from(x).sqrt();
        (sine * height).normalize().scale(F::from(1.0).flip_sign(quadrant << (F::BITS - 2)))
    }
}
