//! The logarithms.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2, SQRT_2};

use gentype::{
    Ability, Constant, DoubleWord, Float, Int, Mask, Polynomial, Scalar, Tier, Words, cold, gentype,
};

use crate::fit;

gentype! {
    /// The natural logarithm of `x`.
    fn log(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 3.0, 3.0],
        ordinary: [0.001..1000.0],
        thresholds: [FRAC_1_SQRT_2, 1.0, SQRT_2],
    }

    /// The logarithm of `x` to the base 2.
    fn log2(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 3.0, 3.0],
        ordinary: [0.001..1000.0],
        thresholds: [FRAC_1_SQRT_2, 1.0, SQRT_2],
    }

    /// The logarithm of `x` to the base 10.
    fn log10(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 3.0, 3.0],
        ordinary: [0.001..1000.0],
        thresholds: [FRAC_1_SQRT_2, 1.0, SQRT_2],
    }

    /// The natural logarithm of `1 + x`.
    fn log1p(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 2.0, 2.0],
        ordinary: [-0.9..10.0],
        thresholds: [1.0 - FRAC_1_SQRT_2, SQRT_2 - 1.0, 0.5, 1.0],
    }
}

/// `log(x) = k ln 2 + log(1 + f)`.
///
/// Error: the last rounding 0.5, that of `log(1 + f)` 0.25, those of its higher orders 0.21, and
/// the fit 0.01. The sum is 0.97. A float takes only one word of `ln 2`: the higher orders then
/// have 0.12, and the fit and that word 0.07, so 0.94.
#[inline(always)]
pub fn log<F: Float>(x: F) -> F {
    logarithm(
        x,
        #[inline(always)]
        |reduced| {
            let (Reduced { k, f, .. }, ln_2) = (reduced, fit::LN_2.of::<F>());
            match F::TYPE {
                _ if F::tier() < Tier::Precise => natural(reduced),
                Scalar::Float => k.fma(ln_2.hi, reduced.plus_excess(f)),
                _ => k.fma(ln_2.hi, f + reduced.plus_excess(k * ln_2.lo)),
            }
        },
    )
}

/// Error: the last rounding 0.5, that of `log2(1 + f)` 0.25, those of its higher orders 0.16
/// (double 0.15), and the fit 0.04 (0.01). The sum is 0.95 (0.91).
#[inline(always)]
pub fn log2<F: Float>(x: F) -> F {
    logarithm(
        x,
        #[inline(always)]
        |reduced| reduced.in_base(None, fit::LOG2_E, fit::LOG2_DIRECT),
    )
}

/// Error: the last rounding 0.5, that of `log10(1 + f)` 0.25, those of its higher orders 0.13
/// (double 0.11), and the fit 0.04 (0.01). The sum is 0.92 (0.87).
#[inline(always)]
pub fn log10<F: Float>(x: F) -> F {
    logarithm(
        x,
        #[inline(always)]
        |reduced| reduced.in_base(Some(fit::LOG10_2), fit::LOG10_E, fit::LOG10_DIRECT),
    )
}

/// It sets `f^2/2` apart, which leaves room for what `f` lacks.
///
/// Error: the last rounding 0.5, that of `log(1 + f)` 0.25, those of its higher orders 0.12, and
/// the fit 0.01. The sum is 0.88.
#[inline(always)]
pub fn log1p<F: Float>(x: F) -> F {
    if F::can(Ability::ScalarLanes) {
        let (sum, huge) = (x + 1.0, x.ge(F::pow2(F::EMAX - 2)));
        let usual = log1p_or_log(x.into(), huge, sum, 0.0).with_sign_of(x);
        return sum.is_positive_normal().select(usual, special_logarithm(sum));
    }
    let unusual = !(x.gt(-1.0) & x.lt(F::pow2(F::EMAX - 2)));
    unusual.rarely(|| log_times_pow2(x + 1.0, 0.0), log1p_wide(x.into()).negative_if(x))
}

/// `of_reduced(x)` for a positive, finite `x`, and for the others what any logarithm gives.
#[inline(always)]
pub fn logarithm<F: Float>(x: F, of_reduced: impl Fn(Reduced<F>) -> F + Copy) -> F {
    if F::can(Ability::ScalarLanes) {
        let lifted = (x * F::pow2(F::DIGITS), F::from(-F::DIGITS as f64));
        let (x, n) = x.lt(F::MIN_NORMAL).select(lifted, (x, 0.0.into()));
        let usual = of_reduced(reduce(x).times_pow2(n));
        return x.is_positive_normal().select(usual, special_logarithm(x));
    }
    let unusual = move || {
        let special = special_logarithm(x);
        (x.gt(0.0) & x.is_finite()).select(of_reduced(reduce_any(x)), special)
    };
    (!x.is_positive_normal()).rarely(unusual, of_reduced(reduce(x)))
}

/// Any logarithm of zero, of a negative number, of infinity or of NaN.
fn special_logarithm<F: Float>(x: F) -> F {
    x.eq(0.0).select(F::from(f64::NEG_INFINITY), x.lt(0.0).select(F::from(f64::NAN), x))
}

