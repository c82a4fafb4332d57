//! The file system that a program sees: a few folders of the machine, read-only, under what the program has changed,
//! which stays in memory. It has no links and no permissions.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use borsh::{BorshDeserialize, BorshSerialize};
use bytes::{Bytes, BytesMut};
use hotglass_classfile::{FileKind, FileTree, Program};
use rustc_hash::FxHashMap;

use super::properties::{HOME_FOLDER, TEMPORARY_FOLDER};
use crate::Application;

pub(super) const MODULES_FILE: &str = "/jdk/lib/modules";
/// Of all that a program writes.
pub(super) const CAPACITY: u64 = 256 << 20;
const MAX_OPEN_FILES: usize = 1 << 16;
const MAX_NAMES_IN_NOTE: usize = 3;
const FOLDERS: [&str; 4] = [Program::LOOSE_CLASSES, Program::WORKING_FOLDER, HOME_FOLDER, TEMPORARY_FOLDER];
const DEVICES: [(&str, Target); 6] = [
    ("/dev/stdin", Target::Input),
    ("/dev/stdout", Target::Output),
    ("/dev/stderr", Target::Error),
    ("/dev/null", Target::Null),
    ("/dev/random", Target::Random),
    ("/dev/urandom", Target::Random),
];

/// As Linux numbers and words them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::FromRepr)]
pub(super) enum Errno {
    #[strum(to_string = "No such file or directory")]
    NotFound = 2,
    #[strum(to_string = "Bad file descriptor")]
    BadDescriptor = 9,
    #[strum(to_string = "Permission denied")]
    Denied = 13,
    #[strum(to_string = "File exists")]
    Exists = 17,
    #[strum(to_string = "Not a directory")]
    NotFolder = 20,
    #[strum(to_string = "Is a directory")]
    IsFolder = 21,
    #[strum(to_string = "Invalid argument")]
    Invalid = 22,
    #[strum(to_string = "Too many open files")]
    TooManyOpen = 24,
    #[strum(to_string = "No space left on device")]
    Full = 28,
    #[strum(to_string = "Directory not empty")]
    NotEmpty = 39,
    #[strum(to_string = "Operation not supported")]
    Unsupported = 95,
}

/// What is there before the program has changed anything. A file is read once, so every schedule sees the same.
#[derive(Default)]
pub(super) struct Mounts {
    tree: FileTree,
    contents: RefCell<FxHashMap<String, Bytes>>,
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub(super) struct Files {
    /// `None` for what has been deleted.
    changes: BTreeMap<String, Option<Target>>,
    /// By the numbers in [`Target::Written`]. One that nothing refers to is emptied.
    written: Vec<Written>,
    written_bytes: u64,
    /// In milliseconds, where it is not the time at which the VM started.
    pub modified: BTreeMap<String, u64>,
    open: BTreeMap<i32, OpenFile>,
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
struct Written {
    content: Bytes,
    /// Its name and its descriptors.
    users: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(super) enum Target {
    Input,
    Output,
    Error,
    Null,
    Random,
    Folder,
    /// With its path in the mounts.
    Mounted(String),
    Written(u32),
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub(super) struct OpenFile {
    pub target: Target,
    pub path: String,
    pub position: u64,
    pub mode: Mode,
    unread_names: BTreeSet<String>,
}

#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Mode {
    pub writes: bool,
    pub appends: bool,
    pub creates: bool,
    pub must_create: bool,
    pub truncates: bool,
}

/// The absolute path without `.`, `..` or a slash too many.
pub(super) fn normalize(path: &str) -> String {
    let start = if path.starts_with('/') { "" } else { Program::WORKING_FOLDER };
    let mut names = Vec::new();
    for name in start.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop(),
            name => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}

fn parent_of(path: &str) -> &str {
    path.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| !parent.is_empty()).unwrap_or("/")
}

/// The name in `folder` that leads to `path`.
fn name_below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/'))?
        .strip_prefix('/')?
        .split('/')
        .next()
        .filter(|name| !name.is_empty())
}

impl Mounts {
    pub fn of(application: &Application) -> Self {
        let mut tree = application.program.files.clone();
        application.library.jdk().inspect(|jdk| tree.mount_all(&jdk.files));
        Self { tree, contents: RefCell::default() }
    }

