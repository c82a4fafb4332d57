//! A run with a schedule. No seed is drawn on: a thread runs until it cannot, and a schedule can overrule that at
//! every switch point. Each thread numbers its own points, so a choice keeps its meaning when others are taken out.

use std::cell::{Cell, RefCell};

use hotglass_search::{Assumption, ChoicePoint, Execution, Gap, SwitchCause, Test, Touch, Variable};
use hotglass_trace::event::SwitchReason;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::word::Word;

use super::accesses::RecentReads;
use super::alternatives::SHORT_STALL_NANOS;
use super::copies::PendingCopies;
use super::current::Current;
use super::sharing::Access;
use super::spinning::Spin;
use super::{LONGEST_SLICE, Scheduler};
use crate::oops::Oop;
use crate::threads::JavaThread;
use crate::universe::NANOS_PER_TICK;

/// A thread that neither blocks nor yields is preempted after this long, so that it cannot keep the others out.
const QUANTUM_NANOS: u64 = 4 * LONGEST_SLICE * NANOS_PER_TICK;

pub struct ControlledRun {
    pub execution: RefCell<Execution>,
    pub leftover: Option<Word>,
    pub is_unfair: bool,
    /// There has been a second thread to choose. Before that, nothing is a switch point.
    is_active: Cell<bool>,
    /// The thread that has the processor, background threads aside, and why it last came back to the scheduler.
    current: Cell<(ThreadId, SwitchReason)>,
    /// The thread that the schedule wanted at the current one's last point.
    chosen: Cell<Option<ThreadId>>,
    quantum_end: Cell<u64>,
    pub spin: Spin,
    pub(super) recent_reads: RecentReads,
    pub(super) pending_copies: PendingCopies,
    /// In an unfair schedule, a thread has kept a ready one out for a whole quantum.
    has_overstayed: Cell<bool>,
}

impl ControlledRun {
    pub fn new(execution: Execution) -> Self {
        Self {
            leftover: execution.schedule().leftover,
            is_unfair: execution.schedule().is_unfair,
            execution: RefCell::new(execution),
            is_active: Cell::new(false),
            current: Cell::new((ThreadId(0), SwitchReason::Preempted)),
            chosen: Cell::new(None),
            quantum_end: Cell::new(u64::MAX),
            spin: Spin::default(),
            recent_reads: RecentReads::default(),
            pending_copies: PendingCopies::default(),
            has_overstayed: Cell::new(false),
        }
    }

    /// Says whether the variable was known to be contended.
    #[inline]
    fn note(&self, scheduler: &Scheduler, thread: &JavaThread, Access { variable, place, is_write }: Access) -> bool {
        let (parent, thread_count) =
            (scheduler.scheduling(thread).parent.get(), scheduler.universe.threads.count() as u32);
        let touch = Touch { variable, location: place.0, is_write, thread: thread.id, parent, thread_count };
        self.execution.borrow_mut().contention.note(touch)
    }

    /// A collection is about to move objects.
    pub fn forget_addresses(&self) {
        self.recent_reads.clear();
        self.execution.borrow_mut().contention.objects_moved();
    }

    pub fn leave_gap(&self, gap: Gap) {
        self.execution.borrow_mut().gaps.insert(gap);
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_active.get()
    }

    pub(super) fn activate(&self, scheduler: &Scheduler) {
        if !self.is_active.replace(true) {
            self.begin_quantum(scheduler);
        }
    }

    pub(super) fn quantum_end(&self) -> u64 {
        self.quantum_end.get()
    }

    pub(super) fn thread_stopped(&self, thread: ThreadId, reason: SwitchReason) {
        self.current.set((thread, reason));
    }

    /// A choice has moved the clock on, to the end of a thread's timeout.
    pub(super) fn clock_skipped(&self, scheduler: &Scheduler, nanos: u64) {
        self.execution.borrow_mut().has_stalled |= nanos > SHORT_STALL_NANOS;
        self.begin_quantum(scheduler);
    }

