//! The only way that the lock protocols touch a word which other threads can see. Each access is a point where the
//! scheduler may switch, and each write is recorded with the values that were in memory.

use hotglass_trace::event::{EventKind, MarkCause, MonitorCause, MonitorField, Site};
use hotglass_trace::word::Word;

use super::{Locker, Monitor, field_offset};
use crate::memory::Address;
use crate::oops::Oop;

#[derive(Clone, Copy)]
pub struct SharedWord<'a, S> {
    locker: Locker<'a>,
    subject: S,
    site: Site,
}

/// What a shared word is, and so how a write to it is told.
pub trait Subject: Copy {
    type Cause: Copy;

    fn address(self) -> Address;
    fn switch_point(self, locker: Locker) {
        locker.thread.switch_point();
    }
    fn record_write(self, locker: Locker, before: Word, after: Word, cause: Self::Cause, site: Site);
    fn record_failure(self, _locker: Locker, _expected: Word, _found: Word, _cause: Self::Cause, _site: Site) {}
}

impl<'a> Locker<'a> {
    #[inline]
    pub fn mark(self, object: Oop) -> SharedWord<'a, Oop> {
        SharedWord { locker: self, subject: object, site: Site::Runtime }
    }

    #[inline]
    pub fn monitor_word(self, monitor: Monitor, field: MonitorField) -> SharedWord<'a, (Monitor, MonitorField)> {
        SharedWord { locker: self, subject: (monitor, field), site: Site::Runtime }
    }
}

impl<S: Subject> SharedWord<'_, S> {
    #[inline]
    pub fn at(self, site: Site) -> Self {
        Self { site, ..self }
    }

    #[inline]
    pub fn load(self) -> Word {
        self.subject.switch_point(self.locker);
        self.peek()
    }

    /// Reads without letting another thread in, for a word that only this thread can be writing.
    #[inline]
    pub fn peek(self) -> Word {
        self.locker.memory().word_at(self.subject.address())
    }

    #[inline]
    pub fn store(self, value: Word, cause: S::Cause) {
        let before = self.load();
        self.write(before, value, cause);
    }

    /// On failure, gives what it found.
    #[inline]
    pub fn compare_and_swap(self, expected: Word, value: Word, cause: S::Cause) -> Result<(), Word> {
        let found = self.load();
        if found != expected {
            self.subject.record_failure(self.locker, expected, found, cause, self.site);
            return Err(found);
        }
        self.write(found, value, cause);
        Ok(())
    }

    /// Adds atomically, and gives the sum.
    pub fn add(self, amount: i64, cause: S::Cause) -> i64 {
        let before = self.load();
        let sum = before.0 as i64 + amount;
        self.write(before, Word(sum as u64), cause);
        sum
    }

    /// Writes in the same step as the read that gave `before`.
    #[inline]
    pub fn write(self, before: Word, after: Word, cause: S::Cause) {
        self.locker.memory().write(self.subject.address(), after.0);
        self.written(before, cause);
    }

    /// Records a write that has just been made, here or by generated code.
    #[inline]
    pub fn written(self, before: Word, cause: S::Cause) {
        let after = self.peek();
        if after != before {
            self.subject.record_write(self.locker, before, after, cause, self.site);
        }
    }

    /// Records a compare-and-swap that has just failed in generated code.
    pub fn not_swapped(self, expected: Word, cause: S::Cause) {
        self.subject.record_failure(self.locker, expected, self.peek(), cause, self.site);
    }
}

impl Subject for Oop {
    type Cause = MarkCause;

    #[inline]
    fn address(self) -> Address {
        Oop::address(self)
    }

    #[inline]
    fn switch_point(self, locker: Locker) {
        locker.thread.header_switch_point(self);
    }

    #[inline]
    fn record_write(self, locker: Locker, before: Word, after: Word, cause: MarkCause, site: Site) {
        locker.thread.record_about(self, |object| EventKind::MarkChanged { object, before, after, cause, site });
    }

    fn record_failure(self, locker: Locker, expected: Word, found: Word, cause: MarkCause, site: Site) {
        locker.thread.record_about(self, |object| EventKind::MarkCasFailed { object, expected, found, cause, site });
    }
}

impl Subject for (Monitor, MonitorField) {
    type Cause = MonitorCause;

    #[inline]
    fn address(self) -> Address {
        self.0.0.offset(field_offset(self.1))
    }

    fn record_write(self, locker: Locker, before: Word, after: Word, cause: MonitorCause, site: Site) {
        locker.record_monitor(self.0, |monitor| EventKind::MonitorChanged {
            monitor,
            field: self.1,
            before,
            after,
            cause,
            site,
        });
    }
}
