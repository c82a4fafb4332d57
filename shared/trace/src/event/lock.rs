//! The vocabulary of events about headers and monitors.

use super::encoded;
use crate::word::Word;

/// What `-XX:+FastLockMarker` has the inline lock store in the thread as it begins, and if it ends with ZF=1.
pub const MARKER_ENTERED: Word = Word(0xc246_4cc2);
pub const MARKER_SUCCEEDED: Word = Word(0x4242_4242);

pub fn marker_name(marker: Word) -> &'static str {
    match marker {
        MARKER_ENTERED => "entered",
        MARKER_SUCCEEDED => "success",
        _ => "never written",
    }
}

encoded! {
    /// Which part of the VM touched memory.
    pub enum Site {
        /// The interpreter's fast path.
        Interpreter,
        /// An inline sequence in generated code.
        Compiled,
        Runtime,
    }

    /// How a lock was taken or released.
    pub enum LockPath {
        /// By swapping the header with a lock record.
        StackLock,
        /// The thread held the lock already, so only its lock record or its lock stack was touched.
        Recursive,
        Monitor,
        /// The object is biased to the thread.
        Bias,
        /// By changing the header's tag, with the object on the thread's lock stack.
        LockStack,
    }

    pub enum MarkCause {
        StackLock,
        StackUnlock,
        IdentityHash,
        Deflation,
        /// This and the next four are inflations, by [`InflationCause`].
        InflateMonitorEnter,
        InflateWait,
        InflateNotify,
        InflateHashCode,
        InflateMonitorExit,
        InflateLockStackFull,
        InflateInterleavedRecursion,
        /// The first thread to lock a biasable object.
        Bias,
        /// A bias of an earlier epoch, or the one that set off a bulk rebias, goes to another thread or to none.
        Rebias,
        Revocation,
        /// The bias is dropped because the class has stopped being biasable.
        ClassNotBiasable,
        /// A bulk rebias gives the new epoch to an object that is held.
        EpochRefresh,
        FastLock,
        FastUnlock,
    }

    pub enum InflationCause {
        /// Contention: the lock was held by another thread.
        MonitorEnter,
        Wait,
        /// `notify` by a thread that does not hold a stack lock on the object.
        Notify,
        /// An identity hash had nowhere else to go.
        HashCode,
        /// An unlock that found the header changed.
        MonitorExit,
        LockStackFull,
        /// The object is on the thread's lock stack, but not on top.
        InterleavedRecursion,
    }

    pub enum LockStackChange {
        Pushed,
        Popped,
        /// An unlock popped it, and then could not change the header.
        Restored,
        /// Its entries are gone, since its monitor now names the owner and counts the recursions.
        Removed,
        /// Nothing changed, but the trace has begun to follow the object.
        Observed,
    }

    pub enum VmOperation {
        RevokeBias,
        BulkRebias,
        BulkRevoke,
        EnableBiasedLocking,
        /// What every safepoint begins with, where no background thread deflates.
        DeflateIdleMonitors,
    }

    pub enum MonitorField {
        /// The displaced mark word.
        Header,
        /// 0, a thread, a lock record's address, "anonymous" or the deflater's marker. See `mark_word::owner`.
        Owner,
        Recursions,
        /// `succ`: 0 or a thread that is already awake.
        Successor,
        /// 0 or the address of the one contender that parks with a timeout.
        Responsible,
        /// Blocked entrants, as a signed number; negative once deflation is certain.
        Contentions,
        /// Threads inside `wait`, notified or not.
        Waiters,
    }

    /// The operation during which a monitor field was written.
    pub enum MonitorCause {
        Inflation,
        Enter,
        /// The holder replaces its lock record's address with its own.
        ClaimStackLock,
        Exit,
        /// An exiting thread takes the monitor back in order to wake a successor.
        Retake,
        Wait,
        IdentityHash,
        Deflation,
        /// The thread that has the object on its lock stack replaces the anonymous owner with itself.
        ClaimAnonymous,
        /// The thread's last write has not left its store buffer, so the others still see the old value.
        StoreHeld,
        /// The write that was held is the thread's own view again, or has reached memory.
        StoreResumed,
    }

    pub enum Queue {
        /// Where arrivals push themselves; the newest is at the head.
        Cxq,
        EntryList,
        WaitSet,
    }

    pub enum QueueCause {
        Contended,
        /// An exiting owner found the EntryList empty and moved all of cxq there.
        Drained,
        /// The thread got the monitor and unlinked itself.
        Acquired,
        Wait,
        Notify,
        /// A timeout or an interrupt ended the wait.
        WaitCancelled,
    }

    pub enum WaitEnd {
        Notified,
        TimedOut,
        Interrupted,
        /// Only in a run with a schedule.
        Spurious,
    }
}

impl From<InflationCause> for MarkCause {
    fn from(cause: InflationCause) -> Self {
        match cause {
            InflationCause::MonitorEnter => Self::InflateMonitorEnter,
            InflationCause::Wait => Self::InflateWait,
            InflationCause::Notify => Self::InflateNotify,
            InflationCause::HashCode => Self::InflateHashCode,
            InflationCause::MonitorExit => Self::InflateMonitorExit,
            InflationCause::LockStackFull => Self::InflateLockStackFull,
            InflationCause::InterleavedRecursion => Self::InflateInterleavedRecursion,
        }
    }
}
