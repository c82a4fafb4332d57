//! Which method and which nmethod an event is about.

use super::Recording;
use crate::event::{Event, EventKind, Subject};
use crate::ids::MethodId;
use crate::record::CodeInfo;

impl Recording {
    /// The nmethod in whose life `event` is a moment.
    pub fn code_of(&self, event: &Event) -> Option<&CodeInfo> {
        use EventKind::*;
        match event.kind {
            MethodCompiled { code, .. }
            | OnStackReplacement { code, .. }
            | CodeStateChanged { code, .. }
            | InlineCacheChanged { code, .. }
            | UncommonTrap { code, .. }
            | DependencyBroken { code, .. }
            | Deoptimized { code, .. }
            | EventDeferred { code, .. }
            | DeferredEventTaken { code, .. }
            | MethodPointerCleared { code, .. }
            | JvmtiEventPosted { about: Subject::Code(code), .. }
            | AotLoaded { code, .. } => self.code(code),
            _ => None,
        }
    }

    /// The method that `event` counts, compiles or looks up, or whose nmethod it is about.
    pub fn method_of(&self, event: &Event) -> Option<MethodId> {
        use EventKind::*;
        match event.kind {
            MethodCounted { method, .. }
            | DecompileCounted { method, .. }
            | AotReplayed { method, .. }
            | AotLookup { method, .. } => Some(method),
            CompileQueued { task, .. } | CompileStarted { task, .. } | CompileAbandoned { task } => Some(task.method),
            _ => self.code_of(event).map(|code| code.method),
        }
    }
}
