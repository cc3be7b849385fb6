//! What a tree of links and files holds, to tell later whether it is still whole.

use std::hash::Hasher;
use std::path::Path;
use std::{fs, io};

/// A hash of every path below `trees`, with the target of each link and the bytes of each file.
pub fn inventory(trees: &[&Path]) -> io::Result<String> {
    let mut hasher = fnv::FnvHasher::default();
    trees.iter().try_for_each(|tree| add(tree, &mut hasher))?;
    Ok(format!("{:016x}\n", hasher.finish()))
}

fn add(folder: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, kind) = (entry.path(), entry.file_type()?);
        hasher.write(path.as_os_str().as_encoded_bytes());
        match () {
            () if kind.is_dir() => add(&path, hasher)?,
            () if kind.is_file() => hasher.write(&fs::read(path)?),
            () => hasher.write(fs::read_link(path)?.as_os_str().as_encoded_bytes()),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn any_loss_or_change_shows() {
        let changes: [fn(&Path) -> io::Result<()>; 5] = [
            |lib| fs::remove_file(lib.join("link")),
            |lib| fs::remove_file(lib.join("file")),
            |lib| fs::write(lib.join("file"), "damaged!"),
            |lib| fs::remove_file(lib.join("link")).and_then(|()| symlink("b", lib.join("link"))),
            |lib| fs::rename(lib, lib.with_extension("moved")),
        ];
        for change in changes {
            let root = tempfile::tempdir().unwrap();
            let (lib, take) = (root.path().join("lib"), || inventory(&[root.path()]).unwrap());
            fs::create_dir(&lib).unwrap();
            fs::write(lib.join("file"), "builtins").unwrap();
            symlink("a", lib.join("link")).unwrap();
            let before = take();
            assert_eq!(take(), before);
            change(&lib).unwrap();
            assert_ne!(take(), before);
        }
    }
}
