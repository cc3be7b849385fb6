//! The error functions.

use gentype::{DoubleWord, Float, Mask, PerFormat, gentype};

use super::exp::{exp_unscaled, exp_wider};
use crate::fit;

gentype! {
    /// The error function of `x`.
    fn erf(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [-4.0..4.0],
        thresholds: [SPLIT, SATURATION.float, SATURATION.double],
    }

    /// One less the error function of `x`.
    fn erfc(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [-2.0..9.0],
        // The middle of the polynomial; then where results turn subnormal and vanish.
        thresholds: [2.0, 9.1945, 10.0542, 26.543, 27.226],
    }
}

/// Here `erfc` is about 1/4, so that from here on its rounding errors count only a quarter.
const SPLIT: f64 = 13.0 / 16.0;
/// From here on `erf` rounds to 1.
const SATURATION: PerFormat<f64> = PerFormat { float: 4.0, double: 6.0 };

/// A series for small `x`, and `1 - erfc(x)` for the others, with `log(erfc)` as a polynomial.
fn erf<F: Float>(x: F) -> F {
    let magnitude = x.abs().at_most(SATURATION.of::<F>());
    let small = magnitude.fma(fit::ERF_SMALL.at(magnitude * magnitude), magnitude);

    let (mantissa, exponent) = exp_unscaled(fit::ERF_LARGE.at(magnitude - SPLIT));
    let large = mantissa.scale_normal(exponent).fma(-0.25, 1.0);

    magnitude.gt(SPLIT).select(large, small).flip_sign(x.to_bits())
}

/// From here on `erfc` rounds to 0.
const UNDERFLOW: PerFormat<f64> = PerFormat { float: 10.25, double: 27.5 };

/// `erfc(x) = e^(-x^2) P(t) / (x + 2)` for `x >= 0`, where `t = (x - 2) / (x + 2)` maps the whole
/// half line to the range of one polynomial. For negative `x`, `erfc(x) = 2 - erfc(-x)`.
fn erfc<F: Float>(x: F) -> F {
    let a = x.abs().at_most(UNDERFLOW.of::<F>());
    let inverse = DoubleWord::from(F::from(1.0)) / DoubleWord::sum(a, 2.0.into());
    let t = inverse.scale(-4.0) + F::from(1.0);
    let (gaussian, exponent) = exp_wider(DoubleWord::product(-a, a));
    let tail = (fit::ERFC.at(t) * inverse * gaussian).round().scale_in_halves(exponent);
    x.lt(0.0).select(F::from(2.0) - tail, tail)
}
