//! What the screen needs to know about the trace as a whole, gathered once as events arrive.

use std::collections::BTreeMap;

use borsh::{BorshDeserialize, BorshSerialize};
use hotglass_explain::source_line::{library_call, thread_method};
use hotglass_explain::virtual_threads::Pins;
use hotglass_trace::event::{Event, EventKind, ParkReason, UnmountCause};
use hotglass_trace::ids::{ObjectId, ThreadId};
use hotglass_trace::lane::{Lane, extend, extend_overview};
use hotglass_trace::record::Record;
use hotglass_trace::recording::Recording;
use hotglass_trace::recording::packing::{pack, unpack};
use hotglass_trace::state::State;
use hotglass_trace::word::Word;

use super::heap::HeapIndex;
use super::jvmti::JvmtiIndex;
use super::methods::Methods;
use super::{Activity, Seqs};
use crate::views;

/// Of more virtual threads than this, none gets a lane or a place in a list for its own sake.
const FEW_VIRTUAL_THREADS: usize = 8;
const FOCUS_STRETCH: u64 = 256;

/// A *position* counts shown events only. It is the timeline's axis.
#[derive(Default, BorshSerialize, BorshDeserialize)]
pub struct Index {
    pub show_internal: bool,
    /// The thread that had the processor after the latest event.
    running: Option<ThreadId>,
    shown: Seqs,
    /// The first of the views that has a shown event.
    pub first_view: Option<usize>,
    first_lock: Option<u64>,
    /// The object of the latest shown event that has one.
    focus: Option<ObjectId>,
    /// Each `seq` at which that changed, but for those within `FOCUS_STRETCH` of an earlier one here.
    focus_changes: Vec<u64>,
    threads: BTreeMap<ThreadId, ThreadEntry>,
    /// Only the objects that a shown event is about.
    objects: BTreeMap<ObjectId, ObjectEntry>,
    program_threads: usize,
    /// In the order of their starts.
    pub platform_threads: Vec<ThreadId>,
    pub virtual_threads: Vec<ThreadId>,
    pub pins: Pins,
    pub methods: Methods,
    pub heap: HeapIndex,
    pub jvmti: JvmtiIndex,
    /// The `seq` of each `Output` event.
    pub output: Vec<u64>,
    /// The `seq` of each `Finding` event.
    pub findings: Vec<u64>,
    /// The `seq` of each `Raced` event.
    pub races: Vec<u64>,
    /// The `seq` of the first access or library call.
    pub first_step: Option<u64>,
    pub has_synchronizers: bool,
    /// A thread parks in a call that the program made of `java.util.concurrent`.
    pub parks_in_library: bool,
}

#[derive(Default, BorshSerialize, BorshDeserialize)]
pub struct ThreadEntry {
    /// Its rank among the virtual threads, or the others that were started; `None` for `main` and the VM's own.
    pub rank: Option<usize>,
    pub lane: Lane<Activity>,
    is_of_vm: bool,
}

#[derive(Default, BorshSerialize, BorshDeserialize)]
pub struct ObjectEntry {
    /// The threads that ever lock it, each with its rank in order of arrival.
    pub users: BTreeMap<ThreadId, usize>,
    pub lane: Lane<Word>,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct PackedIndex(Vec<u8>);

impl PackedIndex {
    pub fn of(index: &Index) -> Self {
        let mut encoded = Vec::with_capacity(borsh::object_length(index).unwrap_or_default());
        index.serialize(&mut encoded).expect("a vector takes any bytes");
        Self(pack(&encoded))
    }

    pub fn unpack(&self) -> Index {
        borsh::from_slice(&unpack(&self.0)).expect("the worker runs this same module")
    }
}

/// Adds a record to a trace and to its indexes.
pub fn receive(recording: &mut Recording, indexes: [&mut Index; 2], record: Record) {
    let is_event = matches!(record, Record::Event(_));
    recording.push(record);
    if let Some(event) = is_event.then(|| recording.event(recording.events().len() as u64 - 1)).flatten() {
        indexes.into_iter().for_each(|index| index.add(recording, event));
    }
}

impl Index {
    pub fn new(show_internal: bool) -> Self {
        Self { show_internal, ..Self::default() }
    }

    pub fn shown(&self) -> &Seqs {
        &self.shown
    }

    /// The position of the last shown event up to `seq`, or 0.
    pub fn position(&self, seq: u64) -> usize {
        self.shown.count_below(seq.saturating_add(1)).saturating_sub(1)
    }

    /// The object that the latest event up to `seq` was about, or else the first that any will be about.
    pub fn object_in_focus(&self, recording: &Recording, seq: u64) -> Option<ObjectId> {
        let latest = self.focus_changes.partition_point(|since| *since <= seq).saturating_sub(1);
        let since = *self.focus_changes.get(latest)?;
        let shown = (since..=seq.clamp(since, since + FOCUS_STRETCH - 1)).rev().filter(|seq| self.shown.contains(*seq));
        shown.filter_map(|seq| recording.event(seq)).find_map(|event| recording.object_of(event))
    }

