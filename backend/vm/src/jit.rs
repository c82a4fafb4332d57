//! The compilers, and all that decides when their code is made, entered, left and freed.
//!
//! - `policy` decides when to compile, from counters and `method_data`; `broker` queues the work and installs the result.
//! - `baseline` and `optimizer` say what to emit. They share `sequences`, `virtual_calls`, `fast_lock` and
//!   `barriers`, over `masm`.
//! - `decisions` keeps what the optimizer did and why, for the trace.
//! - `traps` and `dependencies` notice a failed assumption, `deoptimization` rebuilds the frames, and `life_cycle` gets
//!   the memory back. `osr` moves a frame into compiled code.
//! - `probes` follows a lock sequence as it executes, and `aot` keeps compiled code from one run for the next.
//!
//! A compiler reads only its [`CompileEnv`]: it sees no thread, and cannot wait or record. Code is compiled and installed
//! in one step, so nothing that it assumes can change in between.

mod aot;
mod barriers;
mod baseline;
mod broker;
mod compilation;
mod decisions;
mod deoptimization;
mod dependencies;
mod fast_lock;
mod image;
mod life_cycle;
mod masm;
mod method_data;
mod optimizer;
mod osr;
mod policy;
mod probes;
mod rebuilt_frames;
mod sequences;
mod traps;
mod virtual_calls;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use hotglass_trace::ids::{MethodId, ThreadId};

pub use self::aot::Aot;
use self::broker::Queue;
pub use self::dependencies::PATCH_SIZE;
use self::fast_lock::LockCode;
pub use self::image::CodeImage;
pub use self::probes::{LockProbe, LockSequence};
use crate::code::CodeCache;
use crate::flags::Flags;
use crate::jvmti::{Agents, Jvmti};
use crate::memory::Memory;
use crate::oops::Metaspace;
use crate::scheduler::{Current, Scheduler};
use crate::universe::Universe;

/// Gives the compilers of the VM that a thread runs in.
pub type BindJit = for<'a> fn(&'a Current<'a>) -> Jit<'a>;

/// All that the compilers keep outside the code cache and the methods.
#[derive(Clone)]
pub struct Compilers {
    bind: BindJit,
    pub aot: Rc<Aot>,
    baseline: Queue,
    optimizer: Queue,
    /// How much of the memory for profiles is taken.
    profile_bytes: Cell<u64>,
    /// How many traps `-XX:+DeoptimizeALot` has caused.
    stress_traps: Cell<u64>,
    sweeper: Cell<Option<ThreadId>>,
    /// How many times the sweeper has gone over the stacks.
    traversal: Cell<u32>,
    /// How many sweeps in a row have found all the retired code still in use.
    idle_sweeps: Cell<u32>,
    pub has_had_requests: Cell<bool>,
    pub has_retired_code: Cell<bool>,
    /// Since a [`CodeImage`] was saved or restored.
    changes: Cell<Changes>,
    /// Every method whose tiering any run has changed.
    tiered: Rc<RefCell<BTreeSet<MethodId>>>,
}

/// Each includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Changes {
    #[default]
    None,
    /// The states of nmethods that no method leads to any more.
    RetiredCode,
    /// Some method's code, profile or history.
    Methods,
}

/// What a compiler may know of the VM (HotSpot's ciEnv).
#[derive(Clone, Copy)]
pub struct CompileEnv<'a> {
    flags: &'a Flags,
    memory: &'a Memory,
    metaspace: &'a Metaspace,
    code_cache: &'a CodeCache,
    compilers: &'a Compilers,
    lock_code: LockCode,
    universe: &'a Universe,
    /// Code must report each access that it makes.
    has_schedule: bool,
    /// Code must tell the trace of the program's calls into the library.
    records_calls: bool,
    /// Code must report each barrier that it runs.
    records_barriers: bool,
}

/// The running thread, as it asks for code, enters it or leaves it.
#[derive(Clone, Copy)]
pub struct Jit<'a> {
    universe: &'a Universe,
    thread: &'a Current<'a>,
    compilers: &'a Compilers,
    jvmti: &'a Jvmti,
}

impl Compilers {
    pub fn new(bind: BindJit, aot: Aot) -> Self {
        Self {
            bind,
            aot: Rc::new(aot),
            baseline: Queue::default(),
            optimizer: Queue::default(),
            profile_bytes: Cell::default(),
            stress_traps: Cell::default(),
            sweeper: Cell::default(),
            traversal: Cell::default(),
            idle_sweeps: Cell::default(),
            has_had_requests: Cell::default(),
            has_retired_code: Cell::default(),
            changes: Cell::default(),
            tiered: Rc::default(),
        }
    }

    fn note_tiering_of(&self, method: MethodId) {
        self.note(Changes::Methods);
        self.tiered.borrow_mut().insert(method);
    }

    fn note(&self, change: Changes) {
        self.changes.update(|before| before.max(change));
    }
}

impl<'a> CompileEnv<'a> {
    #[inline(always)]
    pub fn new(scheduler: &Scheduler<'a>, compilers: &'a Compilers) -> Self {
        let universe = scheduler.universe;
        Self {
            flags: &universe.flags,
            memory: &universe.memory,
            metaspace: &universe.metaspace,
            code_cache: &universe.code_cache,
            compilers,
            lock_code: LockCode::of(universe),
            universe,
            has_schedule: scheduler.controlled_run().is_some(),
            records_calls: scheduler.recorder.is_recording(),
            records_barriers: scheduler.recorder.itemizes_heap(),
        }
    }
}

impl<'a> Jit<'a> {
    #[inline(always)]
    pub fn new(thread: &'a Current<'a>, compilers: &'a Compilers, jvmti: &'a Jvmti) -> Self {
        Self { universe: thread.universe, thread, compilers, jvmti }
    }

    #[inline(always)]
    pub fn env(self) -> CompileEnv<'a> {
        CompileEnv::new(&self.thread.scheduler, self.compilers)
    }

    fn agents(self) -> Agents<'a> {
        Agents::new(self.thread, self.jvmti)
    }

    /// Turns `work` into something that the scheduler can give to one of the VM's own threads.
    fn on_another_thread<T, F: Fn(Jit) -> T>(self, work: F) -> impl Fn(&Current) -> T + use<T, F> {
        let bind = self.compilers.bind;
        move |thread| work(bind(thread))
    }

    #[inline(always)]
    fn memory(self) -> &'a Memory {
        &self.universe.memory
    }

    #[inline(always)]
    fn metaspace(self) -> &'a Metaspace {
        &self.universe.metaspace
    }
}
