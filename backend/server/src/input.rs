//! From what the user has (sources, class files, a jar or a folder) to class files.

mod classes;
mod sources;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use borsh::{BorshDeserialize, BorshSerialize};
use hotglass_trace::record::SourceFile;
use walkdir::{DirEntry, WalkDir};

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
    Class { file: String, bytes: Vec<u8> },
    Jar { file: String, bytes: Vec<u8> },
}

impl Input {
    /// `main` is the class that the user asked to start, if any.
    pub async fn from_path(path: &Path, main: Option<&str>) -> Result<Self> {
        if fs::metadata(path).with_context(|| unreadable(path))?.is_dir() {
            return from_folder(path, main).await;
        }
        match path.extension().and_then(OsStr::to_str) {
            Some("java") => sources::from_file(path).await,
            Some("class") => classes::from_file(path, main),
            Some("jar") => {
                let jar = Binary::Jar { file: path.display().to_string(), bytes: read(path)? };
                Ok(Self { binaries: vec![jar], ..Self::default() })
            }
            _ => bail!("{} is not a .java, .class or .jar file, nor a folder", path.display()),
        }
    }
}

/// Sources win over class files, which may be stale.
async fn from_folder(folder: &Path, main: Option<&str>) -> Result<Input> {
    let source_files = files_under(folder, "java")?;
    if !source_files.is_empty() {
        return sources::from_files(&source_files).await;
    }
    if let Some(start) = main.map(|class| class_path(folder, class, "class")).filter(|path| path.is_file()) {
        return classes::from_file(&start, None);
    }
    let binaries =
        files_under(folder, "class")?.iter().map(|path| classes::read_class(path)).collect::<Result<Vec<_>>>()?;
    if binaries.is_empty() {
        bail!("{} holds no .java or .class file", folder.display());
    }
    Ok(Input { binaries, ..Input::default() })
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

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| unreadable(path))
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
