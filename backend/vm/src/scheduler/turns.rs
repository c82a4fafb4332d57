//! Choices made by hand: after a given event, a given thread gets the processor.

use std::cell::Cell;

use hotglass_trace::ids::ThreadId;

use super::{LONGEST_SLICE, NANOS_PER_TICK};
use crate::runtime::{ThreadControl, Vm};

#[derive(Default)]
pub struct Turns {
    /// How many of the settings' turns have had their event.
    reached: Cell<usize>,
    due: Cell<Option<ThreadId>>,
    /// When the thread whose turn it is can be preempted again.
    end: Cell<u64>,
}

impl Turns {
    #[inline]
    pub(super) fn is_due(&self) -> bool {
        self.due.get().is_some()
    }

    pub(super) fn is_running(&self, now: u64) -> bool {
        now < self.end.get()
    }

    /// From then on, neither the seed nor the schedule cuts a time slice short.
    #[inline]
    pub(super) fn have_begun(&self) -> bool {
        self.reached.get() > 0
    }
}

impl Vm {
    #[inline]
    pub fn event_recorded(&self, seq: u64) {
        let turns = &self.scheduler.turns;
        while let Some(turn) = self.settings.turns.get(turns.reached.get()).filter(|turn| turn.after <= seq) {
            turns.reached.update(|reached| reached + 1);
            turns.due.set(Some(turn.thread));
            self.shorten_slice(0);
        }
    }

    /// Whether each instruction of an inline lock sequence is a switch point.
    #[inline]
    pub fn switches_at_every_probe(&self) -> bool {
        self.scheduler.turns.is_due() || self.flags.stress_thread_switches && self.steering().is_none()
    }

    /// The thread whose turn it is. One that waits for more than the passing of time misses its turn.
    pub(super) fn take_turn(&self) -> Option<&ThreadControl> {
        let due = &self.scheduler.turns.due;
        let wanted = due.get().filter(|_| !self.is_safepoint_pending())?;
        due.set(None);
        let thread = self.threads.find_live(|id| id == wanted)?;
        thread.scheduling.parked.get().is_none_or(|parked| parked.deadline.is_some()).then(|| {
            self.wake_early(thread);
            self.scheduler.turns.end.set(self.now() + LONGEST_SLICE * NANOS_PER_TICK);
            thread
        })
    }
}
