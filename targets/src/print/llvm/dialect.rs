//! What differs between the texts that releases of LLVM read.

use super::syntax::{PURE, address_space};
use crate::machine::LLVM_VERSIONS;

/// How pointers are spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointers {
    /// With what they point to, as `float*`. Later releases still read these.
    Typed,
    /// As `ptr`.
    Opaque,
}

/// A way to print a module as LLVM IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// The major version of the oldest LLVM that is to read it.
    pub llvm: u32,
    /// How it spells pointers.
    pub pointers: Pointers,
    /// Whether the tables have their entries, as opposed to being imports.
    pub defines_tables: bool,
}

impl Dialect {
    /// The release whose IR libNVVM reads. Only libdevice is printed for one before 15.
    pub const OLDEST: u32 = 7;

    /// That of a major version. Before 17 a consumer may still use typed pointers.
    pub fn of(llvm: u32) -> Self {
        let pointers = if llvm < 17 { Pointers::Typed } else { Pointers::Opaque };
        Self { llvm, pointers, defines_tables: true }
    }

    /// Whether it keeps to what the [oldest](Self::OLDEST) release has. That lacks `fneg`,
    /// `willreturn`, `llvm.is.constant` and the intrinsics that saturate.
    pub(crate) fn is_oldest(self) -> bool {
        self.llvm < LLVM_VERSIONS.start
    }

    /// The attributes of a call that only computes.
    pub(crate) fn pure(self) -> &'static str {
        if self.is_oldest() { "nounwind readnone" } else { PURE }
    }

    /// The attribute of a function that always returns, after a space.
    pub(crate) fn returning(self) -> &'static str {
        if self.is_oldest() { "" } else { " willreturn" }
    }

    /// The type of a pointer into the address space of this number.
    pub(crate) fn pointer(self, pointee: &str, space: u32) -> String {
        match self.pointers {
            Pointers::Typed => format!("{pointee}{}*", address_space(space)),
            Pointers::Opaque => format!("ptr{}", address_space(space)),
        }
    }

    /// A constant pointer to the bytes of the global `symbol`, which is a `ty`.
    pub(crate) fn bytes_of(self, ty: &str, symbol: &str) -> String {
        match self.pointers {
            Pointers::Typed => format!("i8* bitcast ({ty}* {symbol} to i8*)"),
            Pointers::Opaque => format!("ptr {symbol}"),
        }
    }
}
