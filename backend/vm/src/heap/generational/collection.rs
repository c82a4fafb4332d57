//! Choosing a collection, and what the VM thread does before and after each.

use std::cell::Cell;

use hotglass_search::Assumption;
use hotglass_trace::defect::Defect;
use hotglass_trace::event::{Collection, CollectionCause, EventKind, TrackingCause};
use hotglass_trace::heap::AgeTable;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::jvmti::JvmtiEvent;
use hotglass_trace::record::{Finding, FindingKind};

use super::young::Worker;
use crate::heap::generational::Gc;
use crate::heap::references::ReferenceClasses;
use crate::recorder::Ending;
use crate::scheduler::Gang;

/// The collector's threads, and what it keeps from one collection to the next.
#[derive(Clone)]
pub struct Collector {
    pub(super) gang: Gang,
    /// One for each thread of the gang.
    pub(super) workers: Vec<Worker>,
    /// The VM thread's, for serial reference processing. Its promotion list is the old space's own.
    pub(super) serial: Worker,
    pub(super) references: ReferenceClasses,
    pub(super) count: Cell<u32>,
    /// How many bytes the next young collection is expected to promote.
    pub(super) expected_promotion: Cell<u64>,
    /// How much of the old generation was in use when it was last collected.
    old_live: Cell<u64>,
    /// An invariant was broken, so the program cannot go on.
    broken: Cell<bool>,
}

