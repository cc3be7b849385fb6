//! The trigonometric functions, from a table of the sine and the cosine over a right angle.

use core::f64::consts::FRAC_1_PI;

use gentype::{Direction, DoubleWord, Float, Mask, Value};

use super::{Close, bit};
use crate::fit;
use crate::math::reduce::reduce_huge;
use crate::math::trig::is_huge;

/// The table has so many steps for a right angle, which are `2^PLACES`.
const STEPS: i64 = 1 << PLACES;
const PLACES: i64 = 8;

/// A function whose second derivative is `sign` times itself, at a distance `r` of up to `2^-8.3`
/// from a node where it has this `value` and `slope`; and `r^2`. The value must be zero, or at least
/// twice the slope's share.
///
/// Error: the roundings of the second order, which is at most `r^2` of the result.
#[inline(always)]
pub(super) fn from_node<F: Float>(
    (value, slope): (DoubleWord<F>, DoubleWord<F>),
    r: DoubleWord<F>,
    sign: f64,
) -> (DoubleWord<F>, F) {
    let whole = r.round();
    let z = whole * whole;
    // Taylor's series of the cosine and the sine, or of their hyperbolic forms.
    let series = |[a, b, c]: [f64; 3]| z.fma(z.fma(sign / c, 1.0 / b), sign / a);
    let higher =
        value.hi.fma(series([2.0, 24.0, 720.0]), slope.hi * whole * series([6.0, 120.0, 5040.0]));
    let linear = DoubleWord::ordered_fma(value.hi, slope.hi, r.hi);
    let small = slope.hi.fma(r.lo, slope.lo.fma(whole, value.lo) + linear.lo);
    (DoubleWord::new(linear.hi, z.fma(higher, small)), z)
}

/// So many `steps` and a `rest`, which errs by `ERROR` times the `slack`.
#[derive(Clone, Copy)]
struct Angle<F: Float> {
    steps: F::Int,
    rest: DoubleWord<F>,
    slack: F,
}

const ERROR: f64 = bit(50);
/// Beside the square of the rest, this stands for the errors that do not shrink with that.
const FLOOR: f64 = bit(24);

impl<F: Float> Angle<F> {
    /// Of `a >= 0`. Two words of a step leave an error of `2^-105 a`.
    #[inline(always)]
    fn radians(a: F) -> Self {
        let near = |x: DoubleWord<F>, slack: F, quadrant: F::Int| {
            let step = fit::HALF_PI.double_word::<F>().scale(1.0 / STEPS as f64);
            let (n, steps) = x.hi.round_product(FRAC_1_PI * (2 * STEPS) as f64);
            let rest = DoubleWord::new(n.fma(-step.hi, x.hi), n.fma(-step.lo, x.lo));
            (steps + (quadrant << PLACES), rest, slack * (bit(103) / ERROR))
        };
        let huge = || {
            let (r, quadrant) = reduce_huge(a);
            near(r, 1.0.into(), quadrant)
        };
        let (steps, rest, slack) = is_huge(a).rarely(huge, near(a.into(), a, F::int(0)));
        Self { steps, rest, slack }
    }

    /// Of any finite `x`.
    #[inline(always)]
    fn half_turns(x: F) -> Self {
        let x = (x * 0.5).integer(Direction::Nearest).fma(-2.0, x);
        let (n, steps) = x.round_product((2 * STEPS) as f64);
        let rest = fit::PI.double_word() * n.fma(-0.5 / STEPS as f64, x);
        Self { steps, rest, slack: (-0.0).into() }
    }

    /// The sine and the cosine of the node that is as far from the nearest half turn, the rest in
    /// that direction, and the sign that the sine then lacks.
    #[inline(always)]
    fn folded(self) -> (DoubleWord<F>, DoubleWord<F>, DoubleWord<F>, F::Int) {
        // In the second quadrant the steps count backward.
        let backward = self.steps << (F::BITS - 1 - PLACES);
        let within = self.steps & (STEPS - 1);
        let row = fit::SINE_NODES.row::<F>(backward.lt(0).select(F::int(STEPS) - within, within));
        let rest =
            DoubleWord::new(self.rest.hi.flip_sign(backward), self.rest.lo.flip_sign(backward));
        (DoubleWord::new(row(0), row(1)), DoubleWord::new(row(2), row(3)), rest, backward)
    }

    /// The sine after so many more `right` angles, but for a sign, and the top bit of that.
    #[inline(always)]
    fn sine(self, right: i64) -> (Close<F>, F::Int) {
        let steps = self.steps + right * STEPS;
        let (sine, cosine, rest, _) = Self { steps, ..self }.folded();
        let (y, z) = from_node((sine, cosine), rest, -1.0);
        let magnitude = y.hi.abs().fma(z + FLOOR, self.slack);
        (Close::new(y, ERROR).beside(magnitude), steps << (F::BITS - 2 - PLACES))
    }

    /// The tangent, which a negative `sign` negates.
    #[inline(always)]
    fn tangent(self, sign: F) -> Close<F> {
        let (sine, cosine, rest, backward) = self.folded();
        let (above, z) = from_node((sine, cosine), rest, -1.0);
        let below = from_node((cosine, -sine), rest, -1.0).0.normalize();
        let y = above.moderate_quotient(below);
        let magnitude = y.hi.abs().fma(z + FLOOR, y.hi.fma(y.hi, 1.0) * self.slack);
        Close::new(y, 2.0 * ERROR).beside(magnitude).signed(backward ^ sign.to_bits())
    }
}

#[inline(always)]
pub fn sin<F: Float>(x: F) -> Close<F> {
    let (y, sign) = Angle::radians(x.abs()).sine(0);
    y.signed(sign ^ x.to_bits())
}

#[inline(always)]
pub fn cos<F: Float>(x: F) -> Close<F> {
    let (y, sign) = Angle::radians(x.abs()).sine(1);
    y.signed(sign)
}

#[inline(always)]
pub fn tan<F: Float>(x: F) -> Close<F> {
    Angle::radians(x.abs()).tangent(x)
}

/// The sine of `x` half turns and so many `right` angles, times the sign of `odd`. A zero has only that.
#[inline(always)]
fn sine_of_turns<F: Float>(x: F, right: i64, odd: F) -> Close<F> {
    let (y, sign) = Angle::half_turns(x.abs()).sine(right);
    y.signed(y.y.hi.eq(0.0).select(F::int(0), sign) ^ odd.to_bits())
}

#[inline(always)]
pub fn sinpi<F: Float>(x: F) -> Close<F> {
    sine_of_turns(x, 0, x).unless_tiny(x)
}

#[inline(always)]
pub fn cospi<F: Float>(x: F) -> Close<F> {
    sine_of_turns(x, 1, 0.0.into())
}

/// Its zeros and poles have signs of their own.
#[inline(always)]
pub fn tanpi<F: Float>(x: F) -> Close<F> {
    let twice = x + x;
    let is_between = twice.integer(Direction::Nearest).ne(twice);
    Angle::half_turns(x.abs()).tangent(x).unless_tiny(x).only_if(is_between)
}
