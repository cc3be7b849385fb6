//! Building libdevice and OCML without clang.

use std::path::Path;

use super::files::{extension, publish};
use crate::{Error, Machine, Result};

/// Writes the library of a [portable](Machine::portable) machine to `output`, a `.bc` or `.ll`
/// file. It runs no tool.
pub fn build_portable(machine: &Machine, output: &Path) -> Result<()> {
    let reason = "without clang, only libdevice and OCML for a GPU can be bitcode";
    let contents = match extension(output).as_str() {
        "bc" => machine.bitcode().ok_or(Error::Output { path: output.into(), reason })?,
        "ll" => machine.library().into_bytes(),
        _ => return Err(Error::Extension { path: output.into(), expected: ".bc or .ll" }),
    };
    publish(&contents, output)
}
