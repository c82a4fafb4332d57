//! The background thread that takes idle monitors away, while the program runs.

use hotglass_shared::event::{MarkCause, MonitorCause, MonitorField, ParkReason};
use hotglass_shared::mark_word::DEFLATER_MARKER;
use hotglass_shared::word::Word;

use super::Monitor;
use crate::runtime::thread::ThreadKind;
use crate::runtime::{Thread, Vm};
use crate::scheduler::Blocker;

/// So far below zero that no number of late entrants brings the count back up.
const DEFLATED_CONTENTIONS: Word = Word(-(i32::MAX as i64) as u64);
const NANOS_PER_MILLI: u64 = 1_000_000;

impl Thread<'_> {
    /// After an inflation: starts the deflater if need be, and sets its alarm.
    pub(super) fn schedule_deflation(self) {
        let (vm, monitors) = (self.vm, &self.vm.monitors);
        if monitors.deflater.get().is_none()
            && let Some(deflater) = vm.create_thread("Monitor Deflation Thread".to_owned(), ThreadKind::System)
        {
            monitors.deflater.set(Some(deflater.id));
            vm.spawn(deflater, self.control.id, |thread| thread.run_deflater());
        }
        if let Some(deflater) = monitors.deflater.get() {
            vm.set_alarm(vm.threads.get(deflater), vm.next_deflation());
        }
    }

    fn run_deflater(self) {
        let (vm, monitors) = (self.vm, &self.vm.monitors);
        loop {
            let candidates = monitors.in_use.borrow().clone();
            let deflated: Vec<Monitor> = candidates.into_iter().filter(|&monitor| self.deflate(monitor)).collect();
            if !deflated.is_empty() {
                // A thread that read the header just before it was restored may still be looking at the monitor.
                self.at_safepoint(|| self.free_monitors(&deflated, true));
            }
            monitors.last_deflation.set(vm.now());
            self.park(ParkReason::Idle, Blocker::Vm, vm.next_deflation().map(|due| due - vm.now()));
        }
    }

    fn deflate(self, monitor: Monitor) -> bool {
        let word = |field| self.monitor_word(monitor, field);
        let (owner, contentions) = (word(MonitorField::Owner), word(MonitorField::Contentions));
        let is_idle = owner.load() == Word(0)
            && contentions.peek() == Word(0)
            && word(MonitorField::Waiters).peek() == Word(0)
            && !monitor.has_entrants(self.vm)
            && self.mark(monitor.object(self.memory())).peek() == monitor.as_mark();
        if !is_idle {
            return false;
        }
        owner.write(Word(0), DEFLATER_MARKER, MonitorCause::Deflation);
        if contentions.compare_and_swap(Word(0), DEFLATED_CONTENTIONS, MonitorCause::Deflation).is_err() {
            if owner.compare_and_swap(DEFLATER_MARKER, Word(0), MonitorCause::Deflation).is_err() {
                // An entrant took the monitor from the marker, and added a count for this thread to remove.
                contentions.add(-1, MonitorCause::Deflation);
            }
            return false;
        }
        self.restore_header(monitor);
        true
    }

    pub(super) fn is_being_deflated(self, monitor: Monitor) -> bool {
        (self.monitor_word(monitor, MonitorField::Contentions).load().0 as i64) < 0
    }

    /// The deflater and any thread that meets the dying monitor all try this; one succeeds.
    pub(super) fn restore_header(self, monitor: Monitor) {
        let header = self.monitor_word(monitor, MonitorField::Header).load();
        self.mark(monitor.object(self.memory())).compare_and_swap(monitor.as_mark(), header, MarkCause::Deflation).ok();
    }
}

impl Vm {
    /// When the deflater should next look, if there is anything to look at.
    fn next_deflation(&self) -> Option<u64> {
        let (flags, in_use) = (&self.flags, self.monitors.in_use.borrow().len() as u64);
        let ceiling = flags.avg_monitors_per_thread_estimate.saturating_mul(self.threads.live_count() as u64);
        let threshold = flags.monitor_used_deflation_threshold;
        let crowded = threshold > 0 && in_use * 100 > ceiling.saturating_mul(threshold);
        let (last, now) = (self.monitors.last_deflation.get(), self.now());

        let urgent = Some(flags.async_deflation_interval * NANOS_PER_MILLI).filter(|&interval| crowded && interval > 0);
        let urgent = urgent.map(|interval| now.max(last + interval));
        // HotSpot's thread wakes on this beat even with no monitors; ours sleeps through those beats.
        let regular =
            Some(flags.guaranteed_async_deflation_interval * NANOS_PER_MILLI).filter(|&interval| interval > 0);
        let regular = regular.map(|interval| last + (now - last + 1).next_multiple_of(interval));
        urgent.into_iter().chain(regular).min().filter(|_| in_use > 0)
    }
}
