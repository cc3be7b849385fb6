//! The gamma function and its logarithm.

use gentype::{Ability, Direction, DoubleWord, Float, Mask, PerFormat, Tier, cold, gentype};

use super::exp::{exp_wide, exp_wider};
use super::log::{log_of_any, log_wide, log1p_wide, natural, reduce};
use crate::fit;

gentype! {
    /// The gamma function of `x`.
    fn tgamma(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [0.1..30.0],
        // Where results overflow, and for negative x vanish.
        thresholds: [1.0, 2.0, 35.0401, 41.5, 171.6243769563, 183.5],
    }

    /// The logarithm of the magnitude of the gamma function of `x`.
    fn lgamma(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [f64::INFINITY; 3],
        ordinary: [0.1..30.0],
        // Where the algorithm changes, the zeros, and overflow.
        thresholds: [0.5, 1.0, 1.5, 2.0, 2.5, 4.085e36, 2.55998e305],
    }

    /// `lgamma` of `x`; the gamma function's sign, or 0 at a pole, goes to `signp`.
    fn lgamma_r(x: gentype; signp: *intn) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [f64::INFINITY; 3],
        ordinary: [0.1..30.0],
        // Where the algorithm changes, the zeros, and overflow.
        thresholds: [0.5, 1.0, 1.5, 2.0, 2.5, 4.085e36, 2.55998e305],
    }
}

/// From here on `gamma(x)` overflows and `gamma(-x)` vanishes, even next to a pole.
const OUT_OF_RANGE: PerFormat<f64> = PerFormat { float: 45.0, double: 200.0 };

/// Below this `gamma(x)` is as good as `1/x`.
fn tiny<F: Float>() -> f64 {
    F::EPSILON / 256.0
}

/// `gamma(x) = gamma(x + 2) / (x (x + 1))`, which puts every positive `x` within Stirling's reach.
///
/// Error: the last rounding 0.5, and 0.14 from the single words of Stirling's series, the
/// exponential and the sine. The sum is 0.64.
#[inline(always)]
pub fn tgamma<F: Float>(x: F) -> F {
    let shares = F::can(Ability::ScalarLanes);
    let a = if shares { x.abs() } else { x }.at_most(OUT_OF_RANGE.of::<F>());
    let (log, reflects) = (log_gamma_two_on(a), x.lt(tiny::<F>()));
    if shares && F::tier() >= Tier::Precise {
        let (mantissa, exponent) = exp_wider(reflects.select(-log, log));
        let (above, below) = reflects.rarely(|| reflection(x, a, mantissa), (mantissa, rising(a)));
        let magnitude = above.moderate_quotient(below).round().scale_in_halves(exponent);
        return reflects.rarely(|| signed_gamma(x, magnitude), magnitude);
    }
    let (mantissa, exponent) = if F::tier() >= Tier::Precise {
        let (mantissa, exponent) = exp_wider(log);
        ((mantissa / rising(a)).round(), exponent)
    } else {
        // The exponent needs two words all the same, but a shorter exponential will do.
        let (mantissa, exponent) = exp_wide(log);
        (mantissa.moderate_quotient(a.fma(a, a)), exponent)
    };
    let reflected = || if shares { reflected_from(x, a, log) } else { cold!(tgamma_reflected(x)) };
    reflects.rarely(reflected, mantissa.scale_in_halves(exponent))
}

fn tgamma_reflected<F: Float>(x: F) -> F {
    let a = x.abs().at_most(OUT_OF_RANGE.of::<F>());
    reflected_from(x, a, log_gamma_two_on(a))
}

/// The same, from the limited magnitude `a` and the `log` of `gamma(a + 2)`.
fn reflected_from<F: Float>(x: F, a: F, log: DoubleWord<F>) -> F {
    let (mantissa, exponent) = exp_wider(-log);
    let (above, below) = reflection(x, a, mantissa);
    signed_gamma(x, above.moderate_quotient(below).round().scale_in_halves(exponent))
}

/// The two terms of `gamma(-a) = -(a + 1) / (gamma(a + 2) sin(pi a) / pi)`, from the `inverse` of
/// `gamma(a + 2)`.
fn reflection<F: Float>(x: F, a: F, inverse: DoubleWord<F>) -> (DoubleWord<F>, DoubleWord<F>) {
    (inverse * DoubleWord::sum(a, 1.0.into()), sine_over_pi(x))
}

