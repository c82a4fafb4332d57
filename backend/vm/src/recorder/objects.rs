//! The events about the locks of the objects that a trace follows.

use hotglass_trace::event::{EventKind, LockPath, LockStackChange, MonitorField, Queue, Site};
use hotglass_trace::ids::{MonitorId, ObjectId};
use hotglass_trace::settings::Detail;

use crate::locks::{LockRecord, Monitor};
use crate::oops::Oop;
use crate::runtime::{Thread, Vm};
use crate::{MemorySnapshot, MonitorSnapshot};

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
            let object = self.memory().oop_at(monitor.object_slot());
            let internal = object.and_then(|object| self.vm.observed(object)).is_none_or(|observed| observed.internal);
            self.record_as(internal, || kind(monitor.id(self.memory())));
        }
    }

    /// Has the trace follow `object` from here on.
    pub fn observe(self, object: Oop) {
        let (vm, Some(recorder)) = (self.vm, &self.vm.recorder) else { return };
        let known = vm.observed(object);
        if known.is_some_and(|observed| !observed.internal || self.is_in_library()) {
            return;
        }
        let id = known.map_or_else(|| vm.follow_named(object, false), |observed| observed.id);
        let internal = self.is_in_library();
        recorder.objects.borrow_mut().by_address.entry(object).and_modify(|observed| observed.internal = internal);
        if known.is_some() {
            return vm.try_to_name(object);
        }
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
    pub fn record_lock_acquired(self, record: LockRecord, path: LockPath) {
        if self.vm.recorder.is_some() {
            self.control.recording.acquiring.set(None);
            let memory = self.memory();
            self.record_about(record.locked(memory), |object| EventKind::LockAcquired {
                object,
                record: record.0.into(),
                path,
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
            if holder.lock_stack(memory).contains(object) {
                self.record_lock_stack(holder, object, LockStackChange::Observed);
            }
            for record in vm.lock_records_in_use(holder).into_iter().filter(|record| record.locked(memory) == object) {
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
    pub(super) fn is_in_library(self) -> bool {
        let caller = self.vm.visible_frames(self.control).find(|frame| !frame.method.is_native());
        caller.is_none_or(|frame| self.vm.is_internal(frame.method))
    }
}

impl Vm {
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
