//! Reads owners, waiters and counts out of the objects of `java.util.concurrent` that the program calls.
//!
//! It goes by the names of their private fields in JDK 8 to 25. Of an object that has none of them it says nothing.

use std::cell::RefCell;
use std::collections::VecDeque;

use hotglass_classfile::BasicType;
use hotglass_trace::event::{EventKind, Synchronizer};
use hotglass_trace::ids::{ObjectId, ThreadId};

use super::{Recorder, TraceState};
use crate::oops::Oop;
use crate::threads::{JavaThread, ThreadKind};

/// All are read at each return and each switch, so only those called last are kept.
const MAX_WATCHED: usize = 32;
const MAX_QUEUE_NODES: usize = 1000;
/// The fields in which the blocking queues and the barrier keep their conditions.
const CONDITION_FIELDS: [&str; 4] = ["notEmpty", "notFull", "available", "trip"];

/// The one called longest ago first, each with what the trace last said of it.
#[derive(Default)]
pub struct Watched(RefCell<VecDeque<(ObjectId, Option<Synchronizer>)>>);

impl Watched {
    pub fn forget_states(&self) {
        self.0.borrow_mut().iter_mut().for_each(|(_, state)| *state = None);
    }
}

impl Recorder<'_> {
    /// Gives the id of the object that holds the receiver's state, and what to call the receiver.
    pub(super) fn watch_synchronizer(
        self,
        trace: &TraceState,
        thread: &JavaThread,
        receiver: Oop,
    ) -> (ObjectId, String) {
        let object = self.library_reference(receiver, "sync").unwrap_or(receiver);
        let id = self.object_id(object).unwrap_or_else(|| {
            let (id, mark) = (self.follow_named(object, false), self.universe.header(object));
            self.emit(thread.id, true, || EventKind::ObjectObserved {
                object: id,
                address: object.address().into(),
                mark,
            });
            id
        });

        let mut watched = trace.synchronizers.0.borrow_mut();
        let known = watched.iter().position(|(other, _)| *other == id).and_then(|place| watched.remove(place));
        let is_new = known.is_none();
        watched.push_back(known.unwrap_or((id, None)));
        let oldest = if watched.len() > MAX_WATCHED { watched.pop_front() } else { None };
        drop(watched);
        if let Some((object, Some(_))) = oldest {
            self.emit(thread.id, true, || EventKind::SynchronizerChanged { object, state: None });
        }
        if is_new {
            self.try_to_name(object);
        }

        let name = self.recorded_name(object).unwrap_or_default();
        match self.metaspace().klass_of(receiver).simple_name.as_str() {
            "ReadLock" => (id, self.label(receiver).unwrap_or_else(|| name + ".readLock()")),
            "WriteLock" => (id, self.label(receiver).unwrap_or_else(|| name + ".writeLock()")),
            _ => (id, name),
        }
    }

    /// Records each that differs from what the trace last said.
    pub(super) fn record_synchronizers(self, trace: &TraceState, thread: ThreadId) {
        // The VM's own threads change none, and may be in the middle of moving them.
        if trace.synchronizers.0.borrow().is_empty() || self.universe.threads.get(thread).kind == ThreadKind::System {
            return;
        }
        for (object, recorded) in trace.synchronizers.0.borrow_mut().iter_mut() {
            let state = self.address_of(*object).and_then(|object| self.read_synchronizer(object));
            if state.is_some() && state != *recorded {
                recorded.clone_from(&state);
                self.append(
                    trace,
                    thread,
                    true,
                    EventKind::SynchronizerChanged { object: *object, state: state.map(Box::new) },
                );
            }
        }
    }

    fn read_synchronizer(self, object: Oop) -> Option<Synchronizer> {
        let metaspace = self.metaspace();
        let mut names = metaspace.klass_of(object).lineage.iter().rev().map(|&id| &metaspace.klass(id).name);
        let name = names.find(|name| name.starts_with("java/util/concurrent/"))?.rsplit('/').next()?;
        let class = if name.ends_with("$ConditionObject") { "Condition" } else { name.split('$').next()? };
        let figure = |name: &str, field: &str| Some((name.to_owned(), self.field_text(object, field)?));
        let state = self.library_field(object, "state");

        let (figures, waiters) = match class {
            "ReentrantLock" => (vec![figure("holds", "state")?], self.queued_threads(object)),
            "ReentrantReadWriteLock" => {
                // The upper half of the state counts the read locks, and the lower the write locks.
                let (field, bits) = state?;
                let half = if field.basic_type == BasicType::Long { 32 } else { 16 };
                let counts = [("holds", bits), ("read locks", bits >> half)];
                let figures = counts.map(|(name, count)| (name.to_owned(), (count & ((1 << half) - 1)).to_string()));
                (figures.to_vec(), self.queued_threads(object))
            }
            "CountDownLatch" => (vec![figure("count", "state")?], self.queued_threads(object)),
            "Semaphore" => (vec![figure("permits", "state")?], self.queued_threads(object)),
            "Condition" => (Vec::new(), self.awaiting_threads(object)),
            "CyclicBarrier" => (vec![figure("yet to arrive", "count")?], self.threads_in_conditions(object)),
            "ArrayBlockingQueue" | "LinkedBlockingQueue" | "LinkedBlockingDeque" | "PriorityBlockingQueue" => {
                let size = figure("size", "count").or_else(|| figure("size", "size"))?;
                (vec![size], self.threads_in_conditions(object))
            }
            "FutureTask" => (vec![done(state?.1 as u32 != 0)], self.threads_along(object, "waiters", "next")),
            "CompletableFuture" if !name.contains('$') => {
                let is_done = self.library_reference(object, "result").is_some();
                (vec![done(is_done)], self.threads_along(object, "stack", "next"))
            }
            "AtomicBoolean" => {
                let is_set = self.library_field(object, "value")?.1 as u32 != 0;
                (vec![("value".to_owned(), is_set.to_string())], Vec::new())
            }
            "AtomicInteger" | "AtomicLong" | "AtomicReference" => (vec![figure("value", "value")?], Vec::new()),
            _ => return None,
        };
        let owner = self.library_reference(object, "exclusiveOwnerThread").and_then(|owner| self.thread_id(owner));
        Some(Synchronizer { class: class.to_owned(), is_lock: class.ends_with("Lock"), owner, waiters, figures })
    }

    /// `LinkedBlockingQueue` keeps its count in an `AtomicInteger`.
    fn field_text(self, object: Oop, name: &str) -> Option<String> {
        let (field, bits) = self.library_field(object, name)?;
        match field.descriptor.ends_with("/AtomicInteger;") {
            true => self.field_text(Oop::from_bits(bits)?, "value"),
            false => Some(self.value_text(field.basic_type, bits)),
        }
    }

    /// A node is linked backwards before it is linked forwards, so the queue is read from its tail.
    fn queued_threads(self, synchronizer: Oop) -> Vec<ThreadId> {
        let mut threads = self.threads_along(synchronizer, "tail", "prev");
        threads.reverse();
        threads
    }

    fn threads_in_conditions(self, object: Oop) -> Vec<ThreadId> {
        let conditions = CONDITION_FIELDS.iter().filter_map(|name| self.library_reference(object, name));
        conditions.flat_map(|condition| self.awaiting_threads(condition)).collect()
    }

    /// A node whose wait has timed out or been interrupted stays linked for a while, without its mark.
    fn awaiting_threads(self, condition: Oop) -> Vec<ThreadId> {
        let is_waiting = |node: &Oop| match self.library_field(*node, "waitStatus") {
            Some((_, status)) => status as i32 == -2,
            None => self.library_field(*node, "status").is_some_and(|(_, status)| status & 2 != 0),
        };
        let nodes = self.nodes(condition, "firstWaiter", "nextWaiter").filter(is_waiting);
        nodes.filter_map(|node| self.thread_in(node)).collect()
    }

    fn threads_along(self, object: Oop, first: &str, link: &'static str) -> Vec<ThreadId> {
        self.nodes(object, first, link).filter_map(|node| self.thread_in(node)).collect()
    }

    fn nodes(self, object: Oop, first: &str, link: &'static str) -> impl Iterator<Item = Oop> {
        let first = self.library_reference(object, first);
        std::iter::successors(first, move |node| self.library_reference(*node, link)).take(MAX_QUEUE_NODES)
    }

    fn thread_in(self, node: Oop) -> Option<ThreadId> {
        self.thread_id(self.library_reference(node, "waiter").or_else(|| self.library_reference(node, "thread"))?)
    }

    fn thread_id(self, object: Oop) -> Option<ThreadId> {
        self.universe.thread_of(object).map(|thread| thread.id)
    }
}

fn done(is_done: bool) -> (String, String) {
    ("done".to_owned(), is_done.to_string())
}
