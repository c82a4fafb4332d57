//! Hands the references that collections have cleared to the library.

use super::{Native, done, nothing, yes};
use crate::oops::Oop;
use crate::runtime::Thread;

const REFERENCE: &str = "java/lang/ref/Reference";

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Reference", "waitForReferencePendingList") => |thread, _| {
            thread.vm.heap.pending_references().await_any(thread.current);
            Ok(0)
        },
        ("Reference", "hasReferencePendingList") => |thread, _| {
            thread.wake_housekeepers();
            Ok((!thread.vm.heap.pending_references().references.borrow().is_empty()).into())
        },
        ("Reference", "getAndClearReferencePendingList") => |thread, _| Ok(take_pending(thread)),
        ("Reference" | "PhantomReference", "refersTo") => {
            |_, arguments| Ok((arguments.get(0, "referent")? == arguments.bits(1)).into())
        }
        ("Reference" | "PhantomReference", "clear") => |thread, arguments| {
            thread.choice_point();
            arguments.set(0, "referent", 0)
        },
        ("Finalizer", "isFinalizationEnabled") => yes,
        ("Finalizer", "reportComplete") => nothing,
        ("Runtime", "runFinalization") => {
            |thread, _| done(thread.upcall("java/lang/ref/Finalizer", "runFinalization", "()V", &[])?)
        }
        _ => return None,
    })
}

/// The first of them, which leads to the rest through `discovered`.
fn take_pending(thread: Thread) -> u64 {
    let chain = |rest: u64, reference: Oop| {
        thread.set(reference, "discovered", rest);
        reference.bits()
    };
    thread.vm.heap.pending_references().references.take().into_iter().rev().fold(0, chain)
}

/// JDK 8 looks for them in a static field.
pub(super) fn hand_over_pending(thread: Thread, waits: bool) {
    let has_none = || thread.get_static(REFERENCE, "pending").is_none();
    if waits && has_none() {
        thread.vm.heap.pending_references().await_any(thread.current);
    }
    if has_none() {
        thread.set_static(REFERENCE, "pending", take_pending(thread));
    }
}
