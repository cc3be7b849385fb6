//! The fast paths of floats in one double, each with some 35 good bits.
//!
//! A double holds every float as a normal number, and any product of a few, so little can go out
//! of range. Only the bits of a float are looked at: a slice has no arithmetic for both formats.

use core::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4};
use core::f64::consts::{LN_2, LOG2_E, PI, SQRT_2};

use gentype::{Float, Instance, Int, Mask, Val, Value};

use super::close::bit;
use crate::fit;
use crate::math::trig::POLE;

/// Whether the floats that take these paths need the device to have `double`.
pub const IN_DOUBLE: bool = true;

type Single<B> = Val<B, f32>;
type Double<B> = Val<B, f64>;
type Truth<B> = Val<B, bool>;

/// The result `y ± error * magnitude`, wherever the arguments are usual.
#[derive(Clone, Copy)]
pub struct Short<B: Instance> {
    y: Double<B>,
    magnitude: Option<Double<B>>,
    error: f64,
    /// Whether it may be a subnormal float other than its argument.
    can_underflow: bool,
    pub is_usual: Option<Truth<B>>,
}

impl<B: Instance> Short<B> {
    /// With a relative error of `2^-bits`.
    #[inline(always)]
    fn new(y: Double<B>, bits: u32) -> Self {
        Self { y, magnitude: None, error: bit(bits), can_underflow: false, is_usual: None }
    }

    #[inline(always)]
    fn underflowing(self) -> Self {
        Self { can_underflow: true, ..self }
    }

    #[inline(always)]
    fn only_if(self, is_usual: Truth<B>) -> Self {
        Self { is_usual: Some(self.is_usual.map_or(is_usual, |other| other & is_usual)), ..self }
    }

    /// With another value, that has the same relative error.
    #[inline(always)]
    fn map(self, change: impl FnOnce(Double<B>) -> Double<B>) -> Self {
        Self { y: change(self.y), ..self }
    }

    /// The ends of the interval, in either order.
    #[inline(always)]
    pub fn ends(self) -> (Double<B>, Double<B>) {
        match self.magnitude {
            Some(size) => (size.fma(-self.error, self.y), size.fma(self.error, self.y)),
            None => (self.y * (1.0 - self.error), self.y * (1.0 + self.error)),
        }
    }

    /// The nearest float, which is known if both ends round alike. Elsewhere it is the `certain` one.
    #[inline(always)]
    pub fn rounded(self, certain: impl FnOnce() -> Single<B>) -> Single<B> {
        let (value, differ) = if self.can_underflow || self.magnitude.is_some() {
            let (low, high) = self.ends();
            let (value, other) = (low.convert::<Single<B>>(), high.convert::<Single<B>>());
            (value, value.to_bits().ne(other.to_bits()))
        } else {
            // In a normal midpoint, the digits that a float lacks are a 1 and zeros.
            let lacked = 1 << (Double::<B>::DIGITS - Single::<B>::DIGITS);
            let steps = (2.0 * self.error / f64::EPSILON) as i64;
            let beyond = self.y.to_bits().convert::<Val<B, i32>>() + (lacked / 2 + steps);
            (self.y.convert(), (beyond & (lacked - 2 * steps)).eq(0))
        };
        self.is_usual.map_or(differ, |usual| differ | !usual).rarely(certain, value)
    }
}

/// Whether `|x|` is below a `limit`.
#[inline(always)]
fn is_below<B: Instance>(x: Single<B>, limit: f64) -> Truth<B> {
    (x.to_bits() & i64::from(i32::MAX)).lt(Single::<B>::from(limit).to_bits())
}

/// Whether `x` is positive and normal. A device that flushes widens a subnormal number to zero.
#[inline(always)]
fn is_positive<B: Instance>(x: Single<B>) -> Truth<B> {
    x.is_between_powers(Single::<B>::EMIN, Single::<B>::EMAX + 1)
}

/// The bit that is 1 in an odd `n`, as a sign.
#[inline(always)]
fn parity<D: Float>(n: D::Int) -> D::Int {
    n << (D::BITS - 1)
}

/// `2^k` and `e`, where `2^(x factor) = 2^k (1 + e)`, for a product below 1000.
#[inline(always)]
fn octaves<D: Float>(x: D, factor: impl Into<D> + Copy) -> (D, D) {
    let (n, k) = x.round_product(factor);
    let r = x.fma(factor, -n);
    (D::pow2(k), r * fit::EXP2_SHORT.by_estrin(r))
}

/// `2^(x factor)`.
#[inline(always)]
fn exp2<D: Float>(x: D, factor: impl Into<D> + Copy) -> D {
    let (unit, e) = octaves(x, factor);
    unit.fma(e, unit)
}

