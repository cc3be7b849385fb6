//! Bitcode that is built along with this crate, so that nothing is needed at run time.
//!
//! Each feature `embed-NAME` adds a constant here, such as `NVPTX64` for `embed-nvptx64`. The
//! names are `x86_64`, `x86-64-v3`, `x86-64-v4`, `aarch64`, `riscv64`, `spir`, `spir64`, `spirv32`,
//! `spirv64`, `nvptx64`, `amdgcn`, `libdevice` and `ocml`.
//!
//! The clang is the one that the variable `OXCLC_CLANG` names, or else `clang`, or else the newest
//! `clang-N`. Only its LLVM and later ones read the bitcode.

/// One target's whole library.
#[derive(Clone, Copy, Debug)]
pub struct Embedded {
    /// The module's triple.
    pub triple: &'static str,
    /// The major version of the LLVM that wrote it.
    pub llvm: u32,
    /// The module.
    pub bitcode: &'static [u8],
}

#[cfg(feature = "embed")]
include!(concat!(env!("OUT_DIR"), "/embedded.rs"));
