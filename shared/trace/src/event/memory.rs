//! The vocabulary of events about the order in which threads see each other's accesses.
//!
//! A `position` is how many events had been recorded when a thing was done. Its own event, if it has one, is the first
//! of its thread from there on.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::encoded;
use crate::ids::{MethodId, ThreadId};

encoded! {
    /// What makes one thread's past happen before another's future.
    pub enum OrderCause {
        /// An unlock, and a later lock of the same monitor.
        Monitor,
        /// A volatile, atomic or releasing write, and a later read of the same variable.
        Volatile,
        /// Synchronisation inside the class library, as in a `ReentrantLock` or a queue.
        Library,
        ThreadStart,
        /// A thread's end, and another's noticing it, as in `join`.
        ThreadEnd,
    }

    /// An access as the program's source shows it. For one inside a library collection, it is the program's call.
    pub struct SourceAccess {
        pub thread: ThreadId,
        pub written: bool,
        pub method: MethodId,
        pub bci: u32,
        pub position: u64,
    }
}

/// A store that only its own thread can see so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct BufferedStore {
    pub variable: String,
    pub value: String,
    /// What the other threads read meanwhile.
    pub in_memory: String,
    pub position: u64,
}
