//! `Object.wait`, `notify` and `notifyAll`.

use hotglass_search::Assumption;
use hotglass_trace::event::{
    EventKind, InflationCause, MonitorCause, MonitorField, ParkReason, Queue, QueueCause, ThreadState, WaitEnd,
};
use hotglass_trace::jvmti::JvmtiEvent;
use hotglass_trace::word::Word;

use super::Monitor;
use crate::oops::Oop;
use crate::runtime::{JavaResult, Thread};
use crate::scheduler::Blocker;

impl Thread<'_> {
    /// A safepoint.
    pub fn wait(self, object: Oop, timeout_nanos: Option<u64>) -> JavaResult<()> {
        let object = self.without_bias(object);
        let monitor = self.owned_monitor(object, InflationCause::Wait)?;
        let interrupted = || Err(self.throw("java/lang/InterruptedException", ""));
        self.post_about_monitor(JvmtiEvent::MonitorWait, monitor);
        if self.take_interrupt() {
            self.post_about_monitor(JvmtiEvent::MonitorWaited, monitor);
            return interrupted();
        }
        self.record_about(object, |object| EventKind::WaitStarted { object, timeout_nanos });
        let word = |field| self.monitor_word(monitor, field);
        let state = if timeout_nanos.is_some() { ThreadState::TimedWaiting } else { ThreadState::Waiting };
        self.set_state(self.control, state, Some(object));
        self.requeue(monitor, self.control, None, Some(Queue::WaitSet), QueueCause::Wait);
        word(MonitorField::Waiters).add(1, MonitorCause::Wait);
        let recursions = word(MonitorField::Recursions).peek();
        word(MonitorField::Recursions).store(Word(0), MonitorCause::Wait);
        self.begin_waiting(monitor);
        self.exit_monitor(monitor, MonitorCause::Wait);

        let end = self.await_notification(monitor, timeout_nanos);
        self.post_about_monitor(JvmtiEvent::MonitorWaited, monitor);
        if end == WaitEnd::Notified {
            self.contend(monitor);
        } else {
            self.requeue(monitor, self.control, Some(Queue::WaitSet), None, QueueCause::WaitCancelled);
            let entered = self.enter_monitor(monitor);
            assert!(entered, "a monitor with a waiter is not deflated");
        }
        self.end_waiting(monitor);
        self.set_state(self.control, ThreadState::Runnable, None);
        word(MonitorField::Recursions).store(recursions, MonitorCause::Wait);
        word(MonitorField::Waiters).add(-1, MonitorCause::Wait);

        // A notification must not be lost to an interrupt, so a notified thread returns with its flag still set.
        let end = if end != WaitEnd::Notified && self.take_interrupt() { WaitEnd::Interrupted } else { end };
        self.record_about(monitor.object(self.memory()), |object| EventKind::WaitEnded { object, end });
        if end == WaitEnd::Interrupted { interrupted() } else { Ok(()) }
    }

    fn await_notification(self, monitor: Monitor, timeout_nanos: Option<u64>) -> WaitEnd {
        let deadline = timeout_nanos.map(|nanos| self.vm.now().saturating_add(nanos));
        loop {
            let remaining = deadline.map(|deadline| deadline.saturating_sub(self.vm.now()));
            if monitor.queue_of(self.vm, self.control) != Some(Queue::WaitSet) {
                return WaitEnd::Notified;
            } else if self.is_interrupted() {
                return WaitEnd::Interrupted;
            } else if remaining == Some(0) {
                return WaitEnd::TimedOut;
            }
            self.park(ParkReason::ObjectWait, Blocker::Notification(monitor), remaining);
        }
    }

    /// Moves waiters to where an exit will find them, and wakes nobody. A safepoint.
    pub fn notify(self, object: Oop, all: bool) -> JavaResult<()> {
        let object = self.without_bias(object);
        if self.holds_without_monitor(object, self.stable_mark(object)) {
            // Waiting would have inflated the lock, so there is no waiter.
            self.record_about(object, |object| EventKind::Notified { object, all, waiters: 0 });
            return Ok(());
        }
        let monitor = self.owned_monitor(object, InflationCause::Notify)?;
        self.switch_point();
        if !all && monitor.queued(self.vm, Queue::WaitSet).nth(1).is_some() {
            self.assume(Assumption::NotifyOrder);
        }
        let waiters: Vec<_> = monitor.queued(self.vm, Queue::WaitSet).take(if all { usize::MAX } else { 1 }).collect();
        self.record_about(object, |object| EventKind::Notified { object, all, waiters: waiters.len() as u32 });
        for waiter in waiters {
            let queue = monitor.queue_for_notified(self.vm, all);
            self.requeue(monitor, waiter, Some(Queue::WaitSet), Some(queue), QueueCause::Notify);
            waiter.scheduling.change_blocker(Blocker::Entering(monitor));
            self.set_state(waiter, ThreadState::Blocked, Some(object));
        }
        Ok(())
    }

    /// Stack locking inflates first and asks afterwards, so even a call without the lock leaves a monitor behind.
    fn owned_monitor(self, object: Oop, cause: InflationCause) -> JavaResult<Monitor> {
        if !self.vm.mark_layout.is_lightweight() || self.holds_lock(object) {
            let monitor = self.inflate(object, cause);
            if self.claim(monitor, self.monitor_word(monitor, MonitorField::Owner).load()) {
                return Ok(monitor);
            }
        }
        Err(self.throw("java/lang/IllegalMonitorStateException", "current thread is not owner"))
    }
}
