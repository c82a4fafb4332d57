//! Finding everything that is alive in both generations. Marks go in a bitmap, so headers are left alone.

use std::ops::Range;

use hotglass_trace::event::CollectionPhase;

use super::Heap;
use super::cards::Card;
use super::roots::WeakRoots;
use crate::memory::{Address, map};
use crate::oops::Oop;
use crate::runtime::{Thread, Vm};

/// A bit for each word of each live object, which makes one `u64` for each card.
pub struct LiveMap(Vec<u64>);

impl LiveMap {
    pub fn new(heap: &Heap) -> Self {
        Self(vec![0; Card::of(heap.old.frontier()).0 as usize + 1])
    }

    #[inline]
    pub fn contains(&self, object: Oop) -> bool {
        let word = word_number(object.address());
        self.0[word / 64] >> (word % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, object: Oop, size: u64) {
        let (mut word, end) = (word_number(object.address()), word_number(object.address() + size));
        while word < end {
            let count = (end - word).min(64 - word % 64);
            self.0[word / 64] |= u64::MAX >> (64 - count) << (word % 64);
            word += count;
        }
    }

    /// How many bytes of live objects the card has.
    pub fn bytes_on(&self, card: Card) -> u64 {
        8 * u64::from(self.0[card.0 as usize].count_ones())
    }

    /// How many bytes of live objects come before `address` on its card.
    #[inline]
    pub fn bytes_before(&self, address: Address) -> u64 {
        let word = word_number(address);
        8 * u64::from((self.0[word / 64] & ((1 << (word % 64)) - 1)).count_ones())
    }

    /// In address order, with their sizes. The caller may move each object down as it gets it.
    pub fn objects(&self, vm: &Vm, range: Range<Address>) -> impl Iterator<Item = (Oop, u64)> {
        let (mut word, end) = (word_number(range.start), word_number(range.end));
        std::iter::from_fn(move || {
            while word < end && self.0[word / 64] >> (word % 64) == 0 {
                word += 64 - word % 64;
            }
            word += self.0.get(word / 64).map_or(0, |bits| (bits >> (word % 64)).trailing_zeros() as usize);
            let object = (word < end).then(|| Oop::at(map::HEAP.start + 8 * word as u64))?;
            let size = vm.size_of(object);
            word += (size / 8) as usize;
            Some((object, size))
        })
    }
}

#[inline]
fn word_number(address: Address) -> usize {
    ((address - map::HEAP.start) / 8) as usize
}

impl Thread<'_> {
    /// Also lets go of every weak reference to what is dead. Soft references count as weak only with `clear_soft`.
    pub(super) fn mark_live_objects(self, clear_soft: bool) -> LiveMap {
        let (vm, classes) = (self.vm, &self.vm.collector().references);
        self.enter_phase(CollectionPhase::Marking);
        let (mut live, mut stack, mut discovered) = (LiveMap::new(&vm.heap), Vec::new(), Vec::new());
        let mut reach = |object: Option<Oop>, stack: &mut Vec<Oop>| {
            if let Some(object) = object.filter(|&object| !live.contains(object)) {
                live.insert(object, vm.size_of(object));
                stack.push(object);
            }
        };
        for root in vm.root_sets(WeakRoots::Omit).into_iter().flat_map(|set| set.roots) {
            reach(vm.read_root(root), &mut stack);
        }
        while let Some(object) = stack.pop() {
            let klass = vm.metaspace.klass_of(object);
            let weak = classes.weak_slot(object, klass).filter(|_| clear_soft || !classes.is_soft(klass));
            discovered.extend(weak.map(|_| object));
            vm.each_slot(object, klass, |slot| {
                reach(vm.memory.oop_at(slot).filter(|_| Some(slot) != weak), &mut stack)
            });
            self.switch_point();
        }

        self.enter_phase(CollectionPhase::SerialReferenceProcessing);
        for reference in discovered {
            if vm.referent(reference).is_some_and(|referent| !live.contains(referent)) {
                self.clear_reference(reference);
            }
        }
        self.clear_weak_roots(|object| live.contains(object));
        self.update_monitors(|object| live.contains(object).then_some(object));
        self.record_deaths(|object| !live.contains(object));
        live
    }
}
