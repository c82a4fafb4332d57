//! `cargo xtask lint`: formatting, the direction of imports, and clippy for the host and for the browser.

mod crates;
mod layers;

use anyhow::{Result, ensure};

use crate::tools;
use crate::wasm_toolchain::{self, Toolchain};

/// clippy is `cargo check` with more lints.
pub fn run() -> Result<()> {
    const STRICTLY: [&str; 4] = ["--all-targets", "--", "--deny", "warnings"];
    tools::run(tools::cargo().args(["fmt", "--all", "--check"]))?;
    let violations = [crates::violations()?, layers::violations()?].concat();
    ensure!(violations.is_empty(), "the rules of docs/architecture.md are broken:\n{}", violations.join("\n"));

    let mut cargo = tools::cargo();
    cargo.args(["clippy", "--locked", "--workspace"]);
    tools::run(cargo.args(wasm_toolchain::PACKAGES.map(|name| format!("--exclude={name}"))).args(STRICTLY))?;
    let mut cargo = Toolchain::find_or_install()?.cargo();
    cargo.args(["clippy", "--locked", "--target", wasm_toolchain::TARGET]);
    tools::run(cargo.args(wasm_toolchain::PACKAGES.map(|name| format!("--package={name}"))).args(STRICTLY))
}
