//! Makes a failing schedule as plain as it can be while it still fails in the same way.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use hotglass_trace::exploration::FailingSchedule;
use hotglass_trace::schedule::Choice;

use crate::Refusal;
use crate::choice::{Replay, Scope};
use crate::focused::Focused;
use crate::runner::{Failure, Halt, LONG_RUN_POINTS, Runner};
use crate::systematic::Systematic;

/// Ends the message of a failure whose search was stopped first, or which a replay did not show.
pub const UNCONFIRMED: &str = "\n    A run from scratch has not confirmed this.";
/// For each of the two ways of shrinking.
const PATIENCE: Duration = Duration::from_millis(700);
/// Shrinking may go past the search's time limit by the limit divided by this.
const GRACE_SHARE: u32 = 4;
/// How much work the search for fewer preemptions may take.
const MOST_WORK: u64 = 2_000_000;
/// How many choice points of a program that never ends it looks at.
const ENDLESS_DEPTH: u64 = 200;

/// The result is that of a run from scratch, so a replay is sure to match it.
pub fn shrink(runner: &mut Runner, found: Failure) -> Result<FailingSchedule, Refusal> {
    let mut best = found.clone();
    let end = runner.watchdog.deadline.map(|deadline| deadline + (deadline - runner.watchdog.started) / GRACE_SHARE);
    let is_late = || end.is_some_and(|end| Instant::now() >= end);
    // Nothing that follows the finding matters from here on.
    runner.watchdog.sought = Some(found.finding.kind);
    for attempt in [drop_choices, search_below] {
        if is_late() {
            break;
        }
        runner.watchdog.deadline = end.into_iter().chain([Instant::now() + PATIENCE]).min();
        if let Err(Halt::Refused(error)) = attempt(runner, &mut best) {
            return Err(error);
        }
    }
    runner.watchdog.deadline = None;
    // The search's first run was itself from scratch, and may have taken all the time.
    if is_late() && runner.report().schedules == 1 && best.witness.schedule == found.witness.schedule {
        return Ok(described(runner, found));
    }
    // What the stack really held is a better story, if it serves.
    let mut natural = best.clone();
    natural.witness.schedule.leftover = None;
    for candidate in (!is_late()).then_some(natural).into_iter().chain([best, found.clone()]) {
        match runner.replay(candidate.witness.tier, &candidate.witness.schedule).map(|trial| trial.failure) {
            Ok(Some(confirmed)) if confirmed.finding.kind == found.finding.kind => {
                return Ok(described(runner, confirmed));
            }
            Err(Halt::Refused(error)) => return Err(error),
            Err(Halt::Finished) => break,
            Ok(_) => {}
        }
    }
    let unconfirmed = described(runner, found);
    let message = format!("{}{UNCONFIRMED}", unconfirmed.message);
    Ok(FailingSchedule { message, ..unconfirmed })
}

fn described(runner: &Runner, Failure { finding, witness }: Failure) -> FailingSchedule {
    let (preemptions, settings) = (witness.preemptions, witness.settings(runner.settings));
    FailingSchedule { kind: finding.kind, message: finding.message, preemptions, settings }
}

/// Leaves out runs of choices, the longest first.
fn drop_choices(runner: &mut Runner, best: &mut Failure) -> Result<(), Halt> {
    let replay = Rc::<RefCell<Replay>>::default();
    // A schedule that no longer fails would run for ever. These runs count all points, and not only those that matter.
    let depth = (!runner.has_seen_a_run_end()).then_some(8 * LONG_RUN_POINTS);
    let scope = Scope { depth, ..Scope::EVERYTHING };
    let (mut length, mut start) = (best.witness.schedule.choices.len(), 0);
    while length > 0 {
        let choices = &best.witness.schedule.choices;
        if start >= choices.len() {
            (length, start) = (if length > 4 { length / 2 } else { length - 1 }, 0);
            continue;
        }
        let kept: Vec<Choice> = [&choices[..start], choices.get(start + length..).unwrap_or_default()].concat();
        replay.borrow_mut().load(&kept);
        let trial = runner.run(best.witness.tier, replay.clone(), scope, &best.witness.schedule)?;
        if !improve(best, trial.failure) {
            start += if length > 4 { length } else { 1 };
        }
    }
    Ok(())
}

/// A random schedule can be far from the plainest, which the systematic search would have come to in the end.
fn search_below(runner: &mut Runner, best: &mut Failure) -> Result<(), Halt> {
    // As many preemptions will do, if they are all between the program's own steps.
    let wanted = best.witness.preemptions.checked_sub((best.witness.intrusions == 0).into());
    let Some(fewer) = wanted.filter(|&fewer| runner.report().bound < Some(fewer)) else {
        return Ok(());
    };
    let scope = Scope { inside_locks: runner.must_search_inside_locks(), holds: true, ..Scope::default() };
    let depth = (!runner.has_seen_a_run_end()).then_some(ENDLESS_DEPTH);
    let mut systematic = Systematic::new(Some(fewer), best.witness.schedule.is_unfair, scope.inside_locks, depth);
    let mut focused = Focused::new(runner.settings.seed);
    let (mut work, mut focused_work) = (0, 0);
    while !systematic.is_finished() && work < MOST_WORK {
        // The systematic search has little hope of getting through more than a few preemptions.
        let is_focused = focused_work < if best.witness.preemptions > 4 { work - work / 8 } else { work / 2 };
        let trial = if is_focused {
            focused.run_next(runner, best.witness.tier, Scope { depth, ..scope })
        } else {
            systematic.run_next(runner, best.witness.tier)
        }?;
        work += trial.work + super::WORK_PER_SCHEDULE;
        focused_work += if is_focused { trial.work + super::WORK_PER_SCHEDULE } else { 0 };
        if improve(best, trial.failure) && !is_focused {
            break;
        }
    }
    Ok(())
}

fn improve(best: &mut Failure, other: Option<Failure>) -> bool {
    let size = |failure: &Failure| failure.witness.intricacy();
    let better = other.filter(|other| other.finding.kind == best.finding.kind && size(other) < size(best));
    better.map(|better| *best = better).is_some()
}
