//! The viewer in Chromium: long traces beside a walkthrough's short one, the first load, an edit, and a long import.

mod browser;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::Value;

use self::browser::Browser;
use super::service::Service;
use super::{Contenders, import, peak_memory, recording};
use crate::{root, tools};

const PROGRAM: &str = "tests/bench/viewer/Bank.java";
/// What the playground opens with.
const STARTER: &str = "frontend/src/pages/playground/Main.java";
/// As `hotglass run` starts javac.
const QUICK_START: [&str; 3] = ["-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-proc:none"];

pub fn run(contenders: &Contenders) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let server = Service::hotglass(&contenders.hotglass, &folder.path().join("store"))?;
    let (origin, trace) = (&server.origin, folder.path().join("run.hgt"));

    println!(
        "{:>9} {:>14} {:>8} {:>12} {:>9} {:>6} {:>14} {:>8}",
        "events", "first picture", "loaded", "median seek", "95% seek", "ratio", "frames missed", "memory"
    );
    let (mut short_seek, mut link) = (None, String::new());
    for events in [None, Some(100_000), Some(1_000_000), Some(10_000_000)] {
        let events = record(&contenders.hotglass, events, &trace)?;
        let answer = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let answer = answer.post(format!("{origin}/api/v1/traces")).send(fs::read(&trace)?)?;
        let receipt: Value = serde_json::from_reader(answer.into_body().into_reader())?;
        link = format!("{origin}/api/v1/traces/{}", receipt["id"].as_str().context("the upload has no id")?);
        let open = || {
            let browser = Browser::start()?;
            browser.open(receipt["url"].as_str().context("the upload has no link")?)?;
            anyhow::Ok((browser.measure::<1>("firstPicture()")?[0], browser))
        };
        let mut firsts = [open()?.0, open()?.0, 0.0];
        let browser;
        (firsts[2], browser) = open()?;
        firsts.sort_by(f64::total_cmp);
        let (first, [loaded]) = (firsts[1], browser.measure("until('.share:enabled')")?);
        let ([median, slow], [frames, missed]) = (browser.measure("seeks()")?, browser.measure("playback()")?);
        let (ratio, memory) = (slow / *short_seek.get_or_insert(slow), browser.peak_megabytes()?);
        println!(
            "{events:9} {first:11.0} ms {loaded:5.0} ms {median:9.0} ms {slow:6.0} ms {ratio:6.2} {missed:7} of {frames:3} {memory:5} MB"
        );
    }
    read_longest(&contenders.hotglass, &server, &link, &trace)?;

    let browser = Browser::start()?;
    browser.open(origin)?;
    println!("first page load: {:.0} KB", browser.measure::<1>("transferred()")?[0] / 1000.0);
    browser.open(&format!("{origin}/playground"))?;
    let [edit] = browser.measure("edits()")?;
    let [plain, tuned] = [&[][..], &QUICK_START].map(|flags| cold_javac(&contenders.javac, flags, folder.path()));
    let (plain, tuned) = (plain?, tuned?);
    println!("edit to first picture: {edit:.0} ms");
    println!("  a cold javac of that program: {plain:.0} ms, so {:.2} of it", edit / plain);
    println!("  with flags for a quick start: {tuned:.0} ms, so {:.2} of it", edit / tuned);
    let log = folder.path().join("long.log");
    import::write_long_log("logs/gc-jdk17-g1.log", &log)?;
    browser.open(&format!("{origin}/open"))?;
    browser.choose_file(&log.to_string_lossy())?;
    let [duration, pause] = browser.measure("importing()")?;
    println!("importing 100 MB: {duration:.0} ms, at most {pause:.0} ms between frames");
    Ok(())
}

/// The median of five, in milliseconds.
fn cold_javac(javac: &Path, flags: &[&str], output: &Path) -> Result<f64> {
    let mut times = [0.0; 5];
    for time in &mut times {
        let started = Instant::now();
        tools::run(Command::new(javac).args(flags).args(["-g", "-d"]).arg(output).arg(root().join(STARTER)))?;
        *time = started.elapsed().as_secs_f64() * 1000.0;
    }
    times.sort_by(f64::total_cmp);
    Ok(times[2])
}

/// What the server and `export` need for `trace`, which is stored at `link`.
fn read_longest(hotglass: &Path, server: &Service, link: &str, trace: &Path) -> Result<()> {
    let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
    let times = ["state", "state?at=5000000", "events?from=9000000"].map(|question| {
        let started = Instant::now();
        agent.get(format!("{link}/{question}")).call().map(|_| format!("{question} in {:.0?}", started.elapsed()))
    });
    let times = times.into_iter().collect::<Result<Vec<_>, _>>()?.join(", ");
    println!("the longest has {} MB; the server answers {times}", trace.metadata()?.len() / 1_000_000);
    println!("peak memory of the server: {} kB", server.peak_kilobytes().context("the server has ended")?);
    for format in ["html", "perfetto"] {
        let (mut export, output) = (Command::new(hotglass), trace.with_extension(format));
        export.arg("export").arg(trace).args(["--to", format, "-o"]).arg(&output);
        println!("peak memory of export --to {format}: {}", peak_memory(&mut export)?);
        fs::remove_file(output)?;
    }
    Ok(())
}

/// Records at least so many events, or else a walkthrough. Gives how many there are.
fn record(hotglass: &Path, wanted: Option<u64>, trace: &Path) -> Result<u64> {
    let Some(wanted) = wanted else {
        tools::read(Command::new(hotglass).args(["walkthrough", "contention", "--trace"]).arg(trace))?;
        return recording::count_events(hotglass, trace);
    };
    let mut deposits = wanted / 1000;
    loop {
        let mut command = Command::new(hotglass);
        command.arg("run").arg(root().join(PROGRAM)).args(["--tier", "baseline", "-Xmn256k", "--trace"]).arg(trace);
        tools::read(command.args(["--", &deposits.to_string()]))?;
        let events = recording::count_events(hotglass, trace)?;
        if (wanted..wanted * 11 / 10).contains(&events) {
            return Ok(events);
        }
        deposits = (deposits * wanted * 104 / 100).div_ceil(events);
    }
}
