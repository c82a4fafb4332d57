//! What the optimizing compiler removes, as its log tells it, and that a program cannot tell.

use std::process::Command;

use hotglass_trace::event::{EventKind, TrapReason, ValueSource};
use hotglass_trace::record::compile_log::{Decision, Dispatch, Inlining, Operation, Refusal, Removal};
use hotglass_trace::record::{Annotation, CodeInfo};
use hotglass_trace::recording::Recording;

use crate::compilers::{AT_ONCE, nmethods};
use crate::support::{Finished, Folder, PROFILES, data, jdk_tool};

const REBUILT: &str = "true true 55 false false -100.5\n";

#[test]
fn objects_and_locks_vanish_and_come_back_at_a_trap() {
    let folder = compiled();
    let trace = run(&folder, "escape", "", REBUILT);
    let code = optimized(&trace, "vanish")[0];
    assert_eq!(removed(code, Operation::Allocation), [Removal::ScalarReplaced; 2]);
    assert_eq!(removed(code, Operation::Lock), [Removal::Elided, Removal::Nested]);
    let values = trace.events().iter().find_map(|event| match &event.kind {
        EventKind::Deoptimized { code: id, frames, .. } if *id == code.id => Some(&frames[0].values),
        _ => None,
    });
    assert!(values.unwrap().iter().any(|it| it.source == ValueSource::Reallocated && it.text.starts_with("Point at")));

    for profile in PROFILES {
        let flags =
            format!("{AT_ONCE} --profile {profile} -XX:+ScavengeALot -XX:ScavengeALotInterval=997 -XX:+VerifyAfterGC");
        folder.run(&format!("run classes {flags} -- escape")).exits(0).prints(REBUILT);
    }
}

#[test]
fn each_of_hotspots_flags_turns_off_its_own_part() {
    let folder = compiled();
    for (flag, allocations, locks) in [
        ("DoEscapeAnalysis", 0, &[Removal::Nested][..]),
        ("EliminateAllocations", 0, &[Removal::Elided, Removal::Nested]),
        ("EliminateLocks", 0, &[Removal::Nested]),
        ("EliminateNestedLocks", 2, &[Removal::Elided]),
    ] {
        let trace = run(&folder, "escape", &format!("-XX:-{flag}"), REBUILT);
        let code = optimized(&trace, "vanish")[0];
        assert_eq!(
            (removed(code, Operation::Allocation).len(), &removed(code, Operation::Lock)[..]),
            (allocations, locks),
            "{flag}"
        );
    }
}

#[test]
fn frequent_exceptions_end_up_being_caught_without_deoptimizing() {
    let trace = run(&compiled(), "exceptions", "-XX:-Inline", "705000\n");
    let code = *optimized(&trace, "survive").last().unwrap();
    assert!(code.annotations.iter().any(|(_, annotation)| *annotation == Annotation::Landing));
    let is_deoptimized = |kind: &EventKind| matches!(kind, EventKind::Deoptimized { code: id, .. } if *id == code.id);
    assert!(!trace.events().iter().any(|event| is_deoptimized(&event.kind)));
}

#[test]
fn a_loop_that_would_overrun_its_array_traps_first_and_still_throws_at_the_right_index() {
    let trace = run(&compiled(), "range", "", "-18\n");
    assert!(removed(optimized(&trace, "sum")[0], Operation::RangeCheck).contains(&Removal::LoopBounds));
    let is_predicate = |kind: &EventKind| matches!(kind, EventKind::UncommonTrap { reason: TrapReason::Predicate, .. });
    assert!(trace.events().iter().any(|event| is_predicate(&event.kind)));
}

#[test]
fn a_constant_var_handle_comes_down_to_an_intrinsic() {
    let trace = run(&compiled(), "handle", "", "60000\n");
    let calls: Vec<_> = (optimized(&trace, "add")[0].log.decisions.iter())
        .filter_map(|decision| match decision {
            Decision::Call { callee, inlining, dispatch, .. } => Some((callee.as_str(), *inlining, *dispatch)),
            _ => None,
        })
        .collect();
    assert!(calls.iter().any(|call| call.2 == Dispatch::ConstantHandle));
    assert!(calls.iter().any(|call| call.0 == "Unsafe.getAndAddInt"));
    assert!(
        calls.iter().all(|call| matches!(call.1, Inlining::Inlined(_) | Inlining::Refused(Refusal::Intrinsic))),
        "{calls:?}"
    );
}

#[test]
fn the_intrinsics_of_unsafe_leave_every_bad_access_to_be_refused() {
    let folder = compiled();
    for mistake in ["beyond", "header", "element", "field"] {
        let finished = folder.run(&format!("run classes {AT_ONCE} -- {mistake}"));
        assert_eq!(finished.stdout, "1\n");
        assert!(finished.stderr.contains("which could crash HotSpot"), "{mistake}: {}", finished.stderr);
    }
}

#[test]
fn the_intrinsics_for_bytes_give_what_hotspot_gives_at_every_length() {
    let folder = Folder::with(&[]);
    folder.compile(&[data("samples/compilers/ByteIntrinsics.java")]);
    for profile in ["jdk17", "jdk25-compact"] {
        let finished = folder.run(&format!("run classes --tier optimized --profile {profile}"));
        finished.exits(0).prints("4643170649273661071 2907099584268527726 6484791163783277194 5000\n");
    }
}

#[test]
fn tables_caches_and_the_fast_paths_for_objects_give_what_hotspot_gives() {
    let folder = Folder::with(&[]);
    folder.compile(&[data("samples/compilers/Dispatch.java")]);
    let real = Finished::of(Command::new(jdk_tool("java")).arg("-cp").arg(folder.path("classes")).arg("Dispatch"));
    let stress = "-Xmn64k -XX:+VerifyAfterGC -XX:InitiatingHeapOccupancyPercent=0 -XX:-G1UseAdaptiveIHOP";
    for options in ["", "-XX:-UseInlineCaches", "--profile jdk8", "--profile jdk25-compact", stress] {
        for tier in ["baseline", "optimized"] {
            folder.run(&format!("run classes --tier {tier} {options}")).exits(0).prints(&real.stdout);
        }
    }
}

fn compiled() -> Folder {
    let folder = Folder::with(&[]);
    folder.compile(&[data("samples/compilers/Optimizations.java")]);
    folder
}

fn run(folder: &Folder, case: &str, flags: &str, prints: &str) -> Recording {
    folder
        .run(&format!("run classes {AT_ONCE} {flags} --detail locks --trace t.hgt -- {case}"))
        .exits(0)
        .prints(prints);
    folder.trace("t.hgt")
}

fn optimized<'a>(trace: &'a Recording, name: &str) -> Vec<&'a CodeInfo> {
    nmethods(trace, name).into_iter().filter(|code| code.level == 4).collect()
}

fn removed(code: &CodeInfo, operation: Operation) -> Vec<Removal> {
    let removals = code.log.decisions.iter().filter_map(|decision| match *decision {
        Decision::Removed { what, why, .. } if what == operation => Some(why),
        _ => None,
    });
    removals.collect()
}
