//! Templates for fields, arrays, allocation and type checks.

use hotglass_classfile::{BasicType, Kind};
use hotglass_trace::event::Register::{R8, Rax, Rcx, Rdi, Rdx, Rsi};

use super::{Compiler, WORD, operand};
use crate::code::RuntimeEntry;
use crate::jit::masm::{Flag, Label, Mem, NOT_ZERO, ZERO};
use crate::memory::Address;
use crate::oops::klass::{COMPONENT_OFFSET, SUPER_CACHE_OFFSET, SUPER_CHECK_OFFSET};
use crate::oops::{Field, Klass, LinkError, Shape};

impl Compiler<'_> {
    pub(super) fn get_field(&mut self, symbol: u32, is_static: bool) -> Result<(), LinkError> {
        let field = self.env.metaspace.linked_field(self.method, symbol, is_static)?;
        let place = self.field(field, 0);
        if field.is_referent {
            self.masm.keep_alive_barrier(self.compilation, place);
        }
        self.masm.load(field.basic_type, Rax, place);
        self.drop_slots((!is_static).into());
        self.push(field.basic_type.kind(), Rax);
        Ok(())
    }

    pub(super) fn put_field(&mut self, symbol: u32, is_static: bool) -> Result<(), LinkError> {
        let field = self.env.metaspace.linked_field(self.method, symbol, is_static)?;
        let place = self.field(field, field.basic_type.kind().slots());
        self.pop(field.basic_type.kind(), Rax);
        self.drop_slots((!is_static).into());
        if field.basic_type == BasicType::Reference && !is_static {
            self.store_reference(place);
        } else {
            self.masm.store(field.basic_type, place, Rax);
        }
        if field.is_volatile {
            self.masm.store_load_fence();
        }
        Ok(())
    }

    /// For an instance field, the object has `above` slots on top of it.
    fn field(&mut self, field: &Field, above: u16) -> Mem {
        if field.is_static {
            let holder = self.env.metaspace.klass(field.holder);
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
        if element == BasicType::Reference {
            self.masm.lea(Rsi, place);
            self.store_reference(Mem::Based(Rsi, 0));
        } else {
            self.masm.store(element, place, Rax);
        }
    }

    /// Stores rax, which the barriers need for themselves.
    fn store_reference(&mut self, slot: Mem) {
        self.masm.copy(Kind::Reference, Rdx, Rax);
        self.masm.pre_barrier(self.compilation, slot);
        self.masm.store(BasicType::Reference, slot, Rdx);
        self.masm.post_barrier(self.compilation, slot, Rdx.into());
    }

    /// Leaves the array in rsi and the checked index in rcx. The index has `above` slots on top of it.
    fn element(&mut self, element: BasicType, above: u16, slow: Label) -> Mem {
        self.load_non_null(Rsi, above + 1, slow);
        self.masm.load(BasicType::Int, Rcx, operand(above));
        self.masm.compare_memory(Kind::Int, Rcx, Mem::Based(Rsi, self.masm.objects.header_size()));
        self.masm.jump_if(Flag::AboveOrEqual, slow);
        Mem::Indexed(Rsi, Rcx, element.size(), self.masm.objects.elements_offset(element))
    }

    /// Checks that the array in rsi can hold the reference in rax.
    fn store_check(&mut self, slow: Label) {
        let fits = self.masm.label();
        self.masm.test(Kind::Reference, Rax);
        self.masm.jump_if(ZERO, fits);
        self.masm.load_klass(Rdx, Rsi);
        self.masm.load(BasicType::Int, Rdx, Mem::Based(Rdx, COMPONENT_OFFSET));
        self.masm.load(BasicType::Int, R8, Mem::Based(Rdx, SUPER_CHECK_OFFSET));
        self.masm.load_klass(Rdi, Rax);
        self.masm.compare_memory(Kind::Int, Rdx, Mem::Indexed(Rdi, R8, 1, 0));
        self.masm.jump_if(NOT_ZERO, slow);
        self.masm.bind(fits);
    }

    pub(super) fn array_length(&mut self) {
        let slow = self.interpreter_path();
        self.load_non_null(Rsi, 0, slow);
        self.masm.load(BasicType::Int, Rax, Mem::Based(Rsi, self.masm.objects.header_size()));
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
        let klass = self.env.metaspace.linked_klass(self.method, symbol)?;
        if !klass.is_instantiable() || klass.has_finalizer {
            self.masm.call_runtime(RuntimeEntry::Execute);
            return Ok(());
        }
        self.initialization_barrier(klass);
        let slow = self.interpreter_path();
        self.masm.allocate(klass, None, slow);
        self.masm.push(Rax);
        Ok(())
    }

    pub(super) fn new_array(&mut self, symbol: u32) -> Result<(), LinkError> {
        let klass = self.env.metaspace.linked_klass(self.method, symbol)?;
        let slow = self.interpreter_path();
        self.masm.load(BasicType::Int, Rdx, operand(0));
        self.masm.test(Kind::Int, Rdx);
        self.masm.jump_if(Flag::Negative, slow);
        self.masm.allocate(klass, Some(Rdx), slow);
        self.masm.store(BasicType::Int, Mem::Based(Rax, self.masm.objects.header_size()), Rdx);
        self.masm.store(WORD, operand(0), Rax);
        Ok(())
    }

    pub(super) fn check_cast(&mut self, symbol: u32) -> Result<(), LinkError> {
        let klass = self.env.metaspace.linked_klass(self.method, symbol)?;
        let slow = self.interpreter_path();
        self.subtype_check(klass, self.next_op(), slow);
        Ok(())
    }

    pub(super) fn instance_of(&mut self, symbol: u32) -> Result<(), LinkError> {
        let klass = self.env.metaspace.linked_klass(self.method, symbol)?;
        let [no, answered] = std::array::from_fn(|_| self.masm.label());
        self.subtype_check(klass, no, no);
        self.masm.constant(Rcx, 1);
        self.masm.jump(answered);
        self.masm.bind(no);
        self.masm.constant(Rcx, 0);
        self.masm.bind(answered);
        self.masm.store(WORD, operand(0), Rcx);
        Ok(())
    }

    /// Falls through if the object on top of the stack is a `klass`. Where it cannot tell, the interpreter has the op.
    fn subtype_check(&mut self, klass: &Klass, null: Label, no: Label) {
        let (address, yes) = (self.masm.klass_address(klass), self.masm.label());
        // A miss in the display is a definite no; a miss in the cache is not.
        let miss = match (klass.super_check_offset(), klass.shape) {
            (SUPER_CACHE_OFFSET, Shape::Instance) => {
                let unknown = self.interpreter_path();
                self.masm.out_of_line(move |masm| {
                    masm.load_address(Rax, address);
                    masm.search_secondary_supers(yes, no);
                    masm.jump(unknown);
                })
            }
            (SUPER_CACHE_OFFSET, _) => self.interpreter_path(),
            _ => no,
        };
        self.load_non_null(Rsi, 0, null);
        self.masm.load_klass(Rcx, Rsi);
        self.masm.compare_memory_with_address(Mem::Based(Rcx, klass.super_check_offset()), address);
        self.masm.jump_if(NOT_ZERO, miss);
        self.masm.bind(yes);
    }
}
