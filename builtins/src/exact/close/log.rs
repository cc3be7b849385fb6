//! The logarithms and what is made of them: the inverse hyperbolic functions, and the powers.

use gentype::{Direction, DoubleWord, Float, Int, Mask, Of, PerFormat, Scalar, Value};

use super::exp::exponential_of_any;
use super::{Close, bit, node};
use crate::fit;

/// The bits of a mantissa that choose its row, and the row in whose middle 1 is. The first then
/// begins at about `sqrt(1/2)`.
const ROWS: PerFormat<(i64, i64)> = PerFormat { float: (3, 4), double: (8, 150) };

/// A positive, normal number as `2^k (1 + r) / inverse`.
struct Reduced<F: Float> {
    k: F::Int,
    /// It has so few digits that `r`, which is below `2^-8.4` (float `2^-3.8`), is exact.
    inverse: F,
    r: F,
    /// `log(2^k / inverse)`, whose first word is exact.
    base: DoubleWord<F>,
}

#[inline(always)]
fn reduce<F: Float>(x: F) -> Reduced<F> {
    let (places, one) = ROWS.of::<F>();
    let dropped = F::MANTISSA_BITS - places;
    let shifted = x.to_bits() + ((2 * one + 1) << (dropped - 1));
    let row = node(fit::LOG_NODES, shifted.shr_unsigned(dropped));
    let k = shifted.shr_unsigned(F::MANTISSA_BITS) - F::EMAX;
    let mantissa =
        F::from_bits(x.to_bits() + F::from(1.0).to_bits() - (shifted & F::EXPONENT_MASK));
    let (n, ln_2) = (F::from_small_int(k), fit::LN_2_SHORT.of::<F>());
    let base = DoubleWord::new(n.fma(ln_2.hi, row(1)), n.fma(ln_2.lo, row(2)));
    Reduced { k, inverse: row(0), r: mantissa.fma(row(0), -1.0), base }
}

/// `base + log(1 + r)`, and `r^3`.
///
/// Error: the roundings of the third order, which is below `2^-18.4` of a double's result.
#[inline(always)]
fn series<F: Float>(base: DoubleWord<F>, r: F) -> (DoubleWord<F>, F) {
    let (leading, cube) = (DoubleWord::ordered_fma(r, r * -0.5, r), r * r * r);
    let sum = DoubleWord::ordered_sum(base.hi, leading.hi).plus_small(base.lo + leading.lo);
    (DoubleWord::new(sum.hi, cube.fma(fit::LOG_CLOSE.by_pairs(r), sum.lo)), cube)
}

/// The bound for what [`series`] gives. A float's third order is too large to take at its worst.
#[inline(always)]
fn bounded<F: Float>((y, cube): (DoubleWord<F>, F)) -> Close<F> {
    match F::TYPE {
        Scalar::Float => Close::new(y, bit(22)).beside(y.hi.abs().fma(bit(14), cube.abs())),
        _ => Close::new(y, bit(68)),
    }
}

#[inline(always)]
fn natural<F: Float>(x: F) -> (DoubleWord<F>, F) {
    let Reduced { r, base, .. } = reduce(x);
    series(base, r)
}

#[inline(always)]
pub fn log<F: Float>(x: F) -> Close<F> {
    bounded(natural(x)).only_if(x.is_positive_normal())
}

#[inline(always)]
pub fn log2<F: Float>(x: F) -> Close<F> {
    log(x).times_constant(fit::LOG2_E)
}

#[inline(always)]
pub fn log10<F: Float>(x: F) -> Close<F> {
    log(x).times_constant(fit::LOG10_E)
}

/// `log(1 + y)`, for a second word of a few ULP, or in a double below `2^-25` of the first.
#[inline(always)]
fn of_one_plus<F: Float>(y: DoubleWord<F>) -> Close<F> {
    let sum = DoubleWord::sum(y.hi, 1.0.into());
    let Reduced { k, inverse, r, base } = reduce(sum.hi);
    // Where the result is small, the slope is 1 and `r` becomes the first word of `y` again.
    let slope = inverse.scale_normal(-k);
    let DoubleWord { hi: r, lo } = DoubleWord::ordered_sum(r, sum.lo * slope);
    let lost = y.lo.fma(slope, lo);
    let y = bounded(series(base.plus_small(lost.fma(r.fma(r, -r), lost)), r));
    y.only_if(sum.hi.is_between_powers(F::EMIN, F::EMAX - 2 * F::DIGITS))
}

