//! Which objects a trace follows, and the events about their locks.

use hotglass_shared::event::{EventKind, LockPath, MonitorField, Queue, Site};
use hotglass_shared::ids::{MonitorId, ObjectId};
use hotglass_shared::settings::Detail;
use hotglass_shared::trace::{Definition, ObjectInfo};
use rustc_hash::FxHashMap;

use super::Recorder;
use crate::locks::{LockRecord, Monitor};
use crate::oops::Oop;
use crate::runtime::{Thread, Vm};
use crate::{MemorySnapshot, MonitorSnapshot};

/// Past this many objects nobody reads the names, and looking for them would only slow the run.
const MAX_NAMED_OBJECTS: u32 = 2000;

#[derive(Default)]
pub struct Observations {
    by_address: FxHashMap<Oop, Observed>,
    /// How often each name has been asked for.
    name_uses: FxHashMap<String, u32>,
    names: Vec<String>,
}

#[derive(Clone, Copy)]
struct Observed {
    id: ObjectId,
    /// So far only the library has used it.
    internal: bool,
}

impl Thread<'_> {
    /// Records an event about an object, if the trace follows it.
    #[inline]
    pub fn record_about(self, object: Oop, kind: impl FnOnce(ObjectId) -> EventKind) {
        if let Some(observed) = self.vm.observed(object) {
            self.record_as(observed.internal, || kind(observed.id));
        }
    }

    #[inline]
    pub fn record_monitor(self, monitor: Monitor, kind: impl FnOnce(MonitorId) -> EventKind) {
        if self.vm.recorder.is_some() {
            let internal = self.vm.observed(monitor.object(self.memory())).is_none_or(|observed| observed.internal);
            self.record_as(internal, || kind(monitor.id(self.memory())));
        }
    }

    /// Has the trace follow `object` from here on.
    pub fn observe(self, object: Oop) {
        let (vm, Some(recorder)) = (self.vm, &self.vm.recorder) else { return };
        if let Some(observed) = recorder.objects.borrow_mut().by_address.get_mut(&object) {
            observed.internal = observed.internal && self.is_in_library();
            return;
        }
        let id = vm.introduce(recorder, object, self.is_in_library());
        self.record_about(object, |_| EventKind::ObjectObserved {
            object: id,
            address: object.address().into(),
            mark: vm.memory.word_at(object.address()),
        });
        if vm.settings.detail == Detail::Monitors {
            self.record_held_locks(object);
        }
    }

    /// The library hashes objects by the thousand, as keys; only the program's own calls make one worth following.
    pub fn observe_before_hashing(self, object: Oop) {
        if self.vm.recorder.is_some() && self.vm.settings.detail != Detail::Monitors && !self.is_in_library() {
            self.observe(object);
        }
    }

    #[inline]
    pub fn record_lock_request(self, object: Oop, record: LockRecord, site: Site) {
        if self.vm.recorder.is_none() {
            return;
        }
        if self.vm.settings.detail != Detail::Monitors || self.vm.observed(object).is_some() {
            self.observe(object);
        }
        self.control.recording.acquiring.set(Some(record));
        self.record_about(object, |object| EventKind::LockRequested {
            object,
            record: record.0.into(),
            displaced: record.displaced(self.memory()),
            site,
        });
    }

    #[inline]
    pub fn record_lock_acquired(self, record: LockRecord) {
        if self.vm.recorder.is_some() {
            self.control.recording.acquiring.set(None);
            let memory = self.memory();
            self.record_about(record.locked(memory), |object| EventKind::LockAcquired {
                object,
                record: record.0.into(),
                path: record.path(memory),
            });
        }
    }

    #[inline]
    pub fn record_unlock_request(self, record: LockRecord, site: Site) {
        self.record_about(record.locked(self.memory()), |object| EventKind::UnlockRequested {
            object,
            record: record.0.into(),
            site,
        });
    }

    #[inline]
    pub fn record_lock_released(self, object: Oop, record: LockRecord, path: LockPath) {
        if self.vm.recorder.is_some() {
            self.record_about(object, |object| EventKind::LockReleased { object, record: record.0.into(), path });
            self.flush_if_full();
        }
    }

    pub fn record_slow_path(self, object: Oop, unlocking: bool) {
        self.record_about(object, |object| EventKind::SlowPathEntered { object, unlocking });
    }

    fn record_held_locks(self, object: Oop) {
        let (vm, memory) = (self.vm, self.memory());
        for holder in vm.threads.live() {
            let in_frames = vm.frames(holder).flat_map(|frame| frame.lock_records().rev());
            let held = in_frames
                .chain([holder.frameless_lock_record()])
                .filter(|record| record.object(memory) == Some(object));
            for record in held.collect::<Vec<_>>().into_iter().rev() {
                vm.record_stack(holder, true);
                let acquired = holder.recording.acquiring.get() != Some(record);
                self.record_about(object, |object| EventKind::LockObserved {
                    object,
                    holder: holder.id,
                    record: record.0.into(),
                    displaced: record.displaced(memory),
                    acquired,
                });
            }
        }
    }

    /// A native method such as `wait` acts for its caller.
    fn is_in_library(self) -> bool {
        let caller = self.vm.visible_frames(self.control).find(|frame| !frame.method.is_native());
        caller.is_none_or(|frame| self.vm.is_internal(frame.method))
    }
}

