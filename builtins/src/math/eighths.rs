//! Exponentials and logarithms in steps of an eighth of an octave, from tables that fit registers.

use core::f64::consts::LOG2_E;

use gentype::{DoubleWord, Float, Int, Polynomial, Scalar, Table, Tier};

use crate::fit;

/// The bits that tell the eighths apart.
const PLACES: i64 = 3;

/// A number of octaves, rounded to a multiple of 1/8.
#[derive(Clone, Copy)]
pub struct Eighths<F>(F);

impl<F: Float> Eighths<F> {
    /// Adding it rounds to an eighth, and leaves their number in the low bits of the sum.
    const ROUNDER: f64 = F::ROUNDER / (1 << PLACES) as f64;

    #[inline(always)]
    pub fn nearest(octaves: F) -> Self {
        Self(octaves + Self::ROUNDER)
    }

    /// Those of `x`, and the rest of `x`. The first word of that is exact: it is small, and a
    /// multiple of the ULP of `x` or of an eighth of that of `octave`.
    #[inline(always)]
    pub fn reduce(x: F, octave: DoubleWord<F>, per_unit: f64) -> (Self, F) {
        let steps = Self(x.fma(per_unit, Self::ROUNDER));
        (steps, steps.value().fma(-octave.lo, steps.value().fma(-octave.hi, x)))
    }

    #[inline(always)]
    pub fn value(self) -> F {
        self.0 - Self::ROUNDER
    }

    /// The whole octaves, rounded down. The sum is positive, and AVX2 cannot shift a negative long.
    #[inline(always)]
    pub fn octaves(self) -> F::Int {
        let whole = |sum: F| sum.to_bits().shr_unsigned(PLACES);
        whole(self.0) - whole(Self::ROUNDER.into())
    }

    /// The row of the eighths beyond those.
    #[inline(always)]
    pub fn row(self, table: Table) -> impl Fn(usize) -> F + Copy {
        table.short_row(self.0.to_bits())
    }

    /// `m` and `k`, where `m 2^k` is 2 to this power times what the `series` stands for at `r`.
    ///
    /// Error: the last rounding 0.5, the table 0.11 (double 0.06), the roundings of `r` and in the
    /// series 0.2 (0.1), and the fit 0.02 (0.03). The sum is 0.83 (0.69).
    #[inline(always)]
    pub fn power(self, series: Polynomial, r: F) -> (F, F::Int) {
        let excess = if F::TYPE == Scalar::Float { series.at(r) } else { series.by_pairs(r) };
        let node = self.row(fit::EIGHTHS)(0);
        (node.fma(excess, node), self.octaves())
    }
}

/// `m` and `k`, where `e^x = m 2^k`. The second word of `x` may be up to 0.021 (double 0.00015).
///
/// Error: that of [`Eighths::power`].
#[inline(always)]
pub fn exp<F: Float>(x: DoubleWord<F>) -> (F, F::Int) {
    let (ln_2, steps) = (fit::LN_2.of::<F>(), Eighths(x.hi.fma(LOG2_E, Eighths::<F>::ROUNDER)));
    let r = steps.value().fma(-ln_2.hi, x.hi) + steps.value().fma(-ln_2.lo, x.lo);
    steps.power(fit::EXP_EIGHTH.of::<F>(), r)
}

/// The natural logarithm of the positive, normal number with these `bits`, whose exponent field has
/// this `bias`.
///
/// With `c` for that number rounded to four digits and `t = 2 (x - c) / (x + c)`, it is
/// `log c + t + t^3 P(t^2)`. The table has what `log c` differs from its number of eighths.
///
/// Error: the two roundings of `t^3`. At `t = 1/20` they make a relative one of `0.0004 * 2^-DIGITS`.
#[inline(always)]
pub fn log<F: Float>(bits: F::Int, bias: F::Int) -> DoubleWord<F> {
    let dropped = F::MANTISSA_BITS - PLACES;
    let rounded = bits + (1 << (dropped - 1));
    let count = rounded.shr_unsigned(dropped);
    let (n, row) =
        (F::from_small_int(count - (bias << PLACES)), fit::LOG_EIGHTHS.short_row::<F>(count));

    // Both are scaled so that `c` is from 1 to 15/8.
    let mantissa = (rounded & F::MANTISSA_MASK) | F::from(1.0).to_bits();
    let c = F::from_bits(mantissa & (-1 << dropped));
    let f = F::from_bits(mantissa - (1 << (dropped - 1))) - c;
    let half = f * 0.5;
    let inverse = (c + half).moderate_reciprocal();
    let t = f * inverse;
    let (z, residual) = (t * t, t.fma(-half, t.fma(-c, f)));
    // What t lacks of the quotient enters through the derivative, 1 + z/4 + ...
    let slope = if F::tier() < Tier::Precise { inverse } else { inverse * z.fma(0.25, 1.0) };

    // The first words are so short that their sum is exact. It is zero or outweighs t.
    let step = fit::LN_2_EIGHTH.of::<F>();
    let linear = DoubleWord::ordered_sum(n.fma(step.hi, row(0)), t);
    let (third, higher) = fit::LOG_EIGHTH.hi.apart_at(z);
    let cubic = DoubleWord::ordered_fma(linear.hi, t * z, third);
    let small = residual.fma(slope, n.fma(step.lo, row(1)) + linear.lo);
    let rest = higher.fma(z, fit::LOG_EIGHTH.lo.of::<F>()[0]);
    DoubleWord::new(cubic.hi, (t * z).fma(rest, small + cubic.lo))
}
