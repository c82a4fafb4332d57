//! The inline lock and unlock sequences, which do what those of HotSpot 17's C2 do. Each ends with ZF=1 for "done"
//! and ZF=0 for "call the runtime".
//!
//! The object is in rsi and the lock record in rbx; rax and rcx are scratch.

use dynasmrt::{DynasmApi, DynasmLabelApi, dynasm};
use hotglass_shared::event::{MonitorField, Queue, Register};
use hotglass_shared::mark_word::{MONITOR_TAG, UNLOCKED_TAG, UNUSED_MARK};
use hotglass_shared::trace::Role::{self, *};

use super::RuntimeEntry;
use super::masm::{MacroAssembler, Mem, emit};
use crate::locks::{LockRecord, RECURSION_MASK, field_offset, queue_offset};

/// The registers besides rax and rcx that the sequences may change.
pub const LOCK_REGISTERS: [Register; 2] = [Register::Rsi, Register::Rbx];

// A header's pointer to its monitor is used as it is, so the tag is taken off each offset.
const TAG: i32 = MONITOR_TAG as i32;
const OWNER: i32 = field_offset(MonitorField::Owner) - TAG;
const RECURSIONS: i32 = field_offset(MonitorField::Recursions) - TAG;
const SUCCESSOR: i32 = field_offset(MonitorField::Successor) - TAG;
const CXQ: i32 = queue_offset(Queue::Cxq) - TAG;
const ENTRY_LIST: i32 = queue_offset(Queue::EntryList) - TAG;
const OBJECT: i32 = LockRecord::OBJECT_OFFSET;

/// Instructions, each after its role, and each with a probe before it when probes are on.
macro_rules! steps {
    ($masm:ident $($role:ident { $($instruction:tt)* })*) => {$(
        $masm.probe(Some($role));
        emit!($masm; $($instruction)*);
    )*};
}

impl MacroAssembler {
    /// Locks the object in rsi with the lock record at `record` from rbp.
    pub fn fast_lock(&mut self, record: i32) {
        let [inflated, done, locked] = std::array::from_fn(|_| self.label());
        self.point_at(record);
        steps! { self
            LockStoreObject { mov [rbx + OBJECT], rsi }
            LockLoadMark { mov rax, [rsi] }
            LockTestMonitor { test al, TAG as i8 }
            LockBranchInflated { jne =>inflated }
            LockExpectUnlocked { or rax, BYTE UNLOCKED_TAG as i8 }
            LockSaveMark { mov [rbx], rax }
            LockCasMark { lock cmpxchg [rsi], rbx }
            LockBranchStackLocked { je =>done }
            LockStackDistance { sub rax, rsp }
            LockTestRecursive { and rax, DWORD RECURSION_MASK }
            LockSaveRecursion { mov [rbx], rax }
            LockSkipInflated { jmp =>done }
        }
        self.bind(inflated);
        steps! { self
            LockKeepMonitor { mov rcx, rax }
            LockExpectNoOwner { xor eax, eax }
            LockCasOwner { lock cmpxchg [rcx + OWNER], r15 }
            LockSaveUnusedMark { mov QWORD [rbx], UNUSED_MARK.0 as i32 }
            LockBranchOwned { je =>done }
            LockTestOwnerSelf { cmp rax, r15 }
            LockBranchOtherOwner { jne =>done }
            LockCountRecursion { inc QWORD [rcx + RECURSIONS] }
            LockSetSuccess { xor eax, eax }
        }
        self.bind(done);
        steps! { self LockBranchDone { je =>locked } }
        self.slow_call(LockSlowCall, RuntimeEntry::MonitorEnter);
        self.bind(locked);
        self.probe(None);
    }

    /// Releases the lock that the record at `record` from rbp holds.
    pub fn fast_unlock(&mut self, record: i32) {
        let [outermost, queued, failure, success, stacked, done, unlocked] = std::array::from_fn(|_| self.label());
        self.point_at(record);
        steps! { self
            UnlockLoadObject { mov rsi, [rbx + OBJECT] }
            UnlockTestRecursive { cmp QWORD [rbx], 0 }
            UnlockBranchRecursive { je =>done }
            UnlockLoadMark { mov rcx, [rsi] }
            UnlockTestMonitor { test cl, TAG as i8 }
            UnlockBranchStacked { je =>stacked }
            UnlockTestRecursions { cmp QWORD [rcx + RECURSIONS], 0 }
            UnlockBranchOutermost { je =>outermost }
            UnlockCountRecursion { dec QWORD [rcx + RECURSIONS] }
            UnlockJumpSuccess { jmp =>success }
        }
        self.bind(outermost);
        steps! { self
            UnlockLoadCxq { mov rax, [rcx + CXQ] }
            UnlockTestQueues { or rax, [rcx + ENTRY_LIST] }
            UnlockBranchQueued { jne =>queued }
            UnlockClearOwner { mov QWORD [rcx + OWNER], 0 }
            UnlockJumpDone { jmp =>done }
        }
        self.bind(queued);
        steps! { self
            UnlockTestSuccessor { cmp QWORD [rcx + SUCCESSOR], 0 }
            UnlockBranchNoSuccessor { je =>failure }
            UnlockClearOwner { mov QWORD [rcx + OWNER], 0 }
            UnlockFence { lock add DWORD [rsp], 0 }
            UnlockTestSuccessor { cmp QWORD [rcx + SUCCESSOR], 0 }
            UnlockBranchSuccessor { jne =>success }
            UnlockExpectNoOwner { xor eax, eax }
            UnlockRetake { lock cmpxchg [rcx + OWNER], r15 }
            UnlockBranchTakenOver { jne =>success }
        }
        self.bind(failure);
        steps! { self
            UnlockSetFailure { or eax, 1 }
            UnlockJumpDone { jmp =>done }
        }
        self.bind(success);
        steps! { self
            UnlockSetSuccess { xor eax, eax }
            UnlockJumpDone { jmp =>done }
        }
        self.bind(stacked);
        steps! { self
            UnlockLoadDisplaced { mov rcx, [rbx] }
            UnlockExpectRecord { mov rax, rbx }
            UnlockCasMark { lock cmpxchg [rsi], rcx }
        }
        self.bind(done);
        steps! { self UnlockBranchDone { je =>unlocked } }
        self.slow_call(UnlockSlowCall, RuntimeEntry::MonitorExit);
        self.bind(unlocked);
        steps! { self UnlockFreeRecord { mov QWORD [rbx + OBJECT], 0 } }
        self.probe(None);
    }

    fn point_at(&mut self, record: i32) {
        self.role(LockRecordAddress);
        self.lea(Register::Rbx, Mem::Based(Register::Rbp, record));
    }

    fn slow_call(&mut self, role: Role, entry: RuntimeEntry) {
        self.probe(Some(role));
        self.call_runtime(entry);
    }
}
