//! Chooses the steps that matter and the threads that get a column, and folds the rest.

use std::collections::{BTreeMap, BTreeSet};

use hotglass_trace::event::{EventKind, OrderCause};
use hotglass_trace::ids::{ObjectId, ThreadId};
use hotglass_trace::recording::Recording;

use super::{Deed, Interleaving, Mark, Order, Step};
use crate::narration::thread_name;

/// So many threads all get a column.
const ROOMY_COLUMNS: usize = 3;
/// Of more, those do that share anything, if they are no more than this.
const MAX_COLUMNS: usize = 4;
/// Otherwise only those do that the finding is about.
const MAX_PRINCIPALS: usize = 5;
const MIN_COLUMNS: usize = 2;
/// Of so many unremarkable rows of one thread in a row, only the first and the last few are drawn.
const LONG_RUN: usize = 14;
const KEPT_OF_RUN: (usize, usize) = (3, 5);

#[derive(Debug, Default)]
pub struct Layout {
    pub columns: Vec<ThreadId>,
    /// How many threads have steps but no column.
    pub folded_threads: usize,
    pub rows: Vec<Row>,
    /// Between steps that are in `rows`.
    pub orders: Vec<Order>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Row {
    Step(usize),
    /// Never empty.
    Fold(Vec<usize>),
}

/// What several threads may have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Resource<'a> {
    Variable(&'a str),
    Collection(&'a str),
    Object(ObjectId),
}

#[derive(Default)]
struct Usage {
    threads: BTreeSet<ThreadId>,
    is_changed: bool,
    is_marked: bool,
}

impl Layout {
    /// With `every_step`, only threads are folded.
    pub fn of(interleaving: &Interleaving, recording: &Recording, every_step: bool) -> Self {
        let steps = &interleaving.steps;
        let shown = shown_steps(interleaving, recording, every_step);
        let active: BTreeSet<ThreadId> =
            shown.iter().map(|&index| &steps[index]).filter(|step| step.has_column()).map(|step| step.thread).collect();
        let columns = choose_columns(interleaving, recording, &shown, &active);
        let folded: BTreeSet<ThreadId> = active.into_iter().filter(|thread| !columns.contains(thread)).collect();
        let folded_names: BTreeSet<String> = folded.iter().map(|thread| thread_name(recording, *thread)).collect();
        let is_of_folded = |step: &Step| match (&step.deed, recording.event(step.seq).map(|event| &event.kind)) {
            (Deed::Finding, _) => false,
            (Deed::Preempt(preempted), _) => step.marks.is_empty() && !columns.contains(preempted),
            _ if !columns.contains(&step.thread) => true,
            (_, Some(EventKind::ThreadStarted { started })) => folded.contains(started),
            (_, Some(EventKind::LibraryCalled { call } | EventKind::LibraryReturned { call, .. })) => {
                call.method == "join" && folded_names.contains(&call.receiver)
            }
            _ => false,
        };

        let mut is_folded: Vec<bool> = shown.iter().map(|&index| is_of_folded(&steps[index])).collect();
        let drawn = shown.iter().zip(&is_folded).filter(|(_, is_folded)| !**is_folded).map(|(index, _)| *index);
        let orders = orders_between(interleaving, drawn);
        if !every_step {
            fold_long_runs(steps, &shown, &orders, &mut is_folded);
        }
        let mut rows = Vec::new();
        for (index, is_folded) in shown.into_iter().zip(is_folded) {
            match rows.last_mut() {
                Some(Row::Fold(fold)) if is_folded => fold.push(index),
                _ => rows.push(if is_folded { Row::Fold(vec![index]) } else { Row::Step(index) }),
            }
        }
        Self { columns, folded_threads: folded.len(), rows, orders }
    }

    /// The row and the step that event `seq` ends, or else the last to begin by then.
    pub fn position(&self, interleaving: &Interleaving, seq: u64) -> Option<(usize, usize)> {
        let has_begun = |index: &usize| interleaving.steps[*index].seq <= seq;
        let row = self.rows.partition_point(|row| has_begun(&row.steps()[0])).checked_sub(1)?;
        if let Some(&Row::Step(above)) = row.checked_sub(1).map(|above| &self.rows[above])
            && interleaving.steps[above].last == seq
            && interleaving.steps[self.rows[row].steps()[0]].deed == Deed::Finding
        {
            return Some((row - 1, above));
        }
        let steps = self.rows[row].steps();
        Some((row, steps[steps.partition_point(has_begun) - 1]))
    }
}

impl Row {
    pub fn steps(&self) -> &[usize] {
        match self {
            Self::Step(index) => std::slice::from_ref(index),
            Self::Fold(steps) => steps,
        }
    }
}

impl Step {
    /// The others lie across the columns.
    pub fn has_column(&self) -> bool {
        !matches!(self.deed, Deed::Preempt(_) | Deed::Finding)
    }

    fn is_remarkable(&self) -> bool {
        self.marks.iter().any(|mark| *mark != Mark::Volatile)
    }

    fn resource<'a>(&self, recording: &'a Recording) -> Option<Resource<'a>> {
        let event = recording.event(self.last)?;
        match (&self.deed, &event.kind) {
            (Deed::Unrecorded { .. }, _) => None,
            (_, EventKind::VariableAccessed { variable, .. } | EventKind::VolatileAccessed { variable, .. }) => {
                Some(Resource::Variable(variable))
            }
            (_, EventKind::LibraryCalled { call } | EventKind::LibraryReturned { call, .. }) => match call.object {
                Some(object) => Some(Resource::Object(object)),
                None if matches!(call.method.as_str(), "join" | "isAlive") => None,
                None => Some(Resource::Collection(&call.receiver)),
            },
            (Deed::Lock | Deed::Unlock, _) => recording.object_of(event).map(Resource::Object),
            _ => None,
        }
    }
}

