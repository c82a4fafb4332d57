//! Sentences about what threads do apart from locking.

use hotglass_trace::event::{Frame, ParkReason, Stream, SwitchReason, ThreadState};
use hotglass_trace::ids::{ObjectId, ThreadId};
use hotglass_trace::recording::Recording;

use super::{Sentence, code, duration, limit, method_name};
use crate::say;

/// How many characters of output a sentence quotes.
const QUOTE_LENGTH: usize = 80;

pub fn switched(actor: ThreadId, previous: ThreadId, reason: SwitchReason) -> Sentence {
    if actor == previous {
        return say![actor, " runs again"];
    }
    let reason = match reason {
        SwitchReason::Preempted => " was preempted",
        SwitchReason::Yielded => " yielded",
        SwitchReason::Parked => " parked",
        SwitchReason::Ended => " ended",
    };
    say![actor, " runs, now that ", previous, reason]
}

pub fn state_changed(subject: ThreadId, state: ThreadState, object: Option<ObjectId>) -> Sentence {
    let state = match state {
        ThreadState::Runnable => "RUNNABLE",
        ThreadState::Blocked => "BLOCKED",
        ThreadState::Waiting => "WAITING",
        ThreadState::TimedWaiting => "TIMED_WAITING",
        ThreadState::Terminated => return say![subject, " ended"],
    };
    say![subject, " is now ", code(state), object.map(|object| say![" on ", object]).unwrap_or_default()]
}

pub fn parked(actor: ThreadId, reason: ParkReason, timeout_nanos: Option<u64>) -> Sentence {
    let reason = match (reason, timeout_nanos) {
        (ParkReason::Sleep, Some(nanos)) => return say![actor, " went to sleep for ", duration(nanos)],
        (ParkReason::Compiling, _) => return say![actor, " is busy compiling, and the program runs on meanwhile"],
        (ParkReason::Sleep, None) => say![" to sleep"],
        (ParkReason::MonitorEnter, _) => say![" to wait for the lock"],
        (ParkReason::ObjectWait, _) => say![" inside ", code("wait")],
        (ParkReason::LockSupport, _) => say![" in ", code("LockSupport.park")],
        (ParkReason::ClassInitialization, _) => say![" while another thread initialises a class"],
        (ParkReason::Idle, _) => say![" with nothing to do"],
        (ParkReason::Safepoint, _) => say![" at a safepoint"],
    };
    say![actor, " parked", reason, limit(timeout_nanos)]
}

pub fn stack_changed(recording: &Recording, actor: ThreadId, top: Option<&Frame>) -> Sentence {
    match top {
        Some(frame) => say![actor, " is in ", code(&method_name(recording, frame.method))],
        None => say![actor, " returned from a method"],
    }
}

pub fn printed(actor: ThreadId, stream: Stream, text: &str) -> Sentence {
    let target = if stream == Stream::Stderr { " to stderr" } else { "" };
    let text = text.trim_matches(['\r', '\n']);
    if text.is_empty() {
        return say![actor, " printed a line break", target];
    }
    let quote: String = text.chars().take_while(|character| *character != '\n').take(QUOTE_LENGTH).collect();
    say![actor, " printed ", code(&quote), if quote.len() < text.len() { "…" } else { "" }, target]
}
