//! Why an instruction faulted: the address that it computed, and where its pointer came from.

use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind};

use super::{Names, Syntax, formatter};
use crate::event::{Fault, Register, RegisterValue};
use crate::word::Word;

/// How many instructions are listed on either side of the faulting one.
const CONTEXT: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultAnalysis {
    pub listing: Vec<FaultLine>,
    /// The register that the faulting instruction addresses memory by.
    pub base: Option<RegisterValue>,
    /// What its memory operand comes to with the registers at the fault.
    pub address: Option<Word>,
    /// The word from which the instruction before it had loaded `base`.
    pub loaded_from: Option<Word>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultLine {
    pub address: Word,
    pub bytes: Vec<u8>,
    pub text: String,
}

/// `None` if no instruction of the fault's code begins at its pc.
pub fn analyze_fault(fault: &Fault, syntax: Syntax) -> Option<FaultAnalysis> {
    let decoded: Vec<_> = Decoder::with_ip(64, &fault.bytes, fault.start.0, DecoderOptions::NONE).into_iter().collect();
    let index = decoded.iter().position(|instruction| instruction.ip() == fault.pc.0)?;
    let faulting = &decoded[index];
    let fills_base = |load: &&Instruction| {
        load.mnemonic() == Mnemonic::Mov
            && load.op0_register() == faulting.memory_base()
            && ![load.memory_base(), load.memory_index()].contains(&load.op0_register())
    };

    let mut formatter = formatter(syntax, Names(Default::default()));
    let line = |instruction: &Instruction| {
        let (offset, mut text) = (instruction.ip().wrapping_sub(fault.start.0) as usize, String::new());
        formatter.format(instruction, &mut text);
        let bytes = fault.bytes.iter().skip(offset).take(instruction.len()).copied().collect();
        FaultLine { address: Word(instruction.ip()), bytes, text }
    };
    Some(FaultAnalysis {
        listing: decoded.iter().take(index + CONTEXT + 1).skip(index.saturating_sub(CONTEXT)).map(line).collect(),
        base: value_of(faulting.memory_base(), &fault.registers),
        address: operand_address(faulting, &fault.registers),
        loaded_from: decoded[..index]
            .last()
            .filter(fills_base)
            .and_then(|load| operand_address(load, &fault.registers)),
    })
}

fn operand_address(instruction: &Instruction, registers: &[RegisterValue]) -> Option<Word> {
    instruction.op_kinds().find(|kind| *kind == OpKind::Memory)?;
    let value = |register| match register {
        iced_x86::Register::None | iced_x86::Register::RIP => Some(0),
        _ => Some(value_of(register, registers)?.value.0),
    };
    let index = value(instruction.memory_index())?.wrapping_mul(instruction.memory_index_scale().into());
    Some(Word(value(instruction.memory_base())?.wrapping_add(index).wrapping_add(instruction.memory_displacement64())))
}

fn value_of(register: iced_x86::Register, registers: &[RegisterValue]) -> Option<RegisterValue> {
    let number = (register as u32).checked_sub(iced_x86::Register::RAX as u32)?;
    let is_it = |known: Register| known as u32 == number;
    registers.iter().copied().find(|known| is_it(known.register))
}
