//! Every thread is a coroutine on one OS thread, and this module makes every choice between them.
//!
//! Time is virtual. Running code spends ticks from a budget in r14, at its polls and at each shared access inside the
//! VM's protocols, and is preempted when the budget is gone. The seed decides the budgets and who runs next.
//! A run with a schedule leaves that to `steering` instead, and `turns` overrule both.

mod alternatives;
mod copies;
mod deadlock;
mod driver;
mod gang;
mod parking;
mod safepoint;
mod sharing;
mod spinning;
mod steering;
mod turns;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;

use hotglass_search::Execution;
use hotglass_trace::event::{EventKind, Register, SwitchReason};
use hotglass_trace::ids::ThreadId;
use oorandom::Rand32;

pub use self::copies::Span;
pub use self::driver::{NATIVE_STACK_SIZE, NativeStacks, run};
pub use self::gang::Gang;
pub use self::parking::{Blocker, Permit};
pub use self::sharing::Access;
pub use self::steering::Steering;
use self::turns::Turns;
use crate::flags::Flags;
use crate::runtime::thread::ThreadKind;
use crate::runtime::{Thread, ThreadControl, Vm};

/// The register that holds the ticks left in a time slice.
pub const TICKS: Register = Register::R14;
pub const NANOS_PER_MILLI: u64 = 1_000_000;
const NANOS_PER_TICK: u64 = 20;
/// About 13 GB a second, which is what one core can copy or clear.
const BYTES_PER_TICK: u64 = 256;
/// A thread with no rival still comes back this often, so that the host can stop the run.
const LONGEST_SLICE: u64 = 1 << 16;
/// A yield is expensive, as it is for real. That also keeps loops that poll with it short.
const NANOS_PER_YIELD: u64 = 10_000;

