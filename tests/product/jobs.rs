//! `explore --jobs`: a search in several processes has one verdict and one world, and leaves no process behind.

use std::collections::BTreeSet;
use std::fs::File;
use std::process::{Child, Stdio};

use hotglass_trace::exploration::SearchReport;
use hotglass_trace::settings::Tier;

use crate::exploration::{samples, search};
use crate::server::{children_of, process_field};
use crate::signals::wait_until;
use crate::support::{Finished, Folder, send_signal};

#[test]
fn the_shares_make_the_claim_that_one_process_makes() {
    let folder = samples();
    for options in ["--main Shares {jobs} -- short", "--main Shares {jobs} --preemptions 1 -- short"] {
        let [alone, shared] = ["--jobs 1", "--jobs 4"].map(|jobs| search(&folder, &options.replace("{jobs}", jobs), 0));
        assert!(alone.exhausted && shared.exhausted && alone.complete == shared.complete, "{alone:?} {shared:?}");
        let sorted = |report: SearchReport| report.assumptions.into_iter().collect::<BTreeSet<_>>();
        assert_eq!(sorted(alone), sorted(shared));
    }
}

#[test]
fn a_number_of_schedules_is_divided_among_them_and_repeats_in_one_by_default() {
    let folder = samples();
    let endless = |options: &str| search(&folder, &format!("--main Shares {options} -- endless"), 0);
    for (schedules, jobs) in [(100, 3), (2, 5)] {
        assert_eq!(endless(&format!("--schedules {schedules} --jobs {jobs}")).schedules, schedules);
    }
    let timeless = |options| SearchReport { seconds: 0.0, ..endless(options) };
    assert_eq!(timeless("--schedules 100"), timeless("--schedules 100 --jobs 1"));
}

#[test]
fn a_failure_that_only_another_process_can_find_is_shown_and_recorded() {
    let folder = samples();
    let failing = search(&folder, "--main Shares --jobs 3 --trace t.hgt -- compiled-only", 1).finding.unwrap();
    assert!(failing.settings.tier == Some(Tier::Optimized) && failing.message.contains("older value"), "{failing:?}");
    assert!(!folder.trace("t.hgt").events().is_empty());
}

#[test]
fn every_process_has_the_class_path_the_working_folder_and_standard_input() {
    let folder = samples();
    folder.write("note.txt", "noted");
    folder.write("input.txt", format!("{}no-newline", "word\n".repeat(1500)));
    let mut command = folder.command("explore -cp classes Shares --json --jobs 2 --seconds 600 -- world");
    let finished = Finished::of(command.stdin(File::open(folder.path("input.txt")).unwrap()));
    let report: SearchReport = serde_json::from_str(&finished.exits(0).stdout).unwrap();
    let outcomes: Vec<_> = report.outcomes.iter().map(|outcome| (outcome.output.as_str(), outcome.schedules)).collect();
    assert!(report.complete && report.schedules >= 2, "{report:?}");
    assert_eq!(outcomes, [("6010 noted\n", report.schedules)]);
}

#[test]
fn no_process_outlives_the_first() {
    let folder = samples();
    for signal in ["INT", "TERM", "KILL"] {
        let (child, workers) = start_endless(&folder);
        send_signal(signal, child.id());
        let finished = Finished::from(child.wait_with_output().unwrap());
        if signal != "KILL" {
            let report: SearchReport = serde_json::from_str(&finished.exits(130).stdout).unwrap();
            assert!(!report.complete && report.finding.is_none());
        }
        wait_until(|| workers.iter().all(|&worker| is_gone(worker)));
    }
}

#[test]
fn a_process_that_dies_ends_the_search_without_a_verdict() {
    let folder = samples();
    let (child, workers) = start_endless(&folder);
    send_signal("KILL", workers[0]);
    Finished::from(child.wait_with_output().unwrap()).exits(2).prints("").says(&["died while searching", "SIGKILL"]);
    assert!(is_gone(workers[1]));
}

/// Gives the first process and the two others.
fn start_endless(folder: &Folder) -> (Child, Vec<u32>) {
    let mut command = folder.command("explore classes --main Shares --json --jobs 3 --seconds 600 -- endless");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| children_of(child.id()).len() == 2);
    let workers = children_of(child.id());
    (child, workers)
}

fn is_gone(process: u32) -> bool {
    process_field(process, "State").is_none_or(|state| state.starts_with('Z'))
}
