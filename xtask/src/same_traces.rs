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
const SETTINGS: [&[&str]; 4] = [
    &["--seed", "1"],
    &["--tier", "interpreter"],
    &["--tier", "baseline", "--seed", "2"],
    &["--tier", "optimized", "-Xmn8k"],
];

pub fn check(release: &Path) -> Result<()> {
    tools::run(tools::cargo_test().args(["--no-run", "--test", "product"]))?;
    let debug = tools::target_folder().join("debug/hotglass");
    let listing = tools::read(Command::new(release).arg("walkthrough"))?;
    let ids = listing.lines().filter_map(|line| line.split_whitespace().next());
    let mut runs: Vec<Vec<&str>> = ids.map(|id| vec!["walkthrough", id]).collect();
    ensure!(!runs.is_empty(), "the release build has no walkthroughs");
    for program in PROGRAMS {
        runs.extend(
            SETTINGS.map(|settings| [&["run", "tests/jars/javac25.jar", "--main"], program, settings].concat()),
        );
    }
    for arguments in &runs {
        let same = record(&debug, arguments)? == record(release, arguments)?;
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
