//! A header under biased locking: a thread, an epoch, the age, and the pattern `101`.

use super::{AGE_MASK, PROTOTYPE};
use crate::word::Word;

pub const PATTERN: u64 = 0b101;
pub const PATTERN_MASK: u64 = 0b111;
pub const EPOCH_MASK: u64 = 0b11 << EPOCH_SHIFT;
/// What is left of a biased header without its thread.
pub const ANONYMOUS_MASK: u64 = EPOCH_MASK | AGE_MASK | PATTERN_MASK;
/// What a class gives its new instances at first.
pub const BIASABLE: Word = Word(PATTERN);

pub(super) const EPOCH_SHIFT: u32 = 8;
pub(super) const THREAD_SHIFT: u32 = 10;

#[inline]
pub fn has_pattern(mark: Word) -> bool {
    mark.0 & PATTERN_MASK == PATTERN
}

/// The address of the thread that has the bias.
#[inline]
pub fn thread(mark: Word) -> Option<Word> {
    Some(Word(mark.0 >> THREAD_SHIFT << THREAD_SHIFT)).filter(|thread| thread.0 != 0)
}

#[inline]
pub fn epoch(mark: Word) -> u8 {
    ((mark.0 & EPOCH_MASK) >> EPOCH_SHIFT) as u8
}

/// Epochs count modulo 4.
pub fn with_epoch(mark: Word, epoch: u8) -> Word {
    Word(mark.0 & !EPOCH_MASK | u64::from(epoch) << EPOCH_SHIFT & EPOCH_MASK)
}

/// The unlocked header of the same age, which can never be biased again.
pub fn neutral(mark: Word) -> Word {
    Word(PROTOTYPE.0 | mark.0 & AGE_MASK)
}
