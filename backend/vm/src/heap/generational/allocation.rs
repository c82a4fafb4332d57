//! Finding room for a new object.

use std::cell::Cell;

use hotglass_trace::event::{Collection, CollectionCause};

use crate::heap::generational::Gc;
use crate::memory::{Address, map};
use crate::oops::{Klass, Oop};

/// Eden is cleared this far ahead of allocation, so that the memory is still in the cache when it is used.
const CLEARING_STEP: u64 = 32 << 10;

#[derive(Clone)]
pub struct Allocator {
    /// From its top to here, eden is zero.
    cleared: Cell<Address>,
    /// From here on, eden is zero without having been cleared.
    pub(super) untouched: Cell<Address>,
    /// Counted only while collections are forced.
    pub(super) allocations: Cell<u64>,
    /// Even a full collection left objects in eden, so another would soon follow.
    crowded: Cell<bool>,
}

impl Allocator {
    /// Eden must be zero from its `top` on.
    pub fn new(top: Address, allocations: u64) -> Self {
        Self {
            cleared: Cell::new(top),
            untouched: Cell::new(top),
            allocations: Cell::new(allocations),
            crowded: Cell::new(false),
        }
    }
}

impl Gc<'_> {
    /// Spends ticks only on collecting and on clearing, which the fast path never does. So a trace can send every
    /// allocation here and leave the schedule alone.
    #[inline(never)]
    pub(super) fn allocate_slowly(self, klass: &Klass, size: u64) -> Option<Oop> {
        if let Some(collection) = self.forced_collection() {
            self.thread.at_safepoint(|| self.collect(collection, CollectionCause::Forced));
        }
        let start = self.find_room(size).or_else(|| self.make_room(size))?;
        let object = self.universe.initialize_header(start, klass);
        self.recorder().record_allocation(object, size);
        Some(object)
    }

    /// The thread pays for an object that memory has to be cleared for.
    fn find_room(self, size: u64) -> Option<Address> {
        let cleared = &self.heap.allocator.cleared;
        let (before, start) = (cleared.get(), self.take_room(size)?);
        let is_in_eden = (self.heap.eden.start..self.heap.eden.end).contains(&start);
        if !is_in_eden || cleared.get() != before {
            self.thread.spend_on_bytes(size);
        }
        Some(start)
    }

    /// Tries ever more thorough collections.
    fn make_room(self, size: u64) -> Option<Address> {
        let heap = self.heap;
        if size > heap.eden.capacity().max(heap.old.capacity()) {
            return None;
        }
        self.thread.choice_point();
        self.thread.at_safepoint(|| {
            let attempt = |collection, cause| {
                self.collect(collection, cause);
                self.find_room(size)
            };
            let first = if size <= heap.eden.capacity() { Collection::Young } else { Collection::Full };
            // Another thread may have collected while this one waited for its turn.
            self.find_room(size)
                .or_else(|| attempt(first, CollectionCause::AllocationFailure))
                .or_else(|| attempt(Collection::Full, CollectionCause::LastDitch))
        })
    }

    fn forced_collection(self) -> Option<Collection> {
        let (flags, allocations) = (&self.universe.flags, &self.heap.allocator.allocations);
        if !flags.forces_collections() {
            return None;
        }
        allocations.set(allocations.get() + 1);
        let is_due = |on: bool, interval| on && allocations.get().is_multiple_of(interval);
        let full = is_due(flags.full_gc_a_lot, flags.full_gc_a_lot_interval).then_some(Collection::Full);
        full.or(is_due(flags.scavenge_a_lot, flags.scavenge_a_lot_interval).then_some(Collection::Young))
    }

    fn take_room(self, size: u64) -> Option<Address> {
        let heap = self.heap;
        if let Some(start) = heap.eden.allocate(self.memory(), size) {
            self.clear_eden_beyond(start + size);
            return Some(start);
        }
        let start =
            (size > heap.eden.capacity() || heap.allocator.crowded.get()).then(|| heap.old.allocate(size))??;
        self.memory().fill(start..start + size, 0);
        Some(start)
    }

    fn clear_eden_beyond(self, top: Address) {
        let (eden, allocator) = (self.heap.eden, &self.heap.allocator);
        let (cleared, untouched) = (allocator.cleared.get(), allocator.untouched.get());
        if top > cleared {
            let end = eden.end.min(top + CLEARING_STEP);
            self.memory().fill(cleared.min(untouched)..end.min(untouched), 0);
            allocator.cleared.set(end);
            allocator.untouched.set(untouched.max(end));
            self.record_eden_filling(cleared - eden.start, top - eden.start, end - eden.start);
        }
        let sees_each_allocation = self.universe.flags.forces_collections() || self.thread.recorder.itemizes_heap();
        self.memory().write(map::EDEN_END, if sees_each_allocation { 0 } else { allocator.cleared.get().0 });
    }

    /// After a collection, which left eden's objects below `top`.
    pub(super) fn reset_eden(self, top: Address) {
        let (eden, allocator) = (self.heap.eden, &self.heap.allocator);
        eden.set_top(self.memory(), top);
        allocator.cleared.set(top);
        allocator.untouched.set(allocator.untouched.get().max(top));
        allocator.crowded.set(top > eden.start);
        self.memory().write(map::EDEN_END, 0u64);
    }
}
