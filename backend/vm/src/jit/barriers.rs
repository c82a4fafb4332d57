//! What follows a store in generated code: the collector's write barrier, and a volatile's fence.

use dynasmrt::{DynasmApi, dynasm};
use hotglass_trace::event::Register::Rax;
use hotglass_trace::heap::CARD_SHIFT;
use hotglass_trace::record::{Annotation, Role};

use super::compilation::Compilation;
use super::masm::{MacroAssembler, Mem, emit};
use crate::code::RuntimeEntry;
use crate::heap::BarrierSet;
use crate::heap::cards::{CARD_BASE, DIRTY};

impl MacroAssembler {
    /// Follows each store of a reference into a field or an element, with no safepoint in between. `slot` is where
    /// the reference went. Clobbers rax and the flags.
    pub fn post_barrier(&mut self, compilation: &Compilation, slot: Mem) {
        match compilation.env.barrier_set {
            BarrierSet::CardTable => self.card_mark(compilation, slot),
        }
    }

    /// After a volatile store, so that no later load overtakes it. Any locked instruction does; this one changes nothing.
    pub fn store_load_fence(&mut self) {
        self.annotate(|| Annotation::VolatileFence);
        emit!(self; lock add DWORD [rsp - 0x40], 0);
    }

    fn card_mark(&mut self, compilation: &Compilation, slot: Mem) {
        self.role(Role::CardSlotAddress);
        self.lea(Rax, slot);
        if compilation.probes && (compilation.is_ahead_of_time() || compilation.env.records_barriers) {
            self.role(Role::Probe);
            self.call_runtime(RuntimeEntry::CardProbe);
        }
        self.role(Role::CardNumber);
        emit!(self; shr rax, CARD_SHIFT as i8);
        self.role(Role::CardDirty);
        emit!(self; mov BYTE [rax + CARD_BASE.absolute()], DIRTY as i8);
    }
}
