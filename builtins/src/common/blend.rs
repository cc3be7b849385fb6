//! Scaling and interpolation.

use core::f64::consts::PI;

use gentype::{Float, gentype};

gentype! {
    /// `radians` in degrees.
    fn degrees(radians: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0; 3],
    }

    /// `degrees` in radians.
    fn radians(degrees: gentype) -> gentype for half as float, float, double {
        bound: OneUlp,
        opencl: [2.0; 3],
    }

    /// `x + (y - x) * a`, for `a` from 0 to 1.
    fn mix(x: gentype, y: gentype, a: gentype | scalar) -> gentype
    for half as float, float, double {
        bound: OfTerms,
        opencl: [f64::INFINITY; 3],
        ordinary: [-100.0..100.0, -100.0..100.0, 0.0..1.0],
    }

    /// A smooth step from 0 at `edge0` to 1 at `edge1`.
    fn smoothstep(edge0: gentype | scalar, edge1: gentype | scalar, x: gentype) -> gentype
    for half as float, float, double {
        bound: OfTerms,
        opencl: [f64::INFINITY; 3],
        ordinary: [-10.0..0.0, 0.0..10.0, -10.0..10.0],
    }
}

/// In either format the rounded factor costs less than a third of a ULP, as does that below.
fn degrees<F: Float>(radians: F) -> F {
    radians * (180.0 / PI)
}

fn radians<F: Float>(degrees: F) -> F {
    degrees * (PI / 180.0)
}

fn mix<F: Float>(x: F, y: F, a: F) -> F {
    (y - x).fma(a, x)
}

fn smoothstep<F: Float>(edge0: F, edge1: F, x: F) -> F {
    let t = ((x - edge0) / (edge1 - edge0)).confine(0.0, 1.0);
    t * t * (F::from(3.0) - (t + t))
}
