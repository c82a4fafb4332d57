//! The vocabulary of events about threads.

use super::encoded;
use crate::ids::{CodeId, MethodId};
use crate::word::Word;

encoded! {
    /// `java.lang.Thread.State`, from `start` on.
    pub enum ThreadState {
        Runnable,
        Blocked,
        Waiting,
        TimedWaiting,
        Terminated,
    }

    pub enum SwitchReason {
        /// Its time slice ran out.
        Preempted,
        Yielded,
        Parked,
        Ended,
    }

    pub enum ParkReason {
        MonitorEnter,
        ObjectWait,
        Sleep,
        /// `LockSupport.park`, on which `java.util.concurrent` is built.
        LockSupport,
        /// Another thread is running the static initialiser of a class that this one needs.
        ClassInitialization,
        /// One of the VM's own threads has nothing to do.
        Idle,
        /// The thread waits for the others to reach a safepoint, or for the work done there to end.
        Safepoint,
        /// A compiler thread waits out its task's modelled duration.
        Compiling,
    }

    pub enum Stream {
        Stdout,
        Stderr,
    }

    /// One activation on a thread's Java stack. Its lock records lie below `address` and above the next frame's.
    pub struct Frame {
        pub method: MethodId,
        pub bci: u32,
        /// The frame pointer.
        pub address: Word,
        /// The code running it; `None` for the interpreter and for native methods.
        pub code: Option<CodeId>,
    }
}
