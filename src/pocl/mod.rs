//! Running unchanged OpenCL programs on PoCL, with our builtins in place of its own.
//!
//! PoCL finds its builtins relative to its shared library. An [`Overlay`] is a tree of links to the
//! installed PoCL, in which only that one file differs.

mod installation;
mod inventory;
mod merge;
mod probe;
mod released;

use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::Hasher;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use installation::Installation;
use probe::Findings;
pub use probe::probe_tier;
pub use released::probe;

use crate::{Error, Result, Tier, cache};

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
}

impl Overlay {
    /// The overlay for the PoCL that `icd` names, or else for the installed one. It is made below
    /// `cache` unless it is there and whole. `prober` gives a program that prints what [`probe_tier`]
    /// gives, and `announce` is called if there is work to do.
    pub fn for_tier(
        icd: Option<&Path>,
        tier: Tier,
        cache: &Path,
        prober: impl Fn() -> Command,
        announce: impl FnOnce(&Path),
    ) -> Result<Self> {
        let pocl = Installation::find(icd)?;
        let cache = cache::made(cache)?;
        let name = format!("pocl-{}-{}", tier.name(), key(&pocl, &prober(), &cache)?);
        let overlay = Self { folder: cache.join(name) };
        let origin = cache::origin([&*pocl.library, prober().get_program().as_ref()])?;
        if overlay.is_whole() {
            return cache::note_use(&overlay.folder, &origin).map(|()| overlay);
        }

        // The lock goes with the process that holds it, however that ends.
        let lock = overlay.folder.with_extension("lock");
        let held = File::create(&lock).and_then(|file| file.lock().map(|()| file));
        let held = held.map_err(Error::file(&lock))?;
        if !overlay.is_whole() {
            announce(&overlay.folder);
            overlay.make(&pocl, tier, prober)?;
            let ready = overlay.folder.join(READY);
            let written = overlay.inventory().and_then(|inventory| fs::write(&ready, inventory));
            written.map_err(Error::file(&ready))?;
        }
        cache::note_use(&overlay.folder, &origin)?;
        drop(held);
        Ok(overlay)
    }

    /// Whether `icd` names PoCL, or without one, whether the OpenCL loader would find a PoCL.
    pub fn is_for(icd: Option<&Path>) -> bool {
        installation::library(icd).is_ok()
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

    /// Makes `command` see this PoCL, and no other OpenCL runtime.
    pub fn apply<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        // PoCL's cache of kernels does not tell one library of builtins from another, nor one
        // width of vectors.
        let name = self.folder.file_name().unwrap_or_default();
        let kernels = match env::var_os("POCL_CACHE_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) => Path::new(&folder).join("oxclc").join(name),
            None => self.folder.join("kernels"),
        };
        let width = vector_width();
        let kernels = kernels.join(width.unwrap_or_default().to_string());
        command.envs(width.map(|bits| (WIDTH, bits.to_string())));
        command.env("POCL_CACHE_DIR", kernels).env("PYOPENCL_NO_CACHE", "1");
        command.env("OCL_ICD_VENDORS", self.folder.join("vendors")).env_remove("OCL_ICD_FILENAMES")
    }

    fn make(&self, pocl: &Installation, tier: Tier, prober: impl Fn() -> Command) -> Result<()> {
        let failed = Error::file(&self.folder);
        let mirrored = |path: &Path| {
            self.folder.join("root").join(path.strip_prefix(&pocl.prefix).unwrap_or(path))
        };
        self.link_tree(pocl, mirrored).map_err(&failed)?;

        let stock = Findings::of(self.apply(&mut prober()).env("POCL_KERNEL_CACHE", "0"))?;
        let chosen =
            pocl.builtins.iter().find(|file| file.file_name() == stock.builtins.file_name());
        let chosen =
            chosen.ok_or_else(|| pocl.refusal("keeps its builtins in an unknown place"))?;

        // With the others gone, a PoCL that chooses differently fails instead of running its own.
        pocl.builtins
            .iter()
            .try_for_each(|file| fs::remove_file(mirrored(file)))
            .map_err(&failed)?;
        merge::merge(chosen, stock.llvm, &pocl.prefix, tier, &mirrored(chosen))?;

        let overlaid = Findings::of(self.apply(&mut prober()).env("POCL_KERNEL_CACHE", "0"))?;
        if overlaid.ours { Ok(()) } else { Err(pocl.refusal("does not take other builtins")) }
    }

    /// Starts afresh with real folders down to PoCL's library and its builtins, and links to all
    /// else that is in them: whatever PoCL finds by a relative path, it still finds.
    fn link_tree(
        &self,
        pocl: &Installation,
        mirrored: impl Fn(&Path) -> PathBuf,
    ) -> io::Result<()> {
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
        let mut line = OsString::from(mirrored(&pocl.library));
        line.push("\n");
        fs::write(self.folder.join("vendors/pocl.icd"), line.as_encoded_bytes())
    }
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

/// Differs whenever the overlay would: with PoCL's files, with oxclc itself, with the CPU, and
/// with the place of the `cache`, which its ICD file names.
fn key(pocl: &Installation, prober: &Command, cache: &Path) -> Result<String> {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(cache.as_os_str().as_encoded_bytes());
    let oxclc = PathBuf::from(prober.get_program());
    for file in pocl.builtins.iter().chain([&pocl.library, &oxclc]) {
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