/// `2^(x factor) - 1`. The subtrahend keeps the sign of a zero.
#[inline(always)]
fn exp2m1<D: Float>(x: D, factor: f64) -> D {
    let (unit, e) = octaves(x, factor);
    unit.fma(e, -(D::from(1.0) - unit))
}

#[inline(always)]
pub fn expm1<B: Instance>(x: Single<B>) -> Short<B> {
    Short::new(exp2m1(x.convert(), LOG2_E), 36).only_if(is_below(x, 600.0))
}

#[inline(always)]
pub fn tanh<B: Instance>(x: Single<B>) -> Short<B> {
    let m = exp2m1(x.convert::<Double<B>>(), 2.0 * LOG2_E);
    Short::new(m.moderate_quotient(m + 2.0), 36).only_if(is_below(x, 200.0))
}

/// For `x = (k + r) ln 2`: `finish` of `2^k / 2`, of `2^-k / 2`, and of the `cosh` and `sinh` of the rest.
#[inline(always)]
fn hyperbolic<B: Instance>(
    x: Single<B>,
    finish: impl FnOnce([Double<B>; 4]) -> Double<B>,
) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (n, k) = wide.round_product(LOG2_E);
    let r = wide.fma(LOG2_E, -n);
    let (cosh, sinh) = (fit::COSH_SHORT.at(r * r), r * fit::SINH_SHORT.at(r * r));
    Short::new(finish([Float::pow2(k - 1), Float::pow2(!k), cosh, sinh]), 36)
        .only_if(is_below(x, 600.0))
}

#[inline(always)]
pub fn sinh<B: Instance>(x: Single<B>) -> Short<B> {
    hyperbolic(x, |[up, down, cosh, sinh]| (up + down).fma(sinh, -((down - up) * cosh)))
}

#[inline(always)]
pub fn cosh<B: Instance>(x: Single<B>) -> Short<B> {
    hyperbolic(x, |[up, down, cosh, sinh]| (up + down).fma(cosh, (up - down) * sinh))
}

/// `log2(c) + s P(s^2)`, where `c` is the power of two nearest to `x`, and `s = (x - c) / (x + c)`. It has
/// 45 good bits, since a power loses eight of them.
#[inline(always)]
fn log2<D: Float>(x: D) -> D {
    let shifted = x.to_bits() + (D::from(1.0).to_bits() - D::from(FRAC_1_SQRT_2).to_bits());
    let c = D::from_bits(shifted & D::EXPONENT_MASK);
    let k = D::from_small_int(shifted.shr_unsigned(D::MANTISSA_BITS) - D::EMAX);
    let s = (x - c).moderate_quotient(x + c);
    s.fma(fit::LOG2_SHORT.by_estrin(s * s), k)
}

/// `log(a + sqrt(a^2 + addend))`.
#[inline(always)]
fn of_sum_with_root<D: Float>(a: D, addend: f64) -> D {
    log2(a + a.fma(a, addend).moderate_sqrt()) * LN_2
}

#[inline(always)]
pub fn asinh<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (a, series) = (wide.abs(), wide * wide.fma(wide * (-1.0 / 6.0), 1.0));
    // Near zero the sum loses the digits of `a`.
    let y = a.lt(bit(11)).select(series, of_sum_with_root(a, 1.0).negative_if(wide));
    Short::new(y, 39).only_if(is_below(x, f64::INFINITY))
}

#[inline(always)]
pub fn acosh<B: Instance>(x: Single<B>) -> Short<B> {
    let is_usual = x.is_between_powers(0, Single::<B>::EMAX + 1);
    Short::new(of_sum_with_root(x.convert(), -1.0), 40).only_if(is_usual)
}

/// `a^y`, for an `a` above zero.
#[inline(always)]
fn power<B: Instance>(a: Single<B>, y: Double<B>) -> Short<B> {
    let exponent = (log2(a.convert::<Double<B>>()) * y).confine(-200.0, 200.0);
    Short::new(exp2(exponent, 1.0), 36).underflowing().only_if(is_positive(a))
}

#[inline(always)]
pub fn powr<B: Instance>(x: Single<B>, y: Single<B>) -> Short<B> {
    power(x, y.convert()).only_if(is_below(y, f64::INFINITY))
}

pub use powr as pow;

