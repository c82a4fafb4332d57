//! Runs a program under one schedule after another, until one fails. See `docs/exploring.md`.
//!
//! It sees steps and choices, and knows nothing of the VM. A [`Model`] runs the program, and asks an [`Execution`] at
//! each [`ChoicePoint`] which thread goes next.
//!
//! - `systematic`, `focused` and `random` propose the schedules, and `runner` has the model run them.
//! - `contention` tells them which steps can be passed over, and `exhaustive` says what they have proved.
//! - `shrink` takes the needless choices out of a schedule that failed.
//!
//! A clean result claims a bound only if no run within it left a [`Gap`].

#![forbid(unsafe_code)]

mod choice;
mod contention;
mod execution;
mod exhaustive;
mod focused;
mod model;
mod random;
mod runner;
mod shortcut;
mod shrink;
mod systematic;
#[cfg(test)]
mod tests;
mod watchdog;

use std::collections::BTreeSet;

use hotglass_trace::exploration::{DEFAULT_PREEMPTIONS, SearchLimits, SearchReport};
use hotglass_trace::record::FindingKind;
use hotglass_trace::settings::{Settings, Tier};

pub use self::choice::{Alternative, ChoicePoint, Chooser, SwitchCause, Test};
pub use self::contention::{Contention, Touch, Variable};
pub use self::execution::Execution;
use self::exhaustive::Exhaustive;
use self::focused::Focused;
pub use self::model::{Model, Refusal, Run, Start};
use self::random::Pct;
use self::runner::{Failure, Halt, Runner, Trial};
pub use self::shortcut::{Assumption, Gap};
pub use self::watchdog::{Progress, Watchdog};

/// To change the tier means compiling again, so the tiers take turns of this much work, and each turn is half as long
/// again as the last.
const FIRST_TURN_WORK: u64 = 100_000;
/// The first run of a turn also repeats all that the program does before its first choice. A later turn is at least this
/// many times as long as that.
const SETUPS_PER_TURN: u64 = 10;
/// What the reset and the threads of a schedule cost.
const WORK_PER_SCHEDULE: u64 = 200;
/// A lost update is reported only if nothing that it causes is found within this much more work.
const WORK_AFTER_LOST_UPDATE: u64 = 2_000_000;

struct Search<'a> {
    runner: Runner<'a>,
    limits: SearchLimits,
    tiers: Vec<TierSearch>,
    lost_update: Option<PostponedFailure>,
}

/// The three strategies in one tier.
struct TierSearch {
    tier: Option<Tier>,
    systematic: Exhaustive,
    focused: Focused,
    random: Pct,
    work: WorkSpent,
}

#[derive(Default)]
struct WorkSpent {
    systematic: u64,
    focused: u64,
    random: u64,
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
    progress: Progress<'a>,
) -> Result<SearchReport, Refusal> {
    // A short program never leaves the interpreter by itself, but compiled code has lock protocols of its own.
    let tiers = settings.tier.map_or(vec![None, Some(Tier::Optimized)], |tier| vec![Some(tier)]);
    let in_tier = |tier| TierSearch {
        tier,
        systematic: Exhaustive::new(limits.preemptions),
        focused: Focused::new(settings.seed),
        random: Pct::new(settings.seed),
        work: WorkSpent::default(),
    };
    let runner = Runner::new(model, settings, limits, progress);
    let mut search = Search { runner, limits, tiers: tiers.into_iter().map(in_tier).collect(), lost_update: None };
    let failure = match search.find_failure() {
        Ok(failure) => Some(failure),
        Err(Halt::Finished) => search.lost_update.take().map(|postponed| postponed.failure),
        Err(Halt::Refused(refusal)) => return Err(refusal),
    };
    search.update_coverage();
    let gaps: BTreeSet<Gap> = search.tiers.iter().flat_map(|tier| tier.systematic.gaps()).collect();
    let mut runner = search.runner;
    runner.report().left_out = gaps.into_iter().map(|gap| gap.sentence().to_owned()).collect();
    let Some(failure) = failure else { return Ok(runner.finish()) };
    let finding = Some(shrink::shrink(&mut runner, failure)?);
    Ok(SearchReport { finding, exhausted: false, complete: false, ..runner.finish() })
}

impl Search<'_> {
    fn find_failure(&mut self) -> Result<Failure, Halt> {
        let mut turn_end = FIRST_TURN_WORK;
        while !self.tiers.iter().all(|tier| tier.systematic.is_finished()) {
            for number in 0..self.tiers.len() {
                while !self.tiers[number].systematic.is_finished()
                    && self.tiers[number].work.total() < turn_end + self.first_setups()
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
        let work: u64 = self.tiers.iter().map(|tier| tier.work.total()).sum();
        if self.limits.schedules.is_some_and(|most| self.runner.report().schedules >= most.get())
            || self.lost_update.as_ref().is_some_and(|postponed| work >= postponed.report_after_work)
        {
            return Err(Halt::Finished);
        }
        let Trial { failure, work: cost, is_finished, .. } =
            self.tiers[tier_number].run_next(&mut self.runner, self.limits.preemptions.is_some())?;
        self.runner.report().schedules += 1;
        self.runner.report().unfinished += u64::from(!is_finished);
        self.update_coverage();
        Ok(match failure {
            Some(failure) if failure.finding.kind == FindingKind::LostUpdate => {
                let report_after_work = work + 4 * cost + WORK_AFTER_LOST_UPDATE;
                self.lost_update.get_or_insert(PostponedFailure { failure, report_after_work });
                None
            }
            failure => failure,
        })
    }

    fn update_coverage(&mut self) {
        let (report, searches) = (self.runner.report(), self.tiers.iter().map(|tier| &tier.systematic));
        report.complete = searches.clone().all(Exhaustive::is_complete);
        let mut bounds = searches.clone().filter(|search| !search.is_complete()).map(Exhaustive::bound);
        let highest = searches.map(Exhaustive::bound).max().flatten();
        report.bound = bounds.next().map_or(highest, |first| bounds.fold(first, Option::min));
        report.exhausted =
            report.complete || report.bound >= Some(self.limits.preemptions.unwrap_or(DEFAULT_PREEMPTIONS));
    }
}

impl TierSearch {
    /// The systematic search has a head start, in which a small program's is over, and then three fifths of the work.
    /// Until it has got through the schedules without a preemption, it has a third.
    fn run_next(&mut self, runner: &mut Runner, is_only_systematic: bool) -> Result<Trial, Halt> {
        let (work, share) = (&mut self.work, if self.systematic.has_finished_a_pass() { 3 } else { 1 });
        let is_behind = |spent: u64| !is_only_systematic && FIRST_TURN_WORK + share * spent < work.systematic;
        let (trial, spent) = if is_behind(work.focused) {
            (self.focused.run_next(runner, self.tier)?, &mut work.focused)
        } else if is_behind(work.random) {
            (self.random.run_next(runner, self.tier)?, &mut work.random)
        } else {
            (self.systematic.run_next(runner, self.tier)?, &mut work.systematic)
        };
        *spent += trial.work + WORK_PER_SCHEDULE;
        Ok(trial)
    }
}

impl WorkSpent {
    fn total(&self) -> u64 {
        self.systematic + self.focused + self.random
    }
}
