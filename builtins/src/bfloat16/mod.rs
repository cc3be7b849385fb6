//! The math functions of bfloat16, correctly rounded. Every NaN that they give is [`NAN`](crate::bf16::NAN).
//!
//! ```
//! use oxclc_builtins::{bf16, bfloat16};
//!
//! assert_eq!(bfloat16::exp(bf16::ONE), bf16::E);
//! ```
//!
//! The inexact ones are those of the [exact tier](crate::exact). The others are computed in float.
//! That is exact, or has over twice the digits, and so bears a second rounding.

pub(crate) mod in_float;

pub use in_float::native::*;

pub use crate::exact::functions::bfloat16::native::*;
