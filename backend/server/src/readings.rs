//! Decodes strangers' traces within limits, away from the threads that answer requests.
//!
//! One thread owns every decoded trace, in its `cache`, and answers all questions about them. So no request holds a
//! trace, however many there are and however slow, and the allocator reuses one trace's memory for the next.

mod cache;
mod decoding;
mod source;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, iter, thread};

use tokio::sync::{Semaphore, oneshot};

use self::cache::Cache;
pub use self::decoding::{Decoded, ReadError};
use self::source::{Fetches, Key, Source};
use crate::budget::{Budget, Exhausted};
use crate::runs::Run;
use crate::spool::{Spool, SpoolError};
use crate::store::Store;

const UPLOADS_AT_ONCE: usize = 2;
const DOWNLOAD_PIECE_BYTES: usize = 64 << 10;
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// A server that nobody has asked for this long gives the memory of its decoded traces back.
const IDLE_AFTER: Duration = Duration::from_secs(300);

pub struct Readings {
    upload_turns: Arc<Semaphore>,
    questions: mpsc::Sender<Question>,
    fetches: Fetches,
}

struct Question {
    about: Vec<Key>,
    answer: Box<dyn FnOnce(&mut Cache) + Send>,
}

impl Readings {
    pub fn start() -> io::Result<Self> {
        let (questions, received) = mpsc::channel();
        thread::Builder::new().name("readings".to_owned()).spawn(move || answer_all(&received))?;
        Ok(Self { upload_turns: Arc::new(Semaphore::new(UPLOADS_AT_ONCE)), questions, fetches: Fetches::default() })
    }

    /// Accepts only a whole trace that is within the limits.
    pub async fn check(&self, file: Arc<Spool>) -> Result<(), ReadError> {
        self.in_turn(move || decoding::check(file)).await?
    }

    /// For work on an upload.
    pub async fn in_turn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, ReadError> {
        let turn = self.upload_turns.clone().acquire_owned();
        let turn = tokio::time::timeout(LONGEST_WAIT, turn).await.map_err(|_| Exhausted)?;
        // The work holds the turn, since it goes on even if its client vanishes.
        let done = tokio::task::spawn_blocking(move || (work(), turn).0);
        done.await.map_err(|_| ReadError::Panicked)
    }

    /// A stored file's length and its pieces. All who download it at one time share one fetch.
    pub async fn download(
        &self,
        store: &Store,
        budget: &Budget,
        id: &str,
    ) -> Result<(usize, impl Iterator<Item = Result<Vec<u8>, SpoolError>> + use<>), ReadError> {
        store.ensure_exists(id).await?;
        let fetch = self.fetches.of(id);
        let (length, source) = (fetch.complete(store, budget).await?.length, Source::Stored(fetch.clone()));
        // Reading through `source` keeps the fetch alive for the next to ask, which `Spool::pieces` would not.
        let offsets = (0..length).step_by(DOWNLOAD_PIECE_BYTES);
        Ok((length, offsets.map(move |offset| source.piece(offset, DOWNLOAD_PIECE_BYTES))))
    }

    /// What `look` makes of stored traces.
    pub async fn ask_stored<const N: usize, T: Send + 'static>(
        &self,
        store: &Store,
        budget: &Budget,
        ids: [&str; N],
        look: impl Fn([&Decoded; N]) -> T + Send + Sync + 'static,
    ) -> Result<T, ReadError> {
        // A trace that has been removed must not be served from memory.
        for id in ids {
            store.ensure_exists(id).await?;
        }
        let (fetches, look) = (ids.map(|id| self.fetches.of(id)), Arc::new(look));
        loop {
            if let Some(answer) = self.ask(fetches.clone().map(Source::Stored), look.clone()).await? {
                return Ok(answer);
            }
            // Not on the decoding thread, where a slow store would hold up every reader.
            for fetch in &fetches {
                fetch.complete(store, budget).await?;
            }
        }
    }

    /// What `look` makes of a run's trace so far.
    pub async fn ask_run<T: Send + 'static>(
        &self,
        run: &Run,
        look: impl Fn([&Decoded; 1]) -> T + Send + Sync + 'static,
    ) -> Result<T, ReadError> {
        self.ask([Source::Run(run.execution())], Arc::new(look)).await?.ok_or(ReadError::Panicked)
    }

    /// `None` if a stored trace must be fetched first.
    async fn ask<const N: usize, T: Send + 'static>(
        &self,
        sources: [Source; N],
        look: Arc<impl Fn([&Decoded; N]) -> T + Send + Sync + 'static>,
    ) -> Result<Option<T>, ReadError> {
        let (reply, replied) = oneshot::channel();
        let (about, asked) = (sources.iter().map(Source::key).collect(), Instant::now());
        let answer = move |cache: &mut Cache| {
            if asked.elapsed() > LONGEST_WAIT {
                let _ = reply.send(Err(Exhausted.into()));
            } else if !reply.is_closed() {
                let _ = reply.send(cache.open(&sources).map(|traces| traces.map(&*look)));
            }
        };
        self.questions.send(Question { about, answer: Box::new(answer) }).map_err(|_| ReadError::Panicked)?;
        replied.await.map_err(|_| ReadError::Panicked)?
    }
}

fn answer_all(questions: &mpsc::Receiver<Question>) {
    let mut cache = Cache::default();
    loop {
        let first = match questions.recv_timeout(IDLE_AFTER) {
            Ok(question) => question,
            Err(RecvTimeoutError::Timeout) => {
                cache = Cache::default();
                continue;
            }
            Err(RecvTimeoutError::Disconnected) => return,
        };
        // What needs no decoding goes first and the rest by trace, so that a round decodes each trace at most once.
        let mut round: Vec<_> = iter::once(first).chain(questions.try_iter()).collect();
        round.sort_by_cached_key(|Question { about, .. }| (!about.iter().all(|key| cache.has(key)), about.clone()));
        for question in round {
            // A trace is out of the cache while it is being decoded, so a panic leaves nothing half done.
            let _ = panic::catch_unwind(AssertUnwindSafe(|| (question.answer)(&mut cache)));
        }
    }
}
