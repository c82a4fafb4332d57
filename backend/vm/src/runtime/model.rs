//! The VM as something that a search can run again and again. It keeps one VM, and resets it between schedules.

use std::ops::ControlFlow;
use std::rc::Rc;

use hotglass_search::{Assumption, Execution, Model, Output, Progress, Refusal, Run, Share, Start, Watchdog};
use hotglass_trace::event::Stream;
use hotglass_trace::exploration::{SearchLimits, SearchReport};
use hotglass_trace::record::Record;
use hotglass_trace::schedule::Schedule;
use hotglass_trace::settings::Settings;

use super::Vm;
use crate::recorder::Ending;
use crate::scheduler::{self, NativeStacks};
use crate::{Application, Host, LaunchError};

struct VmModel<'a> {
    application: &'a Application,
    settings: &'a Settings,
    /// Only one VM can exist at a time, so it is dropped before another is made.
    vm: Option<Rc<Vm>>,
    stacks: NativeStacks,
    /// What the program prints before the checkpoint, which a run from there does not print again.
    setup_output: Output,
}

/// The host of a run that nobody watches.
struct SearchHost<'h, 'w> {
    watchdog: &'h mut Watchdog<'w>,
    vm: &'h Vm,
    output: Output,
    setup_output: &'h mut Output,
}

pub fn explore(
    application: &Application,
    settings: &Settings,
    limits: SearchLimits,
    share: Share,
    progress: Progress,
) -> Result<SearchReport, LaunchError> {
    // An `assert` is how many programs check themselves. A later `-da` overrules this one.
    let has_own_choice = settings.flags.iter().any(|flag| flag == "-ea");
    let flags = (!has_own_choice).then(|| "-ea".to_owned()).into_iter().chain(settings.flags.iter().cloned()).collect();
    let settings = &Settings {
        flags,
        schedule: Some(Schedule::default()),
        turns: Vec::new(),
        aot_trained: false,
        ..settings.clone()
    };
    let vm = Some(Rc::new(Vm::new(application, settings, None)?));
    let mut model =
        VmModel { application, settings, vm, stacks: NativeStacks::default(), setup_output: Output::default() };
    hotglass_search::explore(&mut model, settings, limits, share, progress)
        .map_err(|Refusal(why)| LaunchError::Rejected(why))
}

impl VmModel<'_> {
    /// A VM with `main` ready to run.
    fn prepare(&mut self, start: Start, execution: Execution) -> Result<Rc<Vm>, Refusal> {
        if let Some(mut vm) = self.vm.take().filter(|_| !start.is_from_scratch) {
            Rc::get_mut(&mut vm).expect("the last run's threads are gone").reset(start.tier, execution);
            return Ok(vm);
        }
        let settings = Settings { tier: start.tier, ..self.settings.clone() };
        let mut vm = Vm::new(self.application, &settings, None).map_err(|error| Refusal(error.to_string()))?;
        vm.scheduler_state.control_with(execution);
        vm.start_main();
        Ok(Rc::new(vm))
    }
}

impl Model for VmModel<'_> {
    fn run(&mut self, start: Start, execution: Execution, watchdog: &mut Watchdog) -> Result<Run, Refusal> {
        let mut vm = self.prepare(start, execution)?;
        if !vm.has_checkpoint() {
            self.setup_output = Output::default();
        }
        let mut host =
            SearchHost { watchdog, vm: &vm, output: self.setup_output.clone(), setup_output: &mut self.setup_output };
        scheduler::run(vm.clone(), &mut host, &mut self.stacks);
        let output = host.output;

        let idle = Rc::get_mut(&mut vm).expect("the run's threads are gone");
        let has_had_choice = idle.scheduler().controlled_run().is_some_and(|run| run.is_active());
        let mut execution = idle.scheduler_state.take_execution().expect("the run has a schedule");
        if has_had_choice {
            execution.assumptions.insert(Assumption::MemoryModel);
            execution.assumptions.extend(vm.has_tiered_up().then_some(Assumption::CompilationTiming));
        }
        let is_finished = match vm.journal.ending.take() {
            Some(Ending::Rejected(message)) => return Err(Refusal(message)),
            ending => !matches!(ending, Some(Ending::Stopped(_))),
        };
        let run = Run {
            execution,
            findings: vm.journal.findings.take(),
            output,
            work: vm.scheduler_state.work.get(),
            is_finished,
        };
        self.vm = Some(vm);
        Ok(run)
    }
}

impl Host for SearchHost<'_, '_> {
    fn records(&self) -> bool {
        false
    }

    fn record(&mut self, _: Record) {}

    fn output(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Stdout {
            self.output.extend(bytes);
            if !self.vm.has_checkpoint() {
                self.setup_output.extend(bytes);
            }
        }
    }

    fn note(&mut self, note: &str) {
        self.watchdog.note(note);
    }

    #[inline]
    fn poll(&mut self) -> ControlFlow<String> {
        self.watchdog
            .poll(self.vm.scheduler_state.work.get(), &self.vm.journal.findings.borrow())
            .map_break(|()| String::new())
    }
}
