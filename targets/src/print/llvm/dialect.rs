//! What differs between the texts that releases of LLVM read.

use super::syntax::{PURE, Typed};
use super::ty::Ty;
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
    pub(super) fn is_oldest(self) -> bool {
        self.llvm < LLVM_VERSIONS.start
    }

    /// The attributes of a call that only computes.
    pub(super) fn pure(self) -> &'static str {
        if self.is_oldest() { "nounwind readnone" } else { PURE }
    }

    /// The attribute of a function that always returns, after a space.
    pub(super) fn returning(self) -> &'static str {
        if self.is_oldest() { "" } else { " willreturn" }
    }

    /// The type of a pointer into the address space of this number.
    pub(super) fn pointer(self, pointee: impl Into<Ty>, space: u32) -> Ty {
        Ty::Pointer(space, (self.pointers == Pointers::Typed).then(|| pointee.into().into()))
    }

    /// A constant pointer to the bytes of the global `symbol`, which is a `ty`.
    pub(super) fn bytes_of(self, ty: Ty, symbol: &str) -> String {
        let (whole, bytes) = (Typed::new(self.pointer(ty, 0), symbol), self.pointer(Ty::I8, 0));
        match self.pointers {
            Pointers::Typed => format!("{bytes} bitcast ({whole} to {bytes})"),
            Pointers::Opaque => whole.to_string(),
        }
    }
}
