//! The magnitude of each function, in [`Big`] numbers, for finite arguments that are not zero and
//! are in its domain.
//!
//! Error: every series is cut below `2^-219`. An exponential loses as many bits as its argument has
//! before the point, which is at most 10, so each result has 208 good ones. The exceptions are never
//! exact: a sine next to a huge multiple of `pi` has 204, `erfc` 190, and `lgamma` next to a zero 160.

use gentype::{Bundle, Frequency::Cold, Instance, Int, Mask, Val, Value, repeat};

use super::big::{Big, Word};
use crate::fit;

fn half_pi<B: Instance>() -> Big<B> {
    Big::row(fit::BIG_CONSTANTS, 0)
}

fn ln_2<B: Instance>() -> Big<B> {
    Big::row(fit::BIG_CONSTANTS, 1)
}

fn ln_10<B: Instance>() -> Big<B> {
    Big::row(fit::BIG_CONSTANTS, 2)
}

/// `e^r - 1` and `k`, where `x = k ln 2 + r`. Beyond `2^12` every format is out of range.
fn exponential<B: Instance>(x: Big<B>) -> (Big<B>, Word<B>) {
    x.limited(12).pass_to("big_exponential", Cold, |x| {
        let (k, _) = (x * Big::row(fit::BIG_CONSTANTS, 3)).split();
        let r = x - Big::of(k) * ln_2();
        (r * r.series(fit::INVERSE_FACTORIALS, 1, 1, 40), k)
    })
}

pub fn exp<B: Instance>(x: Big<B>) -> Big<B> {
    let (excess, k) = exponential(x);
    (excess + 1).scale(k)
}

pub fn exp2<B: Instance>(x: Big<B>) -> Big<B> {
    exp(x * ln_2())
}

pub fn exp10<B: Instance>(x: Big<B>) -> Big<B> {
    exp(x * ln_10())
}

pub fn expm1<B: Instance>(x: Big<B>) -> Big<B> {
    let (excess, k) = exponential(x);
    excess.scale(k) + (Big::from(1).scale(k) - 1)
}

pub fn sinh<B: Instance>(x: Big<B>) -> Big<B> {
    let m = expm1(x.abs());
    (m + m / (m + 1)).scale(-1)
}

pub fn cosh<B: Instance>(x: Big<B>) -> Big<B> {
    (exp(x) + exp(-x)).scale(-1)
}

pub fn tanh<B: Instance>(x: Big<B>) -> Big<B> {
    let m = expm1(x.abs().scale(1));
    m / (m + 2)
}

/// `log |x|` with its sign, where the `excess` of `|x|` over 1 may have more of its digits.
fn logarithm<B: Instance>(x: Big<B>, excess: Big<B>) -> Big<B> {
    (x.abs(), excess).pass_to("big_logarithm", Cold, |(x, excess)| {
        // That puts the mantissa between sqrt(1/2) and sqrt(2).
        let k = ((x * x).exponent + 1) >> 1;
        let f = k.eq(0).select(excess, x.scale(-k) - 1);
        let s = f / (f + 2);
        let log = Big::of(k) * ln_2() + (s * (s * s).series(fit::INVERSE_ODDS, 0, 1, 43)).scale(1);
        x.is_extreme().select(Big::of(k) * Big::infinity(), log)
    })
}

pub fn log<B: Instance>(x: Big<B>) -> Big<B> {
    logarithm(x, x.abs() - 1)
}

pub fn log1p<B: Instance>(x: Big<B>) -> Big<B> {
    logarithm(x + 1, x)
}

pub fn log2<B: Instance>(x: Big<B>) -> Big<B> {
    log(x) / ln_2()
}

pub fn log10<B: Instance>(x: Big<B>) -> Big<B> {
    log(x) / ln_10()
}

pub fn asinh<B: Instance>(x: Big<B>) -> Big<B> {
    log1p(x.abs() + x * x / ((x * x + 1).sqrt() + 1))
}

pub fn acosh<B: Instance>(x: Big<B>) -> Big<B> {
    log(x + (x * x - 1).sqrt())
}

pub fn atanh<B: Instance>(x: Big<B>) -> Big<B> {
    log1p(x.abs().scale(1) / (-x.abs() + 1)).scale(-1)
}

