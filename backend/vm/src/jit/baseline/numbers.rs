//! Templates for arithmetic.

use hotglass_classfile::{BasicType, BinaryOp, Kind, Op};
use hotglass_trace::event::Register::{Rax, Rcx};

use super::{Compiler, WORD, operand};
use crate::jit::masm::ZERO;

impl Compiler<'_> {
    pub(super) fn binary(&mut self, kind: Kind, op: BinaryOp) {
        if Op::Binary(kind, op).can_throw() {
            let slow = self.interpreter_path();
            self.masm.load(WORD, Rcx, operand(kind.slots() - 1));
            self.masm.test(kind, Rcx);
            self.masm.jump_if(ZERO, slow);
        }
        self.pop(op.right_kind(kind), Rcx);
        self.pop(kind, Rax);
        self.masm.arithmetic(kind, op);
        self.push(kind, Rax);
    }

    pub(super) fn negate(&mut self, kind: Kind) {
        self.pop(kind, Rax);
        self.masm.negate(kind, Rax);
        self.push(kind, Rax);
    }

    pub(super) fn convert(&mut self, from: Kind, to: BasicType) {
        self.pop(from, Rax);
        self.masm.convert(from, to, Rax);
        self.push(to.kind(), Rax);
    }

    pub(super) fn three_way_compare(&mut self, kind: Kind, unordered: i8) {
        self.pop(kind, Rcx);
        self.pop(kind, Rax);
        self.masm.three_way_compare(kind, unordered);
        self.masm.push(Rax);
    }
}
