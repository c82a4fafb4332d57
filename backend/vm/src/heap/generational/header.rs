//! All that the collector knows of an object's layout: its size, its references, and what its header can hold.

use hotglass_trace::heap::{NEXT_PROMOTED_MASK, PROMOTED_TAG, SPOOLED_BIT};
use hotglass_trace::mark_word::{self, CLASS_MASK, MARKED_TAG, SELF_FORWARDED_BIT, TAG_MASK, UNLOCKED_TAG};
use hotglass_trace::word::Word;

use crate::heap::generational::Gc;
use crate::memory::Address;
use crate::oops::{Oop, Shape};

/// Stands for a forwarding address while the worker that won the race is still promoting the object.
pub const CLAIMED: Address = Address(0x4);
/// CMS's bit, which no unlocked header has. The bits above it hold a free chunk's size.
const FREE_CHUNK: u64 = 0x80 | UNLOCKED_TAG;
const FREE_CHUNK_MASK: u64 = 0x87;
const FREE_SIZE_SHIFT: u32 = 8;

/// What the first word of a block in the old generation says that it is.
pub enum Block {
    Free { size: u64 },
    Object(Oop),
}

/// The header of an original whose copy is at `copy`.
#[inline(always)]
pub fn forwarding(copy: Address) -> Word {
    Word(copy.0 | MARKED_TAG)
}

/// The header of the last object on a promotion list. It keeps the class, if its `prototype` has one.
pub fn promoted(prototype: Word, spooled: bool) -> Word {
    Word(prototype.0 & CLASS_MASK | PROMOTED_TAG | if spooled { SPOOLED_BIT } else { 0 })
}

/// For an object of the old generation.
pub fn is_promoted(mark: Word) -> bool {
    mark.0 & TAG_MASK == PROMOTED_TAG
}

pub fn is_spooled(mark: Word) -> bool {
    mark.0 & SPOOLED_BIT != 0
}

pub fn with_next_promoted(mark: Word, next: Oop) -> Word {
    Word(mark.0 | next.bits())
}

pub fn next_promoted(mark: Word) -> Option<Oop> {
    Oop::from_bits(mark.0 & NEXT_PROMOTED_MASK)
}

pub fn free_chunk(size: u64) -> Word {
    Word(size << FREE_SIZE_SHIFT | FREE_CHUNK)
}

impl Gc<'_> {
    /// For an object of the young generation.
    #[inline(always)]
    pub(super) fn forwardee(self, object: Oop) -> Option<Address> {
        let mark = self.universe.header(object);
        if mark.0 & TAG_MASK == MARKED_TAG {
            // A claim is not a real address, and has the bit that is tested below.
            return Some(mark_word::pointer(mark).into());
        }
        (mark.0 & SELF_FORWARDED_BIT != 0 && self.universe.mark_layout.is_lightweight()).then(|| object.address())
    }

    /// Since JDK 24 one bit says so, and the header keeps what else it has, which may be the class.
    pub(super) fn self_forwarding(self, object: Oop, mark: Word) -> Word {
        if self.universe.mark_layout.is_lightweight() {
            Word(mark.0 | SELF_FORWARDED_BIT)
        } else {
            forwarding(object.address())
        }
    }

    /// Whether the header holds more than an age, so that the class's prototype cannot replace it.
    #[inline]
    pub(super) fn must_be_preserved(self, mark: Word, prototype: Word) -> bool {
        self.universe.mark_layout.with_age(mark, 0) != prototype
    }

    /// Whether the class word names a class that can have instances. Only the verifier has reason to doubt it.
    pub(super) fn has_valid_klass(self, object: Oop) -> bool {
        let klass = self.metaspace().loaded_klass(self.memory().klass_id(object));
        klass.is_some_and(|klass| klass.is_instantiable() || matches!(klass.shape, Shape::Array { .. }))
    }

    pub(super) fn block_at(self, start: Address) -> Block {
        match self.memory().read::<u64>(start) {
            word if word & FREE_CHUNK_MASK == FREE_CHUNK => Block::Free { size: word >> FREE_SIZE_SHIFT },
            _ => Block::Object(Oop::at(start)),
        }
    }
}
