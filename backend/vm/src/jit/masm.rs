//! The macro assembler: x86-64 instructions under names that a compiler can use.

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use hotglass_classfile::{BasicType, Condition, Kind};
use hotglass_trace::event::Register;
use hotglass_trace::record::{Annotation, Role};

use super::CompileEnv;
use super::fast_lock::{LockCode, SequenceStep};
use crate::code::{CompiledCode, ProbeSite, RuntimeEntry, Site};
use crate::memory::{Address, ObjectLayout, map};
use crate::oops::Oop;

pub type Label = dynasmrt::DynamicLabel;

pub struct MacroAssembler {
    pub(super) ops: VecAssembler<X64Relocation>,
    code: CompiledCode,
    probes: bool,
    /// Even without `probes`, a schedule needs those at which threads can meet.
    has_schedule: bool,
    pub(super) objects: ObjectLayout,
    pub(super) lock_code: LockCode,
    /// For each relocation, the operand, which is somewhere in the instruction at its offset.
    relocated: Vec<i32>,
    inline_caches: Vec<[Label; 2]>,
    /// The rare paths of shared sequences, each with the op that it belongs to. They come last.
    rare_paths: Vec<(Label, Option<u32>, RarePath)>,
}

type RarePath = Box<dyn FnOnce(&mut MacroAssembler)>;

/// A memory operand.
#[derive(Clone, Copy)]
pub enum Mem {
    Absolute(Address),
    Based(Register, i32),
    /// Base, index, the index's scale, displacement.
    Indexed(Register, Register, u64, i32),
}

/// The second operand of an arithmetic instruction.
#[derive(Clone, Copy)]
pub enum Operand {
    Register(Register),
    Memory(Register, i32),
    Immediate(i32),
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

/// What a conditional jump tests.
#[derive(Clone, Copy)]
pub enum Flag {
    Signed(Condition),
    Below,
    Above,
    AboveOrEqual,
    BelowOrEqual,
    /// After a comparison of floating-point values: one of them is NaN.
    Parity,
    Negative,
}

pub const ZERO: Flag = Flag::Signed(Condition::Equal);
pub const NOT_ZERO: Flag = Flag::Signed(Condition::NotEqual);

macro_rules! emit {
    ($masm:ident $($tokens:tt)*) => { dynasm!($masm.ops; .arch x64 $($tokens)*) };
}

/// An instruction with a memory operand between the two groups of tokens.
macro_rules! emit_at {
    ($masm:ident, ($($before:tt)*) $operand:ident ($($after:tt)*)) => {
        match $operand {
            Mem::Absolute(address) => {
                let address = $masm.refer_to(address);
                emit!($masm; $($before)* [address] $($after)*)
            }
            Mem::Based(base, offset) => emit!($masm; $($before)* [Rq(encoding(base)) + offset] $($after)*),
            Mem::Indexed(base, index, 1, offset) => emit!($masm; $($before)* [Rq(encoding(base)) + Rq(encoding(index)) + offset] $($after)*),
            Mem::Indexed(base, index, 2, offset) => emit!($masm; $($before)* [Rq(encoding(base)) + Rq(encoding(index)) * 2 + offset] $($after)*),
            Mem::Indexed(base, index, 4, offset) => emit!($masm; $($before)* [Rq(encoding(base)) + Rq(encoding(index)) * 4 + offset] $($after)*),
            Mem::Indexed(base, index, _, offset) => emit!($masm; $($before)* [Rq(encoding(base)) + Rq(encoding(index)) * 8 + offset] $($after)*),
        }
    };
}

/// An instruction on registers, in 32 bits for an int or a float's bits and in 64 for the rest.
/// A second operand that is a `Register` comes after `=>`.
macro_rules! emit_sized {
    ($masm:ident, $kind:ident, $mnemonic:ident $first:ident => $second:ident $($rest:tt)*) => {
        if is_wide($kind) {
            emit!($masm; $mnemonic Rq(encoding($first)), Rq(encoding($second)) $($rest)*)
        } else {
            emit!($masm; $mnemonic Rd(encoding($first)), Rd(encoding($second)) $($rest)*)
        }
    };
    ($masm:ident, $kind:ident, $mnemonic:ident $first:ident $($rest:tt)*) => {
        if is_wide($kind) { emit!($masm; $mnemonic Rq(encoding($first)) $($rest)*) } else { emit!($masm; $mnemonic Rd(encoding($first)) $($rest)*) }
    };
}

/// An instruction on a register and an [`Operand`].
macro_rules! emit_with_operand {
    ($masm:ident, $kind:ident, $mnemonic:ident $left:ident, $right:ident) => {
        match $right {
            Operand::Register(right) => emit_sized!($masm, $kind, $mnemonic $left => right),
            Operand::Memory(base, offset) => emit_sized!($masm, $kind, $mnemonic $left, [Rq(encoding(base)) + offset]),
            Operand::Immediate(value) => emit_sized!($masm, $kind, $mnemonic $left, DWORD value),
        }
    };
}

pub(super) use emit;

mod arithmetic;
mod atomics;
mod bytes;
mod floating;
mod vectors;

pub use self::floating::{FloatOperand, Xmm};
pub use self::vectors::{VECTOR_BYTES, has_packed};

fn encoding(register: Register) -> u8 {
    register as u8
}

fn is_wide(kind: Kind) -> bool {
    !matches!(kind, Kind::Int | Kind::Float)
}

/// Bookkeeping.
impl MacroAssembler {
    pub fn new(env: CompileEnv, probes: bool) -> Self {
        Self {
            ops: VecAssembler::new(0),
            code: CompiledCode::default(),
            probes,
            has_schedule: env.has_schedule,
            objects: env.memory.objects,
            lock_code: env.lock_code,
            relocated: Vec::new(),
            inline_caches: Vec::new(),
            rare_paths: Vec::new(),
        }
    }

