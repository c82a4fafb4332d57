//! Templates for entering, leaving and calling methods.

use hotglass_shared::event::Register::{R15, Rax, Rbp, Rbx, Rsi, Rsp};

use super::{Compiler, WORD};
use crate::classfile::{BasicType, InvokeKind, Kind};
use crate::jit::RuntimeEntry;
use crate::jit::masm::{Flag, Label, Mem, NOT_ZERO};
use crate::locks::LockRecord;
use crate::oops::klass::{INIT_STATE_OFFSET, InitState, dispatch_cache_offset};
use crate::oops::method::ENTRY_OFFSET;
use crate::oops::oop::KLASS_OFFSET;
use crate::oops::{Klass, LinkError};
use crate::runtime::thread::offsets::STACK_LIMIT;

impl Compiler<'_> {
    /// Returns where it jumps if the frame does not fit.
    pub(super) fn prologue(&mut self) -> Label {
        let stack_overflow = self.masm.label();
        self.masm.begin(None);
        self.masm.lea(Rax, Mem::Based(Rsp, self.layout.bottom() - 8));
        self.masm.compare_memory(Kind::Long, Rax, Mem::Based(R15, STACK_LIMIT));
        self.masm.jump_if(Flag::Below, stack_overflow);
        self.masm.push(Rbp);
        self.masm.copy(Kind::Long, Rbp, Rsp);
        self.masm.lea(Rsp, Mem::Based(Rbp, self.layout.stack_top(0)));
        for number in 0..self.layout.lock_records {
            self.masm.store_constant(
                Kind::Reference,
                Mem::Based(Rbp, self.layout.lock_record(number) + LockRecord::OBJECT_OFFSET),
                0,
            );
        }
        self.poll();
        if self.method.is_synchronized() {
            let object =
                if self.method.is_static() { Mem::Absolute(self.method.holder.mirror_slot()) } else { self.local(0) };
            self.masm.load(WORD, Rsi, object);
            self.masm.fast_lock(self.layout.lock_record(0));
        }
        stack_overflow
    }

    pub(super) fn epilogue(&mut self, result: Option<Kind>) {
        if self.method.is_synchronized() {
            self.masm.fast_unlock(self.layout.lock_record(0));
        }
        if let Some(kind) = result {
            self.pop(kind, Rax);
        }
        self.masm.leave_and_return();
    }

    pub(super) fn invoke(&mut self, kind: InvokeKind, symbol: u32) -> Result<(), LinkError> {
        let metaspace = &self.vm.metaspace;
        let callee = metaspace.linked_method(self.method, symbol, kind)?;
        let holder = metaspace.klass(callee.holder);
        let address = self.masm.name(callee.address(), || format!("{}.{}", holder.display_name(), callee.name));
        if kind.has_receiver() {
            let slow = self.interpreter_path();
            self.load_non_null(Rsi, callee.argument_slots - 1, slow);
        } else {
            self.initialization_barrier(holder);
        }

        if kind == InvokeKind::Virtual && callee.is_virtual() {
            let (entry, selected) = (dispatch_cache_offset(callee.id), self.masm.label());
            let miss = self.slow_path(RuntimeEntry::ResolveCall, Some(address), selected);
            self.masm.load(BasicType::Int, Rax, Mem::Based(Rsi, KLASS_OFFSET));
            self.masm.compare_memory_constant(Mem::Based(Rax, entry), address.absolute());
            self.masm.jump_if(NOT_ZERO, miss);
            self.masm.load(BasicType::Int, Rbx, Mem::Based(Rax, entry + 4));
            self.masm.bind(selected);
        } else {
            self.masm.constant(Rbx, address.0);
        }
        self.masm.call(Mem::Based(Rbx, ENTRY_OFFSET));
        self.drop_slots(callee.argument_slots);
        if let Some(result) = callee.result {
            self.push(result, Rax);
        }
        Ok(())
    }

    pub(super) fn initialization_barrier(&mut self, klass: &Klass) {
        if !self.vm.has_init_state(klass, InitState::Initialized) {
            let address = self.klass_address(klass);
            self.masm.compare_memory_constant(
                Mem::Absolute(address.offset(INIT_STATE_OFFSET)),
                InitState::Initialized as i32,
            );
            self.call_runtime_if(NOT_ZERO, RuntimeEntry::InitializeClass, Some(address));
        }
    }
}
