//! The fast paths of library methods. Each changes nothing until it is sure to finish, and otherwise calls the method,
//! which alone throws and refuses. The allocator keeps rdx, rsi and rdi free for those that use them.

use hotglass_classfile::BinaryOp::{Add, And, Shl, Ushr};
use hotglass_classfile::{BasicType, Condition, Kind};
use hotglass_trace::event::Register::{self, R15, Rax, Rcx, Rdx, Rsi};
use hotglass_trace::ids::MethodId;
use hotglass_trace::mark_word::PROTOTYPE;

use super::Emitter;
use crate::code::Resume;
use crate::jit::masm::{Flag, Label, Mem, NOT_ZERO, Operand, ZERO};
use crate::jit::optimizer::graph::Value;
use crate::jit::optimizer::intrinsics::{FastPath, UnsafeAccess};
use crate::oops::klass::{
    Contents, ELEMENT_CONTENTS_OFFSET, ELEMENT_SHIFT_OFFSET, ELEMENTS_START_OFFSET, FIELD_MAP_BYTES, FIELD_MAP_OFFSET,
    MIRROR_OFFSET,
};
use crate::threads::offsets::{CARRIER_THREAD, CURRENT_THREAD};

const LOCK_AND_BIAS_BITS: i32 = 0b111;
/// Where an access by `Unsafe` goes, once its checks have passed.
const SLOT: Mem = Mem::Based(Rdx, 0);

impl Emitter<'_> {
    pub(super) fn fast_path(&mut self, value: Value, path: FastPath, method: MethodId) {
        let (inputs, done) = (&self.graph[value].inputs, self.masm.label());
        let slow = self.rarely(value, move |emitter| {
            emitter.call(value, method, false);
            emitter.masm.jump(done);
        });
        match path {
            FastPath::CurrentThread => self.load_unless_null(value, Mem::Based(R15, CURRENT_THREAD), slow),
            FastPath::CarrierThread => self.load_unless_null(value, Mem::Based(R15, CARRIER_THREAD), slow),
            FastPath::GetClass => {
                let object = self.register(inputs[0], Rax);
                self.masm.load_klass(Rax, object);
                self.load_unless_null(value, Mem::Based(Rax, MIRROR_OFFSET), slow);
            }
            FastPath::IdentityHash => {
                self.put_unless_null(Rax, inputs[0], slow);
                self.load_identity_hash(Rax, slow);
                self.define(value, Rax);
            }
            FastPath::RefersTo(offset) => {
                let (reference, object) = (self.register(inputs[0], Rax), self.register(inputs[1], Rcx));
                self.masm.compare_memory(Kind::Reference, object, Mem::Based(reference, offset));
                self.masm.set_if_zero(Rax);
                self.define(value, Rax);
            }
            FastPath::ArrayCopy => self.array_copy(value, slow),
            FastPath::BytesEqual => self.bytes_equal(value, slow),
            FastPath::IndexOfByte => self.index_of_byte(value, slow),
            FastPath::Unsafe(access, basic_type) => {
                self.find_slot(value, basic_type, slow);
                self.access_slot(value, access, basic_type);
            }
        }
        self.masm.bind(done);
    }

    /// Into rax.
    pub(super) fn load_identity_hash(&mut self, object: Register, slow: Label) {
        let shift = self.compilation.env.universe.mark_layout.hash_shift();
        self.masm.load(BasicType::Long, Rax, Mem::Based(object, 0));
        self.masm.lea(Rcx, Mem::Based(Rax, -(PROTOTYPE.0 as i32)));
        self.masm.test_bits(Rcx, LOCK_AND_BIAS_BITS);
        self.masm.jump_if(NOT_ZERO, slow);
        self.masm.integer(Kind::Long, Ushr, Rax, Operand::Immediate(shift as i32));
        self.masm.integer(Kind::Int, And, Rax, Operand::Immediate(i32::MAX));
        self.masm.jump_if(ZERO, slow);
    }

    fn load_unless_null(&mut self, value: Value, from: Mem, null: Label) {
        self.masm.load(BasicType::Reference, Rax, from);
        self.masm.test(Kind::Reference, Rax);
        self.masm.jump_if(ZERO, null);
        self.define(value, Rax);
    }

    pub(super) fn put_unless_null(&mut self, register: Register, object: Value, null: Label) {
        self.put(register, object);
        self.masm.test(Kind::Reference, register);
        self.masm.jump_if(ZERO, null);
    }
}

