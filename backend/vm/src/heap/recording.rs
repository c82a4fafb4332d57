//! What a trace tells of the heap. A small heap is *itemized*: the trace follows every object and card. Of a large
//! one it has the totals, and follows only the objects that are locked, hashed or held in a named variable.

use hotglass_trace::event::{EventKind, MoveCause, Reach};
use hotglass_trace::ids::ObjectId;
use hotglass_trace::word::Word;

use crate::oops::Oop;
use crate::scheduler::Current;

/// How the collector came to an object.
#[derive(Clone, Copy)]
pub struct Referrer {
    pub reach: Reach,
    /// The object with the field, unless it was a root.
    pub holder: Option<Oop>,
}

/// Records what any collector does to single objects.
#[derive(Clone, Copy)]
pub struct HeapRecorder<'a> {
    pub thread: &'a Current<'a>,
}

impl HeapRecorder<'_> {
    /// Records an event of the collector about an object, if the trace follows it.
    #[inline(always)]
    pub fn record_in_heap(self, object: Oop, kind: impl FnOnce(ObjectId) -> EventKind) {
        if let Some(id) = self.thread.recorder.object_id(object) {
            self.thread.record_as(!self.thread.recorder.is_shown_in_heap(object), || kind(id));
        }
    }

    pub fn record_itemized(self, kind: impl FnOnce() -> EventKind) {
        if self.thread.recorder.itemizes_heap() {
            self.thread.record(kind);
        }
    }

    /// An array's length is not set yet.
    pub fn record_allocation(self, object: Oop, size: u64) {
        let Some(budget) = self.thread.recorder.itemized_budget().checked_sub(1) else { return };
        self.thread.recorder.follow_new(object, size, !self.thread.is_in_library());
        let (address, mark) = (object.address().into(), self.thread.memory().word_at(object.address()));
        self.record_in_heap(object, |object| EventKind::ObjectAllocated { object, address, mark, size });
        self.thread.recorder.set_itemized_budget(budget);
        if budget == 0 {
            self.thread.record(|| EventKind::ItemizingEnded {});
        }
        self.thread.flush_if_full();
    }

    /// `age` is the copy's if it went to a survivor space, and else the one that the object had reached.
    #[inline]
    pub fn record_move(self, from: Oop, to: Oop, cause: MoveCause, age: u8, referrer: Option<Referrer>) {
        self.thread.recorder.follow_move(from, to);
        self.record_in_heap(to, |object| EventKind::ObjectMoved {
            object,
            from: from.address().into(),
            to: to.address().into(),
            mark: self.thread.memory().word_at(to.address()),
            age,
            cause,
            reach: referrer.map(|referrer| referrer.reach),
            holder: referrer.and_then(|referrer| self.thread.recorder.object_id(referrer.holder?)),
        });
    }

    #[inline]
    pub fn record_forwarding_followed(self, copy: Oop, Referrer { reach, holder }: Referrer, lost_race: bool) {
        // A large heap can have millions of references to one object.
        if self.thread.recorder.itemizes_heap() {
            let holder = holder.and_then(|holder| self.thread.recorder.object_id(holder));
            self.record_in_heap(copy, |object| EventKind::ForwardingFollowed { object, reach, holder, lost_race });
        }
    }

    #[inline]
    pub fn record_header_rewritten(self, object: Oop, mark: Word) {
        if let Some(object) = self.thread.recorder.object_id(object) {
            self.thread.record_as(true, || EventKind::HeaderRewritten { object, mark });
        }
    }

    pub fn record_deaths(self, is_dead: impl Fn(Oop) -> bool) {
        let dead = self.thread.recorder.followed(is_dead);
        if !dead.is_empty() {
            let internal = !dead.iter().any(|&(_, object)| self.thread.recorder.is_shown_in_heap(object));
            dead.iter().for_each(|&(_, object)| self.thread.recorder.forget(object));
            self.thread.record_as(internal, || EventKind::ObjectsReclaimed {
                objects: dead.iter().map(|&(id, _)| id).collect(),
            });
        }
    }
}
