//! An exception that ends a thread is a finding, unless a handler of the program's own deals with it.

use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::{Finding, FindingKind};

use super::Thread;
use crate::recorder::Outgoing;
use crate::threads::Thrown;

impl Thread<'_> {
    /// Gives the exception to the thread's `UncaughtExceptionHandler`.
    pub(super) fn dispatch_uncaught(self, thrown: Thrown) {
        let exception = self.keep(self.take_exception(thrown));
        let description = self.describe_exception(self.oop(exception));
        self.vm
            .uncaught
            .of(self.id)
            .set(Some(format!("thread \"{}\" ended with an uncaught {description}", self.name.borrow())));
        self.record_own_stack(false);
        let (name, descriptor) = ("dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
        if let Err(thrown) = self.upcall("java/lang/Thread", name, descriptor, &[self.keep(self.object()), exception]) {
            // As the specification of `UncaughtExceptionHandler` says, what the handler throws is ignored.
            self.take_exception(thrown);
            self.report_uncaught();
        }
        if self.note_uncaught() && self.id == ThreadId(0) {
            self.vm.shutdown.status.set(1);
        }
    }

    /// No handler has dealt with the exception that is ending the thread, if one is.
    pub fn report_uncaught(self) {
        if let Some(message) = self.vm.uncaught.of(self.id).take() {
            let finding = Finding { kind: FindingKind::UncaughtException, message, cycle: Vec::new() };
            self.vm.recorder().report(self.id, finding);
        }
    }

    /// The program's handler has dealt with the exception. Says whether there was one.
    pub(super) fn note_uncaught(self) -> bool {
        let Some(message) = self.vm.uncaught.of(self.id).take() else { return false };
        let note = format!("the program's own handler dealt with this: {message}");
        self.vm.recorder().send(Outgoing::Note(note));
        true
    }
}
