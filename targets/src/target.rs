//! What differs between targets, apart from the calling convention.

use gentype::record::Type;
use gentype::{Accuracy, Capability, Scalar};

use crate::{AddressSpace, Api, Routine};

/// A family of targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// x86-64 with the System V ABI.
    X86_64,
    /// AArch64 with the standard procedure call ABI.
    AArch64,
    /// 64-bit RISC-V.
    RiscV64,
    /// SPIR, 32 or 64 bit.
    Spir,
    /// SPIR-V, 32 or 64 bit.
    SpirV,
    /// NVIDIA GPUs.
    Nvptx64,
    /// AMD GPUs.
    Amdgcn,
}

/// A target for which oxclc has no library.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UnsupportedTarget {
    /// The first part of the triple is unknown.
    #[error(
        "unknown target `{0}`: a triple starts with x86_64, aarch64, riscv64, spir, spir64, \
         spirv32, spirv64, nvptx64 or amdgcn"
    )]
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
    /// The names are for other targets.
    #[error("`--api {api}` needs the target {needs}")]
    Api {
        /// Whose names were asked for.
        api: Api,
        /// The targets that have them.
        needs: &'static str,
    },
}

impl Architecture {
    /// The architecture of one of clang's triples.
    pub fn of(triple: &str) -> Result<Self, UnsupportedTarget> {
        let (name, system) = triple.split_once('-').unwrap_or((triple, ""));
        let other_conventions = [
            "windows", "win32", "mingw", "cygwin", "uefi", "apple", "darwin", "macos", "x32",
            "ilp32", "vulkan",
        ];
        if other_conventions.iter().any(|word| system.contains(word)) {
            return Err(UnsupportedTarget::System(triple.into()));
        }
        match name {
            "x86_64" | "amd64" => Ok(Self::X86_64),
            "aarch64" | "arm64" => Ok(Self::AArch64),
            "riscv64" => Ok(Self::RiscV64),
            "spir" | "spir64" => Ok(Self::Spir),
            "spirv32" | "spirv64" => Ok(Self::SpirV),
            "nvptx64" => Ok(Self::Nvptx64),
            "amdgcn" => Ok(Self::Amdgcn),
            _ => Err(UnsupportedTarget::Architecture(triple.into())),
        }
    }

    /// Whether this is a CPU, with one flat address space and a C calling convention.
    pub fn is_cpu(self) -> bool {
        matches!(self, Self::X86_64 | Self::AArch64 | Self::RiscV64)
    }

    /// Whether this is a GPU, whose library is also its runtime.
    pub fn is_gpu(self) -> bool {
        matches!(self, Self::Nvptx64 | Self::Amdgcn)
    }

    /// Whether this is SPIR or SPIR-V.
    pub fn is_spir(self) -> bool {
        matches!(self, Self::Spir | Self::SpirV)
    }

    /// LLVM's number for an address space.
    pub(crate) fn address_space(self, space: AddressSpace) -> u32 {
        match (self, space) {
            _ if self.is_cpu() => 0,
            (_, AddressSpace::Global) => 1,
            (_, AddressSpace::Local) => 3,
            (Self::Spir | Self::SpirV, AddressSpace::Constant) => 2,
            (_, AddressSpace::Constant) => 4,
            (Self::Amdgcn, AddressSpace::Private) => 5,
            (Self::Spir | Self::SpirV, AddressSpace::Generic) => 4,
            _ => 0,
        }
    }

    /// LLVM's number for the address space of constant tables.
    pub(crate) fn table_space(self) -> u32 {
        match self {
            // NVIDIA's constant bank serializes threads that read different entries.
            Self::Nvptx64 => self.address_space(AddressSpace::Global),
            _ => self.address_space(AddressSpace::Constant),
        }
    }
}