/// Next to 1, three orders of the binomial series can cancel and leave `2^-215`, which would pass for
/// an exact result. But the excess over 1 has all its good bits there. So what they show beyond the
/// nearest multiple of `2^-54` is magnified until it counts.
pub fn pow<B: Instance>(x: Big<B>, y: Big<B>) -> Big<B> {
    let (excess, k) = exponential(log(x) * y);
    let (steps, rest) = excess.scale(54).split();
    let rest = rest.scale(-54);
    let is_real = k.eq(0) & rest.exponent.gt(excess.exponent - Big::<B>::GOOD);
    (Big::of(steps + (1 << 54)).scale(-54) + is_real.select(rest.noticeable(), rest)).scale(k)
}

pub use self::{pow as pown, pow as powr};

pub fn rootn<B: Instance>(x: Big<B>, n: Big<B>) -> Big<B> {
    exp(log(x) / n)
}

pub fn cbrt<B: Instance>(x: Big<B>) -> Big<B> {
    rootn(x, 3.into())
}

pub fn rsqrt<B: Instance>(x: Big<B>) -> Big<B> {
    x.inverse_root()
}

pub fn hypot<B: Instance>(x: Big<B>, y: Big<B>) -> Big<B> {
    (x * x + y * y).sqrt()
}

/// A number of right angles: the nearest whole one, and the rest.
type Turns<B> = (Word<B>, Big<B>);

/// Those in `|x|` radians. As in Payne and Hanek's method, only the digits of `2/pi` that do not
/// give whole turns are used. Five words leave 204 bits after the most that can cancel.
fn radians<B: Instance>(x: Big<B>) -> Turns<B> {
    x.abs().pass_to("big_right_angles", Cold, |x| {
        let (zero, (m, _)) = (Word::from(0), x.scale(-x.exponent + 52).split());
        let start = x.exponent + 10;
        let words: [_; 6] = core::array::from_fn(|at| {
            fit::TWO_OVER_PI.words::<Val<B, f64>>((start >> 6) + at as i64)(0)
        });
        let [a, b, tail @ ..]: [_; 5] =
            core::array::from_fn(|at| words[at].shl_from(words[at + 1], start & 63));

        let high = m * a + m.mul_high_unsigned(b);
        let whole = (high + (1 << 61)).shr_unsigned(62);
        let rest = Big::of(high - (whole << 62)).scale(-62)
            + Big::from_digits(zero, (-63).into(), &[m * b])
            + Big::of(m) * Big::from_digits(zero, (-127).into(), &tail);
        x.exponent.lt(0).select((x / half_pi()).split(), (whole, rest))
    })
}

/// Those in `x` half turns. From `2^60` on, a float is a whole number of turns.
fn half_turns<B: Instance>(x: Big<B>) -> Turns<B> {
    x.scale(1).limited(60).split()
}

/// The magnitude of the sine, after so many more right angles.
fn sine<B: Instance>((whole, rest): Turns<B>, more: i64) -> Big<B> {
    (rest, whole + more).pass_to("big_sine", Cold, |(rest, whole)| {
        let r = rest * half_pi();
        let series = (-(r * r)).series(fit::INVERSE_FACTORIALS, !whole & 1, 2, 26);
        whole.is_odd().select(series, series * r).abs()
    })
}

fn tangent<B: Instance>(angle: Turns<B>) -> Big<B> {
    sine(angle, 0) / sine(angle, 1)
}

pub fn sin<B: Instance>(x: Big<B>) -> Big<B> {
    sine(radians(x), 0)
}

pub fn cos<B: Instance>(x: Big<B>) -> Big<B> {
    sine(radians(x), 1)
}

pub fn tan<B: Instance>(x: Big<B>) -> Big<B> {
    tangent(radians(x))
}

pub fn sinpi<B: Instance>(x: Big<B>) -> Big<B> {
    sine(half_turns(x), 0)
}

pub fn cospi<B: Instance>(x: Big<B>) -> Big<B> {
    sine(half_turns(x), 1)
}

pub fn tanpi<B: Instance>(x: Big<B>) -> Big<B> {
    tangent(half_turns(x))
}

