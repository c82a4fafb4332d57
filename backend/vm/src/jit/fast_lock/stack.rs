//! `fast_lock` and `fast_unlock` up to JDK 21. A lock that fails always leaves its record other than 0.

use dynasmrt::{DynasmApi, DynasmLabelApi, dynasm};
use hotglass_trace::event::{MonitorField, Queue};
use hotglass_trace::mark_word::{MONITOR_TAG, UNLOCKED_TAG, UNUSED_MARK};
use hotglass_trace::profile::InlineMonitor;
use hotglass_trace::record::Role::*;

use crate::jit::masm::{Label, MacroAssembler, emit};
use crate::locks::{RECURSION_MASK, field_offset, queue_offset};

// A header's pointer to its monitor is used as it is, so the tag is taken off each offset.
const TAG: i32 = MONITOR_TAG as i32;
const OWNER: i32 = field_offset(MonitorField::Owner) - TAG;
const RECURSIONS: i32 = field_offset(MonitorField::Recursions) - TAG;
const SUCCESSOR: i32 = field_offset(MonitorField::Successor) - TAG;
const CXQ: i32 = queue_offset(Queue::Cxq) - TAG;
const ENTRY_LIST: i32 = queue_offset(Queue::EntryList) - TAG;

impl MacroAssembler {
    pub(super) fn stack_lock(&mut self, done: Label) {
        let (inflated, style) = (self.label(), self.lock_code.rules.inline_monitor);
        steps! { self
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
        steps! { self LockKeepMonitor { mov rcx, rax } }
        if style == InlineMonitor::ReadsOwner {
            steps! { self
                LockSaveUnusedMark { mov QWORD [rbx], UNUSED_MARK.0 as i32 }
                LockTestOwner { cmp QWORD [rcx + OWNER], 0 }
                UnlockBranchSlow { jne =>done }
            }
        }
        steps! { self
            LockExpectNoOwner { xor eax, eax }
            LockCasOwner { lock cmpxchg [rcx + OWNER], r15 }
        }
        if style != InlineMonitor::ReadsOwner {
            steps! { self LockSaveUnusedMark { mov QWORD [rbx], UNUSED_MARK.0 as i32 } }
        }
        if style == InlineMonitor::CountsRecursion {
            steps! { self
                LockBranchOwned { je =>done }
                LockTestOwnerSelf { cmp rax, r15 }
                LockBranchOtherOwner { jne =>done }
                LockCountRecursion { inc QWORD [rcx + RECURSIONS] }
                LockSetSuccess { xor eax, eax }
            }
        }
    }

    pub(super) fn stack_unlock(&mut self, done: Label) {
        let [queued, failure, success, stacked] = std::array::from_fn(|_| self.label());
        steps! { self
            UnlockTestRecursive { cmp QWORD [rbx], 0 }
            UnlockBranchRecursive { je =>done }
            UnlockLoadMark { mov rcx, [rsi] }
            UnlockTestMonitor { test cl, TAG as i8 }
            UnlockBranchStacked { je =>stacked }
        }
        self.unless_outermost(done, success);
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
        }
        self.unlock_fence();
        steps! { self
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
    }

    /// Falls through only if the monitor in rcx is to be released.
    fn unless_outermost(&mut self, done: Label, success: Label) {
        let (outermost, style) = (self.label(), self.lock_code.rules.inline_monitor);
        if style == InlineMonitor::ReadsOwner {
            steps! { self
                UnlockTestOwnerSelf { cmp [rcx + OWNER], r15 }
                LockBranchOtherOwner { jne =>done }
            }
        }
        steps! { self UnlockTestRecursions { cmp QWORD [rcx + RECURSIONS], 0 } }
        if style == InlineMonitor::CountsRecursion {
            steps! { self
                UnlockBranchOutermost { je =>outermost }
                UnlockCountRecursion { dec QWORD [rcx + RECURSIONS] }
                UnlockJumpSuccess { jmp =>success }
            }
        } else {
            steps! { self UnlockBranchSlow { jne =>done } }
        }
        self.bind(outermost);
    }
}