/// The power by `exponent(n)` of `x`, or where `n` is odd of its magnitude, with its sign.
#[inline(always)]
fn odd_power<B: Instance>(
    (x, base): (Single<B>, Single<B>),
    n: Val<B, i32>,
    exponent: impl FnOnce(Double<B>) -> Double<B>,
) -> Short<B> {
    let n = n.convert::<Val<B, i64>>();
    let sign = x.convert::<Double<B>>().to_bits() & parity::<Double<B>>(n);
    power(base, exponent(Float::from_small_int(n))).map(|y| y.flip_sign(sign))
}

#[inline(always)]
pub fn pown<B: Instance>(x: Single<B>, n: Val<B, i32>) -> Short<B> {
    odd_power((x, Float::from_bits(x.to_bits() & i64::from(i32::MAX))), n, |n| n)
}

#[inline(always)]
pub fn rootn<B: Instance>(x: Single<B>, n: Val<B, i32>) -> Short<B> {
    let base = x.flip_sign(x.to_bits() & parity::<Single<B>>(n));
    odd_power((x, base), n, Float::moderate_reciprocal).only_if(n.ne(0))
}

/// Up to here two words of `pi` leave the least rest that a float has 36 good bits.
const HUGE: f64 = 1.0 / bit(32);

/// `x - n pi`.
#[inline(always)]
fn less_half_turns<D: Float>(x: D, n: D) -> D {
    let pi = fit::PI.of::<D>();
    n.fma(-pi.lo, n.fma(-pi.hi, x))
}

/// The sine of up to a right angle, negated by an odd `n`.
#[inline(always)]
fn sine<B: Instance>(r: Double<B>, n: Val<B, i64>) -> Short<B> {
    Short::new(r.flip_sign(parity::<Double<B>>(n)) * fit::SIN_SHORT.by_estrin(r * r), 35)
}

#[inline(always)]
pub fn sin<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (n, count) = wide.round_product(FRAC_1_PI);
    sine(less_half_turns(wide, n), count).only_if(is_below(x, HUGE))
}

#[inline(always)]
pub fn cos<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (n, count) = wide.fma(FRAC_1_PI, 0.5).round_small();
    sine(less_half_turns(wide, n - 0.5), count).only_if(is_below(x, HUGE))
}

/// That of `n` right angles and `r`: without its first poles, the tangent has a short series.
#[inline(always)]
fn tangent<B: Instance>(r: Double<B>, n: Val<B, i64>) -> Short<B> {
    let z = r * r;
    let (above, below) = (r * fit::TAN_SHORT.at(z), z.fma(-POLE, 1.0));
    let (above, below) = parity::<Double<B>>(n).lt(0).select((-below, above), (above, below));
    Short::new(above.moderate_quotient(below), 34)
}

#[inline(always)]
pub fn tan<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (n, count) = wide.round_product(FRAC_2_PI);
    tangent(less_half_turns(wide, n * 0.5), count).only_if(is_below(x, HUGE))
}

/// Adding +0 makes a zero positive.
#[inline(always)]
pub fn sinpi<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (n, count) = wide.abs().round_small();
    let sine = sine((wide.abs() - n) * PI, count).underflowing().only_if(is_below(x, HUGE));
    sine.map(|y| (y + 0.0).flip_sign(wide.to_bits()))
}

#[inline(always)]
pub fn cospi<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (n, count) = wide.round_small();
    let to_zero = Double::<B>::from(0.5) - (wide - n).abs();
    sine(to_zero * PI, count).map(|y| y + 0.0).only_if(is_below(x, HUGE))
}

/// Its zeros and poles have signs of their own.
#[inline(always)]
pub fn tanpi<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (n, count) = wide.round_product(2.0);
    let rest = n.fma(-0.5, wide);
    tangent(rest * PI, count).underflowing().only_if(is_below(x, HUGE) & rest.ne(0.0))
}

/// Whether `a` is above 1/2, and `asin(a)` if it is not, or else `acos(a)`.
#[inline(always)]
fn lesser_angle<D: Float>(a: D) -> (D::Mask, D) {
    let (steep, z) = (a.gt(0.5), a.fma(-0.5, 0.5).at_most(a * a));
    (steep, steep.select(a.fma(-2.0, 2.0).moderate_sqrt(), a) * fit::ASIN_SHORT.by_estrin(z))
}

#[inline(always)]
pub fn asin<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (steep, angle) = lesser_angle(wide.abs());
    let angle = steep.select(Double::<B>::from(FRAC_PI_2) - angle, angle);
    Short::new(angle.negative_if(wide), 34).only_if(is_below(x, 1.0_f32.next_up().into()))
}

#[inline(always)]
pub fn acos<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let (steep, angle) = lesser_angle(wide.abs());
    let (signed, right) = (angle.negative_if(wide), Double::<B>::from(FRAC_PI_2));
    let angle = steep.select(right - right.negative_if(wide) + signed, right - signed);
    Short::new(angle, 34).only_if(is_below(x, 1.0_f32.next_up().into()))
}

