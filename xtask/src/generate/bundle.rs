//! The viewer as WebAssembly, with the JavaScript that loads it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use super::stamp::{Stamp, files_under};
use crate::wasm_toolchain::{self, TARGET, Toolchain};
use crate::{root, tools};

const FOLDER: &str = "static/generated";
const SCRIPT: &str = "static/generated/hotglass.js";
const MODULE: &str = "static/generated/hotglass_bg.wasm";

pub fn generate(dev: bool) -> Result<()> {
    let stamp = stamp()?;
    let module = root().join(MODULE);
    let built = build(if dev { "wasm-dev" } else { "wasm" })?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(built).out_name("hotglass").web(true)?.typescript(false).omit_default_module_path(false);
    bindgen.remove_name_section(!dev).remove_producers_section(true).generate(root().join(FOLDER))?;
    if !dev {
        shrink(&module)?;
        check_anonymous(&module)?;
        stamp.write()?;
    }
    eprintln!("wrote {MODULE} ({} KB)", fs::metadata(&module)?.len() / 1000);
    Ok(())
}

pub fn stamp() -> Result<Stamp> {
    let mut sources = files_under(&root().join("frontend"), &["rs", "toml"])?;
    sources.extend(files_under(&root().join("shared/src"), &["rs"])?);
    sources.push(root().join("shared/Cargo.toml"));
    Stamp::new(root().join(FOLDER).join("hotglass.stamp"), &sources, vec![root().join(SCRIPT), root().join(MODULE)])
}

fn build(profile: &str) -> Result<PathBuf> {
    let toolchain = Toolchain::find_or_install()?;
    // The registry's folders must exist before they can be listed for remapping.
    tools::run(toolchain.cargo().args(["fetch", "--target", TARGET]))?;
    let mut cargo = toolchain.cargo();
    cargo.args(["build", "--package", "hotglass-frontend", "--lib", "--target", TARGET, "--profile", profile]);
    tools::run(cargo.env("CARGO_ENCODED_RUSTFLAGS", remap_flags(&toolchain)?.join("\x1f")))?;
    Ok(tools::target_folder().join(TARGET).join(profile).join("hotglass_frontend.wasm"))
}

/// Panic messages name source files. These flags make the names the same on every machine.
fn remap_flags(toolchain: &Toolchain) -> Result<Vec<String>> {
    let mut prefixes = vec![(root().to_owned(), "hotglass"), (toolchain.sysroot().to_owned(), "rust")];
    for registry in fs::read_dir(cargo_home()?.join("registry/src"))? {
        prefixes.push((registry?.path(), "crates"));
    }
    Ok(prefixes.iter().map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect())
}

fn shrink(module: &Path) -> Result<()> {
    let Some(wasm_opt) = wasm_toolchain::wasm_opt() else {
        eprintln!("note: wasm-opt (binaryen) is not installed, so the bundle is larger than it could be");
        return Ok(());
    };
    tools::run(Command::new(wasm_opt).arg("-Os").arg(module).arg("-o").arg(module))
}

fn check_anonymous(module: &Path) -> Result<()> {
    let bytes = fs::read(module)?;
    let text = String::from_utf8_lossy(&bytes);
    for folder in [root().to_owned(), cargo_home()?] {
        let prefix = format!("{}/", folder.display());
        ensure!(!text.contains(&prefix), "{MODULE} names this machine's folder {prefix}");
    }
    Ok(())
}

fn cargo_home() -> Result<PathBuf> {
    let configured = env::var_os("CARGO_HOME").map(PathBuf::from);
    configured.or_else(|| Some(env::home_dir()?.join(".cargo"))).context("cannot tell where cargo's home folder is")
}