    /// The first finding, or else the first race, pin or mount, or else the first lock that the program takes.
    pub fn first_of_note(&self, recording: &Recording) -> Option<u64> {
        let first_pin = self.pins.groups().first().and_then(|group| group.seqs.first());
        (self.findings.first().or(self.races.first()).or(first_pin).copied())
            .or_else(|| Some(recording.next_mount(0)?.0))
            .or(self.first_lock)
    }

    pub fn has_many_virtual_threads(&self) -> bool {
        self.virtual_threads.len() > FEW_VIRTUAL_THREADS
    }

    /// The platform threads, and the virtual ones if they are few, by id.
    pub fn individual_threads(&self) -> Vec<ThreadId> {
        let virtual_threads = self.virtual_threads.iter().filter(|_| !self.has_many_virtual_threads());
        let mut threads: Vec<ThreadId> = self.platform_threads.iter().chain(virtual_threads).copied().collect();
        threads.sort();
        threads
    }

    pub fn threads(&self) -> &BTreeMap<ThreadId, ThreadEntry> {
        &self.threads
    }

    pub fn objects(&self) -> &BTreeMap<ObjectId, ObjectEntry> {
        &self.objects
    }

    pub fn object(&self, id: ObjectId) -> Option<&ObjectEntry> {
        self.objects.get(&id)
    }

    /// `event` is the latest of `recording`.
    fn add(&mut self, recording: &Recording, event: &Event) {
        let (position, state) = (self.shown.len(), recording.latest_state());
        let previous = std::mem::replace(&mut self.running, state.running());

        let mut shown = self.show_internal || !event.internal;
        match event.kind {
            EventKind::ThreadStarted { started } => self.add_thread(recording, started, event.thread),
            EventKind::ThreadStateChanged { object, .. } => {
                // `join`, for one, waits on an object that only the library locks.
                shown &= self.show_internal || object.is_none_or(|object| self.objects.contains_key(&object));
            }
            // It only brings a stack up to date for the event that follows.
            EventKind::StackChanged { .. } => shown = false,
            EventKind::Raced { .. } => self.races.push(event.seq),
            EventKind::VariableAccessed { .. }
            | EventKind::VolatileAccessed { .. }
            | EventKind::LibraryCalled { .. } => {
                self.first_step.get_or_insert(event.seq);
            }
            EventKind::SynchronizerChanged { .. } => self.has_synchronizers = true,
            EventKind::Parked { reason: ParkReason::LockSupport, .. }
            | EventKind::Unmounted { cause: UnmountCause::Park | UnmountCause::TimedPark, .. } => {
                let called = state.thread(event.thread).and_then(|thread| library_call(recording, &thread.frames));
                self.parks_in_library |= called.is_some_and(|method| thread_method(recording, method).is_none());
            }
            EventKind::Output { .. } => self.output.push(event.seq),
            EventKind::Finding { .. } => {
                self.findings.push(event.seq);
                shown = true;
            }
            _ => {}
        }
        for id in Activity::concerned(state, previous, event) {
            if let (Some(entry), Some(activity)) = (self.threads.get_mut(&id), Activity::of(state, id)) {
                // The Heap view draws the workers' lanes for one collection at a time.
                let extend = if entry.is_of_vm { extend } else { extend_overview };
                extend(&mut entry.lane, position, activity);
            }
        }
        if let Some(object) = recording.object_of(event) {
            self.add_to_object(object, state, event, shown);
        }
        self.methods.add(recording, state, event, position, shown);
        self.pins.add(recording, state, event);
        self.heap.add(event, position, shown);
        self.jvmti.add(event, position, shown);
        if shown {
            self.shown.push(event.seq);
            if self.first_view != Some(0) {
                self.first_view = self.first_view.into_iter().chain(views::view_of_event(recording, event)).min();
            }
            if matches!(event.kind, EventKind::LockAcquired { .. }) {
                self.first_lock.get_or_insert(event.seq);
            }
        }
    }

    fn add_thread(&mut self, recording: &Recording, id: ThreadId, starter: ThreadId) {
        let is_of_vm = recording.thread(id).is_none_or(|thread| thread.system);
        let rank = if recording.is_virtual(id) {
            self.virtual_threads.push(id);
            Some(self.virtual_threads.len() - 1)
        } else {
            self.platform_threads.push(id);
            let of_program = id != starter && !is_of_vm;
            self.program_threads += usize::from(of_program);
            of_program.then(|| self.program_threads - 1)
        };
        self.threads.insert(id, ThreadEntry { rank, lane: Lane::new(), is_of_vm });
    }

    fn add_to_object(&mut self, id: ObjectId, state: &State, event: &Event, shown: bool) {
        if shown {
            self.objects.entry(id).or_default();
            let is_far = self.focus_changes.last().is_none_or(|since| event.seq >= since + FOCUS_STRETCH);
            if self.focus.replace(id) != Some(id) && is_far {
                self.focus_changes.push(event.seq);
            }
        }
        let Some(entry) = self.objects.get_mut(&id) else { return };
        if let Some(object) = state.object(id) {
            extend_overview(&mut entry.lane, self.shown.len(), object.mark);
        }
        let user = match event.kind {
            EventKind::LockRequested { .. } => event.thread,
            EventKind::LockObserved { holder, .. } => holder,
            _ => return,
        };
        let rank = entry.users.len();
        entry.users.entry(user).or_insert(rank);
    }
}