/// The angle of a point in the first quadrant. It is turned back by up to two eighths of a turn.
#[inline(always)]
fn angle<D: Float>(y: D, x: D) -> D {
    let (zero, tangent) = (D::from(0.0), SQRT_2 - 1.0);
    let sides = |mask: D::Mask| mask.select((y, x, D::from(FRAC_PI_4)), (zero, zero, zero));
    let ((low, wide, back), (high, turned, forth)) =
        (sides(x.gt(y * tangent)), sides(y.gt(x * tangent)));
    let t = (low - turned).moderate_quotient(high + wide);
    t.fma(fit::ATAN_SHORT.by_estrin(t * t), forth + (D::from(FRAC_PI_4) - back))
}

#[inline(always)]
pub fn atan<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let angle = angle(wide.abs(), 1.0.into()).negative_if(wide);
    Short::new(angle, 35).only_if(is_below(x, f64::INFINITY))
}

#[inline(always)]
pub fn atan2<B: Instance>(y: Single<B>, x: Single<B>) -> Short<B> {
    let (up, along) = (y.convert::<Double<B>>(), x.convert::<Double<B>>());
    let acute = angle(up.abs(), along.abs());
    let angle = along.sign_bit().select(Double::<B>::from(PI) - acute, acute).negative_if(up);
    let magnitude = |v: Single<B>| v.to_bits() & i64::from(i32::MAX);
    let longer = magnitude(y).at_least(magnitude(x));
    Short::new(angle, 35).underflowing().only_if(is_positive(Float::from_bits(longer)))
}

macro_rules! in_half_turns {
    ($($name:ident = $radians:ident($($x:ident),+);)+) => {$(
        #[inline(always)]
        pub fn $name<B: Instance>($($x: Single<B>),+) -> Short<B> {
            $radians($($x),+).map(|angle| angle * FRAC_1_PI).underflowing()
        }
    )+};
}

in_half_turns! {
    asinpi = asin(x);
    acospi = acos(x);
    atanpi = atan(x);
    atan2pi = atan2(y, x);
}

/// `1 - 2^(a P(a))`. From the limit on, `erfc` is below the bound.
#[inline(always)]
pub fn erf<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let a = wide.abs().at_most(4.9);
    let y = exp2m1(a * fit::ERF_SHORT.by_estrin(a), 1.0).with_sign_of(wide);
    Short::new(y, 36).underflowing().only_if(is_below(x, f64::INFINITY))
}

/// `e^(-a^2) P(t) t` for `t = 1 / (a + 3)`, and for a negative argument 2 less that.
#[inline(always)]
pub fn erfc<B: Instance>(x: Single<B>) -> Short<B> {
    let wide = x.convert::<Double<B>>();
    let a = wide.abs().at_most(10.25);
    let t = (a + 3.0).moderate_reciprocal();
    let tail = exp2(a * a, -LOG2_E) * (t * fit::ERFC_SHORT.by_estrin(t - 0.2));
    let y = wide.lt(0.0).select(Double::<B>::from(2.0) - tail, tail);
    Short::new(y, 34).underflowing().only_if(is_below(x, f64::INFINITY))
}

/// `log2(gamma(x + 4))` by Stirling's series, and `gamma(x + 4) / gamma(x)`.
#[inline(always)]
fn four_on<D: Float>(x: D) -> (D, D) {
    let (y, pair) = (x + 4.0, x * (x + 3.0));
    let inverse = y.moderate_reciprocal();
    let constant = fit::STIRLING_CONSTANT.of::<D>().hi * LOG2_E;
    let series = inverse.fma(fit::STIRLING_SHORT.by_estrin(inverse * inverse), constant);
    ((log2(y) - LOG2_E).fma(x + 3.5, series), pair * (pair + 2.0))
}

/// Its terms cancel at 1 and at 2, so the error is relative to the first.
#[inline(always)]
pub fn lgamma<B: Instance>(x: Single<B>) -> Short<B> {
    let (log, product) = four_on(x.convert::<Double<B>>());
    let y = Short::new((log - log2(product)) * LN_2, 42);
    Short { magnitude: Some(log), ..y }.only_if(is_positive(x))
}

#[inline(always)]
pub fn tgamma<B: Instance>(x: Single<B>) -> Short<B> {
    let (log, product) = four_on(x.convert::<Double<B>>());
    let is_usual = x.is_between_powers(Single::<B>::EMIN, 6);
    Short::new(exp2(log, 1.0).moderate_quotient(product), 37).only_if(is_usual)
}