    /// Gives the label at which `path` will be emitted. The runtime must not look at the frame from there.
    pub fn out_of_line(&mut self, path: impl FnOnce(&mut Self) + 'static) -> Label {
        let label = self.label();
        self.rare_paths.push((label, self.code.origins.last().and_then(|&(_, index)| index), Box::new(path)));
        label
    }

    pub fn finish(mut self) -> CompiledCode {
        for (label, index, path) in std::mem::take(&mut self.rare_paths) {
            self.begin(index);
            self.bind(label);
            path(&mut self);
        }
        // The code cache clears the inline caches' place, so they are not among the code's bytes.
        let (length, inline_caches) = (self.offset() as usize, self.inline_caches.len() as u32);
        self.ops.extend(vec![0; CompiledCode::inline_caches_offset(length) as usize - length]);
        for word in std::mem::take(&mut self.inline_caches).into_iter().flatten() {
            self.bind(word);
            self.ops.push_u32(0);
        }
        let mut bytes = self.ops.finalize().expect("every label is bound");
        bytes.truncate(length);
        let mut code = CompiledCode { bytes, inline_caches, ..self.code };
        for (offset, operand) in code.relocations.iter_mut().zip(self.relocated) {
            let mut fields = code.bytes[*offset as usize..].windows(4);
            *offset += fields.position(|field| field == operand.to_le_bytes()).expect("the operand was emitted") as u32;
        }
        code
    }

    pub fn offset(&self) -> u32 {
        self.ops.offset().0 as u32
    }

    pub fn label(&mut self) -> Label {
        self.ops.new_dynamic_label()
    }

    pub fn bind(&mut self, label: Label) {
        emit!(self; =>label);
    }

    /// The code that follows belongs to this op, or with `None` to the prologue.
    pub fn begin(&mut self, index: Option<u32>) {
        let offset = self.offset();
        self.code.origins.pop_if(|(start, _)| *start == offset);
        self.code.origins.push((offset, index));
    }

    /// Gives an address a name in the disassembly.
    pub fn name(&mut self, address: Address, name: impl FnOnce() -> String) -> Address {
        if self.probes && self.code.symbols.iter().all(|(named, _)| *named != address.0) {
            self.code.symbols.push((address.0, name()));
        }
        address
    }

    /// An address as an operand of the next instruction. One that would differ in another run gets a relocation.
    fn refer_to(&mut self, address: Address) -> i32 {
        if map::METADATA.contains(&address) {
            self.code.relocations.push(self.offset());
            self.relocated.push(address.absolute());
        }
        address.absolute()
    }

