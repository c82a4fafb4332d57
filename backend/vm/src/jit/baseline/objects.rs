//! Templates for fields, arrays, allocation and type checks.

use hotglass_shared::event::Register::{R8, Rax, Rcx, Rdi, Rdx, Rsi};
use hotglass_shared::mark_word::PROTOTYPE;

use super::{Compiler, WORD, operand};
use crate::classfile::{BasicType, Kind};
use crate::jit::RuntimeEntry;
use crate::jit::masm::{Flag, Label, Mem, NOT_ZERO, ZERO};
use crate::memory::{Address, map};
use crate::oops::klass::{COMPONENT_OFFSET, SUPER_CACHE_OFFSET, SUPER_CHECK_OFFSET};
use crate::oops::oop::{ALIGNMENT, ELEMENTS_OFFSET, KLASS_OFFSET, LENGTH_OFFSET};
use crate::oops::{Field, Klass, LinkError, Shape};

impl Compiler<'_> {
    pub(super) fn get_field(&mut self, symbol: u32, is_static: bool) -> Result<(), LinkError> {
        let field = self.vm.metaspace.linked_field(self.method, symbol, is_static)?;
        let place = self.field(field, 0);
        self.masm.load(field.basic_type, Rax, place);
        self.drop_slots((!is_static).into());
        self.push(field.basic_type.kind(), Rax);
        Ok(())
    }

    pub(super) fn put_field(&mut self, symbol: u32, is_static: bool) -> Result<(), LinkError> {
        let field = self.vm.metaspace.linked_field(self.method, symbol, is_static)?;
        let place = self.field(field, field.basic_type.kind().slots());
        self.pop(field.basic_type.kind(), Rax);
        self.drop_slots((!is_static).into());
        self.masm.store(field.basic_type, place, Rax);
        if field.basic_type == BasicType::Reference && !is_static {
            self.masm.card_mark(self.vm, place);
        }
        Ok(())
    }

    /// For an instance field, the object has `above` slots on top of it.
    fn field(&mut self, field: &Field, above: u16) -> Mem {
        if field.is_static {
            let holder = self.vm.metaspace.klass(field.holder);
            self.initialization_barrier(holder);
            return Mem::Absolute(
                self.masm.name(Address(field.offset), || format!("{}.{}", holder.display_name(), field.name)),
            );
        }
        let slow = self.interpreter_path();
        self.load_non_null(Rsi, above, slow);
        Mem::Based(Rsi, field.offset as i32)
    }

    pub(super) fn load_element(&mut self, element: BasicType) {
        let slow = self.interpreter_path();
        let place = self.element(element, 0, slow);
        self.masm.load(element, Rax, place);
        self.drop_slots(2);
        self.push(element.kind(), Rax);
    }

    pub(super) fn store_element(&mut self, element: BasicType) {
        let (slow, slots) = (self.interpreter_path(), element.kind().slots());
        let place = self.element(element, slots, slow);
        self.masm.load(WORD, Rax, operand(slots - 1));
        if element == BasicType::Reference {
            self.store_check(slow);
        }
        self.drop_slots(slots + 2);
        self.masm.store(element, place, Rax);
        if element == BasicType::Reference {
            self.masm.card_mark(self.vm, place);
        }
    }

    /// Leaves the array in rsi and the checked index in rcx. The index has `above` slots on top of it.
    fn element(&mut self, element: BasicType, above: u16, slow: Label) -> Mem {
        self.load_non_null(Rsi, above + 1, slow);
        self.masm.load(BasicType::Int, Rcx, operand(above));
        self.masm.compare_memory(Kind::Int, Rcx, Mem::Based(Rsi, LENGTH_OFFSET));
        self.masm.jump_if(Flag::AboveOrEqual, slow);
        Mem::Indexed(Rsi, Rcx, element.size(), ELEMENTS_OFFSET)
    }

    /// Checks that the array in rsi can hold the reference in rax.
    fn store_check(&mut self, slow: Label) {
        let fits = self.masm.label();
        self.masm.test(Kind::Reference, Rax);
        self.masm.jump_if(ZERO, fits);
        self.masm.load(BasicType::Int, Rdx, Mem::Based(Rsi, KLASS_OFFSET));
        self.masm.load(BasicType::Int, Rdx, Mem::Based(Rdx, COMPONENT_OFFSET));
        self.masm.load(BasicType::Int, R8, Mem::Based(Rdx, SUPER_CHECK_OFFSET));
        self.masm.load(BasicType::Int, Rdi, Mem::Based(Rax, KLASS_OFFSET));
        self.masm.compare_memory(Kind::Int, Rdx, Mem::Indexed(Rdi, R8, 1, 0));
        self.masm.jump_if(NOT_ZERO, slow);
        self.masm.bind(fits);
    }

    pub(super) fn array_length(&mut self) {
        let slow = self.interpreter_path();
        self.load_non_null(Rsi, 0, slow);
        self.masm.load(BasicType::Int, Rax, Mem::Based(Rsi, LENGTH_OFFSET));
        self.masm.store(WORD, operand(0), Rax);
    }

    /// Pushes a string constant or a class mirror, which the interpreter makes on first use.
    pub(super) fn load_root(&mut self, root: Address) {
        let slow = self.interpreter_path();
        self.masm.load(WORD, Rax, Mem::Absolute(root));
        self.masm.test(Kind::Reference, Rax);
        self.masm.jump_if(ZERO, slow);
        self.masm.push(Rax);
    }

    pub(super) fn new_instance(&mut self, symbol: u32) -> Result<(), LinkError> {
        let klass = self.vm.metaspace.linked_klass(self.method, symbol)?;
        if !klass.is_instantiable() {
            self.masm.call_runtime(RuntimeEntry::Execute);
            return Ok(());
        }
        self.initialization_barrier(klass);
        let slow = self.interpreter_path();
        self.allocate(klass, Mem::Based(Rax, klass.instance_size() as i32), slow);
        self.masm.push(Rax);
        Ok(())
    }

    pub(super) fn new_array(&mut self, symbol: u32) -> Result<(), LinkError> {
        let klass = self.vm.metaspace.linked_klass(self.method, symbol)?;
        let Shape::Array { element, .. } = klass.shape else { unreachable!("the verifier saw an array class") };
        let slow = self.interpreter_path();
        self.masm.load(BasicType::Int, Rdx, operand(0));
        self.masm.test(Kind::Int, Rdx);
        self.masm.jump_if(Flag::Negative, slow);
        self.allocate(klass, Mem::Indexed(Rax, Rdx, element.size(), ELEMENTS_OFFSET + ALIGNMENT as i32 - 1), slow);
        self.masm.store(BasicType::Int, Mem::Based(Rax, LENGTH_OFFSET), Rdx);
        self.masm.store(WORD, operand(0), Rax);
        Ok(())
    }

    /// Takes an object from eden, which is zero up to `eden_end`, into rax. `end` is its end in terms of rax, before aligning.
    /// No thread can be switched in here, so no thread needs a buffer of its own.
    fn allocate(&mut self, klass: &Klass, end: Mem, slow: Label) {
        let top = Mem::Absolute(self.masm.name(map::EDEN_TOP, || "eden_top".to_owned()));
        let limit = Mem::Absolute(self.masm.name(map::EDEN_END, || "eden_end".to_owned()));
        self.masm.load(WORD, Rax, top);
        self.masm.lea(Rcx, end);
        if matches!(end, Mem::Indexed(..)) {
            self.masm.and_constant(Kind::Long, Rcx, -(ALIGNMENT as i32));
        }
        self.masm.compare_memory(Kind::Long, Rcx, limit);
        self.masm.jump_if(Flag::Above, slow);
        self.masm.store(WORD, top, Rcx);
        self.masm.store_constant(Kind::Long, Mem::Based(Rax, 0), PROTOTYPE.0 as i32);
        let address = self.klass_address(klass);
        self.masm.store_constant(Kind::Int, Mem::Based(Rax, KLASS_OFFSET), address.absolute());
    }

    pub(super) fn check_cast(&mut self, symbol: u32) -> Result<(), LinkError> {
        let klass = self.vm.metaspace.linked_klass(self.method, symbol)?;
        let slow = self.interpreter_path();
        self.subtype_check(klass, self.next_op(), slow);
        Ok(())
    }

    pub(super) fn instance_of(&mut self, symbol: u32) -> Result<(), LinkError> {
        let klass = self.vm.metaspace.linked_klass(self.method, symbol)?;
        let answered = self.masm.label();
        // A miss in the display is a definite no; a miss in the cache is not.
        let miss = if klass.super_check_offset() == SUPER_CACHE_OFFSET { self.interpreter_path() } else { answered };
        self.masm.constant(Rcx, 0);
        self.subtype_check(klass, answered, miss);
        self.masm.constant(Rcx, 1);
        self.masm.bind(answered);
        self.masm.store(WORD, operand(0), Rcx);
        Ok(())
    }

    /// Falls through if the object on top of the stack is known to be a `klass`.
    fn subtype_check(&mut self, klass: &Klass, null: Label, miss: Label) {
        let address = self.klass_address(klass);
        self.load_non_null(Rsi, 0, null);
        self.masm.load(BasicType::Int, Rax, Mem::Based(Rsi, KLASS_OFFSET));
        self.masm.compare_memory_constant(Mem::Based(Rax, klass.super_check_offset()), address.absolute());
        self.masm.jump_if(NOT_ZERO, miss);
    }

    pub(super) fn klass_address(&mut self, klass: &Klass) -> Address {
        self.masm.name(klass.id.address(), || klass.display_name())
    }
}
