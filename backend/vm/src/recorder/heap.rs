//! What a trace tells of the heap. A small heap is *itemized*: the trace follows every object and card. Of a large
//! one it has the totals, and follows only the objects that are locked, hashed or held in a named variable.

use std::cell::Cell;

use hotglass_trace::event::{CardCause, EventKind, MoveCause};
use hotglass_trace::heap::{AgeTable, ITEMIZED_OBJECTS, ITEMIZED_YOUNG_SIZE};
use hotglass_trace::ids::ObjectId;
use hotglass_trace::settings::Detail;
use hotglass_trace::word::Word;

use crate::heap::Referrer;
use crate::heap::cards::Card;
use crate::memory::Address;
use crate::oops::Oop;
use crate::runtime::{Thread, Vm};

/// How many variables' objects the trace of a large heap takes up, in all.
const MAX_SAMPLES: u32 = 48;
/// Eden's filling is recorded in this many steps.
const EDEN_STEPS: u64 = 4;

#[derive(Default)]
pub struct HeapRecording {
    /// How many more allocations are itemized.
    budget: Cell<u32>,
    samples: Cell<u32>,
}

impl Vm {
    #[inline]
    pub fn itemizes_heap(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.heap.budget.get() > 0)
    }

    /// Whether generated code should report its card marks.
    pub fn records_card_marks(&self) -> bool {
        self.itemizes_heap()
    }

    /// The card of `slot` is about to be marked.
    #[inline]
    pub fn record_card_mark(&self, slot: Address, cause: CardCause) {
        if self.itemizes_heap() && !self.heap.is_young(slot) && !Card::of(slot).is_dirty(&self.memory) {
            self.record_card_dirtied(slot, cause);
        }
    }

    fn record_card_dirtied(&self, slot: Address, cause: CardCause) {
        let (thread, card) = (self.running_thread(), Card::of(slot));
        let holder = self.objects_on(card).take_while(|object| object.address() < slot).last();
        let target = self.memory.oop_at(slot).filter(|_| cause != CardCause::Copy);
        if cause != CardCause::StillYoung {
            holder.into_iter().chain(target).for_each(|object| self.try_to_name(object));
        }
        let internal = !holder.is_some_and(|holder| self.is_shown_in_heap(holder));
        self.record_stack(thread, internal);
        self.emit(thread.id, internal, || EventKind::CardDirtied {
            card: card.start().into(),
            object: holder.and_then(|holder| self.object_id(holder)),
            target: target.and_then(|target| self.object_id(target)),
            cause,
        });
    }

    /// The cleared part of eden, which ended at the offset `from`, now ends at `to`; objects fill it up to `used`.
    pub fn record_eden_filling(&self, from: u64, used: u64, to: u64) {
        let step = (self.heap.layout().eden.size / EDEN_STEPS).max(ITEMIZED_YOUNG_SIZE);
        if self.recorder.is_some() && from / step != to / step {
            let thread = self.running_thread();
            self.record_stack(thread, false);
            self.emit(thread.id, false, || EventKind::EdenFilled { used });
        }
    }
}

