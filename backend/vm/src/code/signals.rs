//! Turns a SIGSEGV in generated code into one more way of entering the runtime, and tells a snapshot of writes.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use super::stubs::RuntimeEntry;
use crate::memory::{Address, admit_write, map};
use crate::threads::offsets::{FAULT_ADDRESS, PC};

/// SEGV_ACCERR: the page is mapped, and does not allow the access.
const ACCESS_DENIED: c_int = 2;

/// The handler that ours replaced, which gets any fault that is not generated code's.
static PREVIOUS: OnceLock<libc::sigaction> = OnceLock::new();

pub fn catch_faults() {
    // SAFETY: all zeros are a valid `sigaction`, both pointers are to live values, and `on_fault` has the signature
    // that SA_SIGINFO asks for.
    PREVIOUS.get_or_init(|| unsafe {
        let (mut action, mut previous): (libc::sigaction, libc::sigaction) = (mem::zeroed(), mem::zeroed());
        action.sa_sigaction = on_fault as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(libc::SIGSEGV, &action, &mut previous);
        previous
    });
}

extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: with SA_SIGINFO the kernel passes a valid `siginfo_t` and `ucontext_t`, which only this call uses.
    let (address, cause, registers) =
        unsafe { ((*info).si_addr(), (*info).si_code, &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs) };
    if cause == ACCESS_DENIED && admit_write(Address(address.addr() as u64)) {
        return;
    }
    let [pc, thread] = [libc::REG_RIP, libc::REG_R15].map(|register| Address(registers[register as usize] as u64));
    if !map::CODE.contains(&pc) || !(map::THREADS..map::METHOD_DATA.start).contains(&thread) {
        // SAFETY: `sigaction` may be called in a handler, and is given what it gave, or else the default action.
        // The instruction then faults again.
        unsafe { libc::sigaction(signal, &PREVIOUS.get().copied().unwrap_or_else(|| mem::zeroed()), ptr::null_mut()) };
        return;
    }
    for (offset, value) in [(PC, pc.0), (FAULT_ADDRESS, address.addr() as u64)] {
        // SAFETY: generated code was running, so the VM's memory is mapped, and the word is in its writable part.
        // Rust holds no reference into it.
        unsafe { ptr::with_exposed_provenance_mut::<u64>(thread.offset(offset).0 as usize).write_unaligned(value) };
    }
    registers[libc::REG_RIP as usize] = RuntimeEntry::Fault.stub().0 as i64;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::{Memory, ObjectLayout, Snapshot};

    const PAGE_SIZE: u64 = 4096;

    fn memory() -> Memory {
        catch_faults();
        Memory::map(ObjectLayout { klass_offset: 8 }).unwrap()
    }

    #[test]
    fn a_snapshot_puts_back_whatever_is_written_and_logs_only_those_pages() {
        let (memory, mut random) = (memory(), fastrand::Rng::with_seed(1));
        let ranges =
            [map::HEAP.start + 24..map::HEAP.start + (1 << 20) + 40, map::STATICS.start..map::STATICS.start + 64];
        let place = |random: &mut fastrand::Rng| {
            let range = &ranges[random.usize(..2)];
            range.start + [0, range.end - range.start - 1, random.u64(..range.end - range.start)][random.usize(..3)]
        };
        (0..1000).for_each(|_| memory.write(place(&mut random), random.u8(..)));
        let contents = || ranges.clone().map(|range| memory.read_bytes(range));
        let (saved, snapshot) = (contents(), Snapshot::take(&memory, ranges.clone()));

        memory.write(map::HEAP.start + 5 * PAGE_SIZE - 4, u64::MAX);
        assert_eq!(memory.read::<u64>(map::WRITTEN_PAGES), 2);
        // The log is emptied after every 256 restores.
        for _ in 0..2 * 256 + 9 {
            (0..3).for_each(|_| memory.write(place(&mut random), random.u8(..)));
            snapshot.restore();
            assert!(contents() == saved);
        }
        assert!(memory.read::<u64>(map::WRITTEN_PAGES) <= 27);
    }

    #[test]
    fn more_pages_than_the_log_holds_are_put_back_too() {
        let memory = memory();
        let pages = || (0..20_000).map(|number| map::HEAP.start + number * PAGE_SIZE);
        let snapshot = Snapshot::take(&memory, [map::HEAP.start..pages().next_back().unwrap() + PAGE_SIZE]);
        pages().for_each(|page| memory.write(page, 7u8));
        snapshot.restore();
        assert!(pages().all(|page| memory.read::<u8>(page) == 0));
    }
}
