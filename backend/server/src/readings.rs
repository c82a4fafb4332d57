//! Decodes strangers' traces within limits: a few at a time, away from the threads that answer requests.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use hotglass_shared::file::{DecodeError, Decoder};
use hotglass_shared::recording::Recording;
use hotglass_shared::trace::Record;
use tokio::sync::{Mutex, Semaphore};

use crate::budget::Exhausted;

const MAX_UNPACKED_BYTES: u64 = 512 << 20;
const MAX_EVENTS: u64 = 4_000_000;
const MAX_DECODING_TIME: Duration = Duration::from_secs(20);
const AT_ONCE: usize = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// A client that pages through a trace should not have it decoded for each page.
const REMEMBERED: usize = 2;

pub struct Readings {
    turns: Arc<Semaphore>,
    /// The latest last.
    recent: Mutex<VecDeque<(String, Arc<Recording>)>>,
}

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
}

impl Default for Readings {
    fn default() -> Self {
        Self { turns: Arc::new(Semaphore::new(AT_ONCE)), recent: Mutex::default() }
    }
}

impl Readings {
    /// Accepts only a whole trace that is within the limits.
    pub async fn check(&self, file: Bytes) -> Result<(), ReadError> {
        self.in_turn(move || Ok(decode(&file, drop)?.finish()?)).await?
    }

    /// `key` must differ whenever `file` does. A trace that is still growing is read as far as it goes.
    pub async fn recording(&self, key: String, file: Bytes) -> Result<Arc<Recording>, ReadError> {
        if let Some((_, known)) = self.recent.lock().await.iter().find(|(known, _)| *known == key) {
            return Ok(known.clone());
        }
        let read = move || {
            let mut recording = Recording::without_checkpoints();
            decode(&file, |record| recording.push(record)).map(|_| Arc::new(recording))
        };
        let recording = self.in_turn(read).await??;
        let mut recent = self.recent.lock().await;
        recent.push_back((key, recording.clone()));
        if recent.len() > REMEMBERED {
            recent.pop_front();
        }
        Ok(recording)
    }

    pub async fn in_turn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, ReadError> {
        let turn =
            tokio::time::timeout(LONGEST_WAIT, self.turns.clone().acquire_owned()).await.map_err(|_| Exhausted)?;
        // The work holds the turn, since it goes on even if its client vanishes.
        let done = tokio::task::spawn_blocking(move || (work(), turn).0);
        done.await.map_err(|_| ReadError::Panicked)
    }
}

fn decode(file: &[u8], mut take: impl FnMut(Record)) -> Result<Decoder, ReadError> {
    let (mut decoder, started) = (Decoder::with_limit(MAX_UNPACKED_BYTES), Instant::now());
    for piece in file.chunks(1 << 20) {
        decoder.feed(piece);
        while let Some(record) = decoder.next_record()? {
            match &record {
                Record::Event(event) if event.seq >= MAX_EVENTS => return Err(ReadError::TooManyEvents),
                Record::Event(event) if !event.seq.is_multiple_of(64) => {}
                _ if started.elapsed() > MAX_DECODING_TIME => return Err(ReadError::TooSlow),
                _ => {}
            }
            take(record);
        }
    }
    Ok(decoder)
}
