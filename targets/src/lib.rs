//! Turns oxclc's builtins into a library for one target. Nothing here runs a tool.
//!
//! The crate `oxclc` exports what is public of this one. The rest is internal, and changes freely.
//!
//! Each module uses only those before it:
//!
//! | module | has |
//! |---|---|
//! | `overload` | the functions of OpenCL C that a declaration stands for |
//! | [`module`] | builtins as typed functions, and the passes that lower them |
//! | `api` | the names that each consumer knows them by |
//! | `machine` | targets as LLVM sees them, and the library of each |
//! | `print` | LLVM's IR, OpenCL C, C, CUDA, GLSL and WGSL |

pub mod module;
mod overload;

pub use overload::Overload;

macro_rules! for_libraries {
    ($($item:item)+) => { $(#[cfg(feature = "libraries")] $item)+ };
}

for_libraries! {
    pub use api::{Api, Entry, Shipped};
    pub use builtins::runtime::routines;
    pub use machine::family::nvptx::sm_number;
    pub use machine::{
        Code, Export, Family, KernelTraits, LLVM_VERSIONS, Library, Machine, Source, UnsupportedTarget,
        clang_version, demangled,
    };
    pub use print::llvm::{Dialect, Pointers, Selection, StandardNames};
    pub use print::opencl_c::{OpenClC, Part};
    pub use print::standalone::{Language, Standalone, UnavailableBuiltin};
}

#[cfg(feature = "libraries")]
mod api;
#[cfg(feature = "libraries")]
mod machine;
#[cfg(feature = "libraries")]
mod print;
