//! The fast paths of doubles: each function in two words, with 68 good bits.
//!
//! Each gives the rounded result, and whether that is in doubt. So is every unusual input.

use gentype::{DoubleWord, Float, Mask, Value};

use crate::fit;
use crate::math::log::{Reduced, reduce};
use crate::math::reduce::reduce_angle;
use crate::math::root;

/// A result, and whether it is in doubt.
type Guess<F> = (F, <F as Value>::Mask);

/// What the relative error of every algorithm here is below.
const ERROR: f64 = 1.0 / (1_u128 << 68) as f64;
/// The tables have so many nodes for each unit.
const NODES: f64 = 128.0;

/// The result is known if both ends of its interval round alike. Below `2^(EMIN + DIGITS)` the
/// second word is lost, so there `y` must be exact, as it is where a function is its argument.
fn rounded<F: Float>(y: DoubleWord<F>, is_usual: F::Mask) -> Guess<F> {
    let [low, high] = [-ERROR, ERROR].map(|error| y.hi + y.hi.fma(error, y.lo));
    (low, !(low.eq(high) & is_usual))
}

/// `e^x = 2^k t (1 + e)`, as `t`, `e` and `k`, for an `x` whose result is normal.
///
/// Error: `|r| < 2^-8.5`, so the third order is below `2^-28`, and its roundings below `2^-79`.
fn exponential<F: Float>(x: DoubleWord<F>) -> (DoubleWord<F>, DoubleWord<F>, F::Int) {
    let ln_2 = fit::LN_2.of::<F>();
    let (n, steps) = x.hi.round_product(NODES / ln_2.hi);
    let (r, error) = (n.fma(-ln_2.hi / NODES, x.hi), n.fma(-ln_2.lo / NODES, x.lo));
    let DoubleWord { hi: r, lo: error } = DoubleWord::ordered_sum(r, error);
    let leading = DoubleWord::ordered_fma(r, r * 0.5, r);
    let small = (r * r * r).fma(fit::EXP_CLOSE.at(r), error.fma(leading.hi, error) + leading.lo);
    let row = fit::EXP_NODES.row::<F>(steps & (NODES as i64 - 1));
    let k = steps >> i64::from((NODES as u32).ilog2());
    (DoubleWord::new(row(0), row(1)), DoubleWord::new(leading.hi, small), k)
}

/// The largest argument whose exponential, and its reciprocal, are normal.
const MODERATE: f64 = 708.0;

fn exp_of_product<F: Float>(x: DoubleWord<F>) -> Guess<F> {
    let (t, e, k) = exponential(x);
    let (y, doubt) = rounded(t.mul_add_to(e, t.hi).plus_small(t.lo), x.hi.abs().lt(MODERATE));
    (y.scale_normal(k), doubt)
}

pub fn exp<F: Float>(x: F) -> Guess<F> {
    exp_of_product(x.into())
}

pub fn exp2<F: Float>(x: F) -> Guess<F> {
    exp_of_product(fit::LN_2.double_word() * x)
}

pub fn exp10<F: Float>(x: F) -> Guess<F> {
    exp_of_product(fit::LN_10.double_word() * x)
}

/// Error: `2^-79` of `t`, where the result is at least `2^-8.5` of that unless `t` is 1: `2^-70`.
pub fn expm1<F: Float>(x: F) -> Guess<F> {
    // Further down the result rounds to -1.
    let (t, e, k) = exponential(x.at_least(-40.0).into());
    let base = DoubleWord::sum(t.hi, -F::pow2(-k)).plus_small(t.lo);
    let (y, doubt) = rounded(base + t * e, x.lt(MODERATE));
    (y.scale_normal(k).with_sign_of(x), doubt)
}

/// `k ln 2 + log(1 + f)`, where the latter is `t P(t^2)` for `t = f / (1 + f/2)`.
///
/// Error: the single words of the series begin at `2^-18`, and with the fit leave `2^-69`.
fn logarithm<F: Float>(k: F, f: DoubleWord<F>) -> DoubleWord<F> {
    let below = DoubleWord::ordered_fma(1.0.into(), f.hi, 0.5.into()).plus_small(f.lo * 0.5);
    let t = f.moderate_quotient(below);
    let (whole, part) = (fit::LN_2.double_word() * k, fit::LOG_CLOSE.at((t * t).normalize()) * t);
    DoubleWord::ordered_sum(whole.hi, part.hi).plus_small(whole.lo + part.lo)
}

fn natural<F: Float>(x: F) -> DoubleWord<F> {
    let Reduced { k, f, .. } = reduce(x);
    logarithm(k, f.into())
}

pub fn log<F: Float>(x: F) -> Guess<F> {
    rounded(natural(x), x.is_positive_normal())
}

pub fn log2<F: Float>(x: F) -> Guess<F> {
    rounded(natural(x) * fit::LOG2_E.double_word(), x.is_positive_normal())
}

pub fn log10<F: Float>(x: F) -> Guess<F> {
    rounded(natural(x) * fit::LOG10_E.double_word(), x.is_positive_normal())
}

pub fn log1p<F: Float>(x: F) -> Guess<F> {
    let sum = DoubleWord::sum(x, 1.0.into());
    let Reduced { k, f, .. } = reduce(sum.hi);
    let f = DoubleWord::ordered_sum(f, sum.lo * F::pow2(-k.round_small().1));
    let (y, doubt) = rounded(logarithm(k, f), x.gt(-1.0) & x.lt(F::pow2(F::EMAX - 2)));
    (y.with_sign_of(x), doubt)
}

