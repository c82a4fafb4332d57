//! The playground's editor: CodeMirror and our element around it, as one script.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::stamp::Stamp;
use crate::{root, tools};

const SOURCES: [&str; 3] = ["editor.js", "package.json", "package-lock.json"];
const SCRIPT: &str = "static/generated/editor.js";

pub fn generate() -> Result<()> {
    let (stamp, folder) = (stamp()?, install()?);
    let mut esbuild = Command::new(folder.join("node_modules/.bin/esbuild"));
    esbuild.current_dir(folder).args(["editor.js", "--bundle", "--minify", "--format=esm"]);
    tools::run(esbuild.arg(format!("--outfile={}", root().join(SCRIPT).display())))?;
    stamp.write()
}

/// Gives the folder that has `node_modules`. It is outside the sources, which other stamps list whole.
pub fn install() -> Result<PathBuf> {
    let folder = tools::target_folder().join("editor");
    fs::create_dir_all(&folder)?;
    for source in sources() {
        fs::copy(&source, folder.join(source.file_name().unwrap_or_default()))?;
    }
    tools::run(Command::new("npm").current_dir(&folder).args(["ci", "--silent"]))
        .context("the editor needs Node.js and npm")?;
    Ok(folder)
}

pub fn stamp() -> Result<Stamp> {
    let script = root().join(SCRIPT);
    Stamp::new(Path::with_extension(&script, "stamp"), &sources(), vec![script])
}

fn sources() -> [PathBuf; 3] {
    SOURCES.map(|name| root().join("frontend/editor").join(name))
}
