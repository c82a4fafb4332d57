//! The loop that resumes one thread after another until the run is over.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};
use hotglass_trace::event::{EventKind, SwitchReason};
use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::{Finding, FindingKind};
use rustc_hash::FxHashMap;

use super::deadlock::DeadlockWatch;
use super::{LONGEST_SLICE, NANOS_PER_TICK, Suspension, ThreadBody};
use crate::Host;
use crate::runtime::thread::ThreadKind;
use crate::runtime::{Ending, Thread, ThreadControl, Vm};

/// For Rust frames only; Java frames are on the thread's stack in the VM's memory. Untouched pages cost nothing.
pub const NATIVE_STACK_SIZE: usize = 4 << 20;

/// The stacks of threads that have ended, kept because a new one costs system calls.
#[derive(Default)]
pub struct NativeStacks(Vec<DefaultStack>);

struct Driver<'a> {
    vm: &'a Rc<Vm>,
    host: &'a mut dyn Host,
    /// A thread has its body until it first runs, since to drop a coroutine that has begun means unwinding it.
    bodies: FxHashMap<ThreadId, ThreadBody>,
    coroutines: FxHashMap<ThreadId, Coroutine<(), Suspension, ()>>,
    spare_stacks: &'a mut Vec<DefaultStack>,
    /// The thread that ran last, and why it stopped.
    previous: (ThreadId, SwitchReason),
    user_threads: usize,
    deadlocks: DeadlockWatch,
}

pub fn run(vm: &Rc<Vm>, host: &mut dyn Host, stacks: &mut NativeStacks) {
    let mut driver = Driver {
        vm,
        host,
        bodies: FxHashMap::default(),
        coroutines: FxHashMap::default(),
        spare_stacks: &mut stacks.0,
        previous: (ThreadId(0), SwitchReason::Yielded),
        user_threads: 0,
        deadlocks: DeadlockWatch::default(),
    };
    driver.run_to_end();
    driver.flush();
    for (_, mut coroutine) in driver.coroutines {
        coroutine.force_unwind();
        stacks.0.push(coroutine.into_stack());
    }
}

impl<'a> Driver<'a> {
    fn run_to_end(&mut self) {
        let vm = self.vm;
        self.adopt_new_threads();
        let is_needed = |user_threads: usize| user_threads > 0 || vm.shutdown.destroyer.get().is_some();
        while is_needed(self.user_threads) && vm.ending.borrow().is_none() && !self.deadlocks.has_waited_enough(vm) {
            match self.choose() {
                Some(thread) => self.run_slice(thread),
                None if vm.is_stuck() => return vm.report_stuck(self.previous.0),
                None => self.skip_to_next_timer(),
            }
        }
        self.deadlocks.report(vm);
    }

