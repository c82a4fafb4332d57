//! Probabilistic concurrency testing (Burckhardt, Kothari, Musuvathi and Nagarakatte, ASPLOS 2010): the ready thread
//! of highest priority runs, and at a few random steps the running thread drops below all others.
//!
//! It departs from the paper in that the number of those steps is itself drawn, a thread also drops when it yields,
//! and a drop can bring forward a timeout.

use std::cell::RefCell;
use std::rc::Rc;

use hotglass_trace::ids::ThreadId;
use hotglass_trace::mark_word::{PROTOTYPE, RECURSIVE_MARK, UNUSED_MARK};
use hotglass_trace::schedule::Schedule;
use hotglass_trace::settings::Tier;
use hotglass_trace::word::Word;
use oorandom::Rand32;

use crate::choice::{ChoicePoint, Chooser, Scope};
use crate::runner::{Halt, Runner, Trial};
use crate::{Decision, Readiness, SwitchCause};

const MOST_DROPS: u32 = 6;
/// What earlier locks leave in a lock record.
const LEFTOVERS: [Word; 4] = [RECURSIVE_MARK, RECURSIVE_MARK, PROTOTYPE, UNUSED_MARK];

pub struct Pct(Rc<RefCell<Priorities>>);

struct Priorities {
    random: Rand32,
    /// By thread. Those that have never dropped are positive.
    of_threads: Vec<i64>,
    lowest: i64,
    /// The steps at which to drop, the last first.
    drops: Vec<u32>,
    /// In this run so far or in all of the last.
    steps: u32,
}

impl Pct {
    pub fn new(seed: u64) -> Self {
        let random = Rand32::new(seed);
        Self(Rc::new(RefCell::new(Priorities {
            random,
            of_threads: Vec::new(),
            lowest: 0,
            drops: Vec::new(),
            steps: 0,
        })))
    }

    pub fn run_next(&mut self, runner: &mut Runner, tier: Option<Tier>, scope: Scope) -> Result<Trial, Halt> {
        let leftover = self.0.borrow_mut().draw_run();
        runner.run(tier, self.0.clone(), scope, &Schedule::new(Vec::new(), Some(leftover)))
    }
}

impl Priorities {
    /// Gives what its lock records are to hold.
    fn draw_run(&mut self) -> Word {
        let (steps, count) = (std::mem::take(&mut self.steps), self.random.rand_range(1..MOST_DROPS + 1));
        self.drops = (0..count).map(|_| self.random.rand_range(0..steps + 1)).collect();
        self.drops.sort_unstable_by(|one, other| other.cmp(one));
        self.drops.dedup();
        self.of_threads.clear();
        LEFTOVERS[self.random.rand_range(0..LEFTOVERS.len() as u32) as usize]
    }

    fn of(&mut self, thread: ThreadId) -> &mut i64 {
        while self.of_threads.len() <= thread.0 as usize {
            self.of_threads.push(i64::from(self.random.rand_u32()) + 1);
        }
        &mut self.of_threads[thread.0 as usize]
    }
}

impl Chooser for Priorities {
    fn choose(&mut self, point: &ChoicePoint) -> Option<Decision> {
        if point.cause == SwitchCause::Notify {
            return None;
        }
        let is_drop = self.drops.pop_if(|step| *step == self.steps).is_some();
        self.steps += 1;
        let gives_way = matches!(point.cause, SwitchCause::Yield | SwitchCause::Spin | SwitchCause::Expiry);
        if is_drop || gives_way {
            self.lowest -= 1;
            *self.of(point.thread) = self.lowest;
        }
        let mut best = point.default;
        let early = point.find_alternative(|other| {
            let is_parked = !matches!(other.readiness, Readiness::Ready | Readiness::Entrant);
            if !is_parked && *self.of(other.thread) > *self.of(best) {
                best = other.thread;
            }
            is_parked && is_drop && self.random.rand_range(0..2) == 0
        });
        if let Some(early) = early {
            *self.of(early.thread) = i64::MAX;
        }
        Some(point.draw_decision(early.map_or(best, |early| early.thread), &mut self.random))
    }
}