fn shown_steps(interleaving: &Interleaving, recording: &Recording, every_step: bool) -> Vec<usize> {
    let steps = &interleaving.steps;
    // A task is handed over by a call, such as `submit`, on something that only one of the threads names.
    let in_library =
        interleaving.orders.iter().filter(|it| it.cause == OrderCause::Library && steps[it.to].deed != Deed::End);
    let handovers: BTreeSet<usize> =
        in_library.flat_map(|order| [order.from, order.to]).filter(|&end| steps[end].deed == Deed::Return).collect();
    let mut usages = BTreeMap::<Resource, Usage>::new();
    for step in steps {
        let Some(resource) = step.resource(recording) else { continue };
        let usage = usages.entry(resource).or_default();
        usage.threads.insert(step.thread);
        // An object that has no name may be another in each thread.
        usage.is_changed |=
            step.deed != Deed::Read && !matches!(resource, Resource::Collection(name) if name.starts_with('<'));
        usage.is_marked |= step.is_remarkable() || step.deed == Deed::Call { waits: true };
    }
    let is_shared =
        |resource| usages.get(&resource).is_some_and(|it| it.is_marked || it.is_changed && it.threads.len() > 1);

    let mut shown: Vec<usize> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let matters = match step.deed {
            Deed::LeftOut(count) => count > 0,
            // One thread after another may be preempted before it has done anything of note.
            Deed::Preempt(_) => step.is_remarkable() || shown.last().is_some_and(|&last| steps[last].has_column()),
            _ => every_step || handovers.contains(&index) || step.resource(recording).is_none_or(is_shared),
        };
        if matters {
            shown.push(index);
        }
    }
    shown
}

fn choose_columns(
    interleaving: &Interleaving,
    recording: &Recording,
    shown: &[usize],
    active: &BTreeSet<ThreadId>,
) -> Vec<ThreadId> {
    let steps = || shown.iter().map(|&index| &interleaving.steps[index]);
    let sharing = steps().filter(|step| step.resource(recording).is_some()).map(|step| step.thread);
    let involved: BTreeSet<ThreadId> =
        sharing.chain(interleaving.principals.iter().copied()).filter(|thread| active.contains(thread)).collect();
    if active.len() <= ROOMY_COLUMNS || active.len() <= MAX_COLUMNS && involved.len() < MIN_COLUMNS {
        return active.iter().copied().collect();
    } else if (MIN_COLUMNS..=MAX_COLUMNS).contains(&involved.len()) {
        return involved.into_iter().collect();
    }
    let mut columns = BTreeSet::new();
    let mut fill = |threads: &mut dyn Iterator<Item = ThreadId>, up_to: usize| {
        for thread in threads.filter(|thread| active.contains(thread)) {
            if columns.len() < up_to {
                columns.insert(thread);
            }
        }
    };
    fill(&mut interleaving.principals.iter().copied(), MAX_PRINCIPALS);
    match interleaving.first_finding() {
        Some(finding) => {
            let before = steps().rev().filter(|step| step.seq < finding.seq && step.deed != Deed::End);
            fill(&mut before.map(|step| step.thread), MIN_COLUMNS);
        }
        None if interleaving.principals.is_empty() => fill(&mut steps().map(|step| step.thread), ROOMY_COLUMNS),
        None => {}
    }
    columns.into_iter().collect()
}

/// An end that is not drawn gives way to the nearest step for which the order still holds.
fn orders_between(interleaving: &Interleaving, drawn: impl Iterator<Item = usize>) -> Vec<Order> {
    let steps = &interleaving.steps;
    let is_own = |index: &usize| {
        steps[*index].has_column()
            && !matches!(steps[*index].deed, Deed::LeftOut(_) | Deed::HoldStores | Deed::DrainStores(_))
    };
    let drawn: BTreeSet<(ThreadId, usize)> = drawn.filter(is_own).map(|index| (steps[index].thread, index)).collect();
    let moved = |order: &Order| {
        let (source, target) = (steps[order.from].thread, steps[order.to].thread);
        let from = drawn.range((source, 0)..=(source, order.from)).next_back()?.1;
        let to = drawn.range((target, order.to)..=(target, usize::MAX)).next()?.1;
        // What a thread learns as it ends, from the locks that `join` uses, is of no use to it.
        (steps[to].deed != Deed::End).then_some(Order { from, to, ..*order })
    };
    // Of several from one thread to one step, the latest implies the others.
    let mut latest = BTreeMap::new();
    for order in interleaving.orders.iter().filter_map(moved) {
        let known = latest.entry((order.to, steps[order.from].thread)).or_insert(order);
        if order.from > known.from {
            *known = order;
        }
    }
    latest.into_values().collect()
}

fn fold_long_runs(steps: &[Step], shown: &[usize], orders: &[Order], is_folded: &mut [bool]) {
    let ends: BTreeSet<usize> = orders.iter().flat_map(|order| [order.from, order.to]).collect();
    let is_plain = |index: usize| steps[index].has_column() && !steps[index].is_remarkable() && !ends.contains(&index);
    let mut start = 0;
    for run in
        shown.chunk_by(|&one, &other| is_plain(one) && is_plain(other) && steps[one].thread == steps[other].thread)
    {
        if run.len() >= LONG_RUN {
            is_folded[start + KEPT_OF_RUN.0..start + run.len() - KEPT_OF_RUN.1].fill(true);
        }
        start += run.len();
    }
}
