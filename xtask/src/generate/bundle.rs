//! The viewer and the importer as WebAssembly, with the JavaScript that loads them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::stamp::{Stamp, files_under};
use crate::wasm_toolchain::{self, TARGET, Toolchain};
use crate::{root, tools};

const FOLDER: &str = "static/generated";
/// Each package with the name of its files. They are built apart, because they want different features of iced-x86.
const MODULES: [(&str, &str); 2] = [("hotglass-frontend", "hotglass"), ("hotglass-importer", "importer")];
/// It saves a quarter of what gzip leaves, but takes too long for the server to do.
const BROTLI: &str = "fs.writeFileSync(process.argv[2], zlib.brotliCompressSync(fs.readFileSync(process.argv[1])))";

pub fn generate(dev: bool) -> Result<()> {
    let stamp = stamp()?;
    for (package, name) in MODULES {
        let [_, module, packed] = outputs(name);
        let mut bindgen = Command::new(wasm_toolchain::wasm_bindgen()?);
        bindgen.arg(build(package, if dev { "wasm-dev" } else { "wasm" })?).args(["--out-name", name]);
        bindgen.args(["--target", "web", "--no-typescript", "--remove-producers-section"]);
        tools::run(bindgen.args((!dev).then_some("--remove-name-section")).arg("--out-dir").arg(root().join(FOLDER)))?;
        if dev {
            let _ = fs::remove_file(packed);
        } else {
            tools::run(Command::new(wasm_toolchain::wasm_opt()?).arg("-Oz").arg(&module).arg("-o").arg(&module))?;
            check_anonymous(&module)?;
            tools::run(Command::new("node").args(["-e", BROTLI]).arg(&module).arg(packed))?;
        }
        eprintln!("wrote {} ({} KB)", module.display(), fs::metadata(&module)?.len() / 1000);
    }
    if dev { Ok(()) } else { stamp.write() }
}

pub fn stamp() -> Result<Stamp> {
    let mut sources = files_under(&root().join("frontend"), &["rs", "toml", "java"])?;
    let shared = files_under(&root().join("shared"), &["rs", "toml"])?;
    sources.extend(shared.into_iter().filter(|path| !path.iter().rev().take(3).any(|part| part == "tests")));
    let outputs = MODULES.into_iter().flat_map(|(_, name)| outputs(name)).collect();
    Stamp::new(root().join(FOLDER).join("hotglass.stamp"), &sources, outputs)
}

fn outputs(name: &str) -> [PathBuf; 3] {
    [format!("{name}.js"), format!("{name}_bg.wasm"), format!("{name}_bg.wasm.br")]
        .map(|file| root().join(FOLDER).join(file))
}

fn build(package: &str, profile: &str) -> Result<PathBuf> {
    let toolchain = Toolchain::find_or_install()?;
    // The registry's folders must exist before they can be listed for remapping.
    tools::run(toolchain.cargo().args(["fetch", "--target", TARGET]))?;
    let mut cargo = toolchain.cargo();
    cargo.args(["build", "--package", package, "--lib", "--target", TARGET, "--profile", profile]);
    tools::run(cargo.env("CARGO_ENCODED_RUSTFLAGS", remap_flags(&toolchain)?.join("\x1f")))?;
    Ok(tools::target_folder().join(TARGET).join(profile).join(package.replace('-', "_") + ".wasm"))
}

/// Panic messages name source files. These flags make the names the same on every machine.
fn remap_flags(toolchain: &Toolchain) -> Result<Vec<String>> {
    let mut prefixes = vec![(root().to_owned(), "hotglass"), (toolchain.sysroot().to_owned(), "rust")];
    for registry in fs::read_dir(cargo_home()?.join("registry/src"))? {
        prefixes.push((registry?.path(), "crates"));
    }
    Ok(prefixes.iter().map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect())
}

fn check_anonymous(module: &Path) -> Result<()> {
    let bytes = fs::read(module)?;
    let text = String::from_utf8_lossy(&bytes);
    for folder in [root().to_owned(), cargo_home()?] {
        let prefix = format!("{}/", folder.display());
        ensure!(!text.contains(&prefix), "{} names this machine's folder {prefix}", module.display());
    }
    Ok(())
}

fn cargo_home() -> Result<PathBuf> {
    let configured = env::var_os("CARGO_HOME").map(PathBuf::from);
    configured.or_else(|| Some(env::home_dir()?.join(".cargo"))).context("cannot tell where cargo's home folder is")
}
