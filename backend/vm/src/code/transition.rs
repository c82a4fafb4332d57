//! The one place where the processor is handed to generated code.

#![allow(unsafe_code)]

use std::arch::asm;

use strum::VariantArray;

use super::stubs::{RESUME, RuntimeEntry};
use crate::memory::Memory;
use crate::threads::Carrier;
use crate::threads::offsets::ENTRY;

/// Runs from the carrier's saved registers until generated code next needs the runtime.
#[inline]
pub fn resume_generated_code(memory: &Memory, carrier: Carrier) -> RuntimeEntry {
    // SAFETY: booting put a System V function at RESUME, in memory that stays executable while the VM
    // lives. It saves the callee-saved registers, and every stub restores them and goes back to the address that is pushed here; nothing
    // unwinds through it. The code in between comes from verified bytecode with null, bounds and type checks, so
    // it touches only the VM's own mapping, to which Rust holds no reference. The runtime sets the saved pc only
    // to an entry point, an op's start or a return address in such code, with the frame that it expects. A read of
    // unmapped memory comes back through a stub too (see `signals`).
    unsafe {
        asm!(
            "lea rax, [rip + 2f]", "push rax", "jmp rsi", "2:",
            in("rdi") carrier.address.0, in("rsi") RESUME.0, out("rax") _, clobber_abi("sysv64"),
        );
    }
    RuntimeEntry::VARIANTS[memory.read::<u32>(carrier.address.offset(ENTRY)) as usize]
}
