//! Who holds and who waits, at one moment.

use serde::{Deserialize, Serialize};

use super::Counted;
use crate::word::Word;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ThreadDump {
    pub line: u64,
    /// It has its first and last lines, and no elision.
    pub is_whole: bool,
    pub java_threads: u64,
    pub blocked_threads: u64,
    pub by_state: Vec<Counted>,
    /// Those that wait for a lock, or hold one that is waited for. Indices below are into this.
    pub threads: Vec<DumpedThread>,
    /// Those that are waited for, the most contended first.
    pub locks: Vec<DumpedLock>,
    pub cycles: Vec<Cycle>,
    #[serde(default)]
    pub doubts: Vec<Doubt>,
    /// The line at which the JVM says that it found a deadlock itself.
    #[serde(default)]
    pub reported_deadlock: Option<u64>,
    /// It was made with `jstack -l` or the like, and so names the owners of `java.util.concurrent` locks.
    #[serde(default)]
    pub lists_synchronizers: bool,
}

/// Why even a whole dump may hide a deadlock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    UnreadLines,
    VirtualThreads,
    /// The JDK does not mark the carriers of virtual threads while they are idle, and the dump may have some.
    PossibleCarriers,
    /// A thread that others may depend on waits to be woken, and no dump shows by whom.
    UnknownWaker,
    /// A thread waits for a lock or a class, and the dump does not show who has it.
    UnknownOwner,
    /// The owner of a class is unknown, but every thread that is initialising one waits.
    StuckInitializers,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DumpedThread {
    pub name: String,
    pub line: u64,
    pub state: Option<String>,
    /// Its innermost frame outside the JDK, or else its innermost.
    pub frame: Option<String>,
    pub wait: Option<Wait>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wait {
    pub kind: WaitKind,
    pub object: Word,
    pub line: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WaitKind {
    /// To enter a monitor, perhaps again after `wait()`.
    BlockedOn,
    /// To be notified. It has let go of the monitor.
    WaitingOn,
    ParkedOn,
    /// For another thread to finish initialising a class.
    Initialization,
}

/// What a lock's `object` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LockIdentity {
    #[default]
    Address,
    /// The identity hash, which is all that JMX gives.
    Hash,
    /// A number of ours for the initialisation of `class`, which is empty if the dump does not name it.
    Initialization,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DumpedLock {
    pub object: Word,
    #[serde(default)]
    pub identity: LockIdentity,
    pub class: String,
    pub owner: Option<usize>,
    pub waiters: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cycle {
    /// Each waits for the next, and the last for the first.
    pub members: Vec<usize>,
    /// Threads that wait for it without being part of it.
    pub behind: Vec<usize>,
    /// One of its waits will end by itself, so it is no deadlock.
    pub has_timeout: bool,
    /// The dump does not name one of its owners, but no other thread can be it.
    #[serde(default)]
    pub is_inferred: bool,
}

impl DumpedLock {
    /// A `ReentrantLock` or the like, whose owner `jstack -l` lists.
    pub fn is_ownable_synchronizer(&self) -> bool {
        self.class.ends_with("Sync") && self.class.contains("Lock$")
    }
}

impl ThreadDump {
    pub fn has_deadlock(&self) -> bool {
        self.deadlocks().next().is_some() || self.reported_deadlock.is_some() && self.cycles.is_empty()
    }

    /// Whether it shows every thread and the owner of every lock that is waited for, and no deadlock.
    pub fn rules_out_deadlock(&self) -> bool {
        self.is_whole && self.java_threads > 0 && self.doubts.is_empty() && !self.has_deadlock()
    }

    /// `None` where it shows none, but cannot rule one out.
    pub fn deadlock_count(&self) -> Option<u64> {
        let shown = self.deadlocks().count().max(self.has_deadlock().into());
        (shown > 0 || self.rules_out_deadlock()).then_some(shown as u64)
    }

    pub fn deadlocks(&self) -> impl Iterator<Item = &Cycle> {
        self.cycles.iter().filter(|cycle| !cycle.has_timeout)
    }

    pub fn threads_at<'a>(&'a self, indices: &'a [usize]) -> impl Iterator<Item = &'a DumpedThread> {
        indices.iter().filter_map(|index| self.threads.get(*index))
    }

    pub fn waiters<'a>(&'a self, lock: &'a DumpedLock, kind: WaitKind) -> impl Iterator<Item = &'a DumpedThread> {
        self.threads_at(&lock.waiters).filter(move |thread| thread.wait.is_some_and(|wait| wait.kind == kind))
    }
}
