//! Turns oxclc's builtins into LLVM IR text for one target.
//!
//! [`Overload::of`] lists the overloads of a builtin, [`Target`] describes a machine as clang sees
//! it, and [`module`] writes the overloads for it. Nothing here runs a tool.
//!
//! The text uses typed pointers and old attribute names, which every LLVM from 15 on reads.

mod abi;
mod api;
mod ir;
mod mangle;
mod overload;
mod target;
mod vendor;

pub use api::Api;
pub use builtins::runtime::routines;
pub use gentype::record::routine::Routine;
pub use gentype::record::{AddressSpace, Formal, Pointee, Type};
pub use ir::module;
pub use overload::Overload;
pub use target::{Architecture, Target, UnsupportedTarget, sm_number};
pub use vendor::Entry;
