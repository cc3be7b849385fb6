//! Running unchanged programs of CUDA, HIP and Python's GPU compilers with our libdevice and OCML.

mod kits;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub use kits::Kits;

use crate::exec::cache;
use crate::exec::layer::hash;
use crate::toolchain::publish;
use crate::{Api, Error, Machine, Result, Tier, build_portable};

const LIBDEVICE: &str = "cuda/nvvm/libdevice/libdevice.10.bc";
const TRITONS_OCML: &str = "python/ocml.bc";
/// Each file, and the oldest LLVM that reads it. Triton never asks for fast-math, so its OCML does
/// without the guards that a clang before 22 needs.
const LIBRARIES: [(&str, Api, u32); 3] =
    [(LIBDEVICE, Api::Libdevice, 7), ("hip/ocml.bc", Api::Ocml, 15), (TRITONS_OCML, Api::Ocml, 22)];

/// The modules for Python. The one that it runs by itself imports the other, so it is written last.
const HOOKS: [(&str, &[u8]); 2] = [
    ("python/oxclc_adapters.py", include_bytes!("oxclc_adapters.py")),
    ("python/sitecustomize.py", include_bytes!("sitecustomize.py")),
];
/// How a tag begins.
const TAG: &str = "oxclc-";

/// A folder of the cache with those libraries, and the variables that lead to them.
#[derive(Clone, Debug)]
pub struct StandIns {
    folder: PathBuf,
    variables: Vec<(&'static str, OsString)>,
}

impl StandIns {
    /// Those of `program`, an `oxclc`, for a tier. What is missing is written below `cache`.
    pub fn prepare(cache: &Path, program: &Path, tier: Tier) -> Result<Self> {
        let cache = cache::made(cache)?;
        let Kits { ptxas, ockl } = Kits::find(&cache);
        let sources = [Some(program), ptxas.as_deref(), ockl.as_deref()];
        let origin = cache::origin(sources.into_iter().flatten())?;
        let folder = cache.join(format!("vendors-{}-{}", tier.name(), hash(origin.as_bytes())));
        for below in ["cuda/nvvm/libdevice", "hip", "python"].map(|name| folder.join(name)) {
            fs::create_dir_all(&below).map_err(Error::file(&below))?;
        }
        cache::note_use(&folder, &origin)?;

        // Only a clang with AMD's other libraries needs that OCML.
        let is_needed = |name: &str| ockl.is_some() || !name.starts_with("hip");
        // A pool of threads would stay, and take the signals that are meant for a waiting `exec`.
        for (name, api, llvm) in LIBRARIES {
            if is_needed(name) && !folder.join(name).exists() {
                let machine = Machine::portable(api, llvm).expect("each release has its library");
                build_portable(&machine.with_tier(tier), &folder.join(name))?;
            }
        }
        let tag = tag(&folder, tier)?;
        for (name, text) in HOOKS {
            if !folder.join(name).exists() {
                publish(text, &folder.join(name))?;
            }
        }

        let tagged = |name| {
            let before = env::var_os(name).unwrap_or_default();
            let before = before.to_string_lossy();
            let users = before.rsplit_once(&format!("+{TAG}")).map_or(&*before, |parts| parts.0);
            (name, format!("{users}+{tag}").into())
        };
        let first_in = |name, own: &str| -> Result<_> {
            let others = env::var_os(name).filter(|list| !list.is_empty());
            let others = others.iter().flat_map(env::split_paths);
            let others = others.filter(|other| !other.starts_with(&cache));
            let reason = "a search path cannot hold this folder's name: set XDG_CACHE_HOME";
            let list = env::join_paths([folder.join(own)].into_iter().chain(others));
            Ok((name, list.map_err(|_| Error::Output { path: cache.clone(), reason })?))
        };
        let mut variables = vec![
            ("TRITON_LIBDEVICE_PATH", folder.join(LIBDEVICE).into()),
            first_in("PYTHONPATH", "python")?,
            // Each is a part of its cache's keys, which do not tell one library from another.
            tagged("TORCH_COMPILE_CACHE_KEY_TAG"),
            tagged("CCACHE_NAMESPACE"),
        ];
        if let Some(ptxas) = ptxas {
            kits::copy_cuda(&ptxas, &folder.join("cuda"))?;
            variables.push(first_in("PATH", "cuda/bin")?);
        }
        if let Some(ockl) = ockl {
            kits::copy_hip(&ockl, &folder.join("hip"))?;
            variables.push(("HIP_DEVICE_LIB_PATH", folder.join("hip").into()));
        }
        Ok(Self { folder, variables })
    }

    /// Where its files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The name and the value of each.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        self.variables.clone()
    }

    /// Makes `command` create the file `witness` when one of Python's consumers compiles a kernel
    /// with our library, or takes such a kernel from its cache.
    pub fn watch<'a>(command: &'a mut Command, witness: &Path) -> &'a mut Command {
        command.env("OXCLC_PYTHON_WITNESS", witness)
    }
}

/// A word for the keys of others' caches, which differs whenever the libraries in `folder` do. It is
/// the same on every machine, since such a cache may be shared.
fn tag(folder: &Path, tier: Tier) -> Result<String> {
    let read = |name| fs::read(folder.join(name)).map_err(Error::file(&folder.join(name)));
    if !folder.join("tag").exists() {
        let libraries = [read(LIBDEVICE)?, read(TRITONS_OCML)?].concat();
        let tag = format!("{TAG}{}-{}", tier.name(), hash(&libraries));
        publish(tag.as_bytes(), &folder.join("tag"))?;
    }
    Ok(String::from_utf8_lossy(&read("tag")?).into())
}
