//! Partial-order sampling (Yuan, Yang and Gu, CAV 2018): each thread's next step has a random priority, and the highest
//! is taken. A step's priority is drawn anew when one that it conflicts with is taken. So the chance of an order of two
//! steps does not shrink with the number of unrelated steps and threads around them.
//!
//! It departs from the paper in that half of its runs give each kind of thread the same chance, and not each thread.

use std::cell::RefCell;
use std::rc::Rc;

use hotglass_trace::ids::ThreadId;
use hotglass_trace::settings::Tier;
use oorandom::Rand32;

use crate::choice::{ChoicePoint, Chooser, Scope};
use crate::kinds::Kinds;
use crate::runner::{Halt, Runner, Trial, systematic_terms};
use crate::{Decision, Location, Readiness, SwitchCause};

/// After so many choices, a run is left to the default, so that its schedule can still be printed and shrunk.
const MOST_CHOICES: u32 = 2_000;

pub struct PartialOrderSampling(Rc<RefCell<Priorities>>);

struct Priorities {
    random: Rand32,
    kinds: Rc<Kinds>,
    /// By thread.
    next_steps: Vec<NextStep>,
    choices: u32,
}

#[derive(Clone, Copy, Default)]
struct NextStep {
    /// `None` until it is needed.
    priority: Option<f32>,
    location: Option<Location>,
}

impl PartialOrderSampling {
    pub fn new(seed: u64) -> Self {
        let priorities =
            Priorities { random: Rand32::new(seed), kinds: Rc::default(), next_steps: Vec::new(), choices: 0 };
        Self(Rc::new(RefCell::new(priorities)))
    }

    pub fn run_next(&mut self, runner: &mut Runner, tier: Option<Tier>, scope: Scope) -> Result<Trial, Halt> {
        {
            let priorities = &mut *self.0.borrow_mut();
            priorities.next_steps.clear();
            priorities.choices = 0;
            priorities.kinds =
                if priorities.random.rand_range(0..2) == 0 { runner.kinds.clone() } else { Rc::default() };
        }
        runner.run(tier, self.0.clone(), scope, &systematic_terms())
    }
}

impl Priorities {
    fn next_step(&mut self, thread: ThreadId) -> &mut NextStep {
        self.next_steps.resize(self.next_steps.len().max(thread.0 as usize + 1), NextStep::default());
        &mut self.next_steps[thread.0 as usize]
    }

    /// The highest of `n` numbers that are drawn as `n` times a logarithm is distributed as one that is drawn alone.
    fn of(&mut self, thread: ThreadId) -> f32 {
        let priority = self.next_step(thread).priority;
        let priority = priority.unwrap_or_else(|| self.random.rand_float().ln() * self.kinds.size(thread) as f32);
        *self.next_step(thread).priority.insert(priority)
    }
}

impl Chooser for Priorities {
    fn choose(&mut self, point: &ChoicePoint) -> Option<Decision> {
        if self.choices >= MOST_CHOICES || point.cause == SwitchCause::Notify {
            return None;
        }
        *self.next_step(point.thread) = NextStep { priority: None, location: point.variable().map(|(_, at)| at) };
        let mut best = (point.default, self.of(point.default));
        point.find_alternative(|other| {
            if matches!(other.readiness, Readiness::Ready | Readiness::Entrant) && self.of(other.thread) > best.1 {
                best = (other.thread, self.of(other.thread));
            }
            false
        });
        if let Some(taken) = self.next_step(best.0).location {
            self.next_steps
                .iter_mut()
                .filter(|step| step.location == Some(taken))
                .for_each(|step| step.priority = None);
        }
        self.choices += 1;
        Some(point.draw_decision(best.0, &mut self.random))
    }
}
