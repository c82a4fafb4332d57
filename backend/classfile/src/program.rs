//! A program's class path, the files that it can read, and which class starts it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use sha2::{Digest, Sha256};

use crate::{ClassFile, FileTree, Jar, Manifest, NEWEST_JAVA, dotted, parse};

/// No class has more superclasses, though a broken one can be among its own.
const MAX_SUPERCLASSES: usize = 200;

#[derive(Clone, Debug)]
pub struct Program {
    /// As the program sees them. It holds each entry of the class path.
    pub files: FileTree,
    /// The first is the folder [`Program::LOOSE_CLASSES`].
    entries: Vec<Entry>,
    /// The classes in that folder, by name, and whether each has a `main`.
    loose: BTreeMap<String, bool>,
    main_class: Option<String>,
}

#[derive(Clone, Debug)]
struct Entry {
    /// In `files`.
    path: String,
    /// What messages call it.
    title: String,
    /// `None` for a folder.
    jar: Option<Jar>,
}

/// A class file, and where on the class path it was.
pub struct ClassSource {
    pub bytes: Bytes,
    pub entry: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    #[error("{file} is not a valid class file: {reason}")]
    BrokenClassFile { file: String, reason: String },
    #[error("{file} is not a readable jar: {reason}")]
    BrokenJar { file: String, reason: String },
    #[error("{0}")]
    NoMain(String),
}

impl Default for Program {
    fn default() -> Self {
        let first = Entry { path: Self::LOOSE_CLASSES.to_owned(), title: String::new(), jar: None };
        Self { files: FileTree::default(), entries: vec![first], loose: BTreeMap::new(), main_class: None }
    }
}

impl Program {
    /// The class path's names say nothing of this machine, so a run is the same wherever its files are.
    pub const LOOSE_CLASSES: &str = "/classpath/0";
    pub const WORKING_FOLDER: &str = "/workspace";

    /// Adds a class file and returns its class's dotted name. `file` is for messages.
    pub fn add_class(&mut self, file: &str, bytes: Bytes) -> Result<String, ProgramError> {
        let class = parse(&bytes).map_err(|reason| ProgramError::BrokenClassFile { file: file.to_owned(), reason })?;
        let name = dotted(&class.name);
        if !self.loose.contains_key(&class.name) {
            self.files.mount_file(format!("{}/{}.class", Self::LOOSE_CLASSES, class.name), bytes);
            self.loose.insert(class.name.clone(), class.main_method().is_some());
        }
        Ok(name)
    }

    /// Appends a jar to the class path.
    pub fn add_jar(&mut self, file: &str, bytes: Bytes) -> Result<Manifest, ProgramError> {
        let jar = Jar::open(bytes.clone()).map_err(|error| broken_jar(file, &error))?;
        let name = Path::new(file).file_name().map_or("program.jar".into(), |name| name.to_string_lossy());
        let (path, manifest) = (format!("{}/{}", self.next_folder(), name.replace(':', "_")), jar.manifest.clone());
        self.files.mount_file(path.clone(), bytes);
        self.entries.push(Entry { path, title: file.to_owned(), jar: Some(jar) });
        Ok(manifest)
    }

    /// Appends a folder of this machine to the class path.
    pub fn add_folder(&mut self, folder: PathBuf) {
        self.entries.push(Entry { path: self.next_folder(), title: folder.display().to_string(), jar: None });
        self.files.mount_folder(self.entries[self.entries.len() - 1].path.clone(), folder);
    }

    fn next_folder(&self) -> String {
        format!("/classpath/{}", self.entries.len())
    }

