//! The trigonometric functions, of radians and of half turns.

use core::f64::consts::{FRAC_1_PI, FRAC_2_PI, FRAC_PI_4};

use gentype::{Ability, Direction, DoubleWord, Float, Mask, Multiword, Tier, Value, cold, gentype};

use super::reduce::{HUGE, less_multiple, reduce_angle, reduce_huge};
use crate::fit;

gentype! {
    /// The sine of `x`, in radians.
    fn sin(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-100.0..100.0],
        thresholds: [FRAC_PI_4, HUGE.float, HUGE.double],
    }

    /// The cosine of `x`, in radians.
    fn cos(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-100.0..100.0],
        thresholds: [FRAC_PI_4, HUGE.float, HUGE.double],
    }

    /// The sine of `x`, in radians; its cosine goes to `cosval`.
    fn sincos(x: gentype; cosval: *gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-100.0..100.0],
        thresholds: [FRAC_PI_4, HUGE.float, HUGE.double],
    }

    /// The tangent of `x`, in radians.
    fn tan(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.5, 5.0, 5.0],
        ordinary: [-100.0..100.0],
        thresholds: [FRAC_PI_4, HUGE.float, HUGE.double],
    }

    /// The sine of `pi * x`.
    fn sinpi(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-100.0..100.0],
        thresholds: [0.25, 0.5, 1.0],
    }

    /// The cosine of `pi * x`.
    fn cospi(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-100.0..100.0],
        thresholds: [0.25, 0.5, 1.0],
    }

    /// The tangent of `pi * x`.
    fn tanpi(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 6.0, 6.0],
        ordinary: [-100.0..100.0],
        thresholds: [0.25, 0.5, 1.0],
    }
}

/// Below the precise tier it is another algorithm: see [`sine_of_rest`].
#[inline(always)]
pub fn sin<F: Float>(x: F) -> F {
    if F::tier() >= Tier::Precise {
        return sincos(x).0;
    }
    let (n, half_turns) = x.abs().round_product(FRAC_1_PI);
    let sine = sine_of_rest(x.abs(), n, half_turns << (F::BITS - 1) ^ x.to_bits());
    is_huge(x).rarely(|| huge_sincos(x).0, sine)
}

/// Likewise. That series ends a little above 1, and the cosine of zero must be 1.
#[inline(always)]
pub fn cos<F: Float>(x: F) -> F {
    if F::tier() >= Tier::Precise {
        return sincos(x).1;
    }
    let (n, half_turns) = x.abs().fma(FRAC_1_PI, 0.5).round_small();
    let sine = sine_of_rest(x.abs(), n - 0.5, half_turns << (F::BITS - 1));
    is_huge(x).rarely(|| huge_sincos(x).1, sine.at_most(1.0))
}

/// The spec tier can afford one polynomial for a whole half turn, so this is the sine of
/// `x - n pi`. The top bit of `sign` negates it.
///
/// Error of a double: the last rounding 0.5, the others 1.7 near the peak, and the fit 1.5, so 3.7.
fn sine_of_rest<F: Float>(x: F, n: F, sign: F::Int) -> F {
    let rest = less_multiple(x, n, fit::PI);
    let (r, z) = (rest.flip_sign(sign), rest * rest);
    // The series is negative, so adding +0 keeps the sign of a zero.
    r.fma(z, 0.0).fma(fit::SIN_SPEC.at(z), r)
}

pub fn is_huge<F: Float>(x: F) -> F::Mask {
    x.abs().gt(HUGE.of::<F>())
}

/// The sine and cosine of an `x` that [`is_huge`].
pub fn huge_sincos<F: Float>(x: F) -> (F, F) {
    if F::can(Ability::ScalarLanes) {
        return sincos_reduced(reduce_huge(x.abs()), x);
    }
    use sincos as sincos_of_huge;
    cold!(sincos_of_huge(x))
}

/// `cos(x) = sin(|x| + pi/2)`.
///
/// Error: the last rounding 0.5, and at `r = pi/4` those of `z` and in the cosine's series 0.42
/// (double 0.44). The sum is 0.92 (0.94). The sine's fit, 0.07 (0.04), comes with less rounding.
#[inline(always)]
pub fn sincos<F: Float>(x: F) -> (F, F) {
    reduce_angle(
        x.abs(),
        #[inline(always)]
        move |reduced| sincos_reduced(reduced, x),
    )
}

/// From the reduced magnitude of `x`.
#[inline(always)]
fn sincos_reduced<F: Float>((r, quadrant): (DoubleWord<F>, F::Int), x: F) -> (F, F) {
    // With `lo` in the square, both series account for it. Their higher terms need not wait.
    let (z, early) = (Multiword::truncated(r).rounded_square(), r.hi * r.hi);
    let sine = r.hi + (r.hi * z).fma(fit::SIN.at(early), r.lo);
    let near_zero = (sine, z.fma(fit::COS.at(early), 1.0));
    (in_quadrant(near_zero, quadrant, x), in_quadrant(near_zero, quadrant + 1, 0.0.into()))
}

#[inline(always)]
pub fn tan<F: Float>(x: F) -> F {
    reduce_angle(
        x.abs(),
        #[inline(always)]
        move |(r, quadrant)| tangent(r, quadrant, x),
    )
}

