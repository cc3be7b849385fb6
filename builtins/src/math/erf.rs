//! The error functions.

use gentype::{
    DoubleWord, Float, Mask, Multiword, PerFormat, PerTier, Polynomial, Scalar, Tier, cold, gentype,
};

use super::exp::{exp2_unscaled, times_exp};
use crate::fit;

gentype! {
    /// The error function of `x`.
    fn erf(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [-4.0..4.0],
        thresholds: [0.5 / STEPS, 1.5 / STEPS, 0.477, SPLIT, SATURATION.float, SATURATION.double],
    }

    /// One less the error function of `x`.
    fn erfc(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [-2.0..9.0],
        // The first and the last step of the table; then where results turn subnormal and vanish.
        thresholds: [0.5 / STEPS, LAST_NODE, 9.1945, 10.0542, 26.543, 27.226],
    }
}

/// Here `erfc` is about 1/4, so that from here on its rounding errors count only a quarter.
const SPLIT: f64 = 13.0 / 16.0;
/// From here on `erf` rounds to 1.
const SATURATION: PerFormat<f64> = PerFormat { float: 4.0, double: 6.0 };

/// The table has so many nodes for each unit.
const STEPS: f64 = 64.0;
/// Its last node, where `erfc` of a float has rounded to 0.
const LAST_NODE: f64 = 10.25;
/// The factor that undoes its scaling.
const TABLE_UNIT: PerFormat<f64> = PerFormat { float: 1.0 / (1_u128 << 64) as f64, double: 1.0 };
/// From here on `erfc` rounds to 0.
pub const UNDERFLOW: PerFormat<f64> = PerFormat { float: LAST_NODE, double: 27.5 };

/// A double's polynomials would take twice as long as the table. For a float the spec tier can
/// afford another algorithm: `t / sqrt(1 + t^2)`, where `t` is one polynomial.
#[inline(always)]
pub fn erf<F: Float>(x: F) -> F {
    if F::TYPE == Scalar::Float && F::tier() < Tier::Precise {
        // Beyond its interval that grows on, until the 1 is lost.
        let x = x.confine(-2.0 * SATURATION.float, 2.0 * SATURATION.float);
        let t = x * fit::ERF_SPEC.at(x * x);
        return t.moderate_quotient(t.fma(t, 1.0).moderate_sqrt());
    }
    let a = x.abs().at_most(SATURATION.of::<F>());
    if F::TYPE == Scalar::Float { erf_by_polynomials(a) } else { erf_by_table(a) }
        .flip_sign(x.to_bits())
}

/// A series for small `a`, and `1 - erfc(a)` for the others, with `log2(erfc)` as a polynomial.
///
/// Error: the last rounding 0.5, those of the logarithm and its exponential 0.41, and the fits
/// 0.05. The sum is 0.96.
#[inline(always)]
fn erf_by_polynomials<F: Float>(a: F) -> F {
    let small = a.fma(fit::ERF_SMALL.at(a * a), a);
    let (mantissa, exponent) = exp2_unscaled(fit::ERF_LARGE.at(a - SPLIT));
    a.gt(SPLIT).select(mantissa.scale_normal(exponent).fma(-0.25, 1.0), small)
}

/// Error: the last rounding 0.5, and the slope's single word 0.32, so 0.82. Near underflow it is
/// 0.88.
#[inline(always)]
fn erf_by_table<F: Float>(a: F) -> F {
    let means = [fit::ERF_MEAN_0, fit::ERF_MEAN_1, fit::ERF_MEAN_2, fit::ERF_MEAN_3];
    let Step { erfc, slope, d, excess } = Step::to(a, SATURATION.of::<F>(), means);
    let node = Multiword::ordered_sum(1.0.into(), -erfc.hi).plus_small(-erfc.lo);
    let linear = Multiword::ordered_fma(node.hi(), slope, d).correct(|lo| lo + node.lo());
    linear.plus_small_product(slope * d, excess).round()
}

