//! What a model shows the search at each point where another thread could run, and what decides there.

use std::ops::Deref;

use hotglass_trace::ids::ThreadId;
use hotglass_trace::schedule::Choice;
use oorandom::Rand32;

use crate::steps::Steps;
use crate::{Location, Variable};

/// Makes the choices of one run.
pub trait Chooser {
    /// What to do in place of the default, if anything.
    fn choose(&mut self, point: &ChoicePoint) -> Option<Decision>;
}

#[derive(Clone, Copy)]
pub struct Decision {
    pub next: ThreadId,
    /// How many of its latest stores the thread that gives way keeps in its store buffer.
    pub held: u8,
}

/// Says whether an alternative is the one that is looked for.
pub type Test<'a> = &'a mut dyn FnMut(Alternative) -> bool;

pub struct SwitchPoint<'a> {
    /// The thread that has come to the point.
    pub thread: ThreadId,
    /// Each thread numbers its own points, so a choice keeps its meaning when others are taken out of a schedule.
    pub number: u32,
    pub cause: SwitchCause,
    /// The thread that runs unless another is chosen.
    pub default: ThreadId,
    pub subject: Subject,
    /// It is in the middle of locking or unlocking.
    pub is_inside_lock: bool,
    pub buffer: StoreBufferState,
    /// Offers the test each thread that could run in place of the default, until it accepts one.
    pub alternatives: &'a dyn Fn(Test) -> Option<Alternative>,
}

/// What the thread is about to do, which decides whether a switch could change anything.
#[derive(Clone, Copy)]
pub enum Subject {
    /// It could if the variable is contended.
    Variable(Variable, Location),
    /// It releases a lock, whose word is this variable. That can only help others, so a switch here leads to no new
    /// state. It can lead to one with fewer preemptions, since the others then block.
    Unlock(Variable),
    /// It could only if stores stay behind in the buffer.
    Fence,
    Unknown,
}

#[derive(Clone, Copy, Default)]
pub struct StoreBufferState {
    /// How many of the thread's latest stores need not have reached memory yet.
    pub stores: u8,
    /// Bit `n` is set if another thread could tell that the latest `n + 1` were held.
    pub holdable: u32,
    /// How many it has made since the oldest that is to a contended variable, counting that one. Only these could ever
    /// be worth holding.
    pub since_contended: u8,
    /// What the thread is about to do empties the buffer.
    pub will_drain: bool,
}

/// Why a thread has come to a switch point.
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
    /// It notifies one of several waiters. The choice is among those, and the thread itself goes on.
    Notify,
}

/// A thread that could run in place of the default.
#[derive(Clone, Copy)]
pub struct Alternative {
    pub thread: ThreadId,
    /// Choosing it counts as a preemption. Only the choice among ready threads after a block is free.
    pub preempts: bool,
    pub readiness: Readiness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Ready,
    /// It is parked behind a lock that is now free. Which such thread is woken is up to the lock's protocol.
    Entrant,
    /// Its sleep or timeout is so nearly over that any thread could be held up until then.
    AlmostDue,
    /// It is one of the model's own, which wake now and then to tidy up after the locks.
    Periodic,
    Liberty(Liberty),
}

/// What Java allows, and many programs rely on never meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Liberty {
    /// The others are held up until a long sleep is over.
    Sleep,
    /// The same for a long timeout of a wait, join or park.
    Timeout,
    /// A wait ends spuriously, or `notify` passes over the longest waiter.
    Wakeup,
}

/// Which choices a strategy is offered.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// Those in the middle of locking and unlocking. Without them a lock is taken in one step, by any thread that wants it.
    pub inside_locks: bool,
    pub liberties: bool,
    /// Those that only save preemptions.
    pub is_bounded: bool,
    /// To hold stores in a buffer.
    pub holds: bool,
    /// All of them, also at points that are not known to matter. A replay knows nothing.
    pub everything: bool,
    /// The run is ended after so many choice points.
    pub depth: Option<u64>,
    /// The strategy wants the run's [`Steps`].
    pub keeps_steps: bool,
}

