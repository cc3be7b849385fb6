//! From IR text to files, through the user's clang.

mod clang;
mod driver;
mod files;
mod ir;
mod libm;
mod link;
mod portable;
mod probe;
mod spirv;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use clang::Clang;
pub(crate) use clang::{run, text};
pub use files::{Format, publish};
pub(crate) use files::{Scratch, read};
pub use portable::build_portable;
use probe::Probe;
use rspirv::binary::Assemble;
use spirv::{forbid_contraction, put_back};
use targets::{Dialect, Library};

use crate::{Api, Error, Family, Machine, Overload, Result, Tier};

/// Stops clang from optimizing, without marking functions as not to be optimized.
const NO_PASSES: [&str; 2] = ["-Xclang", "-disable-llvm-passes"];

/// Has a driver round `/` and `sqrt` of floats correctly.
pub const ROUNDED_QUOTIENTS: &str = "-cl-fp32-correctly-rounded-divide-sqrt";

/// A clang and a target.
#[derive(Clone, Debug)]
pub struct Toolchain {
    clang: Clang,
    options: Vec<String>,
    /// The user's options.
    given: Vec<OsString>,
    /// Whether those change the triple or the data layout.
    is_retargeted: bool,
    /// How the probe is called without them.
    convention: Vec<String>,
    machine: Machine,
}

impl Toolchain {
    /// Asks `clang` how it sees `triple` and `cpu`: layouts and features change between releases.
    pub fn probe(clang: Clang, triple: &str, cpu: Option<&str>) -> Result<Self> {
        let unknown_cpu =
            || Error::UnknownCpu { triple: triple.into(), cpu: cpu.unwrap_or_default().into() };
        let mut options = vec![format!("--target={triple}")];
        options.extend(
            Family::of(triple)?.clang_options(cpu, clang.version()).ok_or_else(unknown_cpu)?,
        );

        let mut command = Command::new(clang.program());
        command.args(&options);
        let probe = match (Probe::run(command), cpu) {
            (Err(Error::Tool { diagnostics, .. }), Some(cpu)) if diagnostics.contains(cpu) => {
                return Err(unknown_cpu());
            }
            (probe, _) => probe?,
        };
        // For amdgcn, clang drops a name that it does not know. For RISC-V, a name may change the triple.
        let machine = match probe.machine(clang.version()) {
            Ok(machine) if cpu.is_none() || machine.cpu().is_some() => machine,
            Err(error) if cpu.is_none() => return Err(error.into()),
            _ => return Err(unknown_cpu()),
        };
        let convention = probe.convention();
        let (given, is_retargeted) = Default::default();
        Ok(Self { clang, options, given, is_retargeted, convention, machine })
    }

    /// The same, for kernels that are compiled with these further `options`, clang's or OpenCL's.
    /// The machine becomes what clang makes of them, such as `-mavx2` or `-mwavefrontsize64`.
    pub fn with_options(mut self, options: &[OsString]) -> Result<Self> {
        let options = Vec::from_iter(driver::translated(options));
        self.given.extend_from_slice(&options);
        let telling = probe::telling(&options);
        if telling.is_empty() {
            return Ok(self);
        }
        let mut command = self.for_target();
        command.args(driver::clang_options(&self.machine, &self.given));
        let (probe, before) = (Probe::run(command)?, &self.machine);
        let refusal = |reason: String| Error::Options { options: telling.clone(), reason };
        let machine = probe.machine(before.llvm()).map_err(|error| refusal(error.to_string()))?;
        if machine.family() != before.family() {
            return Err(refusal(format!("give `{}` as the target instead", machine.triple())));
        }
        if probe.convention() != self.convention {
            return Err(refusal("oxclc does not know this calling convention".into()));
        }
        self.is_retargeted |=
            (machine.triple(), machine.data_layout()) != (before.triple(), before.data_layout());
        let machine = machine.with_tier(before.tier()).with_ftz(before.ftz() || probe.flushes());
        let machine = machine.with_doubles(before.has_doubles()).with_api(before.api())?;
        let is_promised = self.given.iter().any(|option| option == ROUNDED_QUOTIENTS);
        Ok(Self { machine: machine.with_rounded_quotients(is_promised), ..self })
    }

