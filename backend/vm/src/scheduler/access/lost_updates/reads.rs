//! The program's reads whose values may yet be written back.
//!
//! A thread has one for each place in the code, so a loop of any length keeps only its latest. A read is dropped when
//! its thread writes the variable, or sees that it has changed.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::ops::Range;

use hotglass_trace::ids::ThreadId;
use rustc_hash::FxHashMap;

use super::flow::Position;
use super::stacks::SavedStack;
use crate::memory::Address;
use crate::oops::Oop;

/// With more than this, as in a run of very many threads, all are forgotten.
const MOST_READS: usize = 1 << 14;
/// Stands for a reference whose object has died. It is neither null nor any object's address.
const DEAD_OBJECT: u64 = 1;

#[derive(Default)]
pub struct RecentReads(RefCell<Table>);

#[derive(Default)]
struct Table {
    reads: Vec<Read>,
    /// Which of `reads` belongs to a thread and a [`SavedStack::site`].
    by_site: FxHashMap<(ThreadId, u64), usize>,
    variables: FxHashMap<Address, Variable>,
    /// Counts the watched reads and writes.
    clock: u64,
    /// The next read's stack is saved here, which spares an allocation.
    spare_stack: SavedStack,
}

struct Variable {
    target: Target,
    /// Which of the table's reads are of it and still count. Never empty.
    readers: Vec<usize>,
    last_write: Option<Write>,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub address: Address,
    /// `None` for a static field.
    pub object: Option<Oop>,
    pub holds_reference: bool,
}

/// Who made an access, where, and after how many of the trace's events.
#[derive(Clone, Copy)]
pub struct Step {
    pub thread: ThreadId,
    pub op: Position,
    pub position: u64,
}

#[derive(Clone)]
pub struct Read {
    pub step: Step,
    pub value: u64,
    pub stack: SavedStack,
    address: Address,
    time: u64,
}

#[derive(Clone, Copy)]
struct Write {
    step: Step,
    time: u64,
}

/// A read, and another thread's write that came after it.
pub struct Overtaken {
    pub read: Read,
    pub by: Step,
}

impl RecentReads {
    #[inline]
    pub(super) fn watch(&self, step: Step, target: Target, value: u64, save: impl FnOnce(&mut SavedStack)) {
        let table = &mut *self.0.borrow_mut();
        if table.reads.len() == MOST_READS {
            *table = Table::default();
        }
        let mut stack = std::mem::take(&mut table.spare_stack);
        save(&mut stack);
        table.clock += 1;
        let number = table.replace_at_site(Read { step, value, stack, address: target.address, time: table.clock });

        let unread = || Variable { target, readers: Vec::new(), last_write: None };
        let readers = &mut table.variables.entry(target.address).or_insert_with(unread).readers;
        let is_outdated = |read: &Read| read.step.thread == step.thread && read.value != value;
        readers.retain(|&other| other != number && !is_outdated(&table.reads[other]));
        readers.push(number);
    }

    /// Gives the writer's own reads of these bytes that another thread has overtaken, the latest first.
    #[inline]
    pub(super) fn overwrite(&self, writer: ThreadId, bytes: Range<Address>, step: impl Fn() -> Step) -> Vec<Overtaken> {
        let table = &mut *self.0.borrow_mut();
        let size = bytes.end - bytes.start;
        if size <= 8 {
            // A copy of a few small elements is this short too, and counts only for its first.
            return table.overwrite(writer, bytes.start, step);
        }
        let written: Vec<Address> = table.variables.keys().copied().filter(|it| bytes.contains(it)).collect();
        written.into_iter().for_each(|address| _ = table.overwrite(writer, address, &step));
        Vec::new()
    }

    /// The ops at which the thread has read anything since `read`.
    pub(super) fn ops_since(&self, read: &Read) -> Vec<Position> {
        let is_later = |other: &&Read| other.step.thread == read.step.thread && other.time > read.time;
        self.0.borrow().reads.iter().filter(is_later).map(|other| other.step.op).collect()
    }

    /// `survivor` says where an object is after a collection, unless it is dead.
    pub fn follow_objects(&self, survivor: &dyn Fn(Oop) -> Option<Oop>) {
        let table = &mut *self.0.borrow_mut();
        for mut variable in std::mem::take(&mut table.variables).into_values() {
            let target = &mut variable.target;
            if let Some(object) = target.object {
                let Some(moved) = survivor(object) else { continue };
                (target.address, target.object) = (moved.field(target.address - object.address()), Some(moved));
            }
            for &number in &variable.readers {
                let read = &mut table.reads[number];
                read.address = target.address;
                let is_object = target.holds_reference && read.value != DEAD_OBJECT;
                if let Some(object) = Oop::from_bits(read.value).filter(|_| is_object) {
                    read.value = survivor(object).map_or(DEAD_OBJECT, Oop::bits);
                }
            }
            table.variables.insert(target.address, variable);
        }
    }
}

impl Table {
    /// Gives the read its number.
    #[inline]
    fn replace_at_site(&mut self, read: Read) -> usize {
        let number = *self.by_site.entry((read.step.thread, read.stack.site())).or_insert(self.reads.len());
        let Some(slot) = self.reads.get_mut(number) else {
            self.reads.push(read);
            return number;
        };
        let earlier = std::mem::replace(slot, read);
        if earlier.address != slot.address
            && let Entry::Occupied(mut variable) = self.variables.entry(earlier.address)
        {
            variable.get_mut().readers.retain(|&other| other != number);
            if variable.get().readers.is_empty() {
                variable.remove();
            }
        }
        self.spare_stack = earlier.stack;
        number
    }

    #[inline]
    fn overwrite(&mut self, writer: ThreadId, address: Address, step: impl Fn() -> Step) -> Vec<Overtaken> {
        let mut overtaken = Vec::new();
        let Some(variable) = self.variables.get_mut(&address) else { return overtaken };
        variable.readers.retain(|&number| {
            let read = &self.reads[number];
            let later_write = variable.last_write.filter(|write| read.step.thread == writer && write.time > read.time);
            overtaken.extend(later_write.map(|write| Overtaken { read: read.clone(), by: write.step }));
            read.step.thread != writer
        });
        if variable.readers.is_empty() {
            self.variables.remove(&address);
        } else {
            self.clock += 1;
            variable.last_write = Some(Write { step: step(), time: self.clock });
        }
        overtaken.reverse();
        overtaken
    }
}
