//! The programs that the tests need besides Rust.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::tools;

pub fn install_missing() -> Result<()> {
    let packages = missing_packages();
    if packages.is_empty() {
        return Ok(());
    }
    let names = packages.join(" ");
    eprintln!("The tests need these Debian packages, which are missing: {names}");
    ensure!(which::which("apt-get").is_ok(), "there is no apt-get here; install their equivalents and try again");
    tools::run(apt_get()?.arg("update"))?;
    tools::run(apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(packages))?;
    let left = missing_packages();
    ensure!(
        left.is_empty(),
        "still not usable: {} (javac must be 17 or newer; check JAVA_HOME and PATH)",
        left.join(" ")
    );
    Ok(())
}

fn missing_packages() -> Vec<&'static str> {
    let needs = [
        ("default-jdk-headless", has_recent_javac()),
        ("chromium", which::which("chromium").is_ok()),
        ("chromium-driver", which::which("chromedriver").is_ok()),
    ];
    needs.into_iter().filter(|(_, present)| !present).map(|(package, _)| package).collect()
}

/// The test programs use Java 17.
fn has_recent_javac() -> bool {
    let answer =
        tools::javac().and_then(|javac| Command::new(javac).args(["--release", "17", "-version"]).output().ok());
    answer.is_some_and(|answer| answer.status.success())
}

fn apt_get() -> Result<Command> {
    let is_root = tools::read(Command::new("id").arg("-u"))? == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    Ok(command)
}
