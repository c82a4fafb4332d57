//! The files that a program may read, under the names that it knows them by. Nothing here writes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use memmap2::Mmap;

/// A file is read whole, so a larger one is refused.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// A path in it is absolute, and has no `.`, `..` or trailing slash.
#[derive(Clone, Debug, Default)]
pub struct FileTree {
    mounts: BTreeMap<String, Mount>,
}

#[derive(Clone, Debug)]
enum Mount {
    File(Bytes),
    /// A folder of this machine, which is looked at only when it is asked for.
    Folder(PathBuf),
    /// Likewise, but its files are large and do not change, so they are mapped.
    Installed(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File { length: u64 },
    Folder,
}

impl FileTree {
    pub fn mount_file(&mut self, path: String, content: Bytes) {
        self.mounts.insert(path, Mount::File(content));
    }

    pub fn mount_folder(&mut self, path: String, folder: PathBuf) {
        self.mounts.insert(path, Mount::Folder(folder));
    }

    pub(crate) fn mount_installed(&mut self, path: String, folder: PathBuf) {
        self.mounts.insert(path, Mount::Installed(folder));
    }

    pub fn mount_all(&mut self, other: &Self) {
        self.mounts.extend(other.mounts.clone());
    }

    pub fn kind(&self, path: &str) -> Option<FileKind> {
        let mounted = match self.locate(path) {
            Some(Mount::File(content)) => Some(FileKind::File { length: content.len() as u64 }),
            Some(Mount::Folder(real) | Mount::Installed(real)) => fs::metadata(real).ok().and_then(|found| {
                let file = found.is_file().then_some(FileKind::File { length: found.len() });
                file.or(found.is_dir().then_some(FileKind::Folder))
            }),
            None => None,
        };
        mounted.or_else(|| self.mounted_below(path).next().map(|_| FileKind::Folder))
    }

    pub fn list(&self, folder: &str) -> BTreeSet<String> {
        let mut names: BTreeSet<String> = self.mounted_below(folder).map(str::to_owned).collect();
        if let Some(Mount::Folder(real) | Mount::Installed(real)) = self.locate(folder) {
            let entries = fs::read_dir(real).into_iter().flatten().flatten();
            names.extend(entries.filter_map(|entry| entry.file_name().into_string().ok()));
        }
        names
    }

    pub fn read(&self, path: &str) -> io::Result<Bytes> {
        let Some(FileKind::File { length }) = self.kind(path) else { return Err(io::ErrorKind::NotFound.into()) };
        match self.locate(path).ok_or(io::ErrorKind::NotFound)? {
            Mount::File(content) => Ok(content),
            Mount::Folder(_) if length > MAX_FILE_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
            Mount::Folder(real) => fs::read(real).map(Bytes::from),
            Mount::Installed(real) => map(&real),
        }
    }

    /// The files below `folder` that pass the test, in a tree that no longer needs this machine's file system.
    pub fn detached(&self, folder: &str, is_wanted: &dyn Fn(&str) -> bool) -> Self {
        let mut tree = Self::default();
        let paths = self.list(folder).into_iter().map(|name| format!("{folder}/{name}"));
        for path in paths.filter(|path| is_wanted(path)) {
            match self.read(&path) {
                Ok(content) => tree.mount_file(path, content),
                Err(_) => tree.mount_all(&self.detached(&path, is_wanted)),
            }
        }
        tree
    }

    /// What would be mounted at `path`, going by the nearest mount above it.
    fn locate(&self, path: &str) -> Option<Mount> {
        let mut points = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
        let (point, mount) = points.find_map(|point| self.mounts.get_key_value(point))?;
        let rest = path[point.len()..].trim_start_matches('/');
        match mount {
            Mount::File(_) => rest.is_empty().then(|| mount.clone()),
            Mount::Folder(real) => Some(Mount::Folder(real.join(rest))),
            Mount::Installed(real) => Some(Mount::Installed(real.join(rest))),
        }
    }

    /// For each mount below `folder`, the name in that folder which leads to it.
    fn mounted_below(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        let later = self.mounts.range(prefix.clone()..);
        later.map_while(move |(path, _)| path.strip_prefix(&prefix)?.split('/').next())
    }
}

#[allow(unsafe_code)]
pub(crate) fn map(path: &Path) -> io::Result<Bytes> {
    // SAFETY: the file is part of an installed JDK, which HotSpot maps too. An upgrade replaces such a file with
    // another, and does not write into it.
    Ok(Bytes::from_owner(unsafe { Mmap::map(&File::open(path)?) }?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_mounted_can_be_seen() {
        let real = tempfile::tempdir().unwrap();
        fs::create_dir_all(real.path().join("shown/inner")).unwrap();
        fs::write(real.path().join("shown/inner/a.txt"), "one").unwrap();
        fs::write(real.path().join("beside.txt"), "two").unwrap();
        let mut tree = FileTree::default();
        tree.mount_folder("/x/y".into(), real.path().join("shown"));
        tree.mount_file("/x/y.jar".into(), Bytes::from_static(b"four"));

        for tree in [&tree, &tree.detached("/x", &|_| true)] {
            assert_eq!(tree.read("/x/y/inner/a.txt").unwrap(), "one");
            assert_eq!(tree.kind("/x/y.jar"), Some(FileKind::File { length: 4 }));
            assert_eq!(Vec::from_iter(tree.list("/x")), ["y", "y.jar"]);
            assert_eq!([tree.kind("/"), tree.kind("/x/y/inner")], [Some(FileKind::Folder); 2]);
            assert_eq!([tree.kind("/x/beside.txt"), tree.kind("/x/y.jar/a"), tree.kind("/x/yy")], [None; 3]);
        }
    }
}
