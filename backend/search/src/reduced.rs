//! One schedule for each order of the steps that conflict, however many preemptions it takes: dynamic partial-order
//! reduction with source sets and sleep sets (Abdulla, Aronis, Jonsson and Sagonas, POPL 2014).
//!
//! It proves nothing until it has finished, and then proves every bound at once. It takes each lock in one step, holds no
//! store in a buffer and takes no liberty. It notes where it could have, since its claim then needs more.

mod races;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use hotglass_trace::ids::ThreadId;
use hotglass_trace::settings::Tier;
use smallvec::SmallVec;

use self::races::{RaceFinder, Reversal};
use crate::choice::{ChoicePoint, Chooser, Scope};
use crate::runner::{Halt, LONG_RUN_POINTS, Runner, Trial, systematic_terms};
use crate::steps::{Effect, Steps, Use};
use crate::{Decision, Gap, Liberty, Readiness, SwitchCause};

/// A program with a longer run has too many orders to finish.
const MAX_STEPS: usize = 4_000;
const FEW_STEPS: usize = 48;
const MAX_THREADS: usize = 64;

type Threads = SmallVec<[ThreadId; 6]>;

#[derive(Default)]
pub struct Reduced {
    guide: Rc<RefCell<Guide>>,
    races: RaceFinder,
    /// How many variables were known to be contended when it began.
    contended: usize,
    most_preemptions: u32,
    most_steps: usize,
    /// Unless some load could overtake a store that others use, store buffers change nothing (Owens, ECOOP 2010).
    could_hold_stores: bool,
    ending: Option<Ending>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Complete,
    Abandoned,
}

/// Follows the last run up to the choice that is to differ, and from there avoids the threads that are asleep.
#[derive(Default)]
struct Guide {
    /// The choice before each step but the first.
    nodes: Vec<Node>,
    /// How many of them are an earlier run's.
    inherited: usize,
    passed: usize,
    asleep: Vec<Sleeper>,
    /// Threads that would only spin until another writes.
    idle: Threads,
    /// Every way on from here has been tried, so the rest of the run is not looked at.
    is_redundant: bool,
    has_failed: bool,
    liberties: BTreeSet<Liberty>,
}

struct Node {
    point: (ThreadId, u32),
    chosen: ThreadId,
    enabled: Threads,
    /// Those that could run only by a liberty, or only to spin.
    withheld: Threads,
    /// Those that are still to be tried.
    pending: Threads,
    asleep: Vec<Sleeper>,
}

/// A thread whose next step has been tried already, and commutes with all that has been done since.
#[derive(Clone)]
struct Sleeper {
    thread: ThreadId,
    effects: Rc<[Effect]>,
}

impl Reduced {
    pub fn is_finished(&self) -> bool {
        self.ending.is_some()
    }

    /// Its runs are so short that it may well finish soon.
    pub fn is_promising(&self) -> bool {
        self.most_steps <= FEW_STEPS
    }

    /// With the most preemptions that one of its schedules had.
    pub fn completed_with(&self) -> Option<u32> {
        (self.ending == Some(Ending::Complete) && !self.could_hold_stores).then_some(self.most_preemptions)
    }

    /// Whether one of its runs could have taken such a liberty.
    pub fn has_passed_by(&self, test: impl Fn(Liberty) -> bool) -> bool {
        self.guide.borrow().liberties.iter().copied().any(test)
    }

    pub fn run_next(&mut self, runner: &mut Runner, tier: Option<Tier>) -> Result<Trial, Halt> {
        self.start_over_if_outdated(runner);
        self.guide.borrow_mut().begin_run();
        let scope = Scope { keeps_steps: true, depth: Some(LONG_RUN_POINTS), ..Scope::default() };
        let mut trial = runner.run(tier, self.guide.clone(), scope, &systematic_terms())?;
        self.most_preemptions = self.most_preemptions.max(trial.preemptions);
        self.most_steps = self.most_steps.max(runner.steps().count());
        self.could_hold_stores |= trial.could_hold_stores;
        let has_gap = !trial.has_ended || trial.gaps.iter().any(|&it| it != Gap::ForcedSwitch);
        if has_gap || !runner.steps().is_whole() || runner.steps().thread_count() > MAX_THREADS {
            self.ending = Some(Ending::Abandoned);
        } else if !self.start_over_if_outdated(runner) {
            self.ending = self.plan_next_run(runner.steps());
            trial.work += self.races.take_work();
        }
        // After its first run, only its own choices may have kept one from ending.
        Ok(Trial { is_given_up: trial.is_given_up && self.guide.borrow().inherited == 0, ..trial })
    }

    /// Once more variables have turned out to be contended, its steps are not what they were.
    fn start_over_if_outdated(&mut self, runner: &Runner) -> bool {
        let is_outdated = std::mem::replace(&mut self.contended, runner.contended_count()) != self.contended;
        if is_outdated {
            self.guide.borrow_mut().nodes.clear();
        }
        is_outdated
    }

