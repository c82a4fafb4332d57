//! The tests for bias, which C2 places before `fast_lock` and `fast_unlock`.

use dynasmrt::{DynasmApi, DynasmLabelApi, dynasm};
use hotglass_trace::mark_word::AGE_MASK;
use hotglass_trace::mark_word::bias::{ANONYMOUS_MASK, EPOCH_MASK, PATTERN, PATTERN_MASK};
use hotglass_trace::record::Role::*;

use crate::jit::masm::{Label, MacroAssembler, emit};
use crate::oops::klass::PROTOTYPE_OFFSET;

impl MacroAssembler {
    /// Falls through for an object without bias. No path writes the lock record, not even the one to `slow`.
    pub(super) fn biased_lock(&mut self, slow: Label, locked: Label) {
        let (klass, [claim, revoke, unbiased]) = (self.objects.klass_offset, std::array::from_fn(|_| self.label()));
        steps! { self
            LockLoadMark { mov rax, [rsi] }
            BiasCopyMark { mov ecx, eax }
            BiasMaskPattern { and ecx, BYTE PATTERN_MASK as i8 }
            BiasTestPattern { cmp ecx, PATTERN as i32 }
            BiasBranchUnbiased { jne =>unbiased }
            BiasLoadClass { mov edx, [rsi + klass] }
            BiasLoadPrototype { mov rdx, [rdx + PROTOTYPE_OFFSET] }
            BiasAddThread { or rdx, r15 }
            BiasCopyExpected { mov rcx, rdx }
            BiasCompare { xor rcx, rax }
            BiasTestMine { and rcx, BYTE !AGE_MASK as i8 }
            BiasBranchMine { je =>locked }
            BiasTestClass { test cl, PATTERN_MASK as i8 }
            BiasBranchRevoke { jne =>revoke }
            BiasTestEpoch { test ecx, EPOCH_MASK as i32 }
            BiasBranchStale { jne =>claim }
            BiasExpectAnonymous { and eax, ANONYMOUS_MASK as i32 }
            BiasWithThread { lea rdx, [rax + r15] }
        }
        self.bind(claim);
        steps! { self
            BiasCasMark { lock cmpxchg [rsi], rdx }
            BiasBranchClaimed { je =>locked }
            BiasJumpSlow { jmp =>slow }
        }
        self.bind(revoke);
        steps! { self
            BiasDropThread { xor rdx, r15 }
            BiasCasPrototype { lock cmpxchg [rsi], rdx }
        }
        self.bind(unbiased);
    }

    pub(super) fn biased_unlock(&mut self, unlocked: Label) {
        steps! { self
            UnlockLoadMark { mov rcx, [rsi] }
            BiasMaskPattern { and ecx, BYTE PATTERN_MASK as i8 }
            BiasTestPattern { cmp ecx, PATTERN as i32 }
            BiasBranchUnlocked { je =>unlocked }
        }
    }
}
