//! The inverse trigonometric functions. Each finds its angle as a double word, and then rounds it
//! as radians or as half turns.

use core::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use gentype::{Ability, DoubleWord, Float, Mask, Multiword, Tier, Value, cold, gentype};

use super::exponent::ldexp;
use crate::fit;

gentype! {
    /// The inverse sine of `x`, in radians.
    fn asin(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-1.0..1.0],
        thresholds: [0.5, 1.0],
    }

    /// The inverse sine of `x`, over `pi`.
    fn asinpi(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 5.0, 5.0],
        ordinary: [-1.0..1.0],
        thresholds: [0.5, 1.0],
    }

    /// The inverse cosine of `x`, in radians.
    fn acos(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-1.0..1.0],
        thresholds: [0.5, 1.0],
    }

    /// The inverse cosine of `x`, over `pi`.
    fn acospi(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 5.0, 5.0],
        ordinary: [-1.0..1.0],
        thresholds: [0.5, 1.0],
    }

    /// The inverse tangent of `x`, in radians.
    fn atan(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 5.0, 5.0],
        ordinary: [-10.0..10.0],
        thresholds: [0.5463, SLOPE, 1.0, 1.5574, 1.0 / SLOPE],
    }

    /// The inverse tangent of `x`, over `pi`.
    fn atanpi(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 5.0, 5.0],
        ordinary: [-10.0..10.0],
        thresholds: [0.5, 1.0, 2.0],
    }

    /// The angle of the point `(x, y)`, in radians.
    fn atan2(y: gentype, x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 6.0, 6.0],
        ordinary: [-10.0..10.0, -10.0..10.0],
    }

    /// The angle of the point `(x, y)`, over `pi`.
    fn atan2pi(y: gentype, x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 6.0, 6.0],
        ordinary: [-10.0..10.0, -10.0..10.0],
    }
}

/// Error: the last rounding 0.5, those in the series 0.16, and the fit 0.09 (double 0.01). The sum
/// is 0.75 (0.67).
#[inline(always)]
pub fn asin<F: Float>(x: F) -> F {
    arcsine(x.abs()).round().flip_sign(x.to_bits())
}

/// Error: the last rounding 0.5, those in the series 0.26, and the fit 0.15 (double 0.05): the
/// factor `1/pi` can make the ULP smaller. The sum is 0.91 (0.81).
pub fn asinpi<F: Float>(x: F) -> F {
    half_turns(arcsine(x.abs())).flip_sign(x.to_bits())
}

/// Error: the last rounding 0.5, those in the series 0.12, and the fit 0.08 (double 0.01). The sum
/// is 0.7 (0.63).
#[inline(always)]
pub fn acos<F: Float>(x: F) -> F {
    arccosine(x).round()
}

/// Error: the last rounding 0.5, those in the series 0.11, and the fit 0.08 (double 0.03). The sum
/// is 0.69 (0.64).
pub fn acospi<F: Float>(x: F) -> F {
    half_turns(arccosine(x))
}

/// Where the slope is a rounded quotient, the angle has a ULP at least twice as large.
///
/// Error: the last rounding 0.5, those of the slope or in the series 0.33, and the fit 0.04 (double
/// 0.01). The sum is 0.87 (0.84).
#[inline(always)]
pub fn atan<F: Float>(x: F) -> F {
    let a = if F::can(Ability::Seeds) { x.abs().at_most(saturation::<F>()) } else { x.abs() };
    // The slope is `a`, or after each turn by pi/4 `(a - 1) / (a + 1)` and `-1 / a`.
    let sides = |mask: F::Mask| mask.select((a, F::from(1.0)), (0.0.into(), 0.0.into()));
    let ((low, unturned), (high, once)) = (sides(!a.gt(1.0 / SLOPE)), sides(a.gt(SLOPE)));
    let t = (low - once).moderate_quotient(high + unturned);
    let angle = turned(once + 1.0 - unturned, t.into(), t * t, fit::ATAN_STEEP.at(t * t));
    angle.round().flip_sign(x.to_bits())
}

/// The steepest slope that [`atan`] leaves to its series.
const SLOPE: f64 = 0.6;

