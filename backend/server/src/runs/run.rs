//! One run's trace, which grows while any number of clients follow it.

use std::io;

use anyhow::Result;
use hotglass_shared::api::{RunState, RunStatus};
use hotglass_shared::file::{DecodeError, Decoder, Writer};
use hotglass_shared::trace::{Outcome, Record};
use tokio::sync::watch;

use crate::job::Job;

pub struct Run {
    id: String,
    log: watch::Sender<Log>,
    /// Why the run has been asked to stop.
    stop_reason: watch::Sender<Option<&'static str>>,
}

/// The trace is kept as a file's bytes, which take a fraction of the memory of its records.
struct Log {
    trace: Writer<Vec<u8>>,
    events: u64,
    outcome: Option<Outcome>,
}

impl Run {
    pub(super) fn new(job: &Job) -> Result<Self> {
        let mut trace = Writer::new(Vec::new());
        trace.write(&job.header_record())?;
        Ok(Self {
            id: super::new_id()?,
            log: watch::Sender::new(Log { trace, events: 0, outcome: None }),
            stop_reason: watch::Sender::new(None),
        })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn status(&self) -> RunStatus {
        let log = self.log.borrow();
        let state = if log.outcome.is_some() { RunState::Ended } else { RunState::Running };
        RunStatus { id: self.id.clone(), state, events: log.events, outcome: log.outcome.clone() }
    }

    /// The `.hgt` file so far.
    pub fn file(&self) -> Vec<u8> {
        self.log.borrow().trace.get_ref().clone()
    }

    pub fn follow(&self) -> Follower {
        Follower { log: self.log.subscribe(), offset: 0, decoder: Decoder::default() }
    }

    /// Returns once the run has ended, for this reason or an earlier one, and its worker is gone.
    pub async fn stop(&self, reason: &'static str) {
        self.stop_reason.send_modify(|current| *current = current.or(Some(reason)));
        let _ = self.log.subscribe().wait_for(|log| log.outcome.is_some()).await;
    }

    pub(super) async fn stop_requested(&self) -> &'static str {
        let _ = self.stop_reason.subscribe().wait_for(Option::is_some).await;
        self.stop_reason.borrow().unwrap_or_default()
    }

    pub(super) fn has_ended(&self) -> bool {
        self.log.borrow().outcome.is_some()
    }

    pub(super) fn size(&self) -> usize {
        self.log.borrow().trace.get_ref().len()
    }

    /// Adds definitions and events, and wakes the followers.
    pub(super) fn append(&self, records: &[Record]) -> io::Result<()> {
        let mut result = Ok(());
        self.log.send_modify(|log| {
            let written = records.iter().try_for_each(|record| {
                log.trace.write(record)?;
                log.events += u64::from(matches!(record, Record::Event(_)));
                Ok(())
            });
            result = written.and_then(|()| log.trace.flush());
        });
        result
    }

    pub(super) fn end(&self, outcome: Outcome) {
        self.log.send_modify(|log| {
            // If even this cannot be written, the trace reads as cut short and the status still tells the outcome.
            let _ = log.trace.write(&Record::End(Box::new(outcome.clone())));
            log.outcome = Some(outcome);
        });
    }
}

/// Reads a run's records from the start, at its own pace. A slow follower delays nobody and buffers nothing.
pub struct Follower {
    log: watch::Receiver<Log>,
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
            let has_news = |log: &Log| log.trace.get_ref().len() > self.offset || log.outcome.is_some();
            let Ok(log) = self.log.wait_for(has_news).await else { return Ok(None) };
            let Some(piece) = log.trace.get_ref()[self.offset..].chunks(Self::PIECE_SIZE).next() else {
                return Ok(None);
            };
            self.decoder.feed(piece);
            self.offset += piece.len();
        }
    }
}
