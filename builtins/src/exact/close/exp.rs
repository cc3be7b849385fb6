//! The exponentials and the hyperbolic functions, from a table of `2^(j/N)`.

use core::f64::consts::LN_2;

use gentype::{DoubleWord, Float, Int, PerFormat, Scalar, Table, Value};

use super::trig::from_node;
use super::{Close, bit};
use crate::fit;

/// The table has so many nodes for each octave.
const NODES: PerFormat<f64> = PerFormat { float: Table::SHORT as f64, double: 256.0 };

/// Beyond this the exponential of a double is out of range, whatever it is multiplied by.
const FAR: f64 = 1150.0 * LN_2;

/// `x = steps ln(2) / NODES + r + rest`, where `r` is exact and `rest` is far smaller.
#[inline(always)]
fn reduce<F: Float>(x: DoubleWord<F>) -> (F::Int, F, impl Fn(F) -> F) {
    let (ln_2, nodes) = (fit::LN_2.of::<F>(), NODES.of::<F>());
    let (n, steps) = x.hi.round_product(nodes / ln_2.hi);
    // Anything that is as small can be added to the rest for free.
    (steps, n.fma(-ln_2.hi / nodes, x.hi), move |more| n.fma(-ln_2.lo / nodes, x.lo + more))
}

/// `2^(steps / NODES) = 2^k t (1 + small)`, as `t`, `small` and `k`.
#[inline(always)]
fn node<F: Float>(steps: F::Int) -> (F, F, F::Int) {
    let nodes = NODES.of::<F>() as i64;
    let places = i64::from(nodes.ilog2());
    if F::TYPE == Scalar::Float {
        let row = fit::EXP_NODES.short_row::<F>(steps);
        return (row(0), row(1), steps >> places);
    }
    let (row, bias) = (fit::EXP_NODES.row::<F>(steps & (nodes - 1)), 2 * F::EMAX + 2);
    // AVX2 cannot shift a negative long.
    (row(0), row(1), (steps + bias * nodes).shr_unsigned(places) - bias)
}

/// `e^x`, for a second word below `2^-30`. A double's must be within [`FAR`].
///
/// Error: `r^2 / 2` is below `2^-20` (float `2^-10`), and has five roundings.
#[inline(always)]
pub(super) fn exponential<F: Float>(x: DoubleWord<F>) -> Close<F> {
    let (steps, r, rest) = reduce(x);
    let (t, small, k) = node::<F>(steps);
    let rest = rest(small);
    let whole = r + rest;
    let z = whole * whole;
    let tail = z.fma(fit::EXP_CLOSE.by_pairs(whole), rest);
    let linear = DoubleWord::ordered_fma(t, t, r);
    let y = DoubleWord::new(linear.hi, t.fma(tail, linear.lo));
    match F::TYPE {
        // So many floats are in doubt that it pays to follow the size of that term.
        Scalar::Float => Close::new(y, bit(22)).beside(t.fma(z, bit(20))).scaled(k),
        _ => Close::new(y, bit(69)).scaled(k),
    }
}

/// `e^x`, where the second word may be anything if the first is out of range.
#[inline(always)]
pub(super) fn exponential_of_any<F: Float>(x: DoubleWord<F>) -> Close<F> {
    exponential(DoubleWord::new(x.hi.confine(-FAR, FAR), x.lo.confine(-bit(30), bit(30))))
}

/// `e^(x log)`, where the base has this `log`, and a step of `x` by an `octave` doubles the result.
#[inline(always)]
fn in_base<F: Float>(x: F, octave: f64, times_log: impl FnOnce(F) -> DoubleWord<F>) -> Close<F> {
    if F::TYPE == Scalar::Float {
        return exponential(times_log(x)).only_if(!x.is_beyond((-F::EMIN - 1) as f64 * octave));
    }
    exponential(times_log(x.confine(-FAR / LN_2 * octave, FAR / LN_2 * octave)))
}

