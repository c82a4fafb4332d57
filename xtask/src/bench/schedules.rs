//! How many schedules a search runs in a second, beside shuttle on the same lock protocol, and its time to a verdict.

mod verdicts;

use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Contenders, best, peak_memory};
use crate::generate::files_under;
use crate::{root, tools};

const FOLDER: &str = "tests/bench/schedules";
const PEER: &str = "lock-twice-in-shuttle";
const SCHEDULES: u32 = 100_000;

pub fn run(contenders: &Contenders) -> Result<()> {
    tools::run(tools::cargo().args(["build", "--release", "--locked", "--package", "hotglass-vm", "--example", PEER]))?;
    let classes = tempfile::tempdir()?;
    let sources = files_under(&root().join(FOLDER), &["java"])?;
    tools::run(Command::new(&contenders.javac).arg("-d").arg(classes.path()).args(sources))?;
    // Shuttle's model switches inside the protocol too. Without that, a search is complete long before these counts.
    let explore = |main: &str, schedules: u32, options: &[&str]| {
        let mut command = Command::new(&contenders.hotglass);
        command
            .arg("explore")
            .arg(classes.path())
            .args(["--main", main, "--json", "--inside-locks", "--schedules", &schedules.to_string()])
            .args(options);
        command.stderr(Stdio::null());
        command
    };

    let shuttle = |scheduler: &str| {
        let peer = tools::target_folder().join("release/examples").join(PEER);
        best(|| Ok(tools::read(Command::new(&peer).args([scheduler, &SCHEDULES.to_string()]))?.trim().parse()?))
    };
    let peers = [("shuttle, random", shuttle("random")?), ("shuttle, PCT", shuttle("pct")?)];
    let fastest_peer = peers[0].1.max(peers[1].1);
    println!("{:32} {:>12} {:>22}", "", "schedules/s", "to the faster shuttle");
    let row = |name: &str, rate: f64| println!("{name:32} {rate:12.0} {:22.2}", rate / fastest_peer);
    peers.iter().for_each(|(name, rate)| row(name, *rate));
    for options in [&["--tier", "interpreter"][..], &["--tier", "optimized"], &[]] {
        row(&format!("explore {}", options.join(" ")), rate(|| explore("LockTwice", SCHEDULES, options))?);
    }
    let on = |library: &str| rate(|| explore("LockTwice", SCHEDULES, &["--library", library]));
    let (minimal, jdk) = (on("minimal")?, on("jdk")?);
    row("explore --library minimal", minimal);
    println!("the JDK's library is searched at {:.2} times the minimal one's rate", jdk / minimal);
    let beside = |megabytes: &str| rate(|| explore("LockTwiceBesideData", SCHEDULES, &["--", megabytes]));
    let (bare, laden) = (beside("0")?, beside("10")?);
    println!("a schedule takes {:.1} µs, and {:.2} times that beside 10 MB of live objects", 1e6 / bare, bare / laden);
    for schedules in [SCHEDULES / 10, SCHEDULES * 5] {
        println!(
            "peak memory after {schedules} schedules: {}",
            peak_memory(&mut explore("LockTwice", schedules, &[]))?
        );
    }
    println!();
    verdicts::run(contenders, fastest_peer)
}

/// Schedules a second, by the search's own report.
fn rate(explore: impl Fn() -> Command) -> Result<f64> {
    best(|| {
        let report: Value = serde_json::from_slice(&explore().output()?.stdout)?;
        let [schedules, seconds] = ["schedules", "seconds"].map(|field| report[field].as_f64());
        schedules.zip(seconds).map(|(schedules, seconds)| schedules / seconds).context("the report has no figures")
    })
}
