//! The thread that turns dirty cards into entries of remembered sets, so that a pause has fewer to scan.

use hotglass_trace::event::{EventKind, RegionCause};

use super::G1;
use super::barriers::queued_card;
use crate::heap::cards::Card;
use crate::scheduler::Rest;

impl G1<'_> {
    /// A run with a schedule leaves the cards to the next pause. Its store buffers know nothing of the barrier's fence.
    pub(super) fn wake_refinement_if_needed(self) {
        if !self.heap.card_queue.has_completed() || self.thread.scheduler.controlled_run().is_some() {
            return;
        }
        let refiner = self.service(&self.heap.refiner, "G1 Refine#0", |g1| g1.refine());
        self.thread.wake(self.universe.threads.get(refiner));
    }

    fn refine(self) -> Rest {
        while let Some(entry) = self.heap.card_queue.pop_completed() {
            queued_card(entry).into_iter().for_each(|card| self.refine_card(card));
            self.thread.poll();
        }
        Rest::UNTIL_WOKEN
    }

    /// It is cleaned first, so that a store during the scan would dirty it again.
    fn refine_card(self, card: Card) {
        let Some(part) = self.old_part_of(card) else { return };
        card.clean(self.memory());
        let (mut regions, is_recorded) = (Vec::new(), self.thread.recorder.is_recording());
        for object in self.objects_on(part.clone()) {
            self.universe.each_slot_within(object, self.metaspace().klass_of(object), part.clone(), |slot| {
                let region = self.memory().oop_at(slot).and_then(|target| self.remember(slot, target));
                regions.extend(region.filter(|_| is_recorded));
            });
        }
        regions.sort();
        regions.dedup();
        if self.thread.recorder.itemizes_heap() {
            self.record_regions_as(true, RegionCause::Refined);
        }
        self.record_about_card(self.objects_on(part), || EventKind::CardRefined { card: card.start().into(), regions });
    }
}