/// A machine, as one release of clang describes it in the IR that it emits.
#[derive(Clone, Debug)]
pub struct Target {
    /// Its family, which must be that of the triple.
    pub architecture: Architecture,
    /// The module's `target triple`.
    pub triple: String,
    /// The module's `target datalayout`.
    pub data_layout: String,
    /// A function's `target-cpu`, if it has one.
    pub cpu: Option<String>,
    /// A function's `target-features`, each with its `+` or `-`.
    pub features: Vec<String>,
    /// The major version of LLVM.
    pub llvm: u32,
    /// Whose names the library defines.
    pub api: Api,
    /// The tier of the library.
    pub accuracy: Accuracy,
    /// Whether the library itself asks for subnormal floats to be flushed.
    pub ftz: bool,
    /// Whether long builtins stay calls, for a kernel with too many to inline.
    pub compact: bool,
}

impl Target {
    /// The baseline machine of a triple, for a module with this data layout that LLVM of the major
    /// version `llvm` will read. It has OpenCL's names and the precise tier.
    pub fn new(triple: &str, data_layout: &str, llvm: u32) -> Result<Self, UnsupportedTarget> {
        let (architecture, (cpu, features, api, accuracy, ftz, compact)) =
            (Architecture::of(triple)?, Default::default());
        let (triple, data_layout) = (triple.into(), data_layout.into());
        Ok(Self {
            architecture,
            triple,
            data_layout,
            cpu,
            features,
            llvm,
            api,
            accuracy,
            ftz,
            compact,
        })
    }

