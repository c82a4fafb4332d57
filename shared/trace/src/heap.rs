//! The facts about the heap that the VM and the viewer share.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::event::encoded;
use crate::mark_word::{BitField, CLASS_MASK, FieldMeaning, MARKED_TAG, TAG_MASK};
use crate::word::Word;

pub const CARD_SHIFT: u32 = 9;
/// The bytes of heap that one card stands for.
pub const CARD_SIZE: u64 = 1 << CARD_SHIFT;
/// The most that a header's four bits can count.
pub const MAX_AGE: u8 = 15;
/// In the header of an object on a promotion list.
pub const PROMOTED_TAG: u64 = MARKED_TAG;
/// In the same header: the object's own is in the spool.
pub const SPOOLED_BIT: u64 = 0b100;
/// In the same header: the address of the next, which leaves the class of a compact header alone.
pub const NEXT_PROMOTED_MASK: u64 = !(CLASS_MASK | SPOOLED_BIT | PROMOTED_TAG);
/// Into how many slices [`HeapUsage`] divides the old generation.
pub const OLD_SLICES: u64 = 64;
/// A trace has every object and card of a heap whose young generation is no larger than this.
pub const ITEMIZED_YOUNG_SIZE: u64 = 64 << 10;
/// And only until this many objects have been allocated.
pub const ITEMIZED_OBJECTS: u32 = 10_000;

encoded! {
    pub struct HeapLayout {
        pub eden: Region,
        pub survivors: [Region; 2],
        pub old: Region,
    }

    pub struct Region {
        pub start: Word,
        pub size: u64,
    }

    #[derive(strum::Display)]
    pub enum Space {
        #[strum(to_string = "eden")]
        Eden,
        #[strum(to_string = "survivor space {0}")]
        Survivor(u8),
        #[strum(to_string = "the old generation")]
        Old,
    }

    /// What one thread did in one phase of a young collection. Sizes are in bytes, and the rest count objects or cards.
    #[derive(Default)]
    pub struct Work {
        /// To to-space.
        pub copied: u64,
        pub copied_bytes: u64,
        pub promoted: u64,
        pub promoted_bytes: u64,
        pub stolen: u64,
        pub races_lost: u64,
        pub cards: u64,
        /// Objects on those cards that were marked as promoted.
        pub skipped: u64,
        /// The lengths of its promotion list and its spool at the end.
        pub listed: u64,
        pub spooled: u64,
    }

    /// The bytes in a survivor space, by the age of their objects.
    #[derive(Default)]
    pub struct AgeTable {
        pub bytes: [u64; MAX_AGE as usize + 1],
        /// How many the space should hold at most.
        pub desired: u64,
    }
}

/// The bytes in use in each space.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct HeapUsage {
    pub eden: u64,
    pub survivors: [u64; 2],
    /// Which survivor space is from-space.
    pub from: u8,
    pub old: u64,
    /// How far into the old generation its objects and holes reach.
    pub old_extent: u64,
    /// How many per cent of each slice of the old generation are in use.
    pub old_slices: Vec<u8>,
    pub dirty_cards: u32,
}

impl HeapLayout {
    pub fn space_of(&self, address: Word) -> Option<Space> {
        let spaces = [Space::Eden, Space::Survivor(0), Space::Survivor(1), Space::Old];
        spaces.into_iter().find(|&space| self.region(space).offset_of(address).is_some())
    }

    pub fn region(&self, space: Space) -> Region {
        match space {
            Space::Eden => self.eden,
            Space::Survivor(number) => self.survivors[usize::from(number) % 2],
            Space::Old => self.old,
        }
    }

    /// Counting from the start of the old generation.
    pub fn card_number(&self, address: Word) -> u64 {
        address.0.saturating_sub(self.old.start.0) / CARD_SIZE
    }
}

impl Region {
    pub fn offset_of(self, address: Word) -> Option<u64> {
        address.0.checked_sub(self.start.0).filter(|&offset| offset < self.size)
    }
}

impl HeapUsage {
    pub fn young(&self) -> u64 {
        self.survivors.iter().fold(self.eden, |sum, &used| sum.saturating_add(used))
    }
}

impl AgeTable {
    #[inline]
    pub fn add(&mut self, age: u8, size: u64) {
        self.bytes[usize::from(age)] += size;
    }

    pub fn merge(&mut self, other: &Self) {
        (0..).zip(other.bytes).for_each(|(age, size)| self.add(age, size));
    }

    /// The lowest age at which the survivors of that age or less exceed the desired size, or one past the highest.
    pub fn threshold(&self) -> u8 {
        let mut total = 0u64;
        let exceeds = |&age: &u8| {
            total = total.saturating_add(self.bytes[usize::from(age)]);
            total > self.desired
        };
        (1..=MAX_AGE).find(exceeds).unwrap_or(MAX_AGE + 1)
    }
}

/// All 64 bits of the header of an object on a promotion list, highest first.
pub fn promoted_fields(mark: Word) -> Vec<BitField> {
    let field = |meaning, low_bit, width, value| BitField { meaning, low_bit, width, value: Word(value) };
    // Only a compact header has any of the class's bits set: the heap lies far lower.
    let class_bits = if mark.0 & CLASS_MASK == 0 { 0 } else { CLASS_MASK.count_ones() };
    let fields = [
        field(FieldMeaning::Class, 64 - class_bits, class_bits, mark.0 >> CLASS_MASK.trailing_zeros()),
        field(FieldMeaning::NextPromoted, 3, 61 - class_bits, mark.0 & NEXT_PROMOTED_MASK),
        field(FieldMeaning::Spooled, 2, 1, u64::from(mark.0 & SPOOLED_BIT != 0)),
        field(FieldMeaning::Tag, 0, 2, mark.0 & TAG_MASK),
    ];
    fields.into_iter().filter(|field| field.width > 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_is_the_first_age_that_overfills_the_space() {
        let mut ages = AgeTable { desired: 100, ..AgeTable::default() };
        ages.add(1, 60);
        ages.add(3, 40);
        assert_eq!(ages.threshold(), 16);
        ages.add(4, 8);
        assert_eq!(ages.threshold(), 4);
        ages.add(1, 48);
        assert_eq!(ages.threshold(), 1);
    }
}
