//! `fast_lock` and `fast_unlock` in JDK 25, with the monitor table and without.

use dynasmrt::{DynasmApi, DynasmLabelApi, dynasm};
use hotglass_trace::event::{MonitorField, Queue};
use hotglass_trace::mark_word::{MONITOR_TAG, MarkLayout, TAG_MASK, UNLOCKED_TAG};
use hotglass_trace::record::Role::*;

use crate::jit::masm::{Label, MacroAssembler, emit};
use crate::locks::{field_offset, queue_offset};
use crate::threads::LOCK_STACK_END;
use crate::threads::offsets::{LOCK_STACK_TOP, MONITOR_CACHE, OWNER_ID, UNLOCKED_MONITOR};

impl MacroAssembler {
    pub(super) fn lightweight_lock(&mut self, done: Label) {
        let [push, inflated, success] = std::array::from_fn(|_| self.label());
        if self.has_monitor_table() {
            steps! { self CacheClearRecord { mov QWORD [rbx], 0 } }
        }
        steps! { self
            LockLoadMark { mov rax, [rsi] }
            LockTestMonitor { test al, MONITOR_TAG as i8 }
            LockBranchInflated { jne =>inflated }
            PushLoadTop { mov edx, [r15 + LOCK_STACK_TOP] }
            PushTestFull { cmp edx, LOCK_STACK_END - 1 }
            PushBranchFull { jg =>done }
            PushTestTop { cmp rsi, [r15 + rdx - 8] }
            PushBranchRecursive { je =>push }
            LockExpectUnlocked { or rax, BYTE UNLOCKED_TAG as i8 }
            PushLockedMark { lea rcx, [rax - 1] }
            PushCasMark { lock cmpxchg [rsi], rcx }
            PushBranchFailed { jne =>done }
        }
        self.bind(push);
        steps! { self
            PushObject { mov [r15 + rdx], rsi }
            PushRaiseTop { add DWORD [r15 + LOCK_STACK_TOP], 8 }
            PushJumpSuccess { jmp =>success }
        }
        self.bind(inflated);
        if self.has_monitor_table() {
            self.search_monitor_cache(done);
        } else {
            steps! { self LockKeepMonitor { mov rcx, rax } }
        }
        let [owner, recursions] =
            [MonitorField::Owner, MonitorField::Recursions].map(|field| self.in_monitor(field_offset(field)));
        steps! { self
            LockLoadOwnerId { mov rdx, [r15 + OWNER_ID] }
            LockExpectNoOwner { xor eax, eax }
            LockCasOwner { lock cmpxchg [rcx + owner], rdx }
            LockBranchOwned { je =>done }
            LockTestOwnerSelf { cmp rax, rdx }
            LockBranchOtherOwner { jne =>done }
            LockCountRecursion { inc QWORD [rcx + recursions] }
        }
        self.bind(success);
        steps! { self LockSetSuccess { xor eax, eax } }
    }

    pub(super) fn lightweight_unlock(&mut self, done: Label) {
        let [inflated, outermost, success] = std::array::from_fn(|_| self.label());
        steps! { self
            PushLoadTop { mov edx, [r15 + LOCK_STACK_TOP] }
            PushTestTop { cmp rsi, [r15 + rdx - 8] }
            PopBranchInflated { jne =>inflated }
            PopLowerTop { sub DWORD [r15 + LOCK_STACK_TOP], 8 }
            PopTestRecursive { cmp rsi, [r15 + rdx - 16] }
            UnlockBranchRecursive { je =>done }
            LockLoadMark { mov rax, [rsi] }
            PopExpectLocked { and rax, BYTE !TAG_MASK as i8 }
            PopUnlockedMark { lea rcx, [rax + 1] }
            PopCasMark { lock cmpxchg [rsi], rcx }
            PopBranchUnlocked { je =>done }
            PopRestoreTop { mov [r15 + LOCK_STACK_TOP], edx }
            UnlockJumpDone { jmp =>done }
        }
        self.bind(inflated);
        if self.has_monitor_table() {
            steps! { self
                CacheFromRecord { mov rcx, [rbx] }
                CacheTestEmpty { cmp rcx, 1 }
                CacheBranchMiss { jb =>done }
            }
        } else {
            steps! { self UnlockLoadMark { mov rcx, [rsi] } }
        }
        let fields = [MonitorField::Owner, MonitorField::Recursions, MonitorField::Successor];
        let [owner, recursions, successor] = fields.map(|field| self.in_monitor(field_offset(field)));
        let entry_list = self.in_monitor(queue_offset(Queue::EntryList));
        steps! { self
            UnlockTestRecursions { cmp QWORD [rcx + recursions], 0 }
            UnlockBranchOutermost { je =>outermost }
            UnlockCountRecursion { dec QWORD [rcx + recursions] }
            UnlockJumpSuccess { jmp =>success }
        }
        self.bind(outermost);
        steps! { self
            UnlockClearOwner { mov QWORD [rcx + owner], 0 }
        }
        self.unlock_fence();
        steps! { self
            UnlockTestEntryList { cmp QWORD [rcx + entry_list], 0 }
            UnlockBranchNoEntrants { je =>done }
            UnlockTestSuccessor { cmp QWORD [rcx + successor], 0 }
            UnlockBranchSuccessor { jne =>success }
            UnlockNoteMonitor { mov [r15 + UNLOCKED_MONITOR], rcx }
            UnlockSetFailure { or eax, 1 }
            UnlockJumpDone { jmp =>done }
        }
        self.bind(success);
        steps! { self UnlockSetSuccess { xor eax, eax } }
    }

    /// Leaves the monitor in rcx and in the lock record. The table itself is for the runtime to search.
    fn search_monitor_cache(&mut self, miss: Label) {
        let [search, found] = std::array::from_fn(|_| self.label());
        steps! { self CacheStart { lea rdx, [r15 + MONITOR_CACHE] } }
        self.bind(search);
        steps! { self
            CacheLoadMonitor { mov rcx, [rdx + 8] }
            CacheTestObject { cmp rsi, [rdx] }
            CacheBranchFound { je =>found }
            CacheNext { add rdx, 16 }
            CacheTestEmpty { cmp rcx, 1 }
            CacheBranchSearch { jae =>search }
            CacheBranchMiss { jb =>miss }
        }
        self.bind(found);
        steps! { self CacheInRecord { mov [rbx], rcx } }
    }

    fn has_monitor_table(&self) -> bool {
        self.lock_code.rules.mark_layout == MarkLayout::Compact
    }

    /// An address that comes from a header still has its tag.
    fn in_monitor(&self, offset: i32) -> i32 {
        if self.has_monitor_table() { offset } else { offset - MONITOR_TAG as i32 }
    }
}
