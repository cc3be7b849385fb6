//! A clang set up for one target, and building the library with it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use rspirv::binary::Assemble;

use super::clang::{Clang, run, text};
use super::exact::make_exact;
use super::files::{Format, Scratch, publish, read};
use super::tables::Tables;
use crate::{Accuracy, Api, Architecture, Error, Overload, Result, Target};

/// Stops clang from optimizing, without marking functions as not to be optimized.
pub const NO_PASSES: [&str; 2] = ["-Xclang", "-disable-llvm-passes"];

/// A clang and a target.
#[derive(Clone, Debug)]
pub struct Toolchain {
    clang: Clang,
    options: Vec<String>,
    target: Target,
}

impl Toolchain {
    /// Asks `clang` how it sees `triple` and `cpu`: layouts and features change between releases.
    pub fn new(clang: Clang, triple: &str, cpu: Option<&str>) -> Result<Self> {
        let architecture = Architecture::of(triple)?;
        let unknown_cpu = |cpu: &str| Error::UnknownCpu { triple: triple.into(), cpu: cpu.into() };
        // clang ignores any name for SPIR, and takes AMD's for nvptx64.
        let nvptx = architecture == Architecture::Nvptx64;
        if let Some(cpu) =
            cpu.filter(|cpu| architecture.is_spir() || nvptx && !cpu.starts_with("sm_"))
        {
            return Err(unknown_cpu(cpu));
        }
        let mut options = vec![format!("--target={triple}")];
        options.extend(targets::clang_options(architecture, cpu, clang.version()));

        let probe = Scratch::new()?;
        let mut command = Command::new(clang.program());
        command.args(&options).arg(probe.write("probe.cl", "void probe(void) {}")?);
        let ir = match (run(command.args(Format::Text.options()).args(["-o", "-"])), cpu) {
            (Err(Error::Tool { diagnostics, .. }), Some(cpu)) if diagnostics.contains(cpu) => {
                return Err(unknown_cpu(cpu));
            }
            (output, _) => text(&output?.stdout),
        };
        let target = Target::from_ir(&ir, clang.version())?;
        match cpu {
            // For amdgcn, clang drops a name that it does not know.
            Some(cpu) if target.cpu.is_none() => Err(unknown_cpu(cpu)),
            _ => Ok(Self { clang, options, target }),
        }
    }

    /// The same, for the names of `api`.
    pub fn with_api(self, api: Api) -> Result<Self> {
        Ok(Self { target: self.target.with_api(api)?, ..self })
    }

    /// The same, for a tier.
    pub fn with_accuracy(mut self, accuracy: Accuracy) -> Self {
        self.target.accuracy = accuracy;
        self
    }

    /// The same, for a library and kernels that flush subnormal floats if `ftz`.
    pub fn with_ftz(mut self, ftz: bool) -> Self {
        self.target.ftz = ftz;
        self
    }

    /// The target, as this clang describes it.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// clang, with the options that select the target.
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.clang.program());
        command.args(&self.options);
        command
    }

    /// The IR text of a library that defines `overloads`. It runs no tool.
    pub fn ir(&self, overloads: &[Overload]) -> String {
        targets::module(&self.target, overloads, &[])
    }

    /// Writes a library that defines `overloads`, and the target's routines if it has any, to
    /// `output`, a `.bc`, `.ll` or `.spv` file.
    pub fn build(&self, overloads: &[Overload], output: &Path) -> Result<()> {
        let format = Format::for_target(output, self.target.architecture)?;
        if !matches!(format, Format::Bitcode | Format::Text | Format::SpirV) {
            return Err(Error::Extension { path: output.into(), expected: ".bc, .ll or .spv" });
        }
        let scratch = Scratch::new()?;
        let ir = targets::module(&self.target, overloads, &self.target.routines());
        if format != Format::SpirV {
            return publish(&read(&self.assemble(&ir, format, &scratch)?)?, output);
        }
        let (ir, tables) = Tables::take_out(&ir);
        let library = self.assemble(&ir, format, &scratch)?;
        let module = rspirv::dr::load_bytes(read(&library)?);
        let mut module = tables.put_back(
            module.map_err(|error| Error::file(&library)(io::Error::other(error.to_string())))?,
        );
        if self.target.api == Api::Mesa {
            make_exact(&mut module);
        }
        publish(&Vec::from_iter(module.assemble().into_iter().flat_map(u32::to_le_bytes)), output)
    }

    /// The library stays unoptimized: it is optimized where it is used, for that use.
    pub(super) fn assemble(&self, ir: &str, format: Format, scratch: &Scratch) -> Result<PathBuf> {
        let mut command = self.command();
        // A file's name would become part of the result.
        let text = scratch.write("oxclc.ll", ir)?;
        command
            .args(["-xir", "-"])
            .args(NO_PASSES)
            .stdin(File::open(&text).map_err(Error::file(&text))?);
        command.args(self.target.assembler_options());
        let library = scratch.path("oxclc");
        self.finish(command, format, &library)?;
        Ok(library)
    }

    /// Has `command`, a clang, write `format` to `output`, and gives its warnings.
    pub(super) fn finish(
        &self,
        mut command: Command,
        format: Format,
        output: &Path,
    ) -> Result<String> {
        match self.clang.translator() {
            Some(mut translator) if format == Format::SpirV => {
                let bitcode = output.with_extension("bc");
                let warnings = self.finish(command, Format::Bitcode, &bitcode)?;
                run(translator.arg(bitcode).arg("-o").arg(output))?;
                Ok(warnings)
            }
            _ => Ok(text(&run(command.args(format.options()).arg("-o").arg(output))?.stderr)),
        }
    }
}
