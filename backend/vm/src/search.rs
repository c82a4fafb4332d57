//! Runs a program under one schedule after another, until one fails. See `docs/exploring.md`.
//!
//! - `systematic`, `focused` and `random` propose the schedules, and `runner` runs them in a VM that it resets in between.
//! - `exhaustive` says what the systematic searches have proved.
//! - `shrink` takes the needless choices out of a schedule that failed.

mod exhaustive;
mod focused;
mod random;
mod runner;
mod shrink;
mod systematic;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use hotglass_classfile::Program;
use hotglass_trace::exploration::{DEFAULT_PREEMPTIONS, Gap, SearchLimits, SearchReport};
use hotglass_trace::record::FindingKind;
use hotglass_trace::settings::{Settings, Tier};

use self::exhaustive::Exhaustive;
use self::focused::Focused;
use self::random::Pct;
use self::runner::{Failure, Halt, Runner, Trial};
use crate::LaunchError;

/// Work is counted in ticks and switch points, so that a search goes the same way on any machine. To change the tier
/// means compiling again, so the tiers take turns of this much, and each turn is half as long again as the last.
const FIRST_TURN_WORK: u64 = 100_000;
/// What the reset and the threads of a schedule cost, in the same unit.
const WORK_PER_SCHEDULE: u64 = 200;
/// A lost update is reported only if nothing that it causes is found within this much more work.
const WORK_AFTER_LOST_UPDATE: u64 = 2_000_000;

/// Is told how far the search has come, about ten times a second. Breaking ends it.
pub type Progress<'a> = &'a mut dyn FnMut(&SearchReport) -> ControlFlow<()>;

/// The search in one tier.
struct Lane {
    tier: Option<Tier>,
    systematic: Exhaustive,
    focused: Focused,
    random: Pct,
    /// Spent by each [`Strategy`].
    work: [u64; 3],
}

#[derive(Clone, Copy)]
enum Strategy {
    Systematic,
    Focused,
    Random,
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
    // A short program never leaves the interpreter by itself, but compiled code has lock protocols of its own.
    let tiers = settings.tier.map_or(vec![None, Some(Tier::Optimized)], |tier| vec![Some(tier)]);
    let lane = |tier| Lane {
        tier,
        systematic: Exhaustive::new(limits.preemptions),
        focused: Focused::new(settings.seed),
        random: Pct::new(settings.seed),
        work: [0; 3],
    };
    let runner = Runner::new(program, settings, limits, progress)?;
    let mut search = Search { runner, limits, lanes: tiers.into_iter().map(lane).collect(), lost_update: None };
    let failure = match search.find_failure() {
        Ok(failure) => Some(failure),
        Err(Halt::Finished) => search.lost_update.take().map(|(failure, _)| failure),
        Err(Halt::Refused(error)) => return Err(error),
    };
    search.update_coverage();
    let gaps: BTreeSet<Gap> = search.lanes.iter().flat_map(|lane| lane.systematic.gaps()).collect();
    let mut runner = search.runner;
    runner.report.left_out = gaps.into_iter().map(|gap| gap.sentence().to_owned()).collect();
    if let Some(failure) = failure {
        runner.report.finding = Some(shrink::shrink(&mut runner, failure)?);
        (runner.report.exhausted, runner.report.complete) = (false, false);
    }
    Ok(runner.finish())
}

impl Lane {
    /// The systematic search has a head start, in which a small program's is over, and then three fifths of the work.
    /// Until it has got through the schedules without a preemption, it has a third.
    fn next_strategy(&self) -> Strategy {
        let share = if self.systematic.has_finished_a_pass() { 3 } else { 1 };
        let is_behind = |other: Strategy| FIRST_TURN_WORK + share * self.work[other as usize] < self.work[0];
        if is_behind(Strategy::Focused) {
            Strategy::Focused
        } else if is_behind(Strategy::Random) {
            Strategy::Random
        } else {
            Strategy::Systematic
        }
    }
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
        let (lane, runner) = (&mut self.lanes[lane], &mut self.runner);
        let strategy = if self.limits.preemptions.is_some() { Strategy::Systematic } else { lane.next_strategy() };
        let Trial { failure, work: cost, is_finished, .. } = match strategy {
            Strategy::Systematic => lane.systematic.run_next(runner, lane.tier),
            Strategy::Focused => lane.focused.run_next(runner, lane.tier),
            Strategy::Random => lane.random.run_next(runner, lane.tier),
        }?;
        lane.work[strategy as usize] += cost + WORK_PER_SCHEDULE;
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
        report.complete = searches.clone().all(Exhaustive::is_complete);
        let mut bounds = searches.clone().filter(|search| !search.is_complete()).map(Exhaustive::bound);
        let highest = searches.map(Exhaustive::bound).max().flatten();
        report.bound = bounds.next().map_or(highest, |first| bounds.fold(first, Option::min));
        report.exhausted =
            report.complete || report.bound >= Some(self.limits.preemptions.unwrap_or(DEFAULT_PREEMPTIONS));
    }
}