    /// Gives the labels of a clean one's two words.
    pub fn add_inline_cache(&mut self) -> [Label; 2] {
        let labels = [self.label(), self.label()];
        self.inline_caches.push(labels);
        labels
    }

    pub fn add_site(&mut self, site: Site) -> &mut Site {
        self.code.sites.push(site);
        self.code.sites.last_mut().expect("it was just added")
    }

    /// In the order in which they were added.
    pub fn sites(&mut self) -> &mut [Site] {
        &mut self.code.sites
    }

    /// Says what the compiler decided at the next instruction.
    pub fn annotate(&mut self, annotation: impl FnOnce() -> Annotation) {
        if self.probes {
            self.code.annotations.push((self.offset(), annotation()));
        }
    }

    /// Says what the next instruction is for.
    pub fn role(&mut self, role: Role) {
        self.code.roles.push((self.offset(), role));
    }

    /// Has the next instruction's execution recorded; with `None`, ends a recorded sequence.
    pub fn probe(&mut self, role: Option<Role>) {
        if self.probes || self.has_schedule && role.is_none_or(|role| SequenceStep::of(role).is_some()) {
            self.role(Role::Probe);
            self.call_runtime(RuntimeEntry::Probe);
            self.code.probes.push(ProbeSite { offset: self.offset(), role });
        }
        if let Some(role) = role {
            self.role(role);
        }
    }
}

/// Moves.
impl MacroAssembler {
    pub fn push(&mut self, register: Register) {
        emit!(self; push Rq(encoding(register)));
    }

    pub fn pop(&mut self, register: Register) {
        emit!(self; pop Rq(encoding(register)));
    }

    pub fn copy(&mut self, kind: Kind, to: Register, from: Register) {
        emit_sized!(self, kind, mov to => from);
    }

    pub fn constant(&mut self, to: Register, value: u64) {
        match u32::try_from(value) {
            Ok(value) => emit!(self; mov Rd(encoding(to)), value as i32),
            Err(_) => emit!(self; mov Rq(encoding(to)), QWORD value as i64),
        }
    }

    pub fn load_address(&mut self, to: Register, address: Address) {
        let address = self.refer_to(address);
        emit!(self; mov Rd(encoding(to)), address);
    }

    pub fn store_address(&mut self, to: Mem, address: Address) {
        let address = self.refer_to(address);
        self.store_constant(BasicType::Int, to, address);
    }

    /// The collector updates the instruction when the object moves.
    pub fn embed_object(&mut self, to: Register, object: Oop) {
        emit!(self; mov Rq(encoding(to)), QWORD object.bits() as i64);
        self.code.objects.push(self.offset() - 8);
    }

    pub fn lea(&mut self, to: Register, operand: Mem) {
        emit_at!(self, (lea Rq(encoding(to)),) operand ());
    }

    pub fn load(&mut self, basic_type: BasicType, to: Register, from: Mem) {
        match basic_type {
            BasicType::Boolean | BasicType::Byte => emit_at!(self, (movsx Rd(encoding(to)), BYTE) from ()),
            BasicType::Char => emit_at!(self, (movzx Rd(encoding(to)), WORD) from ()),
            BasicType::Short => emit_at!(self, (movsx Rd(encoding(to)), WORD) from ()),
            BasicType::Int | BasicType::Float => emit_at!(self, (mov Rd(encoding(to)),) from ()),
            _ => emit_at!(self, (mov Rq(encoding(to)),) from ()),
        }
    }

    pub fn store(&mut self, basic_type: BasicType, to: Mem, from: Register) {
        match basic_type.size() {
            1 => emit_at!(self, (mov) to (, Rb(encoding(from)))),
            2 => emit_at!(self, (mov) to (, Rw(encoding(from)))),
            4 => emit_at!(self, (mov) to (, Rd(encoding(from)))),
            _ => emit_at!(self, (mov) to (, Rq(encoding(from)))),
        }
    }

