//! How many schedules a search runs in a second, beside shuttle on the same lock protocol.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Contenders, best, peak_memory};
use crate::{root, tools};

const PROGRAM: &str = "tests/bench/schedules/LockTwice.java";
const PEER: &str = "lock-twice-in-shuttle";
const SCHEDULES: u32 = 100_000;

pub fn run(contenders: &Contenders) -> Result<()> {
    tools::run(tools::cargo().args(["build", "--release", "--locked", "--package", "hotglass-vm", "--example", PEER]))?;
    let classes = tempfile::tempdir()?;
    tools::run(Command::new(&contenders.javac).arg("-d").arg(classes.path()).arg(root().join(PROGRAM)))?;
    let explore = |schedules: u32, options: &[&str]| {
        let mut command = Command::new(&contenders.hotglass);
        command
            .arg("explore")
            .arg(classes.path())
            .args(["--json", "--schedules", &schedules.to_string()])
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
        let rate = best(|| {
            let report: Value = serde_json::from_slice(&explore(SCHEDULES, options).output()?.stdout)?;
            let [schedules, seconds] = ["schedules", "seconds"].map(|field| report[field].as_f64());
            schedules.zip(seconds).map(|(schedules, seconds)| schedules / seconds).context("the report has no figures")
        })?;
        row(&format!("explore {}", options.join(" ")), rate);
    }
    for schedules in [SCHEDULES / 10, SCHEDULES * 5] {
        println!("peak memory after {schedules} schedules: {}", peak_memory(&mut explore(schedules, &[]))?);
    }
    Ok(())
}
