//! The options that choose a target.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use oxclc::{Accuracy, Api, Capability, Clang, Format, Toolchain};

#[derive(clap::Args)]
pub struct Machine {
    /// A triple of clang's: x86_64, aarch64, riscv64, spir, spir64, spirv32, spirv64, nvptx64 or
    /// amdgcn, with or without the rest
    #[arg(long, value_name = "TRIPLE")]
    target: String,
    /// A CPU name of clang's, such as x86-64-v3, native, sm_80 or gfx90a
    #[arg(long, requires = "target")]
    cpu: Option<String>,
    /// Whose names the library defines: opencl, pocl, mesa, libdevice or ocml [default: opencl]
    #[arg(long, requires = "target")]
    api: Option<Api>,
    /// The tier: within 1 ULP, or faster and within OpenCL's limits [default: precise]
    #[arg(long, value_parser = tiers(), requires = "target")]
    accuracy: Option<Accuracy>,
    /// Flush subnormal floats to zero, on a GPU
    #[arg(long, requires = "target")]
    ftz: bool,
    /// The clang to use; only its LLVM and later ones read the result [default: clang, or else
    /// the newest clang-N]
    #[arg(long, value_name = "PROGRAM", requires = "target")]
    clang: Option<PathBuf>,
}

impl Machine {
    pub fn toolchain(&self, output: Option<&Path>) -> oxclc::Result<Toolchain> {
        let spirv = output.map(Format::of).transpose()? == Some(Format::SpirV);
        let triple = match self.target.split('-').next() {
            // SPIR-V that is translated from SPIR is SPIR-V all the same.
            Some("spir") if spirv => "spirv32",
            Some("spir64") if spirv => "spirv64",
            _ => &self.target,
        };
        let clang = self.clang.as_ref().map_or_else(Clang::find, Clang::new)?;
        let toolchain = Toolchain::new(clang, triple, self.cpu.as_deref())?.with_ftz(self.ftz);
        toolchain
            .with_accuracy(self.accuracy.unwrap_or_default())
            .with_api(self.api.unwrap_or_default())
    }
}

/// Reads `--accuracy`.
pub fn tiers() -> impl TypedValueParser<Value = Accuracy> {
    let named = |name: String| Accuracy::ALL.into_iter().find(|tier| tier.name() == name);
    PossibleValuesParser::new(Accuracy::ALL.map(Accuracy::name))
        .map(move |name| named(name).unwrap_or_default())
}

pub fn note_software_fma(toolchain: &Toolchain) {
    let target = toolchain.target();
    if !target.has(Capability::Fma) {
        let cpu = target.cpu.as_ref().unwrap_or(&target.triple);
        eprintln!(
            "oxclc: note: {cpu} has no FMA, so fma runs in software (same bits, slower): see --cpu"
        );
    }
}
