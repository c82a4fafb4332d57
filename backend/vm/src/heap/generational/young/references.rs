//! Reference processing in a young collection. Keeping the referents of soft references alive copies more objects,
//! and so it can promote after the cards have been scanned.

use std::rc::Rc;

use hotglass_trace::defect::Defect;
use hotglass_trace::event::{CollectionPhase, Reach};

use super::{Scavenge, Scavenger};
use crate::heap::generational::Gc;
use crate::oops::Oop;

impl Gc<'_> {
    pub(super) fn process_references(self, shared: &Rc<Scavenge>) {
        let collector = self.collector();
        let flush_worker_states = || {
            if self.universe.settings.defect == Some(Defect::Jdk8155257) {
                collector.workers.iter().for_each(|worker| worker.promotion.tear_down(self));
            } else if collector.workers.iter().any(|worker| worker.promotion.is_tracking()) {
                self.broken_invariant("a worker is tracking promotions during reference processing".into());
            }
            self.save_marks();
        };

        if self.universe.flags.parallel_ref_proc_enabled && collector.workers.len() > 1 {
            self.enter_phase(CollectionPhase::ParallelReferenceProcessing);
            if collector.workers.iter().any(|worker| !worker.discovered.borrow().is_empty()) {
                self.run_workers(shared, |scavenger| scavenger.process_discovered());
            }
            flush_worker_states();
        } else {
            flush_worker_states();
            self.enter_phase(CollectionPhase::SerialReferenceProcessing);
            let discovered = collector.workers.iter().flat_map(|worker| worker.discovered.take());
            collector.serial.discovered.replace(discovered.collect());
            Scavenger::run(self, shared, &collector.serial, |scavenger| scavenger.process_discovered());
        }
    }
}

impl Scavenger<'_> {
    fn process_discovered(&mut self) {
        let (gc, classes) = (self.gc, &self.gc.collector().references);
        let is_soft = |&reference: &Oop| classes.is_soft(gc.metaspace().klass_of(reference));
        let (soft, weak): (Vec<Oop>, Vec<Oop>) = self.worker.discovered.take().into_iter().partition(is_soft);
        for reference in soft {
            self.scan_slot(reference, classes.referent_slot(reference), Reach::SoftReference);
        }
        self.evacuate_followers();

        // Every thread has now terminated, so what is not forwarded is dead.
        for reference in weak {
            match gc.referent(reference).and_then(|referent| gc.forwardee(referent)) {
                Some(copy) => gc.memory().write(classes.referent_slot(reference), copy.0),
                None => self.gc.clear_reference(reference),
            }
        }
    }
}
