//! A word from outside, which may be from any JDK: what it can mean, and what speaks against each meaning.

mod narrow;

use hotglass_trace::mark_word::{BitField, FieldMeaning, HeaderState, MarkLayout, bias, pointer};
use hotglass_trace::profile::Profile;
use hotglass_trace::word::Word;
use serde::Serialize;

pub use self::narrow::read_32_bit;

/// Where user space ends, and below which nothing is mapped.
const ADDRESSES: std::ops::Range<u64> = 1 << 16..1 << 47;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Decoded {
    pub word: Word,
    /// Those that nothing speaks against come first.
    pub readings: Vec<Reading>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Reading {
    /// The JDKs that read it so.
    pub jdks: String,
    pub profiles: Vec<Profile>,
    /// `unlocked`, `biasable`, `biased`, `stack_locked`, `fast_locked`, `inflating`, `inflated` or `marked`.
    pub state: String,
    pub meaning: String,
    /// `null` where the word has no room for it, or it has none yet.
    pub identity_hash: Option<Word>,
    pub age: Option<u8>,
    /// All its bits, highest first: `meaning`, `low_bit`, `width` and `value`.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub fields: Vec<BitField>,
    /// Why a running program would hardly find this word on those JDKs.
    pub objection: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WordError {
    #[error("a mark word is up to 16 hexadecimal digits, such as 0x00007f08f0014805, or JOL's eight bytes")]
    Malformed,
    #[error("this could be decimal or hexadecimal: write 0x{digits}, or {as_decimal} if it is decimal")]
    Ambiguous { digits: String, as_decimal: Word },
}

/// Reads `0x…`, `0b…`, bare hexadecimal digits, or eight bytes with the lowest first, as JOL prints them.
pub fn parse(text: &str) -> Result<Word, WordError> {
    let text = text.trim_matches(|it: char| it.is_whitespace() || "`\u{feff}".contains(it)).to_ascii_lowercase();
    let bytes: Vec<&str> = text.split_whitespace().collect();
    let (digits, radix) = match (text.strip_prefix("0x"), text.strip_prefix("0b")) {
        _ if bytes.len() == 8 && bytes.iter().all(|byte| byte.len() == 2) => (bytes.into_iter().rev().collect(), 16),
        (Some(digits), _) => (digits.replace('_', ""), 16),
        (_, Some(digits)) if digits.bytes().all(|it| b"01_".contains(&it)) => (digits.replace('_', ""), 2),
        _ => match text.parse::<u64>() {
            Ok(decimal @ 10..) if !text.starts_with(['0', '+']) => {
                return Err(WordError::Ambiguous { digits: text, as_decimal: Word(decimal) });
            }
            _ => (text, 16),
        },
    };
    u64::from_str_radix(&digits, radix).map(Word).map_err(|_| WordError::Malformed)
}

/// Every reading, or the profile's alone.
pub fn decode(word: Word, profile: Option<Profile>) -> Decoded {
    let Some(profile) = profile else { return Decoded { word, readings: readings(word, &MarkLayout::ALL) } };
    let mut reading = read(profile.mark_layout(), word);
    (reading.jdks, reading.profiles) = (profile.title().to_owned(), vec![profile]);
    if !profile.rules().biased_locking && matches!(reading.state.as_str(), "biased" | "biasable") {
        reading.meaning.push_str(" This JDK has biases only with -XX:+UseBiasedLocking.");
    }
    Decoded { word, readings: vec![reading] }
}

pub fn readings(word: Word, layouts: &[MarkLayout]) -> Vec<Reading> {
    let mut readings: Vec<Reading> = layouts.iter().map(|&layout| read(layout, word)).collect();
    readings.sort_by_key(|reading| reading.objection.is_some());
    readings
}

/// The JDKs on which all of `words` can mean what this layout makes of them.
pub fn jdks(layout: MarkLayout, mut words: impl Iterator<Item = Word>) -> &'static str {
    match layout {
        // JDK 18 removed biased locking.
        MarkLayout::Displaced if words.any(bias::has_pattern) => "JDK 8 to 17",
        MarkLayout::Displaced => "JDK 8 to 22",
        MarkLayout::EarlyLightweight => "JDK 23",
        MarkLayout::Lightweight => "JDK 24 and 25",
        MarkLayout::Compact => "JDK 24 and 25, compact headers",
    }
}

pub fn read(layout: MarkLayout, word: Word) -> Reading {
    let (state, fields) = (layout.state(word), layout.fields(word));
    let value = |meaning| fields.iter().find(|field| field.meaning == meaning).map(|field| field.value);
    let profiles = <Profile as strum::VariantArray>::VARIANTS.iter().filter(|it| it.mark_layout() == layout);
    Reading {
        jdks: jdks(layout, [word].into_iter()).to_owned(),
        profiles: profiles.copied().collect(),
        state: state.to_string().replace('-', "_"),
        meaning: meaning(layout, word),
        identity_hash: value(FieldMeaning::Hash).filter(|hash| hash.0 != 0),
        age: value(FieldMeaning::Age).map(|age| age.0 as u8),
        objection: objection(layout, word).map(str::to_owned),
        fields,
    }
}

pub fn objection(layout: MarkLayout, word: Word) -> Option<&'static str> {
    let is_address = |address: Word| ADDRESSES.contains(&address.0) && address.0.is_multiple_of(8);
    let is_set = |field: &BitField| field.meaning == FieldMeaning::Unused && field.value.0 != 0;
    let lacks_class = |field: &BitField| field.meaning == FieldMeaning::Class && field.value.0 == 0;
    let has_pointer = !layout.has_room_for_hash(word) && !bias::has_pattern(word);
    match layout.state(word) {
        HeaderState::Marked => Some("only a collection in progress sees such a header"),
        HeaderState::Inflating => Some("a header is all zeros only for an instant"),
        _ if has_pointer && !is_address(pointer(word)) => Some("the address is not one that it could have"),
        HeaderState::Biased if !bias::thread(word).is_some_and(is_address) => Some("no thread has that address"),
        _ if layout.fields(word).iter().any(is_set) => Some("bits are set that it does not use"),
        _ if layout.fields(word).iter().any(lacks_class) => Some("the class field is empty"),
        _ => None,
    }
}

