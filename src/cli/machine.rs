//! The options that choose a target.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use oxclc::{Api, Clang, Family, Format, Language, Standalone, Tier, Toolchain};

#[derive(clap::Args)]
pub struct Machine {
    #[arg(long, value_name = "TRIPLE", help = format!("A triple of clang's: {}, with or without the rest; or a language: opencl-c, and for `build` also c, cuda, glsl or wgsl", Family::listed(|_| true)))]
    target: String,
    /// A CPU name of clang's, such as x86-64-v3, native, sm_80 or gfx90a
    #[arg(long, requires = "target")]
    cpu: Option<String>,
    #[arg(long, requires = "target", help = format!("Whose names the library defines: {} [default: opencl]", Vec::from_iter(Api::all().map(Api::name)).join(", ")))]
    api: Option<Api>,
    /// The tier: within OpenCL's limits, within 1 ULP, or correctly rounded [default: precise]
    #[arg(long, value_parser = tiers(), requires = "target")]
    accuracy: Option<Tier>,
    /// Flush subnormal floats to zero, on a GPU
    #[arg(long, requires = "target")]
    ftz: bool,
    /// For a device without double: no builtin of a narrower type uses it, and the bits stay
    #[arg(long, requires = "target")]
    no_double: bool,
    /// The clang to use; only its LLVM and later ones read the result [default: clang, or else
    /// the newest clang-N]
    #[arg(long, value_name = "PROGRAM", requires = "target")]
    clang: Option<PathBuf>,
}

impl Machine {
    pub fn is_source(&self) -> bool {
        self.target == "opencl-c"
    }

    fn language(&self) -> Option<Language> {
        Language::all().find(|language| language.name() == self.target)
    }

    /// Whether the target is OpenCL C or another language.
    pub fn is_language(&self) -> bool {
        self.is_source() || self.language().is_some()
    }

    /// The file for one of the others.
    pub fn standalone(&self) -> super::Outcome<Option<Standalone>> {
        let Some(language) = self.language() else { return Ok(None) };
        if self.no_double {
            return Err(format!("--target {} takes no --no-double: see --only", self.target).into());
        }
        Ok(Some(Standalone::new(language).with_tier(self.tier_of_source()?)))
    }

    pub fn linker(&self) -> super::Outcome<oxclc::source::Linker> {
        Ok(oxclc::source::Linker::default().with_tier(self.tier_of_source()?))
    }

    /// The tier, which is all that a language has of these options.
    pub fn tier_of_source(&self) -> super::Outcome<Tier> {
        if self.cpu.is_some()
            || self.clang.is_some()
            || self.ftz
            || self.api.is_some_and(|api| api != Api::OpenCl)
        {
            return Err(format!(
                "--target {} takes no --cpu, --clang, --ftz or other --api",
                self.target
            )
            .into());
        }
        Ok(self.accuracy.unwrap_or_default())
    }

    /// The machine of `--llvm`.
    pub fn portable(&self, llvm: u32) -> super::Outcome<oxclc::Machine> {
        let machine = oxclc::Machine::portable(self.api.unwrap_or_default(), llvm)
            .filter(|machine| Family::of(&self.target).is_ok_and(|own| own == machine.family()))
            .ok_or(
                "--llvm takes 7 or more with --target nvptx64 --api libdevice, and 15 or more with \
                 --target amdgcn --api ocml",
            )?;
        let machine = machine.with_tier(self.accuracy.unwrap_or_default());
        Ok(machine.with_ftz(self.ftz).with_doubles(!self.no_double))
    }

    pub fn toolchain(&self, output: Option<&Path>) -> oxclc::Result<Toolchain> {
        if self.language().is_some() {
            return Err(oxclc::Error::Source(
                "only `build` takes the targets c, cuda, glsl and wgsl",
            ));
        }
        let spirv = output.is_some_and(|path| matches!(Format::of(path), Ok(Format::SpirV)));
        let triple = match self.target.split('-').next() {
            // SPIR-V that is translated from SPIR is SPIR-V all the same.
            Some("spir") if spirv => "spirv32",
            Some("spir64") if spirv => "spirv64",
            _ => &self.target,
        };
        let clang = self.clang.as_ref().map_or_else(Clang::find, Clang::new)?;
        let toolchain = Toolchain::probe(clang, triple, self.cpu.as_deref())?.with_ftz(self.ftz);
        toolchain
            .with_doubles(!self.no_double)
            .with_tier(self.accuracy.unwrap_or_default())
            .with_api(self.api.unwrap_or_default())
    }
}

/// Reads `--accuracy`.
pub fn tiers() -> impl TypedValueParser<Value = Tier> {
    let named = |name: String| Tier::all().find(|tier| tier.name() == name);
    PossibleValuesParser::new(Tier::all().map(Tier::name))
        .map(move |name| named(name).unwrap_or_default())
}

pub fn note_software_fma(toolchain: &Toolchain) {
    let machine = toolchain.machine();
    if !machine.has_fma() && machine.api() != Api::Libm {
        let cpu = machine.cpu().unwrap_or(machine.triple());
        eprintln!(
            "oxclc: note: {cpu} has no FMA, so fma runs in software (same bits, slower): see --cpu"
        );
    }
}
