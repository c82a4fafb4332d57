//! The strategies that search one tier, how they share the work, and what they have proved between them.

use std::collections::BTreeSet;

use hotglass_trace::exploration::{DEFAULT_PREEMPTIONS, Depth, SearchLimits};
use hotglass_trace::settings::Tier;
use oorandom::Rand32;

use crate::choice::Scope;
use crate::exhaustive::Exhaustive;
use crate::focused::Focused;
use crate::partial_order::PartialOrderSampling;
use crate::random::Pct;
use crate::reduced::Reduced;
use crate::runner::{Halt, Runner, Trial};
use crate::{Assumption, Gap, Liberty, WORK_PER_SCHEDULE};

/// The systematic strategies have this much work before the others begin. In that time a small program's search is over.
const HEAD_START: u64 = 100_000;
/// A reduced search that has not finished after this much work probably never will.
const HOPE_OF_COMPLETION: u64 = 12_000_000;
/// Once all else is proved, the liberties that can only be noted are tried for this much more work.
const WORK_FOR_NOTES: u64 = 4_000_000;
/// The beginning of a long program has this much work before a run is let go on to its end, which may never come.
const SHALLOW_HEAD_START: u64 = 1_000_000;
const FIRST_DEPTH: u64 = 32;
/// In a program that never ends, a random schedule is followed this many times as far as the systematic ones are.
const RANDOM_DEPTH_FACTOR: u64 = 16;

pub struct Portfolio {
    pub tier: Option<Tier>,
    /// Without it, it only samples.
    pub makes_claim: bool,
    limits: SearchLimits,
    inside_locks: bool,
    reduced: Reduced,
    bounded: Exhaustive,
    shallow: Shallow,
    focused: Focused,
    pct: Pct,
    partial_order: PartialOrderSampling,
    random: Rand32,
    work: [(Strategy, u64); 6],
    /// The bounded search's work when the reduced one finished.
    work_at_completion: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    Shallow,
    Reduced,
    Bounded,
    Focused,
    PartialOrder,
    Pct,
}

/// The bounded search of only the beginning of a long program. Each time that it is done, it goes twice as far.
struct Shallow {
    search: Exhaustive,
    points: u64,
    reached: Option<Depth>,
}

impl Portfolio {
    pub fn new(tier: Option<Tier>, limits: SearchLimits, seed: u64, makes_claim: bool) -> Self {
        use Strategy::{Bounded, PartialOrder};
        let strategies =
            [Strategy::Shallow, Strategy::Reduced, Bounded, Strategy::Focused, PartialOrder, Strategy::Pct];
        Self {
            tier,
            makes_claim,
            limits,
            inside_locks: false,
            reduced: Reduced::default(),
            bounded: Exhaustive::new(limits.preemptions, false, None),
            shallow: Shallow::new(limits, false, FIRST_DEPTH, None),
            focused: Focused::new(seed),
            pct: Pct::new(seed),
            partial_order: PartialOrderSampling::new(seed),
            random: Rand32::new(seed),
            work: strategies.map(|strategy| (strategy, 0)),
            work_at_completion: 0,
        }
    }

    pub fn total_work(&self) -> u64 {
        self.work.iter().map(|(_, work)| work).sum()
    }

    /// Every schedule with at most this many preemptions has been run, or one that ends alike.
    pub fn bound(&self) -> Option<u32> {
        self.bounded.bound().max(self.reduced_claim())
    }

    pub fn depth(&self) -> Option<Depth> {
        self.shallow.reached
    }

    pub fn is_complete(&self) -> bool {
        self.bounded.is_complete() || self.reduced_claim().is_some()
    }

    pub fn is_finished(&self) -> bool {
        let has_tried_liberties = !self.reduced.has_passed_by(|_| true)
            || self.bounded.bound() >= Some(DEFAULT_PREEMPTIONS)
            || self.work_of(Strategy::Bounded) > self.work_at_completion + WORK_FOR_NOTES;
        self.bounded.is_finished() || self.reduced_claim().is_some() && has_tried_liberties
    }

    pub fn gaps(&self) -> BTreeSet<Gap> {
        if self.is_complete() { BTreeSet::new() } else { self.bounded.gaps() }
    }

    /// What its claim takes for granted, beyond what the runs did.
    pub fn assumption(&self) -> Option<Assumption> {
        let rests_on_reduced = self.reduced_claim().is_some() && !self.bounded.is_complete();
        (rests_on_reduced && self.reduced.has_passed_by(|_| true)).then_some(Assumption::LibertiesInPart)
    }

    /// What was proved with each lock as one step is withdrawn once the program turns out to see inside its locks.
    pub fn update_granularity(&mut self, runner: &Runner) {
        if runner.must_search_inside_locks() && !std::mem::replace(&mut self.inside_locks, true) {
            self.bounded = Exhaustive::new(self.limits.preemptions, true, None);
            self.shallow = Shallow::new(self.limits, true, FIRST_DEPTH, None);
        }
    }

