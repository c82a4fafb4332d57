//! Vector loops. One has no safepoint, so its registers may point into the middle of arrays.

use hotglass_classfile::BinaryOp::{Add, And, Shl, Sub, Ushr};
use hotglass_classfile::{Condition, Kind};
use hotglass_trace::event::Register::{Rax, Rcx};
use hotglass_trace::record::Annotation;

use super::Emitter;
use crate::code::TICKS;
use crate::jit::masm::{Flag, Mem, NOT_ZERO, Operand, VECTOR_BYTES, ZERO};
use crate::jit::optimizer::graph::Value;
use crate::jit::optimizer::kernel::{Kernel, STREAM_REGISTERS, Step, register_of};

impl Emitter<'_> {
    pub(super) fn vector_rounds(&mut self, value: Value, lanes: i32) {
        let ([start, limit, rivals @ ..], [none, done]) =
            (&self.graph[value].inputs[..], std::array::from_fn(|_| self.masm.label()))
        else {
            unreachable!("it takes the loop's two ends")
        };
        for &[array, index, other_array, other_index] in rivals.as_chunks().0 {
            let apart = self.masm.label();
            self.masm.annotate(|| Annotation::OverlapTest);
            self.compare(Kind::Reference, array, other_array);
            self.masm.jump_if(NOT_ZERO, apart);
            self.subtract(index, other_index);
            self.masm.jump_if(ZERO, apart);
            self.masm.integer(Kind::Int, Add, Rax, Operand::Immediate(lanes - 1));
            self.masm.compare(Kind::Int, Rax, Operand::Immediate(2 * lanes - 1));
            self.masm.jump_if(Flag::Below, none);
            self.masm.bind(apart);
        }
        self.subtract(*limit, *start);
        self.masm.jump_if(Flag::Signed(Condition::Greater), done);
        self.masm.bind(none);
        self.masm.constant(Rax, 0);
        self.masm.bind(done);
        self.masm.integer(Kind::Int, And, Rax, Operand::Immediate(-lanes));
        self.define(value, Rax);
    }

    /// Each stream's register points to its end, and rax counts bytes up to zero.
    pub(super) fn vector_loop(&mut self, value: Value, kernel: &Kernel) {
        let (inputs, [again, done]) = (&self.graph[value].inputs, std::array::from_fn(|_| self.masm.label()));
        let (streams, invariants) = inputs[1..].split_at(2 * kernel.streams);
        let (size, elements) = (kernel.element.size(), self.masm.objects.elements_offset(kernel.element));
        for (number, step) in kernel.steps.iter().enumerate() {
            match *step {
                Step::Broadcast { invariant } => {
                    self.put(Rax, invariants[invariant]);
                    self.masm.broadcast(kernel.element, register_of(number));
                }
                Step::Accumulate { .. } => self.masm.clear_xmm(register_of(number)),
                _ => {}
            }
        }
        self.put(Rax, inputs[0]);
        self.masm.integer(Kind::Long, Shl, Rax, Operand::Immediate(size.ilog2() as i32));
        self.masm.test(Kind::Long, Rax);
        self.masm.jump_if(ZERO, done);
        for (&[array, first], register) in streams.as_chunks().0.iter().zip(STREAM_REGISTERS) {
            let (array, first) = (self.register(array, register), self.register(first, Rcx));
            self.masm.lea(register, Mem::Indexed(array, first, size, elements));
            self.masm.integer(Kind::Long, Add, register, Rax.into());
        }
        // A round costs a tick, as one with a poll would.
        self.masm.copy(Kind::Long, Rcx, Rax);
        self.masm.integer(Kind::Long, Ushr, Rcx, Operand::Immediate(VECTOR_BYTES.ilog2() as i32));
        self.masm.integer(Kind::Long, Sub, TICKS, Rcx.into());
        self.masm.negate(Kind::Long, Rax);

        self.masm.bind(again);
        self.masm.annotate(|| Annotation::VectorLoop { lanes: kernel.lanes() });
        for (number, (&step, &origin)) in kernel.steps.iter().zip(&kernel.origins).enumerate() {
            self.masm.begin(Some(origin));
            self.vector_step(number, step);
        }
        self.masm.begin(Some(self.graph[value].origin));
        self.masm.integer(Kind::Long, Add, Rax, Operand::Immediate(VECTOR_BYTES as i32));
        self.masm.jump_if(NOT_ZERO, again);
        self.masm.bind(done);
        if let Some(&Step::Accumulate { lane, op, .. }) = kernel.steps.last() {
            let sums = register_of(kernel.steps.len() - 1);
            self.masm.combine_lanes(lane, op, sums);
            self.masm.bits_from_xmm(lane.kind(), Rax, sums);
            self.define(value, Rax);
        }
    }

    fn vector_step(&mut self, number: usize, step: Step) {
        let (target, elements) =
            (register_of(number), |stream: usize| Mem::Indexed(STREAM_REGISTERS[stream], Rax, 1, 0));
        match step {
            Step::Broadcast { .. } => {}
            Step::Load { stream } => self.masm.load_vector(target, elements(stream)),
            Step::Store { stream, from } => self.masm.store_vector(elements(stream), register_of(from)),
            Step::Binary { lane, op, left, right } => {
                self.masm.copy_xmm(target, register_of(left));
                self.masm.packed(lane, op, target, register_of(right));
            }
            Step::Shift { lane, op, left, count } => {
                self.masm.copy_xmm(target, register_of(left));
                self.masm.packed_shift(lane, op, target, count);
            }
            Step::SquareRoot { of } => self.masm.packed_square_root(target, register_of(of)),
            Step::Accumulate { lane, op, from } => self.masm.packed(lane, op, target, register_of(from)),
        }
    }

    /// Two ints, into rax and the flags.
    fn subtract(&mut self, left: Value, right: Value) {
        self.put(Rax, left);
        let right = self.operand(right, Rcx);
        self.masm.integer(Kind::Int, Sub, Rax, right);
    }
}
