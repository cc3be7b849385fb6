//! The error function.

use gentype::{Float, Mask, PerFormat, gentype};

use super::exp::exp_unscaled;
use crate::fit;

gentype! {
    /// The error function of `x`.
    fn erf(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [4.0, 16.0, 16.0],
        ordinary: [-4.0..4.0],
        thresholds: [SPLIT, SATURATION.float, SATURATION.double],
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
