//! Threads that cannot run until something wakes them.

use std::cell::Cell;

use hotglass_search::Assumption;
use hotglass_trace::event::{EventKind, ParkReason, SwitchReason};
use hotglass_trace::ids::ThreadId;

use super::{NANOS_PER_TICK, Scheduling};
use crate::locks::Monitor;
use crate::oops::KlassId;
use crate::runtime::thread::ThreadKind;
use crate::runtime::{Thread, ThreadControl, Vm};

/// A longer timeout, as in `sleep(Long.MAX_VALUE)`, is taken to mean for ever. It is ten years.
const LONGEST_TIMEOUT_NANOS: u64 = 10 * 365 * 86_400 * 1_000_000_000;

#[derive(Clone, Copy)]
pub(super) struct Parked {
    pub reason: ParkReason,
    pub blocker: Blocker,
    pub deadline: Option<u64>,
}

/// What a parked thread waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocker {
    Entering(Monitor),
    Notification(Monitor),
    /// Whatever the thread's `parkBlocker` field says.
    Synchronizer,
    ClassInitialization(KlassId),
    Time,
    /// Work for one of the VM's own threads, or the end of such work.
    Vm,
}

/// An unpark that comes before its park is remembered. Monitors and `LockSupport` each have their own permit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permit {
    Monitor,
    LockSupport,
}

impl Scheduling {
    pub fn blocker(&self) -> Option<Blocker> {
        self.parked.get().map(|parked| parked.blocker)
    }

    /// A notified thread stays parked, but now waits for the monitor.
    pub fn change_blocker(&self, blocker: Blocker) {
        self.parked.set(self.parked.get().map(|parked| Parked { blocker, ..parked }));
    }

    pub fn has_permit(&self) -> bool {
        self.permits.iter().any(Cell::get)
    }

    fn awaited_permit(&self) -> Option<Permit> {
        permit_for(self.parked.get()?.reason)
    }
}

fn permit_for(reason: ParkReason) -> Option<Permit> {
    match reason {
        ParkReason::MonitorEnter | ParkReason::ObjectWait => Some(Permit::Monitor),
        ParkReason::LockSupport => Some(Permit::LockSupport),
        _ => None,
    }
}

impl Thread<'_> {
    /// Waits to be woken, or for the timeout; a safepoint. Callers look again at what they were waiting for.
    pub fn park(self, reason: ParkReason, blocker: Blocker, timeout_nanos: Option<u64>) {
        let permit = permit_for(reason).map(|permit| &self.control.scheduling.permits[permit as usize]);
        if permit.is_some_and(|permit| permit.take()) {
            return;
        }
        let timeout_nanos = timeout_nanos.filter(|&nanos| nanos <= LONGEST_TIMEOUT_NANOS);
        self.record_as(blocker == Blocker::Vm, || EventKind::Parked { reason, timeout_nanos });
        self.control.scheduling.parked.set(Some(Parked { reason, blocker, deadline: None }));
        let deadline = timeout_nanos.map(|nanos| self.vm.now() + nanos);
        self.vm.set_alarm(self.control, deadline);
        if matches!(blocker, Blocker::Notification(_) | Blocker::Synchronizer) {
            self.assume(Assumption::NoSpuriousWakeUp);
        }
        self.switch(SwitchReason::Parked, false);
        if !matches!(blocker, Blocker::Vm | Blocker::Entering(_)) && deadline.is_some_and(|it| it <= self.vm.now()) {
            self.steering().inspect(|steering| steering.time_noticed());
        }
    }

    pub fn unpark(self, target: &ThreadControl, permit: Permit) {
        self.record(|| EventKind::Unparked { target: target.id });
        if target.scheduling.awaited_permit() == Some(permit) {
            self.vm.end_park(target);
        } else {
            target.scheduling.permits[permit as usize].set(true);
        }
    }

    /// Ends a park that has no permit.
    pub fn wake(self, target: &ThreadControl) {
        if let Some(blocker) = target.scheduling.blocker() {
            self.record_as(blocker == Blocker::Vm, || EventKind::Unparked { target: target.id });
            self.vm.end_park(target);
        }
    }

    /// Sets when one of the VM's periodic threads next wakes, if it is idle.
    pub fn set_alarm_of(self, target: ThreadId, deadline: Option<u64>) {
        let thread = self.vm.threads.get(target);
        let Some(parked) = thread.scheduling.parked.get().filter(|parked| parked.reason == ParkReason::Idle) else {
            return;
        };
        if let (None, Some(nanos)) = (parked.deadline, deadline) {
            self.record_as(true, || EventKind::AlarmSet { target, nanos });
        }
        self.vm.set_alarm(thread, deadline);
    }

    /// `Thread.interrupt`, whose Java half has set the flag.
    pub fn interrupt(self, target: &ThreadControl) {
        self.record(|| EventKind::Interrupted { target: target.id });
        match target.scheduling.blocker() {
            Some(Blocker::Notification(_) | Blocker::Synchronizer | Blocker::Time) => self.wake(target),
            _ => target.scheduling.permits[Permit::LockSupport as usize].set(true),
        }
    }
}

impl Vm {
    /// Sets or clears the time at which a parked thread wakes by itself.
    fn set_alarm(&self, thread: &ThreadControl, deadline: Option<u64>) {
        let Some(parked) = thread.scheduling.parked.get() else { return };
        thread.scheduling.parked.set(Some(Parked { deadline, ..parked }));
        if let Some(earlier) = parked.deadline {
            self.scheduler.timers.borrow_mut().remove(&(earlier, thread.id));
        }
        if let Some(deadline) = deadline {
            self.scheduler.timers.borrow_mut().insert((deadline, thread.id));
            self.shorten_slice(deadline.saturating_sub(self.now()) / NANOS_PER_TICK);
        }
    }

    pub(super) fn start_idle(&self, thread: &ThreadControl) {
        debug_assert!(thread.kind == ThreadKind::System);
        let reason = ParkReason::Idle;
        self.emit(thread.id, true, || EventKind::Parked { reason, timeout_nanos: None });
        thread.scheduling.parked.set(Some(Parked { reason, blocker: Blocker::Vm, deadline: None }));
    }

    /// Has a thread's timeout come now. The clock moves on to it, unless it is only a period of the VM's own.
    pub(super) fn wake_early(&self, thread: &ThreadControl) {
        let Some(Parked { reason, deadline: Some(deadline), .. }) = thread.scheduling.parked.get() else { return };
        if reason == ParkReason::Idle {
            thread.scheduling.early_wakes.update(|count| count.saturating_add(1));
        } else {
            let skipped = deadline.saturating_sub(self.now());
            self.scheduler.slice_end.update(|now| now.max(deadline));
            self.steering().inspect(|steering| steering.clock_skipped(self, skipped));
        }
        self.end_park(thread);
    }

    pub(super) fn end_park(&self, thread: &ThreadControl) {
        self.set_alarm(thread, None);
        thread.scheduling.parked.set(None);
        self.make_ready(thread);
    }
}
