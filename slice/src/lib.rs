//! oxclc's math and extra builtins on slices and arrays of `f16`, `f32` and `f64`.
//!
//! They use AVX-512, AVX2 or NEON, whichever the CPU has, and give the bits of the scalar functions
//! at every length and alignment. A function costs compile time only where it is called.
//! [`map!`] computes a formula of several in one pass. [`spec`] has the faster tier, and [`exact`]
//! the correctly rounded one.
//!
//! ```
//! use oxclc_slice as slice;
//!
//! let (mut x, mut roots) = ([1.0_f32, 8.0, 27.0], [0.0; 3]);
//! slice::cbrt(&x, &mut roots)?;
//! assert_eq!(roots, [1.0, 2.0, 3.0]);
//! slice::in_place::pow(&mut x, &2.0)?;
//! assert_eq!(x, [1.0, 64.0, 729.0]);
//! assert_eq!(slice::array::frexp([48.0_f64, 1.0]), ([0.75, 0.5], [6, 1]));
//!
//! let error = slice::exp(&x, &mut roots[1..]).unwrap_err();
//! assert_eq!(error.to_string(), "`x` has 3 elements, but `result` has 2");
//! # Ok::<(), slice::UnequalLengths>(())
//! ```

#![no_std]

mod argument;
mod drive;
#[doc(hidden)]
pub mod formula;
#[macro_use]
mod lanes;
mod register;

pub use argument::{Argument, UnequalLengths};
pub use builtins::real;
pub use drive::instruction_set;
pub use gentype::f16;
pub use lanes::Lanes;
pub use precise::*;

::kernels::functions!();
