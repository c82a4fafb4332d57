//! The licences of all that the binary bundles: crates, the editor's packages and the fonts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::editor;
use super::stamp::Stamp;
use crate::wasm_toolchain::TARGET;
use crate::{root, tools};

const NOTICES: &str = "static/generated/notices.txt";
const INTRODUCTION: &str = "Hotglass is under the MIT or the Apache 2.0 licence, at your choice. It bundles these parts.\n\
    Where a part offers a choice of licences, its MIT text is given.\n";
const SHIPPED: [(&str, &str); 3] =
    [("hotglass", "x86_64-unknown-linux-gnu"), ("hotglass-frontend", TARGET), ("hotglass-importer", TARGET)];
const FONTS: [(&str, &str); 2] = [("Inter", "inter-license.txt"), ("JetBrains Mono", "jetbrains-mono-license.txt")];

/// The parts that have each text.
type Notices = BTreeMap<String, BTreeSet<String>>;

pub fn generate() -> Result<()> {
    let (stamp, mut notices) = (stamp()?, Notices::new());
    add_crates(&mut notices)?;
    let folder = editor::install()?;
    let lock: Value = serde_json::from_slice(&fs::read(folder.join("package-lock.json"))?)?;
    for (path, package) in lock["packages"].as_object().context("the editor's lock file lists no packages")? {
        if let Some(name) = path.strip_prefix("node_modules/").filter(|_| package["dev"].is_null()) {
            add(&mut notices, name, package, &folder.join(path))?;
        }
    }
    for (name, file) in FONTS {
        notices.entry(fs::read_to_string(root().join("static/fonts").join(file))?).or_default().insert(name.to_owned());
    }
    let mut sections: Vec<_> =
        notices.into_iter().map(|(text, parts)| (Vec::from_iter(parts).join("\n"), text)).collect();
    sections.sort();
    let mut page = INTRODUCTION.to_owned();
    for (parts, text) in sections {
        writeln!(page, "\n{}\n{parts}\n\n{}", "=".repeat(79), text.trim())?;
    }
    fs::write(root().join(NOTICES), page.replace('\r', ""))?;
    stamp.write()
}

pub fn stamp() -> Result<Stamp> {
    let (sources, notices) =
        (["Cargo.lock", "frontend/editor/package-lock.json"].map(|it| root().join(it)), root().join(NOTICES));
    Stamp::new(notices.with_extension("stamp"), &sources, vec![notices])
}

fn add_crates(notices: &mut Notices) -> Result<()> {
    let mut shipped = BTreeSet::new();
    for (package, target) in SHIPPED {
        let arguments =
            ["tree", "--edges", "normal,no-proc-macro", "--prefix", "none", "--package", package, "--target", target];
        shipped.extend(
            tools::read(tools::cargo().args(arguments))?.lines().map(|line| line.trim_end_matches(" (*)").to_owned()),
        );
    }
    let metadata: Value =
        serde_json::from_str(&tools::read(tools::cargo().args(["metadata", "--format-version", "1"]))?)?;
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let [name, version, manifest] =
            ["name", "version", "manifest_path"].map(|key| package[key].as_str().unwrap_or_default());
        if shipped.contains(&format!("{name} v{version}")) {
            add(notices, name, package, &Path::new(manifest).with_file_name(""))?;
        }
    }
    Ok(())
}

fn add(notices: &mut Notices, name: &str, package: &Value, folder: &Path) -> Result<()> {
    let [version, licence, source] =
        ["version", "license", "repository"].map(|key| package[key].as_str().unwrap_or_default());
    let is_named = |path: &PathBuf, words: &[&str]| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        path.is_file() && words.iter().any(|word| name.contains(word))
    };
    let mut files: Vec<PathBuf> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| is_named(path, &["LICEN", "COPYING", "NOTICE"]));
    files.sort();
    if !licence.contains(" AND ") && files.iter().any(|path| is_named(path, &["MIT"])) {
        files.retain(|path| is_named(path, &["MIT", "NOTICE"]));
    }
    let mut texts = files.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    if texts.is_empty() {
        let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
        texts.push(format!("Published without a licence file. Authors: {}", Vec::from_iter(authors).join(", ")));
    }
    notices
        .entry(texts.join("\n"))
        .or_default()
        .insert(format!("{name} {version} ({licence}) {source}").trim_end().to_owned());
    Ok(())
}