/// A switch point at which a strategy is asked.
pub struct ChoicePoint<'a> {
    pub(crate) point: &'a SwitchPoint<'a>,
    pub(crate) scope: &'a Scope,
    /// Those that have led here.
    pub(crate) steps: &'a Steps,
}

/// Makes the choices of a schedule, and no others.
#[derive(Default)]
pub struct Replay {
    /// For each thread, its choices to come, the last first.
    pending: Vec<Vec<Choice>>,
    remaining: usize,
}

impl From<ThreadId> for Decision {
    fn from(next: ThreadId) -> Self {
        Self { next, held: 0 }
    }
}

impl<'a> Deref for ChoicePoint<'a> {
    type Target = SwitchPoint<'a>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.point
    }
}

impl ChoicePoint<'_> {
    /// Among those within the scope.
    #[inline]
    pub fn find_alternative(&self, mut test: impl FnMut(Alternative) -> bool) -> Option<Alternative> {
        (self.alternatives)(&mut |other| self.scope.admits(other.readiness) && test(other))
    }

    pub fn variable(&self) -> Option<(Variable, Location)> {
        match self.subject {
            Subject::Variable(variable, location) => Some((variable, location)),
            _ => None,
        }
    }

    /// The numbers of stores that are worth holding, beginning with none.
    pub fn holds(&self) -> impl Iterator<Item = u8> + use<> {
        let holdable = if self.scope.holds { self.buffer.holdable } else { 0 };
        (0..=(u32::BITS - holdable.leading_zeros()) as u8)
            .filter(move |&held| held == 0 || holdable >> (held - 1) & 1 == 1)
    }

    /// Lets `next` run, with stores held at random.
    pub fn draw_decision(&self, next: ThreadId, random: &mut Rand32) -> Decision {
        let count = self.holds().count() as u32;
        let drawn = if count > 1 { random.rand_range(0..count) } else { 0 };
        Decision { next, held: self.holds().nth(drawn as usize).unwrap_or(0) }
    }
}

impl Scope {
    pub const EVERYTHING: Self = Self {
        inside_locks: true,
        liberties: true,
        is_bounded: true,
        holds: true,
        everything: true,
        depth: None,
        keeps_steps: false,
    };

    #[inline]
    pub fn admits(&self, readiness: Readiness) -> bool {
        self.everything
            || match readiness {
                Readiness::Ready | Readiness::AlmostDue => true,
                Readiness::Entrant => !self.inside_locks,
                Readiness::Periodic => self.inside_locks,
                Readiness::Liberty(_) => self.liberties,
            }
    }
}

impl Replay {
    /// Starts over. A thread that no run can have is left out.
    pub fn load(&mut self, choices: &[Choice]) {
        const MAX_THREAD: u32 = 1 << 16;
        self.pending.iter_mut().for_each(Vec::clear);
        self.remaining = 0;
        for &choice in choices.iter().filter(|choice| choice.thread.0 < MAX_THREAD) {
            let thread = choice.thread.0 as usize;
            self.pending.resize_with(self.pending.len().max(thread + 1), Vec::new);
            self.pending[thread].push(choice);
            self.remaining += 1;
        }
        for pending in &mut self.pending {
            pending.sort_by_key(|choice| std::cmp::Reverse(choice.point));
            pending.dedup_by_key(|choice| choice.point);
        }
    }

    pub fn is_finished(&self) -> bool {
        self.remaining == 0
    }
}

impl Chooser for Replay {
    #[inline]
    fn choose(&mut self, point: &ChoicePoint) -> Option<Decision> {
        let pending = self.pending.get_mut(point.thread.0 as usize)?;
        let Choice { next, held, .. } = pending.pop_if(|choice| choice.point == point.number)?;
        self.remaining -= 1;
        Some(Decision { next, held })
    }
}
