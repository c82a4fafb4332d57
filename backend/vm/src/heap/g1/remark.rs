//! The end of a marking cycle: Remark, the rebuilding of remembered sets, and Cleanup.

use hotglass_trace::event::{CollectionPhase, Reach, RegionCause};
use hotglass_trace::regions::{RegionId, RegionRole};

use super::G1;
use super::policy::live_bytes;
use super::remembered_set::RememberedSet;
use crate::heap::recording::Referrer;
use crate::oops::Oop;

/// What a look at an object's header costs, in bytes.
const CACHE_LINE: u64 = 64;

impl G1<'_> {
    pub(super) fn remark(self) {
        self.enter_phase(CollectionPhase::Marking);
        self.mark_logged(self.heap.satb_queue.take_all());
        self.trace_all(true);
        self.set_marking(false);

        self.enter_phase(CollectionPhase::SerialReferenceProcessing);
        let discovered = self.with_cycle(|cycle| std::mem::take(&mut cycle.discovered));
        for revived in self.clear_or_finalize(&discovered, |object| self.counts_as_alive(object)) {
            self.mark(revived, Referrer { reach: Reach::PendingReference, holder: None });
        }
        self.trace_all(false);
        self.check_marking();
        self.let_go_of_dead(&discovered, |object| self.counts_as_alive(object));

        self.heap.old_destination.set(None);
        let ids = self.heap.regions.borrow().ids();
        ids.for_each(|id| self.count_liveness(id));
        self.record_regions(RegionCause::LivenessCounted);
    }

    fn trace_all(self, discovers: bool) {
        while self.trace_next(discovers) {
            self.thread.switch_point();
        }
    }

    /// Frees a region in which nothing is alive, and has a remembered set rebuilt for one that is worth evacuating.
    fn count_liveness(self, id: RegionId) {
        let (role, geometry) = (self.heap.regions.borrow()[id].role, self.heap.geometry);
        if role == RegionRole::Humongous && !self.counts_as_alive(self.humongous_object(id)) {
            self.release_humongous(id);
        } else if role == RegionRole::Old {
            let mut regions = self.heap.regions.borrow_mut();
            let garbage = regions[id].tams - geometry.bottom(id) - regions[id].marked;
            (regions[id].garbage, regions[id].has_dead_objects) = (Some(garbage), garbage > 0);
            match live_bytes(&regions, id) {
                0 => regions.release(id),
                live if live * 100 < geometry.size() * self.universe.flags.g1_mixed_gc_live_threshold_percent => {
                    regions[id].remembered = Some(RememberedSet::default());
                }
                _ => {}
            }
        }
    }

    /// Overwrites a region's dead objects with fillers, and remembers what the live ones refer to. Says how many bytes
    /// it read, which an array of primitives adds nothing to.
    pub(super) fn scrub_and_rebuild(self, id: RegionId) -> u64 {
        let (role, used) = (self.heap.regions.borrow()[id].role, self.heap.regions.borrow().used_range(id));
        if !matches!(role, RegionRole::Old | RegionRole::Humongous) {
            return 0;
        }
        let (mut gap, mut bytes) = (used.start, 0);
        for object in self.objects_in(used.clone()).filter(|&object| !self.is_known_dead(object)) {
            self.fill_gap(gap..object.address());
            gap = object.address() + self.universe.size_of(object);
            bytes += self.remember_references_of(object);
        }
        self.fill_gap(gap..used.end);
        self.heap.regions.borrow_mut()[id].has_dead_objects = false;
        bytes
    }

    fn remember_references_of(self, object: Oop) -> u64 {
        let mut bytes = CACHE_LINE;
        self.universe.each_slot(object, self.metaspace().klass_of(object), |slot| {
            self.memory().oop_at(slot).and_then(|target| self.remember(slot, target));
            bytes += 8;
        });
        bytes
    }

    pub(super) fn cleanup(self) {
        let (mut regions, mut policy) = (self.heap.regions.borrow_mut(), self.heap.policy.borrow_mut());
        let rebuilt = regions.ids().filter(|&id| regions.state(id).is_candidate()).collect();
        for forgone in policy.settle_candidates(&self.universe.flags, &regions, rebuilt) {
            regions[forgone].remembered = None;
        }
        policy.note_marking_cycle(regions.old_count().saturating_sub(self.with_cycle(|cycle| cycle.old_at_start)));
        drop((regions, policy));
        self.record_regions(RegionCause::CandidatesChosen);
    }
}
