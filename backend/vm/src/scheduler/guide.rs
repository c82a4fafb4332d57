//! What decides between threads in a run with a schedule, and what it is shown at each switch point.

use hotglass_trace::event::ParkReason;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::schedule::Choice;

use super::sharing::Variable;
use super::{Blocker, NANOS_PER_MILLI};
use crate::runtime::{ThreadControl, Vm};

/// Any thread can be held up for this long. Many programs rely on none being held up for longer.
pub(super) const SHORT_STALL_NANOS: u64 = NANOS_PER_MILLI;
/// How often in a run one of the VM's periodic threads can be woken before its time, with no monitor to deflate.
const EARLY_WAKES: u8 = 2;

pub trait Guide {
    /// The thread to run in place of the default.
    fn choose(&mut self, point: &Point) -> Option<ThreadId>;
}

pub struct Point<'a> {
    pub vm: &'a Vm,
    pub thread: &'a ThreadControl,
    pub number: u32,
    pub occasion: Occasion,
    pub default: ThreadId,
    /// What a step is about to touch, unless that is the VM's own.
    pub variable: Option<Variable>,
    /// To switch here could change something, as far as the runs so far show.
    pub matters: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// The thread is about to touch something that others could touch too.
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

impl Point<'_> {
    /// Shows `test` each thread that could run in place of the default, until it accepts one.
    pub fn find_alternative(&self, mut test: impl FnMut(Alternative) -> bool) -> Option<Alternative> {
        let vm = self.vm;
        let is_futile = |thread: &ThreadControl| thread.id == self.thread.id && self.occasion == Occasion::Spin;
        let ready = |thread: &ThreadControl| Alternative {
            thread: thread.id,
            preempts: self.occasion != Occasion::Block,
            is_parked: false,
            cuts_timeout_short: false,
        };
        let found = vm.find_runnable(|thread| thread.id != self.default && !is_futile(thread) && test(ready(thread)));
        found.map(ready).or_else(|| vm.find_early_wake(test))
    }
}

impl Vm {
    /// Shows `test` each parked thread whose timeout could come now, the earliest first.
    fn find_early_wake(&self, mut test: impl FnMut(Alternative) -> bool) -> Option<Alternative> {
        // The clock cannot reach one timeout without passing those before it.
        let mut has_passed_long_timeout = false;
        self.scheduler.timers.borrow().iter().find_map(|&(deadline, id)| {
            let scheduling = &self.threads.get(id).scheduling;
            let parked = scheduling.parked.get().filter(|_| !self.is_safepoint_pending())?;
            let cuts_timeout_short = match parked.blocker {
                // Their period has no fixed phase, so they can come at any moment of the program.
                Blocker::Vm if parked.reason == ParkReason::Idle => {
                    (scheduling.early_wakes.get() < EARLY_WAKES || self.has_monitor_to_deflate(id)).then_some(false)?
                }
                // A thread that is entering a monitor would only try again, and park again.
                Blocker::Vm | Blocker::Entering(_) => return None,
                Blocker::Time => has_passed_long_timeout,
                _ => {
                    has_passed_long_timeout |= deadline.saturating_sub(self.now()) > SHORT_STALL_NANOS;
                    has_passed_long_timeout
                }
            };
            Some(Alternative { thread: id, preempts: true, is_parked: true, cuts_timeout_short }).filter(|&it| test(it))
        })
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

impl Guide for Replay {
    #[inline]
    fn choose(&mut self, point: &Point) -> Option<ThreadId> {
        let pending = self.pending.get_mut(point.thread.id.0 as usize)?;
        let (_, next) = pending.pop_if(|(number, _)| *number == point.number)?;
        self.remaining -= 1;
        Some(next)
    }
}
