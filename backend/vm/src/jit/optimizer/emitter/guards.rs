//! Checks, and the traps behind them.

use hotglass_classfile::{BasicType, BinaryOp, Kind};
use hotglass_trace::event::Register::{Rax, Rbp, Rcx};
use hotglass_trace::record::Annotation;

use super::Emitter;
use crate::code::{RuntimeEntry, Trap};
use crate::jit::masm::{Flag, Label, Mem, NOT_ZERO, Operand, ZERO};
use crate::jit::optimizer::graph::{Check, Value};
use crate::memory::map;
use crate::oops::klass::{COMPONENT_OFFSET, SUPER_CACHE_OFFSET, SUPER_CHECK_OFFSET};
use crate::oops::{KlassId, Shape};
use crate::threads::LockRecord;

impl Emitter<'_> {
    pub(super) fn guard(&mut self, value: Value, check: Check) {
        let Some(Trap { reason, .. }) = self.graph[value].trap else { return };
        let trap = self.rarely(value, move |emitter| emitter.trap(value));
        self.masm.annotate(|| Annotation::Guard { reason });
        self.check(value, check, trap);
    }

    /// Falls through if the check holds for the node's inputs.
    pub(super) fn check(&mut self, value: Value, check: Check, failed: Label) {
        let (inputs, passed) = (&self.graph[value].inputs, self.masm.label());
        match check {
            Check::Compare(kind, condition) => {
                self.compare(kind, inputs[0], inputs[1]);
                self.masm.jump_if(Flag::Signed(condition.negated()), failed);
            }
            Check::Floating(kind, condition, if_nan) => {
                let operands = [self.xmm(inputs[0], 0), self.xmm(inputs[1], 1)];
                self.masm.jump_if_floating(kind, operands, condition.negated(), !if_nan, failed);
            }
            Check::Below => {
                self.compare(Kind::Int, inputs[0], inputs[1]);
                self.masm.jump_if(Flag::AboveOrEqual, failed);
            }
            Check::Exact(klass) => {
                let object = self.register(inputs[0], Rax);
                self.masm.load_klass(Rax, object);
                let address = self.masm.klass_address(self.compilation.env.metaspace.klass(klass));
                self.masm.compare_with_address(Rax, address);
                self.masm.jump_if(NOT_ZERO, failed);
            }
            Check::Cast(klass) => self.subtype_check(value, klass, passed, failed),
            Check::Storable => self.store_check(value, passed, failed),
            Check::Locked(record) => {
                let object = self.register(inputs[0], Rax);
                self.masm.compare(Kind::Reference, object, Operand::Memory(Rbp, record + LockRecord::OBJECT_OFFSET));
                self.masm.jump_if(NOT_ZERO, failed);
            }
            Check::Pin => {}
            Check::Stress => {
                self.masm.add_to_memory(Mem::Absolute(map::DEOPTIMIZATION_COUNTDOWN), -1);
                self.masm.jump_if(Flag::Negative, failed);
            }
        }
        self.masm.bind(passed);
    }

    pub(super) fn trap(&mut self, value: Value) {
        let reason = self.graph[value].trap.expect("the node traps").reason;
        self.masm.annotate(|| Annotation::Trap { reason });
        self.masm.call_runtime(RuntimeEntry::UncommonTrap);
        self.site(value, false);
    }

    pub(super) fn instance_of(&mut self, value: Value, klass: KlassId) {
        let (target, [no, answered]) = (self.target(value), std::array::from_fn(|_| self.masm.label()));
        self.subtype_check(value, klass, no, no);
        self.masm.constant(target, 1);
        self.masm.jump(answered);
        self.masm.bind(no);
        self.masm.constant(target, 0);
        self.masm.bind(answered);
        self.define(value, target);
    }

    /// Falls through if the node's input is a `klass`.
    fn subtype_check(&mut self, value: Value, klass: KlassId, null: Label, no: Label) {
        let klass = self.compilation.env.metaspace.klass(klass);
        let (address, yes) = (self.masm.klass_address(klass), self.masm.label());
        // A miss in the display is a definite no; a miss in the cache is not.
        let is_listed = klass.shape == Shape::Instance;
        let miss = match klass.super_check_offset() {
            SUPER_CACHE_OFFSET => self.rarely(value, move |emitter| {
                emitter.masm.load_address(Rax, address);
                if is_listed {
                    emitter.masm.search_secondary_supers(yes, no);
                }
                emitter.ask_for_subtype(yes, no);
            }),
            _ => no,
        };
        self.klass_of_input(value, null);
        self.masm.compare_memory_with_address(Mem::Based(Rcx, klass.super_check_offset()), address);
        self.masm.jump_if(NOT_ZERO, miss);
        self.masm.bind(yes);
    }

    fn store_check(&mut self, value: Value, yes: Label, no: Label) {
        let check_offset = Operand::Memory(Rax, SUPER_CHECK_OFFSET);
        let miss = self.rarely(value, move |emitter| {
            emitter.masm.integer(Kind::Int, BinaryOp::Sub, Rcx, check_offset);
            emitter.ask_for_subtype(yes, no);
        });
        self.klass_of_input(value, yes);
        let array = self.register(self.graph[value].inputs[1], Rax);
        self.masm.load_klass(Rax, array);
        self.masm.load(BasicType::Int, Rax, Mem::Based(Rax, COMPONENT_OFFSET));
        self.masm.integer(Kind::Int, BinaryOp::Add, Rcx, check_offset);
        self.masm.compare(Kind::Int, Rax, Operand::Memory(Rcx, 0));
        self.masm.jump_if(NOT_ZERO, miss);
    }

    /// Into rcx.
    fn klass_of_input(&mut self, value: Value, null: Label) {
        let object = self.register(self.graph[value].inputs[0], Rcx);
        self.masm.test(Kind::Reference, object);
        self.masm.jump_if(ZERO, null);
        self.masm.load_klass(Rcx, object);
    }

    fn ask_for_subtype(&mut self, yes: Label, no: Label) {
        self.masm.call_runtime(RuntimeEntry::IsSubtype);
        self.masm.test(Kind::Int, Rax);
        self.masm.jump_if(ZERO, no);
        self.masm.jump(yes);
    }
}