    /// The target of a module with one function, which LLVM of version `llvm` has printed.
    pub fn from_ir(ir: &str, llvm: u32) -> Result<Self, UnsupportedTarget> {
        let quoted = |key: &str| ir.split_once(key)?.1.split('"').nth(1);
        let named = |key| quoted(key).ok_or(UnsupportedTarget::Unnamed);
        let target = Self::new(named("target triple")?, named("target datalayout")?, llvm)?;
        let features = quoted(r#""target-features"="#).unwrap_or_default().split_terminator(',');
        Ok(Self {
            cpu: quoted(r#""target-cpu"="#).map(Into::into),
            features: features.map(Into::into).collect(),
            ..target
        })
    }

    /// The same for a CPU or GPU, with the `features` of the kernel's functions, such as
    /// `+avx2,+fma`. A GPU and a level such as `x86-64-v3` need none.
    pub fn with_cpu(mut self, cpu: &str, features: &str) -> Result<Self, UnsupportedTarget> {
        let implied = match cpu {
            "x86-64-v2" => "+sse4.1",
            "x86-64-v3" => "+avx2,+f16c,+fma",
            "x86-64-v4" => "+avx512f,+f16c,+fma",
            _ if self.architecture == Architecture::X86_64
                && cpu != "x86-64"
                && features.is_empty() =>
            {
                return Err(UnsupportedTarget::Features(cpu.into()));
            }
            _ => "",
        };
        let listed = if features.is_empty() { implied } else { features };
        (self.cpu, self.features) =
            (Some(cpu.into()), listed.split_terminator(',').map(Into::into).collect());
        Ok(self)
    }

    /// The same, for the names of `api`.
    pub fn with_api(self, api: Api) -> Result<Self, UnsupportedTarget> {
        match api.needs(self.architecture) {
            Some(needs) => Err(UnsupportedTarget::Api { api, needs }),
            None => Ok(Self { api, ..self }),
        }
    }

    /// On x86-64 each of a few features implies those before it, whether they are listed or not.
    fn has_feature(&self, feature: &str) -> bool {
        const LADDER: [&str; 5] = ["sse4.1", "sse4.2", "avx", "avx2", "avx512f"];
        let mut enough = LADDER.into_iter().skip_while(|&rung| rung != feature).chain([feature]);
        enough.any(|name| self.features.iter().any(|signed| signed.strip_prefix('+') == Some(name)))
    }

    /// Whether the library may rely on `capability`. Without it, LLVM would call the C library or
    /// the compiler's runtime, or give another result.
    pub fn has(&self, capability: Capability) -> bool {
        use Architecture::{AArch64, Amdgcn, Nvptx64, RiscV64, X86_64};
        match (capability, self.architecture) {
            (Capability::Fma, X86_64) => self.has_feature("fma") || self.has_feature("fma4"),
            (Capability::Fma, RiscV64) => self.has_feature("d"),
            (Capability::HalfConversion, X86_64) => self.has_feature("f16c"),
            (Capability::HalfConversion, RiscV64) => self.has_feature("zfh"),
            (Capability::HalfFma, AArch64) => self.has_feature("fullfp16"),
            (Capability::HalfFma, Nvptx64) => self.cpu.as_deref().and_then(sm_number) >= Some(53),
            // Elsewhere LLVM may go through float, which rounds twice.
            (Capability::HalfFma, _) => false,
            (Capability::Sqrt, Amdgcn) => self.llvm >= 18,
            (Capability::Rounding, X86_64) => self.has_feature("sse4.1"),
            (Capability::Rounding, RiscV64) => false,
            // SPIR-V has no counterpart to these intrinsics.
            (Capability::IntegerInstructions, architecture) => !architecture.is_spir(),
            // On x86-64, LLVM would convert lane by lane.
            (Capability::SaturatingConversion, architecture) => {
                architecture != X86_64 && !architecture.is_spir()
            }
            (Capability::DirectedNarrowing, X86_64) => self.has_feature("f16c"),
            (Capability::DirectedNarrowing | Capability::DirectedArithmetic, architecture) => {
                architecture == Nvptx64
            }
            (Capability::Estimates | Capability::FloatAtomics, architecture) => {
                architecture.is_gpu()
            }
            _ => true,
        }
    }

    pub(crate) fn capabilities(&self) -> Vec<Capability> {
        Capability::ALL.into_iter().filter(|&capability| self.has(capability)).collect()
    }

    /// Whether the library has `routine`, as opposed to a runtime.
    pub(crate) fn defines(&self, routine: &Routine) -> bool {
        let (name, hosted) = (routine.name.as_str(), self.api == Api::Hosted);
        match name {
            "__clc_mesa_libclc_version" => self.api == Api::Mesa,
            "norm" | "rnorm" => self.api == Api::OpenCl,
            _ if name.starts_with("__nv_") || name.starts_with("__ockl_") => true,
            "__printf_alloc" => self.architecture == Architecture::Amdgcn,
            // Earlier releases drop the arguments of a variadic call.
            "printf" if self.architecture == Architecture::Nvptx64 => self.llvm >= 19,
            "printf" => hosted && self.architecture.is_cpu(),
            _ if name == "get_fence" || name.starts_with("__to_") => self.architecture.is_gpu(),
            _ => self.architecture.is_gpu() || hosted || self.api == Api::Mesa,
        }
    }

    /// Whether loops over scalar builtins may be vectorized, rare paths and all.
    pub(crate) fn vectorizes(&self) -> bool {
        self.architecture.is_cpu() && self.llvm >= 19 && self.has(Capability::Fma) && !self.compact
    }

    /// Whether an AMD GPU's waves have 32 lanes, as they do from gfx10 on.
    pub(crate) fn has_narrow_waves(&self) -> bool {
        self.cpu.as_ref().is_some_and(|cpu| cpu.starts_with("gfx1"))
    }

    /// `size_t`.
    pub(crate) fn size_type(&self) -> Type {
        let narrow = matches!(self.triple.split('-').next(), Some("spir" | "spirv32"));
        Type::new(if narrow { Scalar::UInt } else { Scalar::ULong }, 1)
    }

    /// The alignment of a type of so many bytes. AArch64 aligns none to more than a register.
    pub(crate) fn alignment(&self, bytes: usize) -> usize {
        if self.architecture == Architecture::AArch64 { bytes.min(16) } else { bytes }
    }

    /// The size in bytes of the largest vector that x86-64 passes in a register.
    pub(crate) fn vector_argument_bytes(&self) -> usize {
        match () {
            () if self.has_feature("avx512f") => 64,
            () if self.has_feature("avx") => 32,
            () => 16,
        }
    }
}

/// The number in the name of an NVIDIA generation: 90 for `sm_90a`.
pub fn sm_number(cpu: &str) -> Option<u32> {
    cpu.strip_prefix("sm_")?.trim_end_matches(char::is_alphabetic).parse().ok()
}