/// `gamma(x)` for a negative or tiny `x`, from the `magnitude` that reflection gives.
fn signed_gamma<F: Float>(x: F, magnitude: F) -> F {
    let reflected =
        is_integer(x).select(F::from(f64::NAN), is_negative(x).select(-magnitude, magnitude));
    let inverse = match F::can(Ability::Seeds) {
        true => {
            let (lift, pole) = (F::pow2(F::DIGITS), F::from(f64::INFINITY).with_sign_of(x));
            x.eq(0.0).select(pole, (x * lift).moderate_reciprocal() * lift)
        }
        false => F::from(1.0) / x,
    };
    x.abs().lt(tiny::<F>()).select(inverse, reflected)
}

/// Error: the last rounding 0.5, those of Stirling's series at 5/2 0.16, and its fit 0.01 (double
/// 0.03). The sum is 0.67 (0.69). A negative `x` has twice those errors where the result is below 1,
/// which makes 0.88, and below 1/2 it takes [`lgamma_near_zero`].
#[inline(always)]
pub fn lgamma<F: Float>(x: F) -> F {
    // The terms of Stirling's formula overflow a little before their sum does.
    let unusual = x.lt(tiny::<F>()) | x.gt(F::pow2(F::EMAX - 16));
    if F::can(Ability::ScalarLanes) && F::tier() >= Tier::Precise {
        let of_magnitude = log_gamma(x.abs());
        return unusual.rarely(|| lgamma_from(x, of_magnitude), of_magnitude.round());
    }
    let usual = if F::tier() >= Tier::Precise { log_gamma(x).round() } else { spec_log_gamma(x) };
    unusual.rarely(|| cold!(lgamma_unusual(x)), usual)
}

fn lgamma_unusual<F: Float>(x: F) -> F {
    lgamma_from(x, log_gamma(x.abs()))
}

/// The same, from the [`log_gamma`] of the magnitude of `x`.
fn lgamma_from<F: Float>(x: F, of_magnitude: DoubleWord<F>) -> F {
    // |gamma(-a)| = 1 / (gamma(a) a |sin(pi a)| / pi).
    let (a, reflects) = (x.abs(), x.le(-tiny::<F>()));
    let factor = sine_over_pi(x) * a;
    let log = log_of_any(reflects.select(factor.hi, a));
    let lifted = factor.scale(F::pow2(2 * F::DIGITS));
    let reflected =
        -(of_magnitude + log).plus_small(lifted.lo.moderate_quotient(lifted.hi)).round();
    // Those terms cancel near a zero, and their error is absolute.
    let cancels = x.lt(-2.0) & reflected.abs().lt(0.5) & !is_integer(x);
    let reflected = match F::tier() >= Tier::Precise {
        true => cancels.rarely(|| cold!(lgamma_near_zero(x)), reflected),
        false => reflected,
    };

    let (shrink, grow) = (F::pow2(-16), F::pow2(16));
    let huge = ((log + F::from(-1.0)) * (a * shrink)).round() * grow;

    let finite = a.lt(tiny::<F>()).select(-log.round(), reflects.select(reflected, huge));
    (is_pole(x) | x.is_infinite()).select(F::from(f64::INFINITY), finite)
}

/// Below -2 each half unit has one zero. At a distance `d` from it `1 / |gamma(x)| = 1 + d P(d)`,
/// which has no poles, so that one polynomial serves the whole half unit.
///
/// Error: that of `log1p` 0.88, and the fit and the single words of `P` 0.04. The sum is 0.92.
fn lgamma_near_zero<F: Float>(x: F) -> F {
    /// The columns of the zero, and of the coefficients that have two words.
    const ZERO: usize = 3;
    const WIDE: usize = ZERO + 2 * 5;
    let halves = (x * -2.0).integer(Direction::Down).round_small().1;
    let row = fit::LGAMMA_ZEROS.row::<F>(halves - 4);

    // The first difference is exact, and may be as small as the second word.
    let d = DoubleWord::sum(x - row(0), -row(1)).plus_small(-row(2));
    let narrow = (WIDE..fit::LGAMMA_ZEROS.width::<F>()).rev().map(row);
    let rest = narrow.reduce(|sum, next| sum.fma(d.hi, next)).expect("a row has more");
    let step = |sum: DoubleWord<F>, at: usize| sum * d + DoubleWord::new(row(at), row(at + 1));
    let series = (ZERO..WIDE).step_by(2).rev().fold(rest.into(), step);
    -log1p_wide((series * d).normalize())
}

