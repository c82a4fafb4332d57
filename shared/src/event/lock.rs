//! The vocabulary of events about headers and monitors.

use super::encoded;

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
        /// The thread's stack lock was already held, so only the record was touched.
        Recursive,
        Monitor,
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
    }

    pub enum MonitorField {
        /// The displaced mark word.
        Header,
        /// 0, a thread's address, a lock record's address, or the deflater's marker.
        Owner,
        Recursions,
        /// `succ`: 0 or the address of a thread that is already awake.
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
        }
    }
}