    /// The program learns how much time has passed, and so whether a thread has been kept out for long.
    pub(super) fn time_noticed(&self) {
        self.execution.borrow_mut().has_stalled |= self.has_overstayed.get();
    }

    /// A turn taken by hand has given another thread the processor.
    pub(super) fn overrule(&self, scheduler: &Scheduler) {
        self.chosen.set(None);
        self.begin_quantum(scheduler);
    }

    /// `None` if no thread is ready.
    pub(super) fn next_thread<'a>(&self, scheduler: &'a Scheduler) -> Option<&'a JavaThread> {
        if let Some(chosen) = self.chosen.take() {
            self.begin_quantum(scheduler);
            return Some(scheduler.universe.threads.get(chosen));
        }
        let (current, reason) = self.current.get();
        let current = scheduler.universe.threads.get(current);
        let can_go_on = scheduler.find_runnable(|thread| thread.id == current.id);
        let rival = scheduler.find_runnable(|thread| thread.id != current.id);
        let (cause, default) = match (reason, can_go_on) {
            (SwitchReason::Parked | SwitchReason::Ended, _) | (_, None) => {
                (SwitchCause::Block, scheduler.find_runnable(|_| true)?)
            }
            (SwitchReason::Yielded, _) if scheduler.scheduling(current).yields_by_choice.get() => {
                (SwitchCause::Yield, rival.unwrap_or(current))
            }
            (SwitchReason::Yielded, _) => (SwitchCause::Spin, rival.unwrap_or(current)),
            _ if scheduler.universe.now() < self.quantum_end.get() => return Some(current),
            _ if self.is_unfair => {
                self.has_overstayed.update(|before| before || rival.is_some());
                self.quantum_end.set(scheduler.universe.now() + QUANTUM_NANOS);
                return Some(current);
            }
            _ => (SwitchCause::Expiry, rival.unwrap_or(current)),
        };
        self.begin_quantum(scheduler);
        if !self.is_active() || cause != SwitchCause::Block && rival.is_none() {
            return Some(default);
        } else if matches!(cause, SwitchCause::Yield | SwitchCause::Expiry) {
            self.leave_gap(Gap::ForcedSwitch);
        }
        Some(scheduler.universe.threads.get(self.decide(scheduler, current, cause, default.id, (None, true))))
    }

    #[inline(always)]
    fn decide(
        &self,
        scheduler: &Scheduler,
        thread: &JavaThread,
        cause: SwitchCause,
        default: ThreadId,
        (variable, matters): (Option<Variable>, bool),
    ) -> ThreadId {
        let number =
            scheduler.scheduling(thread).points.replace(scheduler.scheduling(thread).points.get().wrapping_add(1));
        if scheduler.turns().have_begun() {
            return default;
        }
        let alternatives = &|test: Test| scheduler.find_alternative(thread.id, cause, default, test);
        let point = ChoicePoint { thread: thread.id, number, cause, default, variable, matters, alternatives };
        self.execution.borrow_mut().choose(&point)
    }

    fn begin_quantum(&self, scheduler: &Scheduler) {
        self.quantum_end.set(if self.is_active() { scheduler.universe.now() + QUANTUM_NANOS } else { u64::MAX });
        self.spin.end();
    }
}

impl<'a> Current<'a> {
    /// A switch point that only a run with a schedule has. A safepoint.
    #[inline]
    pub fn choice_point(&self) {
        if let Some(steering) = self.controlled_run() {
            self.reach(steering, None, false);
        }
    }

