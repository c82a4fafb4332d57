//! Sentences about counting, compiling, deoptimizing and sweeping.

use hotglass_trace::event::{
    CodeCause, CodeState, CompileReason, CompileTask, DeoptCause, RebuiltFrame, Thresholds, TrapAction, TrapReason,
};
use hotglass_trace::ids::{CodeId, MethodId, ThreadId};
use hotglass_trace::recording::Recording;

use super::{Sentence, Span, code, count, duration, method_name};
use crate::say;

pub(super) fn method(recording: &Recording, id: MethodId) -> Span {
    Span::Code(method_name(recording, id))
}

/// Such as "nmethod 3 (`Account.deposit`, level 4)".
pub fn nmethod_name(recording: &Recording, id: CodeId) -> Sentence {
    let details = recording.code(id).map(|info| {
        let osr = if info.osr_bci.is_some() { ", OSR" } else { "" };
        say![" (", method(recording, info.method), format!(", level {}{osr})", info.level)]
    });
    say![format!("nmethod {}", id.0), details.unwrap_or_default()]
}

fn task_name(recording: &Recording, task: CompileTask) -> Sentence {
    let part = task.osr_bci.map(|bci| format!("the loop at bytecode {bci} of ")).unwrap_or_default();
    say![part, method(recording, task.method)]
}

fn calls(number: u32) -> String {
    count(number.into(), "call", "calls")
}

fn turns(number: u32) -> String {
    count(number.into(), "turn of a loop", "turns of a loop")
}

pub fn counted(method: Span, level: u8, invocations: u32, back_edges: u32, thresholds: Thresholds) -> Sentence {
    let loops = if back_edges == 0 { String::new() } else { format!(" and {}", turns(back_edges)) };
    let place = if level == 0 { "in the interpreter".to_owned() } else { format!("at level {level}") };
    let verdict = if thresholds.reached_by_calls(invocations, back_edges) {
        "enough to move up".to_owned()
    } else if back_edges >= thresholds.back_edges {
        "enough for the loop to move up".to_owned()
    } else if back_edges > 0 && invocations < thresholds.min_invocations {
        format!("a running loop needs {} turns to move up", thresholds.back_edges)
    } else if back_edges > 0 {
        format!("it needs {}, or {} of both together, to move up", calls(thresholds.invocations), thresholds.combined)
    } else {
        format!("it needs {} to move up", thresholds.invocations)
    };
    say![method, format!(" has had {}{loops} {place}: {verdict}", calls(invocations))]
}

pub fn queued(recording: &Recording, actor: ThreadId, task: CompileTask, reason: CompileReason) -> Sentence {
    let reason = match reason {
        CompileReason::Forced => ", as every method is compiled in this run",
        CompileReason::Invocations | CompileReason::BackEdges => ", because it is hot",
        CompileReason::Replay => ", because the training run compiled it",
    };
    let queue = format!(" in {}'s queue for level {}", task.compiler().name(), task.level);
    say![actor, " put ", task_name(recording, task), queue, reason]
}

pub fn started(recording: &Recording, actor: ThreadId, task: CompileTask, nanos: u64) -> Sentence {
    let time = if nanos == 0 { String::new() } else { format!(", which will take {}", duration(nanos)) };
    say![actor, " began to compile ", task_name(recording, task), format!(" at level {}", task.level), time]
}

pub fn abandoned(recording: &Recording, actor: ThreadId, task: CompileTask) -> Sentence {
    let why = format!(" at level {}: it is too large, or the code cache is full", task.level);
    say![actor, " gave up compiling ", task_name(recording, task), why]
}

pub fn compiled(recording: &Recording, id: CodeId, name: Span, reason: CompileReason, counts: (u32, u32)) -> Sentence {
    let reason = match reason {
        CompileReason::Forced => ", as every method is in this run".to_owned(),
        CompileReason::Invocations => format!(" after {}", calls(counts.0)),
        CompileReason::BackEdges => format!(" after {}", turns(counts.1)),
        CompileReason::Replay => ", as it was in the training run".to_owned(),
    };
    let level = recording.code(id).map(|info| {
        format!(" at level {}{}", info.level, if info.osr_bci.is_some() { " for on-stack replacement" } else { "" })
    });
    say![name, " was compiled", level.unwrap_or_default(), reason]
}

pub fn replaced_on_stack(recording: &Recording, actor: ThreadId, id: CodeId, bci: u32) -> Sentence {
    say![
        actor,
        " moved its running frame into ",
        nmethod_name(recording, id),
        format!(", in the loop at bytecode {bci}")
    ]
}

pub fn state_changed(recording: &Recording, id: CodeId, state: CodeState, cause: CodeCause) -> Sentence {
    let change = match state {
        CodeState::InUse => " is in use",
        CodeState::NotEntrant => " was made not entrant",
        CodeState::Unloaded => " was unloaded",
        CodeState::Zombie => " became a zombie",
        CodeState::Unlinked => " was unlinked",
        CodeState::Freed => " was freed",
    };
    say![nmethod_name(recording, id), change, ": ", code_cause(state, cause)]
}

