//! Runs a program under one schedule after another, until one fails. See `docs/exploring.md`.
//!
//! - `systematic` and `random` propose the schedules, and `runner` runs them in a VM that it resets in between.
//! - `shrink` takes the needless choices out of a schedule that failed.

mod random;
mod runner;
mod shrink;
mod systematic;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use hotglass_shared::exploration::{DEFAULT_PREEMPTIONS, DEFAULT_SECONDS, SearchLimits, SearchReport};
use hotglass_shared::settings::{Settings, Tier};
use hotglass_shared::trace::FindingKind;

use self::random::Pct;
use self::runner::{Failure, Halt, Runner, Trial};
use self::systematic::Systematic;
use crate::{LaunchError, Program};

/// Work is counted in ticks and switch points, so that a search goes the same way on any machine. To change the tier
/// means compiling again, so the tiers take turns of this much, and each turn is half as long again as the last.
const FIRST_TURN_WORK: u64 = 100_000;
/// What the reset and the threads of a schedule cost, in the same unit.
const WORK_PER_SCHEDULE: u64 = 200;
/// The random search gets one part of the work in so many.
const RANDOM_SHARE: u64 = 3;
/// A lost update is reported only if nothing that it causes is found within this much more work.
const WORK_AFTER_LOST_UPDATE: u64 = 2_000_000;

/// Is told how far the search has come, about ten times a second. Breaking ends it.
pub type Progress<'a> = &'a mut dyn FnMut(&SearchReport) -> ControlFlow<()>;

/// The search in one tier.
struct Lane {
    tier: Option<Tier>,
    systematic: Systematic,
    random: Pct,
    /// Spent by each of the two.
    work: [u64; 2],
}

struct Search<'a> {
    runner: Runner<'a>,
    limits: SearchLimits,
    lanes: Vec<Lane>,
    /// And the work at which to settle for it.
    lost_update: Option<(Failure, u64)>,
}

pub fn explore(
    program: &Program,
    settings: &Settings,
    limits: SearchLimits,
    progress: Progress,
) -> Result<SearchReport, LaunchError> {
    let seconds = limits.seconds.map(u64::from).or(limits.schedules.is_none().then_some(DEFAULT_SECONDS));
    let deadline = seconds.and_then(|seconds| Instant::now().checked_add(Duration::from_secs(seconds)));
    // A short program never leaves the interpreter by itself, but compiled code has lock protocols of its own.
    let tiers = settings.tier.map_or(vec![None, Some(Tier::Optimized)], |tier| vec![Some(tier)]);
    let lane = |tier| Lane {
        tier,
        systematic: Systematic::new(limits.preemptions),
        random: Pct::new(settings.seed),
        work: [0; 2],
    };
    let runner = Runner::new(program, settings, deadline, progress)?;
    let mut search = Search { runner, limits, lanes: tiers.into_iter().map(lane).collect(), lost_update: None };
    let failure = match search.find_failure() {
        Ok(failure) => Some(failure),
        Err(Halt::Finished) => search.lost_update.take().map(|(failure, _)| failure),
        Err(Halt::Refused(error)) => return Err(error),
    };
    search.update_coverage();
    let mut runner = search.runner;
    if let Some(failure) = failure {
        runner.report.finding = Some(shrink::shrink(&mut runner, failure)?);
        (runner.report.exhausted, runner.report.complete) = (false, false);
    }
    Ok(runner.finish())
}

impl Search<'_> {
    fn find_failure(&mut self) -> Result<Failure, Halt> {
        let mut turn_end = FIRST_TURN_WORK;
        while !self.lanes.iter().all(|lane| lane.systematic.is_finished()) {
            for lane in 0..self.lanes.len() {
                while !self.lanes[lane].systematic.is_finished() && self.lanes[lane].work.iter().sum::<u64>() < turn_end
                {
                    if let Some(failure) = self.run_next(lane)? {
                        return Ok(failure);
                    }
                }
            }
            turn_end += turn_end / 2;
        }
        Err(Halt::Finished)
    }

    fn run_next(&mut self, lane: usize) -> Result<Option<Failure>, Halt> {
        let work: u64 = self.lanes.iter().flat_map(|lane| lane.work).sum();
        if self.limits.schedules.is_some_and(|most| self.runner.report.schedules >= most.get())
            || self.lost_update.as_ref().is_some_and(|&(_, enough)| work >= enough)
        {
            return Err(Halt::Finished);
        }
        let Lane { tier, systematic, random, work: spent } = &mut self.lanes[lane];
        // The fewest preemptions come first: for a small program, that is where the search ends.
        let is_random = self.limits.preemptions.is_none() && FIRST_TURN_WORK + spent[1] * (RANDOM_SHARE - 1) < spent[0];
        let Trial { failure, work: cost, is_finished } = if is_random {
            random.run_next(&mut self.runner, *tier)
        } else {
            systematic.run_next(&mut self.runner, *tier)
        }?;
        spent[usize::from(is_random)] += cost + WORK_PER_SCHEDULE;
        self.runner.report.schedules += 1;
        self.runner.report.unfinished += u64::from(!is_finished);
        self.update_coverage();
        Ok(match failure {
            Some(failure) if failure.finding.kind == FindingKind::LostUpdate => {
                self.lost_update.get_or_insert((failure, work + 4 * cost + WORK_AFTER_LOST_UPDATE));
                None
            }
            failure => failure,
        })
    }

    fn update_coverage(&mut self) {
        let (report, searches) = (&mut self.runner.report, self.lanes.iter().map(|lane| &lane.systematic));
        report.complete = searches.clone().all(Systematic::is_complete);
        let mut bounds = searches.clone().filter(|search| !search.is_complete()).map(Systematic::bound);
        let highest = searches.map(Systematic::bound).max().flatten();
        report.bound = bounds.next().map_or(highest, |first| bounds.fold(first, Option::min));
        report.exhausted =
            report.complete || report.bound >= Some(self.limits.preemptions.unwrap_or(DEFAULT_PREEMPTIONS));
    }
}
