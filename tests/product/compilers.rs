//! Tiering, deoptimization and the life of compiled code, as their traces tell them.

use hotglass_explain::narration::method_name;
use hotglass_trace::event::{CodeCause, CodeState, DeoptCause, EventKind, TrapAction, TrapReason};
use hotglass_trace::record::CodeInfo;
use hotglass_trace::recording::Recording;

use crate::support::{Folder, data};

/// A callee then gets optimized code of its own, before its caller's code takes its calls away by inlining it.
pub const AT_ONCE: &str = "-XX:-BackgroundCompilation";

#[test]
fn a_hot_method_goes_through_the_queues_at_hotspots_thresholds() {
    let requests = |name: &str, flags: &str| {
        let trace = run("receiver", flags, "012345");
        let compiled = trace.events().iter().filter_map(|event| match event.kind {
            EventKind::MethodCompiled { method, code, invocations, .. } if method_name(&trace, method) == name => {
                Some((trace.code(code)?.level, invocations, trace.thread(event.thread)?.name.clone()))
            }
            _ => None,
        });
        compiled.collect::<Vec<_>>()
    };
    let (c1, c2) = ("C1 CompilerThread0".to_owned(), "C2 CompilerThread0".to_owned());
    let caller = "Assumptions.lambda$main$3";
    let idle = "-XX:Tier3LoadFeedback=1000000";
    assert_eq!(requests(caller, idle), [(3, 256, c1.clone()), (4, 5120, c2.clone())]);
    let lowered = format!("{idle} -XX:Tier3InvocationThreshold=100 -XX:Tier4InvocationThreshold=1000");
    assert_eq!(requests(caller, &lowered), [(3, 128, c1.clone()), (4, 1024, c2)]);
    assert_eq!(requests("Assumptions.advance", ""), [(3, 384, c1)], "its callers fill the queue, and then inline it");
}

#[test]
fn a_trap_rebuilds_inlined_frames_with_their_locks_and_the_sweeper_frees_the_code() {
    let trace = run("branch", AT_ONCE, "42 false\n");
    let code = optimized(&trace, "outer");
    assert_eq!(traps(&trace, code), [(TrapReason::UnstableIf, TrapAction::Reinterpret)]);
    let frames = trace.events().iter().find_map(|event| match &event.kind {
        EventKind::Deoptimized { code: id, cause: DeoptCause::Trap, frames } if *id == code.id => Some(frames),
        _ => None,
    });
    let frames: Vec<_> = frames.unwrap().iter().map(|it| (method_name(&trace, it.method), it.locks.len())).collect();
    assert_eq!(frames, [("Assumptions.outer".to_owned(), 0), ("Assumptions.inner".to_owned(), 1)]);
    assert_eq!(trace.latest_state().compilation().method(code.method).decompile_count, 1);

    use {CodeCause::*, CodeState::*};
    assert_eq!(life(&trace, code), [(NotEntrant, Trap), (Zombie, Sweep), (Freed, Sweep)]);
    let later = trace.latest_state().compilation().nmethods().filter(|(id, _)| *id > code.id);
    let reuses = |newer: &CodeInfo| newer.extent().start < code.extent().end;
    assert!(later.filter_map(|(id, _)| trace.code(id)).any(reuses), "freed memory is used again");
}

#[test]
fn a_new_subclass_deoptimizes_a_frame_that_is_waiting_in_a_call() {
    let trace = run("hierarchy", AT_ONCE, "7\n");
    let code = optimized(&trace, "measure");
    assert_eq!(life(&trace, code)[0], (CodeState::NotEntrant, CodeCause::Dependency));
    assert!(trace.events().iter().any(|event| matches!(
        event.kind,
        EventKind::Deoptimized { code: id, cause: DeoptCause::Dependency, .. } if id == code.id
    )));
    assert_eq!(trace.latest_state().compilation().method(code.method).decompile_count, 1);
}

#[test]
fn a_profiled_receiver_is_inlined_and_given_up_at_the_fourth_trap() {
    let trace = run("receiver", AT_ONCE, "012345");
    let code = optimized(&trace, "advance");
    assert_eq!(code.inlined.len(), 1);
    let actions: Vec<_> = traps(&trace, code).into_iter().map(|(_, action)| action).collect();
    use TrapAction::*;
    assert_eq!(actions, [MaybeRecompile, MaybeRecompile, MaybeRecompile, MakeNotEntrant]);
}

#[test]
fn the_collector_unloads_code_whose_object_has_died() {
    let trace = run("object", AT_ONCE, "42\n");
    use {CodeCause::*, CodeState::*};
    assert_eq!(life(&trace, optimized(&trace, "offset")), [(Unloaded, DeadObject), (Zombie, Sweep), (Freed, Sweep)]);
}

#[test]
fn without_a_sweeper_the_collector_unlinks_and_purges() {
    let trace = run("object", &format!("{AT_ONCE} --profile jdk25"), "42\n");
    let states: Vec<_> = life(&trace, optimized(&trace, "offset")).into_iter().map(|(state, _)| state).collect();
    assert_eq!(states, [CodeState::Unlinked, CodeState::Freed]);
}

#[test]
fn only_optimized_code_misses_a_plain_flag() {
    let folder = Folder::with(&[]);
    folder.compile(&[data("samples/compilers/Spinner.java")]);
    folder.run("run classes").exits(0).prints("spinning\nstopped\n");
    for options in ["--tier interpreter", "-XX:TieredStopAtLevel=1", "-XX:-UseOnStackReplacement"] {
        folder.run(&format!("run classes {options}")).exits(0).prints("stopped\nstopped\n");
    }
}

fn run(assumption: &str, flags: &str, prints: &str) -> Recording {
    let folder = Folder::with(&[]);
    folder.compile(&[data("samples/compilers/Assumptions.java")]);
    folder.run(&format!("run classes {flags} --detail locks --trace t.hgt -- {assumption}")).exits(0).prints(prints);
    folder.trace("t.hgt")
}

/// The code of the program's methods with this name, oldest first.
pub fn nmethods<'a>(trace: &'a Recording, name: &str) -> Vec<&'a CodeInfo> {
    let all = trace.latest_state().compilation().nmethods().filter_map(|(id, _)| trace.code(id));
    all.filter(|code| trace.method(code.method).is_some_and(|method| method.name == name && !method.library)).collect()
}

fn optimized<'a>(trace: &'a Recording, name: &str) -> &'a CodeInfo {
    nmethods(trace, name).into_iter().find(|code| code.level == 4).unwrap()
}

fn life(trace: &Recording, code: &CodeInfo) -> Vec<(CodeState, CodeCause)> {
    let changes = &trace.latest_state().compilation().nmethod(code.id).unwrap().changes;
    changes.iter().map(|change| (change.state, change.cause)).collect()
}

fn traps(trace: &Recording, code: &CodeInfo) -> Vec<(TrapReason, TrapAction)> {
    let traps = trace.events().iter().filter_map(|event| match event.kind {
        EventKind::UncommonTrap { code: id, reason, action, .. } if id == code.id => Some((reason, action)),
        _ => None,
    });
    traps.collect()
}