/// The sine and the cosine of `|x|`, but for their signs; the quadrant; and whether they are good.
///
/// Error: the single words of the cosine's series begin at `2^-18`, and with the fit leave `2^-69`.
/// The reduction errs by `2^-120`, which matters only for a rest below `2^-48`.
fn sine_and_cosine<F: Float>(x: F) -> (DoubleWord<F>, DoubleWord<F>, F::Int, F::Mask) {
    let (r, quadrant) = reduce_angle(x.abs(), |reduced| reduced);
    let r = r.normalize();
    let z = (r * r).normalize();
    let (sine, cosine) = (fit::SIN_CLOSE.at(z) * r, fit::COS_CLOSE.at(z));
    let (sine, cosine) = (quadrant & 1).eq(0).select((sine, cosine), (cosine, sine));
    (sine, cosine, quadrant, r.hi.abs().ge(x.abs().at_most(1.0) * F::pow2(-48)))
}

/// Negated where the top bit of `sign` is set.
fn signed<F: Float>((y, doubt): Guess<F>, sign: F::Int) -> Guess<F> {
    (y.flip_sign(sign), doubt)
}

pub fn sin<F: Float>(x: F) -> Guess<F> {
    let (sine, _, quadrant, is_usual) = sine_and_cosine(x);
    signed(rounded(sine, is_usual), (quadrant << (F::BITS - 2)) ^ x.to_bits())
}

pub fn cos<F: Float>(x: F) -> Guess<F> {
    let (_, cosine, quadrant, is_usual) = sine_and_cosine(x);
    signed(rounded(cosine, is_usual), (quadrant + 1) << (F::BITS - 2))
}

/// Error: the cosine's `2^-69`, and the sine's `2^-72`.
pub fn tan<F: Float>(x: F) -> Guess<F> {
    let (sine, cosine, quadrant, is_usual) = sine_and_cosine(x);
    let tangent = sine.moderate_quotient(cosine.normalize());
    signed(rounded(tangent, is_usual), (quadrant << (F::BITS - 1)) ^ x.to_bits())
}

/// The angle of a point in the first quadrant, whose larger coordinate is moderate. It is turned
/// back by the angle of the nearest node, to a slope `u` below `2^-8`.
///
/// Error: the third order is below `2^-17.5` of `u`, and its roundings and the fit below `2^-68.5`.
fn angle<F: Float>(y: DoubleWord<F>, x: DoubleWord<F>) -> DoubleWord<F> {
    let steep = y.hi.gt(x.hi);
    let (low, high) = steep.select((x, y), (y, x));
    let (node, index) = (low.hi * NODES).round_product(high.hi.moderate_reciprocal());
    let (slope, row) = (node * (1.0 / NODES), fit::ATAN_NODES.row::<F>(index));
    let u = (low + high * -slope).moderate_quotient(high + low * slope).normalize();
    let z = u.hi * u.hi;
    let rest = (u.hi * z).fma(fit::ATAN_CLOSE.at(z), u.lo.fma(-z, u.lo));
    let lesser = DoubleWord::ordered_sum(row(0), u.hi).plus_small(row(1)).plus_small(rest);
    steep.select(fit::HALF_PI.double_word() + -lesser, lesser)
}

/// `sqrt(1 - x^2)`.
fn other_side<F: Float>(x: F) -> DoubleWord<F> {
    (DoubleWord::product(-x, x) + F::from(1.0)).normalize().moderate_sqrt()
}

pub fn atan<F: Float>(x: F) -> Guess<F> {
    // Further up the result does not change.
    let a = x.abs().at_most(F::pow2(F::DIGITS + 8));
    signed(rounded(angle(a.into(), F::from(1.0).into()), !x.is_nan()), x.to_bits())
}

pub fn asin<F: Float>(x: F) -> Guess<F> {
    signed(rounded(angle(x.abs().into(), other_side(x)), x.abs().le(1.0)), x.to_bits())
}

pub fn acos<F: Float>(x: F) -> Guess<F> {
    let acute = angle(other_side(x), x.abs().into());
    rounded(x.lt(0.0).select(fit::PI.double_word() + -acute, acute), x.abs().le(1.0))
}

/// Error: the step leaves the square of `2^-52`.
pub fn rsqrt<F: Float>(x: F) -> Guess<F> {
    let (scaled, factor) = root::toward_one(x);
    let y = scaled.moderate_sqrt().moderate_reciprocal();
    let refined = DoubleWord::new(y, y * 0.5 * root::inverse_root_residual(scaled, y));
    let (y, doubt) = rounded(refined, x.is_positive_normal());
    (y * factor, doubt)
}

/// Error: the step leaves the square of `2^-52`.
pub fn cbrt<F: Float>(x: F) -> Guess<F> {
    let (m, unit) = root::in_cubes(x);
    let y = root::moderate_cbrt(m);
    let square = DoubleWord::product(y, y);
    let residual = square.lo.fma(-y, square.hi.fma(-y, m));
    let step = residual * (square.hi * 3.0).moderate_reciprocal();
    let (y, doubt) = rounded(DoubleWord::new(y, step), m.is_finite_nonzero());
    (y * unit, doubt)
}

/// Error: only second words are rounded.
pub fn hypot<F: Float>(x: F, y: F) -> Guess<F> {
    let (long, short) = root::sides(x, y);
    let (unit, inverse) = long.binade();
    let length = root::sum_of_squares(long * inverse, short * inverse).moderate_sqrt();
    let is_usual = x.is_finite() & y.is_finite() & length.hi.ge(1.0);
    let (length, doubt) = rounded(length, is_usual);
    (length * unit, doubt)
}
