//! The words for each [`Role`]: what the instruction is for, and what came of it.

use crate::event::Register;
use crate::trace::Role::{self, *};

const ZERO_FLAG: u32 = 1 << 6;

/// What an instruction is for, in a few words. A test is a question, which [`Execution::verdict`] answers.
pub fn purpose(role: Role) -> &'static str {
    match role {
        Probe => "record the registers",
        LockRecordAddress => "find the lock record",
        LockStoreObject => "note the object in the record",
        LockLoadMark | UnlockLoadMark => "read the header",
        LockTestMonitor | UnlockTestMonitor => "is it a monitor?",
        LockBranchInflated => "if so, use it",
        LockExpectUnlocked => "expect it to be unlocked",
        LockSaveMark => "save that in the record",
        LockCasMark => "swap the record in",
        LockBranchStackLocked | LockBranchOwned => "done if it worked",
        LockStackDistance => "how far is it from rsp?",
        LockTestRecursive => "my own, within a page?",
        LockSaveRecursion => "store that: 0 means recursive",
        LockSkipInflated => "skip the monitor code",
        LockKeepMonitor => "keep the monitor's address",
        LockExpectNoOwner | UnlockExpectNoOwner => "expect no owner",
        LockCasOwner => "become the owner",
        LockSaveUnusedMark => "mark the record as unused",
        LockTestOwnerSelf => "am I the owner?",
        LockBranchOtherOwner => "if not, give up",
        LockCountRecursion => "count one more entry",
        LockSetSuccess | UnlockSetSuccess => "set ZF for success",
        LockBranchDone | UnlockBranchDone => "done if ZF=1",
        LockSlowCall | UnlockSlowCall => "ask the runtime",
        UnlockLoadObject => "get the object from the record",
        UnlockTestRecursive => "a recursive entry?",
        UnlockBranchRecursive => "if so, done",
        UnlockBranchStacked => "if not, a stack lock",
        UnlockTestRecursions => "any recursions?",
        UnlockBranchOutermost => "if not, release it",
        UnlockCountRecursion => "count one entry less",
        UnlockJumpSuccess => "still the owner: done",
        UnlockLoadCxq => "read cxq",
        UnlockTestQueues => "anyone there or in EntryList?",
        UnlockBranchQueued => "if so, see to them",
        UnlockClearOwner => "clear the owner",
        UnlockJumpDone => "go to the final test",
        UnlockTestSuccessor => "is a successor awake?",
        UnlockBranchNoSuccessor => "if not, one must be woken",
        UnlockFence => "fence: make that store visible",
        UnlockBranchSuccessor => "if so, done",
        UnlockRetake => "take the monitor back",
        UnlockBranchTakenOver => "if not, the new owner wakes one",
        UnlockSetFailure => "clear ZF for failure",
        UnlockLoadDisplaced => "get the saved header",
        UnlockExpectRecord => "expect my record's address",
        UnlockCasMark => "swap the header back",
        UnlockFreeRecord => "free the record",
        CardSlotAddress => "barrier: the slot's address",
        CardNumber => "÷ 512: its card",
        CardDirty => "0 makes the card dirty",
    }
}

/// The label of the place that a branch goes to.
pub(super) fn branch_target(role: Role) -> Option<&'static str> {
    Some(match role {
        LockBranchInflated => "inflated",
        LockBranchStackLocked | LockSkipInflated | LockBranchOwned | LockBranchOtherOwner => "done",
        UnlockBranchRecursive | UnlockJumpDone => "done",
        LockBranchDone => "locked",
        UnlockBranchStacked => "stacked",
        UnlockBranchOutermost => "outermost",
        UnlockJumpSuccess | UnlockBranchSuccessor | UnlockBranchTakenOver => "success",
        UnlockBranchQueued => "queued",
        UnlockBranchNoSuccessor => "failure",
        UnlockBranchDone => "unlocked",
        _ => return None,
    })
}

/// One execution of an instruction, from an `Instruction` event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Execution {
    pub role: Role,
    pub flags: u32,
    pub taken: bool,
}

/// What a test, a compare-and-swap or a conditional branch came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    Yes,
    No,
    Taken,
    #[strum(to_string = "not taken")]
    NotTaken,
    #[strum(to_string = "swapped, ZF=1")]
    Swapped,
    #[strum(to_string = "failed, ZF=0")]
    Failed,
}

impl Execution {
    pub fn zero_flag(self) -> bool {
        self.flags & ZERO_FLAG != 0
    }

    /// `None` for an instruction that decides nothing.
    pub fn verdict(self) -> Option<Verdict> {
        let answer = |yes| if yes { Verdict::Yes } else { Verdict::No };
        Some(match self.role {
            LockCasMark | LockCasOwner | UnlockRetake | UnlockCasMark if self.zero_flag() => Verdict::Swapped,
            LockCasMark | LockCasOwner | UnlockRetake | UnlockCasMark => Verdict::Failed,
            LockTestRecursive | LockTestOwnerSelf | UnlockTestRecursive => answer(self.zero_flag()),
            LockTestMonitor | UnlockTestMonitor | UnlockTestRecursions | UnlockTestQueues | UnlockTestSuccessor => {
                answer(!self.zero_flag())
            }
            LockSkipInflated | UnlockJumpSuccess | UnlockJumpDone => return None,
            role if branch_target(role).is_none() => return None,
            _ if self.taken => Verdict::Taken,
            _ => Verdict::NotTaken,
        })
    }
}

/// What the scratch registers hold after `sequence`, for those that it has loaded.
pub fn register_meanings(sequence: &[Execution]) -> Vec<(Register, &'static str)> {
    let (mut rax, mut rcx) = (None, None);
    for execution in sequence {
        let failed = execution.verdict() == Some(Verdict::Failed);
        match execution.role {
            LockLoadMark => rax = Some("the header"),
            LockExpectUnlocked | UnlockExpectRecord => rax = Some("the expected header"),
            LockCasMark | UnlockCasMark if failed => rax = Some("the header found"),
            LockCasMark | UnlockCasMark => rax = Some("the old header"),
            LockStackDistance => rax = Some("header minus rsp"),
            LockTestRecursive => rax = Some("0 only if recursive"),
            LockKeepMonitor => rcx = Some("the monitor, plus tag"),
            LockExpectNoOwner | UnlockExpectNoOwner => rax = Some("the expected owner"),
            LockCasOwner | UnlockRetake if failed => rax = Some("the owner found"),
            LockCasOwner | UnlockRetake => rax = Some("the old owner"),
            UnlockLoadMark => rcx = Some("the header"),
            UnlockLoadCxq => rax = Some("the head of cxq"),
            UnlockTestQueues => rax = Some("cxq | EntryList"),
            UnlockLoadDisplaced => rcx = Some("the saved header"),
            LockSetSuccess | UnlockSetSuccess | UnlockSetFailure => rax = None,
            // The runtime need not preserve them.
            LockSlowCall | UnlockSlowCall => (rax, rcx) = (None, None),
            _ => {}
        }
    }
    let meanings = [(Register::Rax, rax), (Register::Rcx, rcx)];
    meanings.into_iter().filter_map(|(register, meaning)| Some((register, meaning?))).collect()
}
