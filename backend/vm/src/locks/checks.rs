//! What must hold of any way of locking. The checks keep their own account of who is inside which block, and so
//! believe nothing that the protocols wrote.

use std::cell::{Cell, RefCell};

use hotglass_trace::event::{LockPath, Site};
use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::{Finding, FindingKind};
use rustc_hash::FxHashMap;

use super::{LockRecord, Monitor};
use crate::oops::Oop;
use crate::runtime::{Thread, Vm};

#[derive(Default)]
pub struct LockChecks {
    /// Those given out since objects last moved.
    hashes: RefCell<FxHashMap<Oop, u32>>,
}

/// The checks' part of a thread.
#[derive(Clone, Default)]
pub struct HeldLocks {
    /// One for each block that it is inside.
    records: RefCell<Vec<LockRecord>>,
    /// It has given this one up, inside `wait`.
    waits_in: Cell<Option<Monitor>>,
}

impl LockChecks {
    pub fn forget_addresses(&self) {
        self.hashes.borrow_mut().clear();
    }
}

impl HeldLocks {
    pub fn copy_from(&self, other: &Self) {
        self.records.borrow_mut().clone_from(&other.records.borrow());
    }

    fn is_inside(&self, vm: &Vm, object: Oop) -> bool {
        self.records.borrow().iter().any(|record| record.object(&vm.memory) == Some(object))
            && self.waits_in.get().is_none_or(|monitor| monitor.object(&vm.memory) != object)
    }
}

/// Every tier reports both ends of each lock and unlock here. Compiled code does so from its probes.
impl Thread<'_> {
    #[inline]
    pub fn begin_locking(self, object: Oop, record: LockRecord, site: Site) {
        if let Some(steering) = self.vm.steering() {
            steering.leftover.inspect(|leftover| self.memory().write(record.0, leftover.0));
        }
        self.record_lock_request(object, record, site);
    }

    #[inline]
    pub fn end_locking(self, record: LockRecord, path: LockPath) {
        self.leave_locking_switch_point();
        self.record_lock_acquired(record, path);
        if self.vm.lock_checks.is_some() {
            self.control.held.records.borrow_mut().push(record);
            self.check_exclusion(record.locked(self.memory()));
        }
    }

    #[inline]
    pub fn begin_unlocking(self, record: LockRecord, site: Site) {
        self.record_unlock_request(record, site);
        if self.vm.lock_checks.is_some() {
            self.control.held.records.borrow_mut().retain(|&held| held != record);
        }
    }

    #[inline]
    pub fn end_unlocking(self, object: Oop, record: LockRecord, path: LockPath) {
        self.record_lock_released(object, record, path);
        if self.vm.lock_checks.is_some()
            && !self.control.held.is_inside(self.vm, object)
            && self.is_owner(object, self.mark(object).peek())
        {
            let (name, lock) = (self.control.name.borrow().clone(), self.vm.describe_object(object));
            self.lock_invariant_broken(format!(
                "stranded monitor: \"{name}\" has left its last synchronized block on {lock}, and still owns the lock"
            ));
        }
    }

    pub(super) fn begin_waiting(self, monitor: Monitor) {
        self.control.held.waits_in.set(Some(monitor));
    }

    pub(super) fn end_waiting(self, monitor: Monitor) {
        self.control.held.waits_in.set(None);
        if self.vm.lock_checks.is_some() {
            self.check_exclusion(monitor.object(self.memory()));
        }
    }

    pub(super) fn check_hash(self, object: Oop, hash: u32) {
        let earlier = self.vm.lock_checks.as_ref().and_then(|checks| checks.hashes.borrow_mut().insert(object, hash));
        if let Some(earlier) = earlier.filter(|&earlier| earlier != hash) {
            let object = self.vm.describe_object(object);
            self.lock_invariant_broken(format!("the identity hash of {object} changed from {earlier:#x} to {hash:#x}"));
        }
    }

    fn check_exclusion(self, object: Oop) {
        let vm = self.vm;
        let is_rival = |id: ThreadId| id != self.control.id && vm.threads.get(id).held.is_inside(vm, object);
        if let Some(rival) = vm.threads.find_live(is_rival) {
            let [name, rival] = [self.control, rival].map(|thread| thread.name.borrow().clone());
            let lock = vm.describe_object(object);
            self.lock_invariant_broken(format!("\"{name}\" and \"{rival}\" are both inside a block that locks {lock}"));
        }
    }

    #[cold]
    pub(super) fn lock_invariant_broken(self, message: String) {
        self.vm.report(self.control.id, Finding { kind: FindingKind::BrokenInvariant, message, cycle: Vec::new() });
    }
}
