//! Every schedule without a preemption, then every one with at most one, and so on: iterative context bounding
//! (Musuvathi and Qadeer, PLDI 2007).
//!
//! A schedule is a list of choices. Its children add one more, at any choice point after its last. The search goes
//! depth first and starts over for each bound. It goes no further from a state that the pass has been in before, with
//! the same thread running and at least as many preemptions left. So no schedule within the bound is lost.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::rc::Rc;

use hotglass_trace::ids::ThreadId;
use hotglass_trace::schedule::{Choice, Schedule};
use hotglass_trace::settings::Tier;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::choice::{ChoicePoint, Chooser, Replay, Scope};
use crate::fingerprints::{Fingerprints, mix};
use crate::runner::{Halt, Runner, Trial, systematic_terms};
use crate::{Decision, Gap, Readiness, SwitchCause};

/// A run with more ways to go on than this is searched only in part.
const MAX_BRANCHES: usize = 100_000;
/// A pass remembers no more states than this, which take about 30 MB.
const MAX_STATES: usize = 1_800_000;

pub struct Systematic {
    collector: Rc<RefCell<BranchCollector>>,
    /// What all its schedules have in common.
    terms: Schedule,
    scope: Scope,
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
    fingerprints: Fingerprints,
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
    /// How many steps were over before the one that it changes.
    after_steps: usize,
    /// It only lets a ready thread take the next step, so the state that it leads to is known without running it.
    is_plain: bool,
    state: Option<u64>,
}

#[derive(Default)]
struct Pass {
    /// The bound has kept it from some schedule.
    met_bound: bool,
    /// It has missed schedules that no later pass would come to.
    has_gaps: bool,
    /// It has put off schedules until a later pass, though they have no more preemptions than it allows.
    has_forced_switches: bool,
    /// How many variables were known to be contended when it began.
    contended: usize,
    /// The states that it has been in, each with the fewest preemptions that have led there.
    states: FxHashMap<u64, u32>,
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
    branches: Vec<Branch>,
    /// The choice points at which the steps so far tell all: how many those are, who could run on for free, and
    /// how many of its stores could still be held.
    states: Vec<(usize, (Option<ThreadId>, u8))>,
    /// How many steps were over when the bound first ruled a choice out.
    met_bound_after: Option<usize>,
    /// A spinning thread has given way to one of several. Which one is free depends on more than the state.
    has_seen_spin: bool,
}

impl Systematic {
    /// With `depth`, it follows each schedule only that far.
    pub fn new(limit: Option<u32>, is_unfair: bool, inside_locks: bool, depth: Option<u64>) -> Self {
        Self {
            collector: Rc::default(),
            terms: Schedule { is_unfair, ..systematic_terms() },
            scope: Scope {
                inside_locks,
                liberties: true,
                is_bounded: true,
                holds: true,
                everything: false,
                depth,
                keeps_steps: true,
            },
            path: Vec::new(),
            levels: Vec::new(),
            allowed: 0,
            spent: 0,
            limit,
            bound: None,
            gaps: BTreeSet::new(),
            pass: Pass::default(),
            fingerprints: Fingerprints::default(),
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
        // Once more variables have turned out to be contended, the pass has gone by points that matter.
        if self.pass.contended != runner.contended_count() {
            self.begin_pass(runner);
        }
        let had_seen_spin = self.collector.borrow_mut().begin_run(&self.path, self.spent < self.allowed);
        let trial = runner.run(tier, self.collector.clone(), self.scope, &self.terms)?;
        if self.terms.is_unfair && trial.is_given_up {
            self.ending = Some(Ending::Abandoned);
            return Ok(trial);
        }
        if !trial.is_moot {
            self.note_gaps(&trial);
        }
        let is_outdated = self.pass.contended != runner.contended_count();
        if is_outdated || self.collector.borrow().has_seen_spin != had_seen_spin {
            self.begin_pass(runner);
            return Ok(trial);
        }
        let branches = if trial.is_moot { Vec::new() } else { self.new_branches(runner, &trial) };
        self.levels.push(Level { branches, spent: self.spent });
        if !self.advance() {
            self.end_pass(runner);
        }
        Ok(trial)
    }

    /// Those of the last run up to the first state that the pass has been in before, the last to be tried first.
    fn new_branches(&mut self, runner: &Runner, trial: &Trial) -> Vec<Branch> {
        let mut collector = self.collector.borrow_mut();
        let mut branches = std::mem::take(&mut collector.branches);
        let could_matter = !branches.is_empty() || !self.pass.met_bound && collector.met_bound_after.is_some();
        let has_held = self.path.iter().any(|choice| choice.held > 0);
        let mut known_from = usize::MAX;
        if could_matter && !has_held && !collector.has_seen_spin && runner.steps().is_whole() {
            let mut states = collector.states.iter().peekable();
            let mut unnamed = branches.iter_mut().peekable();
            for (steps, fingerprint) in (1..).zip(self.fingerprints.of(runner.steps())) {
                let state =
                    |running: (Option<ThreadId>, u8)| mix(fingerprint, FxBuildHasher.hash_one((running, trial.taken)));
                let Some(&(_, running)) = states.next_if(|(after, _)| *after == steps) else { continue };
                if !self.pass.visit(state(running), self.spent) {
                    known_from = steps;
                    break;
                }
                while let Some(branch) = unnamed.next_if(|branch| branch.after_steps <= steps) {
                    let is_known = branch.is_plain && branch.after_steps == steps;
                    branch.state = is_known.then(|| state((Some(branch.choice.next), 0)));
                }
            }
        }
        self.pass.met_bound |= collector.met_bound_after.is_some_and(|steps| steps < known_from);
        branches.retain(|branch| branch.after_steps < known_from);
        // The points at which a thread blocks or yields are few, and a long loop's steps must not bury them.
        branches.sort_by_key(|branch| branch.is_step);
        branches.reverse();
        branches
    }

    fn note_gaps(&mut self, trial: &Trial) {
        let collector = self.collector.borrow();
        let (is_crowded, has_diverged) = (collector.branches.len() >= MAX_BRANCHES, !collector.replay.is_finished());
        let own = [(Gap::TooManyPoints, is_crowded), (Gap::Divergence, has_diverged)];
        let own = own.into_iter().filter_map(|(gap, is_left)| (is_left && !trial.is_given_up).then_some(gap));
        self.pass.has_gaps |= trial.is_given_up;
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
            let Some(branch) = level.branches.pop() else {
                self.levels.pop();
                continue;
            };
            self.spent = level.spent + u32::from(branch.preempts);
            if branch.state.is_none_or(|state| self.pass.visit(state, self.spent)) {
                self.path.truncate(self.levels.len() - 1);
                self.path.push(branch.choice);
                return true;
            }
        }
        false
    }