impl Thread<'_> {
    /// Before the first allocation.
    pub fn record_heap_layout(self) {
        let (vm, Some(recorder)) = (self.vm, &self.vm.recorder) else { return };
        let itemized = vm.heap.young_size() <= ITEMIZED_YOUNG_SIZE && vm.settings.detail != Detail::Monitors;
        recorder.heap.budget.set(if itemized { ITEMIZED_OBJECTS } else { 0 });
        let (layout, threshold) = (Box::new(vm.heap.layout()), vm.heap.tenuring_threshold.get());
        self.record_as(true, || EventKind::HeapMapped { layout, threshold, itemized });
    }

    /// Records an event of the collector about an object, if the trace follows it.
    #[inline(always)]
    pub fn record_in_heap(self, object: Oop, kind: impl FnOnce(ObjectId) -> EventKind) {
        if let Some(id) = self.vm.object_id(object) {
            self.record_as(!self.vm.is_shown_in_heap(object), || kind(id));
        }
    }

    pub fn record_itemized(self, kind: impl FnOnce() -> EventKind) {
        if self.vm.itemizes_heap() {
            self.record(kind);
        }
    }

    /// An array's length is not set yet.
    pub fn record_allocation(self, object: Oop, size: u64) {
        let (vm, Some(recorder)) = (self.vm, &self.vm.recorder) else { return };
        let Some(budget) = recorder.heap.budget.get().checked_sub(1) else { return };
        vm.follow_new(object, size, !self.is_in_library());
        let (address, mark) = (object.address().into(), vm.memory.word_at(object.address()));
        self.record_in_heap(object, |object| EventKind::ObjectAllocated { object, address, mark, size });
        recorder.heap.budget.set(budget);
        if budget == 0 {
            self.record(|| EventKind::ItemizingEnded {});
        }
        self.flush_if_full();
    }

    /// As a collection begins. By now a new object may be in a variable, which it was not when it was allocated.
    pub fn name_heap_objects(self) {
        let (vm, Some(recorder)) = (self.vm, &self.vm.recorder) else { return };
        if vm.itemizes_heap() {
            let young = vm.followed(|object| vm.heap.is_young(object.address()) && vm.is_shown_in_heap(object));
            return young.into_iter().for_each(|(_, object)| vm.try_to_name(object));
        }
        let samples = &recorder.heap.samples;
        if vm.settings.detail == Detail::Monitors || samples.get() == MAX_SAMPLES {
            return;
        }
        for object in vm.objects_in_variables() {
            let (address, mark) = (object.address().into(), vm.memory.word_at(object.address()));
            if vm.is_shown_in_heap(object) || samples.get() == MAX_SAMPLES {
                continue;
            }
            samples.set(samples.get() + 1);
            if vm.object_id(object).is_some() {
                // Only the library has locked it, as with a `StringBuffer`, but the variable is the program's.
                vm.credit_to_program(object);
            } else {
                // Every lock is recorded, so an object that is not followed yet has none, whatever its header's bias.
                vm.follow_named(object, true);
                self.record_in_heap(object, |object| EventKind::ObjectSampled { object, address, mark });
            }
        }
    }

    pub fn record_card_scan(self, card: Card) {
        let vm = self.vm;
        if vm.itemizes_heap() {
            let internal = !vm.objects_on(card).any(|object| vm.is_shown_in_heap(object));
            self.record_as(internal, || EventKind::CardScanned { card: card.start().into() });
        }
    }

    /// `age` is the copy's if it went to a survivor space, and else the one that the object had reached.
    #[inline]
    pub fn record_move(self, from: Oop, to: Oop, cause: MoveCause, age: u8, referrer: Option<Referrer>) {
        let vm = self.vm;
        vm.follow_move(from, to);
        self.record_in_heap(to, |object| EventKind::ObjectMoved {
            object,
            from: from.address().into(),
            to: to.address().into(),
            mark: vm.memory.word_at(to.address()),
            age,
            cause,
            reach: referrer.map(|referrer| referrer.reach),
            holder: referrer.and_then(|referrer| vm.object_id(referrer.holder?)),
        });
    }

    #[inline]
    pub fn record_forwarding_followed(self, copy: Oop, Referrer { reach, holder }: Referrer, lost_race: bool) {
        // A large heap can have millions of references to one object.
        if self.vm.itemizes_heap() {
            let holder = holder.and_then(|holder| self.vm.object_id(holder));
            self.record_in_heap(copy, |object| EventKind::ForwardingFollowed { object, reach, holder, lost_race });
        }
    }

    #[inline]
    pub fn record_header_rewritten(self, object: Oop, mark: Word) {
        if let Some(object) = self.vm.object_id(object) {
            self.record_as(true, || EventKind::HeaderRewritten { object, mark });
        }
    }

    pub fn record_deaths(self, is_dead: impl Fn(Oop) -> bool) {
        let dead = self.vm.followed(is_dead);
        if !dead.is_empty() {
            let internal = !dead.iter().any(|&(_, object)| self.vm.is_shown_in_heap(object));
            dead.iter().for_each(|&(_, object)| self.vm.forget(object));
            self.record_as(internal, || EventKind::ObjectsReclaimed {
                objects: dead.iter().map(|&(id, _)| id).collect(),
            });
        }
    }

    pub fn record_collection_end(self, number: u32, ages: Option<AgeTable>) {
        let (vm, heap) = (self.vm, &self.vm.heap);
        let cards = || heap.dirty_cards().into_iter().map(|card| card.start().into()).collect();
        self.record(|| EventKind::CollectionEnded {
            number,
            usage: Box::new(heap.usage()),
            ages: ages.map(Box::new),
            threshold: heap.tenuring_threshold.get(),
            dirty_cards: if vm.itemizes_heap() { cards() } else { Vec::new() },
        });
    }
}
