//! How fast events are recorded to a file, and in how much memory.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use hotglass_shared::file::Decoder;
use hotglass_shared::trace::Record;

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
        let (events, bytes) = (count_events(&trace)? as f64, trace.metadata()?.len() as f64);
        println!("--detail {detail:15} {events:10} {:12.0} {:16.2}", events * runs_a_second, bytes / events);
    }
    for locks in [LOCKS / 10, LOCKS * 5] {
        let peak = peak_memory(&mut record("instructions", locks))?;
        println!("peak memory for {} events: {peak}", count_events(&trace)?);
    }
    Ok(())
}

pub fn count_events(trace: &Path) -> Result<u64> {
    let (mut file, mut decoder, mut buffer, mut events) = (File::open(trace)?, Decoder::default(), vec![0; 1 << 16], 0);
    while let length @ 1.. = file.read(&mut buffer)? {
        decoder.feed(&buffer[..length]);
        while let Some(record) = decoder.next_record()? {
            events += u64::from(matches!(record, Record::Event(_)));
        }
    }
    Ok(decoder.finish().map(|()| events)?)
}
