//! The `doctor` command.

use std::io::Write;
use std::process::ExitCode;

use oxclc::device::Device;
use oxclc::{Clang, Error, Family, Scalar, Toolchain};
use rayon::prelude::*;

use super::Outcome;

/// It fails without a clang, which every build needs. A machine may well have no device.
pub fn run(out: &mut impl Write) -> Outcome<ExitCode> {
    let clangs: Vec<_> = Clang::new("clang").into_iter().chain(Clang::installed().rev()).collect();
    writeln!(out, "Compilers, the default first:")?;
    for clang in &clangs {
        let probe = |triple| Some((triple, Toolchain::probe(clang.clone(), triple, None).ok()?));
        let triples: Vec<_> = Family::all().flat_map(Family::names).copied().collect();
        let (targets, toolchains): (Vec<_>, Vec<_>) =
            triples.into_par_iter().filter_map(probe).unzip();
        let (program, version) = (clang.program().display(), clang.version());
        let spirv = match clang.writes_spirv() {
            true => "writes .spv".into(),
            false => format!("needs llvm-spirv-{version} to write .spv"),
        };
        writeln!(out, "  {program}: LLVM {version}, {spirv}\n    targets: {}", targets.join(", "))?;
        for (target, machine) in targets.iter().zip(toolchains.iter().map(Toolchain::machine)) {
            let advice = [
                ("needs", machine.needed_options()),
                ("under fast-math keeps the same bits with", machine.fast_math_options()),
            ];
            for (verb, options) in advice.into_iter().filter(|(_, options)| !options.is_empty()) {
                writeln!(out, "    without `oxclc link`, {target} {verb} {}", options.join(" "))?;
            }
        }
    }

    writeln!(out, "\nDevices:")?;
    let devices = Vec::from_iter(Device::survey());
    for problem in devices.iter().filter_map(|found| found.as_ref().err()) {
        writeln!(out, "  {problem}")?;
    }
    for device in devices.iter().flatten() {
        let takes = match device.takes() {
            Some("spv") => "SPIR-V: link with --target spirv64 -o FILE.spv",
            Some("ptx") => "PTX: link with --target nvptx64 -o FILE.ptx",
            Some(_) => {
                "SPIR: link with --target spir64 -o FILE.bc, and a clang no newer than its LLVM"
            }
            None => "only source: it needs our builtins in place of its own",
        };
        let formats = [Scalar::Half, Scalar::Float, Scalar::Double].into_iter();
        let formats = formats.filter(|&format| device.computes(format, device.takes().is_none()));
        writeln!(
            out,
            "  {device}\n    takes {takes}\n    formats: {}",
            Vec::from_iter(formats.map(Scalar::name)).join(", ")
        )?;
    }
    if devices.is_empty() {
        writeln!(out, "  none: `verify` and `eval --device` need one, such as PoCL")?;
    }
    #[cfg(target_os = "linux")]
    super::consumers::describe(out)?;
    if clangs.is_empty() { Err(Error::NoClang.into()) } else { Ok(ExitCode::SUCCESS) }
}