    pub fn run_next(&mut self, runner: &mut Runner) -> Result<Trial, Halt> {
        let lateness = |&(strategy, work): &(Strategy, u64)| {
            let is_systematic = matches!(strategy, Strategy::Shallow | Strategy::Reduced | Strategy::Bounded);
            (work + if is_systematic { 0 } else { HEAD_START }).checked_div(self.share_of(strategy, runner))
        };
        let candidates = self.work.iter().enumerate().filter_map(|(number, entry)| Some((lateness(entry)?, number)));
        let (_, number) = candidates.min().expect("a portfolio that is not finished has a strategy");
        let (tier, scope) = (self.tier, self.draw_scope(runner));
        let trial = match self.work[number].0 {
            Strategy::Shallow => self.shallow.run_next(runner, tier, self.inside_locks),
            Strategy::Reduced => {
                self.work_at_completion = self.work_of(Strategy::Bounded);
                self.reduced.run_next(runner, tier)
            }
            Strategy::Bounded => self.bounded.run_next(runner, tier),
            Strategy::Focused => self.focused.run_next(runner, tier, scope),
            Strategy::PartialOrder => self.partial_order.run_next(runner, tier, scope),
            Strategy::Pct => self.pct.run_next(runner, tier, scope),
        }?;
        self.work[number].1 += trial.work + WORK_PER_SCHEDULE;
        Ok(trial)
    }

    /// The reduced search takes no liberty, so it proves nothing where one could lead to a finding.
    fn reduced_claim(&self) -> Option<u32> {
        let could_fail = |liberty| match liberty {
            Liberty::Sleep => true,
            Liberty::Timeout => self.limits.distrust_sleeps,
            Liberty::Wakeup => self.limits.distrust_wakeups,
        };
        self.reduced.completed_with().filter(|_| !self.inside_locks && !self.reduced.has_passed_by(could_fail))
    }

    fn work_of(&self, wanted: Strategy) -> u64 {
        self.work.iter().find(|(strategy, _)| *strategy == wanted).map_or(0, |&(_, work)| work)
    }

    /// In parts of the work.
    fn share_of(&self, strategy: Strategy, runner: &Runner) -> u64 {
        let is_long = runner.is_long;
        let is_bounded_only = self.limits.preemptions.is_some() || self.reduced_claim().is_some();
        match strategy {
            Strategy::Shallow | Strategy::Reduced | Strategy::Bounded if !self.makes_claim => 0,
            Strategy::Shallow => 6 * u64::from(is_long),
            // Without a run that ends, it would only use the work up.
            Strategy::Bounded if is_long && !runner.has_seen_a_run_end() => {
                u64::from(self.work_of(Strategy::Shallow) > SHALLOW_HEAD_START)
            }
            Strategy::Bounded if self.bounded.has_finished_a_pass() => 6,
            Strategy::Bounded => 2,
            _ if is_bounded_only => 0,
            Strategy::Reduced if self.reduced.is_finished() || self.inside_locks || is_long => 0,
            Strategy::Reduced if self.work_of(Strategy::Reduced) < HOPE_OF_COMPLETION => {
                if self.reduced.is_promising() { 64 } else { 8 }
            }
            Strategy::Focused => 2,
            Strategy::Reduced | Strategy::PartialOrder | Strategy::Pct => 1,
        }
    }

    /// For a random schedule. A failure that follows a liberty may only be noted, so most runs take none.
    fn draw_scope(&mut self, runner: &Runner) -> Scope {
        let is_distrustful = self.limits.distrust_sleeps || self.limits.distrust_wakeups;
        let is_endless = runner.is_long && !runner.has_seen_a_run_end();
        Scope {
            inside_locks: self.inside_locks || self.random.rand_range(0..4) == 0,
            liberties: self.random.rand_range(0..if is_distrustful { 2 } else { 4 }) == 0,
            holds: true,
            depth: is_endless.then_some(RANDOM_DEPTH_FACTOR * self.shallow.points),
            ..Scope::default()
        }
    }
}

impl Shallow {
    fn new(limits: SearchLimits, inside_locks: bool, points: u64, reached: Option<Depth>) -> Self {
        let preemptions = limits.preemptions.unwrap_or(DEFAULT_PREEMPTIONS);
        Self { search: Exhaustive::new(Some(preemptions), inside_locks, Some(points)), points, reached }
    }

    fn run_next(&mut self, runner: &mut Runner, tier: Option<Tier>, inside_locks: bool) -> Result<Trial, Halt> {
        let trial = self.search.run_next(runner, tier)?;
        if self.search.is_finished() {
            let preemptions = runner.limits.preemptions.unwrap_or(DEFAULT_PREEMPTIONS);
            let is_proved = self.search.is_complete() || self.search.bound() == Some(preemptions);
            let reached = is_proved.then_some(Depth { points: self.points, preemptions }).or(self.reached);
            *self = Self::new(runner.limits, inside_locks, self.points.saturating_mul(2).min(u32::MAX.into()), reached);
        }
        Ok(trial)
    }
}
