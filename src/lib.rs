//! The OpenCL C builtin library, for the LLVM that you have. The manual's page `docs/rust.md` has an
//! example of each part.
//!
//! | you want | use | with the feature |
//! |---|---|---|
//! | a result, such as a constant to fold | [`math`] and the other sections | |
//! | IR text, whole or for some symbols | [`Machine::library`], [`Machine::library_for`] | |
//! | OpenCL C, for any driver | [`OpenClC`] | |
//! | one file of C, CUDA, GLSL or WGSL | [`Standalone`] | |
//! | bitcode inside your program | [`embedded`] | `embed-NAME` |
//! | files of bitcode, SPIR-V or code | `Toolchain`, `source::Linker` | `toolchain` |
//! | to run kernels, or to measure them | `device`, `verify` | of the same name |

// Each module uses only those before it.
pub mod embedded;

#[cfg(feature = "toolchain")]
mod error;

#[cfg(feature = "toolchain")]
mod toolchain;

#[cfg(feature = "toolchain")]
pub mod source;

#[cfg(feature = "device")]
mod check;

#[cfg(all(feature = "exec", target_os = "linux"))]
#[doc(hidden)]
pub mod exec;

#[cfg(feature = "toolchain")]
mod install;

pub use builtins::{
    bfloat16, common, convert, exact, extra, geometric, integer, intrinsic, math, real, relational,
};
#[cfg(feature = "device")]
pub use check::device;
#[cfg(all(feature = "verify", not(target_env = "msvc")))]
pub use check::verify;
#[cfg(feature = "toolchain")]
pub use error::{Error, Result};
pub use gentype::{Builtin, Tier, bf16, f16};
#[cfg(feature = "slice")]
#[doc(inline)]
pub use slice;
pub use targets::{
    Api, Language, Machine, OpenClC, Overload, Selection, Standalone, UnavailableBuiltin,
    UnsupportedTarget,
};
#[cfg(feature = "toolchain")]
pub use toolchain::{Clang, Toolchain};

// The rest is internal: the command line, the tests and the benchmarks use it.
#[doc(hidden)]
pub use {
    builtins::{Section, in_tier, of_bfloat16, of_tier},
    gentype::record::routine::Routine,
    gentype::record::{AddressSpace, Formal, Pointee, Type},
    gentype::{Ability, Access, Bound, Scalar, Shape, Variant, WIDTHS},
    targets::{Code, Entry, Family, routines},
};

#[cfg(feature = "device")]
#[doc(hidden)]
pub use check::{eval, harness};

#[cfg(feature = "verify")]
#[doc(hidden)]
pub use check::standalone;

#[cfg(feature = "toolchain")]
#[doc(hidden)]
pub use {
    install::{install, install_into_clang},
    toolchain::{Format, build_portable, publish},
};

/// `oxclc.h`, which declares the section [`extra`] for OpenCL C.
#[doc(hidden)]
pub const HEADER: &str = include_str!("../include/oxclc.h");

/// `oxclc_extensions.h`, which announces and declares the extensions that clang may not know.
/// [`Toolchain::link`] includes it before every kernel.
#[doc(hidden)]
pub const EXTENSIONS_HEADER: &str = include_str!("../include/oxclc_extensions.h");

/// The entry of libdevice or OCML with this symbol, if there is one.
#[doc(hidden)]
pub fn entry(symbol: &str) -> Option<&'static Entry> {
    let apis = Api::all().filter(|_| symbol.starts_with("__"));
    apis.flat_map(Api::entries).find(|entry| entry.symbol == symbol)
}

/// The declaration of every builtin, in alphabetical order.
#[doc(hidden)]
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
#[cfg(all(doctest, feature = "cli", feature = "slice"))]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
