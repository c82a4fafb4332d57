//! What a model shows the search at each point where another thread could run, and what decides there.

use hotglass_trace::ids::ThreadId;
use hotglass_trace::schedule::Choice;

use crate::Variable;

/// Makes the choices of one run.
pub trait Chooser {
    /// The thread to run in place of the default, if any.
    fn choose(&mut self, point: &ChoicePoint) -> Option<ThreadId>;
}

/// Says whether an alternative is the one that is looked for.
pub type Test<'a> = &'a mut dyn FnMut(Alternative) -> bool;

pub struct ChoicePoint<'a> {
    /// The thread that has come to the point.
    pub thread: ThreadId,
    /// Each thread numbers its own points, so a choice keeps its meaning when others are taken out of a schedule.
    pub number: u32,
    pub cause: SwitchCause,
    /// The thread that runs unless another is chosen.
    pub default: ThreadId,
    /// What a step is about to touch, unless that is the model's own.
    pub variable: Option<Variable>,
    /// To switch here could change something, as far as the runs so far show.
    pub matters: bool,
    /// Offers the test each thread that could run in place of the default, until it accepts one.
    pub alternatives: &'a dyn Fn(Test) -> Option<Alternative>,
}

/// Why a thread has come to a choice point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwitchCause {
    /// It is about to touch something that others could touch too.
    Step,
    /// It lets another run, though it might get further itself.
    Yield,
    /// It can get no further until another has run.
    Spin,
    /// It has run for so long that it must let another.
    Expiry,
    /// It has parked or ended, or is held at a safepoint.
    Block,
}

/// A thread that could run in place of the default.
#[derive(Clone, Copy)]
pub struct Alternative {
    pub thread: ThreadId,
    /// Choosing it counts as a preemption. Only the choice among ready threads after a block is free.
    pub preempts: bool,
    /// It is parked, and its timeout would come early.
    pub is_parked: bool,
    /// The clock would move on so far that a long wait, join or park times out.
    pub cuts_timeout_short: bool,
}

/// Makes the choices of a schedule, and no others.
#[derive(Default)]
pub struct Replay {
    /// For each thread, its choices to come as (point, next thread), the last first.
    pending: Vec<Vec<(u32, ThreadId)>>,
    remaining: usize,
}

impl ChoicePoint<'_> {
    #[inline]
    pub fn find_alternative(&self, mut test: impl FnMut(Alternative) -> bool) -> Option<Alternative> {
        (self.alternatives)(&mut test)
    }
}

impl Replay {
    /// Starts over. A thread that no run can have is left out.
    pub fn load(&mut self, choices: &[Choice]) {
        const MAX_THREAD: u32 = 1 << 16;
        self.pending.iter_mut().for_each(Vec::clear);
        self.remaining = 0;
        for choice in choices.iter().filter(|choice| choice.thread.0 < MAX_THREAD) {
            let thread = choice.thread.0 as usize;
            self.pending.resize_with(self.pending.len().max(thread + 1), Vec::new);
            self.pending[thread].push((choice.point, choice.next));
            self.remaining += 1;
        }
        for pending in &mut self.pending {
            pending.sort_by_key(|&(point, _)| std::cmp::Reverse(point));
            pending.dedup_by_key(|&mut (point, _)| point);
        }
    }

    pub fn is_finished(&self) -> bool {
        self.remaining == 0
    }
}

impl Chooser for Replay {
    #[inline]
    fn choose(&mut self, point: &ChoicePoint) -> Option<ThreadId> {
        let pending = self.pending.get_mut(point.thread.0 as usize)?;
        let (_, next) = pending.pop_if(|(number, _)| *number == point.number)?;
        self.remaining -= 1;
        Some(next)
    }
}
