//! `arraycopy` and `clone` are one step here and many on HotSpot. That loses no schedule unless another thread uses
//! the same bytes meanwhile, which it can do only while the copier waits at the switch point before the copy.

use std::cell::RefCell;
use std::ops::Range;

use hotglass_search::Gap;
use hotglass_trace::ids::ThreadId;

use super::current::Current;
use crate::oops::Oop;

/// The bytes of one object that a step reads or writes.
#[derive(Clone)]
pub struct Span {
    pub object: Oop,
    pub offsets: Range<u64>,
    pub is_write: bool,
}

#[derive(Default)]
pub struct PendingCopies(RefCell<Vec<PendingSpan>>);

struct PendingSpan {
    thread: ThreadId,
    /// Which of the thread's handles follows the object.
    handle: usize,
    span: Span,
}

impl Current<'_> {
    /// Runs `switch_points` with the copy of `spans` pending.
    pub fn before_copy(&self, spans: &[Span], switch_points: impl FnOnce()) {
        let Some(steering) = self.controlled_run().filter(|steering| steering.is_active()) else {
            return switch_points();
        };
        let Some((span, others)) = spans.split_first() else { return switch_points() };
        let (object, thread) = (self.handle(span.object), self.id);
        let handle = self.stack.handles.borrow().len() - 1;
        steering.pending_copies.0.borrow_mut().push(PendingSpan { thread, handle, span: span.clone() });
        self.before_copy(others, switch_points);
        steering.pending_copies.0.borrow_mut().retain(|pending| pending.thread != thread);
        self.meet_pending_copies(Span { object: object.get(), ..span.clone() });
    }

    /// The thread is using `span` now.
    #[inline]
    pub fn meet_pending_copies(&self, span: Span) {
        let Some(steering) = self.controlled_run() else { return };
        let conflicts = |pending: &PendingSpan| {
            let (theirs, ours) = (&pending.span.offsets, &span.offsets);
            (span.is_write || pending.span.is_write)
                && theirs.start.max(ours.start) < theirs.end.min(ours.end)
                && self.universe.threads.get(pending.thread).stack.handles.borrow()[pending.handle] == span.object
        };
        if steering.pending_copies.0.borrow().iter().any(conflicts) {
            steering.leave_gap(Gap::RacedCopy);
        }
    }
}
