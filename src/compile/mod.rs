//! From IR text to files, through the user's clang.

mod bitcode;
mod block_order;
mod clang;
mod driver;
mod edits;
mod entries;
mod exact;
mod files;
mod kernel;
mod libm;
mod link;
mod portable;
mod probe;
mod tables;
mod toolchain;
mod undefined;

pub use bitcode::build_portable;
pub use clang::Clang;
pub(crate) use clang::{run, text};
pub use files::Format;
pub(crate) use files::{Scratch, publish, read};
#[cfg(feature = "device")]
pub(crate) use toolchain::ROUNDED_QUOTIENTS;
pub use toolchain::Toolchain;
