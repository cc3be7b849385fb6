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
//! float as a double, and a double in two words. Where the test leaves a doubt, the function is
//! computed again with 174 good bits. A device without `double` does that for every input.
//!
//! That is enough. The hardest doubles to round, for which Lefèvre and Muller searched, need 158
//! bits. A root or a `hypot` that is no tie is at least `2^-164` from one, since a power of their
//! difference is a multiple of the last places. Every float of one argument can be tried. Two floats
//! have `2^64` pairs, so their hardest is expected to need about 90 bits.

mod accurate;
mod big;
mod close;
pub(crate) mod format;
pub(crate) mod functions;

pub use functions::native::*;
