//! Taking a bias away. The header does not say whether a biased lock is held, so that takes a walk of the holder's
//! stack, and for another thread's stack a safepoint. A class whose biases are revoked often is dealt with in bulk.

use hotglass_trace::event::{EventKind, MarkCause, VmOperation};
use hotglass_trace::mark_word::{AGE_MASK, PROTOTYPE, RECURSIVE_MARK, bias};
use hotglass_trace::word::Word;

use super::Locker;
use crate::memory::Address;
use crate::oops::Oop;
use crate::oops::klass::{LAST_BULK_OFFSET, PROTOTYPE_OFFSET, REVOCATIONS_OFFSET};
use crate::threads::{JavaThread, LockRecord};
use crate::universe::NANOS_PER_MILLI;

impl<'a> Locker<'a> {
    /// The object, wherever it now is, with no bias. A safepoint.
    #[inline]
    pub(super) fn without_bias(self, object: Oop) -> Oop {
        if self.universe.uses_bias { self.revoke_or_rebias(object, None) } else { object }
    }

    /// For a thread that wants the lock: whether it now has the bias. If not, nobody has. A safepoint.
    pub(super) fn claim_bias(self, object: Oop) -> bool {
        self.universe.uses_bias
            && bias::has_pattern(self.mark(self.revoke_or_rebias(object, Some(self.thread.carrier.address))).peek())
    }

    /// `heir` is the thread that gets the bias, if it can be had.
    fn revoke_or_rebias(self, object: Oop, heir: Option<Address>) -> Oop {
        let Some(holder) = self.take_unheld_bias(object, heir) else { return object };
        let operation = self.count_revocation(object);
        if operation == VmOperation::RevokeBias && holder == self.thread.carrier.address {
            // Only a safepoint could take a current bias from this thread, so plain stores will do.
            self.revoke(object, false);
            return object;
        }
        let handle = self.thread.handle(object);
        self.thread.at_safepoint(|| {
            let object = handle.get();
            self.thread.on_vm_thread(
                operation,
                Some(object),
                self.on_another_thread(move |vm_thread| match operation {
                    VmOperation::BulkRebias => vm_thread.bulk_rebias(object, heir),
                    VmOperation::BulkRevoke => vm_thread.bulk_revoke(object),
                    _ => vm_thread.revoke(object, false),
                }),
            );
            object
        })
    }

    /// A bias that cannot be held goes with one compare-and-swap. Gives the thread that has any other.
    fn take_unheld_bias(self, object: Oop, heir: Option<Address>) -> Option<Address> {
        let mark = self.mark(object);
        loop {
            let found = Some(mark.load()).filter(|&found| bias::has_pattern(found))?;
            let prototype = self.universe.prototype_of(object);
            let is_stale = bias::epoch(found) != bias::epoch(prototype);
            let (value, cause) = match (bias::thread(found), heir) {
                _ if !bias::has_pattern(prototype) => (prototype, MarkCause::ClassNotBiasable),
                (Some(holder), _) if !is_stale => return Some(holder.into()),
                (_, Some(heir)) if is_stale => (biased_to(heir, prototype, found), MarkCause::Rebias),
                (_, Some(heir)) => (biased_to(heir, prototype, found), MarkCause::Bias),
                (_, None) => (bias::neutral(found), MarkCause::Revocation),
            };
            mark.compare_and_swap(found, value, cause).err()?;
        }
    }

    fn count_revocation(self, object: Oop) -> VmOperation {
        let (memory, flags, klass) = (self.memory(), &self.universe.flags, self.metaspace().klass_of(object));
        let (rebias_at, revoke_at) =
            (flags.biased_locking_bulk_rebias_threshold, flags.biased_locking_bulk_revoke_threshold);
        self.metaspace().note_changed(klass.id);
        let counter = klass.id.address().offset(REVOCATIONS_OFFSET);
        let (so_far, last_bulk): (u64, u64) =
            (memory.read(counter), memory.read(klass.id.address().offset(LAST_BULK_OFFSET)));
        let has_decayed = (rebias_at..revoke_at).contains(&so_far)
            && last_bulk != 0
            && self.universe.now() - last_bulk >= flags.biased_locking_decay_time * NANOS_PER_MILLI;
        let count = if has_decayed { 1 } else { so_far + 1 };
        memory.write(counter, count);
        self.thread.record_about(object, |object| EventKind::RevocationCounted {
            object,
            class: klass.display_name(),
            count: count as u32,
        });
        match count {
            _ if count == revoke_at => VmOperation::BulkRevoke,
            _ if count == rebias_at => VmOperation::BulkRebias,
            _ => VmOperation::RevokeBias,
        }
    }

