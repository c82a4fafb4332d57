//! `-XX:+FastLockMarker`: what the inline lock last stored in the thread, counted at each slow call.

use std::cell::RefCell;
use std::collections::BTreeMap;

use hotglass_trace::event::{EventKind, marker_name};
use hotglass_trace::word::Word;

use super::Locker;
use crate::threads::LockRecord;
use crate::threads::offsets::MARKER;

#[derive(Clone, Default)]
pub struct MarkerCounts(RefCell<BTreeMap<Word, u32>>);

impl MarkerCounts {
    /// What is printed at the end of the run.
    pub fn summary(&self) -> String {
        let line = |(&marker, count)| format!("{count:>8} with the marker at {marker}, {}\n", marker_name(marker));
        let lines: String = self.0.borrow().iter().map(line).collect();
        format!("FastLockMarker: slow calls from compiled code: {}\n{lines}", self.total())
    }

    fn total(&self) -> u32 {
        self.0.borrow().values().fold(0, |total, &count| total.saturating_add(count))
    }
}

impl Locker<'_> {
    pub fn marker(self) -> Word {
        self.memory().word_at(self.thread.carrier.address.offset(MARKER))
    }

    pub(super) fn count_marker(self, record: LockRecord) {
        if !self.universe.flags.fast_lock_marker {
            return;
        }
        let (counts, marker) = (&self.locks.marker_counts, self.marker());
        let count =
            *counts.0.borrow_mut().entry(marker).and_modify(|count| *count = count.saturating_add(1)).or_insert(1);
        self.thread.record_about(record.locked(self.memory()), |object| EventKind::MarkerCounted {
            object,
            marker,
            count,
            slow_calls: counts.total(),
        });
    }
}