#[inline(always)]
pub fn exp<F: Float>(x: F) -> Close<F> {
    in_base(x, LN_2, DoubleWord::from)
}

#[inline(always)]
pub fn exp2<F: Float>(x: F) -> Close<F> {
    in_base(x, 1.0, |x| fit::LN_2.double_word() * x)
}

#[inline(always)]
pub fn exp10<F: Float>(x: F) -> Close<F> {
    in_base(x, core::f64::consts::LOG10_2, |x| fit::LN_10.double_word() * x)
}

/// Further down, `e^x` is far below every bound beside 1.
const NEGLIGIBLE: f64 = -80.0 * LN_2;

/// `(e^x - 1) 2^-k`, `2^-k` and `k`.
///
/// Error: the third order is below `2^-31`, and the result at least `2^-9.5` unless the node is 1.
#[inline(always)]
fn excess<F: Float>(x: F) -> (DoubleWord<F>, F, F::Int) {
    let (steps, r, rest) = reduce(x.into());
    let (t, small, k) = node::<F>(steps);
    let DoubleWord { hi: r, lo: error } = DoubleWord::ordered_sum(r, rest(small));
    let leading = DoubleWord::ordered_fma(r, r * 0.5, r);
    let lo = (r * r * r).fma(fit::EXPM1_CLOSE.by_pairs(r), error.fma(r, error) + leading.lo);
    let unit = F::pow2(-k.at_most(-F::EMIN));
    let base = DoubleWord::sum(t, -unit);
    (DoubleWord::ordered_fma(base.hi, t, leading.hi).plus_small(t.fma(lo, base.lo)), unit, k)
}

#[inline(always)]
pub fn expm1<F: Float>(x: F) -> Close<F> {
    let (y, _, k) = excess(x.confine(NEGLIGIBLE, FAR));
    Close::new(y, bit(70)).scaled(k).only_if(x.ne(0.0))
}

/// `m / (m + 2)` for `m = e^(2x) - 1`.
#[inline(always)]
pub fn tanh<F: Float>(x: F) -> Close<F> {
    let (m, unit, _) = excess((x.abs() * 2.0).at_most(-NEGLIGIBLE));
    let m = m.normalize();
    Close::new(m.moderate_quotient(m + unit * 2.0), bit(70)).signed(x.to_bits())
}

/// With `choose` of the hyperbolic sine and cosine at the nearest node: the function, and its slope.
#[inline(always)]
fn hyperbolic<F: Float>(
    x: F,
    choose: impl FnOnce(DoubleWord<F>, DoubleWord<F>) -> (DoubleWord<F>, DoubleWord<F>),
) -> Close<F> {
    let (steps, r, rest) = reduce(x.abs().at_most(FAR).into());
    let ((up, more_up, k), (down, more_down, fall)) = (node::<F>(steps), node::<F>(-steps));
    // Both are halves, in units of 2^k.
    let (up, down) = (up * 0.5, down * F::pow2((fall - k - 1).at_least(-2 * F::DIGITS)));
    let (more_up, more_down) = (up * more_up, down * more_down);
    let sinh = DoubleWord::ordered_sum(up, -down).plus_small(more_up - more_down).normalize();
    let cosh = DoubleWord::ordered_sum(up, down).plus_small(more_up + more_down);
    let (y, _) = from_node(choose(sinh, cosh), DoubleWord::new(r, rest((-0.0).into())), 1.0);
    Close::new(y, bit(69)).scaled(k)
}

#[inline(always)]
pub fn sinh<F: Float>(x: F) -> Close<F> {
    hyperbolic(x, |sinh, cosh| (sinh, cosh)).signed(x.to_bits())
}

#[inline(always)]
pub fn cosh<F: Float>(x: F) -> Close<F> {
    hyperbolic(x, |sinh, cosh| (cosh, sinh))
}
