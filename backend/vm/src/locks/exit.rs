//! Releasing a monitor, and choosing whom to wake.

use hotglass_trace::event::{MonitorCause, MonitorField, Queue};
use hotglass_trace::word::Word;

use super::Monitor;
use crate::runtime::Thread;
use crate::scheduler::Permit;

impl Thread<'_> {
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
        if self.vm.has_responsible() {
            word(MonitorField::Responsible).store(Word(0), cause);
        }

        // Releasing first and looking afterwards is quickest when nobody needs waking, which is the usual case.
        let wakee = loop {
            owner.store(Word(0), cause);
            if successor.load() != Word(0) || !monitor.has_entrants(self.vm) {
                return;
            }
            // Only the owner may pick from the queues. If a newcomer got in, the duty is now its own.
            if owner.compare_and_swap(Word(0), self.as_owner(), MonitorCause::Retake).is_err() {
                return;
            }
            self.switch_point();
            if monitor.head(self.vm, Queue::EntryList).is_none() && monitor.head(self.vm, Queue::Cxq).is_some() {
                self.drain_cxq(monitor);
            }
            if let Some(wakee) = monitor.next_to_wake(self.vm) {
                break wakee;
            }
        };
        successor.store(wakee.as_owner(self.memory()), cause);
        owner.store(Word(0), cause);
        self.switch_point();
        self.unpark(wakee, Permit::Monitor);
    }

    fn report_foreign_exit(self, monitor: Monitor) {
        let object = self.vm.describe_object(monitor.object(self.memory()));
        let name = self.control.name.borrow().clone();
        self.lock_invariant_broken(format!("\"{name}\" released the monitor of {object} without owning it"));
    }
}
