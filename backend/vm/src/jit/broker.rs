//! The compile queues, and the two threads that serve them (HotSpot's CompileBroker).

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use hotglass_trace::event::{CodeCause, CompileReason, CompileTask, EventKind, ParkReason};
use hotglass_trace::ids::{CodeId, MethodId, ThreadId};

use super::compilation::{Compilation, Purpose};
use super::nmethod::{CompiledCode, Level, NMethod};
use crate::oops::method::ENTRY_OFFSET;
use crate::runtime::thread::ThreadKind;
use crate::runtime::{Thread, Vm};
use crate::scheduler::Blocker;

/// Time is virtual, so how long a compiler takes is a model: so many nanoseconds, and so many more for each op.
const BASELINE_NANOS: (u64, u64) = (20_000, 500);
const OPTIMIZER_NANOS: (u64, u64) = (200_000, 5_000);

#[derive(Default)]
pub struct Compilers {
    baseline: Queue,
    optimizer: Queue,
    /// How much of the memory for profiles is taken.
    pub profile_bytes: Cell<u64>,
    pub stress_traps: Cell<u64>,
    pub sweeper: Cell<Option<ThreadId>>,
    pub traversal: Cell<u32>,
    pub has_had_requests: Cell<bool>,
    pub has_retired_code: Cell<bool>,
}

#[derive(Default)]
struct Queue {
    requests: RefCell<VecDeque<Request>>,
    thread: Cell<Option<ThreadId>>,
    is_compiling: Cell<bool>,
}

#[derive(Clone, Copy)]
pub struct Task {
    pub method: MethodId,
    pub level: Level,
    /// The loop header, if the code is for on-stack replacement only.
    pub osr_index: Option<u32>,
}

#[derive(Clone, Copy)]
struct Request {
    task: Task,
    reason: CompileReason,
    /// Calls and back edges at the time.
    counts: (u32, u32),
}

impl Compilers {
    pub fn queue_length(&self, level: Level) -> u64 {
        self.queue(level).requests.borrow().len() as u64
    }

    fn queue(&self, level: Level) -> &Queue {
        if level == Level::Optimized { &self.optimizer } else { &self.baseline }
    }
}

impl<'a> Thread<'a> {
    /// Has a verified method compiled: in the background, unless the settings say otherwise. Never a safepoint.
    pub fn request(self, task: Task, reason: CompileReason) {
        let (vm, method) = (self.vm, self.metaspace().method(task.method));
        vm.define_method(method.id);
        vm.compilers.has_had_requests.set(true);
        if self.load_from_aot_cache(task) {
            return;
        }
        let counted_at = if task.level == Level::Optimized { Level::Profiling } else { Level::Interpreted };
        let request = Request { task, reason, counts: vm.counts(method, counted_at) };
        let in_background = vm.flags.background_compilation && vm.settings.tier.is_none();
        let Some(compiler) = in_background.then(|| self.compiler_thread(task.level)).flatten() else {
            self.record_task(task, |task| EventKind::CompileStarted { task, nanos: 0 });
            return self.compile(request);
        };
        let queue = vm.compilers.queue(task.level);
        method.tiering.is_queued.set(true);
        queue.requests.borrow_mut().push_back(request);
        self.record_task(task, |task| EventKind::CompileQueued { task, reason });
        if !queue.is_compiling.get() {
            self.wake(vm.threads.get(compiler));
        }
    }

    /// Started when first needed. `None` if there are too many threads.
    fn compiler_thread(self, level: Level) -> Option<ThreadId> {
        let thread = &self.vm.compilers.queue(level).thread;
        if thread.get().is_none() {
            let name = if level == Level::Optimized { "C2 CompilerThread0" } else { "C1 CompilerThread0" };
            let compiler = self.vm.create_thread(name.to_owned(), ThreadKind::System)?;
            thread.set(Some(compiler.id));
            compiler.scheduling.run_in_background();
            self.vm.spawn(compiler, self.control.id, move |thread| thread.serve(level));
        }
        thread.get()
    }

    /// The thread waits out each task's time, as if it ran on another core, and then compiles and installs in one
    /// step. So nothing can change between the compiler's assuming it and the code's depending on it.
    fn serve(self, level: Level) {
        let queue = self.vm.compilers.queue(level);
        let (fixed, per_op) = if level == Level::Optimized { OPTIMIZER_NANOS } else { BASELINE_NANOS };
        loop {
            let next = queue.requests.borrow_mut().pop_front();
            queue.is_compiling.set(next.is_some());
            let Some(request) = next else {
                self.park(ParkReason::Idle, Blocker::Vm, None);
                continue;
            };
            let method = self.metaspace().method(request.task.method);
            let nanos = fixed + per_op * method.code.ops.len() as u64;
            self.record_task(request.task, |task| EventKind::CompileStarted { task, nanos });
            self.park(ParkReason::Compiling, Blocker::Vm, Some(nanos));
            self.compile(request);
            method.tiering.is_queued.set(false);
        }
    }

    fn compile(self, Request { task, reason, counts: (invocations, back_edges) }: Request) {
        let (vm, method) = (self.vm, self.metaspace().method(task.method));
        let purpose =
            if vm.steering().is_some() && !vm.jvmti.has_agents() { Purpose::AnySchedule } else { Purpose::ThisVm };
        let code = Compilation::new(vm, task, purpose, vm.wants_probes()).run();
        let announce = |code| EventKind::MethodCompiled { method: method.id, code, reason, invocations, back_edges };
        if code.and_then(|code| self.install(task, code, announce)).is_none() {
            let barred = if task.level >= Level::Profiling { task.level } else { Level::Simple };
            method.tiering.barred_from.set(Some(barred));
            self.record_task(task, |task| EventKind::CompileAbandoned { task });
        }
    }

    /// Puts code in use, in place of any that the task's method or loop had. `None` if the code cache is full.
    pub fn install(
        self,
        task: Task,
        code: CompiledCode,
        announce: impl FnOnce(CodeId) -> EventKind,
    ) -> Option<&'a NMethod> {
        let (vm, method) = (self.vm, self.metaspace().method(task.method));
        let (nmethod, replaced) = (vm.code_cache.add(&vm.memory, task, code)?, vm.installed(method, task.osr_index));
        let tiering = &method.tiering;
        tiering.highest_level.set(tiering.highest_level.get().max(task.level));
        if let Some(index) = task.osr_index {
            tiering.osr_code.borrow_mut().insert(index, nmethod.id);
        } else {
            tiering.code.set(Some(nmethod.id));
            vm.memory.write(method.address().offset(ENTRY_OFFSET), nmethod.start.0);
        }
        vm.define_code(nmethod);
        self.record_as(vm.is_internal(method), || announce(nmethod.id));
        self.defer_load_event(nmethod);
        if let Some(replaced) = replaced {
            self.make_not_entrant(replaced, CodeCause::Replaced);
        }
        Some(nmethod)
    }

    fn record_task(self, task: Task, kind: impl FnOnce(CompileTask) -> EventKind) {
        let method = self.metaspace().method(task.method);
        let osr_bci = task.osr_index.map(|index| method.code.bci(index));
        self.record_as(self.vm.is_internal(method), || {
            kind(CompileTask { method: method.id, level: task.level as u8, osr_bci })
        });
    }
}

impl Vm {
    pub fn wants_probes(&self) -> bool {
        self.recorder.is_some() || self.flags.stress_thread_switches
    }
}
