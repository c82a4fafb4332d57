//! Clearing references whose referents have died.

use hotglass_trace::event::EventKind;

use crate::heap::generational::Gc;
use crate::oops::Oop;

impl Gc<'_> {
    pub(super) fn referent(self, reference: Oop) -> Option<Oop> {
        self.memory().oop_at(self.collector().references.referent_slot(reference))
    }

    /// For a reference whose referent is dead.
    pub(super) fn clear_reference(self, reference: Oop) {
        let classes = &self.collector().references;
        self.recorder().record_in_heap(reference, |object| EventKind::ReferenceCleared {
            object,
            referent: self.referent(reference).and_then(|referent| self.thread.recorder.object_id(referent)),
        });
        self.memory().write(classes.referent_slot(reference), 0u64);
        if self.memory().oop_at(reference.field(classes.queue_offset)).is_some() {
            self.heap.pending.references.borrow_mut().push_back(reference);
        }
    }
}