    pub fn store_constant(&mut self, basic_type: BasicType, to: Mem, value: i32) {
        match basic_type.size() {
            1 => emit_at!(self, (mov BYTE) to (, value as i8)),
            2 => emit_at!(self, (mov WORD) to (, value as i16)),
            4 => emit_at!(self, (mov DWORD) to (, value)),
            _ => emit_at!(self, (mov QWORD) to (, value)),
        }
    }

    pub fn add_to_memory(&mut self, word: Mem, amount: i32) {
        emit_at!(self, (add QWORD) word (, amount));
    }
}

/// Tests and control.
impl MacroAssembler {
    pub fn test(&mut self, kind: Kind, register: Register) {
        emit_sized!(self, kind, test register => register);
    }

    /// The mask is extended to 64 bits by its sign.
    pub fn test_bits(&mut self, register: Register, mask: i32) {
        emit!(self; test Rq(encoding(register)), mask);
    }

    pub fn test_memory(&mut self, word: Mem, mask: i32) {
        emit_at!(self, (test DWORD) word (, mask));
    }

    pub fn compare(&mut self, kind: Kind, left: Register, right: Operand) {
        emit_with_operand!(self, kind, cmp left, right);
    }

    pub fn compare_with_address(&mut self, left: Register, address: Address) {
        let address = self.refer_to(address);
        self.compare(Kind::Int, left, Operand::Immediate(address));
    }

    pub fn compare_memory_with_address(&mut self, left: Mem, address: Address) {
        let address = self.refer_to(address);
        self.compare_memory_constant(left, address);
    }

    pub fn compare_memory(&mut self, kind: Kind, left: Register, right: Mem) {
        if is_wide(kind) {
            emit_at!(self, (cmp Rq(encoding(left)),) right ())
        } else {
            emit_at!(self, (cmp Rd(encoding(left)),) right ())
        }
    }

    pub fn compare_memory_constant(&mut self, left: Mem, right: i32) {
        emit_at!(self, (cmp DWORD) left (, right));
    }

    pub fn compare_byte(&mut self, left: Mem, right: u8) {
        emit_at!(self, (cmp BYTE) left (, right as i8));
    }

    pub fn jump(&mut self, target: Label) {
        emit!(self; jmp =>target);
    }

    pub fn jump_if(&mut self, flag: Flag, target: Label) {
        match flag {
            Flag::Signed(Condition::Equal) => emit!(self; je =>target),
            Flag::Signed(Condition::NotEqual) => emit!(self; jne =>target),
            Flag::Signed(Condition::Less) => emit!(self; jl =>target),
            Flag::Signed(Condition::GreaterOrEqual) => emit!(self; jge =>target),
            Flag::Signed(Condition::Greater) => emit!(self; jg =>target),
            Flag::Signed(Condition::LessOrEqual) => emit!(self; jle =>target),
            Flag::Below => emit!(self; jb =>target),
            Flag::Above => emit!(self; ja =>target),
            Flag::AboveOrEqual => emit!(self; jae =>target),
            Flag::BelowOrEqual => emit!(self; jbe =>target),
            Flag::Parity => emit!(self; jp =>target),
            Flag::Negative => emit!(self; js =>target),
        }
    }

    pub fn call(&mut self, target: Mem) {
        emit_at!(self, (call QWORD) target ());
    }

    pub fn call_runtime(&mut self, entry: RuntimeEntry) {
        let slot = self.runtime_slot(entry);
        self.call(Mem::Absolute(slot));
    }

    pub fn jump_to_runtime(&mut self, entry: RuntimeEntry) {
        let slot = self.runtime_slot(entry).absolute();
        emit!(self; jmp QWORD [slot]);
    }

    /// Leaves the frame, and has the runtime throw the exception in rax in the caller.
    pub fn leave_and_rethrow(&mut self) {
        emit!(self; leave);
        self.jump_to_runtime(RuntimeEntry::Rethrow);
    }

    pub fn should_not_reach_here(&mut self) {
        emit!(self; ud2);
    }

    pub fn leave_and_return(&mut self) {
        emit!(self; leave; ret);
    }

    fn runtime_slot(&mut self, entry: RuntimeEntry) -> Address {
        self.name(entry.table_slot(), || <&str>::from(entry).to_owned())
    }
}
