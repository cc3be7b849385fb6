//! The vendors' kits that clang would use, and copies of them that have our libraries.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::toolchain::publish;
use crate::{Error, Result};

/// A file of each kit that is installed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kits {
    /// The assembler, by which clang finds CUDA.
    pub ptxas: Option<PathBuf>,
    /// `ockl.bc`, which is beside AMD's other device libraries.
    pub ockl: Option<PathBuf>,
}

impl Kits {
    /// Looks where clang does, but not at the copies below `cache`.
    pub fn find(cache: &Path) -> Self {
        let cache = cache.canonicalize().unwrap_or(cache.into());
        let listed = |name| Vec::from_iter(env::var_os(name).iter().flat_map(env::split_paths));
        let first = |folders: &[Vec<PathBuf>], name| {
            let mut files = folders.iter().flatten().flat_map(|at| at.join(name).canonicalize());
            files.find(|file| !file.starts_with(&cache))
        };
        let roots = listed("ROCM_PATH").into_iter().chain(["/opt/rocm".into()]);
        let in_rocm = roots.map(|root| root.join("amdgcn/bitcode")).collect();
        Self {
            ptxas: first(&[listed("PATH"), vec!["/usr/local/cuda/bin".into()]], "ptxas"),
            ockl: first(&[listed("HIP_DEVICE_LIB_PATH"), in_rocm], "ockl.bc"),
        }
    }
}

/// Makes `copy`, which has our libdevice, a CUDA kit like that of `ptxas`. Its `bin` has only what
/// clang runs, so that `nvcc` and whatever looks for that keep to the real one.
pub fn copy_cuda(ptxas: &Path, copy: &Path) -> Result<()> {
    let (tools, bin) = (ptxas.with_file_name(""), copy.join("bin"));
    link_all(&tools, &bin, |name| name == "fatbinary" || name == "nvlink")?;
    link_all(&tools.join(".."), copy, |name| name != "bin" && name != "nvvm")?;
    fs::create_dir_all(copy.join("include")).map_err(Error::file(copy))?;

    // clang would follow a link back to the real kit.
    let script = bin.join("ptxas");
    if !script.exists() {
        let quoted = shlex::bytes::try_quote(ptxas.as_os_str().as_encoded_bytes());
        let quoted = quoted.map_err(io::Error::other).map_err(Error::file(ptxas))?;
        publish(&[b"#!/bin/sh\nexec ", &*quoted, b" \"$@\"\n"].concat(), &script)?;
    }
    match fs::metadata(&script).is_ok_and(|found| found.permissions().mode() & 0o100 != 0) {
        true => Ok(()),
        false => fs::set_permissions(&script, Permissions::from_mode(0o755))
            .map_err(Error::file(&script)),
    }
}

/// Gives `copy`, which has our OCML, the other libraries from beside `ockl`.
pub fn copy_hip(ockl: &Path, copy: &Path) -> Result<()> {
    link_all(&ockl.with_file_name(""), copy, |name| name != "ocml.bc")
}

fn link_all(from: &Path, to: &Path, is_wanted: impl Fn(&OsStr) -> bool) -> Result<()> {
    fs::create_dir_all(to).map_err(Error::file(to))?;
    for entry in fs::read_dir(from).map_err(Error::file(from))? {
        let name = entry.map_err(Error::file(from))?.file_name();
        if is_wanted(&name)
            && let Err(error) = symlink(from.join(&name), to.join(&name))
            && error.kind() != ErrorKind::AlreadyExists
        {
            return Err(Error::file(to)(error));
        }
    }
    Ok(())
}