fn lgamma_r<F: Float>(x: F) -> (F, F::Int) {
    (lgamma(x), sign(x))
}

/// That of `gamma(x)`, or 0 at a pole.
pub fn sign<F: Float>(x: F) -> F::Int {
    is_pole(x).select(F::int(0), is_negative(x).select(F::int(-1), 1))
}

fn is_integer<F: Float>(x: F) -> F::Mask {
    x.integer(Direction::Down).eq(x)
}

pub fn is_pole<F: Float>(x: F) -> F::Mask {
    x.le(0.0) & is_integer(x)
}

/// Whether `gamma(x)` is negative, away from the poles.
pub fn is_negative<F: Float>(x: F) -> F::Mask {
    x.lt(0.0) & !is_integer(x.integer(Direction::Down) * 0.5)
}

/// `|sin(pi x)| / pi`.
fn sine_over_pi<F: Float>(x: F) -> DoubleWord<F> {
    let r = (x - x.integer(Direction::Nearest)).abs();
    fit::SINC.at(DoubleWord::product(r, r)) * r
}

/// `x (x + 1)`.
#[inline(always)]
fn rising<F: Float>(x: F) -> DoubleWord<F> {
    DoubleWord::sum(x, 1.0.into()) * x
}

/// `log(gamma(y))` for `y >= 2`, given the logarithm and the reciprocal of `y`. Its second word is
/// below a ULP of the terms, which cancel near 2.
#[inline(always)]
fn stirling<F: Float>(y: F, log: DoubleWord<F>, inverse: F) -> DoubleWord<F> {
    let leading = DoubleWord::new(log.hi - 1.0, log.lo) * DoubleWord::ordered_sum(y, (-0.5).into());
    let (constant, series) =
        (fit::STIRLING_CONSTANT.of::<F>(), fit::STIRLING.at(inverse * inverse));
    leading + DoubleWord::ordered_fma(constant.hi.into(), inverse, series).plus_small(constant.lo)
}

/// `log(gamma(x + 2))` for `x >= 0`.
#[inline(always)]
fn log_gamma_two_on<F: Float>(x: F) -> DoubleWord<F> {
    let y = DoubleWord::sum(x, 2.0.into());
    let (log, inverse) = (log_wide(reduce(y.hi)), y.hi.moderate_reciprocal());
    // The second word enters through the derivative, log y - 1/(2y) - 1/(12y^2).
    let digamma = inverse.fma(inverse.fma(-1.0 / 12.0, -0.5), log.hi);
    let DoubleWord { hi, lo } = stirling(y.hi, log, inverse);
    DoubleWord::new(hi, y.lo.fma(digamma, lo))
}

/// `log(gamma(x))` for a moderate, positive `x`.
#[inline(always)]
fn log_gamma<F: Float>(x: F) -> DoubleWord<F> {
    let (large, argument, t) = recurrence(x);
    let (log, inverse) = (log_wide(reduce(argument.hi)), argument.hi.moderate_reciprocal());
    let series = fit::LGAMMA.at(t.into()) * t;
    large.select(stirling(x, log, inverse), series + -log.plus_small(argument.lo * inverse))
}

/// The same from the plain logarithm. Negative arguments cancel, and take the other in every tier.
fn spec_log_gamma<F: Float>(x: F) -> F {
    let (large, argument, t) = recurrence(x);
    let (log, inverse) = (natural(reduce(argument.hi)), x.moderate_reciprocal());
    let small =
        inverse.fma(fit::STIRLING.at(inverse * inverse), fit::STIRLING_CONSTANT.of::<F>().hi);
    large.select((log - 1.0).fma(x - 0.5, small), fit::LGAMMA_SPEC.at(t).fma(t, -log))
}

/// Below 5/2, where `log(gamma(x))` has its zeros, it is a series in `t` around 2, less a logarithm.
/// Stirling's formula for a large `x` takes one too. Gives which it is, its argument, and `t`.
#[inline(always)]
fn recurrence<F: Float>(x: F) -> (F::Mask, DoubleWord<F>, F) {
    let (two_steps, one_step, large) = (x.lt(0.5), x.lt(1.5), x.ge(2.5));
    let argument = two_steps.select(rising(x), (one_step | large).select(x, 1.0));
    (large, argument, two_steps.select(x, x - one_step.select(F::from(1.0), 2.0)))
}
