//! Running unchanged OpenCL programs on PoCL, with our builtins in place of its own.
//!
//! PoCL finds its builtins relative to its shared library. An [`Overlay`] is a tree of links to an
//! installed PoCL, in which only that one file differs. The layer makes the PoCL that a program has
//! loaded believe that it lies there.

mod installation;
mod inventory;
mod merge;
mod probe;

use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::Hasher;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use installation::Installation;
pub use installation::{find_icd, library_of};
use probe::Findings;
pub use probe::probe;

use crate::exec::cache;
use crate::exec::layer::{Layer, Settings};
use crate::{Error, Result};

/// The name of its platform.
pub(crate) const PLATFORM: &str = "Portable Computing Language";
/// What makes PoCL choose another library of builtins.
const CHOOSERS: [&str; 2] = ["POCL_KERNELLIB_NAME", "POCL_LLVM_CPU_NAME"];
/// What tells PoCL 7 the bits of the vectors into which it turns work-items.
const WIDTH: &str = "POCL_VECTORIZER_PREFER_VECTOR_WIDTH";
/// The file that is written last, with the inventory of the others.
const READY: &str = "ready";

/// A private PoCL with our builtins.
#[derive(Clone, Debug)]
pub struct Overlay {
    folder: PathBuf,
    pocl: Installation,
}

impl Overlay {
    /// The overlay for the PoCL whose shared library is `library`. It is made beside `layer` unless
    /// it is there and whole.
    pub fn prepare(library: &Path, layer: &Layer, settings: Settings) -> Result<Self> {
        let (pocl, oxclc) = (Installation::of(library)?, layer.program());
        let variant = if settings.reproducible { "-reproducible" } else { "" };
        let name = format!("pocl-{}{variant}-{}", settings.tier.name(), key(&pocl, &oxclc)?);
        let origin = cache::origin([&*pocl.library, &oxclc])?;
        let overlay = Self { folder: layer.folder().with_file_name(name), pocl };
        if overlay.is_whole() {
            return cache::note_use(&overlay.folder, &origin).map(|()| overlay);
        }

        // The lock goes with the process that holds it, however that ends.
        let lock = overlay.folder.with_extension("lock");
        let held = File::create(&lock).and_then(|file| file.lock().map(|()| file));
        let held = held.map_err(Error::file(&lock))?;
        if !overlay.is_whole() {
            eprintln!("oxclc: note: preparing {}", overlay.folder.display());
            overlay.make(&oxclc, settings)?;
            let ready = overlay.folder.join(READY);
            let written = overlay.inventory().and_then(|inventory| fs::write(&ready, inventory));
            written.map_err(Error::file(&ready))?;
        }
        cache::note_use(&overlay.folder, &origin)?;
        drop(held);
        Ok(overlay)
    }

    /// Its link to PoCL's shared library.
    pub(crate) fn library(&self) -> PathBuf {
        self.mirrored(&self.pocl.library)
    }

    fn mirrored(&self, path: &Path) -> PathBuf {
        self.folder.join("root").join(path.strip_prefix(&self.pocl.prefix).unwrap_or(path))
    }

    /// Where its files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether it was finished, and has lost nothing since, as it may to a cleaner of caches.
    fn is_whole(&self) -> bool {
        let recorded = fs::read_to_string(self.folder.join(READY));
        recorded.is_ok_and(|recorded| self.inventory().is_ok_and(|found| found == recorded))
    }

    fn inventory(&self) -> io::Result<String> {
        inventory::inventory(&[&self.folder.join("root"), &self.folder.join("vendors")])
    }

    fn make(&self, oxclc: &Path, settings: Settings) -> Result<()> {
        let (pocl, failed) = (&self.pocl, Error::file(&self.folder));
        self.link_tree().map_err(&failed)?;

        let mut prober = Command::new(oxclc);
        prober.arg("probe").env("OCL_ICD_VENDORS", self.folder.join("vendors/"));
        let stock =
            Findings::of(prober.env_remove("OCL_ICD_FILENAMES").env_remove("OPENCL_LAYERS"))?;
        let chosen =
            pocl.builtins.iter().find(|file| file.file_name() == stock.builtins.file_name());
        let chosen =
            chosen.ok_or_else(|| pocl.refusal("keeps its builtins in an unknown place"))?;

        let merged = self.mirrored(chosen);
        fs::remove_file(&merged).map_err(&failed)?;
        merge::merge(chosen, stock.llvm, &pocl.prefix, settings, &merged)
    }

