//! The loop that resumes one thread after another until the run is over.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};
use hotglass_shared::event::{EventKind, SwitchReason};
use hotglass_shared::ids::ThreadId;
use hotglass_shared::trace::{Finding, FindingKind};
use rustc_hash::FxHashMap;

use super::deadlock::DeadlockWatch;
use super::{LONGEST_SLICE, NANOS_PER_TICK, Suspension};
use crate::Host;
use crate::runtime::thread::ThreadKind;
use crate::runtime::{Ending, Thread, ThreadControl, Vm};

/// For Rust frames only; Java frames are on the thread's stack in the VM's memory. Untouched pages cost nothing.
const NATIVE_STACK_SIZE: usize = 4 << 20;

struct Driver<'a> {
    vm: &'a Rc<Vm>,
    host: &'a mut dyn Host,
    coroutines: FxHashMap<ThreadId, Coroutine<(), Suspension, ()>>,
    spare_stacks: Vec<DefaultStack>,
    /// The thread that ran last, and why it stopped.
    previous: (ThreadId, SwitchReason),
    user_threads: usize,
    deadlocks: DeadlockWatch,
}

pub fn run(vm: &Rc<Vm>, host: &mut dyn Host) {
    let mut driver = Driver {
        vm,
        host,
        coroutines: FxHashMap::default(),
        spare_stacks: Vec::new(),
        previous: (ThreadId(0), SwitchReason::Yielded),
        user_threads: 0,
        deadlocks: DeadlockWatch::default(),
    };
    driver.adopt_new_threads();
    while driver.user_threads > 0 && vm.ending.borrow().is_none() && !driver.deadlocks.has_waited_enough(vm) {
        match driver.choose() {
            Some(thread) => driver.run_slice(thread),
            None if vm.is_stuck() => {
                vm.report_stuck(driver.previous.0);
                return driver.flush();
            }
            None => driver.skip_to_next_timer(),
        }
    }
    driver.deadlocks.report(vm);
    driver.flush();
}

impl<'a> Driver<'a> {
    /// Takes a thread off the ready list: another than the last, if there is one.
    fn choose(&self) -> Option<&'a ThreadControl> {
        let (vm, scheduler) = (self.vm, &self.vm.scheduler);
        while let Some(thread) =
            self.next_timer().filter(|&(deadline, _)| deadline <= vm.now()).map(|(_, thread)| thread)
        {
            vm.end_park(vm.threads.get(thread));
        }
        let mut ready = scheduler.ready.borrow_mut();
        let allowed = || (0..ready.len()).filter(|&place| vm.may_run(vm.threads.get(ready[place])));
        let others = || allowed().filter(|&place| ready[place] != self.previous.0);
        let place = match others().count() as u32 {
            0 => allowed().next(),
            count => others().nth(scheduler.draw(0..count) as usize),
        }?;
        Some(vm.threads.get(ready.remove(place)))
    }

    fn run_slice(&mut self, thread: &ThreadControl) {
        let (vm, scheduler) = (self.vm, &self.vm.scheduler);
        let (previous, reason) = self.previous;
        if previous != thread.id {
            if reason != SwitchReason::Ended {
                vm.record_stack(vm.threads.get(previous), true);
            }
            vm.emit(thread.id, false, || EventKind::ThreadSwitched { previous, reason, nanos: vm.now() });
        }
        vm.begin_slice(thread.id, self.slice_for(thread));
        let reason = self.resume(thread);
        scheduler.slice_end.set(vm.now());
        scheduler.running.set(None);

        self.previous = (thread.id, reason);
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
        if self.vm.is_awaited_at_safepoint(thread) {
            return 0;
        }
        let ticks = if scheduler.ready.borrow().is_empty() { LONGEST_SLICE } else { scheduler.contested_slice() };
        self.next_timer().map_or(ticks, |(deadline, _)| ticks.min((deadline - self.vm.now()) / NANOS_PER_TICK))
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
        for (id, body) in self.vm.scheduler.unstarted.take() {
            let stack = match self.spare_stacks.pop().map_or_else(|| DefaultStack::new(NATIVE_STACK_SIZE), Ok) {
                Ok(stack) => stack,
                Err(error) => {
                    return self.vm.end(Ending::Stopped(format!("there is no memory for another thread: {error}")));
                }
            };
            let vm = Rc::clone(self.vm);
            let coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
                body(Thread { vm: &vm, control: vm.threads.get(id), yielder })
            });
            self.coroutines.insert(id, coroutine);
            self.user_threads += usize::from(self.vm.threads.get(id).kind == ThreadKind::User);
        }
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
