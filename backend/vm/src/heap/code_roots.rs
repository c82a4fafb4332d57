//! What the collector asks of the code cache, and tells it.

use hotglass_shared::event::Collection;
use hotglass_shared::ids::CodeId;

use crate::memory::Address;
use crate::runtime::{Thread, Vm};

/// A reference that is embedded in compiled code, as an immediate of eight bytes.
#[derive(Clone, Copy)]
pub struct CodeRoot {
    pub code: CodeId,
    pub slot: Address,
    /// It keeps its object alive even when the old generation is collected, as it must while the code is running.
    pub strong: bool,
}

impl Vm {
    /// Each slot once. Baseline code reads its constants from static slots, and so has none.
    pub(super) fn code_roots(&self) -> Vec<CodeRoot> {
        Vec::new()
    }
}

impl Thread<'_> {
    /// An object embedded in `code` has died, so the code must never run again, nor be among the code roots.
    /// Called once for each such piece of code, before any object moves.
    pub(super) fn code_referent_died(self, code: CodeId) {
        unreachable!("{code:?} embeds no object")
    }

    /// On the VM thread, with the heap in order and the world still stopped.
    pub(super) fn collection_ended(self, _collection: Collection) {}
}
