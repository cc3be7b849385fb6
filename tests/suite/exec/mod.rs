//! Unchanged programs under `oxclc exec`, on four runtimes.
//!
//! A driver's builtin may have our bits by chance, but no driver has those of [`TELLING`], nor an
//! `erfcx`; and under `--require` a build that falls back fails.

mod binaries;
mod consumers;
mod meaning;
mod process;
mod reach;
mod reproducible;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use oxclc::math;
use tempfile::TempDir;

use crate::support::{on_peer, oxclc, quietly, run, text};

const SUITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/exec");
/// What `builder.c` gives its kernel.
const INPUTS: [f32; 4] = [20.3, 4.1, 0.7, 9.9];
const INTEL: &str = "intel-opencl-rt";
const RUNTIMES: [&str; 4] = [INTEL, "rusticl", "pocl", "pocl-cpu"];
/// An expression whose bits show whose builtins it has had.
const TELLING: &str = "sin(tgamma(x) * 4096.0f) - exp(sin(exp(x)))";

fn telling(x: f32) -> f32 {
    math::sin(math::tgamma(x) * 4096.0) - math::exp(math::sin(math::exp(x)))
}

/// A folder with `builder.c` compiled, and a cache.
struct Home {
    folder: TempDir,
    cache: PathBuf,
}

impl Home {
    /// One with the cache that all share, since an overlay takes long to make.
    fn new() -> Self {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("café cache");
        let home = Self { folder: TempDir::with_prefix("café home").unwrap(), cache };
        let mut cc = Command::new("cc");
        cc.arg(Path::new(SUITE).join("builder.c")).args(["-lOpenCL", "-ldl", "-pthread", "-o"]);
        quietly(cc.arg(home.path("builder")));
        home
    }

    fn with_own_cache() -> Self {
        let home = Self::new();
        Self { cache: home.path("cache"), ..home }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// `command`, which sees one of [`RUNTIMES`].
    fn on(&self, runtime: &str, mut command: Command) -> Option<Command> {
        command.env("XDG_CACHE_HOME", &self.cache).current_dir(self.folder.path());
        command.env("RUSTICL_ENABLE", "llvmpipe").env("POCL_CACHE_DIR", self.path("kernels"));
        match runtime {
            "rusticl" | "pocl" => {
                command.env("OCL_ICD_VENDORS", format!("/etc/OpenCL/vendors/{runtime}.icd"))
            }
            package => on_peer(package, &mut command)?,
        };
        Some(command)
    }

    /// `oxclc exec` with `flags`. The program is yet to be named.
    fn exec(&self, runtime: &str, flags: &[&str]) -> Option<Command> {
        self.on(runtime, oxclc([&["exec"], flags, &["--"]].concat()))
    }

    /// `builder.c` under that.
    fn builder(&self, runtime: &str, flags: &[&str], arguments: &[&str]) -> Option<Command> {
        let mut command = self.exec(runtime, flags)?;
        command.arg(self.path("builder")).args(arguments);
        Some(command)
    }

    fn build(&self, runtime: &str, flags: &[&str], arguments: &[&str]) -> Option<Output> {
        Some(run(&mut self.builder(runtime, flags, arguments)?))
    }

    fn build_without_us(&self, runtime: &str, arguments: &[&str]) -> Option<Output> {
        Some(run(self.on(runtime, Command::new(self.path("builder")))?.args(arguments)))
    }
}

/// A kernel that applies `expression` to each `x`, after `declarations`.
fn kernel(declarations: &str, expression: &str) -> String {
    format!(
        "{declarations}\nkernel void k(global float *all) {{\n\
         float x = all[get_global_id(0)]; all[get_global_id(0)] = {expression}; }}"
    )
}

/// What `builder.c` prints for a device that computes `function`.
fn line(function: impl Fn(f32) -> f32) -> String {
    INPUTS.map(|x| format!("{:08x}", function(x).to_bits())).join(" ") + "\n"
}

#[track_caller]
fn assert_gives(output: &Output, function: impl Fn(f32) -> f32, lines: usize) {
    assert_eq!(text(&output.stdout), line(function).repeat(lines), "{}", text(&output.stderr));
    assert!(output.status.success(), "{}", text(&output.stderr));
}