type ThreadBody = Box<dyn FnOnce(Thread<'_>)>;

pub struct Scheduler {
    random: RefCell<Rand32>,
    /// A contested slice lasts about two to the power of a number in this range, in ticks.
    slice_exponents: std::ops::Range<u32>,
    /// Threads that could run, the running one aside.
    ready: RefCell<Vec<ThreadId>>,
    timers: RefCell<BTreeSet<(u64, ThreadId)>>,
    running: Cell<Option<ThreadId>>,
    /// When the running thread's budget will be gone; between slices, the time.
    slice_end: Cell<u64>,
    /// The thread for which the others are being stopped.
    safepoint: Cell<Option<ThreadId>>,
    unstarted: RefCell<Vec<(ThreadId, ThreadBody)>>,
    vm_thread: OnceCell<Gang>,
    steering: Option<Steering>,
    turns: Turns,
    /// The ticks spent in slices that have ended, and the steered switch points passed.
    pub work: Cell<u64>,
}

/// The scheduler's part of a thread.
#[derive(Default)]
pub struct Scheduling {
    parked: Cell<Option<parking::Parked>>,
    permits: [Cell<bool>; 2],
    /// Switched out inside a protocol, perhaps with references in registers or Rust variables.
    between_safepoints: Cell<bool>,
    /// It belongs to a gang, and so runs while the world is stopped.
    works_at_safepoints: Cell<bool>,
    /// A schedule has no say over it: it runs as soon as it can, as if on a processor of its own.
    is_background: Cell<bool>,
    parent: Cell<ThreadId>,
    /// It has yielded, though it might get further if it ran on.
    yields_by_choice: Cell<bool>,
    /// The switch point before its next access to a header has been, at the start of the lock.
    has_had_header_point: Cell<bool>,
    /// With a schedule: how many switch points it has passed, and how often it was woken before its time.
    points: Cell<u32>,
    early_wakes: Cell<u8>,
}

impl Scheduling {
    pub fn run_in_background(&self) {
        self.is_background.set(true);
    }
}

/// Why a coroutine comes back to the scheduler.
pub enum Suspension {
    Switch(SwitchReason),
    /// Only to have the outbox emptied: the thread carries on in the same slice.
    Flush,
}

impl Scheduler {
    pub fn new(seed: u64, flags: &Flags, steering: Option<Steering>, nanos: u64) -> Self {
        Self {
            random: RefCell::new(Rand32::new(seed)),
            slice_exponents: if flags.stress_thread_switches { 0..4 } else { 5..15 },
            ready: RefCell::default(),
            timers: RefCell::default(),
            running: Cell::default(),
            slice_end: Cell::new(nanos),
            safepoint: Cell::default(),
            unstarted: RefCell::default(),
            vm_thread: OnceCell::new(),
            steering,
            turns: Turns::default(),
            work: Cell::default(),
        }
    }

    /// From here on, `execution` chooses between threads in place of the seed.
    pub fn control_with(&mut self, execution: Execution) {
        self.steering = Some(Steering::new(execution));
    }

    pub fn take_execution(&mut self) -> Option<Execution> {
        self.steering.take().map(|steering| steering.execution.into_inner())
    }

    fn draw(&self, range: std::ops::Range<u32>) -> u32 {
        self.random.borrow_mut().rand_range(range)
    }

    fn contested_slice(&self, thread: &ThreadControl) -> u64 {
        if (self.steering.is_some() || self.turns.have_begun()) && !thread.scheduling.works_at_safepoints.get() {
            return LONGEST_SLICE;
        }
        let longest = 2 << self.draw(self.slice_exponents.clone());
        self.draw(longest / 2 - 1..longest).into()
    }
}

impl Vm {
    /// Nanoseconds since the VM started.
    pub fn now(&self) -> u64 {
        let ticks_left =
            self.scheduler.running.get().map_or(0, |id| self.threads.get(id).registers(&self.memory).get(TICKS) as i64);
        self.scheduler.slice_end.get().wrapping_add_signed(-ticks_left * NANOS_PER_TICK as i64)
    }

    /// `None` unless the run has a schedule.
    #[inline(always)]
    pub fn steering(&self) -> Option<&Steering> {
        self.scheduler.steering.as_ref()
    }

    /// For code that has no [`Thread`] at hand.
    pub fn running_thread(&self) -> &ThreadControl {
        self.threads.get(self.scheduler.running.get().expect("a thread is running"))
    }

    /// Gives a new thread its work. The VM's own threads start parked, and run when there is something to do.
    pub fn spawn(&self, thread: &ThreadControl, parent: ThreadId, body: impl FnOnce(Thread<'_>) + 'static) {
        self.scheduler.unstarted.borrow_mut().push((thread.id, Box::new(body)));
        thread.scheduling.parent.set(parent);
        if let Some(steering) =
            self.steering().filter(|_| thread.id != parent && !thread.scheduling.is_background.get())
        {
            steering.activate(self);
        }
        let system = thread.kind == ThreadKind::System;
        self.emit(parent, system, || EventKind::ThreadStarted { started: thread.id });
        if system {
            self.start_idle(thread);
        } else {
            self.make_ready(thread);
        }
    }

    fn make_ready(&self, thread: &ThreadControl) {
        self.scheduler.ready.borrow_mut().push(thread.id);
        self.contest_slice(thread);
    }

    /// `rival` has become able to run.
    fn contest_slice(&self, rival: &ThreadControl) {
        if self.steering().is_none() {
            self.shorten_slice(self.scheduler.contested_slice(rival));
        } else if rival.scheduling.is_background.get() {
            self.shorten_slice(0);
        }
    }

    /// The first thread that is ready, is not held at a safepoint, and passes the test.
    #[inline]
    fn find_runnable(&self, mut test: impl FnMut(&ThreadControl) -> bool) -> Option<&ThreadControl> {
        let ready = self.scheduler.ready.borrow();
        ready.iter().map(|&id| self.threads.get(id)).find(|thread| self.may_run(thread) && test(thread))
    }

    fn shorten_slice(&self, ticks: u64) {
        let Some(running) = self.scheduler.running.get() else { return };
        if (ticks as i64) < self.threads.get(running).registers(&self.memory).get(TICKS) as i64 {
            self.begin_slice(running, ticks);
        }
    }

    fn begin_slice(&self, thread: ThreadId, ticks: u64) {
        self.scheduler.slice_end.set(self.now() + ticks * NANOS_PER_TICK);
        self.scheduler.running.set(Some(thread));
        self.threads.get(thread).registers(&self.memory).set(TICKS, ticks);
    }
}

impl Thread<'_> {
    /// A point in Java code where the thread can be preempted. It is a safepoint: objects may move.
    #[inline(always)]
    pub fn poll(self) {
        if self.spend_tick() {
            self.preempt();
        }
    }

    pub fn preempt(self) {
        self.switch(SwitchReason::Preempted, false);
    }

    /// A point inside one of the VM's protocols where the thread can be preempted. No object moves meanwhile.
    #[inline]
    pub fn switch_point(self) {
        if let Some(steering) = self.steering() {
            self.reach(steering, None, true);
        } else if self.spend_tick() {
            self.switch(SwitchReason::Preempted, true);
        }
    }

    /// A point in the VM's own work where the thread can be preempted, and objects may move.
    pub fn safepoint_poll(self) {
        match self.steering() {
            Some(steering) => self.reach(steering, None, false),
            None => self.poll(),
        }
    }

    /// Is busy for so many ticks, with work that is only modelled. A safepoint.
    pub fn work(self, mut ticks: u64) {
        self.safepoint_poll();
        while let budget = (self.registers().get(TICKS) as i64).max(0) as u64
            && budget < ticks
        {
            ticks -= budget + 1;
            self.registers().set(TICKS, -1i64 as u64);
            self.preempt();
        }
        self.registers().set(TICKS, self.registers().get(TICKS).wrapping_sub(ticks));
    }

    /// Charges the thread for reading or writing so many bytes in one go. It is preempted at its next poll, if at all.
    #[inline]
    pub fn spend_on_bytes(self, bytes: u64) {
        self.registers().set(TICKS, self.registers().get(TICKS).wrapping_sub(bytes / BYTES_PER_TICK));
    }

    /// Lets another thread finish a step of a protocol that this one is waiting for. No object moves meanwhile.
    pub fn spin_yield(self) {
        self.switch(SwitchReason::Yielded, true);
    }

    #[inline(always)]
    fn spend_tick(self) -> bool {
        let ticks = self.registers().get(TICKS).wrapping_sub(1);
        self.registers().set(TICKS, ticks);
        (ticks as i64) < 0
    }

    #[inline(never)]
    fn switch(self, reason: SwitchReason, between_safepoints: bool) {
        self.control.scheduling.between_safepoints.set(between_safepoints);
        self.yielder.suspend(Suspension::Switch(reason));
    }
}
