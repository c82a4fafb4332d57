//! Runs a program under one schedule after another, until one fails. See `docs/exploring.md`.
//!
//! It sees steps and choices, and knows nothing of the VM. A [`Model`] runs the program, asks an [`Execution`] at each
//! [`SwitchPoint`] which thread goes next, and tells it what each thread touches.
//!
//! - `happens_before` finds the data races in that, and which switch points matter. `steps` keeps what conflicts.
//! - `reduced` and `systematic` propose schedules until none is left. `focused`, `partial_order` and `random` sample.
//! - `portfolio` shares the work among them and says what they have proved, and `runner` has the model run each schedule.
//! - `tally` collects races and outputs, and `shrink` takes the needless choices out of a schedule that failed.
//!
//! A clean result claims a bound only if no run within it left a [`Gap`].

#![forbid(unsafe_code)]

mod choice;
mod execution;
mod exhaustive;
mod fingerprints;
mod focused;
mod happens_before;
mod kinds;
mod model;
mod partial_order;
mod portfolio;
mod random;
mod reduced;
mod runner;
mod share;
mod shortcut;
mod shrink;
mod steps;
mod systematic;
mod tally;
#[cfg(test)]
mod tests;
mod variable;
mod watchdog;

use std::collections::BTreeSet;

use hotglass_trace::exploration::{DEFAULT_PREEMPTIONS, MemoryModel, SearchLimits, SearchReport};
use hotglass_trace::settings::Settings;

pub use self::choice::{
    Alternative, Decision, Liberty, Readiness, StoreBufferState, Subject, SwitchCause, SwitchPoint, Test,
};
pub use self::execution::{Execution, LockUse};
pub use self::happens_before::{Edge, HappensBefore, Noticed, Rival};
pub use self::model::{Model, Refusal, Run, Start};
use self::portfolio::Portfolio;
use self::runner::{Failure, Halt, Runner, Trial, vagueness};
pub use self::share::{Share, merge};
pub use self::shortcut::{Assumption, Gap};
pub use self::tally::Output;
pub use self::variable::{Location, Site, Touch, Variable};
pub use self::watchdog::{Progress, Watchdog};

/// To change the tier means compiling again, so the tiers take turns of this much work, and each turn is half as long
/// again as the last.
const FIRST_TURN_WORK: u64 = 100_000;
/// The first run of a turn also repeats all that the program does before its first choice. A later turn is at least this
/// many times as long as that.
const SETUPS_PER_TURN: u64 = 10;
/// What the reset and the threads of a schedule cost.
const WORK_PER_SCHEDULE: u64 = 200;
/// A lost update or a race is reported only if nothing that it causes is found within this much more work.
const WORK_AFTER_VAGUE_FAILURE: u64 = 2_000_000;
/// To that come four runs like the one that found it, up to this much.
const MOST_WORK_OF_LONG_RUNS: u64 = 20_000_000;

struct Search<'a> {
    runner: Runner<'a>,
    tiers: Vec<Portfolio>,
    postponed: Option<PostponedFailure>,
}

/// A failure that is reported unless a more telling one is found first.
struct PostponedFailure {
    failure: Failure,
    report_after_work: u64,
}

