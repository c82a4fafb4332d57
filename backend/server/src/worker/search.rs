//! A worker that does one share of a search. Its assignment follows the job, as JSON, and then come instructions.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use borsh::{BorshDeserialize, BorshSerialize};
use bytes::Bytes;
use hotglass_trace::exploration::SearchReport;
use hotglass_vm::StandardInput;
use serde::{Deserialize, Serialize};

use super::{exit_after, read_confined_job};
use crate::job::{Job, Surroundings};
use crate::shares::{Assignment, Finisher};

#[derive(BorshSerialize, BorshDeserialize)]
pub enum Instruction {
    Finish,
    /// The answer to [`SearchMessage::NeedsInput`]: what reading gives from there on, as far as it has arrived.
    Input(Vec<Bytes>),
}

/// A line of the worker's output.
#[derive(Serialize, Deserialize)]
pub enum SearchMessage {
    Progress(SearchReport),
    Done(SearchReport),
    Refused(String),
    NeedsInput { position: u64 },
}

/// The standard input of the command that started the worker, which reads it only when a program does.
struct RelayedInput(Mutex<Relay>);

struct Relay {
    answers: Receiver<Vec<Bytes>>,
    /// By their positions.
    pieces: HashMap<u64, Bytes>,
}

/// The server's worker has `cpu_seconds`, and is confined. The command line's sees the files that its parent sees.
pub fn search(cpu_seconds: Option<u64>) -> Result<()> {
    let (answer, answers) = mpsc::channel();
    let input = RelayedInput(Mutex::new(Relay { answers, pieces: HashMap::new() }));
    let job = match cpu_seconds {
        Some(cpu_seconds) => read_confined_job(cpu_seconds)?,
        None => Job::read(&mut io::stdin(), Surroundings::Shell)?.in_shell(Arc::new(input)),
    };
    let assignment: Assignment = serde_json::from_str(&String::deserialize_reader(&mut io::stdin())?)?;

    static MUST_FINISH: AtomicBool = AtomicBool::new(false);
    exit_after(move || {
        while let Ok(instruction) = Instruction::deserialize_reader(&mut io::stdin()) {
            match instruction {
                Instruction::Finish => MUST_FINISH.store(true, Ordering::Relaxed),
                Instruction::Input(pieces) => _ = answer.send(pieces),
            }
        }
    });
    let mut finisher = Finisher::default();
    let mut progress = |report: &SearchReport| match send(&SearchMessage::Progress(report.clone())) {
        Ok(()) if MUST_FINISH.load(Ordering::Relaxed) => finisher.tell(report),
        Ok(()) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    };
    let searched = job.explore(assignment.limits, assignment.share(), &mut progress);
    Ok(send(&searched.map_or_else(|error| SearchMessage::Refused(format!("{error:#}")), SearchMessage::Done))?)
}

fn send(message: &SearchMessage) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(message)?)
}

impl StandardInput for RelayedInput {
    fn read_at(&self, position: u64) -> Option<Bytes> {
        let relay = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !relay.pieces.contains_key(&position) {
            send(&SearchMessage::NeedsInput { position }).ok()?;
            let mut start = position;
            for piece in relay.answers.recv().ok()? {
                let end = start + piece.len() as u64;
                relay.pieces.insert(std::mem::replace(&mut start, end), piece);
            }
        }
        relay.pieces.get(&position).cloned()
    }
}
