//! Runs single schedules, quickly in a VM that it keeps, or from scratch as a replay would.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use hotglass_classfile::Program;
use hotglass_trace::event::Stream;
use hotglass_trace::exploration::{Assumption, Gap, SearchLimits, SearchReport};
use hotglass_trace::record::{Finding, FindingKind, Record};
use hotglass_trace::schedule::Schedule;
use hotglass_trace::settings::{Settings, Tier};

use super::Progress;
use crate::runtime::{Ending, Vm};
use crate::scheduler::{self, Guide, NativeStacks, Sharing, Steering};
use crate::{Host, LaunchError};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// Looking at the clock costs as much as a few switch points.
const WORK_BETWEEN_LOOKS: u64 = 20_000;
/// A schedule is given up after this much work, until one has ended. Then that one's work sets the limit.
const FIRST_WORK_LIMIT: u64 = 20_000_000;
const LEAST_WORK_LIMIT: u64 = 2_000_000;
/// An unfair schedule may poll for much longer than a fair one. Only one that does not end is ever run in a tier.
const LEAST_UNFAIR_WORK_LIMIT: u64 = 5_000_000;
const MOST_NOTES: usize = 10;

pub struct Runner<'a> {
    program: &'a Program,
    pub settings: Settings,
    /// `None` between a replay and the next run, as only one VM can be mapped.
    vm: Option<Rc<Vm>>,
    stacks: NativeStacks,
    work_limit: Option<u64>,
    /// Since the clock was last looked at.
    unwatched_work: u64,
    started: Instant,
    pub deadline: Option<Instant>,
    distrusts_sleeps: bool,
    assumptions: BTreeSet<Assumption>,
    /// A run ends at the first finding of this kind.
    pub sought: Option<FindingKind>,
    last_progress: Instant,
    progress: Progress<'a>,
    pub report: SearchReport,
}

pub enum Halt {
    /// A limit is reached, or the search was cancelled.
    Finished,
    Refused(LaunchError),
}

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

/// The host of one run. It drops the output, and ends a run that goes on for too long.
struct Watchdog<'a, 'b> {
    runner: &'b mut Runner<'a>,
    vm: &'b Vm,
    /// The VM's work when it last asked.
    seen: u64,
    must_halt: bool,
}

impl<'a> Runner<'a> {
    pub fn new(
        program: &'a Program,
        settings: &Settings,
        limits: SearchLimits,
        progress: Progress<'a>,
    ) -> Result<Self, LaunchError> {
        let mut settings = settings.clone();
        (settings.schedule, settings.turns, settings.aot_trained) = (Some(Schedule::default()), Vec::new(), false);
        let (started, report) = (Instant::now(), SearchReport::default());
        Ok(Self {
            program,
            vm: Some(Rc::new(Vm::new(program, &settings, None)?)),
            settings,
            stacks: NativeStacks::default(),
            work_limit: None,
            unwatched_work: 0,
            started,
            deadline: limits.duration().and_then(|duration| started.checked_add(duration)),
            distrusts_sleeps: limits.distrust_sleeps,
            assumptions: BTreeSet::new(),
            sought: None,
            last_progress: started,
            progress,
            report,
        })
    }

    pub fn run(&mut self, tier: Option<Tier>, guide: Rc<RefCell<dyn Guide>>, terms: &Schedule) -> Result<Trial, Halt> {
        let mut vm = self.vm.take().map_or_else(|| self.new_vm(&self.settings), Ok)?;
        let idle = Rc::get_mut(&mut vm).expect("the last run's threads are gone");
        let mut sharing = idle.steering().map(|steering| steering.sharing.take()).unwrap_or_default();
        sharing.end_run();
        idle.reset(tier, Steering::new(guide, terms, sharing));
        let trial = self.run_in(&vm);
        self.vm = Some(vm);
        trial
    }

    /// Runs a schedule as `hotglass run` does. What the search has learnt is forgotten.
    pub fn replay(&mut self, settings: &Settings) -> Result<Trial, Halt> {
        self.vm = None;
        let vm = self.new_vm(settings)?;
        vm.start_main();
        self.run_in(&vm)
    }

    pub fn with_sharing<T>(&self, look: impl FnOnce(&Sharing) -> T) -> T {
        look(&self.vm.as_ref().and_then(|vm| vm.steering()).expect("a schedule has been run").sharing.borrow())
    }

