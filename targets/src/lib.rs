//! Turns oxclc's builtins into a library for one target.
//!
//! A [`Machine`] describes a target as LLVM sees it, and gives its [library](Machine::library) or
//! [part of it](Machine::library_for) as IR text. On the way that is a [`Module`] of typed
//! functions, from which [`OpenClC`] prints source too. Nothing here runs a tool.

mod abi;
mod api;
mod bitcode;
mod family;
mod layout;
mod library;
mod llvm;
mod machine;
mod mangle;
mod module;
mod opencl_c;
mod options;
mod overload;
mod portable;
mod released;
mod shipped;

pub use api::{Api, Entry};
pub use builtins::runtime::routines;
pub use family::nvptx::sm_number;
pub use family::{Code, Family};
pub use gentype::record::routine::Routine;
pub use gentype::record::{AddressSpace, Formal, Pointee, Type};
pub use library::Selection;
pub use llvm::{Dialect, Pointers, StandardNames};
pub use machine::{Machine, UnsupportedTarget};
pub use mangle::demangled;
pub use module::{Body, Export, Module, Placement, Source};
pub use opencl_c::{OpenClC, Part};
pub use options::{KernelTraits, LLVM_VERSIONS, clang_version};
pub use overload::Overload;
pub use released::{Architecture, Target, clang_options, module};
pub use shipped::Shipped;