    fn find(&self, path: &str) -> Option<Target> {
        match self.tree.kind(path) {
            Some(FileKind::File { .. }) => Some(Target::Mounted(path.to_owned())),
            Some(FileKind::Folder) => Some(Target::Folder),
            None if FOLDERS.contains(&path) || self.list(path).first().is_some() => Some(Target::Folder),
            None => DEVICES.into_iter().find(|(name, _)| *name == path).map(|(_, device)| device),
        }
    }

    fn list(&self, folder: &str) -> BTreeSet<String> {
        let built_in =
            FOLDERS.into_iter().chain(DEVICES.map(|(path, _)| path)).filter_map(|path| name_below(folder, path));
        built_in.map(str::to_owned).chain(self.tree.list(folder)).collect()
    }

    fn read(&self, path: &str) -> Result<Bytes, Errno> {
        if let Some(content) = self.contents.borrow().get(path) {
            return Ok(content.clone());
        }
        let content = self.tree.read(path).map_err(|_| Errno::Denied)?;
        self.contents.borrow_mut().insert(path.to_owned(), content.clone());
        Ok(content)
    }

    pub fn modules_image(&self) -> Option<Bytes> {
        self.read(MODULES_FILE).ok()
    }

    /// Whether the machine may well have this path, though the program cannot see it.
    pub fn is_out_of_sight(&self, path: &str) -> bool {
        let top = name_below("/", path).unwrap_or_default();
        !["jdk", "classpath", "workspace", "tmp", "proc", "sys", "dev"].contains(&top) && !path.starts_with(HOME_FOLDER)
    }
}

impl Default for Files {
    fn default() -> Self {
        let standard = |(path, target): &(&str, Target)| OpenFile {
            target: target.clone(),
            path: (*path).to_owned(),
            position: 0,
            mode: Mode { writes: true, ..Mode::default() },
            unread_names: BTreeSet::new(),
        };
        let open = (0..).zip(DEVICES[..3].iter().map(standard)).collect();
        Self { changes: BTreeMap::new(), written: Vec::new(), written_bytes: 0, modified: BTreeMap::new(), open }
    }
}

/// Each path has been through [`normalize`].
impl Files {
    pub fn find(&self, mounts: &Mounts, path: &str) -> Result<Target, Errno> {
        self.changes.get(path).cloned().unwrap_or_else(|| mounts.find(path)).ok_or(Errno::NotFound)
    }

    pub fn length(&self, mounts: &Mounts, target: &Target) -> u64 {
        match target {
            Target::Mounted(path) if let Some(FileKind::File { length }) = mounts.tree.kind(path) => length,
            _ => self.content(mounts, target).map_or(0, |content| content.len() as u64),
        }
    }

    pub fn content(&self, mounts: &Mounts, target: &Target) -> Result<Bytes, Errno> {
        match target {
            Target::Mounted(path) => mounts.read(path),
            Target::Written(number) => Ok(self.written[*number as usize].content.clone()),
            Target::Folder => Err(Errno::IsFolder),
            _ => Ok(Bytes::new()),
        }
    }

    pub fn list(&self, mounts: &Mounts, folder: &str) -> Result<BTreeSet<String>, Errno> {
        (self.find(mounts, folder)? == Target::Folder).then_some(()).ok_or(Errno::NotFolder)?;
        let (prefix, mut names) = (format!("{}/", folder.trim_end_matches('/')), mounts.list(folder));
        let changed =
            self.changes.range(prefix.clone()..).map_while(|(path, now)| Some((path.strip_prefix(&prefix)?, now)));
        for (name, now) in changed.filter(|(name, _)| !name.contains('/')) {
            _ = if now.is_some() { names.insert(name.to_owned()) } else { names.remove(name) };
        }
        Ok(names)
    }

    /// The next in an open folder. The names are those that it had at the first call.
    pub fn next_name(&mut self, mounts: &Mounts, descriptor: i32) -> Result<Option<String>, Errno> {
        let folder = self.opened(descriptor)?;
        let listed = (folder.position == 0).then(|| self.list(mounts, &folder.path)).transpose()?;
        let folder = self.open.get_mut(&descriptor).ok_or(Errno::BadDescriptor)?;
        folder.unread_names.extend(listed.into_iter().flatten());
        folder.position += 1;
        Ok(folder.unread_names.pop_first())
    }