/// Error: the last rounding 0.5, those in the series 0.25, and the fit 0.04 (double 0.07). The sum
/// is 0.79 (0.82).
pub fn atanpi<F: Float>(x: F) -> F {
    half_turns(in_upper_half(x.abs().at_most(saturation::<F>()), 1.0.into())).flip_sign(x.to_bits())
}

/// Below the precise tier it is another algorithm: see [`spec_angle`].
///
/// Error: the last rounding 0.5, those in the series 0.31, as that takes a rounded quotient, and the
/// fit 0.01 (double 0.04). The sum is 0.82 (0.85).
#[inline(always)]
pub fn atan2<F: Float>(y: F, x: F) -> F {
    if F::tier() >= Tier::Precise {
        return of_point(y, x, DoubleWord::round);
    }
    let (angle, has_slope) = spec_angle(y.abs(), x.abs());
    let angle = x.sign_bit().select(F::from(PI) - angle, angle);
    let unusual = || match F::can(Ability::ScalarLanes) {
        true => without_slope(y, x),
        false => of_any_point(y, x, DoubleWord::round),
    };
    (!has_slope).rarely(unusual, angle).flip_sign(y.to_bits())
}

/// The angle of two zeros or of two infinities, or else NaN.
fn without_slope<F: Float>(y: F, x: F) -> F {
    let eighths = x.eq(0.0).select(F::from(0.0), 1.0);
    let eighths = x.sign_bit().select(F::from(4.0) - eighths, eighths);
    x.abs().eq(y.abs()).select(eighths * FRAC_PI_4, f64::NAN)
}

/// For the spec tier: the angle of `(x, y)` in the first quadrant, and whether it has a slope.
/// One polynomial reaches the diagonal, which is longer but spares the turn by `pi/4`.
fn spec_angle<F: Float>(y: F, x: F) -> (F, F::Mask) {
    let steep = y.gt(x);
    let (low, high) = (y.at_most(x), x.at_least(y));
    let t = low / high;
    let angle = (t * t * t).fma(fit::ATAN_SPEC.at(t * t), t);
    // Only two zeros, two infinities and NaN fail this. Under fast-math a NaN `t` could not tell.
    (steep.select(F::from(FRAC_PI_2) - angle, angle), (low * 0.5).lt(high))
}

/// Error: as for `atanpi`, and 0.04 more, as the series takes a rounded quotient: 0.83 (double
/// 0.86).
pub fn atan2pi<F: Float>(y: F, x: F) -> F {
    of_point(y, x, half_turns)
}

fn half_turns<F: Float>(angle: DoubleWord<F>) -> F {
    fit::ONE_OVER_PI.times(angle)
}

/// `n pi/4 + t + t^3 P(z)`, where `z` is about `t^2`. What takes longest is added last.
#[inline(always)]
fn turned<F: Float>(n: F, t: Multiword<F>, z: F, series: F) -> DoubleWord<F> {
    let offset = Multiword::truncated(fit::HALF_PI.double_word().scale(0.5).scale(n));
    offset.plus_lesser(t).plus_small_product(t.hi() * z, series).double_word()
}

/// Whether `a` is above 1/2, `sqrt(2 - 2a)`, and `z`. Up to there `asin(a) = a + a z P(z)`, and
/// above `acos(a)` is that with the root for `a`.
#[inline(always)]
fn lesser_angle<F: Float>(a: F) -> (F::Mask, Multiword<F>, F) {
    (a.gt(0.5), Multiword::from(a.fma(-2.0, 2.0)).sqrt(), a.fma(-0.5, 0.5).at_most(a * a))
}

#[inline(always)]
fn arcsine<F: Float>(a: F) -> DoubleWord<F> {
    let (steep, root, z) = lesser_angle(a);
    let complement = Multiword::truncated(fit::HALF_PI.double_word()).plus_lesser(-root);
    let (leading, t) = steep.select((complement, -root.hi()), (a.into(), a));
    leading.plus_small_product(t * z, fit::ASIN.at(z)).double_word()
}

#[inline(always)]
fn arccosine<F: Float>(x: F) -> DoubleWord<F> {
    let ((steep, root, z), sign) = (lesser_angle(x.abs()), F::from(1.0).with_sign_of(x));
    let (n, t) = steep.select((sign.fma(-2.0, 2.0), root.scale(sign)), (F::from(2.0), (-x).into()));
    turned(n, t, z, fit::ASIN.at(z))
}

