//! The inverse trigonometric functions. Each turns its point back by the angle of a node.

use gentype::{DoubleWord, Float, Mask};

use super::{Close, bit};
use crate::fit;

/// The tables have so many nodes for each unit.
const NODES: f64 = 256.0;

const ERROR: f64 = bit(69);

/// `node + u + u^3 series(u^2)`, or where it is `steep` what that leaves of a right angle.
///
/// Error: the roundings of the third order, which is below `2^-19.5` of `u`.
#[inline(always)]
fn beyond_node<F: Float>(
    (node, steep): (DoubleWord<F>, F::Mask),
    u: DoubleWord<F>,
    series: impl FnOnce(F) -> F,
) -> DoubleWord<F> {
    let whole = u.round();
    let z = whole * whole;
    let lesser = DoubleWord::ordered_sum(node.hi, u.hi).plus_small(node.lo + u.lo);
    let lesser = DoubleWord::new(lesser.hi, (whole * z).fma(series(z), lesser.lo));
    let right = fit::HALF_PI.double_word::<F>();
    let greater = DoubleWord::ordered_sum(right.hi, -lesser.hi).plus_small(right.lo - lesser.lo);
    steep.select(greater, lesser)
}

/// The angle of a point in the first quadrant, whose larger coordinate is moderate.
#[inline(always)]
fn angle<F: Float>(y: F, x: F) -> DoubleWord<F> {
    let steep = y.gt(x);
    let (low, high) = steep.select((x, y), (y, x));
    let (node, index) = (low * NODES).round_product(high.moderate_reciprocal());
    let (slope, row) = (node * (1.0 / NODES), fit::ATAN_NODES.row::<F>(index));
    // The first word of the product is zero or within a factor 2 of `low`, or all but.
    let back = DoubleWord::product(high, -slope);
    let above = DoubleWord::ordered_sum(low + back.hi, back.lo);
    let u = above.moderate_quotient(DoubleWord::ordered_fma(high, low, slope));
    beyond_node((DoubleWord::new(row(0), row(1)), steep), u, |z| fit::ATAN_CLOSE.at(z))
}

/// The angle whose sine is `a`, or with `is_cosine` whose cosine is. Turning needs no division here.
#[inline(always)]
fn on_circle<F: Float>(a: F, is_cosine: bool) -> DoubleWord<F> {
    let square = DoubleWord::product(a, a);
    let other = DoubleWord::ordered_sum(1.0.into(), -square.hi).plus_small(-square.lo);
    let other = other.normalize().moderate_sqrt();
    let is_greater = square.hi.gt(0.5);
    let (sine, cosine) = is_greater.select((other, a.into()), (DoubleWord::from(a), other));
    let (node, index) = sine.hi.round_product(NODES);
    let (node, row) = (node * (1.0 / NODES), fit::ASIN_NODES.row::<F>(index));
    let u = sine * DoubleWord::new(row(2), row(3)) + cosine * -node;
    let steep = if is_cosine { !is_greater } else { is_greater };
    beyond_node((DoubleWord::new(row(0), row(1)), steep), u, |z| fit::ASIN_CLOSE.at(z))
}

/// The `acute` angle, or where the point is `behind` what that leaves of a half turn.
#[inline(always)]
fn in_upper_half<F: Float>(acute: DoubleWord<F>, behind: F::Mask) -> Close<F> {
    let pi = fit::PI.double_word::<F>();
    let obtuse = DoubleWord::ordered_sum(pi.hi, -acute.hi).plus_small(pi.lo - acute.lo);
    Close::new(behind.select(obtuse, acute), ERROR)
}

#[inline(always)]
pub fn asin<F: Float>(x: F) -> Close<F> {
    Close::new(on_circle(x.abs(), false), ERROR).signed(x.to_bits()).only_if(x.abs().le(1.0))
}

#[inline(always)]
pub fn acos<F: Float>(x: F) -> Close<F> {
    in_upper_half(on_circle(x.abs(), true), x.lt(0.0)).only_if(x.abs().le(1.0))
}

#[inline(always)]
pub fn atan<F: Float>(x: F) -> Close<F> {
    // Further up the result is the same, well within the bound.
    let a = x.abs().at_most(F::pow2(2 * F::DIGITS));
    Close::new(angle(a, 1.0.into()), ERROR).signed(x.to_bits())
}

#[inline(always)]
pub fn atan2<F: Float>(y: F, x: F) -> Close<F> {
    let longer = y.abs().at_least(x.abs());
    let (_, inverse) = longer.binade();
    let high = y.abs() * inverse;
    let is_tiny = high.lt(F::pow2(F::EMIN + 3 * F::DIGITS)) & y.ne(0.0);
    let angle = in_upper_half(angle(high, x.abs() * inverse), x.sign_bit());
    angle.signed(y.to_bits()).only_if(longer.is_positive_normal() & !is_tiny)
}

#[inline(always)]
pub fn asinpi<F: Float>(x: F) -> Close<F> {
    asin(x).times_constant(fit::ONE_OVER_PI).unless_tiny(x)
}

#[inline(always)]
pub fn acospi<F: Float>(x: F) -> Close<F> {
    acos(x).times_constant(fit::ONE_OVER_PI)
}

#[inline(always)]
pub fn atanpi<F: Float>(x: F) -> Close<F> {
    atan(x).times_constant(fit::ONE_OVER_PI).unless_tiny(x)
}

#[inline(always)]
pub fn atan2pi<F: Float>(y: F, x: F) -> Close<F> {
    atan2(y, x).times_constant(fit::ONE_OVER_PI)
}