/// `log(x * 2^n)` for any `x`, out of line.
pub fn log_times_pow2<F: Float>(x: F, n: f64) -> F {
    fn log_scaled<F: Float>(x: F, n: F) -> F {
        logarithm(x, |reduced| natural(reduced.times_pow2(n)))
    }
    let n = F::from(n);
    cold!(log_scaled(x, n))
}

/// A positive number as `2^k * (1 + f)`, with `1 + f` from `sqrt(1/2)` to `sqrt(2)`.
#[derive(Clone, Copy)]
pub struct Reduced<F> {
    pub k: F,
    pub f: F,
    /// `1 + f`, rounded. It is known sooner.
    mantissa: F,
}

impl<F: Float> Reduced<F> {
    #[inline(always)]
    fn new(k: F, mantissa: F) -> Self {
        Self { k, f: mantissa - 1.0, mantissa }
    }

    #[inline(always)]
    fn times_pow2(self, n: F) -> Self {
        Self { k: self.k + n, ..self }
    }

    /// `s = f / (2 + f)`. The series in `f` itself spares a float that division, but is too long
    /// for a double.
    #[inline(always)]
    fn ratio(self) -> F {
        self.f.moderate_quotient(self.mantissa + 1.0)
    }

    /// Two factors of `log(1 + f) - f + f^2/2`. For a double that is
    /// `s (f^2/2 + s^2 P(s^2))`, so the rounded quotient reaches only the third order.
    #[inline(always)]
    fn third_order(self) -> (F, F) {
        let f = self.f;
        if F::TYPE == Scalar::Float {
            return (f * f * f, fit::LOG_THIRD.at(f));
        }
        let s = self.ratio();
        (s, (s * s).fma(fit::LOG.by_pairs(s * s), f * 0.5 * f))
    }

    /// `addend + log(1 + f) - f`, in one word.
    #[inline(always)]
    fn plus_excess(self, addend: F) -> F {
        let f = self.f;
        if F::TYPE == Scalar::Float {
            return (f * f).fma(fit::LOG_DIRECT.at(f), addend);
        }
        let s = self.ratio();
        s.fma((s * s).fma(fit::LOG.by_estrin(s * s), -f), addend)
    }

    /// The logarithm to a base, from that of `e`, that of 2 unless it is 1, and a float's `series`.
    /// The largest product in that of `1 + f` is not rounded by itself.
    #[inline(always)]
    fn in_base(self, of_2: Option<Constant>, of_e: Constant, series: Polynomial) -> F {
        let (Self { k, f, .. }, Words { hi, lo, .. }) = (self, of_e.of::<F>());
        let of_2 = of_2.map(Constant::of::<F>);
        if F::tier() < Tier::Precise {
            // The natural series, which sets no order apart.
            return self.plus_excess(f).fma(hi, k * of_2.map_or(1.0, |words| words.hi));
        }
        let small = of_2.map_or((-0.0).into(), |words| k * words.lo);
        let part = if F::TYPE == Scalar::Float {
            let (second, rest) = series.apart_at(f);
            let slope = f.fma(second, hi);
            let lost = f.fma(second, F::from(hi) - slope + lo);
            f.fma(slope, f.fma((f * f).fma(rest, lost), small))
        } else {
            let (leading, (third, rest)) =
                (DoubleWord::ordered_fma(f, f * 0.5, -f), self.third_order());
            leading.hi.fma(hi, third.fma(rest, leading.lo).fma(hi, leading.hi.fma(lo, small)))
        };
        k.fma(of_2.map_or(1.0, |words| words.hi), part)
    }
}

/// For a positive, normal `x`.
#[inline(always)]
pub fn reduce<F: Float>(x: F) -> Reduced<F> {
    if F::TYPE == Scalar::Double {
        // AVX2 has no arithmetic shift for those.
        return reduce_bits(x.to_bits(), F::int(F::EMAX));
    }
    let offset = x.to_bits() - F::from(FRAC_1_SQRT_2).to_bits();
    let mantissa = F::from_bits(x.to_bits() - (offset & !F::MANTISSA_MASK));
    Reduced::new(F::from_small_int(offset >> F::MANTISSA_BITS), mantissa)
}

/// For the bits of one, whose exponent field has this `bias`.
#[inline(always)]
fn reduce_bits<F: Float>(bits: F::Int, bias: F::Int) -> Reduced<F> {
    // With this offset, mantissas from sqrt(2) up carry into the exponent field.
    let lowest = F::from(FRAC_1_SQRT_2).to_bits();
    let bits = bits + (F::from(1.0).to_bits() - lowest);
    let k = F::from_small_int(bits.shr_unsigned(F::MANTISSA_BITS) - bias);
    Reduced::new(k, F::from_bits((bits & F::MANTISSA_MASK) + lowest))
}

/// For the magnitude of any finite, non-zero `x`.
pub fn reduce_any<F: Float>(x: F) -> Reduced<F> {
    if F::can(Ability::ScalarLanes) {
        let (bits, bias) = x.normal_bits();
        return reduce_bits(bits, bias);
    }
    let (mantissa, exponent) = x.split_exponent();
    reduce(mantissa).times_pow2(F::from_small_int(exponent))
}