/// A failing schedule is given as `settings` with its tier and its schedule.
pub fn explore<'a>(
    model: &'a mut dyn Model,
    settings: &'a Settings,
    limits: SearchLimits,
    share: Share,
    progress: Progress<'a>,
) -> Result<SearchReport, Refusal> {
    let (seed, makes_claim) = (settings.seed.wrapping_add(share.index.into()), share.makes_claim(settings));
    let limits = SearchLimits { preemptions: limits.preemptions.filter(|_| makes_claim), ..limits };
    let tiers = share.tiers(settings).into_iter().map(|tier| Portfolio::new(tier, limits, seed, makes_claim)).collect();
    let mut search = Search { runner: Runner::new(model, settings, limits, progress), tiers, postponed: None };
    search.update_coverage();
    let failure = match search.find_failure() {
        Ok(failure) => Some(failure),
        Err(Halt::Finished) => search.postponed.take().map(|postponed| postponed.failure),
        Err(Halt::Refused(refusal)) => return Err(refusal),
    };
    search.update_coverage();
    let Search { mut runner, tiers, .. } = search;
    let gaps: BTreeSet<Gap> = tiers.iter().flat_map(Portfolio::gaps).collect();
    runner.report().left_out = gaps.into_iter().map(|gap| gap.sentence().to_owned()).collect();
    runner.assumptions.extend(tiers.iter().filter_map(Portfolio::assumption));
    if runner.limits.memory == MemoryModel::Sc {
        runner.assumptions.remove(&Assumption::LibraryStores);
    }
    if runner.must_search_inside_locks() {
        runner.assumptions.retain(|it| !matches!(it, Assumption::LockProtocols | Assumption::LibraryStores));
    }
    if let Some(failure) = failure {
        runner.tally.is_closed = true;
        let finding = Some(shrink::shrink(&mut runner, failure)?);
        let report = runner.report();
        (report.finding, report.exhausted, report.complete) = (finding, false, false);
        (report.relies_on_sleep, report.relies_on_wakeups) = (None, None);
    }
    Ok(runner.finish())
}

impl Search<'_> {
    fn find_failure(&mut self) -> Result<Failure, Halt> {
        let mut turn_end = FIRST_TURN_WORK;
        while !self.tiers.iter().all(Portfolio::is_finished) {
            for number in 0..self.tiers.len() {
                while !self.tiers[number].is_finished()
                    && self.tiers[number].total_work() < turn_end + self.first_setups()
                {
                    if let Some(failure) = self.run_next(number)? {
                        return Ok(failure);
                    }
                }
            }
            turn_end += (turn_end / 2).max(SETUPS_PER_TURN * self.runner.setup_work);
        }
        Err(Halt::Finished)
    }

    /// The first turn is not over just because a long setup has used it up.
    fn first_setups(&self) -> u64 {
        if self.runner.setup_work > FIRST_TURN_WORK { SETUPS_PER_TURN * self.runner.setup_work } else { 0 }
    }

    fn run_next(&mut self, tier_number: usize) -> Result<Option<Failure>, Halt> {
        let work: u64 = self.tiers.iter().map(Portfolio::total_work).sum();
        if self.runner.limits.schedules.is_some_and(|most| self.runner.report().schedules >= most.get())
            || self.postponed.as_ref().is_some_and(|postponed| work >= postponed.report_after_work)
        {
            return Err(Halt::Finished);
        }
        let Trial { failure, work: cost, is_given_up, .. } = self.tiers[tier_number].run_next(&mut self.runner)?;
        self.runner.report().schedules += 1;
        self.runner.report().unfinished += u64::from(is_given_up);
        self.update_coverage();
        Ok(failure.and_then(|failure| {
            self.unless_postponed(failure, work + (4 * cost).min(MOST_WORK_OF_LONG_RUNS) + WORK_AFTER_VAGUE_FAILURE)
        }))
    }

    fn unless_postponed(&mut self, failure: Failure, report_after_work: u64) -> Option<Failure> {
        let rank = |failure: &Failure| vagueness(failure.finding.kind);
        match &mut self.postponed {
            // What follows from it in a long program would take as long to find as the whole search has.
            _ if rank(&failure) == 0 || self.runner.is_long => return Some(failure),
            Some(postponed) if rank(&failure) < rank(&postponed.failure) => postponed.failure = failure,
            Some(_) => {}
            None => self.postponed = Some(PostponedFailure { failure, report_after_work }),
        }
        None
    }

    fn update_coverage(&mut self) {
        self.tiers.iter_mut().for_each(|tier| tier.update_granularity(&self.runner));
        let (wanted, tiers) = (self.runner.limits.preemptions.unwrap_or(DEFAULT_PREEMPTIONS), self.tiers.iter());
        let report = self.runner.report();
        report.complete = tiers.clone().all(Portfolio::is_complete);
        report.bound = share::common_bound(tiers.clone().map(|tier| (tier.bound(), tier.is_complete())));
        report.depth = tiers.map(Portfolio::depth).min_by_key(|depth| depth.map(|it| it.points)).flatten();
        report.exhausted = report.complete || report.bound >= Some(wanted);
    }
}
