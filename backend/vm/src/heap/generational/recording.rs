//! What a trace tells of the generations and their cards.

use hotglass_trace::event::{CardCause, EventKind};
use hotglass_trace::heap::{AgeTable, ITEMIZED_OBJECTS, ITEMIZED_YOUNG_SIZE};
use hotglass_trace::settings::Detail;

use crate::heap::cards::Card;
use crate::heap::generational::Gc;
use crate::memory::Address;

/// How many variables' objects the trace of a large heap takes up, in all.
const MAX_SAMPLES: u32 = 48;
/// Eden's filling is recorded in this many steps.
const EDEN_STEPS: u64 = 4;

impl Gc<'_> {
    /// Before the first allocation.
    pub fn record_heap_layout(self) {
        if !self.thread.recorder.is_recording() {
            return;
        }
        let itemized =
            self.heap.young_size() <= ITEMIZED_YOUNG_SIZE && self.universe.settings.detail != Detail::Monitors;
        self.thread.recorder.set_itemized_budget(if itemized { ITEMIZED_OBJECTS } else { 0 });
        let (layout, threshold) = (Box::new(self.heap.layout()), self.heap.tenuring_threshold.get());
        self.thread.record_as(true, || EventKind::HeapMapped { layout, threshold, itemized });
    }

    /// The card of `slot` is about to be marked.
    #[inline]
    pub fn record_card_mark(self, slot: Address, cause: CardCause) {
        if self.thread.recorder.itemizes_heap()
            && slot >= self.heap.old.start
            && !Card::of(slot).is_dirty(self.memory())
        {
            self.record_card_dirtied(slot, cause);
        }
    }

    fn record_card_dirtied(self, slot: Address, cause: CardCause) {
        let (thread, card) = (self.thread, Card::of(slot));
        let holder = self.objects_on(card).take_while(|object| object.address() < slot).last();
        let target = self.memory().oop_at(slot).filter(|_| cause != CardCause::Copy);
        if cause != CardCause::StillYoung {
            holder.into_iter().chain(target).for_each(|object| self.thread.recorder.try_to_name(object));
        }
        let internal = !holder.is_some_and(|holder| self.thread.recorder.is_shown_in_heap(holder));
        self.thread.recorder.record_stack(thread, internal);
        self.thread.recorder.emit(thread.id, internal, || EventKind::CardDirtied {
            card: card.start().into(),
            object: holder.and_then(|holder| self.thread.recorder.object_id(holder)),
            target: target.and_then(|target| self.thread.recorder.object_id(target)),
            cause,
        });
    }

    /// The cleared part of eden, which ended at the offset `from`, now ends at `to`; objects fill it up to `used`.
    pub fn record_eden_filling(self, from: u64, used: u64, to: u64) {
        let step = (self.heap.layout().eden.size / EDEN_STEPS).max(ITEMIZED_YOUNG_SIZE);
        if self.thread.recorder.is_recording() && from / step != to / step {
            let thread = self.thread;
            self.thread.recorder.record_stack(thread, false);
            self.thread.recorder.emit(thread.id, false, || EventKind::EdenFilled { used });
        }
    }

    /// As a collection begins. By now a new object may be in a variable, which it was not when it was allocated.
    pub fn name_heap_objects(self) {
        if !self.thread.recorder.is_recording() {
            return;
        }
        if self.thread.recorder.itemizes_heap() {
            let young = self.thread.recorder.followed(|object| {
                self.heap.is_young(object.address()) && self.thread.recorder.is_shown_in_heap(object)
            });
            return young.into_iter().for_each(|(_, object)| self.thread.recorder.try_to_name(object));
        }
        let samples = &self.heap.samples;
        if self.universe.settings.detail == Detail::Monitors || samples.get() == MAX_SAMPLES {
            return;
        }
        for object in self.thread.recorder.objects_in_variables() {
            let (address, mark) = (object.address().into(), self.memory().word_at(object.address()));
            if self.thread.recorder.is_shown_in_heap(object) || samples.get() == MAX_SAMPLES {
                continue;
            }
            samples.set(samples.get() + 1);
            if self.thread.recorder.object_id(object).is_some() {
                // Only the library has locked it, as with a `StringBuffer`, but the variable is the program's.
                self.thread.recorder.credit_to_program(object);
            } else {
                // Every lock is recorded, so an object that is not followed yet has none, whatever its header's bias.
                self.thread.recorder.follow_named(object, true);
                self.recorder().record_in_heap(object, |object| EventKind::ObjectSampled { object, address, mark });
            }
        }
    }

    pub fn record_card_scan(self, card: Card) {
        if self.thread.recorder.itemizes_heap() {
            let internal = !self.objects_on(card).any(|object| self.thread.recorder.is_shown_in_heap(object));
            self.thread.record_as(internal, || EventKind::CardScanned { card: card.start().into() });
        }
    }

    pub fn record_collection_end(self, number: u32, ages: Option<AgeTable>) {
        let heap = self.heap;
        let cards = || heap.dirty_cards().into_iter().map(|card| card.start().into()).collect();
        self.thread.record(|| EventKind::CollectionEnded {
            number,
            usage: Box::new(heap.usage()),
            ages: ages.map(Box::new),
            threshold: heap.tenuring_threshold.get(),
            dirty_cards: if self.thread.recorder.itemizes_heap() { cards() } else { Vec::new() },
        });
    }
}
