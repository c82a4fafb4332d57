//! Finding the references into the young generation: in roots, on dirty cards, and in the copies already made.

use hotglass_trace::event::{CardCause, EventKind, Reach};

use super::{Referrer, Scavenger};
use crate::heap::cards::Card;
use crate::heap::header;
use crate::memory::Address;
use crate::oops::{Klass, Oop};

/// A worker claims this many cards at a time: HotSpot's ParGCCardsPerStrideChunk.
const STRIDE: u32 = 256;

impl Scavenger<'_> {
    pub(super) fn scan_roots(&mut self) {
        let (vm, shared) = (self.vm, self.shared);
        let claim = || shared.roots.borrow_mut().pop_front();
        while let Some(set) = claim() {
            for root in set.roots {
                if let Some(object) = vm.read_root(root).filter(|object| vm.heap.is_young(object.address())) {
                    vm.write_root(root, self.evacuate(object, Referrer { reach: set.reach, holder: None }));
                }
            }
            self.thread.switch_point();
        }
    }

    pub(super) fn scan_cards(&mut self) {
        let shared = self.shared;
        let claim = || {
            let mut cards = shared.cards.borrow_mut();
            let stride = cards.front()?.0 / STRIDE;
            let count = cards.partition_point(|card| card.0 / STRIDE == stride);
            Some(cards.drain(..count).collect::<Vec<Card>>())
        };
        while let Some(cards) = claim() {
            cards.into_iter().for_each(|card| self.scan_card(card));
        }
    }

    fn scan_card(&mut self, card: Card) {
        let (vm, thread) = (self.vm, self.thread);
        thread.switch_point();
        self.work.cards += 1;
        thread.record_card_scan(card);
        for object in vm.objects_on(card) {
            // An object that was promoted a moment ago is in some worker's queue, and will be scanned from there.
            let skipped = header::is_promoted(vm.header(object));
            thread.record_in_heap(object, |object| EventKind::ObjectMetOnCard { object, skipped });
            if skipped {
                self.work.skipped += 1;
            } else {
                let klass = vm.metaspace.klass_of(object);
                vm.each_slot_within(object, klass, card.range(), |slot| self.scan_slot(object, slot, Reach::Card));
            }
        }
    }

    #[inline(always)]
    pub(super) fn scan_object(&mut self, object: Oop) {
        let (vm, klass) = (self.vm, self.vm.metaspace.klass_of(object));
        let set_aside = self.discover(object, klass);
        vm.each_slot(object, klass, |slot| {
            if Some(slot) != set_aside {
                self.scan_slot(object, slot, Reach::Field);
            }
        });
    }

    /// Gives the slot to leave for reference processing. As in HotSpot, a young collection discovers only references
    /// that are still young, so one that has been promoted keeps its referent alive.
    #[inline(always)]
    fn discover(&self, object: Oop, klass: &Klass) -> Option<Address> {
        let vm = self.vm;
        let slot = vm.collector().references.weak_slot(object, klass)?;
        let referent = vm.memory.oop_at(slot).filter(|referent| vm.heap.is_young(referent.address()))?;
        let is_in_doubt = vm.forwardee(referent).is_none();
        (self.discovers && is_in_doubt && vm.heap.is_young(object.address())).then(|| {
            self.worker.discovered.borrow_mut().push(object);
            slot
        })
    }

    #[inline(always)]
    pub(super) fn scan_slot(&mut self, holder: Oop, slot: Address, reach: Reach) {
        let vm = self.vm;
        let target = vm.memory.address_at(slot);
        // Only an earlier scan can have made a field point into to-space. It is treated like any young address all
        // the same, as in a product build of HotSpot.
        if self.to_space.contains(target)
            || vm.flags.verify_during_gc && !self.shared.scanned_slots.borrow_mut().insert(slot)
        {
            self.report_second_scan(holder, slot);
        }
        if !vm.heap.is_young(target) {
            return;
        }
        let copy = self.evacuate(Oop::at(target), Referrer { reach, holder: Some(holder) });
        vm.memory.write(slot, copy.bits());
        if !vm.heap.is_young(slot) && vm.heap.is_young(copy.address()) {
            vm.dirty_card(slot, CardCause::StillYoung);
        }
    }

    #[cold]
    fn report_second_scan(&self, holder: Oop, slot: Address) {
        let (vm, metaspace) = (self.vm, &self.vm.metaspace);
        let klass = metaspace.klass_of(holder);
        let mut fields = klass.lineage.iter().flat_map(|&id| &metaspace.klass(id).fields);
        let place = match fields.find(|field| !field.is_static && holder.field(field.offset) == slot) {
            Some(field) => format!("the field {}.{}", klass.display_name(), field.name),
            None => format!("an element of {}", klass.display_name()),
        };
        let mut message = format!("{place} was scanned twice in one collection");
        if let Some(target) = vm.memory.oop_at(slot).filter(|target| self.to_space.contains(target.address())) {
            let class = metaspace.klass_of(target).display_name();
            message += &format!(
                "\n    It already pointed into to-space, so the {class} there is copied again: one object becomes two."
            );
        }
        if let Some(defect) = vm.settings.defect {
            message += &format!("\n    {}", defect.description());
        }
        self.thread.broken_invariant(message);
    }
}
