//! In a run with a schedule, tells a thread that waits in a loop from one that is getting somewhere.
//!
//! A thread is *idle* if it comes back to the very same frames, having written nothing while no other thread ran. It
//! would go round for ever, so to let another run loses no schedule. Any other forced switch may lose one, and is
//! reported as a gap in the search. An unfair schedule has none of those.

use std::cell::{Cell, RefCell};

use hotglass_trace::event::SwitchReason;

use super::NANOS_PER_YIELD;
use super::current::Current;

/// After so many polls without a write, a fair schedule makes the thread give way, idle or not.
const POLLS_IN_A_SPIN: u32 = 12;
/// Frames are saved at this poll and then at each power of two, which finds a cycle of any length (Brent, 1980).
const FIRST_SAVED_POLL: u32 = 4;
/// The time that giving way takes, so that a spin on a sleeping thread soon ends.
const NANOS_PER_SPIN: u64 = 100_000;

/// What the running thread has done since it last wrote or got the processor.
#[derive(Default)]
pub struct Spin {
    polls: Cell<u32>,
    /// Empty if it has done something since that the frames do not show.
    saved_frames: RefCell<Vec<u64>>,
}

impl Spin {
    pub(super) fn end(&self) {
        self.polls.set(0);
        self.forget_frames();
    }

    /// The thread has done something that may turn out differently next time, or that others could notice.
    #[inline]
    pub fn forget_frames(&self) {
        self.saved_frames.borrow_mut().clear();
    }

    /// Says whether the poll shows the thread to be idle.
    fn count_poll(&self, thread: &Current) -> bool {
        self.polls.update(|polls| polls.saturating_add(1));
        let (polls, mut saved) = (self.polls.get(), self.saved_frames.borrow_mut());
        let words = || thread.universe.frames(thread).flat_map(|frame| frame.words(thread.memory()));
        if !saved.is_empty() && words().eq(saved.iter().copied()) {
            return true;
        } else if polls >= FIRST_SAVED_POLL && polls.is_power_of_two() {
            saved.clear();
            saved.extend(words());
        }
        false
    }
}

impl Current<'_> {
    /// The thread does what a loop does that waits for another thread. A safepoint.
    #[inline]
    pub fn note_polling(&self) {
        let Some(run) = self.controlled_run().filter(|run| run.is_active()) else { return };
        let is_idle = run.spin.count_poll(self);
        if !is_idle && !run.spin.polls.get().is_multiple_of(POLLS_IN_A_SPIN) {
            return;
        }
        if is_idle || !run.is_unfair {
            self.give_way(NANOS_PER_SPIN, !is_idle);
        } else if self.scheduler.find_runnable(|_| true).is_none() {
            self.universe.clock.slice_end.update(|end| end + NANOS_PER_SPIN);
            self.preempt();
        }
    }

    /// `Thread.yield`, which promises nothing; a safepoint.
    pub fn yield_now(&self) {
        match self.controlled_run().filter(|run| run.is_unfair && run.is_active()) {
            Some(run) if run.spin.count_poll(self) => self.give_way(NANOS_PER_SPIN, false),
            Some(_) => {
                self.universe.clock.slice_end.update(|end| end + NANOS_PER_YIELD);
                self.step_point();
            }
            None => self.give_way(NANOS_PER_YIELD, true),
        }
    }

    fn give_way(&self, nanos: u64, could_go_on: bool) {
        self.before_fence();
        self.universe.clock.slice_end.update(|end| end + nanos);
        self.scheduling.yields_by_choice.set(could_go_on);
        self.switch(SwitchReason::Yielded, false);
        self.scheduling.yields_by_choice.set(false);
    }
}
