//! The collectors: what they must preserve, what they may cost, and promotion tracking with and without its defects.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use hotglass_trace::event::{
    Collection, CollectionCause, CollectionPhase, EventKind, MarkingPhase, MoveCause, RegionCause, TrackingCause,
};
use hotglass_trace::recording::Recording;

use crate::server::process_kilobytes;
use crate::support::{Folder, data};

const VERIFIED: &str = "-XX:+VerifyDuringGC -XX:+VerifyAfterGC";
const CMS: &str = "-XX:+UseConcMarkSweepGC";

#[test]
fn parnew_and_cms_leave_random_graphs_with_their_hashes_and_locks_unchanged() {
    let choices: &[&[&str]] = &[
        &[CMS],
        &["-Xmx128k -Xmn48k", "-Xmx160k -Xmn8k", "-Xmx1m -Xmn16k", "-Xmx200k -Xmn100k"],
        &["", "-XX:+ParallelRefProcEnabled"],
        &["", "", "--defect jdk-8155257"],
    ];
    let seen = hard_cases_in_random_graphs(choices, |kind| match kind {
        EventKind::WorkerFinished { work } if work.races_lost > 0 => Some("a lost race"),
        EventKind::WorkerFinished { work } if work.skipped > 0 => Some("a skipped object"),
        EventKind::WorkerFinished { work } if work.spooled > 0 => Some("a spooled header"),
        EventKind::WorkerFinished { work } if work.stolen > 0 => Some("a theft"),
        EventKind::CollectionStarted { collection: Collection::Old, .. } => Some("a sweep"),
        EventKind::CollectionStarted { cause: CollectionCause::PromotionFailure, .. } => Some("a failure"),
        _ => None,
    });
    assert_eq!(seen.len(), 6, "these runs should meet every hard case, but met only {seen:?}");
}

#[test]
fn g1_leaves_random_graphs_with_their_hashes_and_locks_unchanged() {
    let choices: &[&[&str]] = &[
        &["-XX:+UseG1GC"],
        &["--profile jdk8", "--profile jdk9", "", "--profile jdk21", "--profile jdk25", "--profile jdk25-compact"],
        &[
            "-Xmx160k -Xmn96k",
            "-Xmx192k -XX:G1HeapRegionSize=1k",
            "-Xmx1m -Xmn16k",
            "-Xmx256k -XX:G1HeapWastePercent=0",
        ],
        &["", "-XX:InitiatingHeapOccupancyPercent=1", "-XX:InitiatingHeapOccupancyPercent=10 -XX:-G1UseAdaptiveIHOP"],
        &["", "-XX:G1SATBBufferSize=1 -XX:G1UpdateBufferSize=2"],
    ];
    let seen = hard_cases_in_random_graphs(choices, |kind| match kind {
        EventKind::WorkerFinished { work } if work.races_lost > 0 => Some("a lost race"),
        EventKind::WorkerFinished { work } if work.stolen > 0 => Some("a theft"),
        EventKind::CollectionStarted { collection: Collection::Mixed, .. } => Some("a mixed pause"),
        EventKind::MarkingPhaseEntered { phase: MarkingPhase::Aborted, .. } => Some("an aborted cycle"),
        EventKind::RegionsChanged { cause: RegionCause::EagerlyReclaimed, .. } => Some("eager reclaim"),
        EventKind::EvacuationFailed { .. } => Some("a failure"),
        _ => None,
    });
    assert_eq!(seen.len(), 6, "these runs should meet every hard case, but met only {seen:?}");
}

/// The program checks its graph against a model of its own, and the verifier checks the heap around each collection.
/// Each run takes one option from every list.
fn hard_cases_in_random_graphs(
    choices: &[&[&str]],
    hard_case: fn(&EventKind) -> Option<&'static str>,
) -> BTreeSet<&'static str> {
    let for_both: &[&[&str]] = &[
        &["-XX:ParallelGCThreads=1", "-XX:ParallelGCThreads=2", "-XX:ParallelGCThreads=5"],
        &["-XX:MaxTenuringThreshold=0", "-XX:MaxTenuringThreshold=2", "-XX:SurvivorRatio=1"],
        &["", "--tier interpreter", "--tier baseline", "--tier optimized"],
        &["", "-XX:+StressThreadSwitches", "-XX:+StressThreadSwitches"],
        &["", "-XX:+ExplicitGCInvokesConcurrent", "-XX:+DisableExplicitGC"],
    ];
    let (folder, mut seen) = (compiled("RandomGraph"), BTreeSet::new());
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let options: Vec<&str> = choices.iter().chain(for_both).map(|list| list[random.usize(..list.len())]).collect();
        let options = options.join(" ");
        let line = format!("run classes {options} {VERIFIED} --seed {seed} --detail monitors --trace t.hgt -- {seed}");
        let finished = folder.run(&line);
        assert_eq!(finished.status, Some(0), "{line}: {}", finished.stderr);
        seen.extend(folder.trace("t.hgt").events().iter().filter_map(|event| hard_case(&event.kind)));
    }
    seen
}

