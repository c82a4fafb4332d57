//! Choices made by hand are placed by counting events: after a given event, a given thread is due to run.

use std::cell::Cell;

use hotglass_trace::ids::ThreadId;

use super::Recorder;

#[derive(Default)]
pub struct Turns {
    /// How many of the settings' turns have had their event.
    reached: Cell<usize>,
    pub due: Cell<Option<ThreadId>>,
    /// When the thread whose turn it is can be preempted again.
    pub end: Cell<u64>,
}

impl Turns {
    #[inline]
    pub fn is_due(&self) -> bool {
        self.due.get().is_some()
    }

    pub fn is_running(&self, now: u64) -> bool {
        now < self.end.get()
    }

    /// From then on, neither the seed nor the schedule cuts a time slice short.
    #[inline]
    pub fn have_begun(&self) -> bool {
        self.reached.get() > 0
    }
}

impl Recorder<'_> {
    #[inline]
    pub(super) fn event_recorded(self, seq: u64) {
        let turns = &self.journal.turns;
        while let Some(turn) = self.universe.settings.turns.get(turns.reached.get()).filter(|turn| turn.after <= seq) {
            turns.reached.update(|reached| reached + 1);
            turns.due.set(Some(turn.thread));
            self.universe.shorten_slice(0);
        }
    }
}
