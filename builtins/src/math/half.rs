//! The `half_` functions: ten good bits of a float, on the whole domain, with the usual edge cases.

use core::f64::consts::{FRAC_1_PI, LN_2, LOG2_10, LOG2_E, LOG10_2};

use gentype::{Estimate, Float, Mask, gentype};

use super::exp::confine_exponent;
use super::log::{Reduced, logarithm};
use super::reduce::less_multiple;
use super::trig::{huge_sincos, is_huge};
use crate::fit;

gentype! {
    /// The cosine of `x`, to ten bits.
    fn half_cos(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [-100.0..100.0],
    }

    /// `x / y`, to ten bits.
    fn half_divide(x: gentype, y: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [-100.0..100.0, -100.0..100.0],
    }

    /// `e` to the power `x`, to ten bits.
    fn half_exp(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [-20.0..20.0],
    }

    /// 2 to the power `x`, to ten bits.
    fn half_exp2(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [-30.0..30.0],
    }

    /// 10 to the power `x`, to ten bits.
    fn half_exp10(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [-10.0..10.0],
    }

    /// The natural logarithm of `x`, to ten bits.
    fn half_log(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [0.001..1000.0],
    }

    /// The logarithm of `x` to the base 2, to ten bits.
    fn half_log2(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [0.001..1000.0],
    }

    /// The logarithm of `x` to the base 10, to ten bits.
    fn half_log10(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [0.001..1000.0],
    }

    /// `powr(x, y)`, to ten bits.
    fn half_powr(x: gentype, y: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [0.01..30.0, -10.0..10.0],
    }

    /// `1 / x`, to ten bits.
    fn half_recip(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [-100.0..100.0],
    }

    /// `1 / sqrt(x)`, to ten bits.
    fn half_rsqrt(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [0.001..1000.0],
    }

    /// The sine of `x`, to ten bits.
    fn half_sin(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [-100.0..100.0],
    }

    /// The square root of `x`, to ten bits.
    fn half_sqrt(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [0.0..1000.0],
    }

    /// The tangent of `x`, to ten bits.
    fn half_tan(x: gentype) -> gentype for float {
        bound: TenBits,
        opencl: [8192.0],
        ordinary: [-100.0..100.0],
    }
}

pub fn half_divide<F: Float>(x: F, y: F) -> F {
    // The hardware would flush a subnormal divisor, and the reciprocal of the largest ones.
    let [is_small, is_large] = [y.abs().lt(F::pow2(F::EMIN / 2)), y.abs().gt(F::pow2(F::EMAX / 2))];
    let scale = is_small.select(F::pow2(F::DIGITS), is_large.select(F::pow2(-F::DIGITS), 1.0));
    (y * scale).estimate(Estimate::Reciprocal).map_or_else(|| x / y, |inverse| x * inverse * scale)
}

pub fn half_recip<F: Float>(x: F) -> F {
    // Scaled towards 1, neither `x` nor its reciprocal is subnormal.
    let scale = x.abs().lt(1.0).select(F::pow2(F::DIGITS), F::pow2(-F::DIGITS));
    (x * scale)
        .estimate(Estimate::Reciprocal)
        .map_or_else(|| F::from(1.0) / x, |inverse| inverse * scale)
}

pub fn half_sqrt<F: Float>(x: F) -> F {
    x.estimate(Estimate::Sqrt).unwrap_or_else(|| x.sqrt())
}

pub fn half_rsqrt<F: Float>(x: F) -> F {
    x.estimate(Estimate::ReciprocalSqrt).unwrap_or_else(|| F::from(1.0) / x.sqrt())
}

/// Error: the fit 48, and 1 of rounding. Another base adds up to 128 by rounding the exponent.
pub fn half_exp2<F: Float>(x: F) -> F {
    x.estimate(Estimate::Exp2).unwrap_or_else(|| {
        let x = confine_exponent(x, 1.0);
        let (k, exponent) = x.round_small();
        fit::ROUGH_EXP2.roughly_at(x - k).mad(x - k, 1.0).scale_in_halves(exponent)
    })
}

pub fn half_exp<F: Float>(x: F) -> F {
    half_exp2(x * LOG2_E)
}

pub fn half_exp10<F: Float>(x: F) -> F {
    half_exp2(x * LOG2_10)
}

/// Error: the fit 19, and 3 of rounding. A power multiplies that by up to 89.
pub fn half_log2<F: Float>(x: F) -> F {
    let series = |k: F, f: F| fit::ROUGH_LOG2.roughly_at::<F>(f).mad(f, k);
    match x.estimate(Estimate::Log2) {
        Some(estimate) => {
            let f = x - 1.0;
            f.abs().lt(0.25).select(series(0.0.into(), f), estimate)
        }
        None => logarithm(x, |Reduced { k, f, .. }| series(k, f)),
    }
}

pub fn half_log<F: Float>(x: F) -> F {
    half_log2(x) * LN_2
}

pub fn half_log10<F: Float>(x: F) -> F {
    half_log2(x) * LOG10_2
}

pub fn half_powr<F: Float>(x: F, y: F) -> F {
    half_exp2(half_log2(x) * y)
}

/// Error: the fit 20, and 3 of rounding.
pub fn half_sin<F: Float>(x: F) -> F {
    let (_, half_turns) = (x * FRAC_1_PI).round_small();
    let sine =
        sine_less_right_angles(x, half_turns + half_turns).flip_sign(half_turns << (F::BITS - 1));
    // A zero keeps its sign.
    is_huge(x).rarely(|| huge_sincos(x).0, x.eq(0.0).select(x, sine))
}

/// `cos(x) = sin(x + pi/2)`, and each further half turn changes the sign.
pub fn half_cos<F: Float>(x: F) -> F {
    let (_, half_turns) = x.mad(FRAC_1_PI, 0.5).round_small();
    let sine = sine_less_right_angles(x, half_turns + half_turns - 1);
    is_huge(x).rarely(
        || huge_sincos(x).1,
        x.eq(0.0).select(F::from(1.0), sine.flip_sign(half_turns << (F::BITS - 1))),
    )
}

pub fn half_tan<F: Float>(x: F) -> F {
    half_divide(half_sin(x), half_cos(x))
}

/// `sin(x - n pi/2)`, where that angle is at most a right one.
fn sine_less_right_angles<F: Float>(x: F, n: F::Int) -> F {
    let r = less_multiple(x, F::from_small_int(n), fit::HALF_PI);
    match r.estimate(Estimate::Sin) {
        // Below this the angle itself is closer than the hardware.
        Some(estimate) => r.abs().lt(1.0 / 64.0).select(r, estimate),
        None => (r * r * r).mad(fit::ROUGH_SIN.roughly_at(r * r), r),
    }
}
