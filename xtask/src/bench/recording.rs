//! How fast events are recorded to a file, and in how much memory.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::{Contenders, best, peak_memory};
use crate::{root, tools};

const PROGRAM: &str = "tests/bench/recording/LockOften.java";
const LOCKS: u32 = 300_000;

pub fn run(contenders: &Contenders) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let trace = folder.path().join("run.hgt");
    tools::run(Command::new(&contenders.javac).arg("-d").arg(folder.path()).arg(root().join(PROGRAM)))?;
    let record = |detail: &str, locks: u32| {
        let mut command = Command::new(&contenders.hotglass);
        command.arg("run").arg(folder.path()).args(["--tier", "baseline", "--detail", detail, "--trace"]).arg(&trace);
        command.args(["--", &locks.to_string()]);
        command
    };
    println!("{:24} {:>10} {:>12} {:>16}", "", "events", "events/s", "bytes an event");
    for detail in ["instructions", "locks"] {
        let runs_a_second = best(|| {
            let started = Instant::now();
            tools::run(&mut record(detail, LOCKS)).map(|()| 1.0 / started.elapsed().as_secs_f64())
        })?;
        let (events, bytes) = (count_events(&contenders.hotglass, &trace)? as f64, trace.metadata()?.len() as f64);
        println!("--detail {detail:15} {events:10} {:12.0} {:16.2}", events * runs_a_second, bytes / events);
    }
    for locks in [LOCKS / 10, LOCKS * 5] {
        let peak = peak_memory(&mut record("instructions", locks))?;
        println!("peak memory for {} events: {peak}", count_events(&contenders.hotglass, &trace)?);
    }
    Ok(())
}

pub fn count_events(hotglass: &Path, trace: &Path) -> Result<u64> {
    let mut listing = Command::new(hotglass).arg("events").arg(trace).stdout(Stdio::piped()).spawn()?;
    let lines = BufReader::new(listing.stdout.take().context("there is no pipe")?).split(b'\n').count();
    ensure!(listing.wait()?.success(), "{} cannot be read", trace.display());
    Ok(lines as u64)
}
