//! Templates for entering, leaving and calling methods.

use hotglass_classfile::{InvokeKind, Kind, Signature};
use hotglass_trace::event::Register::{Rax, Rbp, Rbx, Rsi};

use super::{Compiler, WORD};
use crate::code::RuntimeEntry;
use crate::jit::masm::{Label, Mem};
use crate::oops::Klass;
use crate::oops::method::ENTRY_OFFSET;
use crate::threads::LockRecord;

impl Compiler<'_> {
    /// Returns where it jumps if the frame does not fit.
    pub(super) fn prologue(&mut self) -> Label {
        let stack_overflow = self.masm.label();
        self.masm.begin(None);
        self.masm.enter_frame(self.layout.stack_top(0), self.layout.bottom(), stack_overflow);
        for number in 0..self.layout.lock_records {
            self.masm.store_constant(
                WORD,
                Mem::Based(Rbp, self.layout.lock_record(number) + LockRecord::OBJECT_OFFSET),
                0,
            );
        }
        self.count_invocation();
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

    pub(super) fn invoke(&mut self, index: u32, kind: InvokeKind, symbol: u32) {
        let metaspace = self.env.metaspace;
        let Ok(callee) = metaspace.linked_method(self.method, symbol, kind) else {
            return self.invoke_unlinked(kind, symbol);
        };
        let address = self.masm.method_address(metaspace, callee);
        if kind.has_receiver() {
            let slow = self.interpreter_path();
            self.load_non_null(Rsi, callee.argument_slots - 1, slow);
        } else {
            self.initialization_barrier(metaspace.klass(callee.holder));
        }

        self.profile_arrival(index);
        if kind == InvokeKind::Virtual && callee.is_virtual() {
            self.profile_receiver(index);
            let env = self.env;
            self.call_runtime_from(RuntimeEntry::ResolveCall, Some(address), |masm, miss| {
                masm.select_method(env, callee, miss)
            });
        } else {
            self.masm.load_address(Rbx, address);
        }
        self.call(callee.argument_slots, callee.result);
    }

    /// A loader of the program's has yet to be asked, or the call will fail. The runtime finds the callee each time.
    fn invoke_unlinked(&mut self, kind: InvokeKind, symbol: u32) {
        let signature = self.method.code.symbols[symbol as usize].descriptor().and_then(Signature::parse);
        let signature = signature.expect("the verifier has read the descriptor");
        self.masm.constant(Rbx, 0);
        self.masm.call_runtime(RuntimeEntry::ResolveCall);
        self.call(signature.parameter_slots() as u16 + u16::from(kind.has_receiver()), signature.result.map(Kind::of));
    }

    /// Calls the method in rbx.
    fn call(&mut self, argument_slots: u16, result: Option<Kind>) {
        self.masm.call(Mem::Based(Rbx, ENTRY_OFFSET));
        self.drop_slots(argument_slots);
        if let Some(result) = result {
            self.push(result, Rax);
        }
    }

    pub(super) fn initialization_barrier(&mut self, klass: &Klass) {
        if self.compilation.needs_barrier(klass) {
            self.call_runtime_from(RuntimeEntry::InitializeClass, Some(klass.id.address()), |masm, slow| {
                masm.check_initialized(klass, slow)
            });
        }
    }
}
