//! The fast paths of the library's methods for arrays and strings.

use hotglass_classfile::BinaryOp::{Add, Shl, Sub};
use hotglass_classfile::{BasicType, Kind};
use hotglass_trace::event::Register::{Rax, Rcx, Rdi, Rdx, Rsi};

use super::Emitter;
use crate::jit::masm::{Flag, Label, Mem, NOT_ZERO, Operand, ZERO};
use crate::jit::optimizer::graph::Value;
use crate::oops::klass::{COMPONENT_OFFSET, Contents, ELEMENT_CONTENTS_OFFSET};

/// A copy of this many bytes costs the thread a tick, which only the native charges.
const LONG_COPY_BYTES: i32 = 256;

impl Emitter<'_> {
    pub(super) fn bytes_equal(&mut self, value: Value, slow: Label) {
        let (inputs, answered) = (&self.graph[value].inputs, self.masm.label());
        let (length, elements) = (self.masm.objects.header_size(), self.masm.objects.elements_offset(BasicType::Byte));
        self.put_unless_null(Rsi, inputs[0], slow);
        self.put_unless_null(Rdi, inputs[1], slow);
        self.masm.load(BasicType::Int, Rdx, Mem::Based(Rsi, length));
        self.masm.compare_memory(Kind::Int, Rdx, Mem::Based(Rdi, length));
        self.masm.jump_if(NOT_ZERO, answered);
        self.masm.compare_bytes(elements);
        self.masm.bind(answered);
        self.masm.set_if_zero(Rax);
        self.define(value, Rax);
    }

    /// The inputs are the array, the character, the first index and the end.
    pub(super) fn index_of_byte(&mut self, value: Value, slow: Label) {
        let inputs = &self.graph[value].inputs;
        self.put_unless_null(Rsi, inputs[0], slow);
        [(Rcx, inputs[1]), (Rax, inputs[2]), (Rdx, inputs[3])].into_iter().for_each(|(to, input)| self.put(to, input));
        let length = Operand::Memory(Rsi, self.masm.objects.header_size());
        for (register, most) in [(Rcx, Operand::Immediate(u8::MAX.into())), (Rdx, length), (Rax, Rdx.into())] {
            self.masm.compare(Kind::Int, register, most);
            self.masm.jump_if(Flag::Above, slow);
        }
        self.masm.find_byte(self.masm.objects.elements_offset(BasicType::Byte));
        self.define(value, Rax);
    }

    pub(super) fn array_copy(&mut self, value: Value, slow: Label) {
        let (inputs, copyable) = (&self.graph[value].inputs, self.masm.label());
        let (ends, length) = ([(Rsi, inputs[0], inputs[1]), (Rdi, inputs[2], inputs[3])], inputs[4]);
        for (register, array, _) in ends {
            self.put_unless_null(register, array, slow);
        }
        self.masm.load_klass(Rax, Rsi);
        self.masm.load_klass(Rcx, Rdi);
        let references = self.rarely(value, move |emitter| emitter.test_reference_copy(copyable, slow));
        self.masm.compare_byte(Mem::Based(Rax, ELEMENT_CONTENTS_OFFSET), Contents::Number as u8);
        self.masm.jump_if(NOT_ZERO, references);
        self.masm.compare(Kind::Int, Rax, Rcx.into());
        self.masm.jump_if(NOT_ZERO, slow);
        self.masm.bind(copyable);
        // Taken as unsigned, a negative index or length is beyond any array.
        for (register, _, start) in ends {
            self.put(Rdx, start);
            let length = self.register(length, Rcx);
            self.masm.integer(Kind::Long, Add, Rdx, length.into());
            self.masm.load(BasicType::Int, Rcx, Mem::Based(register, self.masm.objects.header_size()));
            self.masm.compare(Kind::Long, Rdx, Rcx.into());
            self.masm.jump_if(Flag::Above, slow);
        }
        self.load_element_layout();
        for (register, _, start) in ends {
            self.put(Rdx, start);
            self.masm.integer(Kind::Long, Shl, Rdx, Rcx.into());
            self.masm.integer(Kind::Long, Add, Rdx, Rax.into());
            self.masm.integer(Kind::Long, Add, register, Rdx.into());
        }
        self.put(Rdx, length);
        self.masm.integer(Kind::Long, Shl, Rdx, Rcx.into());
        self.masm.compare(Kind::Long, Rdx, Operand::Immediate(LONG_COPY_BYTES));
        self.masm.jump_if(Flag::AboveOrEqual, slow);
        // The copy runs upwards, so its target must not begin inside its source.
        self.masm.copy(Kind::Long, Rax, Rdi);
        self.masm.integer(Kind::Long, Sub, Rax, Rsi.into());
        self.masm.compare(Kind::Long, Rax, Rdx.into());
        self.masm.jump_if(Flag::Below, slow);
        self.masm.copy_bytes();
    }

    /// The source's class is in rax, the target's in rcx, and the target itself in rdi.
    fn test_reference_copy(&mut self, copyable: Label, slow: Label) {
        let object = self.masm.klass_address(self.compilation.env.metaspace.library_klass("java/lang/Object"));
        let fits = self.masm.label();
        self.masm.compare_byte(Mem::Based(Rax, ELEMENT_CONTENTS_OFFSET), Contents::Reference as u8);
        self.masm.jump_if(NOT_ZERO, slow);
        self.masm.compare(Kind::Int, Rax, Rcx.into());
        self.masm.jump_if(ZERO, fits);
        self.masm.compare_memory_with_address(Mem::Based(Rcx, COMPONENT_OFFSET), object);
        self.masm.jump_if(NOT_ZERO, slow);
        self.masm.bind(fits);
        self.masm.jump_if_barriers_needed(self.compilation, Rdi, slow);
        self.masm.jump(copyable);
    }
}
