//! Who holds and who waits, at one moment.

use serde::{Deserialize, Serialize};

use super::Counted;
use crate::word::Word;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DumpedLock {
    pub object: Word,
    pub class: String,
    pub owner: Option<usize>,
    pub waiters: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cycle {
    /// Each waits for the next, and the last for the first.
    pub members: Vec<usize>,
    /// Threads that wait for it without being part of it.
    pub behind: Vec<usize>,
    /// One of its waits will end by itself, so it is no deadlock.
    pub has_timeout: bool,
}

impl ThreadDump {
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
