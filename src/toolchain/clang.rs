//! Finding and running clang.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::{Error, Result};

/// From this release on, clang writes SPIR-V without a separate translator.
pub(super) const SPIRV_BACK_END: u32 = 20;

/// A clang that runs.
#[derive(Clone, Debug)]
pub struct Clang {
    program: PathBuf,
    version: u32,
}

impl Clang {
    /// The clang that `program` names or leads to.
    pub fn new(program: impl Into<PathBuf>) -> Result<Self> {
        let program = program.into();
        let banner = text(&run(Command::new(&program).arg("--version"))?.stdout);
        match targets::clang_version(&banner) {
            Some(version) => Ok(Self { program, version }),
            None => Err(Error::NotClang(program)),
        }
    }

    /// `clang` from the `PATH`, or else the newest `clang-N`.
    pub fn find() -> Result<Self> {
        Self::new("clang").or_else(|_| Self::installed().next_back().ok_or(Error::NoClang))
    }

    /// Every `clang-N` on the `PATH`, from the oldest to the newest.
    pub fn installed() -> impl DoubleEndedIterator<Item = Self> {
        targets::LLVM_VERSIONS.filter_map(|version| Self::new(format!("clang-{version}")).ok())
    }

    /// Its name or path.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// Its major version.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Whether it can write SPIR-V, by itself or through the translator of its version.
    pub fn writes_spirv(&self) -> bool {
        self.translator().is_none_or(|mut translator| run(translator.arg("--version")).is_ok())
    }

    /// The program that turns its bitcode into SPIR-V, if it needs one.
    pub(super) fn translator(&self) -> Option<Command> {
        let name = format!("llvm-spirv-{}", self.version);
        (self.version < SPIRV_BACK_END).then(|| Command::new(name))
    }
}

/// Runs a tool to its end, and makes an error of its diagnostics if it fails.
pub fn run(command: &mut Command) -> Result<Output> {
    let program = PathBuf::from(command.get_program());
    match command.output() {
        Ok(output) if output.status.success() => Ok(output),
        Ok(Output { status, stderr, .. }) => {
            Err(Error::Tool { program, status, diagnostics: text(&stderr) })
        }
        Err(source) => Err(Error::Spawn { program, source }),
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
