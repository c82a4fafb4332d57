//! Puts a VM back so that it can run its program again, in a microsecond or two.
//!
//! Loaded classes stay, since loading runs no Java code, and so does code that was compiled for a forced tier. A
//! [`Checkpoint`] also saves what `main` does before it first starts a thread, which is the same in every schedule.

use std::ops::Range;

use hotglass_search::Execution;
use hotglass_trace::settings::Tier;

use super::thread::{ThreadKind, offsets};
use super::{JavaResult, Thread, Transfer, Vm};
use crate::heap::EdenImage;
use crate::jvmti::Jvmti;
use crate::locks::{HashSequence, HeldLocks};
use crate::memory::{Address, map};
use crate::natives::Entropy;
use crate::oops::{MetaspaceImage, Oop};
use crate::scheduler::{Scheduler, Steering};

/// The VM as `main` calls `Thread.start0`. Its Java frames are all in the VM's memory, so no coroutine is needed.
pub struct Checkpoint {
    nanos: u64,
    metaspace: MetaspaceImage,
    eden: EdenImage,
    /// The thread's record and its stack.
    main_memory: [(Address, Vec<u8>); 2],
    main_name: String,
    main_object: Option<Oop>,
    upcalls: Vec<Address>,
    hashes: HashSequence,
    held: HeldLocks,
    out_of_memory_error: Option<Oop>,
    entropy: Entropy,
}

impl Thread<'_> {
    /// Takes a checkpoint, if one is wanted and nothing has happened yet that it cannot hold.
    pub fn offer_checkpoint(self) {
        let (vm, main) = (self.vm, self.control);
        let is_in_main =
            || main.upcalls.borrow().len() == 1 && vm.frames(main).last().is_some_and(|it| it.method.name == "main");
        if !vm.wants_checkpoint.replace(false)
            || vm.threads.count() > 1
            || !is_in_main()
            || !vm.heap.is_all_in_eden()
            || main.scheduling.has_permit()
            || vm.has_compiled_for_this_run()
        {
            return;
        }
        let image = |range: Range<Address>| (range.start, vm.memory.read_bytes(range));
        vm.checkpoint.replace(Some(Checkpoint {
            nanos: vm.now(),
            metaspace: vm.metaspace.image(),
            eden: vm.heap.image(),
            main_memory: [main.address..main.address.offset(offsets::END), self.registers().sp()..main.stack.end]
                .map(image),
            main_name: main.name.borrow().clone(),
            main_object: main.object.get(),
            upcalls: main.upcalls.borrow().clone(),
            hashes: main.hashes.clone(),
            held: main.held.clone(),
            out_of_memory_error: vm.out_of_memory_error.get(),
            entropy: vm.natives.entropy(),
        }));
    }

    /// Makes the native call at which the checkpoint was taken, and runs `main` to its end.
    fn resume_main(self) -> JavaResult<()> {
        let frame = self.top_frame();
        let called = self.call_native(frame.method, frame.fp);
        let result = self.run(called.map_or(Transfer::Throw, |result| self.return_from(frame.fp, result)));
        self.control.upcalls.borrow_mut().clear();
        self.registers().set_frame(Address::NULL, Address::NULL, Address::NULL);
        result.map(drop)
    }
}

impl Vm {
    /// Leaves the VM with `main` ready to run, in `tier` and as `execution` chooses.
    pub fn reset(&mut self, tier: Option<Tier>, execution: Execution) {
        let must_drop_code = tier != self.settings.tier || self.has_compiled_for_this_run();
        // The checkpoint's frames may be in that code, and a collection may have dropped strings that it has interned.
        if tier != self.settings.tier || must_drop_code && tier.is_some() || self.heap.has_collected() {
            self.checkpoint.take();
        }
        if must_drop_code {
            self.drop_all_code();
        }
        self.settings.tier = tier;

        // Naming every field makes a new one a compile error here.
        let Self {
            settings,
            flags,
            rules: _,
            mark_layout: _,
            uses_bias,
            memory,
            metaspace,
            well_known: _,
            heap,
            code_cache: _,
            compilers: _,
            aot: _,
            jvmti,
            shutdown,
            natives,
            monitors,
            lock_checks,
            recent_reads,
            threads,
            scheduler,
            recorder: _,
            interned,
            initializers,
            out_of_memory_error,
            outbox,
            findings,
            ending,
            checkpoint,
            wants_checkpoint,
            main: _,
        } = self;
        let checkpoint = checkpoint.get_mut().as_ref();
        let is_biasable = *uses_bias && flags.biased_locking_startup_delay == 0;
        metaspace.restore(checkpoint.map(|it| &it.metaspace), is_biasable, tier.is_some());
        interned.remove_if(|slot| memory.oop_at(slot).is_none());
        heap.restore(flags, checkpoint.map(|it| &it.eden));
        natives.reset(settings.seed, checkpoint.map(|it| it.entropy));
        *scheduler =
            Scheduler::new(settings.seed, flags, Some(Steering::new(execution)), checkpoint.map_or(0, |it| it.nanos));
        (*monitors, *threads, *shutdown) = Default::default();
        if jvmti.has_agents() {
            *jvmti = Jvmti::new(settings);
        }
        lock_checks.iter().for_each(|checks| checks.forget_addresses());
        recent_reads.clear();
        initializers.get_mut().clear();
        out_of_memory_error.set(checkpoint.and_then(|it| it.out_of_memory_error));
        outbox.get_mut().clear();
        findings.get_mut().clear();
        ending.take();
        wants_checkpoint.set(checkpoint.is_none());
        match &*self.checkpoint.borrow() {
            Some(checkpoint) => self.restore_main(checkpoint),
            None => self.start_main(),
        }
    }

    fn restore_main(&self, checkpoint: &Checkpoint) {
        let main = self.create_thread(checkpoint.main_name.clone(), ThreadKind::User).expect("it is the first thread");
        checkpoint.main_memory.iter().for_each(|(start, bytes)| self.memory.write_bytes(*start, bytes));
        main.object.set(checkpoint.main_object);
        main.upcalls.replace(checkpoint.upcalls.clone());
        main.hashes.copy_from(&checkpoint.hashes);
        main.held.copy_from(&checkpoint.held);
        self.spawn(main, main.id, |thread| thread.finish(thread.resume_main()));
    }

    /// Whether the state of the compiled code depends on how the run went.
    pub fn has_compiled_for_this_run(&self) -> bool {
        match self.settings.tier {
            // An agent is told of each compilation, so each run must have its own.
            _ if self.jvmti.has_agents() => true,
            Some(_) => self.compilers.has_retired_code.get(),
            None => self.compilers.has_had_requests.get(),
        }
    }

    fn drop_all_code(&mut self) {
        let profiles = map::METHOD_DATA.start..map::METHOD_DATA.start + self.compilers.profile_bytes.get();
        self.memory.fill(profiles, 0);
        (self.code_cache, self.compilers) = Default::default();
        self.metaspace.forget_code();
    }
}
