//! Two runs, event by event, and then by how they ended. Two events are the same if they read the same and agree in
//! what their sentence shortens, so ids and code addresses play no part.

mod ending;
mod particulars;
mod schedules;

use std::borrow::Cow;
use std::ops::Range;

use hotglass_trace::event::{CompileReason, Event, EventKind};
use hotglass_trace::recording::Recording;

pub use self::ending::ending;
use self::particulars::{contrast, particulars};
pub use self::schedules::{differ_only_in_schedule, schedule_caveat};
use crate::narration::{Sentence, narrate};
use crate::say;

/// The events that a [`Comparer`] looks at in one go.
const STRETCH: u64 = 4096;

/// Each run has a row for each event that is compared, and then one for its end.
#[derive(Debug, PartialEq, Eq)]
pub struct Comparison {
    /// For each run, the `seq` of the events that are compared. The two lists are read side by side.
    pub events: [Vec<u64>; 2],
    /// The first row in which they differ, or in which a trace gives out. `None` only if they are known to be the same.
    pub first_difference: Option<usize>,
    /// In that row a trace stops before its program did, so the runs themselves may not differ at all.
    pub is_inconclusive: bool,
}

/// Makes a [`Comparison`] a little at a time, since two long runs take many seconds.
#[derive(Default)]
pub struct Comparer {
    events: [Vec<u64>; 2],
    /// How many events of each run have been looked at.
    scanned: u64,
    /// So many rows are known to be alike.
    alike: usize,
    has_parted: bool,
}

impl Comparer {
    /// Looks at some more events. Gives the percentage done, or `None` once there is no more to do.
    pub fn advance(&mut self, runs: [&Recording; 2]) -> Option<u64> {
        let (stretch, length) =
            (self.scanned..self.scanned + STRETCH, runs[0].events().len().max(runs[1].events().len()));
        for (events, run) in self.events.iter_mut().zip(runs) {
            events.extend(compared(run, stretch.clone()).map(|event| event.seq));
        }
        let rows = self.alike..self.events[0].len().min(self.events[1].len());
        if !self.has_parted && !rows.is_empty() {
            // The rows that are alike can be millions, so they are scanned and not kept.
            let [one, other] = [0, 1]
                .map(|side| compared(runs[side], self.events[side][rows.start]..self.events[side][rows.end - 1] + 1));
            self.alike += one.zip(other).take_while(|(one, other)| are_alike(runs, [one, other])).count();
            self.has_parted = self.alike < rows.end;
        }
        self.scanned = stretch.end;
        (self.scanned < length as u64).then(|| 100 * self.scanned / length as u64)
    }

    pub fn finish(self, runs: [&Recording; 2]) -> Comparison {
        let mut comparison = Comparison { events: self.events, first_difference: None, is_inconclusive: false };
        let gives_out = |comparison: &Comparison, row| {
            [0, 1].into_iter().any(|side| row == comparison.events[side].len() && !ending::is_whole(runs[side]))
        };
        comparison.first_difference = (self.alike..comparison.rows()).find(|&row| {
            gives_out(&comparison, row)
                || !comparison.reads_the_same(runs, row)
                || comparison.hidden_difference(runs, row).is_some()
        });
        comparison.is_inconclusive = comparison.first_difference.is_some_and(|row| gives_out(&comparison, row));
        comparison
    }
}

impl Comparison {
    pub fn of(runs: [&Recording; 2]) -> Self {
        let mut comparer = Comparer::default();
        while comparer.advance(runs).is_some() {}
        comparer.finish(runs)
    }

    pub fn rows(&self) -> usize {
        self.events[0].len().max(self.events[1].len()) + 1
    }

    /// `None` once that run has ended.
    pub fn seq(&self, side: usize, row: usize) -> Option<u64> {
        self.events[side].get(row).copied()
    }

    /// `None` below the row of that run's end.
    pub fn sentence(&self, runs: [&Recording; 2], side: usize, row: usize) -> Option<Sentence> {
        match self.seq(side, row) {
            Some(seq) => Some(narrate(runs[side], runs[side].event(seq)?)),
            None => (row == self.events[side].len()).then(|| say![ending(runs[side])]),
        }
    }

    /// For a row whose two sentences read the same but leave out a difference: what each run has there.
    pub fn hidden_difference(&self, runs: [&Recording; 2], row: usize) -> Option<[String; 2]> {
        let [one, other] = [0, 1].map(|side| match self.seq(side, row) {
            Some(seq) => particulars(runs[side], runs[side].event(seq)?),
            None => (row == self.events[side].len()).then(|| ending::particulars(runs[side])),
        });
        contrast([&one?, &other?]).filter(|_| self.reads_the_same(runs, row))
    }

    fn reads_the_same(&self, runs: [&Recording; 2], row: usize) -> bool {
        let text = |side: usize| Some(self.sentence(runs, side, row)?.display(runs[side]).to_string());
        text(0) == text(1)
    }
}

fn are_alike(runs: [&Recording; 2], events: [&Event; 2]) -> bool {
    let text = |side: usize| narrate(runs[side], events[side]).display(runs[side]).to_string();
    let both_particulars = || particulars(runs[0], events[0]).zip(particulars(runs[1], events[1]));
    text(0) == text(1) && both_particulars().is_none_or(|(one, other)| contrast([&one, &other]).is_none())
}

fn compared(run: &Recording, seqs: Range<u64>) -> impl Iterator<Item = Cow<'_, Event>> {
    run.events().scan(seqs).filter(|event| is_compared(run, event))
}

/// Leaves out the library's business, and what would differ between any two JDKs without telling anything.
fn is_compared(run: &Recording, event: &Event) -> bool {
    use EventKind::*;
    let serves = |thread| run.serves_virtual_threads(thread);
    let involves_vm = |thread| run.thread(thread).is_some_and(|thread| thread.system) || serves(thread);
    match event.kind {
        Instruction { .. } | StackChanged { .. } | TimePassed { .. } => false,
        CompileStarted { nanos: 0, .. } | MethodCompiled { reason: CompileReason::Forced, .. } => false,
        ThreadSwitched { previous, .. } => !involves_vm(previous) && !involves_vm(event.thread),
        ThreadStarted { started: other } | ThreadStateChanged { subject: other, .. } | Unparked { target: other }
            if serves(other) =>
        {
            false
        }
        Parked { .. } if serves(event.thread) => false,
        _ => !event.internal,
    }
}
