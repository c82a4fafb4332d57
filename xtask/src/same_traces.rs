//! A debug and a release build must record the same bytes. No one test binary can check that.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{root, tools};

/// Between them: stack locks, inflation, queues, hashes, deflation, tier-up, exceptions and stack overflow.
const PROGRAMS: [&[&str]; 7] = [
    &["Contention"],
    &["NotifyOrder"],
    &["HashWhileLocked"],
    // A debug build takes a minute to record each instruction of its half a million locks.
    &["HotLoopLock", "--detail", "monitors"],
    &["ExceptionUnlocks"],
    &["ProducerConsumer"],
    &["StackOverflowCaught"],
];
/// Only the VM, which is what records, is built as for a release. Building all else again would take minutes.
const AS_RELEASED: [&str; 4] = ["opt-level=3", "overflow-checks=false", "debug=false", "codegen-units=16"];
const SETTINGS: [&[&str]; 4] = [
    &["--seed", "1"],
    &["--tier", "interpreter"],
    &["--tier", "baseline", "--seed", "2"],
    &["--tier", "optimized", "-Xmn8k"],
];

pub fn check() -> Result<()> {
    // The tests have left the debug binary up to date, and the next build takes its place.
    let (folder, built) = (tempfile::tempdir()?, tools::target_folder().join("debug/hotglass"));
    let [debug, release] = ["debug", "release"].map(|name| folder.path().join(name));
    fs::copy(&built, &debug)?;
    let mut cargo = tools::cargo_on_host("test");
    cargo.args(["--no-run", "--test", "product"]);
    tools::run(
        cargo.args(
            AS_RELEASED
                .iter()
                .flat_map(|setting| ["--config".to_owned(), format!("profile.dev.package.hotglass-vm.{setting}")]),
        ),
    )?;
    fs::copy(&built, &release)?;
    ensure!(fs::read(&debug)? != fs::read(&release)?, "the VM was not built a second way");

    let listing = tools::read(Command::new(&release).arg("walkthrough"))?;
    let ids = listing.lines().filter_map(|line| line.split_whitespace().next());
    let mut runs: Vec<Vec<&str>> = ids.map(|id| vec!["walkthrough", id]).collect();
    ensure!(!runs.is_empty(), "the release build has no walkthroughs");
    for program in PROGRAMS {
        runs.extend(
            SETTINGS.map(|settings| [&["run", "tests/jars/javac25.jar", "--main"], program, settings].concat()),
        );
    }
    for arguments in &runs {
        let same = record(&debug, arguments)? == record(&release, arguments)?;
        ensure!(same, "debug and release builds record different traces for `hotglass {}`", arguments.join(" "));
    }
    eprintln!("Debug and release builds recorded the same bytes in {} runs", runs.len());
    Ok(())
}

fn record(hotglass: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let trace = tempfile::NamedTempFile::new()?;
    let mut command = Command::new(hotglass);
    let output = command.current_dir(root()).args(arguments).arg("--trace").arg(trace.path()).output()?;
    // A case's walkthrough may end in a finding.
    let has_run = output.status.success() || output.status.code() == Some(1) && arguments[0] == "walkthrough";
    ensure!(has_run, "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(fs::read(trace.path())?)
}
