//! The error functions and the gamma functions, from tables of polynomials.

use gentype::{DoubleWord, Float, Int, Mask, Table, Value};

use super::exp::{exponential, exponential_of_any};
use super::{Close, bit, log, sinpi};
use crate::extra::pieces::in_row;
use crate::fit;
use crate::math::gamma::{is_negative, is_pole};

/// The value at `t >= 0`, from sixteen pieces for each octave of `t + 1`.
///
/// Error: the terms in single words begin at about `2^-20` of the result, and the fit has `2^-72`.
#[inline(always)]
fn piecewise<F: Float>(table: Table, t: F) -> DoubleWord<F> {
    let offset = (t + 1.0).to_bits() - F::from(1.0).to_bits();
    in_row(table, offset.shr_unsigned(F::MANTISSA_BITS - 4), 5, t)
}

#[inline(always)]
pub fn erf<F: Float>(x: F) -> Close<F> {
    // Here `erfc` is below 2^-74.
    let y = piecewise(fit::ERF_PIECES, x.abs().at_most(6.99));
    Close::new(y, bit(70)).signed(x.to_bits()).unless_tiny(x)
}

/// `erfc(a) = e^(-a^2) erfcx(a)`, and `erfc(-a)` is 2 less that.
#[inline(always)]
pub fn erfc<F: Float>(x: F) -> Close<F> {
    let a = x.abs().at_most(27.99);
    let gauss = exponential(DoubleWord::product(-a, a));
    let (tail, k) = (gauss.y * piecewise(fit::ERFCX_PIECES, a), gauss.power.expect("it is scaled"));
    let less = tail.scale(-F::pow2(k.at_least(-2 * F::DIGITS)));
    let body = DoubleWord::ordered_sum(2.0.into(), less.hi).plus_small(less.lo);
    let (y, k) = x.lt(0.0).select((body, F::int(0)), (tail, k));
    Close::new(y, bit(70)).scaled(k)
}

/// The table of `log(gamma(1 + t))` ends here.
const LAST: f64 = 255.0;

/// `log |gamma(x)|`, normalized, and the sum of its terms' magnitudes. A negative `x = -a` has
/// `|gamma(x)| = 1 / (gamma(1 + a) |sin(pi a)| / pi)`, and a small one `gamma(1 + x) / x`.
#[inline(always)]
fn log_gamma<F: Float>(x: F) -> (DoubleWord<F>, F, F::Mask) {
    let (a, is_shifted, reflects) = (x.abs(), x.lt(1.0), x.lt(0.0));
    let t = is_shifted.select(a, x - 1.0);
    let stirling = || {
        let (log, inverse) = (log(a).y.normalize(), a.moderate_reciprocal());
        let z = inverse * inverse;
        // The third term is 2^-50 of a result above 1000.
        let series = inverse * z.fma(z.fma(1.0 / 1260.0, -1.0 / 360.0), 1.0 / 12.0);
        let factor = DoubleWord::ordered_sum(a, is_shifted.select(F::from(0.5), -0.5));
        (log * factor + -a + fit::LOG_ROOT_TWO_PI.double_word()).plus_small(series)
    };
    let main = t.ge(LAST).rarely(stirling, piecewise(fit::LGAMMA_PIECES, t.at_most(LAST)));

    let with_divisor = || {
        let sine = || (sinpi(a).y * fit::ONE_OVER_PI.double_word()).normalize();
        let divisor = reflects.rarely(sine, x.into());
        let log = log(divisor.hi.abs()).y.plus_small(divisor.lo.moderate_quotient(divisor.hi));
        let y = reflects.select(-main, main) + -log;
        // The relative error of a sine is an absolute one of its logarithm.
        let terms = main.hi.abs() + log.hi.abs() + reflects.select(F::from(2.0), 0.0);
        (DoubleWord::sum(y.hi, y.lo), terms)
    };
    let (y, terms) = is_shifted.rarely(with_divisor, (main.normalize(), main.hi.abs()));
    (y, terms, a.is_between_powers(F::EMIN + 3 * F::DIGITS, F::EMAX - 16) & !is_pole(x))
}

#[inline(always)]
pub fn lgamma<F: Float>(x: F) -> Close<F> {
    let (y, terms, is_usual) = log_gamma(x);
    Close::new(y, bit(69)).beside(terms).only_if(is_usual)
}

/// Wherever the result is in range, its logarithm errs by less than its exponential and a sine do.
#[inline(always)]
pub fn tgamma<F: Float>(x: F) -> Close<F> {
    let (log, _, is_usual) = log_gamma(x);
    let power = exponential_of_any(log);
    let magnitude = Close::new(power.y, bit(67)).scaled(power.power.expect("it is scaled"));
    magnitude.times(is_negative(x).select(F::from(-1.0), 1.0)).only_if(is_usual)
}
