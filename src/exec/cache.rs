//! The folders that `oxclc exec` keeps, for overlays, the layer and the vendors' libraries,
//! and when they go.

use std::fs::{self, File};
use std::io;
use std::os::fd::IntoRawFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use nix::fcntl::{FcntlArg, FdFlag, fcntl};

use crate::toolchain::publish;
use crate::{Error, Result};

/// The file that lists what a folder was made from. Its time is that of the last use, and each
/// running program has a lock on it.
const ORIGIN: &str = "origin";
/// A folder with this file is never removed.
const KEPT: &str = "kept";
/// A folder that has not been used for so long is stale too.
const UNUSED: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The real path of `cache`, which exists afterwards.
pub(crate) fn made(cache: &Path) -> Result<PathBuf> {
    fs::create_dir_all(cache).and_then(|()| cache.canonicalize()).map_err(Error::file(cache))
}

/// A line for each of `files`, which changes when that does.
pub(crate) fn origin<'a>(files: impl IntoIterator<Item = &'a Path>) -> Result<String> {
    let line = |file: &Path| {
        let stamp = fs::metadata(file).and_then(|found| Ok((found.len(), found.modified()?)));
        Ok(format!("{:?}\t{}\n", stamp.map_err(Error::file(file))?, file.display()))
    };
    files.into_iter().map(line).collect()
}

/// Records that `folder`, which has this `origin`, is used now.
pub(crate) fn note_use(folder: &Path, origin: &str) -> Result<()> {
    let path = folder.join(ORIGIN);
    let Ok(file) = File::open(&path) else { return publish(origin.as_bytes(), &path) };
    // In a cache that is only read, nothing is removed either.
    let _ = file.set_modified(SystemTime::now());
    Ok(())
}

/// The file on which a shared lock keeps `folder`.
pub(crate) fn lock(folder: &Path) -> PathBuf {
    folder.join(ORIGIN)
}

/// Keeps `folder` from being removed while this process runs, or a program that it starts or becomes.
pub fn hold(folder: &Path) -> Result<()> {
    let path = lock(folder);
    let held = File::open(&path).and_then(|file| {
        file.lock_shared()?;
        fcntl(&file, FcntlArg::F_SETFD(FdFlag::empty()))?;
        Ok(file.into_raw_fd())
    });
    held.map(drop).map_err(Error::file(&path))
}

/// Keeps `folder` for good, as for a shell's settings, of which nothing tells when they end.
pub fn keep(folder: &Path) -> Result<()> {
    let path = folder.join(KEPT);
    if path.exists() { Ok(()) } else { publish(b"", &path) }
}

/// Removes the folders of `cache` that nothing holds or keeps, and whose `oxclc` or PoCL has changed or
/// that have not been used for 30 days. What cannot be removed stays.
pub fn remove_stale(cache: &Path) {
    let is_ours = |name: &str| {
        let (kind, key) = name.rsplit_once('-').unwrap_or_default();
        (kind == "layer" || kind.starts_with("pocl-") || kind.starts_with("vendors-"))
            && key.len() == 16
            && u64::from_str_radix(key, 16).is_ok()
    };
    for entry in fs::read_dir(cache).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_ours) && !entry.path().join(KEPT).exists() {
            let _ = remove_if_stale(&entry.path());
        }
    }
}

fn remove_if_stale(folder: &Path) -> io::Result<()> {
    // One that is being made, or is the first release's, has no such file and goes by its own age.
    let file = File::open(folder.join(ORIGIN)).or_else(|_| File::open(folder))?;
    let is_old = file.metadata()?.modified()?.elapsed().is_ok_and(|age| age > UNUSED);
    let has_changed = io::read_to_string(&file).is_ok_and(|recorded| {
        let files = recorded.lines().filter_map(|line| Some(Path::new(line.split_once('\t')?.1)));
        origin(files).ok().as_ref() != Some(&recorded)
    });
    if (is_old || has_changed) && file.try_lock().is_ok() {
        fs::remove_dir_all(folder)?;
        fs::remove_file(folder.with_extension("lock"))?;
    }
    Ok(())
}
