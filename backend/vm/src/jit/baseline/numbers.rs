//! Templates for arithmetic.

use hotglass_shared::event::Register::{Rax, Rcx};

use super::{Compiler, WORD, operand};
use crate::classfile::{BasicType, BinaryOp, Kind};
use crate::jit::RuntimeEntry;
use crate::jit::masm::{Flag, Mem};

impl Compiler<'_> {
    pub(super) fn binary(&mut self, kind: Kind, op: BinaryOp) {
        let floating = is_floating(kind);
        if floating && op == BinaryOp::Rem {
            return self.masm.call_runtime(RuntimeEntry::Execute);
        }
        if !floating && matches!(op, BinaryOp::Div | BinaryOp::Rem) {
            // idiv faults on a divisor of 0, and on the minimum divided by -1.
            let slow = self.interpreter_path();
            self.masm.load(WORD, Rcx, operand(kind.slots() - 1));
            self.masm.lea(Rax, Mem::Based(Rcx, 1));
            self.masm.compare_constant(kind, Rax, 1);
            self.masm.jump_if(Flag::BelowOrEqual, slow);
        }
        self.pop(op.right_kind(kind), Rcx);
        self.pop(kind, Rax);
        if floating {
            self.masm.floating(kind, op, Rax, Rcx)
        } else {
            self.masm.integer(kind, op, Rax, Rcx)
        }
        self.push(kind, Rax);
    }

    pub(super) fn negate(&mut self, kind: Kind) {
        self.pop(kind, Rax);
        self.masm.negate(kind, Rax);
        self.push(kind, Rax);
    }

    pub(super) fn convert(&mut self, from: Kind, to: BasicType) {
        self.masm.load(WORD, Rax, operand(from.slots() - 1));
        self.masm.convert(from, to, Rax);
        if is_floating(from) && !is_floating(to.kind()) {
            // The processor answers "minimum" where Java saturates, and only the minimum overflows when 1 is taken off.
            let slow = self.interpreter_path();
            self.masm.compare_constant(to.kind(), Rax, 1);
            self.masm.jump_if(Flag::Overflow, slow);
        }
        self.drop_slots(from.slots());
        self.push(to.kind(), Rax);
    }

    pub(super) fn three_way_compare(&mut self, kind: Kind, unordered: i8) {
        self.pop(kind, Rcx);
        self.pop(kind, Rax);
        self.masm.three_way_compare(kind, unordered);
        self.masm.push(Rax);
    }
}

fn is_floating(kind: Kind) -> bool {
    matches!(kind, Kind::Float | Kind::Double)
}
