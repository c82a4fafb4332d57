//! Virtual time. Running code spends ticks from a budget in a register, so the time is the end of the running slice
//! less what is left of that budget. It never goes back.

use std::cell::Cell;

use hotglass_trace::ids::ThreadId;

use super::Universe;
use crate::code::TICKS;

pub const NANOS_PER_MILLI: u64 = 1_000_000;
pub const NANOS_PER_TICK: u64 = 20;

#[derive(Clone, Default)]
pub struct Clock {
    pub running: Cell<Option<ThreadId>>,
    /// When the running thread's budget will be gone; between slices, the time.
    pub slice_end: Cell<u64>,
}

impl Universe {
    /// Nanoseconds since the VM started.
    pub fn now(&self) -> u64 {
        let ticks_left = self
            .clock
            .running
            .get()
            .map_or(0, |id| self.threads.get(id).carrier.registers(&self.memory).get(TICKS) as i64);
        self.clock.slice_end.get().wrapping_add_signed(-ticks_left * NANOS_PER_TICK as i64)
    }

    pub fn shorten_slice(&self, ticks: u64) {
        let Some(running) = self.clock.running.get() else { return };
        if (ticks as i64) < self.threads.get(running).carrier.registers(&self.memory).get(TICKS) as i64 {
            self.begin_slice(running, ticks);
        }
    }

    pub fn begin_slice(&self, thread: ThreadId, ticks: u64) {
        self.clock.slice_end.set(self.now() + ticks * NANOS_PER_TICK);
        self.clock.running.set(Some(thread));
        self.threads.get(thread).carrier.registers(&self.memory).set(TICKS, ticks);
    }
}
