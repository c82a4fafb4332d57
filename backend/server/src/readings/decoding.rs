//! The limits on decoding one trace, and an estimate of the memory that it takes.

use std::time::{Duration, Instant};

use hotglass_trace::event::Event;
use hotglass_trace::file::{DecodeError, Decoder};
use hotglass_trace::record::Record;
use hotglass_trace::recording::Recording;

use super::source::Source;
use crate::budget::Exhausted;
use crate::store::StoreError;

const MAX_UNPACKED_BYTES: u64 = 512 << 20;
const MAX_EVENTS: u64 = 4_000_000;
const MAX_DECODING_TIME: Duration = Duration::from_secs(20);
const PIECE_BYTES: usize = 64 << 10;
/// What the texts, lists and definitions take in memory, and the state that they lead to, for each unpacked byte.
const BYTES_PER_UNPACKED_BYTE: usize = 2;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("the trace has more than the limit of {MAX_EVENTS} events; a lower --detail records fewer")]
    TooManyEvents,
    #[error("reading the trace takes longer than the limit of {} s", MAX_DECODING_TIME.as_secs())]
    TooSlow,
    #[error("the trace could not be read, which is a bug in Hotglass")]
    Panicked,
    #[error(transparent)]
    Busy(#[from] Exhausted),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// As much of a trace as there was when it was last asked for.
pub struct Decoded {
    pub recording: Recording,
    pub file_bytes: usize,
    decoder: Decoder,
}

impl Default for Decoded {
    fn default() -> Self {
        let decoder = Decoder::with_limit(MAX_UNPACKED_BYTES);
        Self { recording: Recording::without_checkpoints(), file_bytes: 0, decoder }
    }
}

impl Decoded {
    /// Decodes what `source` has gained, and tells `growing` of the weight as it goes.
    pub(super) fn catch_up(&mut self, source: &Source, mut growing: impl FnMut(usize)) -> Result<(), ReadError> {
        let (length, started) = (source.length().unwrap_or_default(), Instant::now());
        while self.file_bytes < length
            && let Some(piece) = source.piece(self.file_bytes, PIECE_BYTES)
        {
            self.file_bytes += piece.len();
            self.decoder.feed(&piece);
            while let Some(record) = next_record(&mut self.decoder, started)? {
                self.recording.push(record);
                growing(self.weight());
            }
        }
        Ok(())
    }

    /// Roughly the bytes of memory that it takes.
    pub(super) fn weight(&self) -> usize {
        let unpacked = self.decoder.unpacked_bytes() as usize;
        size_of_val::<[Event]>(self.recording.events()) + BYTES_PER_UNPACKED_BYTE * unpacked + PIECE_BYTES
    }
}

pub fn check(file: &[u8]) -> Result<(), ReadError> {
    let (mut decoder, started) = (Decoder::with_limit(MAX_UNPACKED_BYTES), Instant::now());
    for piece in file.chunks(PIECE_BYTES) {
        decoder.feed(piece);
        while next_record(&mut decoder, started)?.is_some() {}
    }
    Ok(decoder.finish()?)
}

fn next_record(decoder: &mut Decoder, started: Instant) -> Result<Option<Record>, ReadError> {
    let record = decoder.next_record()?;
    match &record {
        Some(Record::Event(event)) if event.seq >= MAX_EVENTS => Err(ReadError::TooManyEvents),
        Some(Record::Event(event)) if !event.seq.is_multiple_of(64) => Ok(record),
        _ if started.elapsed() > MAX_DECODING_TIME => Err(ReadError::TooSlow),
        _ => Ok(record),
    }
}