    /// How long the search was given, if time limits it.
    pub fn allowance(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline - self.started)
    }

    pub fn finish(mut self) -> SearchReport {
        self.report.seconds = self.started.elapsed().as_secs_f64();
        self.report.assumptions = self.assumptions.iter().map(|it| it.sentence().to_owned()).collect();
        self.report
    }

    fn new_vm(&self, settings: &Settings) -> Result<Rc<Vm>, Halt> {
        Vm::new(self.program, settings, None).map(Rc::new).map_err(Halt::Refused)
    }

    fn run_in(&mut self, vm: &Rc<Vm>) -> Result<Trial, Halt> {
        let mut stacks = std::mem::take(&mut self.stacks);
        let mut watchdog = Watchdog { runner: self, vm, seen: 0, must_halt: false };
        scheduler::run(vm, &mut watchdog, &mut stacks);
        let must_halt = watchdog.must_halt;
        self.stacks = stacks;

        let (steering, work) = (vm.steering().expect("the run has a schedule"), vm.scheduler.work.get());
        let finding = self.choose_finding(&vm.findings.borrow(), steering);
        let is_finished = match vm.ending.take() {
            Some(Ending::Rejected(message)) => return Err(Halt::Refused(LaunchError::Rejected(message))),
            Some(Ending::Stopped(_)) if must_halt && finding.is_none() => return Err(Halt::Finished),
            ending => !matches!(ending, Some(Ending::Stopped(_))),
        };
        if is_finished {
            self.work_limit = self.work_limit.or(Some((10 * work).max(LEAST_WORK_LIMIT)));
        }
        self.assumptions.extend(steering.assumptions.take());
        self.assumptions.extend(steering.is_active().then_some(Assumption::SequentialConsistency));
        let has_compiled_by_seed = steering.is_active() && vm.settings.tier.is_none() && vm.has_compiled_for_this_run();
        self.assumptions.extend(has_compiled_by_seed.then_some(Assumption::CompilationTiming));
        let failure = finding.map(|finding| Failure {
            finding,
            tier: vm.settings.tier,
            schedule: steering.schedule(),
            preemptions: steering.preemptions.get(),
        });
        Ok(Trial { failure, work, is_finished, gaps: steering.gaps.take() })
    }

    /// Passes over those that needed threads to be held up for longer than the program expects.
    fn choose_finding(&mut self, findings: &[Finding], steering: &Steering) -> Option<Finding> {
        let relies_on_sleep = |finding: &&Finding| match finding.kind {
            _ if self.distrusts_sleeps => false,
            FindingKind::UncaughtException | FindingKind::LostUpdate => steering.has_stalled.get(),
            FindingKind::Deadlock => steering.has_cut_timeout_short.get(),
            _ => false,
        };
        let (passed_over, failures): (Vec<&Finding>, Vec<&Finding>) = findings.iter().partition(relies_on_sleep);
        // What a lost update led to says more than the lost update.
        let most_telling = |findings: Vec<&Finding>| {
            findings.into_iter().min_by_key(|finding| finding.kind == FindingKind::LostUpdate).cloned()
        };
        if self.report.relies_on_sleep.is_none() {
            self.report.relies_on_sleep = most_telling(passed_over).map(|finding| finding.message);
        }
        most_telling(failures)
    }

    fn look_at_clock(&mut self) -> ControlFlow<()> {
        let now = Instant::now();
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            return ControlFlow::Break(());
        } else if now - self.last_progress < PROGRESS_INTERVAL {
            return ControlFlow::Continue(());
        }
        self.last_progress = now;
        self.report.seconds = (now - self.started).as_secs_f64();
        (self.progress)(&self.report)
    }
}

impl Host for Watchdog<'_, '_> {
    fn records(&self) -> bool {
        false
    }

    fn record(&mut self, _: Record) {}

    fn output(&mut self, _: Stream, _: &str) {}

    fn note(&mut self, note: &str) {
        let notes = &mut self.runner.report.notes;
        if notes.len() < MOST_NOTES && !notes.iter().any(|earlier| earlier == note) {
            notes.push(note.to_owned());
        }
    }

    #[inline]
    fn poll(&mut self) -> ControlFlow<String> {
        let (runner, work) = (&mut *self.runner, self.vm.scheduler.work.get());
        runner.unwatched_work += 10 + work - std::mem::replace(&mut self.seen, work);
        if runner.unwatched_work > WORK_BETWEEN_LOOKS {
            runner.unwatched_work = 0;
            self.must_halt |= runner.look_at_clock().is_break();
        }
        let is_endless = work > runner.work_limit.unwrap_or(FIRST_WORK_LIMIT)
            && (work > LEAST_UNFAIR_WORK_LIMIT || self.vm.steering().is_some_and(|steering| !steering.is_unfair));
        let has_found = runner.sought.is_some_and(|kind| self.vm.has_reported(kind));
        if self.must_halt || is_endless || has_found {
            ControlFlow::Break(String::new())
        } else {
            ControlFlow::Continue(())
        }
    }
}