fn meaning(layout: MarkLayout, word: Word) -> String {
    let hash = match layout.hash(word) {
        0 => "no identity hash yet".to_owned(),
        hash => format!("identity hash {hash:#x}"),
    };
    let (age, address) = (layout.age(word), pointer(word));
    match layout.state(word) {
        HeaderState::Unlocked => format!("Unlocked, with {hash}, age {age}."),
        HeaderState::FastLocked => {
            format!("Locked: the owner is the thread that has it on its lock stack. It has {hash}, age {age}.")
        }
        HeaderState::Biasable => format!("Biasable: the first thread to lock it gets the bias. Age {age}."),
        HeaderState::Biased => describe_bias(bias::thread(word).unwrap_or_default(), bias::epoch(word), age),
        HeaderState::StackLocked => {
            format!("Locked: the lock record at {address}, in the owner's stack, holds the real header.")
        }
        HeaderState::Inflating => "A thread is moving a stack lock into a monitor.".to_owned(),
        HeaderState::Inflated if layout == MarkLayout::Compact => {
            format!("Inflated: its monitor is in a table, and may or may not be owned. It has {hash}, age {age}.")
        }
        HeaderState::Inflated => {
            format!("Inflated: the monitor at {address} holds the real header, and may or may not be owned.")
        }
        HeaderState::Marked => "Marked or forwarded by a collection.".to_owned(),
    }
}

fn describe_bias(thread: Word, epoch: u8, age: u8) -> String {
    format!("Biased to the thread at {thread}, which may or may not hold the lock. Epoch {epoch}, age {age}.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_read_as_people_write_it() {
        for text in ["0x7f358800a005", " `0X00007F358800A005` ", "7f358800a005", "05 a0 00 88 35 7f 00 00"] {
            assert_eq!(parse(text), Ok(Word(0x7f358800a005)), "{text}");
        }
        assert_eq!((parse("5"), parse("0b101"), parse("0000000000000019")), (Ok(Word(5)), Ok(Word(5)), Ok(Word(25))));
        assert_eq!(parse("25"), Err(WordError::Ambiguous { digits: "25".into(), as_decimal: Word(0x19) }));
        for text in ["", "0x", "-1", "lock", "0x10000000000000000"] {
            assert_eq!(parse(text), Err(WordError::Malformed), "{text}");
        }
    }

    #[test]
    fn only_jdks_with_biased_locking_are_given_a_bias() {
        let jdks = |word| read(MarkLayout::Displaced, Word(word)).jdks;
        assert_eq!([0x5, 0x7f08f0014805, 0x1].map(jdks), ["JDK 8 to 17", "JDK 8 to 17", "JDK 8 to 22"]);
    }

    #[test]
    fn readings_that_a_word_rules_out_come_last() {
        let likely = |word| {
            let readings = decode(Word(word), None).readings.into_iter();
            readings.take_while(|it| it.objection.is_none()).map(|it| it.state).collect::<Vec<_>>()
        };
        assert_eq!(likely(0x7f08f0014805), ["biased"]);
        assert_eq!(likely(0), ["fast_locked", "fast_locked"]);
        assert_eq!(likely(0x010c70c05e232002), ["inflated"]);
    }
}
