//! The fixed code at the start of the code cache: one stub for each way into the runtime, and the way back.
//!
//! Entering the runtime is not a nested call. A stub saves the Java registers in the thread and *returns* from the
//! Rust call that started generated code, so Rust frames and Java frames are never interleaved.
//!
//! The processor predicts each `ret` from the last `call`. So Rust comes and goes by jumps, and code that has called a
//! stub gets a `ret` if it goes on where it left. Otherwise every return after a visit to the runtime would be mispredicted.

use std::ops::Range;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use strum::{IntoStaticStr, VariantArray};

use crate::memory::{Address, Memory, map};
use crate::oops::method::ID_OFFSET;
use crate::threads::offsets::{ENTRY, FLAGS, HOST_SP, LEFT_AT, PC, REGISTERS, XMM_REGISTERS};

const STUB_SIZE: usize = 32;
/// The XMM registers that optimized code keeps values in. The first two are scratch.
pub const KEPT_XMM_REGISTERS: Range<u8> = 2..16;
/// The code that resumes a thread's saved registers. It is jumped to, but otherwise like a C function of the thread's address.
pub const RESUME: Address = Address(map::CODE.start.0 + 0x600);
/// Takes an nmethod's header in rdi, and leaves its method's id in rax.
pub const READ_METHOD_ID: Range<Address> = Address(map::CODE.start.0 + 0x800)..Address(map::CODE.start.0 + 0x80c);
const READ_METHOD_ID_NAME: &str = "post_compiled_method_load";
pub const STUBS_END: Address = Address(map::CODE.start.0 + 0x1000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum RuntimeEntry {
    /// The return address of a call made by the interpreter.
    ReturnToInterpreter,
    /// The return address of a call made by the runtime.
    ReturnToRuntime,
    /// The entry point of the method in rbx, while it has no compiled code.
    Interpret,
    /// Jumped to from a prologue, before there is a frame.
    StackOverflow,
    /// Has the interpreter execute the current op.
    Execute,
    /// Initialises the class in rbx.
    InitializeClass,
    /// Turns the method in rbx into the one to run for the receiver in rsi, and updates the inline cache in rcx unless
    /// that is null. Null in rbx stands for an unlinked call.
    ResolveCall,
    Preempt,
    /// The slow paths, for the lock record in rbx.
    MonitorEnter,
    MonitorExit,
    /// Records what an instruction did, and changes no register or flag.
    Probe,
    /// These two record the barrier that follows, for the slot in rax. They change no register either.
    CardProbe,
    PreBarrierProbe,
    /// These two queue rax, for which G1's barrier found no room.
    WriteRefFieldPre,
    WriteRefFieldPost,
    /// Says in rax whether the class in rcx is a subtype of the one in rax.
    IsSubtype,
    /// It is time to look at the counters.
    InvocationCounter,
    BackEdgeCounter,
    UncommonTrap,
    /// Called by the patches in invalid code.
    Deoptimize,
    /// Reports the load or store that follows, in a run with a schedule.
    Access,
    /// Where the signal handler sends a thread that has faulted.
    Fault,
    /// In a recorded run with a schedule, these two come before and after a call into the class library.
    RecordCall,
    RecordReturn,
    /// Jumped to by optimized code that has left its frame: throws the exception in rax in the caller.
    Rethrow,
    /// These are `Math`'s functions, of the double in rax and for the last that in rcx. They change only rax.
    Dsin,
    Dcos,
    Dtan,
    Dexp,
    Dlog,
    Dlog10,
    Dpow,
    /// Likewise the `StrictFunction` whose number is in rdx.
    StrictMath,
    /// These two give rax times rcx plus rdx, of floats and of doubles.
    Ffma,
    Dfma,
}

const _: () = assert!(RuntimeEntry::Interpret.stub().0 == map::INTERPRETER_ENTRY.0);

impl RuntimeEntry {
    #[inline(always)]
    pub const fn stub(self) -> Address {
        Address(map::CODE.start.0 + (self as usize * STUB_SIZE) as u64)
    }

    /// Compiled code calls through this word, and so works at any address.
    pub fn table_slot(self) -> Address {
        map::RUNTIME_TABLE + 8 * self as u64
    }
}

/// The name and the code of the stub that `pc` is in.
pub fn stub_at(pc: Address) -> (String, Range<Address>) {
    if READ_METHOD_ID.contains(&pc) {
        (READ_METHOD_ID_NAME.to_owned(), READ_METHOD_ID)
    } else {
        ("a stub".to_owned(), pc..pc + STUB_SIZE as u64)
    }
}

/// Gives their names.
pub fn install_stubs(memory: &Memory) -> impl Iterator<Item = &'static str> {
    let mut ops = VecAssembler::<X64Relocation>::new(0);
    let saved = |register: u8| REGISTERS + 8 * i32::from(register);
    let saved_xmm = |register: u8| XMM_REGISTERS + 8 * i32::from(register);
    for &entry in RuntimeEntry::VARIANTS {
        memory.write(entry.table_slot(), entry.stub().0);
        if entry == RuntimeEntry::ReturnToRuntime {
            dynasm!(ops; .arch x64; ->return_to_runtime:);
        }
        match entry {
            RuntimeEntry::Fault => {}
            RuntimeEntry::ReturnToInterpreter | RuntimeEntry::ReturnToRuntime => {
                dynasm!(ops; .arch x64; mov QWORD [r15 + PC], entry.stub().absolute());
            }
            _ => dynasm!(ops; .arch x64; pop QWORD [r15 + PC]),
        }
        dynasm!(ops; .arch x64; mov DWORD [r15 + ENTRY], entry as i32; jmp ->leave; .align STUB_SIZE);
    }

    dynasm!(ops; .arch x64; ->leave:);
    for register in 0..15 {
        dynasm!(ops; .arch x64; mov [r15 + saved(register)], Rq(register));
    }
    for register in KEPT_XMM_REGISTERS {
        dynasm!(ops; .arch x64; movsd QWORD [r15 + saved_xmm(register)], Rx(register));
    }
    dynasm!(ops; .arch x64
        ; mov rsp, [r15 + HOST_SP]
        ; pushfq
        ; pop QWORD [r15 + FLAGS]
        ; mov rax, [r15 + PC]
        ; mov [r15 + LEFT_AT], rax
        ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
        ; pop rax
        ; jmp rax
        ; ->return_to_pc:
        ; push QWORD [r15 + PC]
        ; ret
        ; .align (RESUME - map::CODE.start) as usize
    );

    assert_eq!(ops.offset().0 as u64, RESUME - map::CODE.start);
    dynasm!(ops; .arch x64
        ; push rbx; push rbp; push r12; push r13; push r14; push r15
        ; mov r15, rdi
        ; mov [r15 + HOST_SP], rsp
        ; mov rax, [r15 + PC]
        ; lea rcx, [->return_to_pc]
        ; cmp rax, [r15 + LEFT_AT]
        ; cmove rax, rcx
        ; mov [r15 + LEFT_AT], rax
        // `popfq` is slow. The addition overflows if OF was set, and `sahf` puts back the other status flags.
        ; mov al, [r15 + FLAGS + 1]; and al, 8; add al, 0x78
        ; mov al, [r15 + FLAGS]; mov ah, al; sahf
    );
    for register in 0..15 {
        dynasm!(ops; .arch x64; mov Rq(register), [r15 + saved(register)]);
    }
    for register in KEPT_XMM_REGISTERS {
        dynasm!(ops; .arch x64; movsd Rx(register), QWORD [r15 + saved_xmm(register)]);
    }
    dynasm!(ops; .arch x64; jmp QWORD [r15 + LEFT_AT]; .align (READ_METHOD_ID.start - map::CODE.start) as usize);

    dynasm!(ops; .arch x64; mov r14, [rdi]; mov rax, [BYTE r14 + ID_OFFSET as i8]; jmp ->return_to_runtime);
    assert_eq!(ops.offset().0 as u64, READ_METHOD_ID.end - map::CODE.start);
    memory.write_bytes(map::CODE.start, &ops.finalize().expect("the stubs' labels are bound"));
    RuntimeEntry::VARIANTS.iter().map(<&str>::from).chain(["resume", READ_METHOD_ID_NAME])
}
