//! The limits on decoding one trace, and an estimate of the memory that it takes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hotglass_trace::file::{DecodeError, Decoder, MAX_DEFINITION_BYTES};
use hotglass_trace::recording::{MAX_WEIGHT, Recording};

use super::source::Source;
use crate::budget::Exhausted;
use crate::spool::{Spool, SpoolError};
use crate::store::StoreError;

/// A reader that has to decode for longer is told to ask again.
const MAX_DECODING_TIME: Duration = Duration::from_secs(20);
/// Checking an upload may take that long for each so many bytes.
const BYTES_PER_DECODING_TIME: usize = 32 << 20;
const PIECE_BYTES: usize = 16 << 10;
/// What definitions take in memory, for each byte of their JSON.
const BYTES_PER_UNPACKED_BYTE: usize = 2;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("the trace needs more than the limit of {} MiB of memory; a lower --detail needs less", MAX_WEIGHT >> 20)]
    TooHeavy,
    #[error("reading the trace takes longer than the limit of {} s for each {} MiB", MAX_DECODING_TIME.as_secs(), BYTES_PER_DECODING_TIME >> 20)]
    TooSlow,
    #[error("the trace could not be read, which is a bug in Hotglass")]
    Panicked,
    #[error(transparent)]
    Busy(#[from] Exhausted),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Spool(#[from] SpoolError),
}

/// As much of a trace as there was when it was last asked for.
pub struct Decoded {
    pub recording: Recording,
    pub file_bytes: usize,
    /// Its decoding was broken off, so that other readers got their turn.
    pub(super) is_behind: bool,
    decoder: Decoder,
}

impl Default for Decoded {
    fn default() -> Self {
        let decoder = Decoder::with_limit(MAX_DEFINITION_BYTES);
        Self { recording: Recording::default(), file_bytes: 0, is_behind: false, decoder }
    }
}

impl Decoded {
    /// Decodes what `source` has gained, and tells `growing` of the weight as it goes. False if the time ran out.
    pub(super) fn catch_up(&mut self, source: &Source, mut growing: impl FnMut(usize)) -> Result<bool, ReadError> {
        self.recording.forget_unpacked();
        let (length, mut clock) = (source.length().unwrap_or_default(), Clock::start(MAX_DECODING_TIME));
        loop {
            while let Some(record) = self.decoder.next_record()? {
                self.recording.push(record);
                if self.weight() > MAX_WEIGHT {
                    return Err(ReadError::TooHeavy);
                }
                growing(self.weight());
                if clock.has_run_out() {
                    return Ok(false);
                }
            }
            if self.file_bytes >= length {
                return Ok(true);
            }
            let piece = source.piece(self.file_bytes, PIECE_BYTES)?;
            self.file_bytes += piece.len();
            self.decoder.feed(&piece);
        }
    }

    /// Roughly the bytes of memory that it takes.
    pub(super) fn weight(&self) -> usize {
        self.recording.weight() + BYTES_PER_UNPACKED_BYTE * self.decoder.unpacked_bytes() as usize
    }
}

pub fn check(file: Arc<Spool>) -> Result<(), ReadError> {
    let mut clock = Clock::start(MAX_DECODING_TIME * file.length.div_ceil(BYTES_PER_DECODING_TIME) as u32);
    let mut decoder = Decoder::with_limit(MAX_DEFINITION_BYTES);
    for piece in file.pieces(PIECE_BYTES) {
        decoder.feed(&piece?);
        while decoder.next_record()?.is_some() {
            if clock.has_run_out() {
                return Err(ReadError::TooSlow);
            }
        }
    }
    Ok(decoder.finish()?)
}

struct Clock {
    deadline: Instant,
    records: u64,
}

impl Clock {
    fn start(time: Duration) -> Self {
        Self { deadline: Instant::now() + time, records: 0 }
    }

    /// Reading the time costs as much as decoding a record, so it does that only now and then.
    fn has_run_out(&mut self) -> bool {
        self.records += 1;
        self.records.is_multiple_of(64) && Instant::now() > self.deadline
    }
}
