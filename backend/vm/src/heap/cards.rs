//! The card table: a byte for each 512 bytes of the heap, which says that a reference was stored there.

use hotglass_shared::heap::CARD_SHIFT;

use crate::memory::{Address, map};

pub const DIRTY: u8 = 0;
/// Where the card of address 0 would be, so that finding a card takes one shift.
pub const CARD_BASE: Address = Address(map::CARD_TABLE.0 - (map::HEAP.start.0 >> CARD_SHIFT));