    /// In a run with a schedule, the switch point before a lock, which gives the object anew.
    ///
    /// It is a safepoint, unlike those inside the protocol. Otherwise a thread that was preempted here would have to
    /// take the lock before another could revoke a bias or collect.
    #[inline]
    pub fn locking_switch_point(&self, object: Oop) -> Oop {
        let Some(steering) =
            self.controlled_run().filter(|it| it.is_active() && !self.scheduler.switches_at_every_probe())
        else {
            return object;
        };
        let object = self.handle(object);
        self.note_polling();
        self.reach(steering, Some(self.header_access(object.get())), false);
        self.scheduling.has_had_header_point.set(true);
        object.get()
    }

    /// The lock is taken, perhaps without an access to the header.
    #[inline]
    pub fn leave_locking_switch_point(&self) {
        self.scheduling.has_had_header_point.set(false);
    }

    /// In a run with a schedule, the switch point before the clock is read. Two readings show who came first.
    pub fn clock_switch_point(&self) {
        if let Some(steering) = self.controlled_run() {
            self.assume(Assumption::VirtualClock);
            self.reach(steering, Some(Access::to_clock(self.universe.well_known.thread)), false);
            steering.time_noticed();
        }
    }

    /// The run depends on something that no schedule varies.
    #[inline]
    pub fn assume(&self, assumption: Assumption) {
        if let Some(steering) = self.scheduler.controlled_run() {
            steering.execution.borrow_mut().assumptions.insert(assumption);
        }
    }

    pub fn header_access(&self, object: Oop) -> Access {
        Access::to_header(self.memory().klass_id(object), object)
    }

    /// Like `switch_point`, before the thread reads or writes `object`'s header.
    #[inline]
    pub fn header_switch_point(&self, object: Oop) {
        match self.controlled_run() {
            Some(_) if self.scheduling.has_had_header_point.take() => {}
            Some(steering) => self.reach(steering, Some(self.header_access(object)), true),
            None => self.switch_point(),
        }
    }

    /// In a run with a schedule, the switch point before an access by Java code. A safepoint.
    #[inline]
    pub fn access_switch_point(&self, access: Access) {
        if let Some(steering) = self.controlled_run() {
            self.reach(steering, Some(access), false);
        }
    }

    /// Java code has changed a variable, so it is not spinning.
    #[inline]
    pub fn note_write(&self) {
        self.controlled_run().inspect(|steering| steering.spin.end());
    }

    /// For an access that is part of a larger step, whose switch point has been.
    #[inline]
    pub fn note_access(&self, access: Access) {
        if let Some(steering) = self.controlled_run().filter(|steering| steering.is_active()) {
            steering.note(&self.scheduler, self.java_thread, access);
        }
    }

    /// Further tries of a spin would only multiply the schedules: each is as good as the first.
    pub fn spin_tries(&self, tries: u32) -> u32 {
        if self.scheduler.controlled_run().is_some() { 1 } else { tries }
    }

    /// Background threads are left to the seed.
    #[inline(always)]
    pub(super) fn controlled_run(&self) -> Option<&ControlledRun> {
        self.scheduler.controlled_run().filter(|_| !self.scheduling.is_background.get())
    }

    #[inline(never)]
    pub(super) fn reach(&self, steering: &ControlledRun, access: Option<Access>, between_safepoints: bool) {
        if self.scheduler.turns().is_due() {
            return self.switch(SwitchReason::Preempted, between_safepoints);
        } else if !steering.is_active() {
            return;
        }
        let is_contended = access.is_none_or(|access| steering.note(&self.scheduler, self.java_thread, access));
        self.scheduler.state.work.update(|work| work + 1);
        if !between_safepoints && self.scheduler.state.safepoint.get().is_some_and(|it| it != self.id) {
            // It was let run only to get here, and who goes first after the safepoint is a choice of its own.
            return self.switch(SwitchReason::Preempted, false);
        }
        let touched = (access.map(|access| access.variable), is_contended);
        let next = steering.decide(&self.scheduler, self.java_thread, SwitchCause::Step, self.id, touched);
        if next != self.id {
            steering.chosen.set(Some(next));
            self.switch(SwitchReason::Preempted, between_safepoints);
        }
    }
}
