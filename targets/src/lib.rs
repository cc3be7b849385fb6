//! Turns oxclc's builtins into LLVM IR text for one target.
//!
//! [`Target`] describes a machine as LLVM sees it, and gives its [library](Target::library) or
//! [part of it](Target::library_for). Nothing here runs a tool.
//!
//! The text uses typed pointers and old attribute names, which every LLVM from 15 on reads.

mod abi;
mod api;
mod ir;
mod library;
mod mangle;
mod options;
mod overload;
mod target;
mod vendor;

pub use api::Api;
pub use builtins::runtime::routines;
pub use gentype::record::routine::Routine;
pub use gentype::record::{AddressSpace, Formal, Pointee, Type};
pub use ir::module;
pub use library::{Selection, demangled};
pub use options::{LLVM_VERSIONS, clang_options, clang_version};
pub use overload::Overload;
pub use target::{Architecture, Target, UnsupportedTarget, sm_number};
pub use vendor::Entry;
