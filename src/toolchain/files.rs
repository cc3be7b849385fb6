//! Output formats, and files that appear only when complete.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::{Code, Error, Family, Result};

/// What an output file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// LLVM bitcode, `.bc`.
    Bitcode,
    /// LLVM IR text, `.ll`.
    Text,
    /// SPIR-V, `.spv`.
    SpirV,
    /// NVIDIA's PTX, `.ptx`.
    Ptx,
    /// Assembly, `.s`.
    Assembly,
    /// An object file, `.o`.
    Object,
}

impl Format {
    /// The format that the extension of `path` stands for.
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "bc" => Ok(Self::Bitcode),
            "ll" => Ok(Self::Text),
            "spv" => Ok(Self::SpirV),
            "ptx" => Ok(Self::Ptx),
            "s" => Ok(Self::Assembly),
            "o" => Ok(Self::Object),
            _ => {
                let expected = ".bc, .ll or .spv, or for a linked kernel .ptx, .s or .o";
                Err(Error::Extension { path: path.into(), expected })
            }
        }
    }

    /// The format of `path`, if `family` has it.
    pub(super) fn for_target(path: &Path, family: &Family) -> Result<Self> {
        let (format, nvptx) = (Self::of(path)?, family.code() == Code::Ptx);
        let reason = match format {
            Self::SpirV if family.code() != Code::SpirV => "SPIR-V needs spirv32 or spirv64",
            Self::Ptx if !nvptx => "PTX needs the target nvptx64",
            Self::Object if nvptx => "nvptx64 has no object files: write .ptx",
            Self::Assembly | Self::Object if family.is_spir() => {
                "this target has no machine code: write .bc, .ll or .spv"
            }
            _ => return Ok(format),
        };
        Err(Error::Output { path: path.into(), reason })
    }

    /// The options that make clang write it.
    pub(super) fn options(self) -> &'static [&'static str] {
        match self {
            Self::Bitcode => &["-c", "-emit-llvm"],
            Self::Text => &["-S", "-emit-llvm"],
            Self::Ptx | Self::Assembly => &["-S"],
            Self::SpirV | Self::Object => &["-c"],
        }
    }
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A folder for intermediate files, removed on drop.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        TempDir::with_prefix("oxclc-").map(Self).map_err(Error::file(&std::env::temp_dir()))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: &str) -> Result<PathBuf> {
        let path = self.path(name);
        fs::write(&path, contents).map_err(Error::file(&path))?;
        Ok(path)
    }
}

/// Writes beside `output` and renames, so that `output` is never partly written.
pub fn publish(contents: &[u8], output: &Path) -> Result<()> {
    let folder = output.parent().unwrap_or(output);
    let write = || {
        let mut temporary =
            tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        temporary.write_all(contents)?;
        temporary.as_file().sync_all()?;
        temporary.persist(output)?;
        Ok(())
    };
    write().map_err(Error::file(output))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(Error::file(path))
}
