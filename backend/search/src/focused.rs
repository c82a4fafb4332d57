//! Random schedules that preempt only at one variable, a few times and close together.
//!
//! In a program with many threads or rounds, most switch points have nothing to do with a given race, and the other
//! searches spread themselves over all of them. The idea is that of variable bounding (Bindal, Bansal and Lal, ISSTA
//! 2013).

use std::cell::RefCell;
use std::rc::Rc;

use hotglass_trace::ids::ThreadId;
use hotglass_trace::settings::Tier;
use indexmap::IndexMap;
use oorandom::Rand32;
use rustc_hash::FxBuildHasher;

use crate::choice::{ChoicePoint, Chooser, Scope};
use crate::kinds::Kinds;
use crate::runner::{Halt, Runner, Trial, systematic_terms};
use crate::{Decision, SwitchCause, Variable};

const MOST_PREEMPTIONS: u32 = 4;
/// The most steps at the variable between two of them.
const LONGEST_GAP: u32 = 16;
/// One run in so many draws among all the variables. The others draw among the program's own, which are far fewer.
const ONE_IN_ANY: u32 = 2;

pub struct Focused(Rc<RefCell<Focus>>);

struct Focus {
    random: Rand32,
    kinds: Rc<Kinds>,
    /// For each contended variable, its steps in this run so far, and the most in any run.
    steps: IndexMap<Variable, (u32, u32), FxBuildHasher>,
    /// By thread. A step inside a monitor's protocol counts towards the header that led there.
    last_touched: Vec<Option<Variable>>,
    variable: Option<Variable>,
    next_step: u32,
    preemptions_left: u32,
    last_preempted: Option<ThreadId>,
}

impl Focused {
    pub fn new(seed: u64) -> Self {
        Self(Rc::new(RefCell::new(Focus {
            random: Rand32::new(seed),
            kinds: Rc::default(),
            steps: IndexMap::default(),
            last_touched: Vec::new(),
            variable: None,
            next_step: 0,
            preemptions_left: 0,
            last_preempted: None,
        })))
    }

    pub fn run_next(&mut self, runner: &mut Runner, tier: Option<Tier>, scope: Scope) -> Result<Trial, Halt> {
        self.0.borrow_mut().draw_run(&runner.kinds);
        runner.run(tier, self.0.clone(), scope, &systematic_terms())
    }
}

impl Focus {
    fn draw_run(&mut self, kinds: &Rc<Kinds>) {
        self.kinds = Rc::clone(kinds);
        self.steps.values_mut().for_each(|(now, most)| *most = std::mem::take(now).max(*most));
        self.last_touched.clear();
        let wants_own = self.steps.keys().any(|it| !it.is_of_library) && self.random.rand_range(0..ONE_IN_ANY) > 0;
        let eligible = || self.steps.iter().filter(|(variable, _)| !(wants_own && variable.is_of_library));
        let drawn = eligible().nth(self.random.rand_range(0..eligible().count().max(1) as u32) as usize);
        self.variable = drawn.map(|(&variable, _)| variable);
        let steps = drawn.map_or(1, |(_, &(_, most))| most);
        self.next_step = self.draw_below(steps);
        (self.preemptions_left, self.last_preempted) = (self.random.rand_range(1..MOST_PREEMPTIONS + 1), None);
    }

    /// Each power of two is as likely as the next, since races are mostly at a first use, and their windows short.
    fn draw_below(&mut self, limit: u32) -> u32 {
        let bits = self.random.rand_range(0..limit.ilog2() + 1) + 1;
        self.random.rand_range(0..limit.min(1 << bits.min(31)))
    }

    /// Counts the step, and says whether it is one to preempt at.
    fn is_due(&mut self, point: &ChoicePoint) -> bool {
        let thread = point.thread.0 as usize;
        self.last_touched.resize(self.last_touched.len().max(thread + 1), None);
        self.last_touched[thread] = point.variable().map(|(variable, _)| variable).or(self.last_touched[thread]);
        let Some(variable) = self.last_touched[thread] else { return false };
        let (steps, _) = self.steps.entry(variable).or_default();
        *steps += 1;
        self.variable == Some(variable) && *steps > self.next_step && self.preemptions_left > 0
    }

    /// Half of the time, that is back to the thread that was preempted last. Otherwise each kind of thread is as likely as the next.
    fn draw_thread(&mut self, point: &ChoicePoint) -> Option<ThreadId> {
        let favourite = self.last_preempted.filter(|_| self.random.rand_range(0..2) == 0);
        let (mut drawn, mut seen) = (None, 0.0);
        let found = point.find_alternative(|other| {
            let weight = 1.0 / self.kinds.size(other.thread) as f32;
            seen += weight;
            drawn = if self.random.rand_float() * seen < weight { Some(other.thread) } else { drawn };
            Some(other.thread) == favourite
        });
        found.map(|found| found.thread).or(drawn)
    }
}

impl Chooser for Focus {
    fn choose(&mut self, point: &ChoicePoint) -> Option<Decision> {
        if point.cause == SwitchCause::Notify {
            return self.draw_thread(point).filter(|_| self.random.rand_range(0..2) == 0).map(Decision::from);
        } else if point.cause != SwitchCause::Step || !self.is_due(point) {
            return None;
        }
        let next = self.draw_thread(point)?;
        self.next_step = self.steps[&self.variable?].0 + self.draw_below(LONGEST_GAP);
        self.preemptions_left -= 1;
        self.last_preempted = Some(point.thread);
        Some(point.draw_decision(next, &mut self.random))
    }
}
