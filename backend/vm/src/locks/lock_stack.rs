//! The objects that a thread has fast-locked, in its record in the VM's memory. Nothing else says who holds them.

use hotglass_trace::event::{EventKind, LockStackChange};

use crate::memory::{Address, Memory};
use crate::oops::Oop;
use crate::runtime::thread::offsets::{LOCK_STACK, LOCK_STACK_TOP};
use crate::runtime::{Thread, ThreadControl};

const CAPACITY: i32 = 8;
/// What the top is when the stack is full.
pub const LOCK_STACK_END: i32 = LOCK_STACK + 8 * CAPACITY;

#[derive(Clone, Copy)]
pub struct LockStack<'a> {
    memory: &'a Memory,
    thread: Address,
}

impl ThreadControl {
    #[inline]
    pub fn lock_stack<'a>(&self, memory: &'a Memory) -> LockStack<'a> {
        LockStack { memory, thread: self.address }
    }
}

impl LockStack<'_> {
    /// Oldest first. They are roots.
    pub fn slots(self) -> impl DoubleEndedIterator<Item = Address> {
        (0..(self.top() - LOCK_STACK) / 8).map(move |number| self.thread.offset(LOCK_STACK + 8 * number))
    }

    pub fn entries(self) -> impl DoubleEndedIterator<Item = Oop> {
        self.slots().filter_map(move |slot| self.memory.oop_at(slot))
    }

    pub fn contains(self, object: Oop) -> bool {
        self.entries().any(|entry| entry == object)
    }

    /// How many entries at the top are `object`.
    pub(super) fn run_of(self, object: Oop) -> usize {
        self.entries().rev().take_while(|&entry| entry == object).count()
    }

    pub(super) fn is_full(self) -> bool {
        self.top() == LOCK_STACK_END
    }

    fn top(self) -> i32 {
        self.memory.read::<u32>(self.thread.offset(LOCK_STACK_TOP)) as i32
    }

    fn set_top(self, top: i32) {
        self.memory.write(self.thread.offset(LOCK_STACK_TOP), top as u32);
    }

    fn push(self, object: Oop) {
        self.memory.write(self.thread.offset(self.top()), object.bits());
        self.set_top(self.top() + 8);
    }
}

impl<'a> Thread<'a> {
    #[inline]
    pub(super) fn lock_stack(self) -> LockStack<'a> {
        self.control.lock_stack(self.memory())
    }

    pub(super) fn push_lock(self, object: Oop, change: LockStackChange) {
        self.lock_stack().push(object);
        self.record_lock_stack(self.control, object, change);
    }

    pub(super) fn pop_lock(self, object: Oop) {
        self.lock_stack().set_top(self.lock_stack().top() - 8);
        self.record_lock_stack(self.control, object, LockStackChange::Popped);
    }

    /// Gives how many entries the object had.
    pub(super) fn remove_lock(self, object: Oop) -> u64 {
        let stack = self.lock_stack();
        let (removed, kept): (Vec<Oop>, Vec<Oop>) = stack.entries().partition(|&entry| entry == object);
        stack.set_top(LOCK_STACK);
        kept.into_iter().for_each(|entry| stack.push(entry));
        self.record_lock_stack(self.control, object, LockStackChange::Removed);
        removed.len() as u64
    }

    #[inline]
    pub fn record_lock_stack(self, holder: &ThreadControl, object: Oop, change: LockStackChange) {
        self.record_about(object, |object| EventKind::LockStackChanged {
            object,
            holder: holder.id,
            entries: holder.lock_stack(self.memory()).entries().map(|entry| self.vm.object_id(entry)).collect(),
            change,
        });
    }
}
