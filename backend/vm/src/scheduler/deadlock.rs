//! Notices threads that will never run again, and says why.

use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::{Finding, FindingKind, WaitEdge};

use super::Blocker;
use crate::oops::Oop;
use crate::runtime::thread::ThreadKind;
use crate::runtime::{ThreadControl, Vm};

/// Once there is a cycle, the other threads may run on for this long: they may be about to break it with an
/// interrupt, or to print something about it.
const GRACE_NANOS: u64 = 10_000_000_000;
/// The part of that time which they may spend computing, which unlike sleeping costs real time.
const GRACE_BUSY_NANOS: u64 = 200_000_000;

/// Watches for a cycle among some threads while others still run.
#[derive(Default)]
pub struct DeadlockWatch {
    /// When a cycle closed.
    since: Option<u64>,
    /// Time since then in which no thread ran.
    skipped: u64,
}

/// What keeps a thread parked, with no timeout that would end it.
struct Wait<'a> {
    waiter: &'a ThreadControl,
    lock: Option<Oop>,
    /// The one thread that could let it go on.
    holder: Option<&'a ThreadControl>,
    blocker: Blocker,
}

impl DeadlockWatch {
    pub fn thread_parked(&mut self, vm: &Vm, thread: &ThreadControl) {
        if self.since.is_none() && vm.cycle_through(thread).is_some() {
            *self = Self { since: Some(vm.now()), skipped: 0 };
        }
    }

    pub fn time_skipped(&mut self, nanos: u64) {
        self.skipped += nanos;
    }

    pub fn has_waited_enough(&mut self, vm: &Vm) -> bool {
        let Some(elapsed) = self.since.map(|since| vm.now() - since) else { return false };
        // In the middle of a collection, the locks could not be named.
        if elapsed < GRACE_NANOS && elapsed - self.skipped < GRACE_BUSY_NANOS || vm.is_safepoint_pending() {
            return false;
        }
        self.since = self.since.filter(|_| !vm.cycles().is_empty());
        self.since.is_some()
    }

    pub fn report(&self, vm: &Vm) {
        if self.since.is_some() {
            vm.report_cycles(&vm.cycles(), &[]);
        }
    }
}

impl Vm {
    /// With no thread ready: whether no timeout will change that, other than to have a thread look and park again.
    pub(super) fn is_stuck(&self) -> bool {
        let will_go_on = |&(_, thread): &(u64, ThreadId)| match self.threads.get(thread).scheduling.blocker() {
            Some(Blocker::Entering(monitor)) => monitor.owning_thread(self).is_none(),
            blocker => blocker != Some(Blocker::Vm),
        };
        !self.scheduler.timers.borrow().iter().any(will_go_on)
    }

    pub(super) fn report_stuck(&self, last: ThreadId) {
        let java_threads = self.threads.live().into_iter().filter(|thread| thread.kind != ThreadKind::System);
        let waits: Vec<Wait> = java_threads.filter_map(|thread| self.wait_of(thread)).collect();
        let cycles = self.cycles();
        if cycles.is_empty() {
            let message = format!("deadlock: no thread can ever run again{}", self.describe(waits.iter()));
            self.report(last, Finding { kind: FindingKind::Deadlock, message, cycle: Vec::new() });
        }
        self.report_cycles(&cycles, &waits);
    }

    /// The last finding also lists those of `stuck` that are in no cycle.
    fn report_cycles(&self, cycles: &[Vec<Wait>], stuck: &[Wait]) {
        let in_cycle = |wait: &Wait| cycles.iter().flatten().any(|member| member.waiter.id == wait.waiter.id);
        for (number, cycle) in (1..).zip(cycles) {
            let names: Vec<String> =
                cycle.iter().chain(&cycle[..1]).map(|wait| wait.waiter.name.borrow().clone()).collect();
            let mut message =
                format!("deadlock: a cycle of waiting threads, {}{}", names.join(" -> "), self.describe(cycle.iter()));
            let bystanders = self.describe(stuck.iter().filter(|wait| !in_cycle(wait)));
            if number == cycles.len() && !bystanders.is_empty() {
                message += &format!("\n  and outside the cycle:{bystanders}");
            }
            let edge = |wait: &Wait| {
                let object = wait.lock.and_then(|lock| self.object_id(lock));
                Some(WaitEdge { waiter: wait.waiter.id, object, holder: wait.holder?.id })
            };
            self.report(
                cycle[0].waiter.id,
                Finding { kind: FindingKind::Deadlock, message, cycle: cycle.iter().filter_map(edge).collect() },
            );
        }
    }

