//! The exponentials and the hyperbolic functions, from a table of `2^(j/N)`.

use core::f64::consts::{LN_2, LN_10, LOG10_2};

use gentype::{DoubleWord, Float, Int, PerFormat, Scalar, Table, Value};

use super::trig::from_node;
use super::{Close, bit, node};
use crate::fit;

/// The table has so many nodes for each octave.
const NODES: PerFormat<f64> = PerFormat { float: Table::SHORT as f64, double: 256.0 };

/// Beyond this the exponential of a double is out of range, whatever it is multiplied by.
const FAR: f64 = 1150.0 * LN_2;

/// The nearest `steps`, where so many `NODES` make an `octave`; their number; and what the first word
/// of their length leaves of `x`, which is exact.
#[inline(always)]
fn in_steps<F: Float>(x: F, octave: f64) -> (F::Int, F, F) {
    let (n, steps) = x.round_product(NODES.of::<F>() / octave);
    (steps, n, n.fma(-octave / NODES.of::<F>(), x))
}

/// `x = steps ln(2) / NODES + r + rest`, where the `rest` is far smaller. It is a function, so that
/// its last step can take in something more.
#[inline(always)]
fn reduce<F: Float>(x: DoubleWord<F>) -> (F::Int, F, impl FnOnce(F) -> F) {
    let ln_2 = fit::LN_2.of::<F>();
    let (steps, n, r) = in_steps(x.hi, ln_2.hi);
    (steps, r, move |more| n.fma(-ln_2.lo / NODES.of::<F>(), x.lo + more))
}

/// `2^(steps / NODES) = 2^k t (1 + small)`, as `t`, `small` and `k`.
#[inline(always)]
fn power_of_two<F: Float>(steps: F::Int) -> (F, F, F::Int) {
    let (nodes, row) = (NODES.of::<F>() as i64, node(fit::EXP_NODES, steps));
    // AVX2 cannot shift a negative long.
    let bias = 2 * F::EMAX + 2;
    (row(0), row(1), (steps + bias * nodes).shr_unsigned(i64::from(nodes.ilog2())) - bias)
}

/// `2^(steps / NODES) e^(r + rest) = 2^k t (1 + e)`, as `t`, `e` and `k`.
///
/// Error: the third order is below `2^-31` (float `2^-16`). It is rounded, and lacks the `rest`.
#[inline(always)]
fn above_node<F: Float>(
    (steps, r, rest): (F::Int, F, impl FnOnce(F) -> F),
) -> (F, DoubleWord<F>, F::Int) {
    let (t, small, k) = power_of_two::<F>(steps);
    let (leading, rest) = (DoubleWord::ordered_fma(r, r * 0.5, r), rest(small));
    let lo = (r * r * r).fma(fit::EXP_CLOSE.by_pairs(r), rest.fma(leading.hi, rest) + leading.lo);
    (t, DoubleWord::new(leading.hi, lo), k)
}

#[inline(always)]
fn of_reduced<F: Float>(reduced: (F::Int, F, impl FnOnce(F) -> F)) -> Close<F> {
    let (t, e, k) = above_node(reduced);
    let linear = DoubleWord::ordered_fma(t, t, e.hi);
    let y = DoubleWord::new(linear.hi, t.fma(e.lo, linear.lo));
    Close::new(y, PerFormat { float: bit(36), double: bit(71) }.of::<F>())
        .beside(1.0.into())
        .scaled(k)
}

/// `e^x`, where a double's `x` is within [`FAR`] and has a second word below `2^-42`.
#[inline(always)]
pub(super) fn exponential<F: Float>(x: DoubleWord<F>) -> Close<F> {
    of_reduced(reduce(x))
}

/// `e^x`, where the second word may be anything if the first is out of range.
#[inline(always)]
pub(super) fn exponential_of_any<F: Float>(x: DoubleWord<F>) -> Close<F> {
    exponential(DoubleWord::new(x.hi.confine(-FAR, FAR), x.lo.confine(-bit(30), bit(30))))
}

/// The power by `x` of a base for which an `octave` of `x` doubles the result.
#[inline(always)]
fn in_base<F: Float>(x: F, octave: f64, power: impl FnOnce(F) -> Close<F>) -> Close<F> {
    match F::TYPE {
        Scalar::Float => power(x).only_if(x.abs().lt((-F::EMIN - 1) as f64 * octave)),
        _ => power(x.confine(-FAR / LN_2 * octave, FAR / LN_2 * octave)),
    }
}

#[inline(always)]
pub fn exp<F: Float>(x: F) -> Close<F> {
    in_base(
        x,
        LN_2,
        #[inline(always)]
        |x| exponential(x.into()),
    )
}

#[inline(always)]
pub fn exp2<F: Float>(x: F) -> Close<F> {
    in_base(
        x,
        1.0,
        #[inline(always)]
        |x| {
            let ((steps, _, d), ln_2) = (in_steps(x, 1.0), fit::LN_2.of::<F>());
            let r = DoubleWord::product(d, ln_2.hi.into());
            of_reduced((steps, r.hi, |more| d.fma(ln_2.lo, more) + r.lo))
        },
    )
}

#[inline(always)]
pub fn exp10<F: Float>(x: F) -> Close<F> {
    in_base(
        x,
        LOG10_2,
        #[inline(always)]
        |x| {
            let (octave, ln_10) = (fit::LOG10_2.of::<F>(), fit::LN_10.of::<F>());
            let (steps, n, d) = in_steps(x, octave.hi);
            let small = d.fma(ln_10.lo, n * (-octave.lo * LN_10 / NODES.of::<F>()));
            let r = d.fma(ln_10.hi, small);
            of_reduced((steps, r, |more| d.fma(ln_10.hi, -r) + (small + more)))
        },
    )
}

/// Further down, `e^x` is far below every bound beside 1.
const NEGLIGIBLE: f64 = -80.0 * LN_2;

/// `(e^x - 1) 2^-k`, `2^-k` and `k`. The result is at least half a step unless the node is 1.
#[inline(always)]
fn excess<F: Float>(x: F) -> (DoubleWord<F>, F, F::Int) {
    let (t, e, k) = above_node(reduce(x.into()));
    let unit = F::pow2(-k.at_most(-F::EMIN));
    let base = DoubleWord::sum(t, -unit);
    (DoubleWord::ordered_fma(base.hi, t, e.hi).plus_small(t.fma(e.lo, base.lo)), unit, k)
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
    let ((up, more_up, k), (down, more_down, fall)) =
        (power_of_two::<F>(steps), power_of_two::<F>(-steps));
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
