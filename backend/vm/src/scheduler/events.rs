//! Events of the running thread.

use hotglass_trace::event::EventKind;
use hotglass_trace::ids::ObjectId;

use super::Suspension;
use super::current::Current;
use crate::code::NMethod;
use crate::oops::Oop;

impl Current<'_> {
    #[inline]
    pub fn record(&self, kind: impl FnOnce() -> EventKind) {
        self.record_as(false, kind);
    }

    /// Records the event after the thread's stack, if that has changed.
    #[inline]
    pub fn record_as(&self, internal: bool, kind: impl FnOnce() -> EventKind) {
        if self.recorder.is_recording() {
            self.record_own_stack(internal);
            self.recorder.emit(self.id, internal, kind);
        }
    }

    pub fn record_own_stack(&self, internal: bool) {
        if !self.recorder.is_stack_frozen(self.id) {
            self.recorder.record_stack(self, internal);
        }
    }

    /// Records an event about an object, if the trace follows it.
    #[inline]
    pub fn record_about(&self, object: Oop, kind: impl FnOnce(ObjectId) -> EventKind) {
        if let Some(observed) = self.recorder.observed(object) {
            self.record_as(observed.internal, || kind(observed.id));
        }
    }

    pub fn record_code(&self, code: &NMethod, kind: impl FnOnce() -> EventKind) {
        self.record_as(self.metaspace().is_internal(self.metaspace().method(code.method)), kind);
    }

    /// A native method such as `wait` acts for its caller.
    pub fn is_in_library(&self) -> bool {
        let caller = self.universe.visible_frames(self.java_thread).find(|frame| !frame.method.is_native());
        caller.is_none_or(|frame| self.metaspace().is_internal(frame.method))
    }

    pub fn flush_if_full(&self) {
        if self.recorder.has_full_batch() {
            self.flush();
        }
    }

    /// Lets the host have what is in the outbox. No other thread runs meanwhile.
    pub fn flush(&self) {
        self.yielder.suspend(Suspension::Flush);
    }
}
