//! Every schedule without a preemption, then every one with at most one, and so on: iterative context bounding
//! (Musuvathi and Qadeer, PLDI 2007).
//!
//! A schedule is a list of choices. Its children add one more, at any switch point after its last. The search goes
//! depth first and starts over for each bound, so it remembers only the way from the root to where it is.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use hotglass_trace::ids::ThreadId;
use hotglass_trace::mark_word::RECURSIVE_MARK;
use hotglass_trace::schedule::{Choice, Schedule};
use hotglass_trace::settings::Tier;

use crate::choice::Replay;
use crate::runner::{Halt, Runner, Trial};
use crate::{ChoicePoint, Chooser, Gap, SwitchCause, Variable};

/// A run with more ways to go on than this is searched only in part.
const MAX_BRANCHES: usize = 100_000;

pub struct Systematic {
    collector: Rc<RefCell<BranchCollector>>,
    /// What all its schedules have in common.
    terms: Schedule,
    /// The next schedule to run.
    path: Vec<Choice>,
    /// For the root and each choice of the path, the children that are still to come.
    levels: Vec<Level>,
    /// The preemptions that this pass allows, and those in `path`.
    allowed: u32,
    spent: u32,
    limit: Option<u32>,
    /// The highest bound whose pass left nothing out.
    bound: Option<u32>,
    gaps: BTreeSet<Gap>,
    pass: Pass,
    ending: Option<Ending>,
}

struct Level {
    /// The last first.
    branches: Vec<Branch>,
    spent: u32,
}

#[derive(Clone, Copy)]
struct Branch {
    choice: Choice,
    preempts: bool,
    is_step: bool,
    variable: Option<Variable>,
}

#[derive(Default)]
struct Pass {
    /// The bound has kept it from some schedule.
    met_bound: bool,
    /// It has missed schedules that no later pass would come to.
    has_gaps: bool,
    /// It has put off schedules until a later pass, though they have no more preemptions than it allows.
    has_forced_switches: bool,
    /// How many variables were known to be contended before it began.
    contended: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// There is no schedule with more preemptions.
    Complete,
    AtLimit,
    /// An unfair schedule did not end, and most others would not either.
    Abandoned,
}

/// Follows a schedule, and then notes every way of departing from the default.
#[derive(Default)]
struct BranchCollector {
    replay: Replay,
    may_preempt: bool,
    met_bound: bool,
    branches: Vec<Branch>,
}

impl Systematic {
    pub fn new(limit: Option<u32>, is_unfair: bool) -> Self {
        // Of all that a lock record can be left holding, only 0 has a meaning of its own.
        let mut terms = Schedule::new(Vec::new(), Some(RECURSIVE_MARK));
        terms.is_unfair = is_unfair;
        Self {
            collector: Rc::default(),
            terms,
            path: Vec::new(),
            levels: Vec::new(),
            allowed: 0,
            spent: 0,
            limit,
            bound: None,
            gaps: BTreeSet::new(),
            pass: Pass::default(),
            ending: None,
        }
    }

    pub fn bound(&self) -> Option<u32> {
        self.bound
    }

    pub fn gaps(&self) -> &BTreeSet<Gap> {
        &self.gaps
    }

    pub fn has_finished_a_pass(&self) -> bool {
        self.allowed > 0
    }

    pub fn is_abandoned(&self) -> bool {
        self.ending == Some(Ending::Abandoned)
    }

    pub fn is_finished(&self) -> bool {
        self.ending.is_some()
    }

    pub fn is_complete(&self) -> bool {
        self.ending == Some(Ending::Complete)
    }

    pub fn run_next(&mut self, runner: &mut Runner, tier: Option<Tier>) -> Result<Trial, Halt> {
        {
            let mut collector = self.collector.borrow_mut();
            collector.replay.load(&self.path);
            (collector.may_preempt, collector.met_bound) = (self.spent < self.allowed, self.pass.met_bound);
        }
        let trial = runner.run(tier, self.collector.clone(), &self.terms)?;
        if self.terms.is_unfair && !trial.is_finished {
            self.ending = Some(Ending::Abandoned);
            return Ok(trial);
        }
        let mut branches = std::mem::take(&mut self.collector.borrow_mut().branches);
        self.pass.met_bound = self.collector.borrow().met_bound;
        self.note_gaps(&trial, branches.len());
        branches.retain(|branch| branch.variable.is_none_or(|variable| runner.contention.is_contended(variable)));
        // The points at which a thread blocks or yields are few, and a long loop's steps must not bury them.
        branches.sort_by_key(|branch| branch.is_step);
        branches.reverse();
        self.levels.push(Level { branches, spent: self.spent });
        if !self.advance() {
            self.end_pass(runner.contention.contended_count());
        }
        Ok(trial)
    }

    fn note_gaps(&mut self, trial: &Trial, branches: usize) {
        let has_diverged = !self.collector.borrow().replay.is_finished();
        let own = [(Gap::TooManyPoints, branches >= MAX_BRANCHES), (Gap::Divergence, has_diverged)];
        let own = own.into_iter().filter_map(|(gap, is_left)| (is_left && trial.is_finished).then_some(gap));
        self.pass.has_gaps |= !trial.is_finished;
        for gap in trial.gaps.iter().copied().chain(own) {
            match gap {
                Gap::ForcedSwitch => self.pass.has_forced_switches = true,
                _ => self.pass.has_gaps = true,
            }
            self.gaps.insert(gap);
        }
    }

    /// Sets the path to the next schedule of this pass, if it has one.
    fn advance(&mut self) -> bool {
        while let Some(level) = self.levels.last_mut() {
            if let Some(branch) = level.branches.pop() {
                self.spent = level.spent + u32::from(branch.preempts);
                self.path.truncate(self.levels.len() - 1);
                self.path.push(branch.choice);
                return true;
            }
            self.levels.pop();
        }
        false
    }

    fn end_pass(&mut self, contended: usize) {
        let pass = std::mem::replace(&mut self.pass, Pass { contended, ..Pass::default() });
        self.path.clear();
        self.spent = 0;
        // If more variables have turned out to be contended, it passed over points that matter, and is run again.
        if pass.contended != contended {
            return;
        }
        let has_left_out = pass.has_gaps || pass.has_forced_switches && pass.met_bound;
        if !has_left_out {
            self.bound = Some(self.allowed);
        }
        if !pass.met_bound && !pass.has_gaps {
            self.ending = Some(Ending::Complete);
        } else if !pass.met_bound || self.limit == Some(self.allowed) {
            self.ending = Some(Ending::AtLimit);
        }
        self.allowed += 1;
    }
}

impl Chooser for BranchCollector {
    #[inline]
    fn choose(&mut self, point: &ChoicePoint) -> Option<ThreadId> {
        if !self.replay.is_finished() {
            return self.replay.choose(point);
        } else if !self.may_preempt && point.cause != SwitchCause::Block && (self.met_bound || !point.matters) {
            return None;
        }
        let variable = point.variable.filter(|_| !point.matters);
        let is_step = point.cause == SwitchCause::Step;
        point.find_alternative(|other| {
            if other.preempts && !self.may_preempt {
                self.met_bound = true;
            } else if self.branches.len() < if is_step { MAX_BRANCHES } else { 2 * MAX_BRANCHES } {
                let choice = Choice { thread: point.thread, point: point.number, next: other.thread, held: 0 };
                self.branches.push(Branch { choice, preempts: other.preempts, is_step, variable });
            }
            false
        });
        None
    }
}
