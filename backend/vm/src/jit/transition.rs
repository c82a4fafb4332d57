//! The one place where the processor is handed to generated code.

#![allow(unsafe_code)]

use strum::VariantArray;

use super::stubs::{RESUME, RuntimeEntry};
use crate::runtime::Thread;
use crate::runtime::thread::offsets::ENTRY;

impl Thread<'_> {
    /// Runs from the thread's saved registers until generated code next needs the runtime.
    #[inline]
    pub(super) fn resume_generated_code(self) -> RuntimeEntry {
        let address = std::ptr::with_exposed_provenance::<()>(RESUME.0 as usize);
        // SAFETY: booting put a System V function at RESUME, in memory that stays executable while the VM
        // lives. It saves the callee-saved registers, and every stub restores them and returns from it; nothing
        // unwinds through it. The code in between comes from verified bytecode with null, bounds and type checks, so
        // it touches only the VM's own mapping, to which Rust holds no reference. The runtime sets the saved pc only
        // to an entry point, an op's start or a return address in such code, with the frame that it expects. A read of
        // unmapped memory comes back through a stub too (see `signals`).
        unsafe {
            let resume = std::mem::transmute::<*const (), extern "sysv64" fn(u64)>(address);
            resume(self.control.address.0);
        }
        RuntimeEntry::VARIANTS[self.memory().read::<u32>(self.control.address.offset(ENTRY)) as usize]
    }
}
