//! The objects that a thread has fast-locked, in its carrier's record. Nothing else says who holds them.

use super::offsets::{LOCK_STACK, LOCK_STACK_TOP};
use crate::memory::{Address, Memory};
use crate::oops::Oop;

const CAPACITY: i32 = 8;
/// What the top is when the stack is full.
pub const LOCK_STACK_END: i32 = LOCK_STACK + 8 * CAPACITY;

#[derive(Clone, Copy)]
pub struct LockStack<'a> {
    pub(super) memory: &'a Memory,
    pub(super) record: Address,
}

impl LockStack<'_> {
    /// Oldest first. They are roots.
    pub fn slots(self) -> impl DoubleEndedIterator<Item = Address> {
        (0..(self.top() - LOCK_STACK) / 8).map(move |number| self.record.offset(LOCK_STACK + 8 * number))
    }

    pub fn entries(self) -> impl DoubleEndedIterator<Item = Oop> {
        self.slots().filter_map(move |slot| self.memory.oop_at(slot))
    }

    pub fn contains(self, object: Oop) -> bool {
        self.entries().any(|entry| entry == object)
    }

    /// How many entries at the top are `object`.
    pub fn run_of(self, object: Oop) -> usize {
        self.entries().rev().take_while(|&entry| entry == object).count()
    }

    pub fn is_full(self) -> bool {
        self.top() == LOCK_STACK_END
    }

    pub fn top(self) -> i32 {
        self.memory.read::<u32>(self.record.offset(LOCK_STACK_TOP)) as i32
    }

    pub fn set_top(self, top: i32) {
        self.memory.write(self.record.offset(LOCK_STACK_TOP), top as u32);
    }

    pub fn push(self, object: Oop) {
        self.memory.write(self.record.offset(self.top()), object.bits());
        self.set_top(self.top() + 8);
    }
}
