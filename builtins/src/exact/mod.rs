//! The exact tier: the inexact math functions, correctly rounded to nearest even.
//!
//! ```
//! use oxclc_builtins::exact;
//!
//! assert_eq!(exact::exp10(23.0_f64), 1e23);
//! assert_eq!(exact::lgamma(-2.457_024_8_f32), -1.128_784_25e-7);
//! ```
//!
//! Each has a fast path and a rounding test, after Ziv. A half is first computed as a float, a
//! float with some 35 bits, and a double in two words. Where the test leaves a doubt about a float,
//! the precise tier's double decides, but for a few listed arguments. Any other doubt is settled by
//! integers of 256 bits. The manual's page on accuracy says why that is enough for each function.

mod accurate;
mod big;
mod close;
mod directed;
pub(crate) mod format;
pub(crate) mod functions;
#[rustfmt::skip]
mod hard_floats;
mod short;
mod sure;
mod unrounded;

pub use functions::native::*;
#[doc(hidden)]
pub use {directed::toward_and_away, unrounded::Unrounded};