#[inline(always)]
pub fn log1p<F: Float>(x: F) -> Close<F> {
    of_one_plus(x.into()).only_if(x.ne(0.0))
}

/// `log(a + sqrt(a^2 + addend))`, for an `a` whose square is far from overflow.
#[inline(always)]
fn of_sum_with_root<F: Float>(a: F, addend: f64) -> Close<F> {
    let root = (DoubleWord::product(a, a) + F::from(addend)).normalize().moderate_sqrt();
    // Whichever of the two is at least 1 loses that.
    let (large, small) = if addend > 0.0 { (root.hi, a) } else { (a, root.hi) };
    let y = DoubleWord::ordered_sum(large, (-1.0).into()) + small;
    of_one_plus(y.plus_small(root.lo)).only_if(a.lt(F::pow2(F::EMAX / 2 - F::DIGITS)))
}

#[inline(always)]
pub fn asinh<F: Float>(x: F) -> Close<F> {
    of_sum_with_root(x.abs(), 1.0).signed(x.to_bits())
}

#[inline(always)]
pub fn acosh<F: Float>(x: F) -> Close<F> {
    of_sum_with_root(x, -1.0).only_if(x.ge(1.0))
}

/// `log(1 + 2a / (1 - a)) / 2`.
#[inline(always)]
pub fn atanh<F: Float>(x: F) -> Close<F> {
    let a = x.abs();
    let y = DoubleWord::from(a + a).moderate_quotient(DoubleWord::ordered_sum(1.0.into(), -a));
    of_one_plus(y).times(F::from(0.5).with_sign_of(x)).only_if(a.lt(1.0))
}

/// `e^times(log a)`, where `times` multiplies by about `y`.
///
/// Error: that of the exponential, and the roundings of the logarithm's third order times `y`.
#[inline(always)]
fn power<F: Float>(a: F, y: F, times: impl FnOnce(DoubleWord<F>) -> DoubleWord<F>) -> Close<F> {
    let (log, cube) = natural(a);
    let power = exponential_of_any(times(log.normalize()));
    power.beside((cube * y).abs().fma(bit(50) / power.error, 1.0)).only_if(a.is_positive_normal())
}

/// `a^y`. From `2^64` on, any exponent takes any other base than 1 out of range.
#[inline(always)]
fn real_power<F: Float>(a: F, y: F) -> Close<F> {
    let y = y.confine(-1.0 / bit(64), 1.0 / bit(64));
    power(a, y, |log| log * y)
}

#[inline(always)]
pub fn pow<F: Float>(x: F, y: F) -> Close<F> {
    let is_integer = |v: F| v.integer(Direction::Nearest).eq(v);
    let of_negative = || is_integer(y * 0.5).select(F::from(1.0), -1.0);
    let (is_negative, positive) = (x.lt(0.0), (F::from(1.0), x));
    let (sign, a) = is_negative.rarely(|| (of_negative(), is_integer(y).select(-x, x)), positive);
    real_power(a, y).times(sign)
}

#[inline(always)]
pub fn powr<F: Float>(x: F, y: F) -> Close<F> {
    real_power(x, y).only_if(y.is_finite())
}

/// `n` as a float, and the sign of a power of `x` by that.
#[inline(always)]
fn exponent<F: Float>(x: F, n: Of<F, i32>) -> (F, F::Int) {
    let n = n.convert::<F::Int>();
    (F::from_small_int(n), x.to_bits() & (n << (F::BITS - 1)))
}

#[inline(always)]
pub fn pown<F: Float>(x: F, n: Of<F, i32>) -> Close<F> {
    let (n, sign) = exponent(x, n);
    power(x.abs(), n, |log| log * n).signed(sign)
}

#[inline(always)]
pub fn rootn<F: Float>(x: F, n: Of<F, i32>) -> Close<F> {
    let (n, sign) = exponent(x, n);
    let root = power(x.flip_sign(sign), 1.0.into(), |log| log.moderate_quotient(n.into()));
    root.signed(sign).only_if(n.ne(0.0))
}
