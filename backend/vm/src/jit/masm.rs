//! The macro assembler: x86-64 instructions under names that a compiler can use.

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use hotglass_shared::event::Register;
use hotglass_shared::trace::Role;

use super::RuntimeEntry;
use super::code_cache::{CompiledCode, ProbeSite};
use crate::classfile::{BasicType, BinaryOp, Condition, Kind};
use crate::memory::Address;

pub type Label = dynasmrt::DynamicLabel;

pub struct MacroAssembler {
    pub(super) ops: VecAssembler<X64Relocation>,
    code: CompiledCode,
    probes: bool,
}

/// A memory operand.
#[derive(Clone, Copy)]
pub enum Mem {
    Absolute(Address),
    Based(Register, i32),
    /// Base, index, the index's scale, displacement.
    Indexed(Register, Register, u64, i32),
}

/// What a conditional jump tests.
#[derive(Clone, Copy)]
pub enum Flag {
    Signed(Condition),
    Below,
    BelowOrEqual,
    Above,
    AboveOrEqual,
    Negative,
    Overflow,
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
            Mem::Absolute(address) => emit!($masm; $($before)* [address.absolute()] $($after)*),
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
    ($masm:ident, $kind:ident, $mnemonic:ident $first:ident => $second:ident) => {
        if is_wide($kind) {
            emit!($masm; $mnemonic Rq(encoding($first)), Rq(encoding($second)))
        } else {
            emit!($masm; $mnemonic Rd(encoding($first)), Rd(encoding($second)))
        }
    };
    ($masm:ident, $kind:ident, $mnemonic:ident $first:ident $($rest:tt)*) => {
        if is_wide($kind) { emit!($masm; $mnemonic Rq(encoding($first)) $($rest)*) } else { emit!($masm; $mnemonic Rd(encoding($first)) $($rest)*) }
    };
}

/// An SSE instruction on xmm0 and xmm1, for a float or else a double.
macro_rules! emit_floating {
    ($masm:ident, $kind:ident, $single:ident, $double:ident) => {
        if $kind == Kind::Float { emit!($masm; $single xmm0, xmm1) } else { emit!($masm; $double xmm0, xmm1) }
    };
}

pub(super) use emit;

fn encoding(register: Register) -> u8 {
    register as u8
}

fn is_wide(kind: Kind) -> bool {
    !matches!(kind, Kind::Int | Kind::Float)
}

/// Bookkeeping.
impl MacroAssembler {
    pub fn new(probes: bool) -> Self {
        Self { ops: VecAssembler::new(0), code: CompiledCode::default(), probes }
    }

    pub fn finish(self, op_offsets: Vec<u32>) -> CompiledCode {
        CompiledCode { bytes: self.ops.finalize().expect("every label is bound"), op_offsets, ..self.code }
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
        if self.probes && self.code.symbols.iter().all(|(named, _)| *named != address) {
            self.code.symbols.push((address, name()));
        }
        address
    }

    /// Says what the next instruction is for.
    pub fn role(&mut self, role: Role) {
        self.code.roles.push((self.offset(), role));
    }

