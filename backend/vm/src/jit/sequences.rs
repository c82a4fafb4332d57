//! Sequences that both compilers emit. Unless one says otherwise, it uses no register but rax and rcx.

use hotglass_classfile::{BasicType, BinaryOp, Condition, Kind};
use hotglass_trace::event::Register::{self, R15, Rax, Rbp, Rcx, Rsp};
use hotglass_trace::mark_word::PROTOTYPE;
use hotglass_trace::record::Annotation;

use super::masm::{Flag, Label, MacroAssembler, Mem, NOT_ZERO, Operand, ZERO};
use crate::code::{RuntimeEntry, TICKS};
use crate::memory::{ALIGNMENT, Address, map};
use crate::oops::klass::{
    END_OF_SUPERS, INIT_STATE_OFFSET, InitState, KLASS_SIZE, PROTOTYPE_OFFSET, SECONDARY_SUPERS_OFFSET,
    SUPER_CACHE_OFFSET,
};
use crate::oops::{Klass, Metaspace, Method, Shape};
use crate::threads::offsets::STACK_LIMIT;

impl MacroAssembler {
    /// Makes a frame with rsp at `sp` from rbp, unless its `bottom` would not fit the stack.
    pub fn enter_frame(&mut self, sp: i32, bottom: i32, overflow: Label) {
        self.lea(Rax, Mem::Based(Rsp, bottom - 8));
        self.compare(Kind::Long, Rax, Operand::Memory(R15, STACK_LIMIT));
        self.jump_if(Flag::Below, overflow);
        self.push(Rbp);
        self.copy(Kind::Long, Rbp, Rsp);
        self.lea(Rsp, Mem::Based(Rbp, sp));
    }

    pub fn overflow_stack_at(&mut self, overflow: Label) {
        self.begin(None);
        self.bind(overflow);
        self.jump_to_runtime(RuntimeEntry::StackOverflow);
    }

    pub fn poll(&mut self, out_of_ticks: Label) {
        self.annotate(|| Annotation::Poll);
        self.decrement(TICKS);
        self.jump_if(Flag::Negative, out_of_ticks);
    }

    pub fn check_initialized(&mut self, klass: &Klass, slow: Label) {
        let state = Mem::Absolute(self.klass_address(klass).offset(INIT_STATE_OFFSET));
        self.annotate(|| Annotation::InitBarrier { class: klass.display_name() });
        self.compare_memory_constant(state, InitState::Initialized as i32);
        self.jump_if(NOT_ZERO, slow);
    }

    pub fn load_klass(&mut self, to: Register, object: Register) {
        self.load(BasicType::Int, to, Mem::Based(object, self.objects.klass_offset));
        if self.objects.is_compact() {
            self.integer(Kind::Int, BinaryOp::And, to, Operand::Immediate(-(KLASS_SIZE as i32)));
        }
    }

    /// Searches the secondary supers of the class in rcx for the one in rax, and caches that if it is there. Falls
    /// through, with both registers as they were, if the list is not whole.
    pub fn search_secondary_supers(&mut self, found: Label, absent: Label) {
        let ([next, end, hit], entry) =
            (std::array::from_fn(|_| self.label()), Mem::Based(Rcx, SECONDARY_SUPERS_OFFSET - 4));
        let class_again = Operand::Immediate(-(KLASS_SIZE as i32));
        self.annotate(|| Annotation::SecondarySupers);
        self.bind(next);
        self.integer(Kind::Int, BinaryOp::Add, Rcx, Operand::Immediate(4));
        self.compare_memory(Kind::Int, Rax, entry);
        self.jump_if(ZERO, hit);
        self.compare_memory_constant(entry, END_OF_SUPERS as i32);
        self.jump_if(Flag::Above, next);
        self.jump_if(ZERO, absent);
        self.jump(end);
        self.bind(hit);
        self.integer(Kind::Int, BinaryOp::And, Rcx, class_again);
        self.store(BasicType::Int, Mem::Based(Rcx, SUPER_CACHE_OFFSET), Rax);
        self.jump(found);
        self.bind(end);
        self.integer(Kind::Int, BinaryOp::And, Rcx, class_again);
    }

    /// Takes an object from eden, which is zero up to `eden_end`, into rax. An array's `length` is left for the caller
    /// to store. No thread can be switched in here, so no thread needs a buffer of its own.
    pub fn allocate(&mut self, klass: &Klass, length: Option<Register>, slow: Label) {
        let top = Mem::Absolute(self.name(map::EDEN_TOP, || "eden_top".to_owned()));
        let limit = Mem::Absolute(self.name(map::EDEN_END, || "eden_end".to_owned()));
        self.load(BasicType::Long, Rax, top);
        if let (Shape::Array { element, .. }, Some(length)) = (klass.shape, length) {
            let elements = self.objects.elements_offset(element);
            self.lea(Rcx, Mem::Indexed(Rax, length, element.size(), elements + ALIGNMENT as i32 - 1));
            self.integer(Kind::Long, BinaryOp::And, Rcx, Operand::Immediate(-(ALIGNMENT as i32)));
        } else {
            self.lea(Rcx, Mem::Based(Rax, klass.instance_size() as i32));
        }
        self.compare_memory(Kind::Long, Rcx, limit);
        self.jump_if(Flag::Above, slow);
        self.store(BasicType::Long, top, Rcx);
        let address = self.klass_address(klass);
        if self.lock_code.uses_bias && length.is_none() {
            self.load(BasicType::Long, Rcx, Mem::Absolute(address.offset(PROTOTYPE_OFFSET)));
            self.store(BasicType::Long, Mem::Based(Rax, 0), Rcx);
        } else {
            self.store_constant(BasicType::Long, Mem::Based(Rax, 0), PROTOTYPE.0 as i32);
        }
        self.store_address(Mem::Based(Rax, self.objects.klass_offset), address);
    }

    /// A binary search for the key in eax. `cases` and `default` have indexes into `labels`.
    pub fn search(&mut self, cases: &[(i32, u32)], default: u32, labels: &[Label]) {
        let (lower, [(key, target), higher @ ..]) = cases.split_at(cases.len() / 2) else {
            return self.jump(labels[default as usize]);
        };
        self.compare(Kind::Int, Rax, Operand::Immediate(*key));
        self.jump_if(Flag::Signed(Condition::Equal), labels[*target as usize]);
        if !higher.is_empty() {
            let less = self.label();
            self.jump_if(Flag::Signed(Condition::Less), less);
            self.search(higher, default, labels);
            self.bind(less);
        }
        self.search(lower, default, labels);
    }

    pub fn klass_address(&mut self, klass: &Klass) -> Address {
        self.name(klass.id.address(), || klass.display_name())
    }

    pub fn method_address(&mut self, metaspace: &Metaspace, method: &Method) -> Address {
        self.name(method.address(), || format!("{}.{}", metaspace.klass(method.holder).display_name(), method.name))
    }
}
