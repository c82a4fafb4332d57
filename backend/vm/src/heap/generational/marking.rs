//! Finding everything that is alive in both generations. Marks go in a bitmap, so headers are left alone.

use std::ops::Range;

use hotglass_trace::event::CollectionPhase;

use super::GenerationalHeap;
use crate::heap::cards::Card;
use crate::heap::class_unloading::MortalLoaders;
use crate::heap::generational::Gc;
use crate::heap::references::Strength;
use crate::heap::roots::WeakRoots;
use crate::memory::{Address, map};
use crate::oops::Oop;

/// A bit for each word of each live object, which makes one `u64` for each card.
pub struct LiveMap(Vec<u64>);

impl LiveMap {
    pub fn new(heap: &GenerationalHeap) -> Self {
        Self(vec![0; Card::of(heap.old.frontier()).0 as usize + 1])
    }

    /// True of every permanent object.
    #[inline]
    pub fn contains(&self, object: Oop) -> bool {
        if object.address() < map::HEAP.start {
            return true;
        }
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
    pub fn objects(&self, gc: Gc, range: Range<Address>) -> impl Iterator<Item = (Oop, u64)> {
        let (mut word, end) = (word_number(range.start), word_number(range.end));
        std::iter::from_fn(move || {
            while word < end && self.0[word / 64] >> (word % 64) == 0 {
                word += 64 - word % 64;
            }
            word += self.0.get(word / 64).map_or(0, |bits| (bits >> (word % 64)).trailing_zeros() as usize);
            let object = (word < end).then(|| Oop::at(map::HEAP.start + 8 * word as u64))?;
            let size = gc.universe.size_of(object);
            word += (size / 8) as usize;
            Some((object, size))
        })
    }
}

#[inline]
fn word_number(address: Address) -> usize {
    ((address - map::HEAP.start) / 8) as usize
}

impl Gc<'_> {
    /// Also lets go of every weak reference to what is dead. Soft references count as weak only with `clear_soft`.
    pub(super) fn mark_live_objects(self, clear_soft: bool) -> LiveMap {
        self.enter_phase(CollectionPhase::Marking);
        let mut live = LiveMap::new(self.heap);
        let mut loaders = MortalLoaders::of(self.universe);
        let roots = self.roots().root_sets(WeakRoots::Omit).into_iter().flat_map(|set| set.roots);
        let roots = roots.filter(|&root| !loaders.has(root)).filter_map(|root| self.roots().read_root(root)).collect();
        let weakest_kept = if clear_soft { None } else { Some(Strength::Soft) };
        let discovered = self.mark_with_classes(roots, &mut live, &mut loaders, weakest_kept);

        self.enter_phase(CollectionPhase::SerialReferenceProcessing);
        let doomed = |strengths: &[Strength], live: &LiveMap| {
            let is_doomed =
                |&reference: &Oop| self.referent(reference).is_some_and(|referent| !live.contains(referent));
            let is_wanted = |&reference: &Oop| strengths.contains(&self.strength(reference));
            discovered.iter().copied().filter(is_wanted).filter(is_doomed).collect::<Vec<Oop>>()
        };
        doomed(&[Strength::Soft, Strength::Weak], &live).into_iter().for_each(|it| self.clear_reference(it));
        let finalizable = doomed(&[Strength::Final], &live);
        finalizable.iter().for_each(|&reference| self.have_finalized(reference));
        let revived = finalizable.into_iter().filter_map(|it| self.referent(it)).collect();
        self.mark_with_classes(revived, &mut live, &mut loaders, Some(Strength::Phantom));
        loaders.unload_the_rest(self.memory());
        doomed(&[Strength::Phantom], &live).into_iter().for_each(|reference| self.clear_reference(reference));
        self.roots().clear_weak_roots(|object| live.contains(object));
        self.heap.runtime.update_monitors(self.thread, &|object| live.contains(object).then_some(object));
        self.recorder().record_deaths(|object| !live.contains(object));
        live
    }

    /// Gives the references whose referents it passed over, which are those weaker than `weakest_kept`.
    fn mark_with_classes(
        self,
        roots: Vec<Oop>,
        live: &mut LiveMap,
        loaders: &mut MortalLoaders,
        weakest_kept: Option<Strength>,
    ) -> Vec<Oop> {
        let mut discovered = self.mark_from(roots, live, loaders, weakest_kept);
        while let Some(roots) = loaders.newly_alive(self.memory(), |object| live.contains(object)) {
            discovered.extend(self.mark_from(roots, live, loaders, weakest_kept));
        }
        discovered
    }

    fn mark_from(
        self,
        roots: Vec<Oop>,
        live: &mut LiveMap,
        loaders: &mut MortalLoaders,
        weakest_kept: Option<Strength>,
    ) -> Vec<Oop> {
        let classes = &self.collector().references;
        let (mut stack, mut discovered) = (Vec::new(), Vec::new());
        let mut reach = |object: Option<Oop>, stack: &mut Vec<Oop>| {
            if let Some(object) = object.filter(|&object| !live.contains(object)) {
                live.insert(object, self.universe.size_of(object));
                stack.push(object);
            }
        };
        roots.into_iter().for_each(|object| reach(Some(object), &mut stack));
        while let Some(object) = stack.pop() {
            let klass = self.metaspace().klass_of(object);
            loaders.note_use(klass);
            let weak = classes.active_slot(self.memory(), object, klass);
            let weak = weak.filter(|_| Some(classes.strength(klass)) > weakest_kept);
            discovered.extend(weak.map(|_| object));
            self.universe.each_slot(object, klass, |slot| {
                reach(self.memory().oop_at(slot).filter(|_| Some(slot) != weak), &mut stack)
            });
            self.thread.switch_point();
        }
        discovered
    }
}
