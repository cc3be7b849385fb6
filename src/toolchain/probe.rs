//! Asking clang what its options make of a machine.

use std::ffi::OsString;
use std::process::Command;

use super::NO_PASSES;
use super::clang::{run, text};
use super::files::{Format, Scratch, read};
use super::ir::Kernel;
use crate::{Machine, Result};

/// No CPU of a family passes these types otherwise than the rest. The user's options may leave out
/// the header, and may define any macro.
const SOURCE: &str = "#undef short\n#undef int\n#undef float
    typedef short __small __attribute__((__ext_vector_type__(2)));
    typedef int __pair __attribute__((__ext_vector_type__(2)));
    short oxclc_probe(short __s, unsigned __u, float __f, __small __v, __pair __p) { return __s; }";

/// The starts of options that cannot change a machine.
const INERT: [&str; 7] = ["-D", "-U", "-I", "-O", "-W", "-w", "-cl-std="];

/// What a clang has made of a small function.
pub struct Probe {
    ir: String,
}

impl Probe {
    pub fn run(mut clang: Command) -> Result<Self> {
        let scratch = Scratch::new()?;
        scratch.write("oxclc.h", crate::HEADER)?;
        scratch.write("oxclc_extensions.h", crate::EXTENSIONS_HEADER)?;
        clang.arg("-idirafter").arg(scratch.path("")).arg("-w").args(NO_PASSES);
        clang.arg("-xcl").arg(scratch.write("probe.cl", SOURCE)?).args(Format::Text.options());
        run(clang.arg("-o").arg(scratch.path("probe.ll")))?;
        Ok(Self { ir: text(&read(&scratch.path("probe.ll"))?) })
    }

    pub fn machine(&self, llvm: u32) -> Result<Machine, targets::UnsupportedTarget> {
        Machine::from_ir(&self.ir, llvm)
    }

    pub fn flushes(&self) -> bool {
        Kernel::read(&self.ir).flushes()
    }

    /// How the function is called.
    pub fn convention(&self) -> Vec<String> {
        let kernel = Kernel::read(&self.ir);
        let probes = kernel.definitions().filter(|function| function.name.contains("oxclc_probe"));
        probes.flat_map(|function| function.convention()).map(Into::into).collect()
    }
}

/// Those of `options` that may change a machine, as a user would write them.
pub fn telling(options: &[OsString]) -> String {
    let words = options.iter().map(|option| option.to_string_lossy());
    let words = words.filter(|word| !INERT.iter().any(|start| word.starts_with(start)));
    Vec::from_iter(words).join(" ")
}
