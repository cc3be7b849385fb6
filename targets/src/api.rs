//! Whose names a library defines.

use std::fmt;
use std::str::FromStr;

use crate::{Architecture, Overload};

/// A consumer's set of symbols.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Api {
    /// What clang calls from OpenCL C.
    #[default]
    OpenCl,
    /// What PoCL's CPU devices call: the same, with `_cl_` before each name.
    Pocl,
    /// What Mesa takes from libclc.
    Mesa,
    /// What CUDA's compilers take from NVIDIA's libdevice: `__nv_sinf` and so on.
    Libdevice,
    /// What HIP's compilers take from AMD's OCML: `__ocml_sin_f32` and so on.
    Ocml,
    /// For tests: a GPU's routines on top of another runtime, with `ox_` before each name.
    #[doc(hidden)]
    Hosted,
}

/// The builtins that Mesa has no instruction for, on some driver or in some release.
const MESA: &str = "__clc_mesa_libclc_version acos acosh acospi asin asinh asinpi async_work_group_strided_copy atan atan2 \
    atan2pi atanh atanpi cbrt cos cosh cospi degrees distance erf erfc exp exp10 exp2 expm1 \
    fast_distance fast_length fast_normalize fma fmod fract frexp half_rsqrt half_sqrt hypot ilogb \
    ldexp length lgamma lgamma_r log log10 log1p log2 logb mad_sat modf normalize pow pown powr \
    radians remainder remquo rootn rotate sin sincos sinh sinpi smoothstep step tan tanh tanpi tgamma";

impl Api {
    /// Every one that has a consumer.
    pub const ALL: [Self; 5] = [Self::OpenCl, Self::Pocl, Self::Mesa, Self::Libdevice, Self::Ocml];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenCl => "opencl",
            Self::Pocl => "pocl",
            Self::Mesa => "mesa",
            Self::Libdevice => "libdevice",
            Self::Ocml => "ocml",
            Self::Hosted => "hosted",
        }
    }

    /// The targets that it needs, unless `architecture` is one of them.
    pub fn needs(self, architecture: Architecture) -> Option<&'static str> {
        match self {
            Self::Pocl if !architecture.is_cpu() => Some("x86_64, aarch64 or riscv64"),
            Self::Mesa if architecture != Architecture::SpirV => Some("spirv32 or spirv64"),
            _ if architecture.is_cpu() => None,
            Self::Libdevice if architecture != Architecture::Nvptx64 => Some("nvptx64 or a CPU"),
            Self::Ocml if architecture != Architecture::Amdgcn => Some("amdgcn or a CPU"),
            _ => None,
        }
    }

    /// What it calls the function `name`, if it has that one other than as an [`Entry`](crate::Entry).
    pub(crate) fn spell(self, name: String) -> Option<String> {
        let vendor = [("__nv_", Self::Libdevice), ("__ockl_", Self::Ocml)];
        if let Some((_, owner)) = vendor.into_iter().find(|(prefix, _)| name.starts_with(prefix)) {
            return (self == owner).then_some(name);
        }
        match self {
            Self::Libdevice | Self::Ocml => None,
            Self::OpenCl => Some(name),
            Self::Hosted => Some(format!("ox_{name}")),
            Self::Pocl => Some(format!("_cl_{name}")),
            Self::Mesa => MESA.split(' ').any(|taken| taken == name).then_some(name),
        }
    }

    /// Whether the consumer's `fma` instruction may be a call of `overload`.
    pub(crate) fn implements_fma_by(self, overload: &Overload) -> bool {
        self == Self::Mesa
            && overload.builtin.name == "fma"
            && overload.element() == gentype::Scalar::Float
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Api {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|api| api.name() == name);
        known.ok_or_else(|| format!("expected one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}
