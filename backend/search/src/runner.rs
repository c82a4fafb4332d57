//! Runs single schedules of a model, and says what each one found.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use hotglass_trace::exploration::{MemoryModel, SearchLimits, SearchReport};
use hotglass_trace::mark_word::RECURSIVE_MARK;
use hotglass_trace::record::{Finding, FindingKind};
use hotglass_trace::schedule::Schedule;
use hotglass_trace::settings::{Settings, Tier};

use crate::choice::{Chooser, Scope};
use crate::execution::{Knowledge, LibertiesTaken};
use crate::kinds::Kinds;
use crate::steps::Steps;
use crate::tally::{Tally, Witness};
use crate::{Assumption, Execution, Gap, Model, Progress, Refusal, Run, Start, Watchdog};

/// A schedule is given up after this much work, until one has ended. Then that one's work sets the limit.
const FIRST_WORK_LIMIT: u64 = 20_000_000;
const LEAST_WORK_LIMIT: u64 = 2_000_000;
/// An unfair schedule may poll for much longer than a fair one. At most one that does not end is run in each tier.
const LEAST_UNFAIR_WORK_LIMIT: u64 = 5_000_000;
/// A run with so many choice points cannot be searched whole.
pub const LONG_RUN_POINTS: u64 = 20_000;

pub struct Runner<'a> {
    model: &'a mut dyn Model,
    pub settings: &'a Settings,
    pub limits: SearchLimits,
    pub watchdog: Watchdog<'a>,
    /// What the runs so far have shown. A run has it for as long as it lasts.
    knowledge: Option<Box<Knowledge>>,
    pub kinds: Rc<Kinds>,
    pub tally: Tally,
    /// The most that a run has done before its first choice.
    pub setup_work: u64,
    /// A run of the default schedule has come to [`LONG_RUN_POINTS`].
    pub is_long: bool,
    work_limit: Option<u64>,
    pub assumptions: BTreeSet<Assumption>,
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
    pub has_ended: bool,
    /// It neither ended nor came to the depth that was wanted.
    pub is_given_up: bool,
    /// It was given up after a wake-up that the program is trusted never to meet, so nothing follows from it.
    pub is_moot: bool,
    pub gaps: BTreeSet<Gap>,
    pub preemptions: u32,
    pub taken: LibertiesTaken,
    pub could_hold_stores: bool,
}

#[derive(Clone)]
pub struct Failure {
    pub finding: Finding,
    pub witness: Witness,
}

/// Of all that a lock record can be left holding, only 0 has a meaning of its own.
pub fn systematic_terms() -> Schedule {
    Schedule::new(Vec::new(), Some(RECURSIVE_MARK))
}

/// The lower, the more it says. What a lost update led to says more than the lost update, and that more than its race.
pub fn vagueness(kind: FindingKind) -> u8 {
    match kind {
        FindingKind::DataRace => 2,
        FindingKind::LostUpdate => 1,
        _ => 0,
    }
}

impl<'a> Runner<'a> {
    pub fn new(model: &'a mut dyn Model, settings: &'a Settings, limits: SearchLimits, progress: Progress<'a>) -> Self {
        Self {
            model,
            settings,
            limits,
            watchdog: Watchdog::new(limits.duration(), progress),
            knowledge: Some(Box::default()),
            kinds: Rc::default(),
            tally: Tally::new(limits),
            setup_work: 0,
            is_long: false,
            work_limit: None,
            assumptions: BTreeSet::new(),
        }
    }

    /// `chooser` makes the choices within `scope`, and `terms` gives the rest of the schedule.
    pub fn run(
        &mut self,
        tier: Option<Tier>,
        chooser: Rc<RefCell<dyn Chooser>>,
        scope: Scope,
        terms: &Schedule,
    ) -> Result<Trial, Halt> {
        let scope = Scope { holds: scope.holds && self.limits.memory == MemoryModel::Tso, ..scope };
        let mut schedule = Schedule::new(Vec::new(), terms.leftover);
        (schedule.is_unfair, schedule.fails_on_race) = (terms.is_unfair, self.limits.fail_on_race);
        let execution = Execution::new(chooser, scope, schedule, self.knowledge.take().unwrap_or_default());
        self.execute(Start { tier, is_from_scratch: false }, execution)
    }

    /// Runs a schedule as a user would who replays it. What the search has learnt is forgotten.
    pub fn replay(&mut self, tier: Option<Tier>, schedule: &Schedule) -> Result<Trial, Halt> {
        self.execute(Start { tier, is_from_scratch: true }, Execution::replaying(schedule))
    }

    pub fn contended_count(&self) -> usize {
        self.knowledge().order.contended_count()
    }

