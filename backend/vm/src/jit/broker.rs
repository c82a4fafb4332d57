//! The compile queues, and the two threads that serve them (HotSpot's CompileBroker).

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use hotglass_trace::event::{CodeCause, CompileReason, CompileTask, EventKind, ParkReason};
use hotglass_trace::ids::{CodeId, ThreadId};

use super::compilation::{Compilation, Purpose};
use super::{Compilers, Jit};
use crate::code::{CompiledCode, NMethod, Task};
use crate::oops::Level;
use crate::oops::method::ENTRY_OFFSET;
use crate::scheduler::Rest;
use crate::threads::ThreadKind;

/// Time is virtual, so how long a compiler takes is a model: so many nanoseconds, and so many more for each op.
const BASELINE_NANOS: (u64, u64) = (20_000, 500);
const OPTIMIZER_NANOS: (u64, u64) = (200_000, 5_000);

#[derive(Clone, Default)]
pub struct Queue {
    requests: RefCell<VecDeque<Request>>,
    thread: Cell<Option<ThreadId>>,
    /// The request whose time the thread is waiting out.
    compiling: Cell<Option<Request>>,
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

impl<'a> Jit<'a> {
    /// Has a verified method compiled: in the background, unless the settings say otherwise. Never a safepoint.
    pub fn request(self, task: Task, reason: CompileReason) {
        let method = self.metaspace().method(task.method);
        self.thread.recorder.define_method(method.id);
        self.compilers.note_tiering_of(method.id);
        self.compilers.has_had_requests.set(true);
        if self.load_from_aot_cache(task) {
            return;
        }
        let counted_at = if task.level == Level::Optimized { Level::Profiling } else { Level::Interpreted };
        let request = Request { task, reason, counts: self.env().counts(method, counted_at) };
        let in_background = self.universe.flags.background_compilation && self.universe.settings.tier.is_none();
        let Some(compiler) = in_background.then(|| self.compiler_thread(task.level)).flatten() else {
            self.record_task(task, |task| EventKind::CompileStarted { task, nanos: 0 });
            return self.compile(request);
        };
        let queue = self.compilers.queue(task.level);
        method.tiering.is_queued.set(true);
        queue.requests.borrow_mut().push_back(request);
        self.record_task(task, |task| EventKind::CompileQueued { task, reason });
        if queue.compiling.get().is_none() {
            self.thread.wake(self.universe.threads.get(compiler));
        }
    }

    /// Started when first needed. `None` if there are too many threads.
    fn compiler_thread(self, level: Level) -> Option<ThreadId> {
        let thread = &self.compilers.queue(level).thread;
        if thread.get().is_none() {
            let name = if level == Level::Optimized { "C2 CompilerThread0" } else { "C1 CompilerThread0" };
            let compiler = self.thread.scheduler.create_thread(name.to_owned(), ThreadKind::System)?;
            thread.set(Some(compiler.id));
            self.thread.scheduler.run_in_background(compiler);
            self.thread.start_service(compiler, self.on_another_thread(move |jit| jit.serve(level)));
        }
        thread.get()
    }

    /// The thread waits out each task's time, as if it ran on another core, and then compiles and installs in one
    /// step. So nothing can change between the compiler's assuming it and the code's depending on it.
    fn serve(self, level: Level) -> Rest {
        let queue = self.compilers.queue(level);
        let (fixed, per_op) = if level == Level::Optimized { OPTIMIZER_NANOS } else { BASELINE_NANOS };
        if let Some(request) = queue.compiling.take() {
            self.compile(request);
            self.metaspace().method(request.task.method).tiering.is_queued.set(false);
        }
        queue.compiling.set(queue.requests.borrow_mut().pop_front());
        let Some(Request { task, .. }) = queue.compiling.get() else { return Rest::UNTIL_WOKEN };
        let nanos = fixed + per_op * self.metaspace().method(task.method).code.ops.len() as u64;
        self.record_task(task, |task| EventKind::CompileStarted { task, nanos });
        Rest { reason: ParkReason::Compiling, timeout_nanos: Some(nanos) }
    }

    fn compile(self, Request { task, reason, counts: (invocations, back_edges) }: Request) {
        let method = self.metaspace().method(task.method);
        self.compilers.note_tiering_of(method.id);
        let purpose = if self.thread.scheduler.controlled_run().is_some() && !self.jvmti.has_agents() {
            Purpose::AnySchedule
        } else {
            Purpose::ThisVm
        };
        let code = Compilation::new(self.env(), task, purpose, self.wants_probes()).run();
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
        let method = self.metaspace().method(task.method);
        let (nmethod, replaced) =
            (self.universe.code_cache.add(self.memory(), task, code)?, self.env().installed(method, task.osr_index));
        let tiering = &method.tiering;
        tiering.highest_level.set(tiering.highest_level.get().max(task.level));
        if let Some(index) = task.osr_index {
            tiering.osr_code.borrow_mut().insert(index, nmethod.id);
        } else {
            tiering.code.set(Some(nmethod.id));
            self.memory().write(method.address().offset(ENTRY_OFFSET), nmethod.start.0);
        }
        self.thread.recorder.define_code(nmethod);
        self.thread.record_as(self.metaspace().is_internal(method), || announce(nmethod.id));
        self.agents().defer_load_event(nmethod);
        if let Some(replaced) = replaced {
            self.make_not_entrant(replaced, CodeCause::Replaced);
        }
        Some(nmethod)
    }

    fn record_task(self, task: Task, kind: impl FnOnce(CompileTask) -> EventKind) {
        let method = self.metaspace().method(task.method);
        let osr_bci = task.osr_index.map(|index| method.code.bci(index));
        self.thread.record_as(self.metaspace().is_internal(method), || {
            kind(CompileTask { method: method.id, level: task.level as u8, osr_bci })
        });
    }
}

impl Jit<'_> {
    pub fn wants_probes(self) -> bool {
        self.thread.recorder.is_recording() || self.universe.flags.stress_thread_switches
    }
}
