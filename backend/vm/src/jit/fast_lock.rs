//! The inline lock and unlock sequences, which do what those of the profile's C2 do. `fast_lock` and `fast_unlock` end
//! with ZF=1 for "done" and ZF=0 for "call the runtime". The tests for bias come before them.
//!
//! The object is in rsi and the lock record in rbx; rax and rcx are scratch, and with bias or a lock stack rdx too.

use dynasmrt::{DynasmApi, DynasmLabelApi, dynasm};
use hotglass_trace::defect::Defect;
use hotglass_trace::event::Register::{self, Rbp, Rbx, Rdx, Rsi};
use hotglass_trace::event::{MARKER_ENTERED, MARKER_SUCCEEDED};
use hotglass_trace::profile::Rules;
use hotglass_trace::record::Role::{self, *};

use super::masm::{Label, MacroAssembler, Mem, emit};
use crate::code::RuntimeEntry;
use crate::threads::LockRecord;
use crate::threads::offsets::MARKER;
use crate::universe::Universe;

/// Instructions, each after its role, and each with a probe before it when probes are on.
macro_rules! steps {
    ($masm:ident $($role:ident { $($instruction:tt)* })*) => {$(
        $masm.probe(Some($role));
        emit!($masm; $($instruction)*);
    )*};
}

mod bias;
mod lightweight;
mod stack;

const OBJECT: i32 = LockRecord::OBJECT_OFFSET;

/// What the sequences of one VM look like.
#[derive(Clone, Copy)]
pub struct LockCode {
    rules: &'static Rules,
    pub uses_bias: bool,
    has_marker: bool,
    has_unlock_fence: bool,
}

/// What makes an instruction matter to a schedule.
#[derive(Clone, Copy)]
pub enum SequenceStep {
    BeginsLock,
    BeginsUnlock,
    TouchesHeader,
    /// Any field but `recursions`, which only the owner touches.
    TouchesMonitor,
    Fences,
}

impl SequenceStep {
    pub fn of(role: Role) -> Option<Self> {
        Some(match role {
            LockStoreObject => Self::BeginsLock,
            UnlockLoadObject => Self::BeginsUnlock,
            LockLoadMark | UnlockLoadMark | LockCasMark | UnlockCasMark => Self::TouchesHeader,
            BiasCasMark | BiasCasPrototype | PushCasMark | PopCasMark => Self::TouchesHeader,
            LockTestOwner | LockCasOwner | UnlockTestOwnerSelf | UnlockClearOwner | UnlockRetake => {
                Self::TouchesMonitor
            }
            UnlockLoadCxq | UnlockTestQueues | UnlockTestEntryList | UnlockTestSuccessor => Self::TouchesMonitor,
            UnlockFence => Self::Fences,
            _ => return None,
        })
    }
}

impl LockCode {
    pub fn of(universe: &Universe) -> Self {
        Self {
            rules: universe.rules,
            uses_bias: universe.uses_bias,
            has_marker: universe.flags.fast_lock_marker,
            has_unlock_fence: universe.settings.defect != Some(Defect::NoUnlockFence),
        }
    }

    /// The registers besides rax and rcx that the sequences may change.
    pub fn registers(self) -> &'static [Register] {
        if self.uses_bias || self.rules.mark_layout.is_lightweight() { &[Rsi, Rbx, Rdx] } else { &[Rsi, Rbx] }
    }
}

impl MacroAssembler {
    /// Locks the object in rsi with the lock record at `record` from rbp.
    pub fn fast_lock(&mut self, record: i32) {
        let (code, [done, slow, locked]) = (self.lock_code, std::array::from_fn(|_| self.label()));
        self.point_at(record);
        steps! { self LockStoreObject { mov [rbx + OBJECT], rsi } }
        if code.uses_bias {
            self.biased_lock(slow, locked);
        }
        if code.has_marker {
            steps! { self MarkerEntered { mov DWORD [r15 + MARKER], MARKER_ENTERED.0 as i32 } }
        }
        if code.rules.mark_layout.is_lightweight() {
            self.lightweight_lock(done)
        } else {
            self.stack_lock(done)
        }
        self.bind(done);
        if code.has_marker {
            self.mark_success();
        }
        steps! { self LockBranchDone { je =>locked } }
        self.bind(slow);
        self.slow_call(LockSlowCall, RuntimeEntry::MonitorEnter);
        self.bind(locked);
        self.probe(None);
    }

    /// Releases the lock that the record at `record` from rbp holds.
    pub fn fast_unlock(&mut self, record: i32) {
        let (code, [done, unlocked]) = (self.lock_code, std::array::from_fn(|_| self.label()));
        self.point_at(record);
        steps! { self UnlockLoadObject { mov rsi, [rbx + OBJECT] } }
        if code.uses_bias {
            self.biased_unlock(unlocked);
        }
        if code.rules.mark_layout.is_lightweight() {
            self.lightweight_unlock(done)
        } else {
            self.stack_unlock(done)
        }
        self.bind(done);
        steps! { self UnlockBranchDone { je =>unlocked } }
        self.slow_call(UnlockSlowCall, RuntimeEntry::MonitorExit);
        self.bind(unlocked);
        steps! { self UnlockFreeRecord { mov QWORD [rbx + OBJECT], 0 } }
        self.probe(None);
    }

    /// Between the store that releases a monitor and the loads that look for a thread to wake.
    fn unlock_fence(&mut self) {
        if self.lock_code.has_unlock_fence {
            steps! { self UnlockFence { lock add DWORD [rsp], 0 } }
        }
    }

    /// Leaves the flags alone.
    fn mark_success(&mut self) {
        let tested: Label = self.label();
        steps! { self
            MarkerBranchFailed { jne =>tested }
            MarkerSucceeded { mov DWORD [r15 + MARKER], MARKER_SUCCEEDED.0 as i32 }
        }
        self.bind(tested);
    }

    fn point_at(&mut self, record: i32) {
        self.role(LockRecordAddress);
        self.lea(Rbx, Mem::Based(Rbp, record));
    }

    fn slow_call(&mut self, role: Role, entry: RuntimeEntry) {
        self.probe(Some(role));
        self.call_runtime(entry);
    }
}
