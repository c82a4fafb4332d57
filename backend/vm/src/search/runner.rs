//! Runs single schedules, quickly in a VM that it keeps, or from scratch as a replay would.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use hotglass_shared::event::Stream;
use hotglass_shared::exploration::{DEFAULT_SECONDS, SearchLimits, SearchReport};
use hotglass_shared::schedule::Schedule;
use hotglass_shared::settings::{Settings, Tier};
use hotglass_shared::trace::{Finding, FindingKind, Record};
use hotglass_shared::word::Word;

use super::Progress;
use crate::runtime::{Ending, Vm};
use crate::scheduler::{self, Guide, NativeStacks, Sharing, Steering};
use crate::{Host, LaunchError, Program};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// Looking at the clock costs as much as a few switch points.
const WORK_BETWEEN_LOOKS: u64 = 20_000;
/// A schedule is given up after this much work, until one has ended. Then that one's work sets the limit.
const FIRST_WORK_LIMIT: u64 = 20_000_000;
const LEAST_WORK_LIMIT: u64 = 2_000_000;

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
        let seconds = limits.seconds.map(u64::from).or(limits.schedules.is_none().then_some(DEFAULT_SECONDS));
        Ok(Self {
            program,
            vm: Some(Rc::new(Vm::new(program, &settings, None)?)),
            settings,
            stacks: NativeStacks::default(),
            work_limit: None,
            unwatched_work: 0,
            started,
            deadline: seconds.and_then(|seconds| started.checked_add(Duration::from_secs(seconds))),
            distrusts_sleeps: limits.distrust_sleeps,
            last_progress: started,
            progress,
            report,
        })
    }

    pub fn run(
        &mut self,
        tier: Option<Tier>,
        guide: Rc<RefCell<dyn Guide>>,
        leftover: Option<Word>,
    ) -> Result<Trial, Halt> {
        let mut vm = self.vm.take().map_or_else(|| self.new_vm(&self.settings), Ok)?;
        let idle = Rc::get_mut(&mut vm).expect("the last run's threads are gone");
        let mut sharing = idle.steering().map(|steering| steering.sharing.take()).unwrap_or_default();
        sharing.end_run();
        idle.reset(tier, Steering::new(guide, leftover, sharing));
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

    pub fn finish(mut self) -> SearchReport {
        self.report.seconds = self.started.elapsed().as_secs_f64();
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
        let findings = vm.findings.borrow();
        // What a lost update led to says more than the lost update.
        let mut finding = findings.iter().min_by_key(|finding| finding.kind == FindingKind::LostUpdate).cloned();
        let is_finished = match vm.ending.take() {
            Some(Ending::Rejected(message)) => return Err(Halt::Refused(LaunchError::Rejected(message))),
            Some(Ending::Stopped(_)) if must_halt && finding.is_none() => return Err(Halt::Finished),
            ending => !matches!(ending, Some(Ending::Stopped(_))),
        };
        if is_finished {
            self.work_limit = self.work_limit.or(Some((10 * work).max(LEAST_WORK_LIMIT)));
        }
        let is_programs_own = |kind| matches!(kind, FindingKind::UncaughtException | FindingKind::LostUpdate);
        let relies_on_sleep = |finding: &Finding| steering.has_stalled.get() && is_programs_own(finding.kind);
        if let Some(passed_over) = finding.take_if(|finding| !self.distrusts_sleeps && relies_on_sleep(finding)) {
            self.report.relies_on_sleep.get_or_insert(passed_over.message);
        }
        let failure = finding.map(|finding| Failure {
            finding,
            tier: vm.settings.tier,
            schedule: Schedule::new(steering.choices.take(), steering.leftover),
            preemptions: steering.preemptions.get(),
        });
        Ok(Trial { failure, work, is_finished })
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

    #[inline]
    fn poll(&mut self) -> ControlFlow<String> {
        let (runner, work) = (&mut *self.runner, self.vm.scheduler.work.get());
        runner.unwatched_work += 10 + work - std::mem::replace(&mut self.seen, work);
        if runner.unwatched_work > WORK_BETWEEN_LOOKS {
            runner.unwatched_work = 0;
            self.must_halt |= runner.look_at_clock().is_break();
        }
        let is_endless = work > runner.work_limit.unwrap_or(FIRST_WORK_LIMIT);
        if self.must_halt || is_endless { ControlFlow::Break(String::new()) } else { ControlFlow::Continue(()) }
    }
}
