//! What a virtual call in compiled code remembers of its receivers (HotSpot's `CompiledICData`).
//!
//! It starts *clean*. The first call makes it *monomorphic*, with one class and that class's method. Any other class
//! makes it *megamorphic* for good, and the call then goes through the receiver's tables.

use crate::memory::{Address, Memory};
use crate::oops::{KlassId, Method};

/// The address of its two 32-bit words: the class, and the method.
#[derive(Clone, Copy)]
pub struct InlineCache(pub Address);

impl InlineCache {
    pub const SIZE: u64 = 8;
    const METHOD_OFFSET: i32 = 4;
    /// These two take the place of the class.
    const CLEAN: u32 = 0;
    pub const MEGAMORPHIC: u32 = 1;

    /// A call has not found its receiver's class here. Says whether that has changed the state.
    pub fn note_miss(self, memory: &Memory, receiver: KlassId, selected: &Method) -> bool {
        let before: u32 = memory.read(self.0);
        memory.write(self.0, if before == Self::CLEAN { receiver.address().0 as u32 } else { Self::MEGAMORPHIC });
        memory.write(self.0.offset(Self::METHOD_OFFSET), selected.address().0 as u32);
        before != Self::MEGAMORPHIC
    }

    pub fn is_megamorphic(self, memory: &Memory) -> bool {
        memory.read::<u32>(self.0) == Self::MEGAMORPHIC
    }
}