    fn plan_next_run(&mut self, steps: &Steps) -> Option<Ending> {
        let Guide { nodes, inherited, passed, has_failed, .. } = &mut *self.guide.borrow_mut();
        if *has_failed || passed < inherited {
            return Some(Ending::Abandoned);
        }
        let is_exact = self.races.find(steps, *inherited..nodes.len() + 1, |step, reversal| {
            step.checked_sub(1).into_iter().for_each(|node| nodes[node].plan(&reversal));
        });
        if !is_exact {
            return Some(Ending::Abandoned);
        }
        while let Some((node, earlier)) = nodes.split_last_mut() {
            if let Some(next) = node.pending.pop() {
                let thread = std::mem::replace(&mut node.chosen, next);
                node.asleep.push(Sleeper { thread, effects: steps.effects(earlier.len() + 1).into() });
                return None;
            }
            nodes.pop();
        }
        Some(Ending::Complete)
    }
}

impl Node {
    fn plan(&mut self, reversal: &Reversal) {
        let initials = match reversal {
            Reversal::BeginningWith(initials) => initials,
            Reversal::IfEnabled(thread) => return self.add(*thread),
            Reversal::Any => return self.add_all(),
        };
        if initials.iter().any(|&thread| self.covers(thread)) {
            return;
        }
        match initials.iter().rfind(|thread| self.enabled.contains(thread)) {
            Some(&thread) => self.add(thread),
            None if initials.iter().any(|thread| self.withheld.contains(thread)) => {}
            // What it waits for is not among the effects, so any thread might be the one to free it.
            None => self.add_all(),
        }
    }

    fn covers(&self, thread: ThreadId) -> bool {
        self.chosen == thread || self.pending.contains(&thread) || self.asleep.iter().any(|it| it.thread == thread)
    }

    fn add(&mut self, thread: ThreadId) {
        if self.enabled.contains(&thread) && !self.covers(thread) {
            self.pending.push(thread);
        }
    }

    fn add_all(&mut self) {
        self.enabled.clone().into_iter().for_each(|thread| self.add(thread));
    }
}

impl Sleeper {
    fn is_woken_by(&self, effects: &[Effect]) -> bool {
        let conflicts = |theirs: &Effect| match *theirs {
            Effect::On(location, deed) => self
                .effects
                .iter()
                .any(|own| matches!(*own, Effect::On(at, own) if at == location && own.conflicts_with(deed))),
            Effect::Enables(thread) => thread == self.thread,
            Effect::Everything => true,
        };
        self.effects.contains(&Effect::Everything) || effects.iter().any(conflicts)
    }
}

impl Guide {
    fn begin_run(&mut self) {
        (self.inherited, self.passed, self.is_redundant) = (self.nodes.len(), 0, false);
        self.asleep = self.nodes.last().map(|node| node.asleep.clone()).unwrap_or_default();
        self.idle.clear();
    }

    /// The threads that could take the next step, the default first, and those that are withheld.
    fn candidates(&mut self, point: &ChoicePoint) -> (Threads, Threads) {
        let (mut enabled, mut withheld) = (Threads::from_slice(&[point.default]), Threads::new());
        (point.alternatives)(&mut |other| {
            if let Readiness::Liberty(liberty) = other.readiness {
                self.liberties.insert(liberty);
            }
            let is_offered = point.scope.admits(other.readiness);
            if is_offered { &mut enabled } else { &mut withheld }.push(other.thread);
            false
        });
        if enabled.iter().any(|thread| !self.idle.contains(thread)) {
            enabled.retain(|thread| !self.idle.contains(thread));
        }
        withheld.extend_from_slice(&self.idle);
        (enabled, withheld)
    }
}

impl Chooser for Guide {
    fn choose(&mut self, point: &ChoicePoint) -> Option<Decision> {
        if point.cause == SwitchCause::Notify {
            self.liberties.insert(Liberty::Wakeup);
            return None;
        }
        self.has_failed |= !self.is_redundant && (self.passed >= MAX_STEPS || !point.steps.is_whole());
        if self.is_redundant || self.has_failed {
            return None;
        }
        let last_step = point.steps.effects(self.passed);
        if last_step
            .iter()
            .any(|it| matches!(it, Effect::On(_, Use::Access { is_write: true, .. }) | Effect::Everything))
        {
            self.idle.clear();
        }
        if point.cause == SwitchCause::Spin && !self.idle.contains(&point.thread) {
            self.idle.push(point.thread);
        }
        self.passed += 1;
        if let Some(node) = self.nodes.get(self.passed - 1) {
            self.has_failed |= node.point != (point.thread, point.number);
            return Some(node.chosen.into());
        }
        self.asleep.retain(|sleeper| !sleeper.is_woken_by(last_step));
        let (enabled, withheld) = self.candidates(point);
        let awake = enabled.iter().copied().find(|&thread| self.asleep.iter().all(|it| it.thread != thread));
        self.is_redundant = awake.is_none();
        let (chosen, point, asleep) = (awake?, (point.thread, point.number), self.asleep.clone());
        self.nodes.push(Node { point, chosen, enabled, withheld, pending: Threads::new(), asleep });
        Some(chosen.into())
    }
}
