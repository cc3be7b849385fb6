//! Roots other than the plain square root.

use gentype::{Ability, DoubleWord, Float, Int, Mask, Tier, gentype};

use crate::fit;

gentype! {
    /// The reciprocal of the square root of `x`.
    fn rsqrt(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [1.0, 2.0, 2.0],
        ordinary: [0.001..1000.0],
    }

    /// The cube root of `x`.
    fn cbrt(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 2.0, 2.0],
        ordinary: [-1000.0..1000.0],
        thresholds: [1.0, 2.0, 4.0, 8.0],
    }

    /// The square root of `x * x + y * y`, without undue overflow or underflow.
    fn hypot(x: gentype, y: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        tiered: true,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-100.0..100.0, -100.0..100.0],
    }
}

/// The root of the reciprocal, which halves the error of that. The other order is only good for
/// the spec tier, but needs no care for any input.
///
/// Error: the last rounding 0.5, and that of the reciprocal `1 / sqrt(8)`. The sum is 0.86.
pub fn rsqrt<F: Float>(x: F) -> F {
    let is_precise = F::tier() >= Tier::Precise;
    let of_moderate = move |x: F| match is_precise {
        true => x.moderate_reciprocal().moderate_sqrt(),
        false => x.moderate_sqrt().moderate_reciprocal(),
    };
    if F::can(Ability::Seeds) {
        let (scaled, factor) = toward_one(x);
        let special = scaled.reciprocal_root_seed().expect("it has seeds");
        return scaled.is_positive_normal().select(of_moderate(scaled) * factor, special);
    }
    if !is_precise {
        return of_moderate(x);
    }
    let of_any = || {
        // The quotient has the digits of the reciprocal, but is never subnormal or too large.
        let half = (F::EMAX + F::DIGITS) / 4;
        let [small, large] = [half, -half].map(|n| (F::pow2(-2 * n), F::pow2(n)));
        let (scale, factor) = x.lt(1.0).select(small, large);
        let factor = x.lt(0.0).select(F::from(f64::NAN), factor.with_sign_of(x));
        (scale / x.abs()).sqrt() * factor
    };
    if !F::can(Ability::Branches) {
        return of_any();
    }
    (!is_moderate(x)).rarely(of_any, of_moderate(x))
}

/// Whether `x` is positive and normal, and its reciprocal well so.
fn is_moderate<F: Float>(x: F) -> F::Mask {
    x.is_between_powers(F::EMIN, -F::EMIN - 1)
}

/// `1 - x y^2`.
pub fn inverse_root_residual<F: Float>(x: F, y: F) -> F {
    let root = DoubleWord::product(x, y);
    root.lo.fma(-y, root.hi.fma(-y, 1.0))
}

/// `x s^2`, which has a moderate root as its reciprocal has, and the power of two `s`.
pub fn toward_one<F: Float>(x: F) -> (F, F) {
    let half = (F::EMAX + F::DIGITS) / 4;
    let scale = x.lt(1.0).select(F::pow2(half), F::pow2(-half));
    (x * scale * scale, scale)
}

/// Error: the last rounding 0.5, the five in a correction of at most 0.08 of the result 0.37, and
/// the fit 0.03. The sum is 0.9.
#[inline(always)]
pub fn cbrt<F: Float>(x: F) -> F {
    let of_any = || {
        let (m, unit) = in_cubes(x);
        m.is_finite_nonzero().select(moderate_cbrt(m) * unit, m)
    };
    if !F::can(Ability::Branches) {
        return of_any();
    }
    (!is_moderate(x.abs())).rarely(of_any, moderate_cbrt(x))
}

/// `m` and the power of two `s`, where `x = m s^3` and `m` is far from both ends of the range.
pub fn in_cubes<F: Float>(x: F) -> (F, F) {
    let third = (F::EMAX + F::DIGITS) / 6;
    let [up, down] = [third, -third].map(|n| (F::pow2(3 * n), F::pow2(-n)));
    let (scale, unit) = x.abs().lt(1.0).select(up, down);
    (x * scale, unit)
}

/// `x y^2 (1 - e)^(-2/3)`, where `y` is roughly `|x|^(-1/3)` and `e = 1 - |x| y^3`. With only eight
/// digits, `y` has an exact cube. Eight times `x` gives exactly twice the result.
#[inline(always)]
pub fn moderate_cbrt<F: Float>(x: F) -> F {
    /// The digits of `y` after the point.
    const PLACES: i64 = 7;
    /// So many steps of those places centre `e`, which is then within 0.11.
    const CENTRING: i64 = 27;

    // The bits of a number are nearly its logarithm.
    let (a, dropped) = (x.abs(), F::MANTISSA_BITS - PLACES);
    let thrice = F::int(((4 * F::EMAX) << PLACES) - CENTRING) - a.to_bits().shr_unsigned(dropped);
    let y = F::from_bits(F::from_small_int(thrice).round_product(1.0 / 3.0).1 << dropped);
    let e = a.fma(-(y * y * y), 1.0);
    x.fma(y * y, x * (y * y) * e * fit::CBRT.at(e))
}

#[inline(always)]
pub fn hypot<F: Float>(x: F, y: F) -> F {
    if F::tier() >= Tier::Precise {
        return precise_hypot(x, y);
    }
    // One word will do. The addend stands for a square that underflows, so that whether one does
    // changes no bit.
    let sum = |x: F, y: F| x.fma(x, y.fma(y, F::MIN_NORMAL));
    let scaled = || {
        let (unit, inverse) = x.abs().at_least(y.abs()).binade();
        // Subnormal sides end up far from underflow too.
        let length = sum(x * inverse, y * inverse).moderate_sqrt() * unit;
        (x.is_infinite() | y.is_infinite()).select(F::from(f64::INFINITY), length)
    };
    if !F::can(Ability::Branches) {
        return scaled();
    }
    // From here on the addend can only break a tie.
    let moderate = sum(x, y).is_between_powers(4 * F::DIGITS - F::EMAX, F::EMAX);
    (!moderate).rarely(scaled, sum(x, y).sqrt())
}

/// The root of the correctly rounded sum, or all but.
///
/// Error: the last rounding 0.5, and that of the sum `1 / sqrt(8)`. That makes 0.86, and for a
/// subnormal result 0.93.
#[inline(always)]
fn precise_hypot<F: Float>(x: F, y: F) -> F {
    let (long, short) = sides(x, y);
    let scaled = || {
        let (unit, inverse) = long.binade();
        let length = sum_of_squares(long * inverse, short * inverse).round().moderate_sqrt() * unit;
        (x.is_infinite() | y.is_infinite()).select(F::from(f64::INFINITY), length)
    };
    if !F::can(Ability::Branches) {
        return scaled();
    }
    // From here on, a term that underflows is too small to change a bit.
    let moderate = long.is_between_powers((F::EMIN + 3 * F::DIGITS) / 2 + 2, F::EMAX / 2);
    (!moderate).rarely(scaled, sum_of_squares(long, short).round().sqrt())
}

/// The greater magnitude and the lesser one.
pub fn sides<F: Float>(x: F, y: F) -> (F, F) {
    x.abs().lt(y.abs()).select((y.abs(), x.abs()), (x.abs(), y.abs()))
}

/// `long^2 + short^2`.
#[inline(always)]
pub fn sum_of_squares<F: Float>(long: F, short: F) -> DoubleWord<F> {
    let square = DoubleWord::product(long, long);
    DoubleWord::ordered_fma(square.hi, short, short).plus_small(square.lo)
}
