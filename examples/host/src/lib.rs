//! The builtins need no `std`.

#![no_std]

use oxclc_builtins::{f16, math};

/// The logistic function, with the bits that a kernel gets from `1 / (1 + exp(-x))`.
pub fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + math::exp(-x))
}

/// The sine of a half.
pub fn sine(x: f16) -> f16 {
    math::sin(x)
}
