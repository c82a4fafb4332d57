//! In a run with a schedule, which threads could run in place of the default.

use hotglass_search::{Alternative, SwitchCause, Test};
use hotglass_trace::event::ParkReason;
use hotglass_trace::ids::ThreadId;

use super::{Blocker, Scheduler};
use crate::threads::JavaThread;
use crate::universe::NANOS_PER_MILLI;

/// Any thread can be held up for this long. Many programs rely on none being held up for longer.
pub(super) const SHORT_STALL_NANOS: u64 = NANOS_PER_MILLI;
/// How often in a run one of the VM's periodic threads can be woken before its time, with no monitor to deflate.
const EARLY_WAKES: u8 = 2;

impl Scheduler<'_> {
    /// Offers `test` the ready threads and then those whose timeout could come now, until it accepts one. `thread` has
    /// come to a choice point, at which `default` runs otherwise.
    pub(super) fn find_alternative(
        &self,
        thread: ThreadId,
        cause: SwitchCause,
        default: ThreadId,
        test: Test,
    ) -> Option<Alternative> {
        let is_futile = |other: ThreadId| other == thread && cause == SwitchCause::Spin;
        let ready = |other: &JavaThread| Alternative {
            thread: other.id,
            preempts: cause != SwitchCause::Block,
            is_parked: false,
            cuts_timeout_short: false,
        };
        let found = self.find_runnable(|other| other.id != default && !is_futile(other.id) && test(ready(other)));
        found.map(ready).or_else(|| self.find_early_wake(test))
    }

    /// Shows `test` each parked thread whose timeout could come now, the earliest first.
    fn find_early_wake(&self, test: Test) -> Option<Alternative> {
        // The clock cannot reach one timeout without passing those before it.
        let mut has_passed_long_timeout = false;
        self.state.timers.borrow().iter().find_map(|&(deadline, id)| {
            let scheduling = &self.scheduling(self.universe.threads.get(id));
            let parked = scheduling.parked.get().filter(|_| !self.is_safepoint_pending())?;
            let cuts_timeout_short = match parked.blocker {
                // Their period has no fixed phase, so they can come at any moment of the program.
                Blocker::Vm if parked.reason == ParkReason::Idle => (scheduling.early_wakes.get() < EARLY_WAKES
                    || self.runtime.has_periodic_work(id))
                .then_some(false)?,
                // A thread that is entering a monitor would only try again, and park again.
                Blocker::Vm | Blocker::Entering(_) => return None,
                Blocker::Time => has_passed_long_timeout,
                _ => {
                    has_passed_long_timeout |= deadline.saturating_sub(self.universe.now()) > SHORT_STALL_NANOS;
                    has_passed_long_timeout
                }
            };
            Some(Alternative { thread: id, preempts: true, is_parked: true, cuts_timeout_short }).filter(|&it| test(it))
        })
    }
}
