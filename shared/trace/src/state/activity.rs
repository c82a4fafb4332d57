//! What a thread is doing, in one word.

use super::State;
use crate::event::{ParkReason, ThreadState};
use crate::ids::ThreadId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Running,
    /// It could run, but another thread has the processor.
    Ready,
    Blocked,
    Waiting,
    Sleeping,
    Idle,
    Compiling,
    Ended,
}

impl Activity {
    /// `None` before the thread has started.
    pub fn of(state: &State, id: ThreadId) -> Option<Self> {
        let thread = state.thread(id)?;
        Some(match (thread.state, thread.parked) {
            (ThreadState::Terminated, _) => Self::Ended,
            (_, None) if state.running() == Some(id) => Self::Running,
            (_, Some(ParkReason::Sleep)) => Self::Sleeping,
            (_, Some(ParkReason::Idle)) => Self::Idle,
            (_, Some(ParkReason::Compiling)) => Self::Compiling,
            (ThreadState::Blocked, _) => Self::Blocked,
            (ThreadState::Runnable, None) => Self::Ready,
            _ => Self::Waiting,
        })
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Ready => "ready",
            Self::Blocked => "blocked",
            Self::Waiting => "waiting",
            Self::Sleeping => "sleeping",
            Self::Idle => "idle",
            Self::Compiling => "compiling",
            Self::Ended => "ended",
        }
    }
}
