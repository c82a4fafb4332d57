//! Puts a VM back so that it can run its program again, at a cost that depends on what the last run changed.
//!
//! Classes that the VM loaded by itself stay, since that runs no Java code, and so does code that was compiled for a forced tier. A
//! [`Checkpoint`] saves the rest. A run from one must do exactly what a run from scratch does.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use hotglass_search::Execution;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::settings::Tier;

use super::binding::Binding;
use super::thread::Thread;
use super::vm::Vm;
use crate::heap::{HeapImage, permanent};
use crate::jit::CodeImage;
use crate::jvmti::Jvmti;
use crate::locks::Locks;
use crate::memory::{Address, Snapshot};
use crate::natives::NativesImage;
use crate::oops::{MetaspaceImage, Oop, StringTable};
use crate::scheduler::{ControlledRun, SchedulerState};
use crate::threads::{JavaResult, JavaThread, Threads, offsets};
use crate::universe::{Clock, Universe};

/// The VM with `main` either about to boot, or about to start its first thread. Up to there, every schedule is the same.
///
/// It needs no coroutine: `main`'s frames are all in the VM's memory, and any other threads are the VM's own, at rest.
pub struct Checkpoint {
    memory: Snapshot,
    metaspace: MetaspaceImage,
    interned: StringTable,
    out_of_memory_error: Option<Oop>,
    threads: Threads,
    nanos: u64,
    scheduler: SchedulerState,
    locks: Locks,
    heap: HeapImage,
    collections: u32,
    /// `None` if the code is kept from run to run.
    code: Option<CodeImage>,
    natives: NativesImage,
}

/// What a search returns to.
#[derive(Default)]
pub struct Checkpoints {
    /// Before anything has run.
    pristine: Option<Checkpoint>,
    first_thread: RefCell<Option<Checkpoint>>,
    is_wanted: Cell<bool>,
}

impl Thread<'_> {
    /// `main` may be about to start its first thread. Takes a checkpoint if one is wanted, and can hold the VM as it is.
    pub fn offer_checkpoint(self) {
        let vm = self.vm;
        let is_in_main = || {
            self.stack.upcalls.borrow().len() == 1 && vm.frames(&self).last().is_some_and(|it| it.method.name == "main")
        };
        let has_had_choice = self.scheduler.controlled_run().is_none_or(ControlledRun::is_active);
        if vm.checkpoints.is_wanted.replace(false)
            && !has_had_choice
            && is_in_main()
            && vm.natives.can_be_saved()
            && !vm.has_unusable_code()
            && vm.journal.findings.borrow().is_empty()
            && let Some(scheduler) = self.scheduler.save()
        {
            vm.checkpoints.pristine.as_ref().inspect(|pristine| pristine.memory.set_aside());
            let stack = self.registers().sp()..self.stack.range.end;
            vm.checkpoints.first_thread.replace(Some(vm.save(scheduler, stack, vm.settings.tier.is_none())));
        }
    }

    /// Makes the native call at which the checkpoint was taken, and runs `main` to its end.
    fn resume_main(self) -> JavaResult<()> {
        let frame = self.top_frame();
        let result = self.run(self.call_native(frame.method, frame.fp));
        self.stack.upcalls.borrow_mut().clear();
        self.registers().set_frame(Address::NULL, Address::NULL, Address::NULL);
        result.map(drop)
    }
}

impl Vm {
    /// Leaves the VM with `main` ready to run, in `tier` and as `execution` chooses. The first call must come before
    /// anything has run.
    pub fn reset(&mut self, tier: Option<Tier>, execution: Execution) {
        let Checkpoints { pristine, first_thread, .. } = std::mem::take(&mut self.checkpoints);
        let pristine = pristine.unwrap_or_else(|| {
            let scheduler = SchedulerState::new(self.settings.seed, &self.flags, None);
            self.save(scheduler, Address::NULL..Address::NULL, false)
        });
        let first_thread = first_thread.into_inner();
        let has_stale_links = |checkpoint: &Checkpoint| {
            tier.is_some_and(|tier| tier != Tier::Interpreter)
                && self.metaspace.has_dynamic_links_since(&checkpoint.metaspace)
        };
        let keeps_code = tier == self.settings.tier
            && !self.has_unusable_code()
            && !has_stale_links(first_thread.as_ref().unwrap_or(&pristine));
        let is_leaving_checkpoint = first_thread.is_some() && !keeps_code;
        // The checkpoint's frames may be in the code that goes.
        let first_thread = first_thread.filter(|_| keeps_code);
        if !keeps_code || first_thread.is_none() && self.has_tiered_up() {
            self.compilers.drop_all_code(&mut self.universe);
        }
        self.universe.settings.tier = tier;

        match &first_thread {
            Some(checkpoint) => {
                self.restore(checkpoint, false);
                self.scheduler_state = checkpoint.scheduler.resumed(ThreadId(0), |current| {
                    let thread = Thread::of(current);
                    thread.finish(thread.resume_main());
                });
                self.scheduler_state.control_with(execution);
            }
            None => {
                self.restore(&pristine, is_leaving_checkpoint);
                let controlled = Some(ControlledRun::new(execution));
                self.scheduler_state = SchedulerState::new(self.settings.seed, &self.flags, controlled);
                self.start_main();
            }
        }
        let is_wanted = Cell::new(first_thread.is_none());
        self.checkpoints =
            Checkpoints { pristine: Some(pristine), first_thread: RefCell::new(first_thread), is_wanted };
    }