/// Further up the inverse tangent does not change.
fn saturation<F: Float>() -> f64 {
    16.0 / F::EPSILON
}

/// The angle of `(x, |y|)`, from `n pi/4` and a rest whose tangent is at most 1/2.
#[inline(always)]
fn in_upper_half<F: Float>(y: F, x: F) -> DoubleWord<F> {
    let steep = y.gt(x.abs());
    let (low, high) = steep.select((x.abs(), y), (y, x.abs()));

    // Near the diagonal, turn by pi/4. The difference is exact there.
    let diagonal = (low + low).gt(high);
    let (turn, from_high, from_low) =
        diagonal.select((F::from(1.0), high, low), (0.0.into(), 0.0.into(), 0.0.into()));
    // The angle is measured from the nearest axis, forward or back.
    let sign = steep.select(F::from(-1.0), 1.0).flip_sign(x.to_bits());
    let axis = steep.select(F::from(2.0), x.sign_bit().select(F::from(4.0), 0.0));
    let t = DoubleWord::from((low - from_high) * sign)
        .moderate_quotient(DoubleWord::ordered_sum(high, from_low));

    let (n, z) = (turn.fma(sign, axis), t.hi * t.hi);
    let offset = fit::HALF_PI.double_word().scale(0.5) * n;
    let leading =
        DoubleWord::ordered_sum(offset.hi, t.hi).plus_small(t.lo.fma(-z, t.lo) + offset.lo);
    DoubleWord::new(leading.hi, (t.hi * z).fma(fit::ATAN.at(z), leading.lo))
}

/// `round` of the angle of `(x, y)`.
#[inline(always)]
fn of_point<F: Float>(y: F, x: F, round: impl Fn(DoubleWord<F>) -> F) -> F {
    // Within these limits the quotient and its second word are normal or zero.
    let limit = (F::EMAX - F::DIGITS) / 2 - 1;
    let moderate = |v: F| v.abs().is_between_powers(-limit, limit);
    let unusual = !(moderate(x) & (moderate(y) | y.eq(0.0)));
    if F::can(Ability::ScalarLanes) {
        let (high, wide, exponent) = unusual.rarely(|| moderated(y, x), (y.abs(), x, F::int(0)));
        let angle = round(in_upper_half(high, wide));
        let scaled = || angle.scale_in_halves(exponent.at_least(2 * F::EMIN));
        return unusual.rarely(scaled, angle).flip_sign(y.to_bits());
    }
    let usual = round(in_upper_half(y.abs(), x));
    unusual.rarely(|| of_any_point(y, x, round), usual).flip_sign(y.to_bits())
}

fn of_any_point<F: Float>(y: F, x: F, round: impl Fn(DoubleWord<F>) -> F) -> F {
    let (angle, exponent) = any_point(y, x);
    ldexp(round(angle), exponent)
}

/// The angle of any `(x, |y|)`, and a power of two to scale it by.
fn any_point<F: Float>(y: F, x: F) -> (DoubleWord<F>, F::Int) {
    fn angle_of_mantissas<F: Float>(y: F, x: F) -> (DoubleWord<F>, F::Int) {
        let (y, x, exponent) = moderated(y, x);
        (in_upper_half(y, x), exponent)
    }
    cold!(angle_of_mantissas(y, x))
}

/// A moderate `y` and `x`, and the power of two that turns their angle into that of `(x, |y|)`.
fn moderated<F: Float>(y: F, x: F) -> (F, F, F::Int) {
    // Infinity and zero count as powers of two far beyond all others, and a zero y as the
    // least of all. NaN stays.
    let far = 8 * F::EMAX;
    let split = |v: F, zero: i64| {
        let special = (v.is_nan().select(v, 1.0), v.eq(0.0).select(F::int(zero), far));
        (v.is_finite_nonzero() & v.ne(0.0)).select(v.split_exponent(), special)
    };
    let ((my, ey), (mx, ex)) = (split(y, -2 * far), split(x, -far));

    // Beyond this gap the angle is constant, or else proportional to the quotient.
    let gap = (ey - ex).confine(-F::DIGITS - 8, F::DIGITS + 8);
    let exponent = x.sign_bit().select(F::int(0), (ey - ex - gap).at_most(0));
    (my * F::pow2(gap), mx.with_sign_of(x), exponent)
}
