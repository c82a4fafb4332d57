//! Giving an object a monitor. Any thread can do it, also while another holds the lock.

use hotglass_trace::event::{InflationCause, MonitorCause, MonitorField};
use hotglass_trace::mark_word::owner::ANONYMOUS;
use hotglass_trace::mark_word::{HeaderState, INFLATING, UNLOCKED_TAG, with_tag};
use hotglass_trace::word::Word;

use super::{Locker, Monitor};
use crate::oops::Oop;
use crate::threads::LockRecord;

impl Locker<'_> {
    /// The object's monitor, made now if it has none. With the monitor table, the caller holds the lock.
    pub(super) fn inflate(self, object: Oop, cause: InflationCause) -> Monitor {
        if self.universe.has_monitor_table() {
            return self.inflate_in_table(object, cause).0;
        }
        loop {
            let found = self.stable_mark(object);
            if let Some(monitor) = Monitor::of(found) {
                return monitor;
            }
            self.observe(object);
            let monitor = self.allocate_monitor(object, cause);
            let published = match self.universe.mark_layout.state(found) {
                HeaderState::StackLocked => self.publish_over_stack_lock(object, monitor, found, cause),
                HeaderState::FastLocked => self.publish_over_fast_lock(object, monitor, found, cause),
                _ => self.publish_over_unlocked(object, monitor, found, cause),
            };
            if published {
                self.schedule_deflation();
                return monitor;
            }
            self.free_monitors(&[monitor], false);
        }
    }

    fn publish_over_unlocked(self, object: Oop, monitor: Monitor, found: Word, cause: InflationCause) -> bool {
        self.monitor_word(monitor, MonitorField::Header).store(found, MonitorCause::Inflation);
        self.mark(object).compare_and_swap(found, monitor.as_mark(), cause.into()).is_ok()
    }

    fn publish_over_stack_lock(self, object: Oop, monitor: Monitor, found: Word, cause: InflationCause) -> bool {
        // With the header zero, the holder's unlock fails, so its lock record stays valid while it is read.
        if self.mark(object).compare_and_swap(found, INFLATING, cause.into()).is_err() {
            return false;
        }
        let displaced = LockRecord(found.into()).displaced(self.memory());
        self.monitor_word(monitor, MonitorField::Header).store(displaced, MonitorCause::Inflation);
        self.monitor_word(monitor, MonitorField::Owner).store(found, MonitorCause::Inflation);
        self.mark(object).store(monitor.as_mark(), cause.into());
        true
    }

    /// The header names no holder, and its lock stack is not for others to touch. So the owner is anonymous.
    fn publish_over_fast_lock(self, object: Oop, monitor: Monitor, found: Word, cause: InflationCause) -> bool {
        let is_mine = self.lock_stack().contains(object);
        let word = |field| self.monitor_word(monitor, field);
        word(MonitorField::Header).write(Word(0), with_tag(found, UNLOCKED_TAG), MonitorCause::Inflation);
        word(MonitorField::Owner).write(
            Word(0),
            if is_mine { self.as_owner() } else { ANONYMOUS },
            MonitorCause::Inflation,
        );
        let is_published = self.mark(object).compare_and_swap(found, monitor.as_mark(), cause.into()).is_ok();
        if is_published && is_mine {
            self.move_entries_into(monitor, MonitorCause::Inflation);
        }
        is_published
    }

    /// The header, once no inflation is under way.
    pub fn stable_mark(self, object: Oop) -> Word {
        loop {
            match self.mark(object).load() {
                INFLATING if !self.universe.mark_layout.is_lightweight() => self.thread.spin_yield(),
                mark => return mark,
            }
        }
    }
}
