//! The facts about the heap that the VM and the viewer share.

pub const CARD_SHIFT: u32 = 9;
/// The bytes of heap that one card stands for.
pub const CARD_SIZE: u64 = 1 << CARD_SHIFT;
