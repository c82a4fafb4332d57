//! The Java heap, in the style of ParNew and CMS. See `docs/heap.md`.
//!
//! - `space`, `old` and `cards` are the memory; `header` is all that the collector knows of an object's layout.
//! - `allocation` hands out objects, and asks `collection` for room.
//! - `young` copies; `marking` finds what is alive for `sweep` and `compact`. All start from `roots`.
//! - `verify` checks the result.

mod allocation;
pub mod cards;
mod code_roots;
mod collection;
mod compact;
mod header;
mod image;
mod marking;
mod old;
mod promotion_info;
mod references;
mod roots;
mod space;
mod sweep;
mod verify;
mod young;

use std::cell::{Cell, OnceCell};

use hotglass_trace::event::CardCause;
use hotglass_trace::heap::{HeapLayout, HeapUsage, Region};

use self::allocation::Allocator;
use self::cards::Card;
use self::collection::Collector;
pub use self::image::EdenImage;
use self::old::OldSpace;
use self::references::PendingReferences;
use self::space::Space;
pub use self::young::Referrer;
use crate::flags::Flags;
use crate::memory::{Address, Memory, map};
use crate::runtime::Vm;

/// In address order: eden, the two survivor spaces, the old generation.
pub struct Heap {
    memory: Memory,
    eden: Space,
    survivors: [Space; 2],
    /// Which of the survivor spaces is from-space.
    from: Cell<usize>,
    pub old: OldSpace,
    pub tenuring_threshold: Cell<u8>,
    allocator: Allocator,
    pending: PendingReferences,
    /// Made by the first collection, which most short runs never reach.
    collector: OnceCell<Collector>,
}

impl Heap {
    pub fn new(memory: &Memory, flags: &Flags) -> Self {
        let sizes = flags.heap_sizes();
        let eden = Space::new(memory, map::HEAP.start, sizes.eden, map::EDEN_TOP);
        let first = Space::new(memory, eden.end, sizes.survivor, map::SURVIVOR_TOPS);
        let second = Space::new(memory, first.end, sizes.survivor, map::SURVIVOR_TOPS + 8);
        Self {
            memory: memory.clone(),
            eden,
            survivors: [first, second],
            from: Cell::new(0),
            old: OldSpace::new(memory, second.end..second.end + sizes.old),
            tenuring_threshold: Cell::new(flags.max_tenuring_threshold as u8),
            allocator: Allocator::new(eden.start, 0),
            pending: PendingReferences::default(),
            collector: OnceCell::new(),
        }
    }

    /// False for null too.
    #[inline(always)]
    pub fn is_young(&self, address: Address) -> bool {
        address.0.wrapping_sub(map::HEAP.start.0) < self.young_size()
    }

    #[inline(always)]
    pub fn young_size(&self) -> u64 {
        self.old.start - map::HEAP.start
    }

    fn occupied_survivor(&self) -> Space {
        self.survivors[self.from.get()]
    }

    fn empty_survivor(&self) -> Space {
        self.survivors[1 - self.from.get()]
    }

    /// Eden, from-space and to-space.
    fn young_spaces(&self) -> [Space; 3] {
        [self.eden, self.occupied_survivor(), self.empty_survivor()]
    }

    /// `Runtime.maxMemory`. As in HotSpot it leaves out to-space, which the program cannot fill.
    pub fn max_memory(&self) -> u64 {
        self.old.end - map::HEAP.start - self.empty_survivor().capacity()
    }

    /// `Runtime.totalMemory`: the initial size, until the old generation has grown past it.
    pub fn total_memory(&self, flags: &Flags) -> u64 {
        (self.old.frontier() - map::HEAP.start).max(flags.initial_heap_size).min(self.old.end - map::HEAP.start)
            - self.empty_survivor().capacity()
    }

    pub fn used(&self) -> u64 {
        self.young_spaces().iter().map(|space| space.used(&self.memory)).sum::<u64>() + self.old.used()
    }

    pub fn layout(&self) -> HeapLayout {
        let region = |start: Address, end: Address| Region { start: start.into(), size: end - start };
        HeapLayout {
            eden: region(self.eden.start, self.eden.end),
            survivors: self.survivors.map(|space| region(space.start, space.end)),
            old: region(self.old.start, self.old.end),
        }
    }

    pub fn usage(&self) -> HeapUsage {
        HeapUsage {
            eden: self.eden.used(&self.memory),
            survivors: self.survivors.map(|space| space.used(&self.memory)),
            from: self.from.get() as u8,
            old: self.old.used(),
            old_extent: self.old.frontier() - self.old.start,
            old_slices: self.old.occupancy(),
            dirty_cards: self.dirty_cards().len() as u32,
        }
    }

    /// Those of the old generation, in address order. The young generation's are dirtied too, and never read.
    pub fn dirty_cards(&self) -> Vec<Card> {
        cards::dirty_in(&self.memory, self.old.start..self.old.frontier())
    }
}

impl Vm {
    /// Stores into a field or an element.
    #[inline]
    pub fn store_reference(&self, slot: Address, reference: u64) {
        self.memory.write(slot, reference);
        self.dirty_card(slot, CardCause::Store);
    }

    /// Copies a part of an object that may hold references.
    pub fn copy_references(&self, from: Address, to: Address, bytes: u64) {
        self.memory.copy(from, to, bytes);
        if !self.heap.is_young(to) {
            Card::covering(to..to + bytes).for_each(|card| self.dirty_card(card.start().max(to), CardCause::Copy));
        }
    }

    #[inline]
    fn dirty_card(&self, slot: Address, cause: CardCause) {
        self.record_card_mark(slot, cause);
        Card::of(slot).dirty(&self.memory);
    }
}
