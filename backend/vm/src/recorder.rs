//! Turns what the VM does into events. With recording off, each call here costs one test.

mod definitions;
mod deoptimization;
mod followed;
mod heap;
mod naming;
mod objects;
mod probes;
mod stacks;

use std::cell::{Cell, RefCell};

use hotglass_trace::event::{Event, EventKind, Frame};
use hotglass_trace::ids::{MethodId, ThreadId};
use hotglass_trace::record::Record;
use rustc_hash::FxHashSet;

use crate::locks::LockRecord;
use crate::oops::{KlassOrigin, Method};
use crate::runtime::{Outgoing, Thread, Vm};
use crate::scheduler::Suspension;

/// A thread hands over its events at about this many, however long its time slice.
const BATCH: usize = 2048;

#[derive(Default)]
pub struct Recorder {
    next_seq: Cell<u64>,
    defined_methods: RefCell<FxHashSet<MethodId>>,
    objects: RefCell<followed::Observations>,
    heap: heap::HeapRecording,
}

/// The recorder's part of a thread.
#[derive(Default)]
pub struct ThreadRecording {
    /// As the trace last gave them, outermost first.
    frames: RefCell<Vec<Frame>>,
    /// The record of a lock that has been requested and not yet acquired.
    acquiring: Cell<Option<LockRecord>>,
    sequence: probes::Sequence,
}

impl Vm {
    #[inline]
    pub fn emit(&self, thread: ThreadId, internal: bool, kind: impl FnOnce() -> EventKind) {
        if let Some(recorder) = &self.recorder {
            let kind = kind();
            let seq = recorder.next_seq.replace(recorder.next_seq.get() + 1);
            self.outbox.borrow_mut().push(Outgoing::Record(Record::Event(Event { seq, thread, internal, kind })));
            self.event_recorded(seq);
        }
    }

    /// Whether what happens in this method is the library's business rather than the program's.
    pub fn is_internal(&self, method: &Method) -> bool {
        self.origin_of(method) != KlassOrigin::Program
    }
}

impl Thread<'_> {
    #[inline]
    pub fn record(self, kind: impl FnOnce() -> EventKind) {
        self.record_as(false, kind);
    }

    /// Records an event of this thread, after its stack if that has changed.
    #[inline]
    pub fn record_as(self, internal: bool, kind: impl FnOnce() -> EventKind) {
        if self.vm.recorder.is_some() {
            self.record_stack(internal);
            self.vm.emit(self.control.id, internal, kind);
        }
    }

    pub fn record_stack(self, internal: bool) {
        if !self.control.recording.sequence.has_recorded_stack() {
            self.vm.record_stack(self.control, internal);
        }
    }

    pub fn flush_if_full(self) {
        if self.vm.outbox.borrow().len() >= BATCH {
            self.flush();
        }
    }

    /// Lets the host have what is in the outbox. No other thread runs meanwhile.
    pub fn flush(self) {
        self.yielder.suspend(Suspension::Flush);
    }
}
