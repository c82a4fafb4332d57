//! The mark word of a 32-bit JVM, which only imported printouts have.

use hotglass_trace::mark_word::{AGE_BITS, AGE_SHIFT, BitField, FieldMeaning, HeaderState, MarkLayout, bits, pointer};
use hotglass_trace::word::Word;

use super::{Reading, describe_bias, read};

const WIDTH: u32 = 32;
/// The hash, or else a bias's epoch, lies straight above the age.
const HASH_SHIFT: u32 = AGE_SHIFT + AGE_BITS;
const THREAD_SHIFT: u32 = HASH_SHIFT + 2;

pub fn read_32_bit(word: Word) -> Reading {
    let field = |meaning, low_bit, width| BitField { meaning, low_bit, width, value: Word(bits(word, low_bit, width)) };
    let tag = field(FieldMeaning::Tag, 0, 2);
    let low = [field(FieldMeaning::Age, AGE_SHIFT, AGE_BITS), field(FieldMeaning::Bias, 2, 1), tag];
    let hash = field(FieldMeaning::Hash, HASH_SHIFT, WIDTH - HASH_SHIFT);
    let epoch = field(FieldMeaning::Epoch, HASH_SHIFT, 2);
    let thread = Word(word.0 >> THREAD_SHIFT << THREAD_SHIFT);

    // The low seven bits, and addresses of lock records and monitors, are as on 64 bits.
    let layout = MarkLayout::Displaced;
    let mut reading = read(layout, word);
    match layout.state(word) {
        HeaderState::Unlocked => {
            reading = read(layout, layout.with_hash(Word(bits(word, 0, HASH_SHIFT)), hash.value.0 as u32));
            reading.fields = [&[hash][..], &low].concat();
        }
        state @ (HeaderState::Biasable | HeaderState::Biased) => {
            if state == HeaderState::Biased {
                reading.meaning = describe_bias(thread, epoch.value.0 as u8, layout.age(word));
            }
            let thread = BitField { value: thread, ..field(FieldMeaning::Thread, THREAD_SHIFT, WIDTH - THREAD_SHIFT) };
            reading.fields = [&[thread, epoch][..], &low].concat();
        }
        _ => reading.fields = vec![BitField { width: WIDTH - 2, value: pointer(word), ..reading.fields[0] }, tag],
    }
    Reading { jdks: "32-bit JVMs".to_owned(), profiles: Vec::new(), ..reading }
}
