//! Arithmetic and comparisons.

use hotglass_classfile::{BinaryOp, Kind};
use hotglass_trace::event::Register::{self, Rax, Rcx, Rdx};

use super::Emitter;
use crate::arithmetic::MathFunction;
use crate::code::RuntimeEntry;
use crate::jit::masm::{MacroAssembler, Operand};
use crate::jit::optimizer::graph::Value;
use crate::jit::optimizer::intrinsics::Numeric;

impl Emitter<'_> {
    pub(super) fn binary(&mut self, value: Value, op: BinaryOp) {
        let (kind, inputs) = (self.kind(value), &self.graph[value].inputs);
        let (mut left, mut right) = (inputs[0], inputs[1]);
        if matches!(kind, Kind::Float | Kind::Double) && op != BinaryOp::Rem {
            return self.floating_binary(value, op);
        } else if matches!(op, BinaryOp::Div | BinaryOp::Rem) {
            self.put(Rax, left);
            self.put(Rcx, right);
            self.masm.arithmetic(kind, op);
            return self.define(value, Rax);
        }

        let mut target = self.target(value);
        let is_in_the_way = |operand: Value| self.own_register(operand) == Some(target);
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr);
        if !is_shift && op != BinaryOp::Sub && (is_in_the_way(right) || self.immediate(left).is_some()) {
            (left, right) = (right, left);
        }
        if is_in_the_way(right) && left != right {
            target = Rax;
        }
        let operand = if is_shift && self.immediate(right).is_none() {
            self.put(Rcx, right);
            Rcx.into()
        } else {
            self.operand(right, Rcx)
        };
        self.put(target, left);
        self.masm.integer(kind, op, target, operand);
        self.define(value, target);
    }

    pub(super) fn numeric(&mut self, value: Value, function: Numeric) {
        let inputs = &self.graph[value].inputs;
        let kind = self.kind(inputs[0]);
        match function {
            Numeric::SquareRoot => self.in_xmm(value, MacroAssembler::square_root),
            Numeric::SameBits => self.in_place(value, |_, _, _| {}),
            Numeric::Minimum | Numeric::Maximum => {
                self.put(Rax, inputs[0]);
                let right = self.register(inputs[1], Rcx);
                self.masm.select_extreme(kind, function == Numeric::Minimum, Rax, right);
                self.define(value, Rax);
            }
            Numeric::LeadingZeros | Numeric::TrailingZeros => {
                self.put(Rcx, inputs[0]);
                self.masm.count_zeros(kind, function == Numeric::LeadingZeros);
                self.define(value, Rax);
            }
            Numeric::Math(function) => {
                self.pass_operands(value);
                self.masm.call_runtime(match function {
                    MathFunction::Sin => RuntimeEntry::Dsin,
                    MathFunction::Cos => RuntimeEntry::Dcos,
                    MathFunction::Tan => RuntimeEntry::Dtan,
                    MathFunction::Exp => RuntimeEntry::Dexp,
                    MathFunction::Log => RuntimeEntry::Dlog,
                    MathFunction::Log10 => RuntimeEntry::Dlog10,
                    MathFunction::Pow => RuntimeEntry::Dpow,
                });
                self.define(value, Rax);
            }
            Numeric::StrictMath(function) => {
                self.pass_operands(value);
                self.masm.constant(Rdx, function as u64);
                self.masm.call_runtime(RuntimeEntry::StrictMath);
                self.define(value, Rax);
            }
            Numeric::FusedMultiplyAdd => {
                self.pass_operands(value);
                self.masm.call_runtime(if kind == Kind::Float { RuntimeEntry::Ffma } else { RuntimeEntry::Dfma });
                self.define(value, Rax);
            }
            Numeric::MultiplyHigh => {
                self.put(Rax, inputs[1]);
                let factor = self.register(inputs[0], Rcx);
                self.masm.multiply_high(factor);
                self.define(value, Rdx);
            }
        }
    }

    /// For a function of the runtime. Only rdx can hold another operand, so it is written last.
    fn pass_operands(&mut self, value: Value) {
        let inputs = &self.graph[value].inputs;
        [Rax, Rcx, Rdx].into_iter().zip(inputs).for_each(|(register, &input)| self.put(register, input));
    }

    /// For an instruction that turns its one operand into its result.
    pub(super) fn in_place(&mut self, value: Value, emit: impl FnOnce(&mut MacroAssembler, Kind, Register)) {
        let (kind, target) = (self.kind(value), self.target(value));
        self.put(target, self.graph[value].inputs[0]);
        emit(&mut self.masm, kind, target);
        self.define(value, target);
    }

    pub(super) fn three_way_compare(&mut self, value: Value, kind: Kind, unordered: i8) {
        self.put(Rax, self.graph[value].inputs[0]);
        self.put(Rcx, self.graph[value].inputs[1]);
        self.masm.three_way_compare(kind, unordered);
        self.define(value, Rax);
    }

    /// Sets the flags.
    pub(super) fn compare(&mut self, kind: Kind, left: Value, right: Value) {
        let left = self.register(left, Rax);
        match self.operand(right, Rcx) {
            Operand::Immediate(0) => self.masm.test(kind, left),
            right => self.masm.compare(kind, left, right),
        }
    }
}