/// Adding the point's distance to `x` halves its angle, and three halvings make the series short.
pub fn atan2<B: Instance>(y: Big<B>, x: Big<B>) -> Big<B> {
    (y.abs(), x).pass_to("big_angle", Cold, |(y, x)| {
        let t = y / (0..3).fold(x.abs(), |x, _| x + hypot(x, y));
        // A subnormal quotient may be a tie, which the angle must be seen to fall short of.
        let z = (t * t).noticeable();
        let angle = (t * (-z).series(fit::INVERSE_ODDS, 0, 1, 47)).scale(3);
        x.is_negative().select(half_pi().scale(1) - angle, angle)
    })
}

pub fn atan<B: Instance>(x: Big<B>) -> Big<B> {
    atan2(x, 1.into())
}

pub fn asin<B: Instance>(x: Big<B>) -> Big<B> {
    // A tiny one would be seen to fall short too.
    x.exponent.lt(-90).select(x, atan2(x, (-(x * x) + 1).sqrt()))
}

pub fn acos<B: Instance>(x: Big<B>) -> Big<B> {
    atan2((-(x * x) + 1).sqrt(), x)
}

pub fn atan2pi<B: Instance>(y: Big<B>, x: Big<B>) -> Big<B> {
    atan2(y, x) / half_pi().scale(1)
}

pub fn atanpi<B: Instance>(x: Big<B>) -> Big<B> {
    atan2pi(x, 1.into())
}

pub fn asinpi<B: Instance>(x: Big<B>) -> Big<B> {
    asin(x) / half_pi().scale(1)
}

pub fn acospi<B: Instance>(x: Big<B>) -> Big<B> {
    acos(x) / half_pi().scale(1)
}

/// `erf(|x|)` and `erfc(|x|)`. Each sum is kept as a fraction, so that no step divides.
///
/// Below 4, `erf = 2 x g (1 + 2x^2/3 (1 + 2x^2/5 (1 + ...)))`, where `g = e^(-x^2) / sqrt(pi)`.
/// From there on, `erfc = g / (x + (1/2) / (x + (2/2) / (x + ...)))`, which is Laplace's fraction.
fn error_functions<B: Instance>(x: Big<B>) -> (Big<B>, Big<B>) {
    x.abs().pass_to("big_error_functions", Cold, |x| {
        let (z, far) = (x * x, x.exponent.ge(2));
        let step = |(above, below, n): (Big<B>, Big<B>, Word<B>)| {
            let wider = below * Big::of(n * 2 + 1);
            let series = (wider + above * z.scale(1), wider);
            let fraction = (above * x + below * Big::of(n).scale(-1), above);
            let (above, below) = far.select(fraction, series);
            ((above, below, n - 1), n.gt(1))
        };
        let (above, below, _) = repeat((x, 1.into(), Word::from(150)), step);
        let g = exp(-z) * half_pi().scale(1).inverse_root();
        let direct = g * far.select(below / above, x.scale(1) * above / below);
        far.select((-direct + 1, direct), (direct, -direct + 1))
    })
}

pub fn erf<B: Instance>(x: Big<B>) -> Big<B> {
    error_functions(x).0
}

pub fn erfc<B: Instance>(x: Big<B>) -> Big<B> {
    let (erf, erfc) = error_functions(x);
    x.is_negative().select(erf + 1, erfc)
}

/// With its sign. Stirling's series serves 40 further on, and a negative `x` is reflected.
pub fn lgamma<B: Instance>(x: Big<B>) -> Big<B> {
    x.pass_to("big_log_gamma", Cold, |x| {
        let rise = |(product, y, left): (Big<B>, Big<B>, Word<B>)| {
            ((product * y, y + 1, left - 1), left.gt(1))
        };
        let (product, y, _) = repeat((1.into(), x.abs(), Word::from(40)), rise);
        let (inverse, pi) = (Big::from(1) / y, half_pi().scale(1));
        let series = inverse * (inverse * inverse).series(fit::STIRLING_TERMS, 0, 1, 32);
        let reflector = x.is_negative().select(x * sinpi(x) / pi, 1);
        let factor = reflector * (pi.scale(1) * inverse).sqrt() / product;
        let sum = y * (log(y) - 1) + series + log(factor);
        // At 1 and at 2 that is nothing but noise.
        let sum = sum.exponent.lt(-128).select(Big::of(Word::from(0)), sum);
        x.is_negative().select(-sum, sum)
    })
}

pub fn tgamma<B: Instance>(x: Big<B>) -> Big<B> {
    exp(lgamma(x))
}
