//! Makes a failing schedule as plain as it can be while it still fails in the same way.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use hotglass_trace::exploration::FailingSchedule;
use hotglass_trace::schedule::Choice;
use hotglass_trace::settings::Settings;

use crate::Refusal;
use crate::choice::Replay;
use crate::focused::Focused;
use crate::runner::{Failure, Halt, Runner};
use crate::systematic::Systematic;

/// For each of the two ways of shrinking.
const PATIENCE: Duration = Duration::from_millis(700);
/// Shrinking may go past the search's time limit by the limit divided by this.
const GRACE_SHARE: u32 = 4;
/// How much work the search for fewer preemptions may take.
const MOST_WORK: u64 = 2_000_000;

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
    if is_late() && runner.report().schedules == 1 && best.schedule == found.schedule {
        let (settings, Failure { finding, preemptions, .. }) = (settings_of(runner, &found), found);
        return Ok(FailingSchedule { kind: finding.kind, message: finding.message, preemptions, settings });
    }
    // What the stack really held is a better story, if it serves.
    let mut natural = best.clone();
    natural.schedule.leftover = None;
    for candidate in (!is_late()).then_some(natural).into_iter().chain([best, found.clone()]) {
        let settings = settings_of(runner, &candidate);
        match runner.replay(candidate.tier, &candidate.schedule).map(|trial| trial.failure) {
            Ok(Some(Failure { finding, preemptions, .. })) if finding.kind == found.finding.kind => {
                return Ok(FailingSchedule { kind: finding.kind, message: finding.message, preemptions, settings });
            }
            Err(Halt::Refused(error)) => return Err(error),
            Err(Halt::Finished) => break,
            Ok(_) => {}
        }
    }
    let message = format!("{}\n    A run from scratch has not confirmed this.", found.finding.message);
    let settings = settings_of(runner, &found);
    Ok(FailingSchedule { kind: found.finding.kind, message, preemptions: found.preemptions, settings })
}

fn settings_of(runner: &Runner, failure: &Failure) -> Settings {
    let mut settings = runner.settings.clone();
    (settings.tier, settings.schedule) = (failure.tier, Some(failure.schedule.clone()));
    settings
}

/// Leaves out runs of choices, the longest first.
fn drop_choices(runner: &mut Runner, best: &mut Failure) -> Result<(), Halt> {
    let replay = Rc::<RefCell<Replay>>::default();
    let (mut length, mut start) = (best.schedule.choices.len(), 0);
    while length > 0 {
        let choices = &best.schedule.choices;
        if start >= choices.len() {
            (length, start) = (if length > 4 { length / 2 } else { length - 1 }, 0);
            continue;
        }
        let kept: Vec<Choice> = [&choices[..start], choices.get(start + length..).unwrap_or_default()].concat();
        replay.borrow_mut().load(&kept);
        let trial = runner.run(best.tier, replay.clone(), &best.schedule)?;
        if !improve(best, trial.failure) {
            start += if length > 4 { length } else { 1 };
        }
    }
    Ok(())
}

/// A random schedule can be far from the plainest, which the systematic search would have come to in the end.
fn search_below(runner: &mut Runner, best: &mut Failure) -> Result<(), Halt> {
    let Some(fewer) = best.preemptions.checked_sub(1).filter(|&fewer| runner.report().bound < Some(fewer)) else {
        return Ok(());
    };
    let mut systematic = Systematic::new(Some(fewer), best.schedule.is_unfair);
    let mut focused = Focused::new(runner.settings.seed);
    let (mut work, mut focused_work) = (0, 0);
    while !systematic.is_finished() && work < MOST_WORK {
        // The systematic search has little hope of getting through more than a few preemptions.
        let is_focused = focused_work < if best.preemptions > 4 { work - work / 8 } else { work / 2 };
        let trial =
            if is_focused { focused.run_next(runner, best.tier) } else { systematic.run_next(runner, best.tier) }?;
        work += trial.work + super::WORK_PER_SCHEDULE;
        focused_work += if is_focused { trial.work + super::WORK_PER_SCHEDULE } else { 0 };
        if improve(best, trial.failure) && !is_focused {
            break;
        }
    }
    Ok(())
}

fn improve(best: &mut Failure, other: Option<Failure>) -> bool {
    let size = |failure: &Failure| (failure.preemptions, failure.schedule.choices.len());
    let better = other.filter(|other| other.finding.kind == best.finding.kind && size(other) < size(best));
    better.map(|better| *best = better).is_some()
}