    pub fn open(&mut self, mounts: &Mounts, path: &str, mode: Mode) -> Result<i32, Errno> {
        let target = match self.find(mounts, path) {
            Ok(_) if mode.must_create => return Err(Errno::Exists),
            Ok(Target::Folder) if mode.writes => return Err(Errno::IsFolder),
            Ok(Target::Mounted(source)) if mode.writes => {
                self.create(mounts, path, if mode.truncates { Bytes::new() } else { mounts.read(&source)? })?
            }
            Ok(Target::Mounted(source)) => mounts.read(&source).and(Ok(Target::Mounted(source)))?,
            Err(_) if mode.creates => self.create(mounts, path, Bytes::new())?,
            found => found?,
        };
        let descriptor = self.add_descriptor(OpenFile {
            target,
            path: path.to_owned(),
            position: 0,
            mode,
            unread_names: BTreeSet::new(),
        })?;
        if mode.truncates && mode.writes {
            self.resize(descriptor, 0)?;
        }
        Ok(descriptor)
    }

    pub fn add_descriptor(&mut self, file: OpenFile) -> Result<i32, Errno> {
        (self.open.len() < MAX_OPEN_FILES).then_some(()).ok_or(Errno::TooManyOpen)?;
        let descriptor = self.open.last_key_value().map_or(0, |(last, _)| last + 1).max(3);
        self.count_user(&file.target, 1);
        self.open.insert(descriptor, file);
        Ok(descriptor)
    }

    pub fn close(&mut self, descriptor: i32) -> Result<(), Errno> {
        let file = self.open.remove(&descriptor).ok_or(Errno::BadDescriptor)?;
        self.count_user(&file.target, -1);
        Ok(())
    }

    pub fn opened(&self, descriptor: i32) -> Result<&OpenFile, Errno> {
        self.open.get(&descriptor).ok_or(Errno::BadDescriptor)
    }

    pub fn seek(&mut self, descriptor: i32, position: u64) -> Result<(), Errno> {
        self.open.get_mut(&descriptor).map(|file| file.position = position).ok_or(Errno::BadDescriptor)
    }

    pub fn write(&mut self, descriptor: i32, position: u64, bytes: &[u8]) -> Result<(), Errno> {
        let end = position.saturating_add(bytes.len() as u64);
        self.change(
            descriptor,
            |length| length.max(end),
            |content| content[position as usize..end as usize].copy_from_slice(bytes),
        )
    }

    pub fn resize(&mut self, descriptor: i32, length: u64) -> Result<(), Errno> {
        self.change(descriptor, |_| length, |_| {})
    }

    fn change(
        &mut self,
        descriptor: i32,
        length: impl FnOnce(u64) -> u64,
        edit: impl FnOnce(&mut [u8]),
    ) -> Result<(), Errno> {
        let file = Some(self.opened(descriptor)?).filter(|file| file.mode.writes).ok_or(Errno::BadDescriptor)?;
        let Target::Written(number) = file.target else { return Ok(()) };
        let content = &mut self.written[number as usize].content;
        let (before, after) = (content.len() as u64, length(content.len() as u64));
        self.written_bytes = Some((self.written_bytes - before).saturating_add(after))
            .filter(|&total| total <= CAPACITY)
            .ok_or(Errno::Full)?;
        let mut edited = BytesMut::from(std::mem::take(content));
        edited.resize(after as usize, 0);
        edit(&mut edited);
        *content = edited.freeze();
        Ok(())
    }

    pub fn make_folder(&mut self, mounts: &Mounts, path: &str) -> Result<(), Errno> {
        self.find(mounts, path).err().ok_or(Errno::Exists)?;
        self.place(mounts, path, Some(Target::Folder))
    }

    pub fn remove(&mut self, mounts: &Mounts, path: &str) -> Result<(), Errno> {
        if self.find(mounts, path)? == Target::Folder && !self.list(mounts, path)?.is_empty() {
            return Err(Errno::NotEmpty);
        }
        self.modified.remove(path);
        self.place(mounts, path, None)
    }

    pub fn rename(&mut self, mounts: &Mounts, from: &str, to: &str) -> Result<(), Errno> {
        let target = self.find(mounts, from)?;
        match self.find(mounts, to) {
            _ if from == to => return Ok(()),
            _ if name_below(from, to).is_some() => return Err(Errno::Invalid),
            Ok(Target::Folder) if target != Target::Folder => return Err(Errno::IsFolder),
            Ok(old) if old != Target::Folder && target == Target::Folder => return Err(Errno::NotFolder),
            Ok(_) => self.remove(mounts, to)?,
            Err(_) => {}
        }
        self.place(mounts, to, Some(target))?;
        if let Some(time) = self.modified.remove(from) {
            self.modified.insert(to.to_owned(), time);
        }
        for name in self.list(mounts, from).unwrap_or_default() {
            self.rename(mounts, &format!("{from}/{name}"), &format!("{to}/{name}"))?;
        }
        self.place(mounts, from, None)
    }

