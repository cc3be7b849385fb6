//! The binaries of earlier builds, for a driver that has no cache and would compile our text each time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::digest;
use super::wire::{Bytes, Wire};

/// When the cache has more bytes than this, the half that has been used least lately goes.
const CAPACITY: u64 = 512 << 20;

/// The place of one build in the cache. A cache that cannot be read or written only costs time.
pub struct Slot(PathBuf);

pub struct Build {
    pub binary: Bytes,
    pub log: Bytes,
    /// The names of the builtins that are ours.
    pub replaced: Bytes,
}

impl Slot {
    /// That below `folder` of the build that depends on `parts`, and on nothing else.
    pub fn new<'a>(folder: &Path, parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self(folder.join("builds").join(digest(parts)))
    }

    pub fn load(&self) -> Option<Build> {
        let [check, binary, log, replaced] =
            Vec::<Bytes>::get(&mut &fs::read(&self.0).ok()?[..])?.try_into().ok()?;
        let _ = File::open(&self.0).and_then(|file| file.set_modified(SystemTime::now()));
        (check == digest([&binary[..], &log, &replaced]).as_bytes()).then_some(Build {
            binary,
            log,
            replaced,
        })
    }

    pub fn store(&self, Build { binary, log, replaced }: Build) -> Option<()> {
        let (folder, check) = (self.0.parent()?, digest([&binary[..], &log, &replaced]));
        fs::create_dir_all(folder).ok()?;
        let fresh = tempfile::NamedTempFile::new_in(folder).ok()?;
        fs::write(&fresh, vec![check.into(), binary, log, replaced].encoded()).ok()?;
        fresh.persist(&self.0).ok()?;
        trim(folder, CAPACITY)
    }
}

fn trim(folder: &Path, capacity: u64) -> Option<()> {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    let mut files = Vec::from_iter(fs::read_dir(folder).ok()?.flatten().filter_map(describe));
    if files.iter().map(|file| file.1).sum::<u64>() > capacity {
        files.sort_unstable();
        files[..files.len() / 2].iter().for_each(|file| drop(fs::remove_file(&file.2)));
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_build_is_not_loaded_and_a_full_cache_keeps_the_latest() {
        let folder = tempfile::tempdir().unwrap();
        let slots = [b"a", b"b"].map(|key| Slot::new(folder.path(), [&key[..]]));
        for slot in &slots {
            slot.store(Build { binary: vec![7; 100], log: vec![], replaced: vec![] }).unwrap();
        }
        assert_eq!(slots[1].load().unwrap().binary, [7; 100]);
        let damaged =
            fs::read(&slots[0].0).unwrap().into_iter().map(|byte| byte + u8::from(byte == 7));
        fs::write(&slots[0].0, Vec::from_iter(damaged)).unwrap();
        assert!(slots[0].load().is_none());

        File::open(&slots[0].0).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        trim(slots[0].0.parent().unwrap(), 300).unwrap();
        assert_eq!(slots.map(|slot| slot.0.exists()), [false, true]);
    }
}
