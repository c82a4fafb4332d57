//! What the VM looked like after some event: a pure fold over the events up to it.
//!
//! Traces come from files, so no sequence of events may panic. An event about something unknown is ignored.

mod aot;
mod compilation;
mod monitor;
mod object;
mod thread;

use rpds::RedBlackTreeMapSync;

pub use self::aot::{Aot, Lookup};
pub use self::compilation::{ActiveTask, Compilation, Counters, Method, NMethod, StateChange};
pub use self::monitor::Monitor;
pub use self::object::{MarkWrite, Object};
pub use self::thread::{LockOperation, LockRecord, RecordPhase, Thread};
use crate::event::{Event, EventKind};
use crate::ids::{MonitorId, ObjectId, ThreadId};

/// Cloning takes constant time, and clones share what they have in common. That is what makes checkpoints cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    running: Option<ThreadId>,
    threads: RedBlackTreeMapSync<ThreadId, Thread>,
    objects: RedBlackTreeMapSync<ObjectId, Object>,
    monitors: RedBlackTreeMapSync<MonitorId, Monitor>,
    compilation: Compilation,
    aot: Aot,
}

impl State {
    pub fn apply(&mut self, event: &Event) {
        self.running = Some(event.thread);
        self.apply_to_threads(event);
        self.apply_to_objects(event);
        self.apply_to_monitors(event);
        self.compilation.apply(event);
        self.aot.apply(event);
    }

    /// The thread that has the processor.
    pub fn running(&self) -> Option<ThreadId> {
        self.running
    }

    pub fn thread(&self, id: ThreadId) -> Option<&Thread> {
        self.threads.get(&id)
    }

    /// Every thread started so far, terminated ones too, by id.
    pub fn threads(&self) -> impl Iterator<Item = (ThreadId, &Thread)> {
        self.threads.iter().map(|(id, thread)| (*id, thread))
    }

    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(&id)
    }

    /// Every object observed so far, by id.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.objects.iter().map(|(id, object)| (*id, object))
    }

    pub fn monitor(&self, id: MonitorId) -> Option<&Monitor> {
        self.monitors.get(&id)
    }

    /// The monitors that are allocated and not yet freed, by id.
    pub fn monitors(&self) -> impl Iterator<Item = (MonitorId, &Monitor)> {
        self.monitors.iter().map(|(id, monitor)| (*id, monitor))
    }

    pub fn compilation(&self) -> &Compilation {
        &self.compilation
    }

    pub fn aot(&self) -> &Aot {
        &self.aot
    }

    fn apply_to_threads(&mut self, event: &Event) {
        let subject = match event.kind {
            EventKind::ThreadStarted { started } => {
                self.threads.insert_mut(started, Thread::default());
                return;
            }
            EventKind::ThreadStateChanged { subject, .. } => subject,
            EventKind::Unparked { target } => target,
            EventKind::LockObserved { holder, .. } => holder,
            _ => event.thread,
        };
        // A thread that acts is not parked, whether it was unparked or its timeout passed. These are not its acts.
        let passive = matches!(
            event.kind,
            EventKind::StackChanged { .. } | EventKind::TimePassed { .. } | EventKind::Finding { .. }
        );
        if let Some(thread) = self.threads.get_mut(&event.thread)
            && !passive
        {
            thread.parked = None;
        }
        if let Some(thread) = self.threads.get_mut(&subject) {
            thread.apply(event);
        }
    }

    fn apply_to_objects(&mut self, event: &Event) {
        match event.kind {
            EventKind::ObjectObserved { object, address, mark } => {
                self.objects.insert_mut(object, Object::new(address, mark));
            }
            EventKind::MarkChanged { object, before, after, cause, site } => {
                if let Some(object) = self.objects.get_mut(&object) {
                    object.mark = after;
                    object.last_write = Some(MarkWrite { seq: event.seq, thread: event.thread, before, cause, site });
                }
            }
            EventKind::MonitorAllocated { monitor, object, .. } => {
                if let Some(object) = self.objects.get_mut(&object) {
                    object.monitors.push(monitor);
                }
            }
            EventKind::MonitorFreed { monitor, .. } => {
                if let Some(object) = self.monitors.get(&monitor).and_then(|freed| self.objects.get_mut(&freed.object))
                {
                    object.monitors.retain(|other| *other != monitor);
                }
            }
            _ => {}
        }
    }

    fn apply_to_monitors(&mut self, event: &Event) {
        match event.kind {
            EventKind::MonitorAllocated { monitor, address, object, .. } => {
                self.monitors.insert_mut(monitor, Monitor::new(address, object));
            }
            EventKind::MonitorChanged { monitor, field, after, .. } => {
                if let Some(monitor) = self.monitors.get_mut(&monitor) {
                    *monitor.field_mut(field) = after;
                }
            }
            EventKind::MonitorQueueChanged { monitor, ref threads, from, to, at_head, .. } => {
                if let Some(monitor) = self.monitors.get_mut(&monitor) {
                    monitor.move_threads(threads, from, to, at_head);
                }
            }
            EventKind::MonitorFreed { monitor, .. } => {
                self.monitors.remove_mut(&monitor);
            }
            _ => {}
        }
    }
}
