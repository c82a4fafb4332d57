//! Releasing a monitor, and choosing whom to wake.

use hotglass_trace::defect::Defect;
use hotglass_trace::event::{MonitorCause, MonitorField, Queue};
use hotglass_trace::word::Word;

use super::queues::has_responsible;
use super::{Locker, Monitor};
use crate::scheduler::Permit;

impl Locker<'_> {
    pub(super) fn exit_monitor(self, monitor: Monitor, cause: MonitorCause) {
        let word = |field| self.monitor_word(monitor, field);
        let (owner, successor) = (word(MonitorField::Owner), word(MonitorField::Successor));
        if !self.claim(monitor, owner.load()) {
            return self.report_foreign_exit(monitor);
        }
        if word(MonitorField::Recursions).peek() != Word(0) {
            word(MonitorField::Recursions).add(-1, cause);
            return;
        }
        if has_responsible(self.universe) {
            word(MonitorField::Responsible).store(Word(0), cause);
        }

        // Releasing first and looking afterwards is quickest when nobody needs waking, which is the usual case.
        let wakee = loop {
            owner.store(Word(0), cause);
            // Without it, a thread that is just queueing could still see the owner, while this one sees nobody to wake.
            if self.universe.settings.defect != Some(Defect::NoUnlockFence) {
                self.thread.fence_inside_lock();
            }
            if successor.load() != Word(0) || !monitor.has_entrants(self.universe) {
                return;
            }
            // Only the owner may pick from the queues. If a newcomer got in, the duty is now its own.
            if owner.compare_and_swap(Word(0), self.as_owner(), MonitorCause::Retake).is_err() {
                return;
            }
            self.thread.switch_point();
            if monitor.head(self.universe, Queue::EntryList).is_none()
                && monitor.head(self.universe, Queue::Cxq).is_some()
            {
                self.drain_cxq(monitor);
            }
            if let Some(wakee) = monitor.next_to_wake(self.universe) {
                break wakee;
            }
        };
        successor.store(wakee.carrier.as_owner(self.memory()), cause);
        owner.store(Word(0), cause);
        self.thread.switch_point();
        self.thread.unpark(wakee, Permit::Monitor);
    }

    fn report_foreign_exit(self, monitor: Monitor) {
        let object = self.thread.recorder.describe_object(monitor.object(self.memory()));
        let name = self.thread.name.borrow().clone();
        self.lock_invariant_broken(format!("\"{name}\" released the monitor of {object} without owning it"));
    }
}
