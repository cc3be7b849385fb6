//! The OpenCL C builtin library, for the LLVM that you have.
//!
//! | you want | use | it runs |
//! |---|---|---|
//! | IR text, whole or for some symbols | [`Machine::library`], [`Machine::library_for`] | nothing |
//! | bitcode inside your program | [`embedded`] | clang, when you build |
//! | files of bitcode, SPIR-V or code | [`Toolchain`] | clang |
//! | OpenCL C, for any driver | [`OpenClC`], [`source`] | nothing |
//! | a result, such as a constant to fold | [`math`] and the other sections | nothing |
//!
//! ```
//! use oxclc::Machine;
//!
//! let layout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64";
//! let machine = Machine::new("nvptx64-nvidia-cuda", layout, 19)?.with_cpu("sm_80", "")?;
//! let part = machine.library_for(["_Z3expf", "my_own_function"]);
//! assert!(part.ir.contains("define float @_Z3expf("));
//! assert_eq!(part.missing, ["my_own_function"]);
//! # Ok::<(), oxclc::UnsupportedTarget>(())
//! ```

#[cfg(all(feature = "exec", target_os = "linux"))]
pub mod cache;
#[cfg(feature = "toolchain")]
mod compile;
#[cfg(feature = "device")]
pub mod device;
pub mod embedded;
#[cfg(feature = "toolchain")]
mod error;
#[cfg(feature = "device")]
pub mod eval;
#[cfg(feature = "device")]
pub mod harness;
#[cfg(feature = "toolchain")]
mod install;
#[cfg(all(feature = "exec", target_os = "linux"))]
pub mod layer;
#[cfg(all(feature = "exec", target_os = "linux"))]
pub mod pocl;
#[cfg(feature = "toolchain")]
pub mod source;
#[cfg(all(feature = "exec", target_os = "linux"))]
pub mod vendors;
#[cfg(all(feature = "verify", not(target_env = "msvc")))]
pub mod verify;

pub use builtins::{
    Section, bfloat16, common, convert, exact, extra, geometric, in_tier, integer, intrinsic, math,
    of_bfloat16, of_tier, relational,
};
#[cfg(feature = "toolchain")]
pub use compile::{Clang, Format, Toolchain, build_portable};
#[cfg(feature = "toolchain")]
pub use error::{Error, Result};
pub use gentype::record::routine::Routine;
pub use gentype::record::{AddressSpace, Formal, Pointee, Type};
pub use gentype::{
    Ability, Access, Bound, Builtin, Scalar, Shape, Tier, Variant, WIDTHS, bf16, f16,
};
#[cfg(feature = "toolchain")]
pub use install::{install, install_into_clang};
#[cfg(feature = "slice")]
#[doc(inline)]
pub use slice;
pub use targets::{
    Api, Code, Entry, Family, Machine, OpenClC, Overload, Selection, UnsupportedTarget, routines,
};

/// `oxclc.h`, which declares the section [`extra`] for OpenCL C.
pub const HEADER: &str = include_str!("../include/oxclc.h");

/// `oxclc_extensions.h`, which announces and declares the extensions that clang may not know.
/// [`Toolchain::link`] includes it before every kernel.
pub const EXTENSIONS_HEADER: &str = include_str!("../include/oxclc_extensions.h");

/// The entry of libdevice or OCML with this symbol, if there is one.
pub fn entry(symbol: &str) -> Option<&'static Entry> {
    let apis = Api::all().filter(|_| symbol.starts_with("__"));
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
#[cfg(feature = "toolchain")]
pub fn find(name: &str) -> Result<Vec<&'static Builtin>> {
    let name = entry(name).map_or(name, |entry| entry.overload.builtin.name);
    let is_called = |builtin: &&'static Builtin| {
        let overloads = || Overload::of_variant(builtin, &builtin.variants[0]);
        builtin.name == name || builtin.numbered && overloads().iter().any(|o| o.name() == name)
    };
    let mut found: Vec<_> = match Section::ALL.iter().find(|section| section.name() == name) {
        Some(section) => section.builtins().collect(),
        None => builtins::all().filter(is_called).collect(),
    };
    found.sort_by_key(|builtin| builtin.name);
    if found.is_empty() { Err(Error::UnknownBuiltin(name.into())) } else { Ok(found) }
}

/// The manual's Rust examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/vendoring.md")]
struct Manual;
