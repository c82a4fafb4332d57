//! Names for the places that the branches of a lock sequence lead to.

use crate::record::Role::{self, *};

/// The label of the place that a branch goes to.
pub fn branch_target(role: Role) -> Option<&'static str> {
    Some(match role {
        LockBranchInflated | PopBranchInflated => "inflated",
        LockBranchStackLocked | LockSkipInflated | LockBranchOwned | LockBranchOtherOwner => "done",
        UnlockBranchRecursive | UnlockJumpDone => "done",
        LockBranchDone | BiasBranchMine | BiasBranchClaimed => "locked",
        UnlockBranchStacked => "stacked",
        UnlockBranchOutermost => "outermost",
        UnlockJumpSuccess | UnlockBranchSuccessor | UnlockBranchTakenOver => "success",
        UnlockBranchQueued => "queued",
        UnlockBranchNoSuccessor => "failure",
        UnlockBranchDone | BiasBranchUnlocked => "unlocked",
        UnlockBranchSlow | PushBranchFull | PushBranchFailed | PopBranchUnlocked => "done",
        UnlockBranchNoEntrants | CacheBranchMiss => "done",
        MarkerBranchFailed => "tested",
        BiasBranchUnbiased => "fast_lock",
        BiasBranchRevoke => "revoke",
        BiasBranchStale => "claim",
        BiasJumpSlow => "slow",
        PushBranchRecursive => "push",
        PushJumpSuccess => "success",
        CacheBranchFound => "found",
        CacheBranchSearch => "search",
        _ => return None,
    })
}
