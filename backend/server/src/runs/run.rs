//! A run as its client knows it: an id for an execution that others may share, and that it can cancel for itself.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use anyhow::Result;
use bytes::Bytes;
use hotglass_api::{RunState, RunStatus};
use hotglass_trace::file::{DecodeError, Decoder};
use hotglass_trace::record::Record;
use tokio::sync::watch;

use super::execution::{Execution, Log};
use super::retention::Ending;
use super::{Place, locked};
use crate::budget::{Budget, Exhausted};

/// Long enough for a stream to be resumed.
const ABANDONED_AFTER: Duration = Duration::from_secs(10);

pub struct Run {
    id: String,
    execution: watch::Sender<Arc<Execution>>,
    /// Until it ends or is cancelled.
    place: Mutex<Option<Place>>,
    audience: Mutex<Audience>,
}

#[derive(Default)]
struct Audience {
    followers: usize,
    /// When a follower last left, or since then anyone asked for the run.
    last_seen: Option<Instant>,
}

impl Run {
    pub(super) fn new(execution: Arc<Execution>, place: Place) -> Result<Self> {
        let (execution, place) = (watch::Sender::new(execution), Mutex::new(Some(place)));
        Ok(Self { id: super::new_id()?, execution, place, audience: Mutex::default() })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn status(&self) -> RunStatus {
        let (events, outcome) = self.with_log(|log| (log.events, log.outcome.clone()));
        let state = if outcome.is_some() { RunState::Ended } else { RunState::Running };
        RunStatus { id: self.id.clone(), state, events, outcome }
    }

    /// The `.hgt` file so far.
    pub fn file(&self, budget: &Budget) -> Result<Bytes, Exhausted> {
        self.with_log(|log| Ok(budget.take(log.file().len() as u64)?.tie_to(Bytes::copy_from_slice(log.file()))))
    }

    /// Waits for the end. `None` if it did not come from the VM itself.
    pub async fn repeatable_file(&self) -> Option<Bytes> {
        self.wait_until(|log| log.outcome.is_some()).await;
        self.with_log(|log| log.is_repeatable.then(|| Bytes::copy_from_slice(log.file())))
    }

    pub fn follow(self: &Arc<Self>) -> Follower {
        locked(&self.audience).followers += 1;
        Follower { run: Arc::downgrade(self), offset: 0, decoder: Decoder::default() }
    }

    /// Returns once the run has ended, and its worker is gone unless another run needs it.
    pub async fn cancel(&self, reason: &'static str) {
        let (execution, place) = (self.execution(), locked(&self.place).take());
        if place.is_some() && !execution.has_ended() {
            match execution.leave(reason) {
                Some(copy) => drop(self.execution.send_replace(Arc::new(copy))),
                None => execution.stop(reason).await,
            }
        }
        self.wait_until(|log| log.outcome.is_some()).await;
    }

    /// Gives up the run's place at its end, or ends it if its clients have vanished.
    pub(super) async fn watch_over(&self) {
        let is_abandoned = || {
            let audience = locked(&self.audience);
            audience.followers == 0 && audience.last_seen.is_some_and(|seen| seen.elapsed() > ABANDONED_AFTER)
        };
        while tokio::time::timeout(Duration::from_secs(1), self.wait_until(|log| log.outcome.is_some())).await.is_err()
        {
            if is_abandoned() {
                self.cancel("the run's client went away").await;
            }
        }
        locked(&self.place).take();
    }

    pub(super) fn note_interest(&self) {
        locked(&self.audience).last_seen.iter_mut().for_each(|seen| *seen = Instant::now());
    }

    pub fn execution(&self) -> Arc<Execution> {
        self.execution.borrow().clone()
    }

    fn with_log<T>(&self, look: impl FnOnce(&Log) -> T) -> T {
        look(&self.execution().log.borrow())
    }

    /// A cancelled run moves to a copy of its trace, which begins with the same bytes.
    async fn wait_until(&self, holds: impl Fn(&Log) -> bool) {
        let mut current = self.execution.subscribe();
        loop {
            let mut log = current.borrow_and_update().log.subscribe();
            tokio::select! {
                () = async { drop(log.wait_for(&holds).await) } => return,
                _ = current.changed() => {}
            }
        }
    }
}

impl Ending for Run {
    fn has_ended(&self) -> bool {
        self.execution().has_ended()
    }

    fn retained_bytes(ended: &VecDeque<Arc<Self>>) -> usize {
        let mut counted = HashSet::new();
        ended.iter().map(|run| run.execution()).filter(|it| counted.insert(it.serial)).map(|it| it.size()).sum()
    }
}

/// Reads a run's records from the start, at its own pace. A slow follower delays nobody, buffers one piece, and does
/// not keep a run from being forgotten.
pub struct Follower {
    run: Weak<Run>,
    offset: usize,
    decoder: Decoder,
}

impl Follower {
    const PIECE_SIZE: usize = 64 << 10;

    /// Waits for the next record. `None` follows the end.
    pub async fn next(&mut self) -> Result<Option<Record>, DecodeError> {
        loop {
            if let Some(record) = self.decoder.next_record()? {
                return Ok(Some(record));
            }
            let Some(piece) = self.next_piece().await else { return Ok(None) };
            self.decoder.feed(&piece);
        }
    }

    /// Waits for more of the file. `None` follows the end.
    pub async fn next_piece(&mut self) -> Option<Vec<u8>> {
        let (run, offset) = (self.run.upgrade()?, self.offset);
        run.wait_until(|log| log.file().len() > offset || log.outcome.is_some()).await;
        let piece =
            run.with_log(|log| log.file().get(offset..)?.chunks(Self::PIECE_SIZE).next().map(<[u8]>::to_vec))?;
        self.offset += piece.len();
        Some(piece)
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        if let Some(run) = self.run.upgrade() {
            let mut audience = locked(&run.audience);
            (audience.followers, audience.last_seen) = (audience.followers - 1, Some(Instant::now()));
        }
    }
}
