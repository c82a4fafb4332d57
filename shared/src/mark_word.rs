//! The first word of every object, and how a profile divides its bits.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::word::Word;

pub const TAG_MASK: u64 = 0b11;
pub const LOCKED_TAG: u64 = 0b00;
pub const UNLOCKED_TAG: u64 = 0b01;
pub const MONITOR_TAG: u64 = 0b10;
pub const MARKED_TAG: u64 = 0b11;

/// The header of a new object.
pub const PROTOTYPE: Word = Word(UNLOCKED_TAG);
/// In a header: some thread is moving a stack lock into a monitor.
pub const INFLATING: Word = Word(0);
/// In a lock record: the lock was already held, so leaving does nothing.
pub const RECURSIVE_MARK: Word = Word(0);
/// In a lock record: a monitor is used, and the entry is not a recursive stack lock.
pub const UNUSED_MARK: Word = Word(MARKED_TAG);
/// In a monitor's owner field: the deflater has claimed it.
pub const DEFLATER_MARKER: Word = Word(u64::MAX);

const AGE_SHIFT: u32 = 3;
const AGE_BITS: u32 = 4;
const HASH_BITS: u32 = 31;

/// Where a profile keeps the fields that moved between JDKs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MarkLayout {
    pub(crate) hash_shift: u32,
}

/// What a header says about its object's lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum HeaderState {
    Unlocked,
    StackLocked,
    Inflating,
    Inflated,
    /// Only during a collection.
    Marked,
}

/// A run of bits with one meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct BitField {
    pub meaning: FieldMeaning,
    pub low_bit: u32,
    pub width: u32,
    /// The bits, shifted down. For an address: the address.
    pub value: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum FieldMeaning {
    Unused,
    #[strum(to_string = "identity hash")]
    Hash,
    Age,
    Bias,
    Tag,
    #[strum(to_string = "lock record address")]
    LockRecord,
    #[strum(to_string = "monitor address")]
    Monitor,
    #[strum(to_string = "forwarding address")]
    Forwarding,
    #[strum(to_string = "all zero")]
    Inflating,
    #[strum(to_string = "next promoted object")]
    NextPromoted,
    Spooled,
}

impl MarkLayout {
    pub fn state(self, mark: Word) -> HeaderState {
        match mark.0 & TAG_MASK {
            LOCKED_TAG if mark == INFLATING => HeaderState::Inflating,
            LOCKED_TAG => HeaderState::StackLocked,
            UNLOCKED_TAG => HeaderState::Unlocked,
            MONITOR_TAG => HeaderState::Inflated,
            _ => HeaderState::Marked,
        }
    }

    /// The identity hash in an unlocked or displaced header; 0 means none yet.
    pub fn hash(self, mark: Word) -> u32 {
        bits(mark, self.hash_shift, HASH_BITS) as u32
    }

    pub fn with_hash(self, mark: Word, hash: u32) -> Word {
        with_bits(mark, self.hash_shift, HASH_BITS, hash.into())
    }

    /// The collections survived, in an unlocked or displaced header.
    pub fn age(self, mark: Word) -> u8 {
        bits(mark, AGE_SHIFT, AGE_BITS) as u8
    }

    pub fn with_age(self, mark: Word, age: u8) -> Word {
        with_bits(mark, AGE_SHIFT, AGE_BITS, age.into())
    }

    /// All 64 bits, highest first.
    pub fn fields(self, mark: Word) -> Vec<BitField> {
        let field =
            |meaning, low_bit, width| BitField { meaning, low_bit, width, value: Word(bits(mark, low_bit, width)) };
        let tag = field(FieldMeaning::Tag, 0, 2);
        let meaning = match self.state(mark) {
            HeaderState::Unlocked => {
                let (age_end, hash_end) = (AGE_SHIFT + AGE_BITS, self.hash_shift + HASH_BITS);
                return vec![
                    field(FieldMeaning::Unused, hash_end, 64 - hash_end),
                    field(FieldMeaning::Hash, self.hash_shift, HASH_BITS),
                    field(FieldMeaning::Unused, age_end, self.hash_shift - age_end),
                    field(FieldMeaning::Age, AGE_SHIFT, AGE_BITS),
                    field(FieldMeaning::Bias, 2, 1),
                    tag,
                ];
            }
            HeaderState::StackLocked => FieldMeaning::LockRecord,
            HeaderState::Inflating => FieldMeaning::Inflating,
            HeaderState::Inflated => FieldMeaning::Monitor,
            HeaderState::Marked => FieldMeaning::Forwarding,
        };
        vec![BitField { meaning, low_bit: 2, width: 62, value: pointer(mark) }, tag]
    }
}

/// The address in a header that points to a lock record, a monitor or a copy.
pub fn pointer(mark: Word) -> Word {
    Word(mark.0 & !TAG_MASK)
}

fn bits(mark: Word, shift: u32, width: u32) -> u64 {
    (mark.0 >> shift) & ((1 << width) - 1)
}

fn with_bits(mark: Word, shift: u32, width: u32, value: u64) -> Word {
    let mask = ((1 << width) - 1) << shift;
    Word((mark.0 & !mask) | ((value << shift) & mask))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::Profile;

    #[test]
    fn a_hash_sits_where_jdk17_puts_it() {
        let layout = Profile::Jdk17.mark_layout();
        let mark = layout.with_hash(PROTOTYPE, 0x14dad5dc);
        assert_eq!(mark, Word(0x14dad5dc01));
        assert_eq!((layout.hash(mark), layout.state(mark)), (0x14dad5dc, HeaderState::Unlocked));
    }

    #[test]
    fn fields_cover_every_bit_once() {
        for mark in [0, 0x14dad5dc09, 0x6_0001_3e80, 0x5_0000_0102, 0x7_0000_0013] {
            let mut next = 64;
            for field in Profile::Jdk17.mark_layout().fields(Word(mark)) {
                assert_eq!(field.low_bit + field.width, next);
                next = field.low_bit;
            }
            assert_eq!(next, 0);
        }
    }
}
