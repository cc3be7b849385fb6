//! The trigonometric functions.

use core::f64::consts::FRAC_PI_4;

use gentype::{DoubleWord, Float, Mask, Value, gentype};

use super::reduce::{HUGE, reduce_angle};
use crate::fit;

gentype! {
    /// The sine of `x`, in radians.
    fn sin(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-100.0..100.0],
        thresholds: [FRAC_PI_4, HUGE.float, HUGE.double],
    }

    /// The cosine of `x`, in radians.
    fn cos(x: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0, 4.0, 4.0],
        ordinary: [-100.0..100.0],
        thresholds: [FRAC_PI_4, HUGE.float, HUGE.double],
    }
}

fn sin<F: Float>(x: F) -> F {
    let (r, quadrant) = reduce_angle(x.abs());
    sine_in_quadrant(r, quadrant).flip_sign(x.to_bits())
}

/// `cos(x) = sin(|x| + pi/2)`.
fn cos<F: Float>(x: F) -> F {
    let (r, quadrant) = reduce_angle(x.abs());
    sine_in_quadrant(r, quadrant + 1)
}

/// `sin(q * pi/2 + r)`, which for successive `q` is `sin r`, `cos r`, `-sin r` and `-cos r`.
fn sine_in_quadrant<F: Float>(r: DoubleWord<F>, q: F::Int) -> F {
    // With `lo` in the square, both series account for it.
    let z = r.hi.fma(r.hi, (r.hi + r.hi) * r.lo);
    let sine = r.hi + (r.hi * z).fma(fit::SIN.at(z), r.lo);
    let cosine = z.fma(fit::COS.at(z), 1.0);
    let odd = (q << (F::BITS - 1)).lt(0);
    odd.select(cosine, sine).flip_sign(q << (F::BITS - 2))
}
