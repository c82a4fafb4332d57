//! A space of the young generation, which is filled from the bottom and emptied all at once.

use std::ops::Range;

use crate::memory::{Address, Memory};

#[derive(Clone, Copy)]
pub struct Space {
    pub start: Address,
    pub end: Address,
    /// The word that holds the address of the first free byte.
    top_slot: Address,
}

impl Space {
    pub fn new(memory: &Memory, start: Address, size: u64, top_slot: Address) -> Self {
        let space = Self { start, end: start + size, top_slot };
        space.set_top(memory, start);
        space
    }

    #[inline(always)]
    pub fn contains(self, address: Address) -> bool {
        address.0.wrapping_sub(self.start.0) < self.capacity()
    }

    #[inline(always)]
    pub fn capacity(self) -> u64 {
        self.end - self.start
    }

    #[inline(always)]
    pub fn top(self, memory: &Memory) -> Address {
        memory.address_at(self.top_slot)
    }

    #[inline(always)]
    pub fn set_top(self, memory: &Memory, top: Address) {
        memory.write(self.top_slot, top.0);
    }

    pub fn used(self, memory: &Memory) -> u64 {
        self.top(memory) - self.start
    }

    pub fn used_range(self, memory: &Memory) -> Range<Address> {
        self.start..self.top(memory)
    }

    /// The memory is not cleared.
    #[inline(always)]
    pub fn allocate(self, memory: &Memory, size: u64) -> Option<Address> {
        let start = self.top(memory);
        (start + size <= self.end).then(|| self.set_top(memory, start + size))?;
        Some(start)
    }

    /// Gives a block back if it is still the last one. Otherwise it stays as a gap, which nothing ever walks.
    pub fn undo_allocation(self, memory: &Memory, start: Address, size: u64) {
        if self.top(memory) == start + size {
            self.set_top(memory, start);
        }
    }
}