    /// Has the next instruction's execution recorded; with `None`, ends a recorded sequence.
    pub fn probe(&mut self, role: Option<Role>) {
        if self.probes {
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

    pub fn store_constant(&mut self, kind: Kind, to: Mem, value: i32) {
        if is_wide(kind) { emit_at!(self, (mov QWORD) to (, value)) } else { emit_at!(self, (mov DWORD) to (, value)) }
    }
}

/// Arithmetic. Floating-point values are passed as bits in general registers.
impl MacroAssembler {
    /// `left = left op right`. A shift's count must be in rcx. A division takes rax and rcx, needs a divisor other
    /// than 0 and -1, and clobbers rdx.
    pub fn integer(&mut self, kind: Kind, op: BinaryOp, left: Register, right: Register) {
        match op {
            BinaryOp::Add => emit_sized!(self, kind, add left => right),
            BinaryOp::Sub => emit_sized!(self, kind, sub left => right),
            BinaryOp::Mul => emit_sized!(self, kind, imul left => right),
            BinaryOp::And => emit_sized!(self, kind, and left => right),
            BinaryOp::Or => emit_sized!(self, kind, or left => right),
            BinaryOp::Xor => emit_sized!(self, kind, xor left => right),
            BinaryOp::Shl => emit_sized!(self, kind, shl left, cl),
            BinaryOp::Shr => emit_sized!(self, kind, sar left, cl),
            BinaryOp::Ushr => emit_sized!(self, kind, shr left, cl),
            BinaryOp::Div | BinaryOp::Rem => {
                if is_wide(kind) {
                    emit!(self; cqo; idiv rcx)
                } else {
                    emit!(self; cdq; idiv ecx)
                }
                if op == BinaryOp::Rem {
                    self.copy(kind, Register::Rax, Register::Rdx);
                }
            }
        }
    }

    pub fn add_constant(&mut self, kind: Kind, register: Register, value: i32) {
        emit_sized!(self, kind, add register, DWORD value);
    }

    pub fn and_constant(&mut self, kind: Kind, register: Register, value: i32) {
        emit_sized!(self, kind, and register, DWORD value);
    }

    pub fn decrement(&mut self, register: Register) {
        emit!(self; dec Rq(encoding(register)));
    }

    pub fn negate(&mut self, kind: Kind, register: Register) {
        match kind {
            Kind::Float => emit!(self; btc Rd(encoding(register)), 31),
            Kind::Double => emit!(self; btc Rq(encoding(register)), 63),
            _ => emit_sized!(self, kind, neg register),
        }
    }

    /// `left = left op right`, for add, subtract, multiply and divide.
    pub fn floating(&mut self, kind: Kind, op: BinaryOp, left: Register, right: Register) {
        emit!(self; movq xmm0, Rq(encoding(left)); movq xmm1, Rq(encoding(right)));
        match op {
            BinaryOp::Add => emit_floating!(self, kind, addss, addsd),
            BinaryOp::Sub => emit_floating!(self, kind, subss, subsd),
            BinaryOp::Mul => emit_floating!(self, kind, mulss, mulsd),
            _ => emit_floating!(self, kind, divss, divsd),
        }
        self.take_xmm0(kind, left);
    }

    /// In place. A floating-point value that an int or long cannot hold becomes that type's minimum.
    pub fn convert(&mut self, from: Kind, to: BasicType, register: Register) {
        let (number, target) = (encoding(register), to.kind());
        match (from, to) {
            (Kind::Int | Kind::Long, BasicType::Boolean | BasicType::Byte) => emit!(self; movsx Rd(number), Rb(number)),
            (Kind::Int | Kind::Long, BasicType::Char) => emit!(self; movzx Rd(number), Rw(number)),
            (Kind::Int | Kind::Long, BasicType::Short) => emit!(self; movsx Rd(number), Rw(number)),
            (Kind::Int | Kind::Long, BasicType::Int) => emit!(self; mov Rd(number), Rd(number)),
            (Kind::Int, BasicType::Long) => emit!(self; movsxd Rq(number), Rd(number)),
            (Kind::Int | Kind::Long | Kind::Reference, _) => {
                if from == Kind::Int {
                    self.convert(from, BasicType::Long, register);
                }
                emit!(self; xorps xmm0, xmm0);
                if target == Kind::Float {
                    emit!(self; cvtsi2ss xmm0, Rq(number))
                } else {
                    emit!(self; cvtsi2sd xmm0, Rq(number))
                }
                self.take_xmm0(target, register);
            }
            (Kind::Float | Kind::Double, _) => {
                emit!(self; movq xmm0, Rq(number));
                if from == Kind::Float {
                    emit!(self; cvtss2sd xmm0, xmm0);
                }
                match target {
                    Kind::Float => emit!(self; cvtsd2ss xmm0, xmm0; movd Rd(number), xmm0),
                    Kind::Double => self.take_xmm0(target, register),
                    _ => emit_sized!(self, target, cvttsd2si register, xmm0),
                }
            }
        }
    }

    /// Compares rax with rcx and leaves -1, 0 or 1 in eax, or `unordered` if either is NaN.
    pub fn three_way_compare(&mut self, kind: Kind, unordered: i8) {
        if kind == Kind::Long {
            return emit!(self; cmp rax, rcx; setg al; setl cl; sub al, cl; movsx eax, al);
        }
        emit!(self; movq xmm0, rax; movq xmm1, rcx);
        emit_floating!(self, kind, ucomiss, ucomisd);
        emit!(self; mov eax, unordered.into(); jp >done; seta al; setb cl; sub al, cl; movsx eax, al; done:);
    }

    fn take_xmm0(&mut self, kind: Kind, to: Register) {
        if is_wide(kind) { emit!(self; movq Rq(encoding(to)), xmm0) } else { emit!(self; movd Rd(encoding(to)), xmm0) }
    }
}

/// Tests and control.
impl MacroAssembler {
    pub fn test(&mut self, kind: Kind, register: Register) {
        emit_sized!(self, kind, test register => register);
    }

    pub fn compare(&mut self, kind: Kind, left: Register, right: Register) {
        emit_sized!(self, kind, cmp left => right);
    }

    pub fn compare_constant(&mut self, kind: Kind, left: Register, right: i32) {
        emit_sized!(self, kind, cmp left, DWORD right);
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
            Flag::BelowOrEqual => emit!(self; jbe =>target),
            Flag::Above => emit!(self; ja =>target),
            Flag::AboveOrEqual => emit!(self; jae =>target),
            Flag::Negative => emit!(self; js =>target),
            Flag::Overflow => emit!(self; jo =>target),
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

    pub fn leave_and_return(&mut self) {
        emit!(self; leave; ret);
    }

    fn runtime_slot(&mut self, entry: RuntimeEntry) -> Address {
        self.name(entry.table_slot(), || <&str>::from(entry).to_owned())
    }
}