    /// Starts afresh with real folders down to PoCL's library and its builtins, and links to all
    /// else that is in them: whatever PoCL finds by a relative path, it still finds.
    fn link_tree(&self) -> io::Result<()> {
        let (pocl, mirrored) = (&self.pocl, |path: &Path| self.mirrored(path));
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder)?;
        }
        let ends = [&pocl.library, &pocl.builtins[0]];
        let folders = ends.into_iter().flat_map(|file| file.ancestors().skip(1));
        let folders: Vec<_> = folders.filter(|folder| folder.starts_with(&pocl.prefix)).collect();
        folders.iter().try_for_each(|folder| fs::create_dir_all(mirrored(folder)))?;
        for folder in &folders {
            for entry in fs::read_dir(folder)? {
                let (original, link) =
                    entry.map(|entry| (entry.path(), mirrored(&entry.path())))?;
                if link.symlink_metadata().is_err() {
                    symlink(original, link)?;
                }
            }
        }
        fs::create_dir(self.folder.join("vendors"))?;
        let mut line = OsString::from(self.library());
        line.push("\n");
        fs::write(self.folder.join("vendors/pocl.icd"), line.as_encoded_bytes())
    }
}

/// A program that builds only with the builtins of an overlay.
pub(crate) fn proof() -> String {
    let mark = merge::MARK;
    format!("void {mark}(void);\nkernel void k(void) {{ {mark}(); }}\n")
}

/// Keeps PoCL 7.0 and 7.1 from loading a value again after a barrier, by when it may have changed.
/// Whether they do depends on the shape of a kernel's code, and so on our builtins and our options.
pub(crate) fn mend(command: &mut Command) {
    command.env("POCL_PREGION_VALUE_REMAT", "0");
}

/// Sets what PoCL reads when it is loaded, in case `command` builds on an overlay. Its kernels are
/// cached under this `tag`, and below `folder` unless the user has chosen one.
pub(crate) fn tune(command: &mut Command, folder: &Path, tag: &str) {
    let chosen = env::var_os("POCL_CACHE_DIR").filter(|folder| !folder.is_empty());
    let kernels = chosen.map_or(folder.join("kernels"), |folder| Path::new(&folder).join("oxclc"));
    // PoCL's cache does not tell one width of vectors from another.
    let width = vector_width();
    command.env("POCL_CACHE_DIR", kernels.join(format!("{tag}-{}", width.unwrap_or_default())));
    command.envs(width.map(|bits| (WIDTH, bits.to_string())));
}

/// The user's choice, or else the whole of AVX-512's registers. LLVM leaves half of them unused for
/// the sake of the first CPUs that had them, which then lower their clock. Those lack VBMI2.
fn vector_width() -> Option<u32> {
    #[cfg(target_arch = "x86_64")]
    let is_wide = is_x86_feature_detected!("avx512vbmi2");
    #[cfg(not(target_arch = "x86_64"))]
    let is_wide = false;
    env::var(WIDTH).map_or(is_wide.then_some(512), |bits| bits.parse().ok())
}

/// Differs whenever the overlay would: with PoCL's files, with the CPU, and with `oxclc`, whose place
/// in the cache its ICD file shares.
fn key(pocl: &Installation, oxclc: &Path) -> Result<String> {
    let mut hasher = fnv::FnvHasher::default();
    for file in pocl.builtins.iter().map(PathBuf::as_path).chain([&pocl.library, oxclc]) {
        let stamp = fs::metadata(file).and_then(|file| Ok((file.len(), file.modified()?)));
        hasher.write(format!("{file:?} {:?}", stamp.map_err(Error::file(file))?).as_bytes());
    }
    let cpu = Path::new("/proc/cpuinfo");
    let cpu = fs::read_to_string(cpu).map_err(Error::file(cpu))?;
    let is_features =
        |line: &&str| ["flags", "Features", "isa"].iter().any(|key| line.starts_with(key));
    let choices = (cpu.lines().find(is_features), CHOOSERS.map(env::var_os));
    hasher.write(format!("{choices:?}").as_bytes());
    Ok(format!("{:016x}", hasher.finish()))
}