/// `Unsafe`. The inputs are the receiver, the object, the offset, and then any values.
impl Emitter<'_> {
    /// Leaves the address in rdx, if the object's class says that it has a field or an element of this type there.
    fn find_slot(&mut self, value: Value, basic_type: BasicType, slow: Label) {
        let (object, offset) = (self.graph[value].inputs[1], self.graph[value].inputs[2]);
        let (known, found) = (self.graph.bits(offset), self.masm.label());
        self.put_unless_null(Rdx, object, slow);
        self.masm.load_klass(Rax, Rdx);
        self.put(Rsi, offset);
        // A constant offset is most likely a field's, and any other an element's.
        let field = known.filter(|&offset| offset < FIELD_MAP_BYTES && offset.is_multiple_of(basic_type.size()));
        let other = self.rarely(value, move |emitter| {
            match field {
                Some(_) => emitter.test_for_element(object, basic_type, slow, slow),
                None => emitter.test_for_field(basic_type, slow),
            }
            emitter.masm.jump(found);
        });
        if let Some(offset) = field {
            self.masm.compare_byte(Mem::Based(Rax, FIELD_MAP_OFFSET + offset as i32 / 4), contents(basic_type));
            self.masm.jump_if(NOT_ZERO, other);
        } else {
            self.test_for_element(object, basic_type, other, slow);
        }
        self.masm.bind(found);
        self.masm.integer(Kind::Long, Add, Rdx, Rsi.into());
    }

    /// As for the next, the class is in rax, the object in rdx and the offset in rsi.
    fn test_for_field(&mut self, basic_type: BasicType, slow: Label) {
        self.masm.test_bits(Rsi, -(FIELD_MAP_BYTES as i32) | (basic_type.size() as i32 - 1));
        self.masm.jump_if(NOT_ZERO, slow);
        self.masm.copy(Kind::Int, Rcx, Rsi);
        self.masm.integer(Kind::Int, Ushr, Rcx, Operand::Immediate(2));
        self.masm.compare_byte(Mem::Indexed(Rax, Rcx, 1, FIELD_MAP_OFFSET), contents(basic_type));
        self.masm.jump_if(NOT_ZERO, slow);
    }

    fn test_for_element(&mut self, array: Value, basic_type: BasicType, no_such_array: Label, slow: Label) {
        self.masm.compare_byte(Mem::Based(Rax, ELEMENT_CONTENTS_OFFSET), contents(basic_type));
        self.masm.jump_if(NOT_ZERO, no_such_array);
        if basic_type == BasicType::Reference {
            self.masm.test_bits(Rsi, 7);
            self.masm.jump_if(NOT_ZERO, slow);
        }
        self.load_element_layout();
        self.masm.compare(Kind::Long, Rsi, Rax.into());
        self.masm.jump_if(Flag::Signed(Condition::Less), slow);
        self.masm.load(BasicType::Int, Rdx, Mem::Based(Rdx, self.masm.objects.header_size()));
        self.masm.integer(Kind::Long, Shl, Rdx, Rcx.into());
        self.masm.lea(Rax, Mem::Indexed(Rax, Rdx, 1, -(basic_type.size() as i32)));
        self.masm.compare(Kind::Long, Rsi, Rax.into());
        self.masm.jump_if(Flag::Signed(Condition::Greater), slow);
        self.put(Rdx, array);
    }

    /// From the class in rax: the logarithm of an element's size into rcx, and the offset of the first into rax.
    pub(super) fn load_element_layout(&mut self) {
        self.masm.load(BasicType::Byte, Rcx, Mem::Based(Rax, ELEMENT_SHIFT_OFFSET));
        self.masm.load(BasicType::Byte, Rax, Mem::Based(Rax, ELEMENTS_START_OFFSET));
    }

    fn access_slot(&mut self, value: Value, access: UnsafeAccess, basic_type: BasicType) {
        let (inputs, kind, unchanged) = (&self.graph[value].inputs, basic_type.kind(), self.masm.label());
        if matches!(access, UnsafeAccess::Get | UnsafeAccess::GetVolatile) {
            self.masm.load(basic_type, Rsi, SLOT);
            return self.define(value, Rsi);
        }
        let stored = inputs[inputs.len() - 1];
        if kind == Kind::Reference {
            self.masm.pre_barrier(self.compilation, SLOT);
        }
        self.put(Rsi, stored);
        match access {
            UnsafeAccess::CompareAndSet | UnsafeAccess::CompareAndExchange => {
                self.put(Rax, inputs[3]);
                self.masm.compare_and_exchange(kind, Rdx, Rsi);
                if access == UnsafeAccess::CompareAndSet {
                    self.masm.set_if_zero(Rsi)
                } else {
                    self.masm.copy(kind, Rsi, Rax)
                }
                if kind == Kind::Reference {
                    self.masm.jump_if(NOT_ZERO, unchanged);
                }
            }
            UnsafeAccess::GetAndAdd => self.masm.exchange_and_add(kind, Rdx, Rsi),
            UnsafeAccess::GetAndSet => self.masm.exchange(kind, Rdx, Rsi),
            _ => self.masm.store(basic_type, SLOT, Rsi),
        }
        if kind == Kind::Reference && self.immediate(stored).is_none() {
            let stored = self.operand(stored, Rcx);
            self.masm.post_barrier(self.compilation, SLOT, stored);
        }
        if kind == Kind::Reference && self.compilation.probes {
            self.site_resuming(value, false, Resume::Never);
        }
        self.masm.bind(unchanged);
        if access == UnsafeAccess::PutVolatile {
            self.masm.store_load_fence();
        } else if self.graph[value].kind.is_some() {
            self.define(value, Rsi);
        }
    }
}

fn contents(basic_type: BasicType) -> u8 {
    (if basic_type == BasicType::Reference { Contents::Reference } else { Contents::Number }) as u8
}
