//! Telling whether a committed artefact still matches its sources.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// A file beside an artefact that holds a digest of its sources, and one of the artefact itself.
pub struct Stamp {
    path: PathBuf,
    sources: String,
    outputs: Vec<PathBuf>,
}

impl Stamp {
    /// Reads the sources now, so that an edit made during a long build leaves the artefact stale.
    pub fn new(path: PathBuf, sources: &[PathBuf], outputs: Vec<PathBuf>) -> Result<Self> {
        Ok(Self { path, sources: digest(sources)?, outputs })
    }

    pub fn write(&self) -> Result<()> {
        fs::write(&self.path, self.text()?).with_context(|| format!("cannot write {}", self.path.display()))
    }

    #[cfg(test)]
    pub fn is_fresh(&self) -> bool {
        matches!((fs::read_to_string(&self.path), self.text()), (Ok(found), Ok(expected)) if found == expected)
    }

    fn text(&self) -> Result<String> {
        Ok(format!("sources {}\noutputs {}\n", self.sources, digest(&self.outputs)?))
    }
}

/// The files at or below `path` that have one of `extensions`, in a fixed order.
pub fn files_under(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let file = entry?.into_path();
        if file.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted)) {
            files.push(file);
        }
    }
    Ok(files)
}

/// `file` below `folder`, spelt the same on every system.
pub fn portable_name(file: &Path, folder: &Path) -> Result<String> {
    let parts: Vec<_> = file.strip_prefix(folder)?.iter().map(|part| part.to_string_lossy()).collect();
    Ok(parts.join("/"))
}

fn digest(files: &[PathBuf]) -> Result<String> {
    let mut hasher = Sha256::new();
    for file in files {
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        hasher.update(format!("{} {}\n", portable_name(file, crate::root())?, bytes.len()));
        hasher.update(bytes);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
