//! A run with a schedule. No seed is drawn on: a thread runs until it cannot, and a schedule can overrule that at
//! every switch point. Each thread numbers its own points, so a choice keeps its meaning when others are taken out.

use std::cell::{Cell, RefCell};

use hotglass_search::{Assumption, ChoicePoint, Execution, Gap, SwitchCause, Test, Touch, Variable};
use hotglass_trace::event::SwitchReason;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::word::Word;

use super::access::AccessHistory;
use super::alternatives::SHORT_STALL_NANOS;
use super::current::Current;
use super::spinning::Spin;
use super::{LONGEST_SLICE, Scheduler};
use crate::memory::Address;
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
    pub(super) history: AccessHistory,
    /// In an unfair schedule, a thread has kept a ready one out for a whole quantum.
    has_overstayed: Cell<bool>,
}

/// What the next step will touch.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub variable: Variable,
    pub location: Address,
    pub is_write: bool,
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
            history: AccessHistory::default(),
            has_overstayed: Cell::new(false),
        }
    }

    /// Says whether the variable was known to be contended.
    #[inline(always)]
    pub(super) fn note(&self, current: &Current, Footprint { variable, location, is_write }: Footprint) -> bool {
        let (parent, thread_count) = (current.scheduling.parent.get(), current.universe.threads.count() as u32);
        let touch = Touch { variable, location: location.0, is_write, thread: current.id, parent, thread_count };
        self.execution.borrow_mut().contention.note(touch)
    }

    /// A collection is about to move objects.
    pub fn forget_addresses(&self) {
        self.history.forget_addresses();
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
            self.execution.borrow_mut().setup_work = scheduler.state.work.get();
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
            _ if current.indivisible_depth.get() > 0 => {
                self.begin_quantum(scheduler);
                return Some(current);
            }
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
        if let Some(run) = self.controlled_run() {
            self.reach(run, None, false);
        }
    }

    /// In a run with a schedule, the switch point before the clock is read. Two readings show who came first.
    pub fn clock_switch_point(&self) {
        if let Some(run) = self.controlled_run() {
            self.assume(Assumption::VirtualClock);
            // The clock is in no object, so it borrows a class, and an offset that no field of it has.
            let variable = Variable { class: self.universe.well_known.thread.0, offset: 1, is_of_library: false };
            let clock = Footprint { variable, location: Address::NULL, is_write: true };
            self.reach(run, Some(clock), false);
            run.time_noticed();
        }
    }

    /// The run depends on something that no schedule varies.
    #[inline]
    pub fn assume(&self, assumption: Assumption) {
        if let Some(run) = self.scheduler.controlled_run() {
            run.execution.borrow_mut().assumptions.insert(assumption);
        }
    }

    /// Further tries of a spin would only multiply the schedules: each is as good as the first.
    pub fn spin_tries(&self, tries: u32) -> u32 {
        if self.scheduler.controlled_run().is_some() { 1 } else { tries }
    }

    /// Background threads are left to the seed, and an indivisible stretch has no switch points.
    #[inline(always)]
    pub(super) fn controlled_run(&self) -> Option<&ControlledRun> {
        self.scheduler
            .controlled_run()
            .filter(|_| !self.scheduling.is_background.get() && self.indivisible_depth.get() == 0)
    }

    /// Whether anything would come of a report of an access.
    #[inline(always)]
    pub fn reports_accesses(&self) -> bool {
        self.controlled_run().is_some_and(ControlledRun::is_active)
    }

    /// On the JDK's library: every thread that this one could wait for has ended. Its accesses are still reported,
    /// since in another schedule they come before that end.
    #[inline]
    pub(super) fn is_alone(&self) -> bool {
        self.scheduler.state.rivals.get() == 0 && self.universe.jdk_release().is_some()
    }

    #[inline(never)]
    pub(super) fn reach(&self, run: &ControlledRun, footprint: Option<Footprint>, between_safepoints: bool) {
        if self.scheduler.turns().is_due() {
            return self.switch(SwitchReason::Preempted, between_safepoints);
        } else if !run.is_active() {
            return;
        }
        let is_contended = footprint.is_none_or(|footprint| run.note(self, footprint));
        self.scheduler.state.work.update(|work| work + 1);
        if !between_safepoints && self.scheduler.state.safepoint.get().is_some_and(|it| it != self.id) {
            // It was let run only to get here, and who goes first after the safepoint is a choice of its own.
            return self.switch(SwitchReason::Preempted, false);
        }
        let touched = (footprint.map(|footprint| footprint.variable), is_contended);
        let next = run.decide(&self.scheduler, self.java_thread, SwitchCause::Step, self.id, touched);
        if next != self.id {
            run.chosen.set(Some(next));
            self.switch(SwitchReason::Preempted, between_safepoints);
        }
    }
}