#[test]
fn memory_does_not_grow_with_the_amount_allocated() {
    let folder = compiled("Churn");
    let peak_kilobytes = |collector: &str, megabytes: u32| {
        let mut command = folder.command(&format!("run classes {collector} -Xmx16m -- {megabytes} linger"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
        let [peak, of_files] = ["VmHWM", "RssFile"].map(|name| process_kilobytes(child.id(), name));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(first_line.unwrap().unwrap(), "done");
        // How much of the executable is resident varies by megabytes from one start to the next.
        peak.unwrap() - of_files.unwrap()
    };
    for collector in [CMS, "-XX:+UseG1GC"] {
        let [idle, short, long] = [0, 200, 2000].map(|megabytes| peak_kilobytes(collector, megabytes));
        assert!(long < idle + (16 + 8) * 1024 && long < short + 1024, "{collector}: {idle}, {short} and {long} kB");
    }
}

#[test]
fn without_tracking_a_field_is_scanned_twice_in_any_tier() {
    let folder = compiled("DoubleScan");
    // Escape analysis would remove the holder.
    let optimized = "--tier optimized -XX:-DoEscapeAnalysis -XX:ParallelGCThreads=4";
    for options in ["", "--tier baseline -XX:ParallelGCThreads=1", optimized] {
        let line = format!("run classes {CMS} -Xmx3m -XX:MaxTenuringThreshold=1 {options}");
        for harmless in ["", "--defect jdk-8155257"] {
            folder.run(&format!("{line} {VERIFIED} {harmless}")).exits(0).prints("intact\n");
        }
        let finished = folder.run(&format!("{line} --defect no-promotion-tracking"));
        finished.exits(1).says(&["Cell.next was scanned twice", "one object becomes two", "HotSpot never had it"]);
    }
}

#[test]
fn the_older_tracking_window_also_covers_reference_processing() {
    let folder = Folder::with(&[]);
    folder.run("walkthrough jdk-8155257 --trace before.hgt").exits(0);
    folder.run("walkthrough jdk-8155257 --fixed --trace after.hgt").exits(0);
    let [before, after] = ["before.hgt", "after.hgt"].map(|name| folder.trace(name));

    let promotions = |trace: &Recording| {
        in_reference_processing(trace, |kind| matches!(kind, EventKind::ObjectMoved { cause: MoveCause::Tenured, .. }))
    };
    let listings =
        |trace: &Recording| in_reference_processing(trace, |kind| matches!(kind, EventKind::ObjectListed { .. }));
    assert_eq!([promotions(&before), listings(&before), promotions(&after), listings(&after)], [1, 1, 1, 0]);

    for (trace, tears_down_its_own) in [(&before, false), (&after, true)] {
        let own: BTreeSet<bool> = (trace.events().iter())
            .filter_map(|event| match event.kind {
                EventKind::ListTornDown { owner, .. } => Some(owner == event.thread),
                _ => None,
            })
            .collect();
        assert_eq!(own, BTreeSet::from([tears_down_its_own]));
    }
    let last_stop = after.events().iter().rev().find_map(|event| match event.kind {
        EventKind::TrackingSwitched { on: false, changed, cause, .. } => Some((changed, cause)),
        _ => None,
    });
    assert_eq!(last_stop, Some((true, TrackingCause::Epilogue)), "a full collection needs the epilogue's stop");
}

#[test]
fn the_threshold_falls_when_survivors_overfill_their_space() {
    let folder = compiled("Churn");
    let thresholds = |flags: &str, megabytes: u32| {
        folder.run(&format!("run classes {CMS} {flags} --detail monitors --trace t.hgt -- {megabytes}")).exits(0);
        let trace = folder.trace("t.hgt");
        let thresholds = trace.events().iter().filter_map(|event| match event.kind {
            EventKind::CollectionEnded { ages: Some(_), threshold, .. } => Some(threshold),
            _ => None,
        });
        thresholds.collect::<BTreeSet<u8>>()
    };
    assert_eq!(thresholds("-Xmn100m", 200), [6].into());
    assert_eq!(thresholds("-Xmn100m -XX:MaxTenuringThreshold=4", 100), [4].into());
    assert_eq!(thresholds("-Xmn100m", 400), [4, 6].into(), "the interned strings of four ages are too many");
    assert_eq!(thresholds("-Xmn20m", 40), [1].into());
}

fn compiled(sample: &str) -> Folder {
    let folder = Folder::with(&[]);
    folder.compile(&[data(&format!("samples/heap/{sample}.java"))]);
    folder
}

/// Counts the program's events of some kind.
fn in_reference_processing(trace: &Recording, counts: fn(&EventKind) -> bool) -> usize {
    let phase = |seq| trace.state_at(seq).heap().collection.as_ref()?.phase;
    let events = trace.events().iter().filter(|event| !event.internal && counts(&event.kind));
    events.filter(|event| phase(event.seq) == Some(CollectionPhase::ParallelReferenceProcessing)).count()
}