    fn begin_pass(&mut self, runner: &Runner) {
        self.pass = Pass { contended: runner.contended_count(), ..Pass::default() };
        self.path.clear();
        self.levels.clear();
        self.spent = 0;
    }

    fn end_pass(&mut self, runner: &Runner) {
        let Pass { met_bound, has_gaps, has_forced_switches, .. } = self.pass;
        let has_left_out = has_gaps || has_forced_switches && met_bound;
        if !has_left_out {
            self.bound = Some(self.allowed);
        }
        if !met_bound && !has_gaps {
            self.ending = Some(Ending::Complete);
        } else if !met_bound || self.limit == Some(self.allowed) {
            self.ending = Some(Ending::AtLimit);
        }
        self.allowed += 1;
        self.begin_pass(runner);
    }
}

impl Pass {
    /// False if it has been in the state before, after no more preemptions.
    fn visit(&mut self, state: u64, spent: u32) -> bool {
        let is_new = self.states.get(&state).is_none_or(|&earlier| earlier > spent);
        if is_new && self.states.len() < MAX_STATES {
            self.states.insert(state, spent);
        }
        is_new
    }
}

impl BranchCollector {
    /// Says whether a spin has been seen so far.
    fn begin_run(&mut self, path: &[Choice], may_preempt: bool) -> bool {
        self.replay.load(path);
        self.branches.clear();
        self.states.clear();
        (self.may_preempt, self.met_bound_after) = (may_preempt, None);
        self.has_seen_spin
    }
}

impl Chooser for BranchCollector {
    #[inline]
    fn choose(&mut self, point: &ChoicePoint) -> Option<Decision> {
        if !self.replay.is_finished() {
            return self.replay.choose(point);
        }
        let (cause, is_step) = (point.cause, point.cause == SwitchCause::Step);
        // A notify is in the middle of a step.
        let after_steps = point.steps.count() - usize::from(cause == SwitchCause::Notify);
        if (is_step || cause == SwitchCause::Block) && point.steps.is_whole() {
            self.states.push((after_steps, (is_step.then_some(point.thread), point.buffer.since_contended)));
        }
        if is_step && !self.may_preempt && self.met_bound_after.is_some() {
            return None;
        }
        point.find_alternative(|other| {
            self.has_seen_spin |= cause == SwitchCause::Spin;
            if other.preempts && !self.may_preempt {
                self.met_bound_after.get_or_insert(after_steps);
            } else if self.branches.len() < if is_step { MAX_BRANCHES } else { 2 * MAX_BRANCHES } {
                self.branches.extend(point.holds().map(|held| Branch {
                    choice: Choice { thread: point.thread, point: point.number, next: other.thread, held },
                    preempts: other.preempts,
                    is_step,
                    after_steps,
                    is_plain: held == 0 && matches!(other.readiness, Readiness::Ready | Readiness::Entrant),
                    state: None,
                }));
            }
            false
        });
        None
    }
}
