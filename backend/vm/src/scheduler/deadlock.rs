//! Notices threads that will never run again, and says why.

use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::{Finding, FindingKind, WaitEdge};

use super::{Blocker, Scheduler};
use crate::oops::Oop;
use crate::threads::{JavaThread, ThreadKind};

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

/// What a parked thread waits for.
#[derive(Default)]
pub struct Obstacle<'a> {
    pub lock: Option<Oop>,
    /// The one thread that could let it go on.
    pub holder: Option<&'a JavaThread>,
}

/// What keeps a thread parked, with no timeout that would end it.
struct Wait<'a> {
    waiter: &'a JavaThread,
    lock: Option<Oop>,
    holder: Option<&'a JavaThread>,
    blocker: Blocker,
}

impl DeadlockWatch {
    pub fn thread_parked(&mut self, scheduler: &Scheduler, thread: &JavaThread) {
        if self.since.is_none() && scheduler.cycle_through(thread).is_some() {
            *self = Self { since: Some(scheduler.universe.now()), skipped: 0 };
        }
    }

    pub fn time_skipped(&mut self, nanos: u64) {
        self.skipped += nanos;
    }

    pub fn has_waited_enough(&mut self, scheduler: &Scheduler) -> bool {
        let Some(elapsed) = self.since.map(|since| scheduler.universe.now() - since) else { return false };
        // In the middle of a collection, the locks could not be named.
        if elapsed < GRACE_NANOS && elapsed - self.skipped < GRACE_BUSY_NANOS || scheduler.is_safepoint_pending() {
            return false;
        }
        self.since = self.since.filter(|_| !scheduler.cycles().is_empty());
        self.since.is_some()
    }

    /// A program that has found a deadlock by itself, and then ended well, has dealt with it. A search makes no such
    /// allowance.
    pub fn report(&self, scheduler: &Scheduler, has_ended_well: bool) {
        let is_dealt_with = |cycle: &Vec<Wait>| {
            has_ended_well
                && scheduler.controlled_run().is_none()
                && cycle.iter().all(|wait| wait.waiter.is_known_deadlocked.get())
        };
        let (known, unknown): (Vec<_>, Vec<_>) =
            self.since.into_iter().flat_map(|_| scheduler.cycles()).partition(is_dealt_with);
        for cycle in known {
            let note =
                format!("the program found this deadlock by itself, and went on:{}", scheduler.describe(cycle.iter()));
            scheduler.recorder.note(cycle[0].waiter.id, note);
        }
        scheduler.report_cycles(&unknown, &[]);
    }
}

impl<'a> Scheduler<'a> {
    /// With no thread ready: whether no timeout will change that, other than to have a thread look and park again.
    pub(super) fn is_stuck(&self) -> bool {
        let will_go_on =
            |&(_, thread): &(u64, ThreadId)| match self.scheduling(self.universe.threads.get(thread)).blocker() {
                Some(blocker @ Blocker::Entering(_)) => {
                    self.runtime.obstacle(self.universe.threads.get(thread), blocker).holder.is_none()
                }
                blocker => blocker != Some(Blocker::Vm),
            };
        !self.state.timers.borrow().iter().any(will_go_on)
    }

    pub(super) fn report_stuck(&self, last: ThreadId) {
        let java_threads = self
            .universe
            .threads
            .live()
            .into_iter()
            .filter(|thread| thread.kind != ThreadKind::System && !self.is_idle_housekeeper(thread));
        let waits: Vec<Wait> = java_threads.filter_map(|thread| self.wait_of(thread)).collect();
        let cycles = self.cycles();
        if cycles.is_empty() {
            let message = format!("deadlock: no thread can ever run again{}", self.describe(waits.iter()));
            self.recorder.report(last, Finding { kind: FindingKind::Deadlock, message, cycle: Vec::new() });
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
                let object = wait.lock.and_then(|lock| self.recorder.object_id(lock));
                Some(WaitEdge { waiter: wait.waiter.id, object, holder: wait.holder?.id })
            };
            self.recorder.report(
                cycle[0].waiter.id,
                Finding { kind: FindingKind::Deadlock, message, cycle: cycle.iter().filter_map(edge).collect() },
            );
        }
    }

    /// Each once, starting at its oldest thread.
    fn cycles(&self) -> Vec<Vec<Wait<'_>>> {
        let cycles = self.universe.threads.live().into_iter().filter_map(|thread| self.cycle_through(thread));
        cycles.filter(|cycle| cycle.iter().all(|wait| wait.waiter.id >= cycle[0].waiter.id)).collect()
    }

    fn cycle_through(&self, start: &'a JavaThread) -> Option<Vec<Wait<'a>>> {
        let mut cycle = Vec::new();
        let mut thread = start;
        while cycle.len() < self.universe.threads.live_count() {
            let wait = self.wait_of(thread)?;
            thread = wait.holder?;
            cycle.push(wait);
            if thread.id == start.id {
                return Some(cycle);
            }
        }
        None
    }

    fn wait_of(&self, waiter: &'a JavaThread) -> Option<Wait<'a>> {
        let parked = self.scheduling(waiter).parked.get()?;
        // The timeout of a thread entering a monitor only makes it try again.
        if parked.deadline.is_some() && !matches!(parked.blocker, Blocker::Entering(_)) {
            return None;
        }
        let Obstacle { lock, holder } = self.runtime.obstacle(waiter, parked.blocker);
        Some(Wait { waiter, lock, holder, blocker: parked.blocker })
    }

    fn is_idle_worker(&self, thread: &JavaThread) -> bool {
        let mut classes = self.universe.frames(thread).map(|frame| &self.metaspace().klass(frame.method.holder).name);
        self.universe.program_location(thread).is_none()
            && classes.any(|name| name.starts_with("java/util/concurrent/ThreadPoolExecutor"))
    }

    fn describe<'w>(&self, waits: impl Iterator<Item = &'w Wait<'w>>) -> String {
        let line = |wait: &Wait| {
            let lock = wait.lock.map(|lock| self.recorder.describe_object(lock)).unwrap_or_default();
            let holder = wait.holder.map(|holder| format!("\"{}\"", holder.name.borrow()));
            let what = match (wait.blocker, holder) {
                (Blocker::Notification(_), Some(holder)) => format!("waits for {holder} to end"),
                (Blocker::Notification(_), None) => format!("waits for a notify on {lock}"),
                (Blocker::ClassInitialization(klass), Some(holder)) => {
                    format!("waits for {holder} to initialise the class {}", self.metaspace().klass(klass).java_name())
                }
                (_, Some(holder)) if wait.holder.is_some_and(|holder| !self.universe.threads.is_live(holder.id)) => {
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
            let location = self.universe.program_location(wait.waiter).map(|location| format!(", at {location}"));
            format!("\n    \"{}\" {what}{}", wait.waiter.name.borrow(), location.unwrap_or_default())
        };
        waits.map(line).collect()
    }
}
