//! A heap that has never been collected, saved and put back.

use super::Heap;
use super::allocation::Allocator;
use crate::flags::Flags;
use crate::memory::map;

pub struct EdenImage {
    objects: Vec<u8>,
    allocations: u64,
}

impl Heap {
    pub fn has_collected(&self) -> bool {
        self.collector.get().is_some()
    }

    pub fn is_all_in_eden(&self) -> bool {
        !self.has_collected() && self.old.used() == 0
    }

    pub fn image(&self) -> EdenImage {
        let objects = self.memory.read_bytes(self.eden.used_range(&self.memory));
        EdenImage { objects, allocations: self.allocator.allocations.get() }
    }

    /// Without an image, the heap is left empty.
    pub fn restore(&mut self, flags: &Flags, image: Option<&EdenImage>) {
        let (memory, eden) = (self.memory.clone(), self.eden);
        let (objects, allocations) = image.map_or((&[][..], 0), |image| (&image.objects, image.allocations));
        let top = eden.start + objects.len() as u64;
        let written = if self.has_collected() { self.allocator.untouched.get() } else { eden.top(&memory) };
        *self = Self::new(&memory, flags);
        memory.write_bytes(eden.start, objects);
        memory.fill(top..written.max(top), 0);
        eden.set_top(&memory, top);
        memory.write(map::EDEN_END, 0u64);
        self.allocator = Allocator::new(top, allocations);
    }
}
