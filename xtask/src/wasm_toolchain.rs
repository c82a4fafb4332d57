//! A Rust toolchain that can build for the browser.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{root, tools};

pub const TARGET: &str = "wasm32-unknown-unknown";
/// The packages that run in the browser.
pub const PACKAGES: [&str; 2] = ["hotglass-frontend", "hotglass-importer"];

/// conda-forge has no wasm library for the Rust that the native crates use, so this is a whole toolchain.
const CONDA_PACKAGES: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];

pub enum Toolchain {
    /// The one that builds the rest of the project.
    Native { sysroot: PathBuf },
    /// For machines where rustup cannot add the target.
    Conda { prefix: PathBuf },
}

impl Toolchain {
    pub fn find_or_install() -> Result<Self> {
        let native = Self::Native { sysroot: tools::read(Command::new("rustc").args(["--print", "sysroot"]))?.into() };
        if native.has_target() {
            return Ok(native);
        }
        let conda = Self::Conda { prefix: tools::cache_folder()?.join("wasm-toolchain") };
        if conda.has_target() {
            return Ok(conda);
        }
        eprintln!("Rust's {TARGET} target is missing; installing it");
        if tools::run(Command::new("rustup").args(["target", "add", TARGET])).is_ok() && native.has_target() {
            return Ok(native);
        }
        eprintln!("rustup could not add it; installing a toolchain from conda-forge in {}", conda.sysroot().display());
        tools::install_from_conda(conda.sysroot(), &CONDA_PACKAGES)
            .context("neither rustup nor micromamba could install the target")?;
        Ok(conda)
    }

    pub fn cargo(&self) -> Command {
        match self {
            Self::Native { .. } => tools::cargo(),
            Self::Conda { prefix } => {
                let mut command = Command::new(prefix.join("bin/cargo"));
                command.current_dir(root()).env("RUSTC", prefix.join("bin/rustc"));
                // cargo looks for clippy on the PATH, and another toolchain's has no wasm library.
                let path = env::var_os("PATH").unwrap_or_default();
                let folders = [prefix.join("bin")].into_iter().chain(env::split_paths(&path));
                command.env("PATH", env::join_paths(folders).unwrap_or(path.clone()));
                command
            }
        }
    }

    pub fn sysroot(&self) -> &Path {
        match self {
            Self::Native { sysroot } => sysroot,
            Self::Conda { prefix } => prefix,
        }
    }

    fn has_target(&self) -> bool {
        self.sysroot().join("lib/rustlib").join(TARGET).is_dir()
    }
}

pub fn wasm_opt() -> Result<PathBuf> {
    let prefix = tools::cache_folder()?.join("binaryen");
    let program = which::which("wasm-opt").unwrap_or_else(|_| prefix.join("bin/wasm-opt"));
    if !program.is_file() {
        tools::install_from_conda(&prefix, &["binaryen"])
            .context("install micromamba, or put binaryen's wasm-opt on PATH")?;
    }
    Ok(program)
}

/// The program must be of the same version as the crate.
pub fn wasm_bindgen() -> Result<PathBuf> {
    let package = tools::read(tools::cargo().args(["pkgid", "wasm-bindgen"]))?;
    let (_, version) = package.rsplit_once('@').context("cargo gave no version of wasm-bindgen")?;
    let prefix = tools::cache_folder()?.join(format!("wasm-bindgen-{version}"));
    let program = prefix.join("bin/wasm-bindgen");
    if !program.is_file() {
        let mut cargo = tools::cargo();
        cargo.args(["install", "wasm-bindgen-cli", "--bin", "wasm-bindgen", "--debug"]);
        tools::run(cargo.args(["--version", version, "--root"]).arg(prefix))?;
    }
    Ok(program)
}
