//! The full collection. It slides all live objects together, in their order: into the old generation and, once that
//! is full, into the young spaces.

use std::ops::Range;

use hotglass_trace::event::{CollectionPhase, MoveCause};
use hotglass_trace::mark_word::bias;
use rustc_hash::FxHashSet;

use super::marking::LiveMap;
use crate::heap::cards::Card;
use crate::heap::generational::Gc;
use crate::heap::roots::WeakRoots;
use crate::memory::{Address, map};
use crate::oops::Oop;

/// Where each live object is to go. Its place follows from how many live bytes come before it, its *offset*.
struct Plan {
    live: LiveMap,
    /// For each card, the offset in words of the first live word on it.
    card_offsets: Vec<u32>,
    /// For the old generation and then each young space, the offset of its first object and what it will hold.
    targets: Vec<(u64, Range<Address>)>,
    held_by_bias: FxHashSet<Oop>,
}

impl Gc<'_> {
    pub(super) fn mark_and_compact(self, clear_soft: bool) {
        let heap = self.heap;
        let young = heap.young_spaces();
        let mut sources = vec![heap.old.start..heap.old.frontier()];
        sources.extend(young.map(|space| space.used_range(self.memory())));
        let plan = Plan::new(self, self.mark_live_objects(clear_soft), &sources);

        self.enter_phase(CollectionPhase::Compaction);
        for root in self.roots().root_sets(WeakRoots::Include).into_iter().flat_map(|set| set.roots) {
            if let Some(object) = self.roots().read_root(root) {
                self.roots().write_root(root, plan.new_place(object));
            }
        }
        self.heap.runtime.update_monitors(self.thread, &|object| Some(plan.new_place(object)));

        let old = plan.targets[0].1.clone();
        heap.old.reset(old.end);
        Card::starting_in(old).for_each(|card| card.clean(self.memory()));
        for (object, size) in sources.into_iter().flat_map(|source| plan.live.objects(self, source)) {
            self.slide(&plan, object, size);
        }
        young.iter().zip(&plan.targets[1..]).for_each(|(space, (_, filled))| space.set_top(self.memory(), filled.end));
        self.reset_eden(heap.eden.top(self.memory()));
    }

    fn slide(self, plan: &Plan, object: Oop, size: u64) {
        let (moved, mark) = (plan.new_place(object), self.universe.header(object));
        let (klass, is_old) = (self.metaspace().klass_of(object), !self.heap.is_young(moved.address()));
        if moved != object {
            self.memory().copy(object.address(), moved.address(), size);
        }
        if is_old {
            self.heap.old.note_block(moved.address()..moved.address() + size);
        }
        self.universe.each_slot(moved, klass, |slot| {
            let Some(target) = self.memory().oop_at(slot).map(|target| plan.new_place(target)) else { return };
            self.memory().write(slot, target.bits());
            if is_old && self.heap.is_young(target.address()) {
                Card::of(slot).dirty(self.memory());
            }
        });
        // HotSpot marks in the header and saves only those that it must, so the others lose their age.
        let prototype = self.universe.prototype(klass);
        let loses_bias =
            self.universe.rules.full_gc_resets_bias && bias::has_pattern(mark) && !plan.held_by_bias.contains(&object);
        if (loses_bias || !self.must_be_preserved(mark, prototype)) && mark != prototype {
            self.universe.set_header(moved, prototype);
            self.recorder().record_header_rewritten(object, prototype);
        }
        if moved != object {
            self.recorder().record_move(
                object,
                moved,
                MoveCause::Compacted,
                self.universe.mark_layout.age(self.universe.undisplaced(mark)),
                None,
            );
        }
    }
}

impl Plan {
    fn new(gc: Gc, live: LiveMap, sources: &[Range<Address>]) -> Self {
        let heap = gc.heap;
        let (mut card_offsets, mut offset) = (vec![0; Card::of(heap.old.frontier()).0 as usize + 1], 0);
        for card in sources.iter().flat_map(|source| Card::covering(source.clone())) {
            card_offsets[card.0 as usize] = (offset / 8) as u32;
            offset += live.bytes_on(card);
        }

        // An object fits in its own space at the latest, so none is left over and none overwrites one yet to move.
        let mut sizes =
            sources.iter().flat_map(|source| live.objects(gc, source.clone())).map(|(_, size)| size).peekable();
        let spaces =
            [heap.old.start..heap.old.end].into_iter().chain(heap.young_spaces().map(|space| space.start..space.end));
        let (mut targets, mut offset) = (Vec::new(), 0);
        for space in spaces {
            let mut top = space.start;
            while let Some(size) = sizes.next_if(|&size| top + size <= space.end) {
                top = top + size;
            }
            targets.push((offset, space.start..top));
            offset += top - space.start;
        }
        drop(sizes);
        Self { live, card_offsets, targets, held_by_bias: gc.universe.held_by_bias().into_iter().collect() }
    }

    #[inline]
    fn new_place(&self, object: Oop) -> Oop {
        if object.address() < map::HEAP.start {
            return object;
        }
        let card_offset = 8 * u64::from(self.card_offsets[Card::of(object.address()).0 as usize]);
        let offset = card_offset + self.live.bytes_before(object.address());
        let holds = |(first, target): &&(u64, Range<Address>)| offset < first + (target.end - target.start);
        let (first, target) = self.targets.iter().find(holds).expect("a live object has a place");
        Oop::at(target.start + (offset - first))
    }
}
