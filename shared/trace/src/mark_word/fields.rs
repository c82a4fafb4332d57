//! A header taken apart, for people to read.

use serde::Serialize;
use strum::Display;

use super::{
    AGE_BITS, AGE_SHIFT, CLASS_SHIFT, HASH_BITS, HeaderState, MARKED_TAG, MarkLayout, SELF_FORWARDED_BIT, TAG_MASK,
    bias, bits, pointer,
};
use crate::word::Word;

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
    #[strum(to_string = "thread address")]
    Thread,
    Epoch,
    Class,
    #[strum(to_string = "self-forwarded")]
    SelfForwarded,
}

impl BitField {
    /// Such as `bits 38–8`.
    pub fn place(&self) -> String {
        let (low, high) = (self.low_bit, self.low_bit + self.width - 1);
        if low == high { format!("bit {low}") } else { format!("bits {high}–{low}") }
    }

    /// The tag in binary, small fields in decimal, and the rest in hexadecimal.
    pub fn spelled_value(&self) -> String {
        match (self.meaning, self.value.0) {
            (FieldMeaning::Tag, tag) => format!("{tag:02b}"),
            (FieldMeaning::Hash, 0) => "none yet".to_owned(),
            (FieldMeaning::NextPromoted, 0) => "none: it is the last".to_owned(),
            (FieldMeaning::Thread, 0) => "no thread yet".to_owned(),
            (_, small) if small == 0 || self.width <= AGE_BITS => small.to_string(),
            _ => self.value.to_string(),
        }
    }
}

impl MarkLayout {
    /// All 64 bits, highest first.
    pub fn fields(self, mark: Word) -> Vec<BitField> {
        let field =
            |meaning, low_bit, width| BitField { meaning, low_bit, width, value: Word(bits(mark, low_bit, width)) };
        let tag = field(FieldMeaning::Tag, 0, 2);
        let address = |meaning| vec![BitField { meaning, low_bit: 2, width: 62, value: pointer(mark) }, tag];
        let is_self_forwarded = self.is_lightweight() && mark.0 & SELF_FORWARDED_BIT != 0;
        let (age_end, hash_end) = (AGE_SHIFT + AGE_BITS, self.hash_shift() + HASH_BITS);
        let upper = match self.state(mark) {
            HeaderState::Biasable | HeaderState::Biased => [
                BitField {
                    value: bias::thread(mark).unwrap_or_default(),
                    ..field(FieldMeaning::Thread, bias::THREAD_SHIFT, 64 - bias::THREAD_SHIFT)
                },
                field(FieldMeaning::Epoch, bias::EPOCH_SHIFT, 2),
            ],
            HeaderState::StackLocked => return address(FieldMeaning::LockRecord),
            HeaderState::Inflating => return address(FieldMeaning::Inflating),
            HeaderState::Marked if mark.0 & TAG_MASK == MARKED_TAG => return address(FieldMeaning::Forwarding),
            _ if !self.has_room_for_hash(Word(mark.0 & !SELF_FORWARDED_BIT)) => {
                let monitor = pointer(Word(mark.0 & !(u64::from(is_self_forwarded) * SELF_FORWARDED_BIT)));
                return vec![BitField { value: monitor, ..address(FieldMeaning::Monitor)[0] }, tag];
            }
            _ if self == Self::Compact => [
                field(FieldMeaning::Class, CLASS_SHIFT, 64 - CLASS_SHIFT),
                field(FieldMeaning::Hash, self.hash_shift(), HASH_BITS),
            ],
            _ => [
                field(FieldMeaning::Unused, hash_end, 64 - hash_end),
                field(FieldMeaning::Hash, self.hash_shift(), HASH_BITS),
            ],
        };
        let bit_two = match self {
            Self::Displaced => FieldMeaning::Bias,
            Self::EarlyLightweight => FieldMeaning::Unused,
            Self::Lightweight | Self::Compact => FieldMeaning::SelfForwarded,
        };
        let lower = [
            field(FieldMeaning::Unused, age_end, self.hash_shift() - age_end),
            field(FieldMeaning::Age, AGE_SHIFT, AGE_BITS),
            field(bit_two, 2, 1),
            tag,
        ];
        [&upper[..], &lower].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_cover_every_bit_once() {
        for layout in MarkLayout::ALL {
            for mark in (0..8).flat_map(|low| [low, 0x6_0001_3e80 | low]) {
                let mut next = 64;
                for field in layout.fields(Word(mark)) {
                    assert_eq!(field.low_bit + field.width, next);
                    next = field.low_bit;
                }
                assert_eq!(next, 0);
            }
        }
    }
}
