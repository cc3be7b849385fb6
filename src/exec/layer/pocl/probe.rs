//! Asking a PoCL which builtins it uses. That takes a process of its own, since a runtime reads
//! its environment only once.

use std::path::PathBuf;
use std::process::Command;

use crate::check::device::{Device, Supplier};
use crate::toolchain::{run, text};
use crate::{Error, Result};

/// Makes the first device load its builtins, and gives its platform's version.
pub fn probe() -> Result<String> {
    let device = Device::find_any("")?;
    device.build("kernel void k(void) {}", Supplier::Device)?;
    Ok(device.platform_version().into())
}

pub struct Findings {
    /// The file that its builtins came from.
    pub builtins: PathBuf,
    /// The major version of its LLVM.
    pub llvm: u32,
}

impl Findings {
    /// `prober` prints what [`probe`] gives.
    pub fn of(prober: &mut Command) -> Result<Self> {
        // Its other devices have builtins of their own.
        let prober = prober.env("POCL_DEBUG", "llvm").env("POCL_KERNEL_CACHE", "0");
        let output = run(prober.env_remove("POCL_DEVICES"))?;
        let (version, log) = (text(&output.stdout), text(&output.stderr));
        let builtins = log.lines().find_map(|line| {
            line.split_once("Using ")?.1.strip_suffix(" as the built-in lib.").map(PathBuf::from)
        });
        let llvm =
            version.split_once("LLVM ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
        let findings = builtins.zip(llvm).map(|(builtins, llvm)| Self { builtins, llvm });
        findings.ok_or_else(|| {
            let version = version.trim_end();
            Error::Device(format!(
                "`{version}` does not tell which builtins and which LLVM it uses"
            ))
        })
    }
}