impl<'a> Gc<'a> {
    #[inline]
    pub(super) fn collector(self) -> &'a Collector {
        self.heap.collector.get().expect("a collection has begun")
    }

    /// `System.gc`.
    pub fn collect_explicitly(self) {
        let flags = &self.universe.flags;
        let collection = if flags.explicit_gc_invokes_concurrent { Collection::Old } else { Collection::Full };
        if !flags.disable_explicit_gc {
            self.thread.choice_point();
            self.thread.at_safepoint(|| self.collect(collection, CollectionCause::SystemGc));
        }
    }

    /// Has the VM thread collect, and waits for it. The caller has stopped the world.
    pub(super) fn collect(self, collection: Collection, cause: CollectionCause) {
        let requester = self.thread.id;
        self.heap.collector.get_or_init(|| self.start_collector());
        self.thread.assume(Assumption::CollectionTiming);
        self.heap.runtime.objects_will_move(self.thread);
        self.run_in(self.thread.vm_thread(), move |gc, _| {
            gc.heap.runtime.post(gc.thread, JvmtiEvent::GarbageCollectionStart);
            gc.serve_request(collection, cause, requester);
            gc.heap.runtime.post(gc.thread, JvmtiEvent::GarbageCollectionFinish);
        });
    }

    fn start_collector(self) -> Collector {
        let vm_thread = self.thread.vm_thread();
        let gang = Gang::start(
            self.thread,
            (0..self.universe.flags.parallel_gc_threads).map(|number| format!("GC Thread#{number}")),
        );
        Collector {
            workers: gang.threads().iter().map(|&thread| Worker::new(thread)).collect(),
            serial: Worker::new(vm_thread.threads()[0]),
            gang,
            references: ReferenceClasses::load(self.metaspace()),
            count: Cell::new(0),
            expected_promotion: Cell::new(0),
            old_live: Cell::new(0),
            broken: Cell::new(false),
        }
    }

    /// One request can take two collections. The old generation is swept only after a young collection.
    fn serve_request(self, wanted: Collection, cause: CollectionCause, requester: ThreadId) {
        let run = |collection, cause| self.run_collection(collection, cause, requester);
        if wanted == Collection::Full {
            run(Collection::Full, cause);
        } else if !self.can_scavenge() {
            run(Collection::Full, CollectionCause::OldGenerationFull);
        } else if !run(Collection::Young, cause) {
            run(Collection::Full, CollectionCause::PromotionFailure);
        } else if wanted == Collection::Old {
            run(Collection::Old, cause);
        } else if self.should_sweep() {
            run(Collection::Old, CollectionCause::Occupancy);
        }
    }

    /// False after a promotion failure.
    fn run_collection(self, collection: Collection, cause: CollectionCause, requester: ThreadId) -> bool {
        let collector = self.collector();
        let before = (self.universe.flags.verify_before_gc || self.universe.flags.verify_after_gc)
            .then(|| self.verify_heap("before"));
        let number = collector.count.replace(collector.count.get() + 1);
        self.name_heap_objects();
        self.thread.record(|| EventKind::CollectionStarted {
            number,
            collection,
            cause,
            requester,
            workers: collector.gang.threads().to_vec(),
            usage: Box::new(self.heap.usage()),
        });

        if collection != Collection::Young {
            let codes = self.heap.runtime.pinned_code(self.thread);
            if !codes.is_empty() {
                self.thread.record(|| EventKind::DeferredEventsTraced { codes });
            }
        }

        // CMS's own cycle moves nothing, and has neither prologue nor epilogue.
        let (mut ages, mut succeeded) = (None::<AgeTable>, true);
        if collection == Collection::Old {
            self.mark_and_sweep();
        } else {
            self.prologue();
            self.save_marks();
            if collection == Collection::Young {
                ages = self.scavenge();
                succeeded = ages.is_some();
            } else {
                self.mark_and_compact(cause == CollectionCause::LastDitch);
                collector.expected_promotion.set(collector.expected_promotion.get() / 2);
            }
            self.epilogue();
        }
        if collection != Collection::Young {
            collector.old_live.set(self.heap.old.used());
        }

        self.record_collection_end(number, ages);
        self.halt_if_broken();
        if self.universe.flags.verify_after_gc && Some(self.verify_heap("after")) != before {
            self.broken_invariant("the collection changed the reachable objects, their hashes or their locks".into());
            self.halt_if_broken();
        }
        if !self.heap.pending.references.borrow().is_empty() {
            self.heap.pending.wake_handler(self.thread);
            self.heap.runtime.references_are_pending(self.thread);
        }
        if collection != Collection::Young {
            self.heap.runtime.purge_code(self.thread);
        }
        self.thread.flush_if_full();
        succeeded
    }

    fn prologue(self) {
        if !matches!(self.universe.settings.defect, Some(Defect::Jdk8155257 | Defect::NoPromotionTracking)) {
            self.set_tracking(&self.collector().workers, true, TrackingCause::Prologue);
        }
    }

    pub(super) fn save_marks(self) {
        let collector = self.collector();
        if !collector.serial.promotion.is_tracking() {
            self.set_tracking(std::slice::from_ref(&collector.serial), true, TrackingCause::SaveMarks);
        }
        if self.universe.settings.defect == Some(Defect::Jdk8155257) {
            self.set_tracking(&collector.workers, true, TrackingCause::SaveMarks);
        }
    }

    /// Stopping the workers' tracking looks redundant, but in a full collection no worker has run to do it.
    fn epilogue(self) {
        let collector = self.collector();
        self.set_tracking(std::slice::from_ref(&collector.serial), false, TrackingCause::Epilogue);
        self.set_tracking(&collector.workers, false, TrackingCause::Epilogue);
        collector.workers.iter().chain([&collector.serial]).for_each(|worker| worker.release_memory(&self.heap.old));
    }

    /// Reports the first one. The collection runs to its end, so that a trace shows the damage.
    #[cold]
    pub(super) fn broken_invariant(self, message: String) {
        if !self.collector().broken.replace(true) {
            self.thread
                .recorder
                .report(self.thread.id, Finding { kind: FindingKind::BrokenInvariant, message, cycle: Vec::new() });
        }
    }

    pub(super) fn halt_if_broken(self) {
        if self.collector().broken.get() {
            self.thread.halt(Ending::Exit(1));
        }
    }

    fn can_scavenge(self) -> bool {
        self.heap.empty_survivor().used(self.memory()) == 0
            && self.heap.old.available() >= self.collector().expected_promotion.get()
    }

    /// The second test keeps a generation that is full of live objects from being swept again and again.
    fn should_sweep(self) -> bool {
        let (used, capacity) = (self.heap.old.used(), self.heap.old.capacity());
        100 * used > self.universe.flags.cms_initiating_occupancy_fraction * capacity
            && used > self.collector().old_live.get() + capacity / 64
    }
}
