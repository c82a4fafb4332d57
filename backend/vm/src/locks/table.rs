//! The monitor table. A compact header has no room for a monitor's address, so the object's hash leads to it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use hotglass_trace::event::{EventKind, InflationCause, MarkCause, MonitorCause, MonitorField, Site};
use hotglass_trace::mark_word::owner::ANONYMOUS;
use hotglass_trace::mark_word::{HeaderState, MONITOR_TAG, UNLOCKED_TAG, with_tag};
use hotglass_trace::word::Word;

use super::{Locker, Monitor, Monitors};
use crate::memory::Address;
use crate::oops::Oop;
use crate::threads::LockRecord;
use crate::threads::offsets::MONITOR_CACHE;

/// Each of a thread's cache entries is an object and its monitor. An empty one follows the last.
const CACHE_ENTRIES: u64 = 8;
const CACHE_ENTRY_SIZE: u64 = 16;

/// By hash.
#[derive(Clone, Default)]
pub(super) struct MonitorTable(RefCell<BTreeSet<(u32, Address)>>);

impl Monitors<'_> {
    /// The monitor of an object with this header, if it is inflated.
    #[inline]
    pub fn monitor_of(self, object: Oop, mark: Word) -> Option<Monitor> {
        let pointed_to = Monitor::of(mark)?;
        if self.universe.has_monitor_table() {
            self.look_up(object, self.universe.mark_layout.hash(mark))
        } else {
            Some(pointed_to)
        }
    }

    fn look_up(self, object: Oop, hash: u32) -> Option<Monitor> {
        let table = self.locks.table.0.borrow();
        let mut bucket = table.range((hash, Address::NULL)..(hash + 1, Address::NULL)).map(|&(_, at)| Monitor(at));
        bucket.find(|monitor| self.memory().oop_at(monitor.object_slot()) == Some(object))
    }

    /// At a safepoint, after which objects may have moved and monitors may be gone.
    pub fn clear_monitor_caches(self) {
        for thread in self.universe.threads.live().into_iter().filter(|_| self.universe.has_monitor_table()) {
            let cache = thread.carrier.address.offset(MONITOR_CACHE);
            self.memory().fill(cache..cache + CACHE_ENTRIES * CACHE_ENTRY_SIZE, 0);
        }
    }
}

impl Locker<'_> {
    /// The object's monitor, and whether this thread now owns it because it found the object unlocked.
    pub(super) fn inflate_in_table(self, object: Oop, cause: InflationCause) -> (Monitor, bool) {
        loop {
            if let Some(monitor) = self.monitors().monitor_of(object, self.mark(object).load()) {
                return (monitor, false);
            }
            self.observe(object);
            let monitor = self.find_or_insert(object, cause);
            // While the count is up, the monitor cannot be deflated behind the tag that is about to be set.
            let contentions = self.monitor_word(monitor, MonitorField::Contentions);
            let is_owned =
                (contentions.add(1, MonitorCause::Inflation) > 0).then(|| self.set_tag(object, monitor, cause));
            contentions.add(-1, MonitorCause::Inflation);
            match is_owned {
                Some(is_owned) => return (monitor, is_owned),
                None => self.thread.spin_yield(),
            }
        }
    }

    fn find_or_insert(self, object: Oop, cause: InflationCause) -> Monitor {
        let hash = self.identity_hash(object);
        self.thread.switch_point();
        self.monitors().look_up(object, hash).unwrap_or_else(|| {
            let monitor = self.allocate_monitor(object, cause);
            let word = |field| self.monitor_word(monitor, field);
            word(MonitorField::Header).write(Word(0), Word(hash.into()), MonitorCause::IdentityHash);
            word(MonitorField::Owner).write(Word(0), ANONYMOUS, MonitorCause::Inflation);
            self.locks.table.0.borrow_mut().insert((hash, monitor.0));
            self.record_monitor(monitor, |monitor| EventKind::MonitorTableChanged { monitor, hash, inserted: true });
            self.schedule_deflation();
            monitor
        })
    }

    /// Says whether the object was unlocked, which makes this thread the owner.
    fn set_tag(self, object: Oop, monitor: Monitor, cause: InflationCause) -> bool {
        loop {
            let found = self.mark(object).load();
            let state = self.universe.mark_layout.state(found);
            if state == HeaderState::Inflated {
                return false;
            } else if self.mark(object).compare_and_swap(found, with_tag(found, MONITOR_TAG), cause.into()).is_ok() {
                if state == HeaderState::Unlocked {
                    self.monitor_word(monitor, MonitorField::Owner).store(self.as_owner(), MonitorCause::Enter);
                }
                return state == HeaderState::Unlocked;
            }
        }
    }

    /// For the deflater alone. Nothing else changes a header that has its hash and the monitor tag.
    pub(super) fn reset_tag_and_remove(self, monitor: Monitor) {
        let mark = self.mark(monitor.object(self.memory()));
        mark.store(with_tag(mark.peek(), UNLOCKED_TAG), MarkCause::Deflation);
        self.thread.switch_point();
        self.remove_from_table(monitor);
    }

    pub(super) fn remove_from_table(self, monitor: Monitor) {
        let hash = monitor.inspect(self.memory(), MonitorField::Header).0 as u32;
        if self.locks.table.0.borrow_mut().remove(&(hash, monitor.0)) {
            self.record_monitor(monitor, |monitor| EventKind::MonitorTableChanged { monitor, hash, inserted: false });
        }
    }

    /// Leaves the monitor where compiled code looks: in the thread for the next lock, and in the record for the unlock.
    pub(super) fn cache_monitor(self, record: LockRecord, monitor: Monitor) {
        if !self.universe.has_monitor_table() {
            return;
        }
        let (memory, cache) = (self.memory(), self.thread.carrier.address.offset(MONITOR_CACHE));
        let object = record.locked(memory);
        let is_its_entry = |entry: &u64| memory.oop_at(cache + entry * CACHE_ENTRY_SIZE) == Some(object);
        let newer = (0..CACHE_ENTRIES).find(is_its_entry).unwrap_or(CACHE_ENTRIES - 1);
        memory.copy(cache, cache + CACHE_ENTRY_SIZE, newer * CACHE_ENTRY_SIZE);
        memory.write(cache, object.bits());
        memory.write(cache + 8, monitor.0.0);
        self.set_displaced(record, monitor.0.into(), Site::Runtime);
    }
}
