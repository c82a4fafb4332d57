//! What the panes show when the moment is about a method or an nmethod, and not about where a thread is.

use hotglass_trace::event::{EventKind, Frame, TrapReason};
use hotglass_trace::ids::{CodeId, MethodId};
use hotglass_trace::record::CodeInfo;

use crate::player::Player;
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq)]
pub struct Subject {
    pub method: MethodId,
    /// The bytecode of `method` at which it happened, if at any.
    pub bci: Option<u32>,
    /// It may have `method` inlined.
    pub code: Option<CodeId>,
    pub trap: Option<TrapReason>,
}

impl Subject {
    pub fn of(player: &Player, scene: &Scene) -> Option<Self> {
        let whole = |code: &CodeInfo| Self { method: code.method, bci: None, code: Some(code.id), trap: None };
        if let Some(code) = player.chosen_code {
            return scene.recording.code(code).map(whole);
        }
        let event = scene.event()?;
        let Some(subject) = scene.recording.code_of(event).map(whole) else {
            let method = scene.recording.method_of(event)?;
            let is_running = scene.program_frame(event.thread).is_some_and(|frame| frame.method == method);
            return (!is_running).then_some(Self { method, bci: None, code: None, trap: None });
        };
        Some(match event.kind {
            EventKind::OnStackReplacement { bci, .. } => Self { bci: Some(bci), ..subject },
            EventKind::InlineCacheChanged { method, bci, .. } => Self { method, bci: Some(bci), ..subject },
            EventKind::UncommonTrap { method, bci, reason, .. } => {
                Self { method, bci: Some(bci), trap: Some(reason), ..subject }
            }
            EventKind::Deoptimized { ref frames, .. } if let Some(frame) = frames.last() => {
                Self { method: frame.method, bci: Some(frame.bci), ..subject }
            }
            _ => subject,
        })
    }

    pub fn at(frame: &Frame) -> Self {
        Self { method: frame.method, bci: Some(frame.bci), code: frame.code, trap: None }
    }
}
