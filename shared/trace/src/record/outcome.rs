//! How a run ended, and what was wrong with it.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::event::encoded;
use crate::ids::{ObjectId, ThreadId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Outcome {
    /// The program ended with no finding. `status` is what it gave to `System.exit`, or 0.
    Completed { status: i32 },
    /// The program, or the VM under it, did something wrong.
    Failed { findings: Vec<Finding> },
    /// The program cannot be run on: it is broken, or uses something that the class library lacks.
    Rejected { message: String },
    /// The run was ended from outside: cancelled, or past a limit.
    Stopped { message: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Finding {
    pub kind: FindingKind,
    /// A summary line, perhaps followed by indented lines of detail.
    pub message: String,
    /// For a deadlock with a cycle: each thread in it, and whom it waits for.
    pub cycle: Vec<WaitEdge>,
}

encoded! {
    #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
    pub enum FindingKind {
        UncaughtException,
        /// No thread can ever run again, or some threads wait for each other in a cycle.
        Deadlock,
        BrokenInvariant,
        Crash,
        /// A thread wrote a variable that another had changed since it read it, as in a racing `count++`.
        LostUpdate,
        /// A JUnit test ended with an exception.
        FailedTest,
        /// Only on request: two accesses to a variable, one of them a write, that nothing orders.
        DataRace,
    }

    #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
    pub struct WaitEdge {
        pub waiter: ThreadId,
        /// The lock wanted, if the wait is for a lock.
        pub object: Option<ObjectId>,
        pub holder: ThreadId,
    }
}