/// For negative `x`, `erfc(x) = 2 - erfc(-x)`.
///
/// Error: the last rounding 0.5, those of the step 0.26 (double 0.23), and the slope's single word
/// and the fits 0.02 (0.15). The sum is 0.78 (0.88), and 0.91 for a subnormal float.
#[inline(always)]
pub fn erfc<F: Float>(x: F) -> F {
    let means = [fit::ERFC_MEAN_0, fit::ERFC_MEAN_1, fit::ERFC_MEAN_2, fit::ERFC_MEAN_3];
    let Step { erfc, slope, d, excess } = Step::to(x.abs().at_most(LAST_NODE), LAST_NODE, means);
    let mean = d.fma(excess, d);
    let tail = Multiword::truncated(erfc).plus_small_product(slope, -mean).round();
    let unit = F::from(TABLE_UNIT.of::<F>()).with_sign_of(x);
    let result = tail.fma(unit, x.sign_bit().select(F::from(2.0), 0.0));
    match UNDERFLOW.of::<F>() > LAST_NODE {
        true => x.gt(LAST_NODE).rarely(|| cold!(erfc_beyond_table(x)), result),
        false => result,
    }
}

fn erfc_beyond_table<F: Float>(x: F) -> F {
    let a = x.at_most(UNDERFLOW.of::<F>());
    times_exp(erfcx_wide(a.into()), DoubleWord::product(-a, a))
}

/// From the nearest node `r`: `erfc(r + d) = erfc - slope d (1 + excess)`.
struct Step<F> {
    erfc: DoubleWord<F>,
    slope: F,
    d: F,
    excess: F,
}

impl<F: Float> Step<F> {
    /// On the way the slope changes by the factor `e^(-2ut - zt^2)`, where `u = r d`, `z = d^2`
    /// and `t` goes from 0 to 1. The polynomials give its mean, by powers of `z`.
    #[inline(always)]
    fn to(a: F, greatest: f64, means: [PerTier<Polynomial>; 4]) -> Self {
        let (r, index) = nearest_node(a, greatest);
        let (row, d) = (fit::ERFC_NODES.row::<F>(index), a - r);
        let excess = mean_excess(means, r * d, d * d);
        Self { erfc: DoubleWord::new(row(0), row(1)), slope: row(2), d, excess }
    }
}

/// The multiple of `1 / STEPS` nearest to `a`, and its row in the table. Keeping only the bits that
/// the `greatest` has may spare the table its own limit.
#[inline(always)]
fn nearest_node<F: Float>(a: F, greatest: f64) -> (F, F::Int) {
    let rounder = F::from(F::ROUNDER / STEPS);
    let sum = a + rounder;
    (sum - rounder, sum.to_bits() & (((greatest * STEPS) as u64).next_power_of_two() as i64 - 1))
}

/// The mean of `e^(-2ut - zt^2)` less 1, as `u P0(u) + z (P1(u) + z (P2(u) + z P3(u)))`.
#[inline(always)]
fn mean_excess<F: Float>([p0, p1, p2, p3]: [PerTier<Polynomial>; 4], u: F, z: F) -> F {
    let series = match p2.of::<F>().of::<F>().is_empty() {
        true => p1.at(u),
        false => p3.at(u).fma(z, p2.at(u)).fma(z, p1.at(u)),
    };
    series.fma(z, u * p0.at(u))
}

/// `e^(a^2) erfc(a) = P(t) / (a + 2)`, where `t = (a - 2) / (a + 2)` maps the whole half line to the
/// range of one polynomial. The reciprocal of `a + 2` must be far from underflow.
pub fn erfcx_wide<F: Float>(a: DoubleWord<F>) -> DoubleWord<F> {
    let inverse = DoubleWord::from(F::from(1.0)).moderate_quotient(a + F::from(2.0));
    let t = inverse.scale(-4.0) + F::from(1.0);
    fit::ERFCX.at(t) * inverse
}
