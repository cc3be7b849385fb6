//! For `doctor`: the consumers of libdevice and OCML, which `exec` and `env` reach.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use oxclc::exec::vendors::Kits;

use super::Outcome;
use super::exec::cache_folder;

/// Prints the name and the version of each of Python's packages that is a consumer.
const PACKAGES: &str = "from importlib.metadata import distributions
for name in 'triton', 'numba-cuda', 'numba', 'torch', 'jax', 'apache-tvm':
    print(*[f'{name} {found.version}' for found in distributions(name=name)][:1])";

pub fn describe(out: &mut impl Write) -> Outcome {
    writeln!(out, "\nConsumers of libdevice and OCML:")?;
    let listing = Command::new("python3").args(["-c", PACKAGES]).output().map(|run| run.stdout);
    let listing = String::from_utf8(listing.unwrap_or_default())?;
    let packages = Vec::from_iter(listing.lines().filter(|line| !line.is_empty())).join(", ");
    let Kits { ptxas, ockl, .. } = Kits::find(&cache_folder()?);
    let shown = |file: Option<PathBuf>| file.map(|file| format!("with {}", file.display()));
    for (consumer, found, lack) in [
        (
            "Python",
            (!packages.is_empty()).then_some(packages),
            "python3 has no Triton, Numba, JAX or TVM",
        ),
        ("clang's CUDA", shown(ptxas), "no ptxas on the PATH or in /usr/local/cuda"),
        ("clang's HIP", shown(ockl), "no ockl.bc in HIP_DEVICE_LIB_PATH, ROCM_PATH or /opt/rocm"),
    ] {
        writeln!(out, "  {consumer}: {}", found.unwrap_or(format!("none: {lack}")))?;
    }
    Ok(())
}
