//! Two runs, event by event. Two events are the same if they read the same, so ids and code addresses play no part.

use crate::event::{CompileReason, Event, EventKind};
use crate::narration::narrate;
use crate::recording::Recording;

#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// For each run, the `seq` of the events that are compared. The two lists are read side by side.
    pub events: [Vec<u64>; 2],
    /// The first row in which they differ, or that only one has.
    pub first_difference: Option<usize>,
}

impl Comparison {
    pub fn of(runs: [&Recording; 2]) -> Self {
        let compared =
            |run: &Recording| run.events().iter().filter(|it| is_compared(run, it)).map(|it| it.seq).collect();
        let mut comparison = Self { events: runs.map(compared), first_difference: None };
        comparison.first_difference = (0..comparison.rows()).find(|&row| {
            let [one, other] = [0, 1].map(|side| {
                let event = runs[side].event(comparison.seq(side, row)?)?;
                Some(narrate(runs[side], event).display(runs[side]).to_string())
            });
            one != other
        });
        comparison
    }

    pub fn rows(&self) -> usize {
        self.events[0].len().max(self.events[1].len())
    }

    /// `None` once that run has ended.
    pub fn seq(&self, side: usize, row: usize) -> Option<u64> {
        self.events[side].get(row).copied()
    }
}

/// Leaves out the library's business, and what would differ between any two JDKs without telling anything.
fn is_compared(run: &Recording, event: &Event) -> bool {
    use EventKind::*;
    let involves_vm = |thread| run.thread(thread).is_some_and(|thread| thread.system);
    match event.kind {
        Instruction { .. } | StackChanged { .. } | TimePassed { .. } => false,
        CompileStarted { nanos: 0, .. } | MethodCompiled { reason: CompileReason::Forced, .. } => false,
        ThreadSwitched { previous, .. } => !involves_vm(previous) && !involves_vm(event.thread),
        _ => !event.internal,
    }
}
