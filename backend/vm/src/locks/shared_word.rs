//! The only way that the lock protocols touch a word which other threads can see. Each access goes down the access
//! path, where the scheduler may switch, and each write is recorded with the values that were in memory.

use hotglass_trace::event::{EventKind, MarkCause, MonitorCause, MonitorField, Site};
use hotglass_trace::word::Word;

use super::{Locker, Monitor, field_offset};
use crate::memory::Address;
use crate::oops::Oop;
use crate::scheduler::{Access, AccessKind, MemoryOrder, Place};

#[derive(Clone, Copy)]
pub struct SharedWord<'a, S> {
    locker: Locker<'a>,
    subject: S,
    site: Site,
}

/// What a shared word is, and so how a write to it is told.
pub trait Subject: Copy {
    type Cause: Copy;

    fn place(self) -> Place;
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
        let (access, value) = self.begin(AccessKind::Read, MemoryOrder::Volatile);
        self.locker.thread.accessed(access, Some(value.0));
        value
    }

    /// Reads without letting another thread in, for a word that only this thread can be writing.
    #[inline]
    pub fn peek(self) -> Word {
        self.locker.memory().word_at(self.address())
    }

    #[inline]
    pub fn store(self, value: Word, cause: S::Cause) {
        let (access, before) = self.begin(AccessKind::Write, MemoryOrder::Release);
        self.finish(access, before, value, cause);
    }

    /// On failure, gives what it found.
    #[inline]
    pub fn compare_and_swap(self, expected: Word, value: Word, cause: S::Cause) -> Result<(), Word> {
        let (access, found) = self.begin(AccessKind::ReadModifyWrite, MemoryOrder::Volatile);
        if found != expected {
            self.locker.thread.accessed(Access { kind: AccessKind::Read, ..access }, Some(found.0));
            self.subject.record_failure(self.locker, expected, found, cause, self.site);
            return Err(found);
        }
        self.finish(access, found, value, cause);
        Ok(())
    }

    /// Adds atomically, and gives the sum.
    pub fn add(self, amount: i64, cause: S::Cause) -> i64 {
        let (access, before) = self.begin(AccessKind::ReadModifyWrite, MemoryOrder::Volatile);
        let sum = before.0 as i64 + amount;
        self.finish(access, before, Word(sum as u64), cause);
        sum
    }

    /// Writes in the same step as the read that gave `before`.
    #[inline]
    pub fn write(self, before: Word, after: Word, cause: S::Cause) {
        self.finish(Access::plain(self.subject.place(), AccessKind::Write), before, after, cause);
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

    /// Lets another thread go first, and gives what the word then holds.
    #[inline(always)]
    fn begin(self, kind: AccessKind, ordering: MemoryOrder) -> (Access, Word) {
        (self.locker.thread.before_access(Access { place: self.subject.place(), kind, ordering }), self.peek())
    }

    #[inline(always)]
    fn finish(self, access: Access, before: Word, after: Word, cause: S::Cause) {
        self.locker.memory().write(self.address(), after.0);
        self.locker.thread.accessed(access, Some(after.0));
        self.written(before, cause);
    }

    #[inline(always)]
    fn address(self) -> Address {
        self.subject.place().bytes(self.locker.memory()).start
    }
}

impl Subject for Oop {
    type Cause = MarkCause;

    #[inline]
    fn place(self) -> Place {
        Place::Header(self)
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
    fn place(self) -> Place {
        Place::MonitorWord(self.0.0.offset(field_offset(self.1)))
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
