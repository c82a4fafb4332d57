//! `java.lang.ref`: telling references from other objects, clearing them, and handing them to their queues.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use hotglass_trace::event::ParkReason;
use hotglass_trace::ids::ThreadId;

use crate::memory::Address;
use crate::oops::{Klass, KlassId, Metaspace, Oop};
use crate::scheduler::{Blocker, Current};

#[derive(Clone)]
pub struct ReferenceClasses {
    reference: KlassId,
    soft: KlassId,
    referent_offset: u64,
    pub queue_offset: u64,
}

/// Cleared references on their way to a `ReferenceQueue`.
#[derive(Clone, Default)]
pub struct PendingReferences {
    pub references: RefCell<VecDeque<Oop>>,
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

impl PendingReferences {
    pub fn wake_handler(&self, thread: &Current) {
        if !self.references.borrow().is_empty()
            && let Some(handler) = self.idle_handler.take()
        {
            thread.wake(thread.universe.threads.get(handler));
        }
    }

    /// What the Reference Handler thread calls. A safepoint.
    pub fn await_next(&self, thread: &Current) -> Oop {
        loop {
            if let Some(reference) = self.references.borrow_mut().pop_front() {
                return reference;
            }
            self.idle_handler.set(Some(thread.id));
            thread.park(ParkReason::Idle, Blocker::Vm, None);
        }
    }
}
