//! Whether LLVM's optimizer has stayed within what SPIR and SPIR-V can express.

use crate::toolchain::ir::Kernel;

/// The intrinsics that the library has or the optimizer may bring in, and that every writer of
/// SPIR-V takes.
const INTRINSICS: &str = "abs arithmetic.fence assume ceil copysign ctlz ctpop cttz dbg. \
    experimental.noalias. fabs floor fma fshl fshr is.fpclass lifetime. maxnum memcpy memset minnum \
    rint smax smin sqrt trunc umax umin";

/// Whether the types of `optimized` are OpenCL's, and its intrinsics portable or else there in its
/// `source`.
pub fn is_translatable(optimized: &Kernel, source: &Kernel) -> bool {
    let is_known = |name: &str| {
        INTRINSICS.split(' ').any(|start| name["llvm.".len()..].starts_with(start))
            || source.function(name).is_some()
    };
    optimized.integer_widths().all(|bits| matches!(bits, 1 | 8 | 16 | 32 | 64))
        && optimized.vector_lengths().all(|lanes| matches!(lanes, 2 | 3 | 4 | 8 | 16))
        && optimized.intrinsics().all(is_known)
}
