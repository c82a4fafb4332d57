//! The vocabulary of events about the program's use of locks, queues, atomics and collections of the class library.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::ids::{ObjectId, ThreadId};

/// A call as the program's source would write it, with values for its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct LibraryCall {
    /// The receiver, if it is of `java.util.concurrent`. The two views of a read-write lock are one object.
    pub object: Option<ObjectId>,
    /// An inferred name, or else a class's.
    pub receiver: String,
    pub method: String,
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallResult {
    Void,
    Value(String),
    /// The exception's class.
    Threw(String),
}

/// What the fields of an object of `java.util.concurrent` say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Synchronizer {
    /// The class that the program knows, such as `ReentrantLock`.
    pub class: String,
    /// Whether it is a lock, which a thread can own.
    pub is_lock: bool,
    pub owner: Option<ThreadId>,
    /// The threads in its queues, in the order of each.
    pub waiters: Vec<ThreadId>,
    /// Names and values, such as `permits` and `2`.
    pub figures: Vec<(String, String)>,
}
