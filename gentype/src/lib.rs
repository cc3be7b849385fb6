//! The vocabulary in which oxclc's builtins are written.
//!
//! A builtin is a generic function over [`Float`], [`Int`] and [`Mask`]. Every operation of those
//! traits ends in an [`Instance`]: [`Native`] computes it on the spot, and `record::Recorded`
//! appends it to a function that can be printed in any language. [`gentype!`] declares a builtin
//! and expands it for both.
//!
//! This crate is internal to oxclc, and changes freely between releases.

#![no_std]

#[cfg(any(test, feature = "record"))]
extern crate std;

mod ability;
mod bound;
mod builtin;
mod bundle;
mod convert;
mod data;
mod directed;
mod double_word;
mod element;
mod expand;
mod float;
mod instance;
mod int;
mod mask;
#[cfg(feature = "record")]
mod meaning;
mod multiword;
mod native;
mod processor;
#[cfg(feature = "record")]
pub mod record;
mod seeded;
mod soft;
mod table;
mod tier;
mod value;
mod vector;

pub use ability::Ability;
pub use bound::Bound;
pub use builtin::{Access, Builtin, Parameter, Shape, Variant, WIDTHS};
pub use bundle::Bundle;
pub use convert::Number;
pub use data::{Constant, PerFormat, Polynomial, WidePolynomial, Words};
pub use directed::directed;
pub use double_word::DoubleWord;
pub use element::{Element, FloatElement, IntElement, Scalar};
#[doc(hidden)]
pub use expand::{Elements, Expansion, wrong_number_of_inputs};
pub use float::Float;
pub use half::{bf16, f16};
pub use instance::{Arithmetic, Direction, Estimate, Frequency, Instance, Op, Raw};
pub use int::Int;
pub use mask::{Mask, repeat};
pub use multiword::Multiword;
#[doc(hidden)]
pub use native::Processor;
pub use native::{Lanes, Native};
pub use table::{Rows, Table};
pub use tier::{PerTier, Tier};
pub use value::{Of, Val, Value};
pub use vector::Vector;
#[doc(hidden)]
pub use vector::Whole;