    /// Whether the next run would begin where `main` starts its first thread.
    pub fn has_checkpoint(&self) -> bool {
        self.checkpoints.first_thread.borrow().is_some()
    }

    /// Whether the compilers have been at work, in a run that is not forced into one tier.
    pub fn has_tiered_up(&self) -> bool {
        self.settings.tier.is_none() && self.compilers.has_had_requests.get()
    }

    /// Whether there is code that another run could not go on with.
    fn has_unusable_code(&self) -> bool {
        // An agent is told of each compilation, so each run must have its own.
        self.jvmti.has_agents() || self.settings.tier.is_some() && self.compilers.has_retired_code.get()
    }

    fn save(&self, scheduler: SchedulerState, stack: Range<Address>, saves_code: bool) -> Checkpoint {
        let heap = self.heap.save();
        let record = |thread: &JavaThread| thread.carrier.address..thread.carrier.address.offset(offsets::END);
        let mut ranges = vec![stack, self.locks.used_memory()];
        ranges.extend(self.threads.live().into_iter().map(record).chain(heap.memory.iter().cloned()));
        ranges.extend([self.metaspace.statics(), self.natives.used_memory()]);
        ranges.extend(permanent::memory_in_use(&self.memory));
        if saves_code {
            ranges.push(self.metaspace.method_records());
            ranges.extend(self.compilers.used_memory(&self.code_cache));
        }
        Checkpoint {
            memory: Snapshot::take(&self.memory, ranges),
            metaspace: self.metaspace.image(saves_code),
            interned: self.interned.clone(),
            out_of_memory_error: self.out_of_memory_error.get(),
            threads: self.threads.clone(),
            nanos: self.now(),
            scheduler,
            locks: self.locks.clone(),
            heap,
            collections: self.heap.collections(),
            code: saves_code.then(|| self.compilers.save(self)),
            natives: self.natives.save(),
        }
    }

    /// All but the scheduler. With `is_from_another`, the last run began at or took another checkpoint.
    fn restore(&mut self, checkpoint: &Checkpoint, is_from_another: bool) {
        // Naming every field makes a new one a compile error here.
        let Self {
            universe,
            journal,
            scheduler_state: _,
            locks,
            heap,
            jvmti,
            compilers,
            lock_sequences,
            natives,
            main: _,
            link_failures,
            initializers,
            uncaught,
            shutdown,
            checkpoints: _,
        } = self;
        let has_moved_far = is_from_another || heap.collections() != checkpoint.collections;
        heap.restore(&checkpoint.heap);
        if let Some(code) = &checkpoint.code {
            compilers.restore(universe, code);
        }
        checkpoint.memory.restore();

        let Universe { settings, flags, memory, metaspace, interned, .. } = &*universe;
        let is_biasable = universe.uses_bias && flags.biased_locking_startup_delay == 0;
        metaspace.restore(&checkpoint.metaspace, is_biasable, settings.tier.is_some(), has_moved_far);
        if has_moved_far {
            permanent::forget_clean_cards(memory);
        }
        match has_moved_far {
            true => interned.restore(&checkpoint.interned),
            false => interned.remove_if(|slot| memory.oop_at(slot).is_none()),
        }
        if jvmti.has_agents() {
            *jvmti = Jvmti::new(Binding::agents, settings);
        }
        universe.out_of_memory_error.set(checkpoint.out_of_memory_error);
        universe.threads.clone_from(&checkpoint.threads);
        universe.clock = Clock { running: Cell::new(None), slice_end: Cell::new(checkpoint.nanos) };
        locks.clone_from(&checkpoint.locks);
        natives.restore(&checkpoint.natives);
        link_failures.get_mut().clear();
        (*journal, *lock_sequences, *initializers, *uncaught, *shutdown) = Default::default();
    }
}
