//! A run with a schedule. No seed is drawn on: a thread runs until it cannot, and a schedule can overrule that at
//! every switch point. Each thread numbers its own points, so a choice keeps its meaning when others are taken out.

use std::cell::{Cell, RefCell};

use hotglass_search::{Decision, Execution, Gap, StoreBufferState, Subject, SwitchCause, SwitchPoint, Test};
use hotglass_trace::event::SwitchReason;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::word::Word;

use super::access::{AccessHistory, StoreBuffers};
use super::alternatives::SHORT_STALL_NANOS;
use super::spinning::Spin;
use super::{LONGEST_SLICE, Scheduler};
use crate::oops::Oop;
use crate::recorder::Ending;
use crate::threads::JavaThread;
use crate::universe::NANOS_PER_TICK;

/// A thread that neither blocks nor yields is preempted after this long, so that it cannot keep the others out.
const QUANTUM_NANOS: u64 = 4 * LONGEST_SLICE * NANOS_PER_TICK;

pub struct ControlledRun {
    pub execution: RefCell<Execution>,
    pub leftover: Option<Word>,
    pub is_unfair: bool,
    pub(super) fails_on_race: bool,
    /// There has been a second thread to choose. Before that, nothing is a switch point.
    is_active: Cell<bool>,
    /// The thread that has the processor, background threads aside, and why it last came back to the scheduler.
    current: Cell<(ThreadId, SwitchReason)>,
    /// The thread that the schedule wanted at the current one's last point.
    chosen: Cell<Option<ThreadId>>,
    quantum_end: Cell<u64>,
    pub spin: Spin,
    pub(super) history: AccessHistory,
    pub(super) buffers: StoreBuffers,
    /// In an unfair schedule, a thread has kept a ready one out for a whole quantum.
    has_overstayed: Cell<bool>,
}

/// Where a thread is when it reaches a switch point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    AtSafepoint,
    /// No object may move until it goes on.
    BetweenSafepoints,
    /// The same, in the middle of a lock protocol.
    InsideLock,
}

impl ControlledRun {
    pub fn new(execution: Execution) -> Self {
        Self {
            leftover: execution.schedule().leftover,
            is_unfair: execution.schedule().is_unfair,
            fails_on_race: execution.schedule().fails_on_race,
            execution: RefCell::new(execution),
            is_active: Cell::new(false),
            current: Cell::new((ThreadId(0), SwitchReason::Preempted)),
            chosen: Cell::new(None),
            quantum_end: Cell::new(u64::MAX),
            spin: Spin::default(),
            history: AccessHistory::default(),
            buffers: StoreBuffers::default(),
            has_overstayed: Cell::new(false),
        }
    }

    /// A collection is about to move objects.
    pub fn forget_addresses(&self) {
        self.execution.borrow_mut().touch_everything();
    }

    /// `survivor` says where an object is now, unless it is dead.
    pub fn follow_objects(&self, survivor: &dyn Fn(Oop) -> Option<Oop>) {
        self.history.follow_objects(survivor);
        let order = &mut self.execution.borrow_mut().knowledge.order;
        order.objects_moved(|bits| survivor(Oop::from_bits(bits)?).map(Oop::bits));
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
        self.execution.borrow_mut().taken.stall |= nanos > SHORT_STALL_NANOS;
        self.begin_quantum(scheduler);
    }

    /// The program learns how much time has passed, and so whether a thread has been kept out for long.
    pub(super) fn time_noticed(&self) {
        self.execution.borrow_mut().taken.stall |= self.has_overstayed.get();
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
            _ if current.stretches.get().is_indivisible() => {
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
        let point = SwitchPoint {
            // What a thread has the VM do at a safepoint is part of its own step.
            is_inside_lock: scheduler.is_safepoint_pending(),
            alternatives: &|test: Test| scheduler.find_alternative(current.id, cause, default.id, test),
            ..scheduler.next_point(current, cause, default.id)
        };
        Some(scheduler.universe.threads.get(self.decide(scheduler, &point).next))
    }

    #[inline(always)]
    pub(super) fn decide(&self, scheduler: &Scheduler, point: &SwitchPoint) -> Decision {
        if scheduler.turns().have_begun() {
            return point.default.into();
        }
        let mut execution = self.execution.borrow_mut();
        if execution.is_deep_enough() {
            scheduler.recorder.end(Ending::Stopped(String::new()));
            scheduler.universe.shorten_slice(0);
        }
        execution.choose(point)
    }

    /// The running thread is about to switch, and the schedule wants `next`.
    pub(super) fn hand_over_to(&self, next: ThreadId) {
        self.chosen.set(Some(next));
    }

    fn begin_quantum(&self, scheduler: &Scheduler) {
        self.quantum_end.set(if self.is_active() { scheduler.universe.now() + QUANTUM_NANOS } else { u64::MAX });
        self.spin.end();
    }
}

impl Scheduler<'_> {
    /// Numbers the next switch point of `thread`. It has no alternatives yet.
    #[inline(always)]
    pub(super) fn next_point(
        &self,
        thread: &JavaThread,
        cause: SwitchCause,
        default: ThreadId,
    ) -> SwitchPoint<'static> {
        let points = &self.scheduling(thread).points;
        SwitchPoint {
            thread: thread.id,
            number: points.replace(points.get().wrapping_add(1)),
            cause,
            default,
            subject: Subject::Unknown,
            is_inside_lock: false,
            buffer: StoreBufferState::default(),
            alternatives: &|_| None,
        }
    }
}
