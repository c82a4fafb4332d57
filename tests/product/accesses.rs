//! A trace and a search see the accesses that were made, and no others.

use hotglass_trace::event::EventKind;
use hotglass_trace::record::FindingKind;

use crate::exploration::{samples, search};
use crate::support::Folder;

#[test]
fn a_load_that_the_optimizer_merged_moved_or_dropped_is_shown_as_often_as_it_was_made() {
    let folder = samples();
    let reads = |case: &str, tier: &str, name: &str| {
        folder
            .run(&format!("run classes --main Accesses --schedule default --tier {tier} --trace t.hgt -- {case}"))
            .exits(0);
        let is_read = |kind: &EventKind| matches!(kind, EventKind::VariableAccessed { variable, written: false, .. } if variable == name);
        folder.trace("t.hgt").events().iter().filter(|event| is_read(&event.kind)).count()
    };
    for (case, name, in_source, optimized) in
        [("twice", "Accesses.x", 2, 1), ("in-loop", "box.value", 5, 1), ("for-nothing", "Accesses.unused", 1, 0)]
    {
        let counts = ["interpreter", "baseline", "optimized"].map(|tier| reads(case, tier, name));
        assert_eq!(counts, [in_source, in_source, optimized], "{case}");
    }
}

#[test]
fn no_write_comes_between_two_reads_that_were_merged() {
    let folder = samples();
    search(&folder, "--main Accesses --preemptions 2 --tier baseline -- twice", 1);
    assert!(search(&folder, "--main Accesses --preemptions 2 --tier optimized -- twice", 0).exhausted);
}

#[test]
fn an_update_is_watched_from_a_classs_first_use_and_against_the_librarys_writes() {
    let folder = samples();
    for case in ["first-use", "library-writes"] {
        for tier in ["interpreter", "baseline", "optimized"] {
            let report = search(&folder, &format!("--main Accesses --preemptions 1 --tier {tier} -- {case}"), 1);
            assert_eq!(report.finding.unwrap().kind, FindingKind::LostUpdate, "{case} {tier}");
        }
    }
}

#[test]
fn a_library_class_that_one_thread_has_initialised_is_whole_for_the_others() {
    let source = "class Greeters { public static void main(String[] a) {
        new Thread(() -> System.out.println(1)).start(); new Thread(() -> System.out.println(1)).start(); } }";
    Folder::with(&[("Greeters.java", source)]).run("explore Greeters.java --library minimal --preemptions 2").exits(0);
}
