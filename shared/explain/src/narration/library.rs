//! Sentences about the program's calls into the class library.

use hotglass_trace::event::{CallResult, LibraryCall, Synchronizer};
use hotglass_trace::ids::{ObjectId, ThreadId};

use super::{Sentence, code, count};
use crate::say;

/// Such as `queue.put(3)`.
pub fn call_text(LibraryCall { receiver, method, arguments, .. }: &LibraryCall) -> String {
    format!("{receiver}.{method}({})", arguments.join(", "))
}

pub fn returned(actor: ThreadId, call: &LibraryCall, result: &CallResult) -> Sentence {
    let call = code(&call_text(call));
    match result {
        CallResult::Void => say![actor, " returned from ", call],
        CallResult::Value(value) => say![actor, " got ", code(value), " from ", call],
        CallResult::Threw(class) => say![call, " threw ", code(class), " in ", actor],
    }
}

pub fn synchronizer_changed(object: ObjectId, state: Option<&Synchronizer>) -> Sentence {
    let Some(state) = state else { return say!["The trace no longer follows the state of ", object] };
    let owner = match state.owner {
        Some(owner) => say![" is held by ", owner, " and"],
        None => say![],
    };
    let figures: String = state.figures.iter().map(|(name, value)| format!(", {name} {value}")).collect();
    say![object, owner, " has ", count(state.waiters.len() as u64, "waiter", "waiters"), figures]
}
