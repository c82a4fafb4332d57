//! The first word of every object, and how a profile divides its bits.

pub mod bias;
mod fields;
pub mod owner;

use serde::{Deserialize, Serialize};
use strum::Display;

pub use self::fields::{BitField, FieldMeaning};
use crate::word::Word;

pub const TAG_MASK: u64 = 0b11;
pub const LOCKED_TAG: u64 = 0b00;
pub const UNLOCKED_TAG: u64 = 0b01;
pub const MONITOR_TAG: u64 = 0b10;
pub const MARKED_TAG: u64 = 0b11;
/// With lightweight locking: a collection could not move the object, and has left the rest of the header alone.
pub const SELF_FORWARDED_BIT: u64 = 0b100;
pub const AGE_MASK: u64 = ((1 << AGE_BITS) - 1) << AGE_SHIFT;
/// Where a compact header has the class.
pub const CLASS_MASK: u64 = u64::MAX << CLASS_SHIFT;

/// The header of a new object, its class and any bias aside.
pub const PROTOTYPE: Word = Word(UNLOCKED_TAG);
/// In a header: some thread is moving a stack lock into a monitor.
pub const INFLATING: Word = Word(0);
/// In a lock record: the lock was already held, so leaving does nothing.
pub const RECURSIVE_MARK: Word = Word(0);
/// In a lock record: a monitor is used, and the entry is not a recursive stack lock.
pub const UNUSED_MARK: Word = Word(MARKED_TAG);
/// In a monitor's owner field, up to JDK 21: the deflater has claimed it.
pub const DEFLATER_MARKER: Word = Word(u64::MAX);

pub const AGE_SHIFT: u32 = 3;
pub const AGE_BITS: u32 = 4;
const HASH_BITS: u32 = 31;
const CLASS_SHIFT: u32 = 42;

/// How the bits are divided, which follows from how objects are locked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkLayout {
    /// A lock replaces the header with the address of a lock record or a monitor. Bit 2 is for bias.
    Displaced,
    /// A lock changes only the tag, but a monitor's address still replaces the header.
    Lightweight,
    /// The class is in the header, so nothing ever replaces it, and monitors are found in a table.
    Compact,
    /// JDK 23, which no profile follows: lightweight locking, with the hash where it had always been.
    EarlyLightweight,
}

/// What a header says about its object's lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum HeaderState {
    Unlocked,
    StackLocked,
    Inflating,
    Inflated,
    /// Only during a collection.
    Marked,
    /// The first thread to lock it will get the bias.
    Biasable,
    /// It names a thread, which may or may not hold the lock.
    Biased,
    FastLocked,
}

impl MarkLayout {
    pub const ALL: [Self; 4] = [Self::Displaced, Self::EarlyLightweight, Self::Lightweight, Self::Compact];

    #[inline]
    pub fn is_lightweight(self) -> bool {
        self != Self::Displaced
    }

    #[inline]
    pub fn state(self, mark: Word) -> HeaderState {
        match (mark.0 & TAG_MASK, self.is_lightweight()) {
            (_, true) if mark.0 & SELF_FORWARDED_BIT != 0 => HeaderState::Marked,
            (LOCKED_TAG, true) => HeaderState::FastLocked,
            (LOCKED_TAG, _) if mark == INFLATING => HeaderState::Inflating,
            (LOCKED_TAG, _) => HeaderState::StackLocked,
            (UNLOCKED_TAG, _) if !bias::has_pattern(mark) => HeaderState::Unlocked,
            (UNLOCKED_TAG, _) if bias::thread(mark).is_none() => HeaderState::Biasable,
            (UNLOCKED_TAG, _) => HeaderState::Biased,
            (MONITOR_TAG, _) => HeaderState::Inflated,
            _ => HeaderState::Marked,
        }
    }

    /// Whether the header has its hash field: neither an address nor a bias has taken the place.
    #[inline]
    pub fn has_room_for_hash(self, mark: Word) -> bool {
        match self.state(mark) {
            HeaderState::Unlocked | HeaderState::FastLocked => true,
            HeaderState::Inflated => self == Self::Compact,
            _ => false,
        }
    }

    /// The identity hash in a header that has room for one, displaced or not; 0 means none yet.
    pub fn hash(self, mark: Word) -> u32 {
        bits(mark, self.hash_shift(), HASH_BITS) as u32
    }

    pub fn with_hash(self, mark: Word, hash: u32) -> Word {
        with_bits(mark, self.hash_shift(), HASH_BITS, hash.into())
    }

    /// The collections survived, in any header that is not an address.
    #[inline]
    pub fn age(self, mark: Word) -> u8 {
        bits(mark, AGE_SHIFT, AGE_BITS) as u8
    }

    #[inline]
    pub fn with_age(self, mark: Word, age: u8) -> Word {
        with_bits(mark, AGE_SHIFT, AGE_BITS, age.into())
    }

    pub fn hash_shift(self) -> u32 {
        if matches!(self, Self::Lightweight | Self::Compact) { 11 } else { 8 }
    }
}

/// The address in a header that points to a lock record, a monitor or a copy.
#[inline]
pub fn pointer(mark: Word) -> Word {
    with_tag(mark, 0)
}

#[inline]
pub fn with_tag(mark: Word, tag: u64) -> Word {
    Word(mark.0 & !TAG_MASK | tag)
}

#[inline]
/// The `width` bits of the word from `low_bit` up.
pub fn bits(mark: Word, shift: u32, width: u32) -> u64 {
    (mark.0 >> shift) & ((1 << width) - 1)
}

#[inline]
fn with_bits(mark: Word, shift: u32, width: u32, value: u64) -> Word {
    let mask = ((1 << width) - 1) << shift;
    Word((mark.0 & !mask) | ((value << shift) & mask))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::Profile;

    #[test]
    fn a_hash_sits_where_real_jdks_put_it() {
        for (profile, fresh, hash, hashed) in [
            (Profile::Jdk17, 1, 0x14dad5dc, 0x14dad5dc01),
            (Profile::Jdk25, 1, 0x7d4991ad, 0x3ea4c8d6801),
            (Profile::Jdk25Compact, 0x0104040000000001, 0x1b6d3586, 0x010404db69ac3001),
        ] {
            let layout = profile.mark_layout();
            let mark = layout.with_hash(Word(fresh), hash);
            assert_eq!(mark, Word(hashed));
            assert_eq!((layout.hash(mark), layout.state(mark)), (hash, HeaderState::Unlocked));
        }
    }

    #[test]
    fn one_pattern_reads_differently_by_profile() {
        let readings = |mark| [Profile::Jdk8, Profile::Jdk25].map(|profile| profile.mark_layout().state(Word(mark)));
        assert_eq!(readings(0), [HeaderState::Inflating, HeaderState::FastLocked]);
        assert_eq!(readings(0x105), [HeaderState::Biasable, HeaderState::Marked]);
        assert_eq!(readings(0x3000_0805), [HeaderState::Biased, HeaderState::Marked]);
    }
}