    /// Each entry's path in `files`.
    pub fn class_path(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.path.as_str())
    }

    /// The file that a JDK of this release would load. `name` has slashes.
    pub fn class_file(&self, name: &str, release: u16) -> Result<Option<ClassSource>, ProgramError> {
        // A name with a dot could lead out of its folder.
        let entries = self.entries.iter().enumerate().filter(|_| !name.contains('.') && !name.starts_with('/'));
        for (entry, Entry { path, title, jar }) in entries {
            let found = match jar {
                Some(jar) => jar.class_file(name, release).map_err(|error| broken_jar(title, &error))?,
                None => self.files.read(&format!("{path}/{name}.class")).ok(),
            };
            if let Some(bytes) = found {
                return Ok(Some(ClassSource { bytes, entry }));
            }
        }
        Ok(None)
    }

    pub fn class(&self, name: &str) -> Result<Option<ClassFile>, ProgramError> {
        let Some(ClassSource { bytes, entry }) = self.class_file(name, NEWEST_JAVA)? else { return Ok(None) };
        let broken = |reason| ProgramError::BrokenClassFile { file: self.describe_file(name, entry), reason };
        parse(&bytes).map(Some).map_err(broken)
    }

    /// For messages.
    pub fn describe_file(&self, class: &str, entry: usize) -> String {
        match &self.entries[entry] {
            Entry { title, jar: Some(_), .. } => format!("{class}.class in {title}"),
            Entry { title, .. } => Path::new(title).join(format!("{class}.class")).display().to_string(),
        }
    }

    /// Whether the class with this dotted name is there and has a `main` method.
    pub fn has_main(&self, class: &str) -> bool {
        matches!(self.main_holder(&class.replace('.', "/")), Ok(Some(_)))
    }

    /// Chooses the class to start and returns its dotted name: `requested`, or else the only one with a `main`.
    pub fn select_main(&mut self, requested: Option<&str>) -> Result<String, ProgramError> {
        let name = self.find_main(requested)?;
        self.main_class = Some(name.clone());
        Ok(name)
    }

    /// Tells its loose classes and jars from any others. It does not look into folders of this machine.
    pub fn digest(&self) -> [u8; 32] {
        let loose = self.loose.keys().map(|class| format!("{}/{class}.class", Self::LOOSE_CLASSES));
        let contents = loose.chain(self.class_path().map(str::to_owned)).filter_map(|path| self.files.read(&path).ok());
        contents.fold(Sha256::new(), Digest::chain_update).finalize().into()
    }

    /// The class to start, and the class that declares its `main`.
    pub fn entry_point(&self) -> Result<(String, ClassFile), ProgramError> {
        let name = self.main_class.clone().map_or_else(|| self.find_main(None), Ok)?.replace('.', "/");
        let holder = self.main_holder(&name)?;
        let holder = holder.ok_or_else(|| ProgramError::NoMain(format!("{name} has no main method")))?;
        Ok((name, holder))
    }

    fn find_main(&self, requested: Option<&str>) -> Result<String, ProgramError> {
        let wanted = requested.map(|name| name.replace('.', "/"));
        if let Some(name) = &wanted
            && self.main_holder(name)?.is_some()
        {
            return Ok(dotted(name));
        }
        let candidates = self.classes_with_main()?;
        let advice = match candidates.as_slice() {
            [] => "add `public static void main(String[] args)`".to_owned(),
            names => format!("choose one with --main: {}", names.join(", ")),
        };
        let problem = match (wanted, candidates.as_slice()) {
            (None, [only]) => return Ok(only.clone()),
            (Some(name), _) if self.class(&name)?.is_some() => format!("{} has no main method", dotted(&name)),
            (Some(name), _) => format!("the program has no class {} to take the main method from", dotted(&name)),
            (None, []) => "no class in the program has a main method".to_owned(),
            (None, _) => "several classes have a main method".to_owned(),
        };
        Err(ProgramError::NoMain(format!("{problem}; {advice}")))
    }

    /// Among the loose classes, or without any in the jar that comes first.
    fn classes_with_main(&self) -> Result<Vec<String>, ProgramError> {
        let has_main = |class: &&ClassFile| class.main_method().is_some();
        let mut names: Vec<String> =
            self.loose.iter().filter(|(_, has_main)| **has_main).map(|(name, _)| dotted(name)).collect();
        let jar = self.entries.get(1).and_then(|entry| entry.jar.as_ref()).filter(|_| self.loose.is_empty());
        for name in jar.map(Jar::classes).unwrap_or_default() {
            names.extend(self.class(&name)?.iter().filter(has_main).map(|class| dotted(&class.name)));
        }
        names.sort();
        Ok(names)
    }

    fn main_holder(&self, class: &str) -> Result<Option<ClassFile>, ProgramError> {
        let mut next = self.class(class)?;
        for _ in 0..MAX_SUPERCLASSES {
            match next {
                Some(class) if class.main_method().is_some() => return Ok(Some(class)),
                Some(ClassFile { superclass: Some(parent), .. }) => next = self.class(&parent)?,
                _ => break,
            }
        }
        Ok(None)
    }
}

fn broken_jar(file: &str, error: &std::io::Error) -> ProgramError {
    ProgramError::BrokenJar { file: file.to_owned(), reason: error.to_string() }
}
