//! What a run has to say to its host: records, output, findings, and why it ends.

use hotglass_trace::event::{EventKind, Stream};
use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::{Finding, FindingKind, Record};

use super::Recorder;
use crate::Host;

/// A program that keeps failing is described well enough by its first findings.
const MAX_FINDINGS: usize = 100;
/// A thread hands over its events at about this many, however long its time slice.
const BATCH: usize = 2048;

/// What waits to be handed to the host, which only the scheduler's loop can reach.
pub enum Outgoing {
    Record(Record),
    Output(Stream, Vec<u8>),
    Note(String),
    /// A finding has been reported.
    Found,
}

pub enum Ending {
    Exit(i32),
    Rejected(String),
    Stopped(String),
}

impl Recorder<'_> {
    pub fn empty_outbox(self, host: &mut dyn Host) {
        self.journal.trace.iter().for_each(|trace| trace.rounds.outbox_emptied());
        for outgoing in self.journal.outbox.borrow_mut().drain(..) {
            match outgoing {
                Outgoing::Record(record) if host.records() => host.record(record),
                Outgoing::Record(_) => {}
                Outgoing::Output(stream, bytes) => host.output(stream, &bytes),
                Outgoing::Note(note) => host.note(&note),
                Outgoing::Found => host.found(),
            }
        }
    }

    pub fn has_reported(self, kind: FindingKind) -> bool {
        self.journal.findings.borrow().iter().any(|finding| finding.kind == kind)
    }

    /// The first reason to end stands.
    pub fn end(self, ending: Ending) {
        self.journal.ending.borrow_mut().get_or_insert(ending);
    }

    pub fn report(self, thread: ThreadId, finding: Finding) {
        if self.journal.findings.borrow().len() < MAX_FINDINGS {
            self.emit(thread, false, || EventKind::Finding { finding: Box::new(finding.clone()) });
            self.journal.findings.borrow_mut().push(finding);
            self.send(Outgoing::Found);
        }
    }

    /// Tells the user of something that is no finding.
    pub fn note(self, thread: ThreadId, text: String) {
        self.emit(thread, false, || EventKind::Noted { text: text.clone() });
        self.send(Outgoing::Note(text));
    }

    /// What the program has written, as text for the trace. A character whose bytes come in two writes is part of the
    /// second.
    pub fn decode(self, stream: Stream, bytes: &[u8]) -> String {
        let mut unfinished = self.journal.unfinished_characters[usize::from(stream == Stream::Stderr)].borrow_mut();
        let all = [unfinished.as_slice(), bytes].concat();
        let last = all.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let can_go_on = str::from_utf8(last).is_err_and(|error| error.error_len().is_none());
        *unfinished = if can_go_on { last.to_vec() } else { Vec::new() };
        String::from_utf8_lossy(&all[..all.len() - unfinished.len()]).into_owned()
    }

    pub fn send(self, outgoing: Outgoing) {
        self.journal.outbox.borrow_mut().push(outgoing);
    }

    pub fn has_full_batch(self) -> bool {
        self.journal.outbox.borrow().len() >= BATCH
    }
}
