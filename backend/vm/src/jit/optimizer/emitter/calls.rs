//! Calls to methods and to the runtime.

use hotglass_classfile::BasicType;
use hotglass_trace::event::Register::{Rax, Rbx, Rsi, Rsp};
use hotglass_trace::ids::MethodId;
use hotglass_trace::record::Annotation;

use super::Emitter;
use crate::code::RuntimeEntry;
use crate::jit::masm::{Label, Mem, ZERO};
use crate::jit::optimizer::graph::Value;
use crate::jit::optimizer::intrinsics::{FastPath, Intrinsic};
use crate::memory::Address;
use crate::oops::KlassId;
use crate::oops::method::ENTRY_OFFSET;

impl Emitter<'_> {
    pub(super) fn call(&mut self, value: Value, method: MethodId, is_virtual: bool) {
        let metaspace = self.compilation.env.metaspace;
        let (address, returned) = (self.masm.method_address(metaspace, metaspace.method(method)), self.masm.label());
        self.save_registers(value);
        self.pass_arguments(value);
        if is_virtual {
            let selected = self.masm.label();
            let miss = self.rarely(value, move |emitter| {
                emitter.masm.load_address(Rbx, address);
                emitter.masm.call_runtime(RuntimeEntry::ResolveCall);
                emitter.site(value, true);
                emitter.masm.jump(selected);
            });
            self.put(Rsi, self.graph[value].inputs[0]);
            self.masm.select_method(self.compilation.env, metaspace.method(method), miss);
            self.masm.bind(selected);
            if let Some(Intrinsic::FastPath(FastPath::IdentityHash)) =
                Intrinsic::of(self.compilation.env, metaspace.method(method))
            {
                self.spare_call_of_hash_code(value, address, returned);
            }
        } else {
            self.masm.load_address(Rbx, address);
        }
        self.masm.call(Mem::Based(Rbx, ENTRY_OFFSET));
        self.masm.bind(returned);
        self.finish_call(value);
    }

    /// A virtual call of `hashCode` needs only the header, if the receiver's class has the method of `Object`.
    fn spare_call_of_hash_code(&mut self, value: Value, own_method: Address, returned: Label) {
        let call = self.masm.label();
        let from_header = self.rarely(value, move |emitter| {
            emitter.masm.annotate(|| Annotation::Intrinsic { method: "Object.hashCode".to_owned() });
            emitter.load_identity_hash(Rsi, call);
            emitter.masm.jump(returned);
        });
        self.masm.compare_with_address(Rbx, own_method);
        self.masm.jump_if(ZERO, from_header);
        self.masm.bind(call);
    }

    pub(super) fn execute(&mut self, value: Value) {
        self.save_registers(value);
        self.pass_arguments(value);
        self.masm.call_runtime(RuntimeEntry::Execute);
        self.finish_call(value);
    }

    pub(super) fn initialization_barrier(&mut self, value: Value, klass: KlassId) {
        let (klass, initialized) = (self.compilation.env.metaspace.klass(klass), self.masm.label());
        let slow = self.rarely(value, move |emitter| {
            emitter.save_registers(value);
            emitter.masm.load_address(Rbx, klass.id.address());
            emitter.masm.call_runtime(RuntimeEntry::InitializeClass);
            emitter.finish_call(value);
            emitter.masm.jump(initialized);
        });
        self.masm.check_initialized(klass, slow);
        self.masm.bind(initialized);
    }

    pub(super) fn poll(&mut self, value: Value) {
        let resume = self.masm.label();
        let slow = self.rarely(value, move |emitter| {
            emitter.masm.call_runtime(RuntimeEntry::Preempt);
            emitter.site(value, false);
            emitter.masm.jump(resume);
        });
        self.masm.poll(slow);
        self.masm.bind(resume);
    }

    pub(super) fn argument_slots(&self, value: Value) -> i32 {
        self.graph[value].inputs.iter().map(|&input| i32::from(self.kind(input).slots())).sum()
    }

    /// Lays the node's inputs out above rsp, as they would be on an operand stack.
    pub(super) fn pass_arguments(&mut self, value: Value) {
        let mut below = self.argument_slots(value);
        for &argument in &self.graph[value].inputs {
            let register = self.register(argument, Rax);
            self.masm.store(BasicType::Long, Mem::Based(Rsp, 8 * (below - 1)), register);
            below -= i32::from(self.kind(argument).slots());
        }
    }

    pub(super) fn save_registers(&mut self, call: Value) {
        for (value, register) in self.saved_at(call) {
            self.transfer(self.home(value), register, self.kind(value));
        }
    }

    fn finish_call(&mut self, call: Value) {
        self.site(call, true);
        self.add_landing(call);
        self.restore_registers(call);
        if self.graph[call].kind.is_some() {
            self.define(call, Rax);
        }
    }

    /// Leaves rax alone.
    pub(super) fn restore_registers(&mut self, call: Value) {
        for value in self.liveness.across(call) {
            self.transfer(self.location(value), self.home(value), self.kind(value));
        }
    }
}