pub fn natural<F: Float>(reduced: Reduced<F>) -> F {
    natural_plus(reduced, None)
}

#[inline(always)]
fn natural_plus<F: Float>(reduced: Reduced<F>, small: Option<F>) -> F {
    let (Reduced { k, f, .. }, ln_2) = (reduced, fit::LN_2.of::<F>());
    if F::tier() < Tier::Precise {
        // Another series, which does not set `f^2/2` apart.
        let leading = k.fma(LN_2, f);
        return small.map_or_else(
            || reduced.plus_excess(leading),
            |small| leading + reduced.plus_excess(small),
        );
    }
    let ((third, series), small) = (reduced.third_order(), small.unwrap_or((-0.0).into()));
    k.fma(ln_2.hi, f + (f * 0.5).fma(-f, third.fma(series, k.fma(ln_2.lo, small))))
}

/// `log(1 + x)`, for `x` above -1 and below `2^(EMAX - 2)`.
#[inline(always)]
pub fn log1p_wide<F: Float>(x: DoubleWord<F>) -> F {
    let (reduced, small) = reduce_one_plus(x);
    natural_plus(reduced, Some(small))
}

/// That of `y`, but where `huge` is set `log(x * 2^n)` for a finite `x`, from one series.
pub fn log1p_or_log<F: Float>(y: DoubleWord<F>, huge: F::Mask, x: F, n: f64) -> F {
    let (Reduced { f, .. }, small) = reduce_one_plus(y);
    let whole = reduce(huge.select(x, y.hi + 1.0));
    let (k, f) = huge.select((whole.k + n, whole.f), (whole.k, f));
    let reduced = Reduced { k, f, ..whole };
    if F::tier() < Tier::Precise {
        // Without a small term that series takes in the leading one.
        let leading = k.fma(LN_2, f);
        let (outer, inner) = huge.select((F::from(-0.0), leading), (leading, small));
        return outer + reduced.plus_excess(inner);
    }
    natural_plus(reduced, Some(huge.select(F::from(-0.0), small)))
}

/// `1 + x`, and what its `f` leaves out of the logarithm.
#[inline(always)]
fn reduce_one_plus<F: Float>(x: DoubleWord<F>) -> (Reduced<F>, F) {
    // f = (1 + x) / 2^k - 1 comes straight from x, since 1 + x is rounded.
    let sum = x.hi + 1.0;
    let offset = sum.to_bits() + (F::from(1.0).to_bits() - F::from(FRAC_1_SQRT_2).to_bits());
    let scale = F::from_bits(F::from(1.0).to_bits() * 2 - (offset & F::EXPONENT_MASK));
    let f = x.hi.fma(scale, scale - 1.0);
    let lost = x.lo.fma(scale, x.hi.fma(scale, scale - 1.0 - f));

    // What f lacks enters through the derivative, 1 - f + f^2 - ...
    (Reduced { f, ..reduce(sum) }, lost.fma(f.fma(f, -f), lost))
}

/// The natural logarithm with a dozen bits to spare, for the gamma functions and others whose
/// terms cancel.
///
/// With `t = f / (1 + f/2)`, `log(1 + f) = 2 atanh(t/2) = t + t^3 (1/12 + t^2 P(t^2))`.
#[inline(always)]
pub fn log_wide<F: Float>(Reduced { k, f, mantissa }: Reduced<F>) -> DoubleWord<F> {
    let (half, inverse) = (f * 0.5, mantissa.fma(0.5, 0.5).moderate_reciprocal());
    let t = f * inverse;
    let square = DoubleWord::product(t, t);
    let z = square.hi;

    // What t lacks of the quotient enters through the derivative, 1 + z/4 + z^2/16 + ...
    let t_error = t.fma(-half, f - t) * inverse;
    let correction = (t_error * z).fma(z.fma(0.0625, 0.25), t_error);

    let twelfth = fit::ONE_TWELFTH.of::<F>();
    let series = DoubleWord::ordered_fma(twelfth.hi.into(), z, fit::LOG_WIDE.at(z));
    let mantissa = (square * t).mul_add_to(series.plus_small(twelfth.lo), t);

    // k ln 2 less the sum is exact: it is below 1/2, and a multiple of the ULP of ln 2.
    let ln_2 = fit::LN_2.of::<F>();
    let hi = k.fma(ln_2.hi, mantissa.hi);
    let lost = k.fma(ln_2.hi, -hi) + mantissa.hi;
    DoubleWord::new(hi, lost + (mantissa.lo + k.fma(ln_2.lo, correction)))
}

/// [`log_wide`] of `|x|`, where zero gives minus infinity.
pub fn log_of_any<F: Float>(x: F) -> DoubleWord<F> {
    or_special(x, log_wide(reduce_any(x)))
}

/// The logarithm of `|x|`, from that which is `usual` for a finite one that is not zero.
pub fn or_special<F: Float>(x: F, usual: DoubleWord<F>) -> DoubleWord<F> {
    x.is_finite_nonzero().select(usual, x.eq(0.0).select(F::from(f64::NEG_INFINITY), x.abs()))
}
