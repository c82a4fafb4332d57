//! `arraycopy` and `clone` are one step here and many on HotSpot. That loses no schedule unless another thread uses
//! the same bytes meanwhile, which it can do only while the copier waits at the switch point before the copy.

use std::cell::RefCell;

use hotglass_search::Gap;
use hotglass_trace::ids::ThreadId;

use super::{Access, Place};
use crate::scheduler::controlled::ControlledRun;
use crate::scheduler::current::Current;
use crate::threads::Handle;

#[derive(Default)]
pub struct PendingCopies(RefCell<Vec<PendingCopy>>);

struct PendingCopy {
    thread: ThreadId,
    /// Which of the thread's handles follows the access's object.
    handle: usize,
    access: Access,
}

impl Current<'_> {
    /// Both halves of the report for accesses that are made in one step: the two ends of a copy, or all the fields of an
    /// object. A safepoint.
    pub fn report_copy(&self, mut accesses: Vec<Access>) {
        let Some(run) = self.controlled_run() else {
            return accesses.into_iter().for_each(|access| self.accessed(access, None));
        };
        let (pending, first_handle) = (&run.history.pending_copies.0, self.stack.handles.borrow().len());
        let object_of = |access: &mut Access| *access.place.object().expect("a copy is of objects");
        let handles: Vec<Handle> = accesses.iter_mut().map(|access| self.handle(object_of(access))).collect();
        let is_divisible = |access: &Access| !matches!(access.place, Place::Elements { count: ..=1, .. });
        let numbered = (first_handle..).zip(accesses.iter().copied()).filter(|(_, access)| is_divisible(access));
        pending.borrow_mut().extend(numbered.map(|(handle, access)| PendingCopy { thread: self.id, handle, access }));

        // Another thread can matter at either end of a copy of elements. An object's fields share one switch point.
        let is_of_fields = accesses.iter().all(|access| matches!(access.place, Place::Field { .. }));
        if is_of_fields {
            self.step_point();
        }
        let follow = |number: usize, access: Access| access.following(handles[number].get());
        for (number, &access) in accesses.iter().enumerate().filter(|_| !is_of_fields) {
            self.before_access(follow(number, access));
        }
        pending.borrow_mut().retain(|copy| copy.thread != self.id);
        for (number, &access) in accesses.iter().enumerate() {
            self.accessed(follow(number, access), None);
        }
    }

    #[inline]
    pub(super) fn meet_pending_copies(&self, run: &ControlledRun, access: Access) {
        let conflicts = |&PendingCopy { thread, handle, access: copy }: &PendingCopy| {
            let handles = self.universe.threads.get(thread).stack.handles.borrow();
            let copy = copy.following(handles[handle]);
            let [theirs, ours] = [copy, access].map(|access| access.place.bytes(self.memory()));
            (access.is_write() || copy.is_write()) && theirs.start.max(ours.start) < theirs.end.min(ours.end)
        };
        if run.history.pending_copies.0.borrow().iter().any(conflicts) {
            run.leave_gap(Gap::RacedCopy);
        }
    }
}
