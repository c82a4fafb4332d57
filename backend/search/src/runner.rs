//! Runs single schedules of a model, and says what each one found.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use hotglass_trace::exploration::{SearchLimits, SearchReport};
use hotglass_trace::record::{Finding, FindingKind};
use hotglass_trace::schedule::Schedule;
use hotglass_trace::settings::{Settings, Tier};

use crate::{Assumption, Chooser, Contention, Execution, Gap, Model, Progress, Refusal, Run, Start, Watchdog};

/// A schedule is given up after this much work, until one has ended. Then that one's work sets the limit.
const FIRST_WORK_LIMIT: u64 = 20_000_000;
const LEAST_WORK_LIMIT: u64 = 2_000_000;
/// An unfair schedule may poll for much longer than a fair one. At most one that does not end is run in each tier.
const LEAST_UNFAIR_WORK_LIMIT: u64 = 5_000_000;

pub struct Runner<'a> {
    model: &'a mut dyn Model,
    pub settings: &'a Settings,
    pub watchdog: Watchdog<'a>,
    /// What the runs so far have shown.
    pub contention: Contention,
    /// The most that a run has done before its first choice.
    pub setup_work: u64,
    work_limit: Option<u64>,
    distrusts_sleeps: bool,
    assumptions: BTreeSet<Assumption>,
}

/// Why no more schedules will be run.
pub enum Halt {
    Finished,
    Refused(Refusal),
}

/// What came of one schedule.
pub struct Trial {
    pub failure: Option<Failure>,
    pub work: u64,
    pub is_finished: bool,
    pub gaps: BTreeSet<Gap>,
}

#[derive(Clone)]
pub struct Failure {
    pub finding: Finding,
    pub tier: Option<Tier>,
    pub schedule: Schedule,
    pub preemptions: u32,
}

impl<'a> Runner<'a> {
    pub fn new(model: &'a mut dyn Model, settings: &'a Settings, limits: SearchLimits, progress: Progress<'a>) -> Self {
        Self {
            model,
            settings,
            watchdog: Watchdog::new(limits.duration(), progress),
            contention: Contention::default(),
            setup_work: 0,
            work_limit: None,
            distrusts_sleeps: limits.distrust_sleeps,
            assumptions: BTreeSet::new(),
        }
    }

    /// `chooser` makes the choices, and `terms` gives the rest of the schedule.
    pub fn run(
        &mut self,
        tier: Option<Tier>,
        chooser: Rc<RefCell<dyn Chooser>>,
        terms: &Schedule,
    ) -> Result<Trial, Halt> {
        self.contention.end_run();
        let execution = Execution::new(chooser, terms, std::mem::take(&mut self.contention));
        self.execute(Start { tier, is_from_scratch: false }, execution)
    }

    /// Runs a schedule as a user would who replays it. What the search has learnt is forgotten.
    pub fn replay(&mut self, tier: Option<Tier>, schedule: &Schedule) -> Result<Trial, Halt> {
        self.execute(Start { tier, is_from_scratch: true }, Execution::replaying(schedule))
    }

    pub fn report(&mut self) -> &mut SearchReport {
        &mut self.watchdog.report
    }

    pub fn finish(self) -> SearchReport {
        SearchReport {
            seconds: self.watchdog.started.elapsed().as_secs_f64(),
            assumptions: self.assumptions.iter().map(|it| it.sentence().to_owned()).collect(),
            ..self.watchdog.report
        }
    }

    fn execute(&mut self, start: Start, execution: Execution) -> Result<Trial, Halt> {
        let least = if execution.schedule.is_unfair { LEAST_UNFAIR_WORK_LIMIT } else { 0 };
        self.watchdog.begin_run(self.work_limit.unwrap_or(FIRST_WORK_LIMIT).max(least));
        let Run { execution, findings, work, is_finished } =
            self.model.run(start, execution, &mut self.watchdog).map_err(Halt::Refused)?;

        let finding = self.choose_finding(findings, &execution);
        let Execution { schedule, preemptions, contention, assumptions, gaps, setup_work, .. } = execution;
        self.setup_work = self.setup_work.max(setup_work);
        self.contention = contention;
        if is_finished {
            self.work_limit = self.work_limit.or(Some((10 * work).max(LEAST_WORK_LIMIT)));
        } else if self.watchdog.must_halt && finding.is_none() {
            return Err(Halt::Finished);
        }
        self.assumptions.extend(assumptions);
        let failure = finding.map(|finding| Failure { finding, tier: start.tier, schedule, preemptions });
        Ok(Trial { failure, work, is_finished, gaps })
    }

    /// Passes over the findings that needed threads to be held up for longer than the program expects.
    fn choose_finding(&mut self, findings: Vec<Finding>, execution: &Execution) -> Option<Finding> {
        let relies_on_sleep = |finding: &Finding| match finding.kind {
            _ if self.distrusts_sleeps => false,
            FindingKind::UncaughtException | FindingKind::FailedTest | FindingKind::LostUpdate => execution.has_stalled,
            FindingKind::Deadlock => execution.has_cut_timeout_short,
            _ => false,
        };
        let (passed_over, failures): (Vec<Finding>, Vec<Finding>) = findings.into_iter().partition(relies_on_sleep);
        // What a lost update led to says more than the lost update.
        let most_telling =
            |findings: Vec<Finding>| findings.into_iter().min_by_key(|finding| finding.kind == FindingKind::LostUpdate);
        if self.report().relies_on_sleep.is_none() {
            self.report().relies_on_sleep = most_telling(passed_over).map(|finding| finding.message);
        }
        most_telling(failures)
    }
}