    /// A held lock becomes the stack lock that it would have been without bias.
    fn revoke(self, object: Oop, stays_biasable: bool) {
        let (mark, found) = (self.mark(object), self.mark(object).peek());
        if !bias::has_pattern(found) {
            return;
        }
        let holder = self.bias_holder(found);
        let records = holder.map(|holder| self.walk(holder, object)).unwrap_or_default();
        let (Some(holder), Some(&oldest)) = (holder, records.first()) else {
            return match stays_biasable {
                true => {
                    mark.store(biased_to(Address::NULL, self.universe.prototype_of(object), found), MarkCause::Rebias)
                }
                false => mark.store(bias::neutral(found), MarkCause::Revocation),
            };
        };
        for record in records {
            let displaced = if record == oldest { bias::neutral(found) } else { RECURSIVE_MARK };
            self.memory().write(record.0, displaced.0);
            self.thread.record_about(object, |object| EventKind::LockRecordRewritten {
                object,
                holder: holder.id,
                record: record.0.into(),
                displaced,
            });
        }
        mark.store(oldest.0.into(), MarkCause::Revocation);
    }

    /// `None` if the thread has ended.
    fn bias_holder(self, mark: Word) -> Option<&'a JavaThread> {
        let threads = &self.universe.threads;
        threads.at(self.memory(), bias::thread(mark)?.into()).filter(|holder| threads.is_live(holder.id))
    }

    fn walk(self, holder: &JavaThread, object: Oop) -> Vec<LockRecord> {
        let mut records = self.universe.lock_records_in_use(holder);
        records.retain(|record| record.locked(self.memory()) == object);
        self.thread.recorder.record_stack(holder, true);
        self.thread.record_about(object, |object| EventKind::BiasHolderWalked {
            object,
            holder: holder.id,
            records: records.iter().map(|record| record.0.into()).collect(),
        });
        records
    }

    /// Starts a new epoch, in which every bias that is not held has lapsed.
    fn bulk_rebias(self, object: Oop, heir: Option<Address>) {
        let prototype = self.universe.prototype_of(object);
        if !bias::has_pattern(prototype) {
            return self.revoke(object, false);
        }
        let prototype = bias::with_epoch(prototype, bias::epoch(prototype) + 1);
        self.set_prototype(object, prototype);
        for mark in self.biased_classmates(object).into_iter().map(|held| self.mark(held)) {
            mark.store(bias::with_epoch(mark.peek(), bias::epoch(prototype)), MarkCause::EpochRefresh);
        }
        self.revoke(object, heir.is_some());
        let mark = self.mark(object);
        if let Some(heir) = heir.filter(|_| bias::has_pattern(mark.peek())) {
            mark.store(biased_to(heir, prototype, mark.peek()), MarkCause::Rebias);
        }
    }

    /// The instances that are not held keep their biased headers, until each is next used.
    fn bulk_revoke(self, object: Oop) {
        self.set_prototype(object, PROTOTYPE);
        self.biased_classmates(object).into_iter().chain([object]).for_each(|held| self.revoke(held, false));
    }

    fn set_prototype(self, object: Oop, after: Word) {
        let (klass, before) = (self.metaspace().klass_of(object), self.universe.prototype_of(object));
        self.metaspace().note_changed(klass.id);
        self.memory().write(klass.id.address().offset(PROTOTYPE_OFFSET), after.0);
        self.memory().write(klass.id.address().offset(LAST_BULK_OFFSET), self.universe.now());
        self.thread.record_about(object, |object| EventKind::PrototypeChanged {
            object,
            class: klass.display_name(),
            before,
            after,
        });
    }

    /// The objects of the same class as `object` that a thread holds by its bias.
    fn biased_classmates(self, object: Oop) -> Vec<Oop> {
        let mut held = self.universe.held_by_bias();
        held.retain(|&other| self.memory().klass_id(other) == self.memory().klass_id(object));
        held
    }
}

/// With the class's epoch and the object's age.
fn biased_to(thread: Address, prototype: Word, mark: Word) -> Word {
    Word(prototype.0 | thread.0 | mark.0 & AGE_MASK)
}
