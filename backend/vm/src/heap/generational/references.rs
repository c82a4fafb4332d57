//! Clearing references whose referents have died, and handing over those whose referents have finalizers.

use hotglass_trace::event::EventKind;

use crate::heap::generational::Gc;
use crate::heap::references::Strength;
use crate::oops::Oop;

impl Gc<'_> {
    pub(super) fn referent(self, reference: Oop) -> Option<Oop> {
        self.memory().oop_at(self.collector().references.referent_slot(reference))
    }

    pub(super) fn strength(self, reference: Oop) -> Strength {
        self.collector().references.strength(self.metaspace().klass_of(reference))
    }

    /// For a reference whose referent is dead.
    pub(super) fn clear_reference(self, reference: Oop) {
        let classes = &self.collector().references;
        self.recorder().record_in_heap(reference, |object| EventKind::ReferenceCleared {
            object,
            referent: self.referent(reference).and_then(|referent| self.thread.recorder.object_id(referent)),
        });
        self.memory().write(classes.referent_slot(reference), 0u64);
        if classes.has_queue(self.memory(), reference) {
            self.heap.pending.references.borrow_mut().push_back(reference);
        }
    }

    /// For a final reference whose referent would be dead. The caller keeps that alive.
    pub(super) fn have_finalized(self, reference: Oop) {
        self.memory().write(self.collector().references.next_slot(reference), reference.bits());
        self.heap.pending.references.borrow_mut().push_back(reference);
    }
}
