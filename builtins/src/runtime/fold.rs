//! The operations that collectives and atomics combine values by.

use gentype::record::routine::{Cell, Datum};
use gentype::{Float, Int, f16};

use crate::math::compare::{fmax, fmin};

/// An associative operation.
#[derive(Clone, Copy)]
pub struct Fold<V> {
    /// As in the name `work_group_reduce_add`.
    pub name: &'static str,
    pub identity: fn() -> V,
    pub combine: fn(V, V) -> V,
}

/// An element type. Its folds start with `add`, `min` and `max`.
pub trait Foldable: Datum {
    const FOLDS: &[Fold<Self>];

    /// What to add in order to subtract.
    fn negated(self) -> Self;
}

macro_rules! foldable {
    ($folds:ident for $($T:ty),+) => {$(
        impl Foldable for Cell<$T> {
            const FOLDS: &[Fold<Self>] = &$folds();

            fn negated(self) -> Self {
                -self
            }
        }
    )+};
}

foldable!(of_integers for i8, u8, i16, u16, i32, u32, i64, u64);
foldable!(of_floats for f16, f32, f64);

const fn of_integers<I: Int>() -> [Fold<I>; 7] {
    [
        Fold { name: "add", identity: || 0.into(), combine: |a, b| a + b },
        Fold { name: "min", identity: || I::GREATEST.into(), combine: I::at_most },
        Fold { name: "max", identity: || I::LEAST.into(), combine: I::at_least },
        Fold { name: "mul", identity: || 1.into(), combine: |a, b| a * b },
        Fold { name: "and", identity: || (-1).into(), combine: |a, b| a & b },
        Fold { name: "or", identity: || 0.into(), combine: |a, b| a | b },
        Fold { name: "xor", identity: || 0.into(), combine: |a, b| a ^ b },
    ]
}

const fn of_floats<F: Float>() -> [Fold<F>; 4] {
    [
        Fold { name: "add", identity: || 0.0.into(), combine: |a, b| a + b },
        Fold { name: "min", identity: || f64::INFINITY.into(), combine: fmin },
        Fold { name: "max", identity: || f64::NEG_INFINITY.into(), combine: fmax },
        Fold { name: "mul", identity: || 1.0.into(), combine: |a, b| a * b },
    ]
}

/// Of truth values that are 1 or 0.
pub const LOGICAL: [Fold<Cell<i32>>; 3] = [
    Fold { name: "logical_and", identity: || 1.into(), combine: |a, b| a & b },
    Fold { name: "logical_or", identity: || 0.into(), combine: |a, b| a | b },
    Fold { name: "logical_xor", identity: || 0.into(), combine: |a, b| a ^ b },
];
