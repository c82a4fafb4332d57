//! The two words that a frame sets aside for each lock it holds (HotSpot's BasicObjectLock, or "box").

use hotglass_trace::event::{EventKind, Site};
use hotglass_trace::word::Word;

use crate::memory::{Address, Memory};
use crate::oops::Oop;
use crate::runtime::{Thread, ThreadControl, Vm};

/// The first word is the displaced header, which is never cleared; the second is the object, or null when free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LockRecord(pub Address);

impl LockRecord {
    pub const SIZE: i32 = 16;
    pub const OBJECT_OFFSET: i32 = 8;

    #[inline]
    pub fn object_slot(self) -> Address {
        self.0.offset(Self::OBJECT_OFFSET)
    }

    #[inline]
    pub fn object(self, memory: &Memory) -> Option<Oop> {
        memory.oop_at(self.object_slot())
    }

    /// The object of a record that is in use. As the record is a root, this is right after a safepoint too.
    #[inline]
    pub fn locked(self, memory: &Memory) -> Oop {
        self.object(memory).expect("the lock record is in use")
    }

    #[inline]
    pub fn displaced(self, memory: &Memory) -> Word {
        memory.word_at(self.0)
    }

    #[inline]
    pub fn set_displaced(self, thread: Thread, displaced: Word, site: Site) {
        thread.memory().write(self.0, displaced.0);
        self.record_write(thread, site);
    }

    #[inline]
    pub fn record_write(self, thread: Thread, site: Site) {
        let memory = thread.memory();
        thread.record_about(self.locked(memory), |object| EventKind::LockRecordWritten {
            object,
            record: self.0.into(),
            displaced: self.displaced(memory),
            site,
        });
    }
}

impl ThreadControl {
    /// A lock record at the very top of the stack, above all frames.
    pub fn frameless_lock_record(&self) -> LockRecord {
        LockRecord(self.stack.end.offset(-LockRecord::SIZE))
    }
}

impl Vm {
    /// Oldest first.
    pub fn lock_records_in_use(&self, thread: &ThreadControl) -> Vec<LockRecord> {
        let in_frames = self.frames(thread).flat_map(|frame| frame.lock_records().rev());
        let all = in_frames.chain([thread.frameless_lock_record()]);
        let mut records: Vec<LockRecord> = all.filter(|record| record.object(&self.memory).is_some()).collect();
        records.reverse();
        records
    }
}