    fn create(&mut self, mounts: &Mounts, path: &str, content: Bytes) -> Result<Target, Errno> {
        let (target, total) = (Target::Written(self.written.len() as u32), self.written_bytes + content.len() as u64);
        self.check_parent(mounts, path)?;
        self.written_bytes = Some(total).filter(|&total| total <= CAPACITY).ok_or(Errno::Full)?;
        self.written.push(Written { content, users: 0 });
        self.place(mounts, path, Some(target.clone())).and(Ok(target))
    }

    fn check_parent(&self, mounts: &Mounts, path: &str) -> Result<(), Errno> {
        (self.find(mounts, parent_of(path))? == Target::Folder).then_some(()).ok_or(Errno::NotFolder)
    }

    fn place(&mut self, mounts: &Mounts, path: &str, target: Option<Target>) -> Result<(), Errno> {
        self.check_parent(mounts, path)?;
        target.as_ref().inspect(|target| self.count_user(target, 1));
        let before = match target {
            None if mounts.find(path).is_none() => self.changes.remove(path),
            target => self.changes.insert(path.to_owned(), target),
        };
        before.flatten().inspect(|before| self.count_user(before, -1));
        Ok(())
    }

    fn count_user(&mut self, target: &Target, change: i32) {
        let &Target::Written(number) = target else { return };
        let file = &mut self.written[number as usize];
        file.users = file.users.saturating_add_signed(change);
        if file.users == 0 {
            self.written_bytes -= std::mem::take(&mut file.content).len() as u64;
        }
    }

    /// `None` if the program has left nothing that would have lasted.
    pub fn describe_changes(&self) -> Option<String> {
        let short = |path: &String| {
            path.strip_prefix(Program::WORKING_FOLDER).and_then(|it| it.strip_prefix('/')).unwrap_or(path).to_owned()
        };
        let mut names: Vec<String> = self.changes.keys().take(MAX_NAMES_IN_NOTE).map(short).collect();
        let more = self.changes.len() - names.len();
        names.extend((more > 0).then(|| format!("{more} more")));
        let list = (!names.is_empty()).then(|| names.join(", "))?;
        Some(format!("the program's changes to files were made in memory, and were not kept: {list}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITING: Mode = Mode { writes: true, appends: false, creates: true, must_create: false, truncates: false };

    fn mounts() -> Mounts {
        let mut mounts = Mounts::default();
        mounts.tree.mount_file("/workspace/data/a.txt".into(), Bytes::from_static(b"abc"));
        mounts
    }

    #[test]
    fn no_path_leads_above_the_root() {
        assert_eq!(
            ["../../../etc//passwd", "a/./b/..", "/", ""].map(normalize),
            ["/etc/passwd", "/workspace/a", "/", "/workspace"]
        );
    }

    #[test]
    fn changes_lie_over_the_mounts_and_are_named_at_the_end() {
        let (mounts, mut files) = (mounts(), Files::default());
        let descriptor = files.open(&mounts, "/workspace/data/a.txt", WRITING).unwrap();
        files.write(descriptor, 2, b"XY").unwrap();
        files.rename(&mounts, "/workspace/data", "/tmp/moved").unwrap();

        assert_eq!(files.content(&mounts, &files.find(&mounts, "/tmp/moved/a.txt").unwrap()).unwrap(), "abXY");
        assert_eq!(files.find(&mounts, "/workspace/data/a.txt"), Err(Errno::NotFound));
        assert_eq!(files.remove(&mounts, "/tmp/moved"), Err(Errno::NotEmpty));
        assert_eq!(mounts.read("/workspace/data/a.txt").unwrap(), "abc");
        assert!(files.describe_changes().unwrap().ends_with("/tmp/moved, /tmp/moved/a.txt, data, 1 more"));
    }

    #[test]
    fn a_deleted_file_gives_its_room_back_once_it_is_closed() {
        let (mounts, mut files) = (mounts(), Files::default());
        let descriptor = files.open(&mounts, "/tmp/big", WRITING).unwrap();
        assert_eq!(files.write(descriptor, u64::MAX - 1, b"abc"), Err(Errno::Full));
        files.resize(descriptor, 100).unwrap();
        files.remove(&mounts, "/tmp/big").unwrap();
        assert_eq!(files.written_bytes, 100);
        files.close(descriptor).unwrap();
        assert_eq!((files.written_bytes, files.describe_changes()), (0, None));
    }
}
