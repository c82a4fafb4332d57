//! What each profile's locking does that a program cannot print, as the traces tell it.

use hotglass_trace::event::{EventKind, InflationCause, MARKER_SUCCEEDED, MonitorCause, VmOperation};
use hotglass_trace::recording::Recording;

use crate::support::{Folder, data};

#[test]
fn revocations_turn_into_bulk_operations_at_the_thresholds() {
    let flags = "-XX:BiasedLockingBulkRebiasThreshold=5 -XX:BiasedLockingBulkRevokeThreshold=9";
    for (flags, rebias, revoke) in [("", 20, 40), (flags, 5, 9)] {
        let trace = protocols(&format!("--profile jdk8 --schedule default {flags} -- bulk"));
        let (mut count, mut operations) = (0, Vec::new());
        for event in trace.events() {
            match &event.kind {
                EventKind::RevocationCounted { class, count: now, .. } if class.contains("StringBuilder") => {
                    count = *now
                }
                EventKind::SafepointReached {
                    operation: bulk @ (VmOperation::BulkRebias | VmOperation::BulkRevoke),
                    ..
                } => {
                    operations.push((*bulk, count));
                }
                _ => {}
            }
        }
        assert_eq!(operations, [(VmOperation::BulkRebias, rebias), (VmOperation::BulkRevoke, revoke)]);
    }
}

#[test]
fn bias_waits_for_its_startup_delay() {
    let source = "class Late { public static void main(String[] a) throws Exception {
        System.out.println(hotglass.Probe.markWord(new Object()));
        Thread.sleep(5000);
        System.out.println(hotglass.Probe.markWord(new Object())); } }";
    let folder = Folder::with(&[("Late.java", source)]);
    for (flag, headers) in
        [("", "5\n5\n"), ("-XX:BiasedLockingStartupDelay=4000", "1\n5\n"), ("-XX:-UseBiasedLocking", "1\n1\n")]
    {
        folder.run(&format!("run Late.java --profile jdk8 {flag}")).exits(0).prints(headers);
    }
}

#[test]
fn lightweight_locks_inflate_for_reasons_of_their_own() {
    for profile in ["jdk25", "jdk25-compact"] {
        let source = "class Deep {
            static void nest(int depth) { if (depth > 0) synchronized (new Object()) { nest(depth - 1); } }
            public static void main(String[] a) {
                nest(9);
                Object outer = new Object(), inner = new Object();
                synchronized (outer) { synchronized (inner) { synchronized (outer) {} } } } }";
        let folder = Folder::with(&[("Deep.java", source)]);
        folder.run(&format!("run Deep.java --profile {profile} --trace t.hgt")).exits(0);
        let trace = folder.trace("t.hgt");
        let causes = trace.events().iter().filter_map(|event| match event.kind {
            EventKind::MonitorAllocated { inflation, .. } => Some(inflation),
            _ => None,
        });
        assert_eq!(causes.collect::<Vec<_>>(), [InflationCause::LockStackFull, InflationCause::InterleavedRecursion]);
    }
}

#[test]
fn a_contender_inflates_for_an_anonymous_owner_who_then_claims_the_monitor() {
    let folder = Folder::with(&[]);
    folder.run("walkthrough lightweight-locking --trace t.hgt").exits(0);
    let is_claim =
        |kind: &EventKind| matches!(kind, EventKind::MonitorChanged { cause: MonitorCause::ClaimAnonymous, .. });
    assert!(folder.trace("t.hgt").events().iter().any(|event| is_claim(&event.kind)));
}

#[test]
fn the_marker_shows_a_slow_call_that_fast_lock_did_not_lead_to() {
    let folder = Folder::with(&[]);
    folder.run("walkthrough jdk-8077392 --trace t.hgt").exits(1).says(&["stranded monitor", "0x42424242"]);
    let is_stale =
        |kind: &EventKind| matches!(kind, EventKind::MarkerCounted { marker, .. } if *marker == MARKER_SUCCEEDED);
    assert!(folder.trace("t.hgt").events().iter().any(|event| is_stale(&event.kind)));
    folder.run("walkthrough jdk-8077392 --fixed").exits(0);
}

fn protocols(options: &str) -> Recording {
    let folder = Folder::with(&[]);
    folder.compile(&[data("samples/schedules/Protocols.java")]);
    folder.run(&format!("run classes --trace t.hgt {options}")).exits(0);
    folder.trace("t.hgt")
}
