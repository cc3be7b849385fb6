//! Where an installed PoCL keeps its files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Installation {
    /// The shared library, with no link in its path.
    pub library: PathBuf,
    /// The folder that has both that and `share/pocl` below it.
    pub prefix: PathBuf,
    /// Its builtins: a file of bitcode for each kind of CPU. There is at least one.
    pub builtins: Vec<PathBuf>,
}

impl Installation {
    /// The PoCL with this shared `library`.
    pub fn of(library: &Path) -> Result<Self> {
        let library = library.canonicalize().map_err(Error::file(library))?;
        let with_builtins = |prefix: &Path| {
            let builtins = files(&prefix.join("share/pocl"), "kernel-", "bc");
            (!builtins.is_empty()).then(|| (prefix.to_owned(), builtins))
        };
        match library.ancestors().find_map(with_builtins) {
            Some((prefix, builtins)) => Ok(Self { library, prefix, builtins }),
            None => {
                Err(Error::Runtime { library, problem: "has no share/pocl/kernel-*.bc".into() })
            }
        }
    }

    pub fn refusal(&self, problem: &str) -> Error {
        Error::Runtime { library: self.library.clone(), problem: problem.into() }
    }
}

/// Where the shared library is of the PoCL that `icd` names.
pub fn library_of(icd: &Path) -> Result<PathBuf> {
    locate(&named_by(icd)?)
}

/// The ICD file of the PoCL that the OpenCL loader would find.
pub fn find_icd() -> Result<PathBuf> {
    let vendors = env::var_os("OCL_ICD_VENDORS").filter(|vendors| !vendors.is_empty());
    let vendors = PathBuf::from(vendors.unwrap_or("/etc/OpenCL/vendors".into()));
    let mut icds = files(&vendors, "", "icd").into_iter().chain([vendors.clone()]);
    icds.find(|icd| named_by(icd).is_ok()).ok_or(Error::NoPocl(vendors))
}

/// The files of a folder with this start and extension, in order; none if it cannot be read.
fn files(folder: &Path, start: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(start));
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    paths
}

/// The library that an ICD file names, if that is PoCL.
fn named_by(icd: &Path) -> Result<PathBuf> {
    let text = fs::read_to_string(icd).map_err(Error::file(icd))?;
    let library = PathBuf::from(text.lines().next().unwrap_or_default().trim());
    match is_pocl(&library) {
        true => Ok(library),
        false => Err(Error::Runtime { library, problem: "is not PoCL".into() }),
    }
}

fn is_pocl(library: &Path) -> bool {
    library.file_name().is_some_and(|name| name.to_string_lossy().starts_with("libpocl.so"))
}

/// Where a library is. Only the dynamic linker knows that for a bare name.
fn locate(library: &Path) -> Result<PathBuf> {
    if library.components().count() > 1 {
        return library.canonicalize().map_err(Error::file(library));
    }
    let refusal = |problem| Error::Runtime { library: library.into(), problem };
    // SAFETY: loading it is what every OpenCL program does.
    let loaded = unsafe { libloading::Library::new(library) };
    // LLVM, which it brings along, does not take well to being unloaded.
    std::mem::forget(loaded.map_err(|_| refusal("cannot be loaded".into()))?);

    let maps = Path::new("/proc/self/maps");
    let maps = fs::read_to_string(maps).map_err(Error::file(maps))?;
    let mut paths = maps.lines().filter_map(|line| Some(Path::new(&line[line.find('/')?..])));
    paths
        .find(|path| is_pocl(path))
        .map(Path::to_owned)
        .ok_or_else(|| refusal("is not PoCL".into()))
}
