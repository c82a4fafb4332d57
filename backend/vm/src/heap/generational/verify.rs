//! The heap verifier, for `-XX:+VerifyBeforeGC` and `-XX:+VerifyAfterGC`.

use std::hash::BuildHasher;

use hotglass_trace::event::Reach;
use hotglass_trace::mark_word::HeaderState;
use rustc_hash::FxBuildHasher;

use super::header::Block;
use super::marking::LiveMap;
use crate::heap::cards::Card;
use crate::heap::class_unloading::MortalLoaders;
use crate::heap::generational::Gc;
use crate::heap::permanent;
use crate::heap::roots::WeakRoots;
use crate::memory::{Address, map};
use crate::oops::Oop;
use crate::threads::LockRecord;

/// Sums up the classes, sizes, hashes and locks of the strongly reachable objects, which no collection may change.
#[derive(PartialEq, Eq)]
pub struct Fingerprint(u64);

struct Verifier<'a> {
    gc: Gc<'a>,
    /// The first word of each object in the old generation.
    old_objects: LiveMap,
    visited: LiveMap,
    stack: Vec<Oop>,
    /// Where the traversal goes once the fingerprint is complete.
    weakly_reachable: Vec<Oop>,
    sum: u64,
}

type Verdict<T = ()> = Result<T, String>;

impl Gc<'_> {
    /// Ends the run if the heap is damaged. `when` is "before" or "after".
    pub(super) fn verify_heap(self, when: &str) -> Fingerprint {
        let heap = self.heap;
        let (old_objects, visited) = (LiveMap::new(heap), LiveMap::new(heap));
        let mut verifier =
            Verifier { gc: self, old_objects, visited, stack: Vec::new(), weakly_reachable: Vec::new(), sum: 0 };
        verifier.walk_old_generation().and_then(|()| verifier.traverse()).unwrap_or_else(|problem| {
            self.broken_invariant(format!("the heap is damaged {when} a collection: {problem}"));
            self.halt_if_broken();
            Fingerprint(0)
        })
    }
}

impl Verifier<'_> {
    /// Dead objects count too, since card scanning cannot tell them from live ones.
    fn walk_old_generation(&mut self) -> Verdict {
        let (gc, old) = (self.gc, &self.gc.heap.old);
        let (mut next, mut free_chunks) = (old.start, Vec::new());
        while next < old.frontier() {
            let size = match gc.block_at(next) {
                Block::Free { size } => {
                    free_chunks.push((size, next));
                    size
                }
                Block::Object(object) => {
                    self.check_header(object)?;
                    self.check_cards(object)?;
                    self.old_objects.insert(object, 8);
                    gc.universe.size_of(object)
                }
            };
            require(size > 0 && next + size <= old.frontier(), next, "has an impossible size")?;
            next = next + size;
        }
        let mut listed = old.free_chunks();
        listed.sort_by_key(|&(_, start)| start);
        require(listed == free_chunks, old.start, "starts a space whose free lists do not match its free chunks")
    }

    fn check_cards(&self, object: Oop) -> Verdict {
        let (gc, mut verdict) = (self.gc, Ok(()));
        gc.universe.each_slot(object, gc.metaspace().klass_of(object), |slot| {
            if let Some(target) = gc.memory().oop_at(slot).filter(|target| gc.heap.is_young(target.address()))
                && verdict.is_ok()
            {
                let card = Card::of(slot);
                let is_found = card.is_dirty(gc.memory()) && gc.objects_on(card).any(|found| found == object);
                verdict = require(is_found, slot, "holds a young reference that card scanning would miss")
                    .and_then(|()| self.check_place(target));
            }
        });
        verdict
    }

    fn traverse(&mut self) -> Verdict<Fingerprint> {
        let gc = self.gc;
        let loaders = MortalLoaders::of(gc.universe);
        for mut set in gc.roots().root_sets(WeakRoots::Include) {
            let mortal = set.roots.extract_if(.., |root| loaders.has(*root));
            self.weakly_reachable.extend(mortal.filter_map(|root| gc.roots().read_root(root)));
            let objects = set.roots.into_iter().filter_map(|root| gc.roots().read_root(root));
            match set.reach {
                Reach::StringTable | Reach::Code | Reach::PendingReference => self.weakly_reachable.extend(objects),
                _ => self.stack.extend(objects),
            }
        }
        self.drain()?;
        let fingerprint = Fingerprint(self.sum);
        while !self.weakly_reachable.is_empty() {
            self.stack.append(&mut self.weakly_reachable);
            self.drain()?;
        }
        Ok(fingerprint)
    }

    fn drain(&mut self) -> Verdict {
        let gc = self.gc;
        while let Some(object) = self.stack.pop() {
            self.check_place(object)?;
            if self.visited.contains(object) {
                continue;
            }
            self.visited.insert(object, 8);
            self.check_header(object)?;
            let (klass, mark) = (gc.metaspace().klass_of(object), gc.universe.header(object));
            let (header, lock) = (gc.universe.undisplaced(mark), gc.universe.displaced_header_slot(mark));
            let hash = if gc.universe.mark_layout.has_room_for_hash(header) {
                gc.universe.mark_layout.hash(header)
            } else {
                0
            };
            self.sum =
                self.sum.wrapping_add(FxBuildHasher.hash_one((klass.id, gc.universe.size_of(object), hash, lock)));
            let weak = gc.collector().references.weak_slot(object, klass);
            gc.universe.each_slot(object, klass, |slot| {
                let list = if Some(slot) == weak { &mut self.weakly_reachable } else { &mut self.stack };
                list.extend(gc.memory().oop_at(slot));
            });
        }
        Ok(())
    }

    fn check_place(&self, object: Oop) -> Verdict {
        let (heap, address) = (self.gc.heap, object.address());
        let is_young = heap.young_spaces().iter().any(|space| space.used_range(self.gc.memory()).contains(&address));
        let is_old = (heap.old.start..heap.old.frontier()).contains(&address) && self.old_objects.contains(object);
        let is_permanent = permanent::memory_in_use(self.gc.memory())[0].contains(&address);
        require(
            (is_young || is_old || is_permanent) && address.0.is_multiple_of(8),
            address,
            "is referred to, but no object is there",
        )
    }

    fn check_header(&self, object: Oop) -> Verdict {
        let (gc, mark) = (self.gc, self.gc.universe.header(object));
        require(gc.has_valid_klass(object), object.address(), "has no class")?;
        let leads_back =
            match (gc.universe.mark_layout.state(mark), gc.heap.runtime.owner_of_monitor(gc.thread, object, mark)) {
                (HeaderState::Marked | HeaderState::Inflating, _) | (HeaderState::Inflated, None) => false,
                (HeaderState::StackLocked, _) => {
                    map::STACKS.contains(&mark.into()) && LockRecord(mark.into()).object(gc.memory()) == Some(object)
                }
                (_, Some(owner)) => owner == object,
                _ => true,
            };
        require(leads_back, object.address(), "has a header that is still marked, or points to another object's lock")
    }
}

fn require(holds: bool, address: Address, problem: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!("{:#x} {problem}", address.0)) }
}