    /// The same, with further `options`, for the kernel in this file of bitcode: on a GPU, with its
    /// ABI, and with its CPU if none has been chosen.
    fn for_bitcode(mut self, kernel: &Path, options: &[OsString]) -> Result<Self> {
        if !self.machine.family().is_gpu() {
            return self.with_options(options);
        }
        let mut command = Command::new(self.clang.program());
        // Given a CPU, clang would write it into the functions that have none.
        command.arg(format!("--target={}", self.machine.triple())).args(["-nogpulib", "-w"]);
        command.args(NO_PASSES).args(Format::Text.options()).args(["-o", "-", "-xir", "-"]);
        let ir = run(command.stdin(File::open(kernel).map_err(Error::file(kernel))?))?.stdout;
        let theirs = Machine::from_ir(&text(&ir), self.machine.llvm())?;
        let cpu = theirs.cpu().filter(|_| self.machine.cpu().is_none());
        let for_cpu = cpu.and_then(|cpu| theirs.family().cpu_options(Some(cpu), theirs.llvm()));
        let abi = theirs.abi_options();
        let first = for_cpu.iter().flatten().chain(&abi).map(OsString::from);
        let given = std::mem::take(&mut self.given);
        let adapted =
            self.with_options(&Vec::from_iter(first.chain(given).chain(options.to_vec())))?;
        match abi.into_iter().find(|option| !adapted.machine.abi_options().contains(option)) {
            Some(option) => Err(Error::KernelAbi { path: kernel.into(), option }),
            None => Ok(adapted),
        }
    }

    /// The same, for the names of `api`.
    pub fn with_api(self, api: Api) -> Result<Self> {
        Ok(Self { machine: self.machine.with_api(api)?, ..self })
    }

    /// The same, for a tier.
    pub fn with_tier(self, tier: Tier) -> Self {
        Self { machine: self.machine.with_tier(tier), ..self }
    }

    /// The same, for a library and kernels that flush subnormal floats if `ftz`.
    pub fn with_ftz(self, ftz: bool) -> Self {
        Self { machine: self.machine.with_ftz(ftz), ..self }
    }

    /// The same, for a device that has `double` only if `doubles`.
    pub fn with_doubles(self, doubles: bool) -> Self {
        Self { machine: self.machine.with_doubles(doubles), ..self }
    }

    /// The machine, as this clang describes it.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// clang, with the options that select the target, and any [further ones](Self::with_options).
    #[doc(hidden)]
    pub fn command(&self) -> Command {
        let mut command = self.for_target();
        command.args(&self.given);
        command
    }

    fn for_target(&self) -> Command {
        let mut command = Command::new(self.clang.program());
        command.args(&self.options);
        command
    }

    /// The IR text of a library that defines `overloads`. It runs no tool.
    #[doc(hidden)]
    pub fn ir(&self, overloads: &[Overload]) -> String {
        Library::new(&self.machine, overloads, &[]).llvm()
    }

    /// Writes a library that defines `overloads`, and the target's routines if it has any, to
    /// `output`, a `.bc`, `.ll` or `.spv` file. That of [`Api::Libm`] can also be `.so`, `.a` or `.o`.
    pub fn build(&self, overloads: &[Overload], output: &Path) -> Result<()> {
        if self.machine.api() == Api::Libm {
            return self.build_libm(overloads, &[output]);
        }
        let format = Format::for_target(output, self.machine.family())?;
        if !matches!(format, Format::Bitcode | Format::Text | Format::SpirV) {
            return Err(Error::Extension { path: output.into(), expected: ".bc, .ll or .spv" });
        }
        let scratch = Scratch::new()?;
        let library = Library::new(&self.machine, overloads, &self.machine.routines());
        // LLVM links a file of such a name into any triple without a warning, if it has the data
        // layout of NVIDIA's own. clang would write another.
        let name = output.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with("libdevice")
            && name.ends_with(".10.bc")
            && let Some(bitcode) = library.clone().bitcode()
        {
            return publish(&bitcode, output);
        }
        if format != Format::SpirV {
            return publish(&read(&self.assemble(&library.llvm(), format, &scratch)?)?, output);
        }
        let mut dialect = Dialect::of(self.machine.llvm());
        dialect.defines_tables = false;
        let file = self.assemble(&library.llvm_in(dialect), format, &scratch)?;
        let module = rspirv::dr::load_bytes(read(&file)?);
        let module =
            module.map_err(|error| Error::file(&file)(io::Error::other(error.to_string())))?;
        let mut module = put_back(&library.module.tables, module);
        if self.machine.api() == Api::Mesa {
            forbid_contraction(&mut module);
        }
        publish(&Vec::from_iter(module.assemble().into_iter().flat_map(u32::to_le_bytes)), output)
    }

    /// The library stays unoptimized: it is optimized where it is used, for that use.
    fn assemble(&self, ir: &str, format: Format, scratch: &Scratch) -> Result<PathBuf> {
        let mut command = if self.is_retargeted { self.command() } else { self.for_target() };
        // A file's name would become part of the result.
        let text = scratch.write("oxclc.ll", ir)?;
        command
            .args(["-xir", "-"])
            .args(NO_PASSES)
            .stdin(File::open(&text).map_err(Error::file(&text))?);
        command.args(self.machine.assembler_options());
        let library = scratch.path("oxclc");
        self.finish(command, format, &library)?;
        Ok(library)
    }

    /// Has `command`, a clang, write `format` to `output`, and gives its warnings.
    fn finish(&self, mut command: Command, format: Format, output: &Path) -> Result<String> {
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
