//! A source file, and the ways in which a user builds it.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use oxclc::{Overload, Toolchain};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::support::{clang, clangs, imports, quietly, run, text};

pub fn split(options: &str) -> Vec<OsString> {
    options.split_whitespace().map(Into::into).collect()
}

pub fn with_each_clang(check: impl Fn(u32) + Sync) {
    clangs().into_par_iter().filter(|&version| clang(version).is_some()).for_each(&check);
}

/// The file `k.cl`, in a folder of its own.
pub struct Kernel(TempDir);

impl Kernel {
    pub fn new(source: &str) -> Self {
        let kernel = Self(tempfile::tempdir().unwrap());
        fs::write(kernel.path("k.cl"), source).unwrap();
        kernel
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        text(&fs::read(self.path(name)).unwrap())
    }

    /// The output of `link`, or its error.
    pub fn link(
        &self,
        toolchain: &Toolchain,
        [from, to]: [&str; 2],
        options: &str,
    ) -> Result<String, String> {
        let linked =
            toolchain.link(&self.path(from), &Overload::all(), &split(options), &self.path(to));
        assert_eq!(linked.map_err(|error| error.to_string())?, "");
        Ok(self.read(to))
    }

    /// Those of stock clang, which has the `library` that there may be.
    pub fn stock(&self, toolchain: &Toolchain, to: &str, options: &str) -> Result<String, String> {
        let mut clang = toolchain.command();
        clang.args(["-O2", "-cl-std=CL3.0"]).args(split(options)).current_dir(&self.0);
        if self.path("library.bc").exists() {
            clang.args(split("-Xclang -mlink-builtin-bitcode -Xclang library.bc"));
        }
        let output = run(clang.args(["k.cl", "-o", to]));
        if output.status.success() { Ok(self.read(to)) } else { Err(text(&output.stderr)) }
    }

    /// Makes that library, for the kernel's own calls alone: a whole one takes seconds.
    pub fn library(&self, toolchain: &Toolchain, edit: impl Fn(String) -> String) {
        _ = fs::remove_file(self.path("library.bc"));
        self.stock(toolchain, "calls.bc", "-c -emit-llvm -Xclang -disable-llvm-passes").unwrap();
        let ir = toolchain
            .machine()
            .library_for(imports(toolchain.command(), &self.path("calls.bc")))
            .ir;
        fs::write(self.path("library.ll"), edit(ir)).unwrap();
        let options = split("-c -emit-llvm -Xclang -disable-llvm-passes library.ll");
        quietly(toolchain.command().args(options).current_dir(&self.0));
    }
}

#[track_caller]
pub fn assert_refused(result: Result<String, String>, words: &str) {
    assert!(
        result.as_ref().is_err_and(|error| error.contains(words)),
        "{words}: {:?}",
        result.err()
    );
}

/// The instructions of the kernel `k` in AMD's assembly, without those of its callable copy.
pub fn instructions(code: &str) -> Vec<&str> {
    let body = code.split_once("\nk:").unwrap().1.split(".Lfunc_end").next().unwrap();
    let lines = body.lines().filter_map(|line| line.strip_prefix('\t'));
    lines.filter(|line| line.starts_with(char::is_lowercase)).collect()
}