impl Vm {
    pub fn object_id(&self, object: Oop) -> Option<ObjectId> {
        self.observed(object).map(|observed| observed.id)
    }

    pub(super) fn recorded_name(&self, object: Oop) -> Option<String> {
        let id = self.object_id(object)?;
        Some(self.recorder.as_ref()?.objects.borrow().names[id.0 as usize].clone())
    }

    #[inline]
    fn observed(&self, object: Oop) -> Option<Observed> {
        self.recorder.as_ref()?.objects.borrow().by_address.get(&object).copied()
    }

    fn introduce(&self, recorder: &Recorder, object: Oop, internal: bool) -> ObjectId {
        let id = ObjectId(recorder.objects.borrow().names.len() as u32);
        let class = self.metaspace.klass_of(object).display_name();
        let inferred = (id.0 < MAX_NAMED_OBJECTS).then(|| self.infer_name(object)).flatten();
        let mut objects = recorder.objects.borrow_mut();
        let stem = inferred.as_ref().unwrap_or(&class);
        let uses = *objects.name_uses.entry(stem.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        let name = if uses == 1 && inferred.is_some() { stem.clone() } else { format!("{stem}#{uses}") };
        objects.names.push(name.clone());
        objects.by_address.insert(object, Observed { id, internal });
        self.define(|| Definition::Object(ObjectInfo { id, class, name }));
        id
    }

    pub fn snapshot(&self) -> MemorySnapshot {
        let Some(recorder) = &self.recorder else { return MemorySnapshot::default() };
        let objects = recorder.objects.borrow();
        let mut headers: Vec<_> = objects
            .by_address
            .iter()
            .map(|(object, observed)| (observed.id, self.memory.word_at(object.address())))
            .collect();
        headers.sort();
        let monitors = self.monitors.in_use.borrow().iter().map(|&monitor| self.monitor_snapshot(monitor)).collect();
        MemorySnapshot { headers, monitors }
    }

    fn monitor_snapshot(&self, monitor: Monitor) -> MonitorSnapshot {
        let field = |field| monitor.inspect(&self.memory, field);
        let queue = |queue| monitor.queued(self, queue).map(|thread| thread.id).collect();
        MonitorSnapshot {
            id: monitor.id(&self.memory),
            header: field(MonitorField::Header),
            owner: field(MonitorField::Owner),
            recursions: field(MonitorField::Recursions),
            successor: field(MonitorField::Successor),
            responsible: field(MonitorField::Responsible),
            contentions: field(MonitorField::Contentions),
            waiters: field(MonitorField::Waiters),
            cxq: queue(Queue::Cxq),
            entry_list: queue(Queue::EntryList),
            wait_set: queue(Queue::WaitSet),
        }
    }
}
