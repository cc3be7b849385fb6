//! Why there is no library.

use super::{Family, LLVM_VERSIONS};
use crate::api::Api;

/// A target for which oxclc has no library.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UnsupportedTarget {
    /// The first part of the triple is unknown.
    #[error("unknown target `{0}`: a triple starts with {names}", names = Family::listed(|_| true))]
    Architecture(String),
    /// The system has a calling convention of its own.
    #[error("unsupported target `{0}`: oxclc does not know this system's calling convention")]
    System(String),
    /// A module does not say what it is for.
    #[error("the IR names no target triple or no data layout")]
    Unnamed,
    /// The name of an x86-64 CPU does not tell how it passes vectors.
    #[error("give the features of the CPU `{0}` too, as LLVM lists them")]
    Features(String),
    /// The library cannot be written for this release of LLVM.
    #[error("there is no library for LLVM {0}: give a major version from {oldest} to {newest}", oldest = LLVM_VERSIONS.start, newest = LLVM_VERSIONS.end - 1)]
    Llvm(u32),
    /// The data layout is malformed, or is another target's.
    #[error("`{layout}` is not a data layout for `{triple}`: {reason}")]
    Layout {
        /// What was given.
        layout: String,
        /// The target.
        triple: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The CPU is another family's, or has no such name.
    #[error("`{triple}` has no CPU `{cpu}`")]
    Cpu {
        /// The target.
        triple: String,
        /// What was given.
        cpu: String,
    },
    /// A feature is malformed.
    #[error("`{0}` is not a feature as LLVM lists them, such as `+avx2`")]
    Feature(String),
    /// The names are for other targets.
    #[error("`--api {api}` needs the target {needs}")]
    Api {
        /// Whose names were asked for.
        api: Api,
        /// The targets that have them.
        needs: String,
    },
    /// The target is known, and cannot have a library like the others.
    #[error("unsupported target `{triple}`: {reason}")]
    Refused {
        /// What was asked for.
        triple: String,
        /// What stands in the way.
        reason: &'static str,
    },
}
