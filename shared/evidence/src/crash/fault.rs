//! Decodes the code around a crash's pc, and works out which address the instruction there used.

use hotglass_trace::evidence::{Access, Crash, FaultingInstruction};
use hotglass_trace::word::Word;
use iced_x86::{Decoder, DecoderOptions, Instruction, InstructionInfoFactory, OpAccess, Register, UsedMemory};

use crate::code::{self, Block};
use crate::scan;

/// In the order of their encoding, and then the pc.
pub const REGISTERS: [&str; 17] = [
    "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "rip",
];
/// How far back to decode when the method's start is not in the dump. Further back may be data.
const REACH: usize = 96;
/// Decoding from the middle of an instruction falls into step within a few.
const UNSURE_INSTRUCTIONS: usize = 3;

pub fn analyze(crash: &mut Crash, dump: &[Block]) {
    if crash.cpu.is_none() && !crash.registers.is_empty() {
        let is_amd64 = ["rax", "rsp", "rip", "r12"].iter().any(|name| crash.register(name).is_some())
            && ["r0", "r1", "r16"].iter().all(|name| crash.register(name).is_none());
        let is_other = ["r0", "x0", "eax", "pc", "lr"].iter().any(|name| crash.register(name).is_some());
        crash.cpu = if is_other { Some("another CPU") } else { is_amd64.then_some("amd64") }.map(str::to_owned);
    }
    crash.dump_start = dump.first().and_then(|block| block.start).map(Word);
    crash.dump_bytes = dump.iter().map(|block| block.bytes.len() as u64).sum();
    if crash.is_of_other_cpu() {
        return;
    }
    let suffixes = dump.iter().flat_map(|block| (0..block.bytes.len()).map(|start| &block.bytes[start..]));
    crash.dump_lock_cmpxchg = suffixes.filter(|bytes| code::is_lock_cmpxchg(bytes)).count() as u64;

    let Some(Word(pc)) = crash.pc else { return };
    let Some((block, offset)) = dump.iter().find_map(|block| Some((block, block.offset_of(pc)?))) else { return };
    let instruction = Decoder::with_ip(64, &block.bytes[offset..], pc, DecoderOptions::NONE).decode();
    // The dump is cut off inside it.
    if instruction.is_invalid() && block.bytes.len() - offset < 15 {
        return;
    }
    let entry = crash.problematic_frame.as_ref().and_then(|frame| scan::hex_after(&frame.text, " ["));
    let start = first_boundary(&block.bytes, offset, entry.and_then(|entry| block.offset_of(entry)));
    let mut listing = code::list(block, start..block.bytes.len().min(offset + REACH));
    listing.instructions.pop_if(|last| last.address.0 != pc);
    crash.instruction = listing.instructions.iter().find(|line| line.address.0 == pc).map(|line| FaultingInstruction {
        mnemonic: line.mnemonic.clone(),
        text: line.intel.clone(),
        bytes: line.bytes.clone(),
        line: line.line,
        access: access(&instruction, crash),
    });
    crash.listing = Some(listing);
}

/// x86 cannot be decoded backwards, so this tries starts until one leads exactly to the pc.
fn first_boundary(bytes: &[u8], pc: usize, entry: Option<usize>) -> usize {
    let boundaries = |start: usize| {
        let decoder = Decoder::with_ip(64, bytes.get(start..pc)?, start as u64, DecoderOptions::NONE);
        decoder.into_iter().map(|it| (!it.is_invalid()).then_some(it.ip() as usize)).collect::<Option<Vec<usize>>>()
    };
    let by_trial = || (pc.saturating_sub(REACH)..pc).find_map(boundaries)?.get(UNSURE_INSTRUCTIONS).copied();
    entry.filter(|entry| boundaries(*entry).is_some()).or_else(by_trial).unwrap_or(pc)
}

fn access(instruction: &Instruction, crash: &Crash) -> Option<Access> {
    let mut factory = InstructionInfoFactory::new();
    let accesses = factory.info(instruction).used_memory().iter().map(|memory| describe(memory, crash));
    accesses.min_by_key(|access| access.matches_signal != Some(true))
}

fn describe(memory: &UsedMemory, crash: &Crash) -> Access {
    let name = |register: Register| REGISTERS.get(register.full_register().number()).filter(|_| register.is_gpr());
    let value = |register: Register| Some(crash.register(name(register)?)?.value);
    let address = memory.virtual_address(0, |register, _, _| match register {
        Register::CS | Register::DS | Register::ES | Register::SS => Some(0),
        _ => value(register).map(|word| word.0),
    });

    let (mut registers, mut terms) = (Vec::new(), Vec::new());
    for (register, scale) in [(memory.base(), 1), (memory.index(), memory.scale())] {
        let Some(name) = name(register) else { continue };
        let value = value(register).map_or("unknown".to_owned(), |value| value.to_string());
        terms.push(if scale == 1 { format!("{name} ({value})") } else { format!("{name} ({value}) × {scale}") });
        registers.push((*name).to_owned());
    }
    let sum = match memory.displacement() as i64 {
        _ if terms.is_empty() => Word(memory.displacement()).to_string(),
        0 => terms.join(" + "),
        offset => format!("{} {} {:#x}", terms.join(" + "), if offset < 0 { '−' } else { '+' }, offset.unsigned_abs()),
    };
    let size = memory.memory_size().size().max(1) as u64;
    Access {
        writes: !matches!(memory.access(), OpAccess::Read | OpAccess::CondRead),
        registers,
        sum,
        address: address.map(Word),
        matches_signal: address.zip(crash.fault_address).map(|(address, signal)| signal.0.wrapping_sub(address) < size),
    }
}