/// One polynomial for a half turn, whose first two terms are summed in two words.
///
/// Error: the last rounding 0.5, those of the tail 0.31, and the fit 0.01, so 0.82. Near underflow
/// the second word of `pi` is lost instead, which makes 0.97 (double 0.86).
#[inline(always)]
pub fn sinpi<F: Float>(x: F) -> F {
    let (a, pi) = (x.abs(), fit::PI.double_word::<F>());
    let r = a - a.integer(Direction::Nearest);
    let z = DoubleWord::product(r, r);
    let (second, rest) = fit::SINPI_WHOLE.apart_at(z.hi);
    let leading = DoubleWord::ordered_fma(pi.hi, second, z.hi);
    let tail = (z.hi * z.hi).fma(rest, second.fma(z.lo, pi.lo) + leading.lo);

    // The lowest bit tells an odd integer, unless that is so large that `r` is 0 anyway.
    let odd = (a + 1.0 / F::EPSILON).to_bits() << (F::BITS - 1);
    let r = r.flip_sign(odd);
    // Adding +0 makes a zero positive.
    r.fma(leading.hi, r.fma(tail, 0.0)).flip_sign(x.to_bits())
}

/// Within half a turn of zero, `cos(pi a) = sin(pi (1/2 - a))`, and it is `-cos(pi (1 - a))`. Either
/// difference is exact where it is the least. A zero comes out positive, as it must.
///
/// Error: the last rounding 0.5, and at `r = 1/4` those of `z` and in the series 0.4 (double 0.42).
/// With the fit the sum is 0.91 (0.93).
#[inline(always)]
pub fn cospi<F: Float>(x: F) -> F {
    let a = within_turn(x).abs();
    let (to_zero, to_peak) = (F::from(0.5) - a, a.at_most(F::from(1.0) - a));
    // Splitting off `3r` leaves the rounded part small.
    let sine = to_zero.fma(3.0, to_zero * fit::SINPI.at(to_zero * to_zero));
    let z = to_peak * to_peak;
    to_peak.gt(0.25).select(sine, z.fma(fit::COSPI.at(z), 1.0).flip_sign(to_zero.to_bits()))
}

pub fn tanpi<F: Float>(x: F) -> F {
    let (r, quadrant) = reduce_half_turns(x.abs());
    // Around the circle the exact values are 0, infinity, -0 and -infinity. Any other `r` that is
    // this small is `x` itself, whose product with pi must not lose its second word.
    let tiny = || in_quadrant((fit::PI.times(r.into()), f64::INFINITY.into()), quadrant, x);
    let usual = tangent(fit::PI.double_word() * r, quadrant, x);
    r.abs().lt(F::EPSILON * F::EPSILON).rarely(tiny, usual)
}

/// `x` less the nearest even number. Infinity gives NaN.
fn within_turn<F: Float>(x: F) -> F {
    (x * 0.5).integer(Direction::Nearest).fma(-2.0, x)
}

/// `x = q/2 + r` exactly, where `|r| <= 1/4`.
fn reduce_half_turns<F: Float>(x: F) -> (F, F::Int) {
    let rest = within_turn(x);
    let (q, quadrant) = rest.round_product(2.0);
    (rest - q * 0.5, quadrant)
}

/// `sin(q * pi/2 + r)`, which for successive `q` is `sin r`, `cos r`, `-sin r` and `-cos r`. A
/// negative `sign` negates it.
#[inline(always)]
fn in_quadrant<F: Float>((sine, cosine): (F, F), q: F::Int, sign: F) -> F {
    is_odd::<F>(q).select(cosine, sine).flip_sign(q << (F::BITS - 2) ^ sign.to_bits())
}

/// As the sign bit, which is what vector units select by.
fn is_odd<F: Float>(q: F::Int) -> F::Mask {
    (q << (F::BITS - 1)).lt(0)
}

/// About `4 / pi^2`, in digits that a float has too.
pub const POLE: f64 = (FRAC_2_PI * FRAC_2_PI) as f32 as f64;

/// `tan(q * pi/2 + r)`, which a negative `sign` negates. Without its first poles the tangent has a
/// short series: `tan r = (r + r^3 P(r^2)) / (1 - (2r / pi)^2)`. An odd `q` turns that into its
/// negative reciprocal.
///
/// Error: the last rounding 0.5, those in the series 0.26, and its fit 0.08 (double 0.03). The sum
/// is 0.84 (0.79).
#[inline(always)]
fn tangent<F: Float>(r: DoubleWord<F>, q: F::Int, sign: F) -> F {
    let (r, pole) = (Multiword::truncated(r), F::from(-POLE));
    let z = r.square();
    // After a large reduction, the second word of a small `r` is many ULP: too many for a divisor.
    let above = r.plus_small_product(r.hi() * z.round(), fit::TAN.at(z.hi())).normalize();
    let below = Multiword::ordered_fma(1.0.into(), pole, z.hi()).correct(|lo| pole.fma(z.lo(), lo));
    let (numerator, denominator) = is_odd::<F>(q).select((below, above), (above, below));
    numerator.rounded_quotient(denominator).flip_sign(q << (F::BITS - 1) ^ sign.to_bits())
}
