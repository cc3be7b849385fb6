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
mod install;
#[cfg(feature = "exec")]
pub mod pocl;
#[cfg(feature = "verify")]
pub mod verify;

pub use builtins::{
    SECTIONS, Section, common, convert, extra, geometric, integer, intrinsic, math, relational,
};
pub use compile::{Clang, Format, Toolchain};
pub use error::{Error, Result};
pub use gentype::{
    Access, Accuracy, Bound, Builtin, Capability, Scalar, Shape, Variant, WIDTHS, f16,
};
pub use install::install;
pub use targets::{
    AddressSpace, Api, Architecture, Entry, Formal, Overload, Pointee, Routine, Target, Type,
    routines,
};

/// `oxclc.h`, which declares the section [`extra`] for OpenCL C.
pub const HEADER: &str = include_str!("../include/oxclc.h");

/// The entry of libdevice or OCML with this symbol, if there is one.
pub fn entry(symbol: &str) -> Option<&'static Entry> {
    let apis = Api::ALL.into_iter().filter(|_| symbol.starts_with("__"));
    apis.flat_map(Api::entries).find(|entry| entry.symbol == symbol)
}

/// The declaration of every builtin, in alphabetical order.
pub fn builtins() -> Vec<&'static Builtin> {
    let mut all: Vec<_> = builtins::all().collect();
    all.sort_by_key(|builtin| builtin.name);
    all
}

/// The declarations that a name stands for: a builtin's, one that a kernel calls such as `vload4`
/// or `__nv_sinf`, or that of a whole [`Section`]. There is at least one.
pub fn find(name: &str) -> Result<Vec<&'static Builtin>> {
    let name = entry(name).map_or(name, |entry| entry.overload.builtin.name);
    let is_called = |builtin: &&'static Builtin| {
        let overloads = || Overload::of_variant(builtin, &builtin.variants[0]);
        builtin.name == name || builtin.numbered && overloads().iter().any(|o| o.name() == name)
    };
    let mut found: Vec<_> = match SECTIONS.iter().find(|section| section.name == name) {
        Some(section) => section.builtins().collect(),
        None => builtins::all().filter(is_called).collect(),
    };
    found.sort_by_key(|builtin| builtin.name);
    if found.is_empty() { Err(Error::UnknownBuiltin(name.into())) } else { Ok(found) }
}
