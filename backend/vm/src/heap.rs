//! The Java heap: one space, filled from the bottom.

pub mod cards;

use hotglass_shared::mark_word::PROTOTYPE;

use crate::flags::Flags;
use crate::memory::{Address, Memory, map};
use crate::oops::oop::KLASS_OFFSET;
use crate::oops::{Klass, Oop};
use crate::runtime::{JavaResult, Thread, Vm};

pub struct Heap {
    pub capacity: u64,
}

impl Heap {
    pub fn new(memory: &Memory, flags: &Flags) -> Self {
        memory.write(map::EDEN_TOP, map::HEAP.start.0);
        memory.write(map::EDEN_END, (map::HEAP.start + flags.max_heap_size).0);
        Self { capacity: flags.max_heap_size }
    }
}

impl Thread<'_> {
    /// An object with its header set and all else zero.
    #[inline]
    pub fn allocate(self, klass: &Klass, size: u64) -> JavaResult<Oop> {
        let memory = self.memory();
        let start = memory.address_at(map::EDEN_TOP);
        if start + size > memory.address_at(map::EDEN_END) {
            return Err(
                self.throw_object(self.vm.out_of_memory_error.get().expect("start-up fits in the smallest heap"))
            );
        }
        memory.write(map::EDEN_TOP, (start + size).0);
        memory.write(start, PROTOTYPE.0);
        memory.write(start.offset(KLASS_OFFSET), klass.id.address().0 as u32);
        Ok(Oop::at(start))
    }
}

impl Vm {
    /// Stores into a field or an element.
    #[inline]
    pub fn store_reference(&self, slot: Address, reference: u64) {
        self.memory.write(slot, reference);
    }

    pub fn heap_used(&self) -> u64 {
        self.memory.address_at(map::EDEN_TOP) - map::HEAP.start
    }
}

impl Vm {
    /// Copies a part of an object that may hold references.
    pub fn copy_references(&self, from: Address, to: Address, bytes: u64) {
        self.memory.copy(from, to, bytes);
    }
}

impl Vm {
    /// Whether generated code should report its card marks. This heap has no old generation, whose cards would count.
    pub fn records_card_marks(&self) -> bool {
        false
    }

    pub fn record_card_mark(&self, _slot: Address, _site: hotglass_shared::event::Site) {}
}