    /// Those of the last run.
    pub fn steps(&self) -> &Steps {
        &self.knowledge().steps
    }

    /// Whether a claim must cover the switches inside the lock protocols too.
    pub fn must_search_inside_locks(&self) -> bool {
        self.is_asked_about_vm() || self.knowledge().sees_inside_locks
    }

    fn is_asked_about_vm(&self) -> bool {
        self.limits.inside_locks || self.settings.defect.is_some() || !self.settings.agents.is_empty()
    }

    pub fn has_seen_a_run_end(&self) -> bool {
        self.work_limit.is_some()
    }

    pub fn report(&mut self) -> &mut SearchReport {
        &mut self.watchdog.report
    }

    pub fn finish(mut self) -> SearchReport {
        self.tally.add_to(&mut self.watchdog.report, self.settings);
        let assumptions = self.assumptions.iter().map(|it| it.sentence(&self.limits).to_owned()).collect();
        SearchReport { seconds: self.watchdog.started.elapsed().as_secs_f64(), assumptions, ..self.watchdog.report }
    }

    fn knowledge(&self) -> &Knowledge {
        self.knowledge.as_ref().expect("no run is under way")
    }

    fn execute(&mut self, start: Start, execution: Execution) -> Result<Trial, Halt> {
        let least = if execution.schedule.is_unfair { LEAST_UNFAIR_WORK_LIMIT } else { 0 };
        self.watchdog.begin_run(self.work_limit.unwrap_or(FIRST_WORK_LIMIT).max(least));
        let Run { execution, findings, output, work, is_finished } =
            self.model.run(start, execution, &mut self.watchdog).map_err(Halt::Refused)?;

        let is_given_up = !is_finished && !execution.is_deep_enough();
        let Execution { schedule, preemptions, knowledge, assumptions, mut gaps, taken, races, .. } = execution;
        // What a run prints before it fails is no outcome of the program.
        let output = (is_finished && findings.iter().all(|it| vagueness(it.kind) > 0)).then_some(output);
        let finding = self.choose_finding(findings, taken);
        let is_about_vm = knowledge.sees_inside_locks || self.is_asked_about_vm();
        let intrusions = if is_about_vm { 0 } else { execution.intrusions };
        let witness = Witness { tier: start.tier, schedule, preemptions, intrusions };
        self.setup_work = self.setup_work.max(execution.setup_work);
        let is_default = witness.schedule.choices.is_empty() && !witness.schedule.is_unfair;
        self.is_long |= is_default && execution.points >= LONG_RUN_POINTS;
        if self.kinds.is_empty() {
            self.kinds = Rc::new(Kinds::of(&execution.signatures));
        }
        gaps.extend(knowledge.order.has_overflowed.then_some(Gap::TooManyVariables));
        self.knowledge = Some(knowledge);
        self.assumptions.extend(assumptions);
        self.tally.add_run(&witness, races, output, taken);
        if is_finished {
            self.work_limit = self.work_limit.or(Some((10 * work).max(LEAST_WORK_LIMIT)));
        } else if self.watchdog.must_halt && finding.is_none() {
            return Err(Halt::Finished);
        }
        let could_hold_stores = execution.could_hold_stores && self.limits.memory == MemoryModel::Tso;
        let failure = finding.map(|finding| Failure { finding, witness });
        let is_moot = is_given_up && taken.wakeup && !self.limits.distrust_wakeups;
        if is_moot && !self.tally.is_closed {
            self.watchdog.note("If a wait ends spuriously or notify takes another waiter, the program may never end.");
        }
        Ok(Trial {
            failure,
            work,
            has_ended: is_finished,
            is_given_up: is_given_up && !is_moot,
            is_moot,
            gaps,
            preemptions,
            taken,
            could_hold_stores,
        })
    }

    /// Passes over the findings that needed a liberty which the program is trusted never to meet.
    fn choose_finding(&mut self, findings: Vec<Finding>, taken: LibertiesTaken) -> Option<Finding> {
        let (limits, report) = (self.limits, &mut self.watchdog.report);
        let mut findings = findings;
        findings.sort_by_key(|finding| vagueness(finding.kind));
        findings.into_iter().find(|finding| {
            let relies_on_sleep = match finding.kind {
                FindingKind::BrokenInvariant | FindingKind::Crash => return true,
                FindingKind::Deadlock => taken.timeout,
                _ => taken.stall,
            };
            let note = match (relies_on_sleep && !limits.distrust_sleeps, taken.wakeup && !limits.distrust_wakeups) {
                (false, false) => return true,
                (true, false) => &mut report.relies_on_sleep,
                (_, true) => &mut report.relies_on_wakeups,
            };
            note.get_or_insert_with(|| finding.message.clone());
            false
        })
    }
}
