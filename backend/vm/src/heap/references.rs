//! `java.lang.ref`: telling references from other objects, clearing them, and handing them to their queues.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use hotglass_trace::event::ParkReason;
use hotglass_trace::ids::ThreadId;

use crate::memory::{Address, Memory};
use crate::oops::{Klass, KlassId, LoaderId, Metaspace, Oop};
use crate::scheduler::{Blocker, Current};

#[derive(Clone)]
pub struct ReferenceClasses {
    reference: KlassId,
    /// The minimal library lacks some.
    strengths: [(Option<KlassId>, Strength); 3],
    /// The class of the queue that stands for none.
    no_queue: Option<KlassId>,
    referent_offset: u64,
    queue_offset: u64,
    next_offset: u64,
}

/// In the order in which a collection deals with them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Soft,
    Weak,
    /// Its referent has a finalizer, and is kept alive until that has run.
    Final,
    Phantom,
}

/// References on their way to a `ReferenceQueue`.
#[derive(Clone, Default)]
pub struct PendingReferences {
    pub references: RefCell<VecDeque<Oop>>,
    /// The library's Reference Handler thread, while it waits for one.
    idle_handler: Cell<Option<ThreadId>>,
}

impl ReferenceClasses {
    pub fn load(metaspace: &Metaspace) -> Self {
        let reference = metaspace.library_klass("java/lang/ref/Reference");
        let find =
            |name: &str| metaspace.load_by(LoaderId::BOOT, &format!("java/lang/ref/{name}")).ok().map(|it| it.id);
        Self {
            reference: reference.id,
            strengths: [
                (find("SoftReference"), Strength::Soft),
                (find("FinalReference"), Strength::Final),
                (find("PhantomReference"), Strength::Phantom),
            ],
            no_queue: find("ReferenceQueue$Null"),
            referent_offset: metaspace.library_field(reference, "referent"),
            queue_offset: metaspace.library_field(reference, "queue"),
            next_offset: metaspace.library_field(reference, "next"),
        }
    }

    /// The slot of the referent, if `object` is a `Reference`.
    #[inline(always)]
    pub fn weak_slot(&self, object: Oop, klass: &Klass) -> Option<Address> {
        (klass.lineage.get(1) == Some(&self.reference)).then(|| self.referent_slot(object))
    }

    /// Likewise, unless the reference has been dealt with. One that still has a referent then keeps it alive.
    #[inline(always)]
    pub fn active_slot(&self, memory: &Memory, object: Oop, klass: &Klass) -> Option<Address> {
        self.weak_slot(object, klass).filter(|_| memory.oop_at(self.next_slot(object)).is_none())
    }

    pub fn referent_slot(&self, reference: Oop) -> Address {
        reference.field(self.referent_offset)
    }

    pub fn next_slot(&self, reference: Oop) -> Address {
        reference.field(self.next_offset)
    }

    pub fn has_queue(&self, memory: &Memory, reference: Oop) -> bool {
        memory.oop_at(reference.field(self.queue_offset)).is_some_and(|it| Some(memory.klass_id(it)) != self.no_queue)
    }

    pub fn strength(&self, klass: &Klass) -> Strength {
        let is_kind =
            |(kind, _): &&(Option<KlassId>, Strength)| kind.is_some() && *kind == klass.lineage.get(2).copied();
        self.strengths.iter().find(is_kind).map_or(Strength::Weak, |&(_, strength)| strength)
    }
}

impl PendingReferences {
    pub fn wake_handler(&self, thread: &Current) {
        if let Some(handler) = self.idle_handler.take() {
            thread.wake(thread.universe.threads.get(handler));
        }
    }

    /// What the Reference Handler thread calls. A safepoint.
    pub fn await_any(&self, thread: &Current) {
        while self.references.borrow().is_empty() {
            self.idle_handler.set(Some(thread.id));
            thread.park(ParkReason::Idle, Blocker::Vm, None);
        }
    }
}
