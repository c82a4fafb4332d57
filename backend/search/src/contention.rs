//! Learns which variables threads contend for. To switch before an access to any other changes nothing.
//!
//! What is learnt must outlast a run, in which addresses differ. So a variable is a field of all instances of a class,
//! but only two accesses to the same instance make it contended. The set of contended variables only grows.

use hotglass_trace::ids::ThreadId;
use rustc_hash::{FxHashMap, FxHashSet};

/// The same in every run of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub class: u32,
    pub offset: u32,
    /// It is part of how a class library works, and so less likely to be where a program is wrong.
    pub is_of_library: bool,
}

/// One thread's access to one instance of a variable.
#[derive(Clone, Copy)]
pub struct Touch {
    pub variable: Variable,
    /// Tells the instance from others, until objects move.
    pub location: u64,
    pub is_write: bool,
    pub thread: ThreadId,
    /// The thread that started it.
    pub parent: ThreadId,
    /// How many threads have been started so far. They are numbered in that order.
    pub thread_count: u32,
}

#[derive(Default)]
pub struct Contention {
    contended: FxHashSet<Variable>,
    /// By location, for this run's variables that are not known to be contended.
    histories: FxHashMap<u64, History>,
}

struct History {
    variable: Variable,
    last_write: Option<Visit>,
    last_read: Option<Visit>,
    has_several_readers: bool,
}

#[derive(Clone, Copy)]
struct Visit {
    thread: ThreadId,
    thread_count: u32,
}

impl Contention {
    #[inline]
    pub fn is_contended(&self, variable: Variable) -> bool {
        self.contended.contains(&variable)
    }

    pub fn contended_count(&self) -> usize {
        self.contended.len()
    }

    pub(crate) fn end_run(&mut self) {
        self.histories.clear();
    }

    /// Once objects move, a later access cannot be matched with an earlier. It has to be taken to conflict.
    pub fn objects_moved(&mut self) {
        self.contended.extend(self.histories.drain().map(|(_, history)| history.variable));
    }

    /// Says whether the variable was already known to be contended.
    #[inline(always)]
    pub fn note(&mut self, touch: Touch) -> bool {
        let is_known = self.is_contended(touch.variable);
        if !is_known {
            self.learn_from(touch);
        }
        is_known
    }

    fn learn_from(&mut self, Touch { variable, location, is_write, thread, parent, thread_count }: Touch) {
        let fresh = || History { variable, last_write: None, last_read: None, has_several_readers: false };
        let history = self.histories.entry(location).or_insert_with(fresh);
        // What a thread did before it started this one is over and done with.
        let is_concurrent =
            |earlier: Visit| earlier.thread != thread && (earlier.thread != parent || thread.0 < earlier.thread_count);
        let (after_write, after_read) =
            (history.last_write.is_some_and(is_concurrent), history.last_read.is_some_and(is_concurrent));
        let visit = Some(Visit { thread, thread_count });
        if after_write || is_write && (after_read || history.has_several_readers) {
            self.contended.insert(variable);
        } else if is_write {
            history.last_write = visit;
        } else {
            history.has_several_readers |= after_read;
            history.last_read = visit;
        }
    }
}