    /// Takes a thread off the ready list.
    fn choose(&self) -> Option<&'a ThreadControl> {
        let vm = self.vm;
        self.end_due_parks();
        let thread = match (vm.take_turn(), vm.steering()) {
            (Some(thread), steering) => {
                steering.inspect(|steering| steering.overrule(vm));
                thread
            }
            (None, Some(steering)) => {
                self.draw(|thread| thread.scheduling.is_background.get()).or_else(|| steering.next_thread(vm))?
            }
            (None, None) => self.thread_in_its_turn().or_else(|| self.draw(|_| true))?,
        };
        vm.wake_early(thread);
        self.end_due_parks();
        vm.scheduler.ready.borrow_mut().retain(|&id| id != thread.id);
        Some(thread)
    }

    /// A thread that was given its turn by hand is not put off by a timer.
    fn thread_in_its_turn(&self) -> Option<&'a ThreadControl> {
        let (vm, (previous, reason)) = (self.vm, self.previous);
        let is_in_turn = reason == SwitchReason::Preempted && vm.scheduler.turns.is_running(vm.now());
        vm.find_runnable(|thread| is_in_turn && thread.id == previous)
    }

    /// By the seed: another than the last, if there is one.
    fn draw(&self, is_eligible: impl Fn(&ThreadControl) -> bool) -> Option<&'a ThreadControl> {
        let (vm, ready) = (self.vm, self.vm.scheduler.ready.borrow());
        let allowed = || ready.iter().map(|&id| vm.threads.get(id)).filter(|it| is_eligible(it) && vm.may_run(it));
        let others = || allowed().filter(|thread| thread.id != self.previous.0);
        match others().count() as u32 {
            0 => allowed().next(),
            count => others().nth(vm.scheduler.draw(0..count) as usize),
        }
    }

    fn end_due_parks(&self) {
        while let Some((_, thread)) = self.next_timer().filter(|&(deadline, _)| deadline <= self.vm.now()) {
            self.vm.end_park(self.vm.threads.get(thread));
        }
    }

    fn run_slice(&mut self, thread: &ThreadControl) {
        let (vm, scheduler) = (self.vm, &self.vm.scheduler);
        if let Err(error) = self.begin(thread.id) {
            let error = crate::memory::address_space::explain(error);
            return vm.end(Ending::Stopped(format!("the VM has no memory for another thread: {error}")));
        }
        let (previous, reason) = self.previous;
        if previous != thread.id {
            if reason != SwitchReason::Ended {
                vm.record_stack(vm.threads.get(previous), true);
            }
            vm.emit(thread.id, false, || EventKind::ThreadSwitched { previous, reason, nanos: vm.now() });
        }
        let start = vm.now();
        vm.begin_slice(thread.id, self.slice_for(thread));
        let reason = self.resume(thread);
        scheduler.work.update(|work| work + 1 + ((vm.now() - start) / NANOS_PER_TICK).min(LONGEST_SLICE));
        scheduler.slice_end.set(vm.now());
        scheduler.running.set(None);

        self.previous = (thread.id, reason);
        if let Some(steering) = vm.steering().filter(|_| !thread.scheduling.is_background.get()) {
            steering.thread_stopped(thread.id, reason);
        }
        match reason {
            SwitchReason::Preempted | SwitchReason::Yielded => scheduler.ready.borrow_mut().push(thread.id),
            SwitchReason::Parked => self.deadlocks.thread_parked(vm, thread),
            SwitchReason::Ended => {
                self.spare_stacks.extend(self.coroutines.remove(&thread.id).map(Coroutine::into_stack));
                self.user_threads -= usize::from(thread.kind == ThreadKind::User);
                vm.threads.retire(thread);
            }
        }
        self.adopt_new_threads();
    }

    fn slice_for(&self, thread: &ThreadControl) -> u64 {
        let scheduler = &self.vm.scheduler;
        if self.vm.is_awaited_at_safepoint(thread) || scheduler.turns.is_due() && !self.vm.is_safepoint_pending() {
            return 0;
        }
        let ticks = if scheduler.ready.borrow().is_empty() { LONGEST_SLICE } else { scheduler.contested_slice(thread) };
        let quantum_end =
            self.vm.steering().filter(|_| !thread.scheduling.is_background.get()).map(|it| it.quantum_end());
        let deadlines = self.next_timer().map(|(deadline, _)| deadline).into_iter().chain(quantum_end);
        deadlines.fold(ticks, |ticks, deadline| ticks.min(deadline.saturating_sub(self.vm.now()) / NANOS_PER_TICK))
    }

    fn resume(&mut self, thread: &ThreadControl) -> SwitchReason {
        loop {
            let coroutine = self.coroutines.get_mut(&thread.id).expect("a ready thread has a coroutine");
            let reason = match panic::catch_unwind(AssertUnwindSafe(|| coroutine.resume(()))) {
                Ok(CoroutineResult::Yield(Suspension::Switch(reason))) => Some(reason),
                Ok(CoroutineResult::Yield(Suspension::Flush)) => None,
                Ok(CoroutineResult::Return(())) => Some(SwitchReason::Ended),
                Err(panic) => {
                    let cause =
                        panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                    let message = format!("the Hotglass VM failed: {}", cause.unwrap_or("no reason given"));
                    self.vm.report(thread.id, Finding { kind: FindingKind::Crash, message, cycle: Vec::new() });
                    self.vm.end(Ending::Exit(1));
                    None
                }
            };
            self.flush();
            if let ControlFlow::Break(message) = self.host.poll() {
                self.vm.end(Ending::Stopped(message));
            }
            if let Some(reason) = reason.or(self.vm.ending.borrow().as_ref().map(|_| SwitchReason::Yielded)) {
                return reason;
            }
        }
    }

    fn adopt_new_threads(&mut self) {
        for (id, body) in self.vm.scheduler.unstarted.borrow_mut().drain(..) {
            self.bodies.insert(id, body);
            self.user_threads += usize::from(self.vm.threads.get(id).kind == ThreadKind::User);
        }
    }

    fn begin(&mut self, id: ThreadId) -> std::io::Result<()> {
        let Some(body) = self.bodies.remove(&id) else { return Ok(()) };
        let stack = self.spare_stacks.pop().map_or_else(|| DefaultStack::new(NATIVE_STACK_SIZE), Ok)?;
        let vm = Rc::clone(self.vm);
        let run = move |yielder: &_, ()| body(Thread { vm: &vm, control: vm.threads.get(id), yielder });
        self.coroutines.insert(id, Coroutine::with_stack(stack, run));
        Ok(())
    }

    fn skip_to_next_timer(&mut self) {
        let (nanos, thread) = self.next_timer().expect("a VM that is not stuck has a timer");
        self.deadlocks.time_skipped(nanos - self.vm.now());
        self.vm.scheduler.slice_end.set(nanos);
        self.vm.emit(thread, false, || EventKind::TimePassed { nanos });
    }

    fn next_timer(&self) -> Option<(u64, ThreadId)> {
        self.vm.scheduler.timers.borrow().first().copied()
    }

    fn flush(&mut self) {
        self.vm.empty_outbox(self.host);
    }
}
