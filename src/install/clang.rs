//! Putting the library where clang looks for libclc by itself, as it does from release 23 on.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use super::alias;
use crate::toolchain::{Scratch, publish, read, run, text};
use crate::{Clang, Error, Overload, Result, Toolchain};

const FIRST_RELEASE: u32 = 23;
const FILE: &str = "libclc.bc";
/// The name that a file of libclc's own gets.
const KEPT: &str = "libclc.bc.before-oxclc";

/// The triples that have a folder: for AMD those that clang searches, and for NVIDIA libclc's.
const TRIPLES: [&str; 5] = [
    "amdgcn-amd-amdhsa-llvm",
    "amdgcn-mesa-mesa3d-llvm",
    "nvptx64-nvidia-cuda",
    "nvptx64-unknown-nvidiacl",
    "nvptx64-unknown-unknown",
];

/// Builds the libraries for GPUs with `clang`, and writes them into its resource folder, which is
/// below `staging` if there is one. A file of libclc's is kept beside ours. Gives the paths written.
pub fn install_into_clang(clang: &Clang, staging: Option<&Path>) -> Result<Vec<PathBuf>> {
    if clang.version() < FIRST_RELEASE {
        let reason = "only clang 23 and later look for libclc by themselves";
        return Err(Error::Output { path: clang.program().into(), reason });
    }
    let resources = text(&run(Command::new(clang.program()).arg("-print-resource-dir"))?.stdout);
    let root = super::staged(&Path::new(resources.trim_end()).join("lib"), staging);
    let versions = amd_versions(clang)?;

    let install = |triple: &str| {
        let (scratch, path) = (Scratch::new()?, place(&root, triple)?);
        Toolchain::probe(clang.clone(), triple, None)?
            .build(&Overload::all(), &scratch.path(FILE))?;
        keep_theirs(&path)?;
        publish(&read(&scratch.path(FILE))?, &path)?;
        // One library serves every other spelling of its triple.
        let system = triple.strip_prefix("amdgcn");
        let others = system.iter().flat_map(|system| {
            versions.iter().map(move |version| format!("amdgpu{version}{system}"))
        });
        let link = |other: String| {
            let link = place(&root, &other)?;
            keep_theirs(&link)?;
            alias(&Path::new("..").join(triple).join(FILE), &link).map(|()| link)
        };
        [Ok(path)].into_iter().chain(others.map(link)).collect::<Result<Vec<_>>>()
    };
    Ok(TRIPLES.into_par_iter().map(install).collect::<Result<Vec<_>>>()?.concat())
}

fn place(root: &Path, triple: &str) -> Result<PathBuf> {
    let folder = root.join(triple);
    fs::create_dir_all(&folder).map_err(Error::file(&folder))?;
    Ok(folder.join(FILE))
}

fn keep_theirs(path: &Path) -> Result<()> {
    let is_theirs = fs::read(path).is_ok_and(|bytes| !text(&bytes).contains("__oxclc_"));
    match is_theirs {
        true => fs::rename(path, path.with_file_name(KEPT)).map_err(Error::file(path)),
        false => Ok(()),
    }
}

/// What may follow `amdgpu` in a triple: nothing, a generation, or a GPU, as `9.0a` for `gfx90a` and
/// `10.3` for `gfx10-3-generic`.
fn amd_versions(clang: &Clang) -> Result<BTreeSet<String>> {
    let mut command = Command::new(clang.program());
    let listing = run(command.args(["--target=amdgpu", "-nogpulib", "--print-supported-cpus"]))?;
    let listing = text(&[listing.stdout, listing.stderr].concat());
    let numbers = listing.lines().filter_map(|line| line.trim().strip_prefix("gfx"));
    let versions = numbers.flat_map(|number| match number.strip_suffix("-generic") {
        Some(family) => vec![family.replace('-', ".")],
        None => {
            let (generation, rest) = number.split_at(number.len().saturating_sub(2));
            vec![generation.into(), format!("{generation}.{rest}")]
        }
    });
    Ok(versions.chain([String::new()]).collect())
}
