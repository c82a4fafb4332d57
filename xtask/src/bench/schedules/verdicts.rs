//! How long `explore` takes to give its verdict on each program of the search corpus, with its default options.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::bench::Contenders;
use crate::generate::files_under;
use crate::{root, tools};

const CORPUS: &str = "tests/search";
/// Each folder, and the column of its `verdicts.tsv` that a search should agree with.
const FOLDERS: [(&str, Option<&str>); 3] = [("field", Some("verdict")), ("memory", Some("hotspot")), ("speed", None)];
/// The program that shuttle has a model of.
const MODELLED: &str = "ThreeLockers";

struct Timed {
    report: Value,
    /// The whole command's, with the start of its processes and the replay of a failure.
    seconds: f64,
}

/// `shuttle_rate` is how many schedules of its model shuttle runs in a second.
pub fn run(contenders: &Contenders, shuttle_rate: f64) -> Result<()> {
    let classes = tempfile::tempdir()?;
    let mut times = Vec::new();
    println!("{:26} {:11} {:26} {:>14} {:>10} {:>8}", "", "expected", "found", "claim", "schedules", "seconds");
    for (name, column) in FOLDERS {
        let (folder, classes) = (root().join(CORPUS).join(name), classes.path().join(name));
        let mut sources = files_under(&folder, &["java"])?;
        sources.sort();
        fs::create_dir(&classes)?;
        tools::run(Command::new(&contenders.javac).arg("-g").arg("-d").arg(&classes).args(&sources))?;
        let expected = column.map(|column| expectations(&folder, column)).transpose()?.unwrap_or_default();
        for main in sources.iter().filter_map(|source| source.file_stem()?.to_str()) {
            let timed = explore(contenders, &classes, main, &[])?;
            timed.print(&format!("{name}/{main}"), expected.get(main).map_or("", String::as_str));
            times.push(timed.seconds);
        }
    }
    times.sort_by(f64::total_cmp);
    let (median, slowest) = times.get(times.len() / 2).zip(times.last()).context("the corpus is empty")?;
    let total: f64 = times.iter().sum();
    println!(
        "{} programs in {total:.1} s: the median takes {median:.2} s, and the slowest {slowest:.2} s",
        times.len()
    );

    println!("\n{MODELLED}, beside shuttle, which samples its model and so never comes to a verdict");
    for options in [&["--jobs", "1"][..], &[], &["--inside-locks"]] {
        let timed = explore(contenders, &classes.path().join("speed"), MODELLED, options)?;
        timed.print(&format!("explore {}", options.join(" ")), "");
        println!("{:26} {:>64.0}", "  shuttle in that time", shuttle_rate * timed.seconds);
    }
    Ok(())
}

/// By the program's name, which is in the first column.
fn expectations(folder: &Path, column: &str) -> Result<BTreeMap<String, String>> {
    let path = folder.join("verdicts.tsv");
    let table = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let index = rows.next().and_then(|names| names.iter().position(|name| *name == column));
    let index = index.with_context(|| format!("{} has no column {column}", path.display()))?;
    Ok(rows.filter_map(|row| Some((row[0].to_owned(), (*row.get(index)?).to_owned()))).collect())
}

fn explore(contenders: &Contenders, classes: &Path, main: &str, options: &[&str]) -> Result<Timed> {
    let mut command = Command::new(&contenders.hotglass);
    command.arg("explore").arg(classes).args(["--main", main, "--json"]).args(options).stdin(Stdio::null());
    let started = Instant::now();
    let output = command.output()?;
    let seconds = started.elapsed().as_secs_f64();
    let no_report = || format!("{main} gave no report: {}", String::from_utf8_lossy(&output.stderr));
    Ok(Timed { report: serde_json::from_slice(&output.stdout).with_context(no_report)?, seconds })
}

impl Timed {
    fn print(&self, name: &str, expected: &str) {
        let (found, claim, schedules) = (self.found(), self.claim(), self.report["schedules"].to_string());
        println!("{name:26} {expected:11} {found:26} {claim:>14} {schedules:>10} {:8.2}", self.seconds);
    }

    fn found(&self) -> String {
        let report = &self.report;
        if let Some(kind) = report["finding"]["kind"].as_str() {
            return format!("fails: {kind}");
        }
        let count = |list: &str| report[list].as_array().map_or(0, Vec::len);
        let is_distrusted = report["relies_on_sleep"].is_string() || report["relies_on_wakeups"].is_string();
        let remarks =
            [(is_distrusted, "distrusted"), (count("outcomes") > 1, "outcomes"), (count("races") > 0, "race")];
        let remarks: Vec<&str> = remarks.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
        if remarks.is_empty() { "clean".to_owned() } else { remarks.join(", ") }
    }

    fn claim(&self) -> String {
        match self.report["bound"].as_u64() {
            _ if self.report["finding"].is_object() => String::new(),
            _ if self.report["complete"] == true => "complete".to_owned(),
            Some(bound) => format!("bound {bound}"),
            None => "none".to_owned(),
        }
    }
}