    /// Each once, starting at its oldest thread.
    fn cycles(&self) -> Vec<Vec<Wait<'_>>> {
        let cycles = self.threads.live().into_iter().filter_map(|thread| self.cycle_through(thread));
        cycles.filter(|cycle| cycle.iter().all(|wait| wait.waiter.id >= cycle[0].waiter.id)).collect()
    }

    fn cycle_through<'a>(&'a self, start: &'a ThreadControl) -> Option<Vec<Wait<'a>>> {
        let mut cycle = Vec::new();
        let mut thread = start;
        while cycle.len() < self.threads.live_count() {
            let wait = self.wait_of(thread)?;
            thread = wait.holder?;
            cycle.push(wait);
            if thread.id == start.id {
                return Some(cycle);
            }
        }
        None
    }

    fn wait_of<'a>(&'a self, waiter: &'a ThreadControl) -> Option<Wait<'a>> {
        let parked = waiter.scheduling.parked.get()?;
        let (lock, holder) = match parked.blocker {
            // The timeout of a thread entering a monitor only makes it try again.
            Blocker::Entering(monitor) => (Some(monitor.object(&self.memory)), monitor.owning_thread(self)),
            _ if parked.deadline.is_some() => return None,
            Blocker::Notification(monitor) => {
                let object = monitor.object(&self.memory);
                (Some(object), self.live_thread_of(object))
            }
            Blocker::Synchronizer => {
                let blocker = self.memory.oop_at(waiter.object.get()?.field(self.well_known.thread_park_blocker));
                (blocker, blocker.and_then(|blocker| self.exclusive_owner(blocker)))
            }
            Blocker::ClassInitialization(klass) => {
                (None, self.initializers.borrow().get(&klass).map(|&id| self.threads.get(id)))
            }
            Blocker::Time | Blocker::Vm => (None, None),
        };
        Some(Wait { waiter, lock, holder, blocker: parked.blocker })
    }

    /// Waiting on a live thread's own object is how `join` waits for its end.
    fn live_thread_of(&self, object: Oop) -> Option<&ThreadControl> {
        let is_thread = self.metaspace.is_instance(object, self.metaspace.klass(self.well_known.thread));
        is_thread.then(|| self.thread_of(object)).flatten().filter(|thread| thread.object.get().is_some())
    }

    fn exclusive_owner(&self, synchronizer: Oop) -> Option<&ThreadControl> {
        let ownable = self.metaspace.library_klass("java/util/concurrent/locks/AbstractOwnableSynchronizer");
        let field = synchronizer.field(self.metaspace.library_field(ownable, "exclusiveOwnerThread"));
        self.thread_of(self.metaspace.is_instance(synchronizer, ownable).then(|| self.memory.oop_at(field))??)
    }

    fn is_idle_worker(&self, thread: &ThreadControl) -> bool {
        let mut classes = self.frames(thread).map(|frame| &self.metaspace.klass(frame.method.holder).name);
        self.program_location(thread).is_none()
            && classes.any(|name| name.starts_with("java/util/concurrent/ThreadPoolExecutor"))
    }

    fn describe<'a>(&self, waits: impl Iterator<Item = &'a Wait<'a>>) -> String {
        let line = |wait: &Wait| {
            let lock = wait.lock.map(|lock| self.describe_object(lock)).unwrap_or_default();
            let holder = wait.holder.map(|holder| format!("\"{}\"", holder.name.borrow()));
            let what = match (wait.blocker, holder) {
                (Blocker::Notification(_), Some(holder)) => format!("waits for {holder} to end"),
                (Blocker::Notification(_), None) => format!("waits for a notify on {lock}"),
                (Blocker::ClassInitialization(klass), Some(holder)) => {
                    format!("waits for {holder} to initialise the class {}", self.metaspace.klass(klass).java_name())
                }
                (_, Some(holder)) if wait.holder.is_some_and(|holder| !self.threads.is_live(holder.id)) => {
                    format!("waits to lock {lock}, which {holder} still held when it ended")
                }
                (_, Some(holder)) => format!("waits to lock {lock}, which {holder} holds"),
                (Blocker::Entering(_), None) => {
                    format!("waits to lock {lock}, which is free, and nothing will wake it")
                }
                (Blocker::Synchronizer, None) if self.is_idle_worker(wait.waiter) => {
                    "waits for a task, because its executor was never shut down".to_owned()
                }
                (Blocker::Synchronizer, None) if wait.lock.is_some() => format!("is parked on {lock}"),
                (Blocker::Synchronizer, None) => "is parked".to_owned(),
                (_, None) => "sleeps for ever".to_owned(),
            };
            let location = self.program_location(wait.waiter).map(|location| format!(", at {location}"));
            format!("\n    \"{}\" {what}{}", wait.waiter.name.borrow(), location.unwrap_or_default())
        };
        waits.map(line).collect()
    }
}
