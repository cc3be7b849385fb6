//! Putting our builtins into PoCL's library, which also holds its runtime.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use crate::exec::layer::Settings;
use crate::toolchain::{Scratch, run, text};
use crate::{Api, Error, Machine, Overload, Result};

/// A function that only the merged library has.
pub const MARK: &str = "__oxclc_overlay";

/// Writes `theirs` to `output` with each builtin that we have replaced. It takes the tools of
/// PoCL's own `llvm`, from below its `prefix` or from the `PATH`.
pub fn merge(
    theirs: &Path,
    llvm: u32,
    prefix: &Path,
    settings: Settings,
    output: &Path,
) -> Result<()> {
    let tool = |name: &str| {
        let (name, beside) = (format!("{name}-{llvm}"), prefix.join(format!("bin/{name}-{llvm}")));
        Command::new(if beside.exists() { beside } else { name.into() })
    };
    let defined = match run(tool("llvm-nm").args(["--defined-only", "-j"]).arg(theirs)) {
        Err(Error::Spawn { .. }) => return Err(Error::NoLlvmTools(llvm)),
        listing => text(&listing?.stdout),
    };
    let defined: HashSet<_> = defined.lines().collect();

    // Any one function tells the CPU that they are all for.
    let sample =
        run(tool("llvm-extract").args(["-func=_Z7_cl_absi", "-S", "-o", "-"]).arg(theirs))?;
    let machine = Machine::from_ir(&text(&sample.stdout), llvm)?.with_api(Api::Pocl)?;
    let machine = machine.with_tier(settings.tier).with_reproducible(settings.reproducible);
    let mut overloads = Overload::all();
    overloads.retain(|o| machine.symbols(o).iter().any(|symbol| defined.contains(symbol.as_str())));

    let scratch = Scratch::new()?;
    let ours = targets::Library::new(&machine, &overloads, &[]).llvm();
    let ours = scratch
        .write("oxclc.ll", &format!("{ours}\ndefine void @{MARK}() {{\n  ret void\n}}\n"))?;
    run(tool("llvm-link").arg(theirs).arg("--override").arg(ours).arg("-o").arg(output))?;
    Ok(())
}
