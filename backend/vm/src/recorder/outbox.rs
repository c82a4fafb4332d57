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
    Output(Stream, String),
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
        for outgoing in self.journal.outbox.borrow_mut().drain(..) {
            match outgoing {
                Outgoing::Record(record) if host.records() => host.record(record),
                Outgoing::Record(_) => {}
                Outgoing::Output(stream, text) => host.output(stream, &text),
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

    pub fn send(self, outgoing: Outgoing) {
        self.journal.outbox.borrow_mut().push(outgoing);
    }

    pub fn has_full_batch(self) -> bool {
        self.journal.outbox.borrow().len() >= BATCH
    }
}
