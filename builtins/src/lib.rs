//! The OpenCL C builtins, as `no_std` Rust functions that give the same bits as the compiled library.
//!
//! ```
//! use oxclc_builtins::{f16, math};
//!
//! assert_eq!(math::pow(2.0_f64, 10.0), 1024.0);
//! assert_eq!(math::frexp(48.0_f32), (0.75, 6));
//! assert_eq!(math::sqrt(f16::from_f32(9.0)), f16::from_f32(3.0));
//! ```

#![no_std]

/// Gathers the declarations and the Rust functions of a section's files.
macro_rules! families {
    ($($family:ident),+ $(,)?) => {
        $(pub use $family::native::*;)+
        pub(crate) const FAMILIES: &[&[gentype::Builtin]] = &[$($family::BUILTINS),+];
    };
}

#[rustfmt::skip]
mod fit;
pub mod math;

use gentype::Builtin;
pub use gentype::f16;

/// The declaration of every builtin.
pub fn all() -> impl Iterator<Item = &'static Builtin> + Clone {
    math::FAMILIES.iter().copied().flatten()
}

/// The declaration of the builtin called `name` in OpenCL C.
pub fn find(name: &str) -> Option<&'static Builtin> {
    all().find(|builtin| builtin.name == name)
}
