//! Reduction of an angle to `q * pi/2 + r`, where `|r| <= pi/4`.

use core::f64::consts::FRAC_2_PI;

use gentype::{
    Ability, Bundle, Constant, DoubleWord, Float, Int, Mask, Of, PerFormat, Tier, Value, cold,
};

use crate::fit;

/// Up to here three words of `pi/2` leave even the smallest `r` five bits to spare.
pub const HUGE: PerFormat<f64> = PerFormat { float: 65536.0, double: (1_u64 << 35) as f64 };

/// `finish` of `r`, and of `q` modulo 4 in the low bits, for `x >= 0`. Infinity gives NaN.
#[inline(always)]
pub fn reduce_angle<F: Float, R: Bundle<Instance = F::Instance>>(
    x: F,
    finish: impl Fn((DoubleWord<F>, F::Int)) -> R + Copy,
) -> R {
    if F::can(Ability::ScalarLanes) {
        return finish(x.gt(HUGE.of::<F>()).rarely(|| reduce_huge(x), cody_waite(x)));
    }
    x.gt(HUGE.of::<F>()).rarely(move || finish(reduce_huge(x)), finish(cody_waite(x)))
}

/// The reduction of an `x` above [`HUGE`].
pub fn reduce_huge<F: Float>(x: F) -> (DoubleWord<F>, F::Int) {
    cold!(payne_hanek(x))
}

/// Subtracts `q * pi/2` a word at a time.
#[inline(always)]
fn cody_waite<F: Float>(x: F) -> (DoubleWord<F>, F::Int) {
    let half_pi = fit::HALF_PI.of::<F>();
    let (q, quadrant) = x.round_product(FRAC_2_PI);
    // Exact: it is below 1, and a multiple of half the ULP of pi/2.
    let rest = q.fma(-half_pi.hi, x);
    if F::tier() < Tier::Precise {
        // One word need not know what each step loses, so all of them are fused.
        return (less_multiple(x, q, fit::HALF_PI).into(), quadrant);
    }
    // Rounding the product first makes `rest - hi` exact, however much cancels. Adding 0 keeps it
    // so under a compiler that fuses what it can.
    let hi = rest - q.fma(half_pi.lo, 0.0);
    let lo = q.fma(-half_pi.tail, q.fma(-half_pi.lo, rest - hi));
    (DoubleWord::new(hi, lo), quadrant)
}

/// `x - q * angle` in one word, where that is at most a right angle.
pub fn less_multiple<F: Float>(x: F, q: F, angle: Constant) -> F {
    let angle = angle.of::<F>();
    q.fma(-angle.tail, q.fma(-angle.lo, q.fma(-angle.hi, x)))
}

/// Multiplies by `2/pi` in fixed point, skipping the digits that only add multiples of 4.
fn payne_hanek<F: Float>(x: F) -> (DoubleWord<F>, F::Int) {
    // x = m * 2^e, with an integer m.
    let m = (x.to_bits() & F::MANTISSA_MASK) | (1 << F::MANTISSA_BITS);
    let e = x.to_bits().shr_unsigned(F::MANTISSA_BITS) - (F::EMAX + F::MANTISSA_BITS);

    // Three words of 2^e * 2/pi, starting two bits before its point.
    let start = e + (F::BITS - 2);
    let (index, shift) = (start.shr_unsigned(i64::from(F::BITS.ilog2())), start & (F::BITS - 1));
    // One limit for all four rows spares the table its own.
    let last = fit::TWO_OVER_PI.entries.of::<F>().len() as i64 - 4;
    let index = if F::can(Ability::ScalarLanes) { index.at_most(last) } else { index };
    let words = [0, 1, 2, 3].map(|i| fit::TWO_OVER_PI.words::<F>(index + i)(0));
    let [w0, w1, w2] = [0, 1, 2].map(|i| words[i].shl_from(words[i + 1], shift));

    // The top two words of the product: q in two bits, then the fraction. Its leading zeros, at
    // most 29 for a float and 61 for a double, leave enough bits after them.
    let carried = m.mul_high_unsigned(w2);
    let low = m * w1 + carried;
    let high = m * w0 + m.mul_high_unsigned(w1) + low.lt_unsigned(carried).select(F::int(1), 0);

    // From one half up, the fraction belongs to the next quadrant, and is negative.
    let negative = (high << 2) >> (F::BITS - 1);
    let quadrant = high.shr_unsigned(F::BITS - 2) - negative;
    let fraction = from_fixed_point::<F>(((high ^ negative) << 2).shr_unsigned(2), low ^ negative);

    let r = (fraction * fit::HALF_PI.double_word()).normalize();
    let hi = x.is_finite().select(r.hi.flip_sign(negative), f64::NAN);
    (DoubleWord::new(hi, r.lo.flip_sign(negative)), quadrant)
}

/// The number whose two words these are, with two bits before the point.
fn from_fixed_point<F: Float>(high: F::Int, low: F::Int) -> DoubleWord<F> {
    // Half words convert exactly.
    let half = F::BITS / 2;
    let halves = |word: F::Int| [word.shr_unsigned(half), word & ((1 << half) - 1)];
    let digits = halves(high).into_iter().chain(halves(low)).zip(1..);
    digits.fold(DoubleWord::new(0.0.into(), 0.0), |sum, (digit, place)| {
        let digit = match F::can(Ability::ScalarLanes) {
            true => digit.convert::<Of<F, u32>>().convert(),
            false => F::from_small_int(digit),
        };
        let term = digit * F::pow2(2 - place * half);
        DoubleWord::ordered_sum(sum.hi, term).plus_small(sum.lo)
    })
}
