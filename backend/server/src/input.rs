//! From what the user has (sources, class files, a jar or a folder) to class files.

mod class_path;
mod classes;
mod sources;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use borsh::{BorshDeserialize, BorshSerialize};
use bytes::Bytes;
use hotglass_trace::record::SourceFile;
use walkdir::{DirEntry, WalkDir};

pub use self::class_path::ClassPath;

#[derive(Clone, Default)]
pub struct Input {
    pub binaries: Vec<Binary>,
    pub sources: Vec<SourceFile>,
    /// The classes that the user most likely means to start, best first. Empty if any class will do.
    pub likely_mains: Vec<String>,
    /// What javac printed although it succeeded.
    pub warnings: String,
}

/// `file` is for messages.
#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub enum Binary {
    Class {
        file: String,
        bytes: Bytes,
    },
    Jar {
        file: String,
        bytes: Bytes,
    },
    /// Only the command line has these.
    Folder(#[borsh(serialize_with = "write_path", deserialize_with = "read_path")] PathBuf),
}

/// What a program is compiled with, and runs beside.
#[derive(Clone, Default)]
pub struct Toolchain {
    /// Without it, javac is that of `JAVA_HOME` or `PATH`.
    pub jdk_home: Option<PathBuf>,
    pub class_path: ClassPath,
}

impl Input {
    /// `main` is the class that the user asked to start, if any.
    pub async fn from_path(path: &Path, main: Option<&str>, toolchain: &Toolchain) -> Result<Self> {
        let input = match path.extension().and_then(OsStr::to_str) {
            _ if fs::metadata(path).with_context(|| unreadable(path))?.is_dir() => {
                from_folder(path, main, toolchain).await?
            }
            Some("java") => sources::from_file(path, toolchain).await?,
            Some("class") => classes::from_file(path)?,
            Some("jar") => {
                let jars = ClassPath::of_jar(path)?;
                Self {
                    binaries: jars.binaries().collect(),
                    likely_mains: Vec::from_iter(jars.main_class),
                    ..Self::default()
                }
            }
            _ => bail!("{} is not a .java, .class or .jar file, nor a folder", path.display()),
        };
        Ok(input.followed_by(&toolchain.class_path))
    }

    pub fn followed_by(mut self, class_path: &ClassPath) -> Self {
        self.binaries.extend(class_path.binaries());
        self
    }
}

/// Sources win over class files, which may be stale. The folder is on the class path too, for its resources.
async fn from_folder(folder: &Path, main: Option<&str>, toolchain: &Toolchain) -> Result<Input> {
    let source_files = files_under(folder, "java")?;
    let mut input = Input::default();
    if !source_files.is_empty() {
        input = sources::from_files(&source_files, toolchain).await?;
    } else if main.is_none_or(|class| !class_path(folder, class, "class").is_file()) {
        input.binaries =
            files_under(folder, "class")?.iter().map(|path| classes::read_class(path)).collect::<Result<_>>()?;
        ensure!(!input.binaries.is_empty(), "{} holds no .java or .class file", folder.display());
    }
    input.binaries.push(Binary::Folder(folder.to_owned()));
    Ok(input)
}

/// In a fixed order, without hidden files and module descriptors.
pub fn files_under(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(visible) {
        let path = entry.with_context(|| unreadable(folder))?.into_path();
        let is_module = path.file_stem().is_some_and(|stem| stem == "module-info");
        if path.extension().is_some_and(|found| found == extension) && !is_module && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

/// Where a class path that begins at `root` keeps the class with this dotted name.
fn class_path(root: &Path, class: &str, extension: &str) -> PathBuf {
    let mut path = root.to_owned();
    path.extend(class.split(['.', '/']));
    path.with_added_extension(extension)
}

/// The folder in which `package` begins, if `file` lies where its package says, and else the file's own folder.
fn package_root(file: &Path, package: &str) -> PathBuf {
    let folder = file.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let package: PathBuf = package.split('.').collect();
    let in_place = folder.canonicalize().ok().filter(|folder| package != *"" && folder.ends_with(&package));
    let root = in_place.as_deref().and_then(|folder| folder.ancestors().nth(package.iter().count()));
    root.unwrap_or(folder).to_owned()
}

fn read(path: &Path) -> Result<Bytes> {
    fs::read(path).map(Bytes::from).with_context(|| unreadable(path))
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// borsh has no form for a path, and serde's for an `OsStr` keeps a name that is not Unicode.
fn write_path(path: &Path, writer: &mut impl io::Write) -> io::Result<()> {
    serde_json::to_string(path.as_os_str())?.serialize(writer)
}

fn read_path(reader: &mut impl io::Read) -> io::Result<PathBuf> {
    Ok(serde_json::from_str::<OsString>(&String::deserialize_reader(reader)?)?.into())
}
