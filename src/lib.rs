//! The OpenCL C builtin library, compiled by the clang that you have.
//!
//! ```no_run
//! use oxclc::{Clang, Overload, Toolchain};
//!
//! let toolchain = Toolchain::new(Clang::find()?, "x86_64-linux-gnu", Some("x86-64-v3"))?;
//! toolchain.build(&Overload::all(), "oxclc.bc".as_ref())?;
//! toolchain.link("kernel.cl".as_ref(), &Overload::all(), &[], "kernel.o".as_ref())?;
//! # Ok::<(), oxclc::Error>(())
//! ```

mod compile;
#[cfg(feature = "device")]
pub mod device;
mod error;
#[cfg(feature = "device")]
pub mod eval;
#[cfg(feature = "device")]
pub mod harness;
#[cfg(feature = "verify")]
pub mod verify;

pub use builtins::math;
pub use compile::{Clang, Format, Toolchain};
pub use error::{Error, Result};
pub use gentype::{Bound, Builtin, Capability, Scalar, f16};
pub use targets::{AddressSpace, Architecture, Overload, Target, Type, WIDTHS};

/// The declaration of every builtin, in alphabetical order.
pub fn builtins() -> Vec<&'static Builtin> {
    let mut all: Vec<_> = builtins::all().collect();
    all.sort_by_key(|builtin| builtin.name);
    all
}

/// The declaration of the builtin called `name` in OpenCL C.
pub fn builtin(name: &str) -> Result<&'static Builtin> {
    builtins::find(name).ok_or_else(|| Error::UnknownBuiltin(name.into()))
}
