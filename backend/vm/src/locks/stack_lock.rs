//! Locking by swapping the header with a lock record: the interpreter's fast paths, and the runtime's slow paths
//! that every tier falls back on.

use hotglass_shared::event::{InflationCause, LockPath, MarkCause, MonitorCause, MonitorField, Site};
use hotglass_shared::mark_word::{HeaderState, RECURSIVE_MARK, UNLOCKED_TAG, UNUSED_MARK};
use hotglass_shared::word::Word;

use super::{LockRecord, Monitor};
use crate::memory::Address;
use crate::oops::Oop;
use crate::runtime::Thread;

/// `(mark - rsp) & RECURSION_MASK` is zero only for an aligned address less than a page above rsp.
pub const RECURSION_MASK: i32 = 7 - 4096;

impl Thread<'_> {
    /// The interpreter's `monitorenter`, with the stack pointer `sp`. Unlike compiled code, it leaves monitors to
    /// the runtime. A safepoint.
    pub fn lock(self, object: Oop, record: LockRecord, sp: Address, site: Site) {
        self.record_lock_request(object, record, site);
        self.memory().write(record.object_slot(), object.bits());
        let mark = self.mark(object).at(site);
        let unlocked = Word(mark.load().0 | UNLOCKED_TAG);
        record.set_displaced(self, unlocked, site);
        if let Err(found) = mark.compare_and_swap(unlocked, record.0.into(), MarkCause::StackLock) {
            let distance = Word(found.0.wrapping_sub(sp.0) & i64::from(RECURSION_MASK) as u64);
            record.set_displaced(self, distance, site);
            if distance != RECURSIVE_MARK {
                self.record_slow_path(object, false);
                self.slow_enter(record);
            }
        }
        self.record_lock_acquired(record);
    }

    /// The interpreter's `monitorexit`, and the runtime's when an exception leaves a frame.
    pub fn unlock(self, record: LockRecord, site: Site) {
        let object = record.locked(self.memory());
        self.record_unlock_request(record, site);
        let displaced = record.displaced(self.memory());
        let path = if displaced == RECURSIVE_MARK {
            LockPath::Recursive
        } else if self
            .mark(object)
            .at(site)
            .compare_and_swap(record.0.into(), displaced, MarkCause::StackUnlock)
            .is_ok()
        {
            LockPath::StackLock
        } else {
            self.record_slow_path(object, true);
            self.slow_exit(record)
        };
        self.memory().write(record.object_slot(), 0u64);
        self.record_lock_released(object, record, path);
    }

    /// Runs `body` holding `object`'s lock, in a thread that has no Java frame. `body` is given the object anew.
    pub fn synchronized(self, object: Oop, body: impl FnOnce(Oop)) {
        let record = self.control.frameless_lock_record();
        self.lock(object, record, record.0, Site::Runtime);
        body(record.locked(self.memory()));
        self.unlock(record, Site::Runtime);
    }

    /// Where compiled code goes when its inline lock ends with ZF=0. A safepoint.
    pub fn complete_locking(self, record: LockRecord) {
        self.record_slow_path(record.locked(self.memory()), false);
        if !self.quick_enter(record) {
            self.slow_enter(record);
        }
    }

    /// Where compiled code goes when its inline unlock ends with ZF=0.
    pub fn complete_unlocking(self, record: LockRecord) -> LockPath {
        self.record_slow_path(record.locked(self.memory()), true);
        self.slow_exit(record)
    }

    /// Takes an inflated lock if that needs no waiting.
    fn quick_enter(self, record: LockRecord) -> bool {
        let Some(monitor) = Monitor::of(self.mark(record.locked(self.memory())).load()) else { return false };
        let owner = self.monitor_word(monitor, MonitorField::Owner);
        let found = owner.load();
        if found == self.as_owner() {
            self.monitor_word(monitor, MonitorField::Recursions).add(1, MonitorCause::Enter);
            return true;
        }
        // Whatever the record holds must not be mistaken for a recursive stack lock when the time comes to unlock.
        record.set_displaced(self, UNUSED_MARK, Site::Runtime);
        found == Word(0) && owner.compare_and_swap(Word(0), self.as_owner(), MonitorCause::Enter).is_ok()
    }

    fn slow_enter(self, record: LockRecord) {
        let mark = self.mark(record.locked(self.memory()));
        let found = mark.load();
        if self.vm.mark_layout.state(found) == HeaderState::Unlocked {
            record.set_displaced(self, found, Site::Runtime);
            if mark.compare_and_swap(found, record.0.into(), MarkCause::StackLock).is_ok() {
                return;
            }
        } else if self.is_own_stack_lock(found) {
            return record.set_displaced(self, RECURSIVE_MARK, Site::Runtime);
        }
        if record.displaced(self.memory()) != UNUSED_MARK {
            record.set_displaced(self, UNUSED_MARK, Site::Runtime);
        }
        // Entering fails if the monitor is deflated first.
        while !self.enter_monitor(self.inflate(record.locked(self.memory()), InflationCause::MonitorEnter)) {}
    }

    fn slow_exit(self, record: LockRecord) -> LockPath {
        let object = record.locked(self.memory());
        let (mark, displaced) = (self.mark(object), record.displaced(self.memory()));
        if displaced == RECURSIVE_MARK {
            return LockPath::Recursive;
        }
        if mark.load() == record.0.into()
            && mark.compare_and_swap(record.0.into(), displaced, MarkCause::StackUnlock).is_ok()
        {
            return LockPath::StackLock;
        }
        self.exit_monitor(self.inflate(object, InflationCause::MonitorExit), MonitorCause::Exit);
        LockPath::Monitor
    }

    /// `Thread.holdsLock`.
    pub fn holds_lock(self, object: Oop) -> bool {
        let mark = self.stable_mark(object);
        let owns = |monitor: Monitor| monitor.owning_thread(self.vm).is_some_and(|owner| owner.id == self.control.id);
        self.is_own_stack_lock(mark) || Monitor::of(mark).is_some_and(owns)
    }

    pub(super) fn is_own_stack_lock(self, mark: Word) -> bool {
        self.vm.mark_layout.state(mark) == HeaderState::StackLocked && self.control.stack.contains(&mark.into())
    }

    pub(super) fn as_owner(self) -> Word {
        self.control.address.into()
    }
}

impl crate::runtime::ThreadControl {
    /// A lock record at the very top of the stack, above all frames.
    pub fn frameless_lock_record(&self) -> LockRecord {
        LockRecord(self.stack.end.offset(-LockRecord::SIZE))
    }
}
