//! The OpenCL C builtins, as `no_std` Rust functions that give the same bits as the compiled library.
//!
//! ```
//! use oxclc_builtins::{convert, f16, geometric, integer, math};
//!
//! assert_eq!(math::pow(2.0_f64, 10.0), 1024.0);
//! assert_eq!(math::frexp(48.0_f32), (0.75, 6));
//! assert_eq!(math::sqrt(f16::from_f32(9.0)), f16::from_f32(3.0));
//! assert_eq!(integer::add_sat(100_i8, 100), 127);
//! assert_eq!(convert::convert_uchar_sat_rte(2.5_f32), 2);
//! assert_eq!(geometric::normalize([3e30_f32, 0.0]), [1.0, 0.0]);
//! ```

#![no_std]

#[cfg(feature = "runtime")]
extern crate std;

/// Gathers the declarations and the Rust functions of a section's files.
macro_rules! families {
    ($($family:ident),+ $(,)?) => {
        $(pub use $family::native::*;)+
        #[cfg(feature = "declarations")]
        pub(crate) const FAMILIES: crate::declarations::Families =
            (&[$($family::BUILTINS),+], &[$($family::SPEC),+]);
    };
}

pub mod bfloat16;
pub mod common;
pub mod convert;
#[cfg(feature = "declarations")]
mod declarations;
pub mod exact;
pub mod extra;
#[rustfmt::skip]
mod fit;
pub mod geometric;
pub mod integer;
pub mod intrinsic;
pub mod math;
mod memory;
pub mod real;
pub mod relational;
#[cfg(feature = "runtime")]
#[doc(hidden)]
pub mod runtime;

#[cfg(feature = "declarations")]
#[doc(hidden)]
pub use declarations::{Section, all, in_tier, of_bfloat16, of_tier};
pub use gentype::{bf16, f16};
