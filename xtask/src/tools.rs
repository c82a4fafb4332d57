//! Finding and running other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Runs `command` with the terminal as its output, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start {name}"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}

/// What `command` prints, without the final newline.
pub fn read(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {name}"))?;
    ensure!(output.status.success(), "{name} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
}

/// The cargo that started this task, in the root of the checkout.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(crate::root());
    // These describe xtask itself. Some build scripts watch them, and would run again after each plain `cargo`.
    let is_of_xtask = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_of_xtask)) {
        command.env_remove(name);
    }
    command
}

/// Always of the whole workspace: a part of it would have other features, and so be built again.
pub fn cargo_test() -> Command {
    let mut cargo = cargo();
    cargo.args(["test", "--workspace", "--locked"]);
    cargo
}

pub fn target_folder() -> PathBuf {
    crate::root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Where the tools that are installed for the project go.
pub fn cache_folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("hotglass"))
}

pub fn install_from_conda(prefix: &Path, packages: &[&str]) -> Result<()> {
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(prefix);
    run(micromamba.args(packages))
}

/// javac from JAVA_HOME, or else from PATH.
pub fn javac() -> Option<PathBuf> {
    let in_java_home = env::var_os("JAVA_HOME").and_then(|home| which::which(Path::new(&home).join("bin/javac")).ok());
    in_java_home.or_else(|| which::which("javac").ok())
}

/// Gives the binary.
pub fn build_release() -> Result<PathBuf> {
    run(cargo().args(["build", "--release", "--locked", "--package", "hotglass"]))?;
    Ok(target_folder().join("release/hotglass"))
}

/// On Linux a thread has its own priority, which the processes that it starts inherit.
pub fn build_release_when_idle() -> Result<PathBuf> {
    #[cfg(target_os = "linux")]
    rustix::process::nice(19)?;
    build_release()
}
