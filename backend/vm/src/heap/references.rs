//! `java.lang.ref`: telling references from other objects, clearing them, and handing them to their queues.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use hotglass_trace::event::{EventKind, ParkReason};
use hotglass_trace::ids::ThreadId;

use crate::memory::Address;
use crate::oops::{Klass, KlassId, Metaspace, Oop};
use crate::runtime::{Thread, Vm};
use crate::scheduler::Blocker;

pub struct ReferenceClasses {
    reference: KlassId,
    soft: KlassId,
    referent_offset: u64,
    queue_offset: u64,
}

/// Cleared references on their way to a `ReferenceQueue`.
#[derive(Default)]
pub struct PendingReferences {
    pub(super) references: RefCell<VecDeque<Oop>>,
    /// The library's Reference Handler thread, while it waits for one.
    idle_handler: Cell<Option<ThreadId>>,
}

impl ReferenceClasses {
    pub fn load(metaspace: &Metaspace) -> Self {
        let reference = metaspace.library_klass("java/lang/ref/Reference");
        Self {
            reference: reference.id,
            soft: metaspace.library_klass("java/lang/ref/SoftReference").id,
            referent_offset: metaspace.library_field(reference, "referent"),
            queue_offset: metaspace.library_field(reference, "queue"),
        }
    }

    /// The slot that does not keep its object alive, if `object` is a `Reference`.
    #[inline(always)]
    pub fn weak_slot(&self, object: Oop, klass: &Klass) -> Option<Address> {
        (klass.lineage.get(1) == Some(&self.reference)).then(|| self.referent_slot(object))
    }

    pub fn referent_slot(&self, reference: Oop) -> Address {
        reference.field(self.referent_offset)
    }

    pub fn is_soft(&self, klass: &Klass) -> bool {
        klass.lineage.get(2) == Some(&self.soft)
    }
}

impl Vm {
    pub(super) fn referent(&self, reference: Oop) -> Option<Oop> {
        self.memory.oop_at(self.collector().references.referent_slot(reference))
    }
}

impl Thread<'_> {
    /// For a reference whose referent is dead.
    pub(super) fn clear_reference(self, reference: Oop) {
        let (vm, classes) = (self.vm, &self.vm.collector().references);
        self.record_in_heap(reference, |object| EventKind::ReferenceCleared {
            object,
            referent: vm.referent(reference).and_then(|referent| vm.object_id(referent)),
        });
        vm.memory.write(classes.referent_slot(reference), 0u64);
        if vm.memory.oop_at(reference.field(classes.queue_offset)).is_some() {
            vm.heap.pending.references.borrow_mut().push_back(reference);
        }
    }

    pub(super) fn wake_reference_handler(self) {
        let pending = &self.vm.heap.pending;
        if !pending.references.borrow().is_empty()
            && let Some(handler) = pending.idle_handler.take()
        {
            self.wake(self.vm.threads.get(handler));
        }
    }

    /// What the Reference Handler thread calls. A safepoint.
    pub fn await_pending_reference(self) -> Oop {
        let pending = &self.vm.heap.pending;
        loop {
            if let Some(reference) = pending.references.borrow_mut().pop_front() {
                return reference;
            }
            pending.idle_handler.set(Some(self.control.id));
            self.park(ParkReason::Idle, Blocker::Vm, None);
        }
    }
}
