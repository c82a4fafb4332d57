//! In a run with a schedule, which threads could run in place of the default.

use hotglass_search::{Alternative, Liberty, Readiness, SwitchCause, Test};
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
    /// Offers `test` the ready threads and then the parked ones that could wake now, until it accepts one. `thread` has
    /// come to a choice point, at which `default` runs otherwise.
    pub(super) fn find_alternative(
        &self,
        thread: ThreadId,
        cause: SwitchCause,
        default: ThreadId,
        test: Test,
    ) -> Option<Alternative> {
        let is_futile = |other: ThreadId| other == thread && cause == SwitchCause::Spin;
        let preempts = cause != SwitchCause::Block;
        let ready = |other: &JavaThread| Alternative { thread: other.id, preempts, readiness: Readiness::Ready };
        let found = self.find_runnable(|other| other.id != default && !is_futile(other.id) && test(ready(other)));
        if found.is_some() || self.is_safepoint_pending() {
            return found.map(ready);
        }
        self.find_spurious_wake(preempts, test).or_else(|| self.find_early_wake(test))
    }

    /// Shows `test` each parked thread that could go on though nothing has woken it.
    fn find_spurious_wake(&self, preempts: bool, test: Test) -> Option<Alternative> {
        let mut offered = None;
        let found = self.universe.threads.find_live(|id| {
            let thread = self.universe.threads.get(id);
            let Some(parked) = self.scheduling(thread).parked.get() else { return false };
            let (preempts, readiness) = match parked.blocker {
                Blocker::Entering(_) if self.runtime.obstacle(thread, parked.blocker).holder.is_none() => {
                    (preempts, Readiness::Entrant)
                }
                Blocker::Notification(_) | Blocker::Synchronizer if parked.may_end_spuriously => {
                    (true, Readiness::Liberty(Liberty::Wakeup))
                }
                _ => return false,
            };
            !self.scheduling(thread).is_background.get()
                && test(*offered.insert(Alternative { thread: id, preempts, readiness }))
        });
        found.and(offered)
    }

    /// Shows `test` each parked thread whose timeout could come now, the earliest first.
    fn find_early_wake(&self, test: Test) -> Option<Alternative> {
        // The clock cannot reach one timeout without passing those before it.
        let mut has_passed_long_timeout = false;
        self.state.timers.borrow().iter().find_map(|&(deadline, id)| {
            let scheduling = &self.scheduling(self.universe.threads.get(id));
            let parked = scheduling.parked.get()?;
            let is_long = deadline.saturating_sub(self.universe.now()) > SHORT_STALL_NANOS;
            let readiness = match parked.blocker {
                // Their period has no fixed phase, so they can come at any moment of the program.
                Blocker::Vm if parked.reason == ParkReason::Idle => {
                    let has_reason = scheduling.early_wakes.get() < EARLY_WAKES || self.runtime.has_periodic_work(id);
                    has_reason.then_some(Readiness::Periodic)?
                }
                Blocker::Vm | Blocker::Entering(_) => return None,
                _ if !is_long => Readiness::AlmostDue,
                Blocker::Time if !has_passed_long_timeout => Readiness::Liberty(Liberty::Sleep),
                _ => {
                    has_passed_long_timeout = true;
                    Readiness::Liberty(Liberty::Timeout)
                }
            };
            Some(Alternative { thread: id, preempts: true, readiness }).filter(|&it| test(it))
        })
    }
}
