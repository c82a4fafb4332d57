//! Biased locking: the header names one thread, which then locks and unlocks without a store.

use hotglass_trace::event::{MarkCause, ParkReason, Site, VmOperation};
use hotglass_trace::mark_word::{AGE_MASK, bias};
use hotglass_trace::word::Word;

use super::Locker;
use crate::oops::Oop;
use crate::scheduler::{Blocker, Current};
use crate::threads::ThreadKind;
use crate::universe::NANOS_PER_MILLI;

pub(super) enum BiasAttempt {
    Held,
    /// Another thread has the bias, and only the runtime can take it away.
    Taken,
    NotBiased,
}

impl Locker<'_> {
    /// The interpreter's test, before any other way of locking. No case writes the lock record.
    #[inline]
    pub(super) fn try_bias(self, object: Oop, site: Site) -> BiasAttempt {
        if !self.universe.uses_bias {
            return BiasAttempt::NotBiased;
        }
        let mark = self.mark(object).at(site);
        let found = mark.load();
        if !bias::has_pattern(found) {
            return BiasAttempt::NotBiased;
        }
        let prototype = self.universe.prototype_of(object);
        let mine = Word(prototype.0 | self.thread.carrier.address.0);
        let swapped = if found.0 & !AGE_MASK == mine.0 {
            Ok(())
        } else if !bias::has_pattern(prototype) {
            // If this fails, another thread has dropped the bias, which serves as well.
            mark.compare_and_swap(found, prototype, MarkCause::ClassNotBiasable).ok();
            return BiasAttempt::NotBiased;
        } else if bias::epoch(found) != bias::epoch(prototype) {
            mark.compare_and_swap(found, mine, MarkCause::Rebias)
        } else {
            let anonymous = Word(found.0 & bias::ANONYMOUS_MASK);
            mark.compare_and_swap(anonymous, Word(anonymous.0 | self.thread.carrier.address.0), MarkCause::Bias)
        };
        swapped.map_or(BiasAttempt::Taken, |()| BiasAttempt::Held)
    }

    #[inline]
    pub(super) fn is_biased(self, object: Oop) -> bool {
        self.universe.uses_bias && bias::has_pattern(self.mark(object).load())
    }

    /// With `BiasedLockingStartupDelay`, has the classes made biasable when it is over.
    pub fn schedule_biased_locking(self) {
        let delay = self.universe.flags.biased_locking_startup_delay;
        if !self.universe.uses_bias || delay == 0 {
            return;
        }
        let timer = self.thread.scheduler.create_thread("VM Periodic Task Thread".to_owned(), ThreadKind::System);
        let timer = timer.expect("there is room for a second thread");
        self.thread.scheduler.spawn(timer, self.thread.id, move |thread| {
            thread.park(ParkReason::Sleep, Blocker::Vm, Some(delay * NANOS_PER_MILLI));
            let enable = |vm_thread: &Current| vm_thread.metaspace().enable_bias();
            thread.at_safepoint(|| thread.on_vm_thread(VmOperation::EnableBiasedLocking, None, enable));
        });
        self.thread.wake(timer);
    }
}