/// Why an nmethod went into `state`.
pub fn code_cause(state: CodeState, cause: CodeCause) -> &'static str {
    match (cause, state) {
        (CodeCause::Sweep | CodeCause::Collection, CodeState::Freed) => "its memory can be used again",
        (CodeCause::Replaced, _) => "newer code took its place",
        (CodeCause::Trap, _) => "one of its assumptions failed",
        (CodeCause::Dependency, _) => "a method that it relied on was overridden",
        (CodeCause::DeadObject, _) => "an object that it embeds has died",
        (CodeCause::Sweep, _) => "the sweeper found no thread running it",
        (CodeCause::Collection, _) => "the collector found no thread running it",
        (CodeCause::Stress, _) => "-XX:+DeoptimizeALot is on",
    }
}

pub fn swept(actor: ThreadId, traversal: u32, on_stack: usize) -> Sentence {
    let found = count(on_stack as u64, "nmethod", "nmethods");
    say![actor, format!(" began sweep {traversal}, and found {found} on the threads' stacks")]
}

pub fn trapped(recording: &Recording, actor: ThreadId, method_id: MethodId, bci: u32, reason: TrapReason) -> Sentence {
    let place = place(recording, method_id, bci);
    say![actor, " hit an uncommon trap in ", method(recording, method_id), place, ": ", trap_failure(reason)]
}

pub fn inline_cache_changed(recording: &Recording, id: MethodId, bci: u32, class: &str, megamorphic: bool) -> Sentence {
    let change = match megamorphic {
        true => format!(" met a second class, {class}, and is now megamorphic"),
        false => format!(" met its first class, {class}, and is now monomorphic"),
    };
    say!["The inline cache in ", method(recording, id), place(recording, id, bci), change]
}

fn place(recording: &Recording, id: MethodId, bci: u32) -> String {
    let line = recording.method(id).and_then(|method| method.line(bci));
    line.map_or_else(|| format!(" at bytecode {bci}"), |line| format!(" on line {line}"))
}

/// What optimized code takes for granted where it has a trap for `reason`.
pub fn trap_assumption(reason: TrapReason) -> &'static str {
    match reason {
        TrapReason::UnstableIf => "the branch goes the way it always has",
        TrapReason::ClassCheck => "the object has the expected class",
        TrapReason::NullCheck => "the reference is not null",
        TrapReason::RangeCheck => "the index or length is in range",
        TrapReason::ArrayCheck => "the array accepts the element's class",
        TrapReason::Div0Check => "the divisor is not zero",
        TrapReason::Predicate => "a check moved out of the loop holds",
        TrapReason::ConstantCheck => "the static field still refers to the embedded object",
        TrapReason::Unhandled => "this bytecode is never reached",
        TrapReason::Stress => "nothing",
        TrapReason::Exception => "no exception is thrown here",
        TrapReason::Bimorphic => "the object has one of the two expected classes",
    }
}

/// What has happened when a trap for `reason` is hit.
pub fn trap_failure(reason: TrapReason) -> &'static str {
    match reason {
        TrapReason::UnstableIf => "a branch went the way that it never had",
        TrapReason::ClassCheck => "an object had an unexpected class",
        TrapReason::NullCheck => "a reference was null",
        TrapReason::RangeCheck => "an index or length was out of range",
        TrapReason::ArrayCheck => "an array might not accept an element's class",
        TrapReason::Div0Check => "a divisor was zero",
        TrapReason::Predicate => "a check that had been moved out of a loop failed",
        TrapReason::ConstantCheck => "a static field no longer refers to the object in the code",
        TrapReason::Unhandled => "the optimizing compiler leaves this bytecode to the interpreter",
        TrapReason::Stress => "-XX:+DeoptimizeALot is on",
        TrapReason::Exception => "an exception was thrown where none had been",
        TrapReason::Bimorphic => "an object had a third class",
    }
}

/// What becomes of the code that trapped.
pub fn trap_consequence(action: TrapAction) -> &'static str {
    match action {
        TrapAction::None => "the code stays in use",
        TrapAction::MaybeRecompile => "the code stays in use, unless this happens again and again",
        TrapAction::MakeNotEntrant => "the code is retired",
        TrapAction::Reinterpret => "the code is retired, and the method is profiled afresh",
        TrapAction::MakeNotCompilable => "the code is retired, and the method is never optimized again",
    }
}

pub fn dependency_broken(recording: &Recording, id: CodeId, target: MethodId, class: &str) -> Sentence {
    let (nmethod, target) = (nmethod_name(recording, id), method(recording, target));
    say!["The class ", code(class), " brings an alternative to ", target, ", and ", nmethod, " assumed there was none"]
}

pub fn deoptimized(
    recording: &Recording,
    actor: ThreadId,
    id: CodeId,
    cause: DeoptCause,
    frames: &[RebuiltFrame],
) -> Sentence {
    let cause = match cause {
        DeoptCause::Trap => "",
        DeoptCause::Dependency => ", because the code was invalidated under it",
        DeoptCause::Exception => ", to deal with an exception",
    };
    let frames = count(frames.len() as u64, "interpreter frame", "interpreter frames");
    say![actor, "'s frame of ", nmethod_name(recording, id), " was deoptimized into ", frames, cause]
}
