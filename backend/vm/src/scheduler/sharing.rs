//! Learns which variables threads contend for. To switch before an access to any other changes nothing.
//!
//! What is learnt must outlast a run, in which addresses differ. So a variable is a field of all instances of a class,
//! but only two accesses to the same instance make it contended.

use hotglass_trace::ids::ThreadId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::memory::Address;
use crate::oops::{KlassId, Oop};
use crate::runtime::{ThreadControl, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    klass: KlassId,
    /// A static field's address. The header is at 0, and so are all the elements of an array at 1.
    offset: u32,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub variable: Variable,
    place: Address,
    pub is_write: bool,
}

#[derive(Default)]
pub struct Sharing {
    contended: FxHashSet<Variable>,
    /// In this run, for the variables that are not known to be contended.
    histories: FxHashMap<Address, History>,
}

struct History {
    variable: Variable,
    writer: Option<Visit>,
    reader: Option<Visit>,
    has_several_readers: bool,
}

#[derive(Clone, Copy)]
struct Visit {
    thread: ThreadId,
    /// How many threads there had been by then.
    threads: u32,
}

impl Access {
    pub fn to_field(holder: KlassId, object: Oop, offset: u64, is_write: bool) -> Self {
        Self { variable: Variable { klass: holder, offset: offset as u32 }, place: object.field(offset), is_write }
    }

    pub fn to_static(holder: KlassId, place: Address, is_write: bool) -> Self {
        Self { variable: Variable { klass: holder, offset: place.0 as u32 }, place, is_write }
    }

    pub fn to_elements(klass: KlassId, array: Oop, is_write: bool) -> Self {
        Self::to_field(klass, array, 1, is_write)
    }

    /// The clock is in no object, so it borrows a class, and an offset that no field of it has.
    pub fn to_clock(klass: KlassId) -> Self {
        Self { variable: Variable { klass, offset: 1 }, place: Address::NULL, is_write: true }
    }

    /// Nearly every read of a header is followed by a write.
    pub fn to_header(klass: KlassId, object: Oop) -> Self {
        Self::to_field(klass, object, 0, true)
    }
}

impl Sharing {
    #[inline]
    pub fn is_contended(&self, variable: Variable) -> bool {
        self.contended.contains(&variable)
    }

    /// It only grows.
    pub fn contended_count(&self) -> usize {
        self.contended.len()
    }

    pub fn end_run(&mut self) {
        self.histories.clear();
    }

    /// Once objects move, a later access cannot be matched with an earlier. It has to be taken to conflict.
    pub fn objects_moved(&mut self) {
        self.contended.extend(self.histories.drain().map(|(_, history)| history.variable));
    }

    /// Says whether the variable was known to be contended.
    #[inline]
    pub(super) fn note(
        &mut self,
        vm: &Vm,
        thread: &ThreadControl,
        Access { variable, place, is_write }: Access,
    ) -> bool {
        if self.is_contended(variable) {
            return true;
        }
        let fresh = || History { variable, writer: None, reader: None, has_several_readers: false };
        let history = self.histories.entry(place).or_insert_with(fresh);
        // What a thread did before it started this one is over and done with.
        let is_concurrent = |earlier: Visit| {
            earlier.thread != thread.id
                && (earlier.thread != thread.scheduling.parent.get() || thread.id.0 < earlier.threads)
        };
        let (after_write, after_read) =
            (history.writer.is_some_and(is_concurrent), history.reader.is_some_and(is_concurrent));
        let visit = Some(Visit { thread: thread.id, threads: vm.threads.count() as u32 });
        if after_write || is_write && (after_read || history.has_several_readers) {
            self.contended.insert(variable);
        } else if is_write {
            history.writer = visit;
        } else {
            history.has_several_readers |= after_read;
            history.reader = visit;
        }
        false
    }
}
