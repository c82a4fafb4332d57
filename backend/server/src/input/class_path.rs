//! A class path as `java` takes it, with what the manifests of its jars add.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use hotglass_vm::Jar;
use percent_encoding::percent_decode_str;

use super::{Binary, read};

#[derive(Clone, Default)]
pub struct ClassPath {
    /// Each jar or folder once, in the order in which they are searched.
    pub entries: Vec<(PathBuf, Binary)>,
    /// Those that were named, and are not there. `java` passes over them too.
    pub missing: Vec<PathBuf>,
    /// The first `Main-Class`.
    pub main_class: Option<String>,
    seen: HashSet<PathBuf>,
}

impl ClassPath {
    /// An empty entry is the working folder, and `lib/*` stands for the jars in `lib`.
    pub fn parse(text: &OsStr) -> Result<Self> {
        let mut class_path = Self::default();
        for entry in env::split_paths(text) {
            let folder = Path::new(".").join(entry.parent().unwrap_or(&entry));
            match fs::read_dir(&folder) {
                Ok(listing) if entry.ends_with("*") => {
                    let mut jars: Vec<PathBuf> =
                        listing.flatten().map(|found| entry.with_file_name(found.file_name())).collect();
                    jars.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar")));
                    jars.sort();
                    jars.iter().try_for_each(|jar| class_path.add(jar))?;
                }
                _ if entry == *"" => class_path.add(Path::new("."))?,
                _ if entry.exists() => class_path.add(&entry)?,
                _ => class_path.missing.push(entry),
            }
        }
        Ok(class_path)
    }

    pub fn of_jar(jar: &Path) -> Result<Self> {
        let mut class_path = Self::default();
        class_path.add(jar).and(Ok(class_path))
    }

    /// What a manifest names comes right after its jar. One that is not there is passed over.
    fn add(&mut self, path: &Path) -> Result<()> {
        let mut pending = vec![path.to_owned()];
        while let Some(path) = pending.pop() {
            let Some(real) = path.canonicalize().ok().filter(|real| self.seen.insert(real.clone())) else { continue };
            if real.is_dir() {
                self.entries.push((path.clone(), Binary::Folder(path)));
                continue;
            }
            let (file, bytes) = (path.display().to_string(), read(&path)?);
            let manifest = Jar::open(bytes.clone()).with_context(|| format!("{file} is not a readable jar"))?.manifest;
            let named = manifest
                .class_path
                .iter()
                .rev()
                .map(|url| percent_decode_str(url.trim_start_matches("file:")).decode_utf8_lossy());
            pending.extend(named.map(|relative| real.with_file_name(&*relative)));
            self.main_class = self.main_class.take().or(manifest.main_class.filter(|_| self.entries.is_empty()));
            self.entries.push((path, Binary::Jar { file, bytes }));
        }
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().map(|(path, _)| path.as_path())
    }

    pub fn binaries(&self) -> impl Iterator<Item = Binary> {
        self.entries.iter().map(|(_, binary)| binary.clone())
    }
}
