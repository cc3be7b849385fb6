//! Running unchanged OpenCL programs on any runtime, with our builtins.
//!
//! The OpenCL loader loads [`LIBRARY`]. For each build that runs `oxclc serve`, which [decides](serve)
//! what the driver is given.

mod builds;
#[path = "library/names.rs"]
mod names;
pub mod pocl;
mod server;
#[path = "library/wire.rs"]
mod wire;

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::Hasher;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use names::{PREFIX, PROGRAM, REQUIRE, WITNESS};
pub use server::serve;
use sha2::{Digest, Sha256};

use crate::exec::cache;
use crate::source::options;
use crate::toolchain::publish;
use crate::{Error, Result, Tier};

/// The shared library, for the system that this crate is built for.
pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/liboxclc_layer.so"));
/// The name of its file.
pub const FILE: &str = "liboxclc_layer.so";

/// The copy of `oxclc` in the layer's folder.
const COPY: &str = "oxclc";
/// The file that is written after that, with a digest of it.
const DIGEST: &str = "digest";

/// What a run has been asked for. The library finds this in its environment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// That of the builtins.
    pub tier: Tier,
    /// Whether whole kernels are to have the same bits on every device.
    pub reproducible: bool,
    /// Whether PoCL's CPU devices get the overlay.
    pub overlay: bool,
    /// Whether a program that cannot have our builtins does not build.
    pub require: bool,
    /// Whether each build is described.
    pub verbose: bool,
}

impl Settings {
    fn switches(&mut self) -> [(String, &mut bool); 4] {
        let Self { reproducible, overlay, require, verbose, .. } = self;
        let ours = |name| format!("{PREFIX}{name}");
        [
            (ours("REPRODUCIBLE"), reproducible),
            (ours("OVERLAY"), overlay),
            (REQUIRE.into(), require),
            (ours("VERBOSE"), verbose),
        ]
    }

    /// The same, with what an `exec` around this one demands.
    pub fn within_outer(self) -> Self {
        let outer = Self::from_environment().unwrap_or_default();
        Self {
            reproducible: self.reproducible || outer.reproducible,
            require: self.require || outer.require,
            ..self
        }
    }

    fn from_environment() -> Result<Self> {
        let name = env::var(format!("{PREFIX}ACCURACY")).unwrap_or(Tier::default().name().into());
        let tier = Tier::all().find(|tier| tier.name() == name);
        let tier = tier.ok_or(Error::Source("OXCLC_ACCURACY must be spec, precise or exact"))?;
        let mut settings = Self { tier, ..Self::default() };
        settings
            .switches()
            .into_iter()
            .for_each(|(name, is_on)| *is_on = env::var_os(name).is_some());
        Ok(settings)
    }
}

/// The layer's folder in the cache. It has its own copy of `oxclc`, so that an update disturbs no
/// running program.
#[derive(Clone, Debug)]
pub struct Layer {
    folder: PathBuf,
    /// The first digits of a digest of that copy.
    digest: String,
}

impl Layer {
    /// The layer whose work `program`, an `oxclc`, does. What it lacks is written below `cache`.
    pub fn prepare(cache: &Path, program: &Path) -> Result<Self> {
        let cache = cache::made(cache)?;
        if cache.as_os_str().as_encoded_bytes().contains(&b':') {
            let reason = "a loader cannot be given this folder's name: set XDG_CACHE_HOME";
            return Err(Error::Output { path: cache, reason });
        }
        let origin = cache::origin([program])?;
        let folder = cache.join(format!("layer-{}", hash(origin.as_bytes())));
        fs::create_dir_all(&folder).map_err(Error::file(&folder))?;
        cache::note_use(&folder, &origin)?;

        if !fs::read(folder.join(FILE)).is_ok_and(|found| found == LIBRARY) {
            publish(LIBRARY, &folder.join(FILE))?;
        }
        let (copy, size) =
            (folder.join(COPY), |file: &Path| fs::metadata(file).map(|file| file.len()).ok());
        if let Some(layer) = Self::of_copy(&copy).filter(|_| size(&copy) == size(program)) {
            return Ok(layer);
        }
        let fresh = tempfile::Builder::new().make_in(&folder, |path| fs::copy(program, path));
        fresh.and_then(|fresh| Ok(fresh.persist(&copy)?)).map_err(Error::file(&copy))?;
        let digest = digest([&fs::read(&copy).map_err(Error::file(&copy))?[..]])[..12].to_owned();
        publish(digest.as_bytes(), &folder.join(DIGEST))?;
        Ok(Self { folder, digest })
    }

    /// The one whose copy of `oxclc` is `program`, if there is one.
    fn of_copy(program: &Path) -> Option<Self> {
        let folder = program.parent().filter(|folder| folder.join(FILE).exists())?;
        Some(Self { folder: folder.into(), digest: fs::read_to_string(folder.join(DIGEST)).ok()? })
    }

    /// Where its files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Its copy of `oxclc`.
    pub fn program(&self) -> PathBuf {
        self.folder.join(COPY)
    }

    /// A word that differs whenever the bits of a program may.
    fn tag(&self, settings: Settings) -> String {
        let marks = [(settings.reproducible, "r"), (settings.overlay, "o")];
        let marks =
            String::from_iter(marks.into_iter().filter_map(|(is_on, mark)| is_on.then_some(mark)));
        format!("{}.{}{marks}", settings.tier.name(), self.digest)
    }

    /// Makes `command` load the layer, which then creates the file `witness`.
    pub fn apply(&self, command: &mut Command, mut settings: Settings, witness: &Path) {
        for list in ["OPENCL_LAYERS", "OCL_ICD_FILENAMES"] {
            let (mut files, others) =
                (OsString::from(self.folder.join(FILE)), env::var_os(list).unwrap_or_default());
            // A list that has been emptied stays so.
            let is_emptied = command.get_envs().any(|(name, _)| name == list);
            for other in env::split_paths(&others).filter(|_| !is_emptied) {
                if other.file_name().is_some_and(|name| name != FILE) {
                    files.extend([":".as_ref(), other.as_os_str()]);
                }
            }
            command.env(list, files);
        }
        command
            .env(PROGRAM, self.program())
            .env(WITNESS, witness)
            .env(format!("{PREFIX}ACCURACY"), settings.tier.name());
        for (name, &mut is_on) in settings.switches() {
            if is_on {
                command.env(name, "1")
            } else {
                command.env_remove(name)
            };
        }
        pocl::mend(command);
        if settings.overlay {
            pocl::tune(command, &self.folder, &self.tag(settings));
        }
        for (name, value) in options::in_environment().into_iter().filter(|_| settings.reproducible)
        {
            command.env(name, &*String::from_utf8_lossy(&options::strict(value.as_bytes())));
        }
    }

    /// What the file `witness` says: whether any process has loaded the layer, and if so how many
    /// builds that has refused. An `exec` around this one is told the same.
    pub fn refusals(witness: &Path) -> Option<usize> {
        let lines = fs::read_to_string(witness).ok()?;
        let outer =
            env::var_os(WITNESS).map(|outer| File::options().create(true).append(true).open(outer));
        // That run may be over.
        let _ = outer.map(|outer| outer?.write_all(lines.as_bytes()));
        Some(lines.lines().count())
    }
}

/// Writes the library into `folder`, and gives its path.
pub(crate) fn install(folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder).map_err(Error::file(folder))?;
    publish(LIBRARY, &folder.join(FILE)).map(|()| folder.join(FILE))
}

pub(crate) fn hash(bytes: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// A hash that no two lists of `parts` share.
fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part.len().to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
