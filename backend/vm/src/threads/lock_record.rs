//! The two words that a frame sets aside for each lock it holds (HotSpot's BasicObjectLock, or "box").

use hotglass_trace::word::Word;

use crate::memory::{Address, Memory};
use crate::oops::Oop;

/// The first word is the displaced header, which is never cleared; the second is the object, or null when free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LockRecord(pub Address);

impl LockRecord {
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
}
