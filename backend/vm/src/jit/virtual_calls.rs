//! How both compilers' code finds the method of a virtual call: in its inline cache, or else in the receiver's tables.

use dynasmrt::{DynasmLabelApi, dynasm};
use hotglass_classfile::{BasicType, Kind};
use hotglass_trace::event::EventKind;
use hotglass_trace::event::Register::{Rax, Rbx, Rcx, Rsi};
use hotglass_trace::record::Annotation;

use super::masm::{Label, MacroAssembler, Mem, NOT_ZERO, ZERO, emit};
use super::{CompileEnv, Jit};
use crate::code::InlineCache;
use crate::memory::Address;
use crate::oops::klass::ITABLES_OFFSET;
use crate::oops::tables::{ITABLE_INTERFACE, ITABLE_NEXT, TableSlot};
use crate::oops::{KlassId, Level, Method};

impl MacroAssembler {
    /// Leaves in rbx the method that a call to `resolved` runs on the object in rsi. At `miss` the runtime must find
    /// it, and rcx has the inline cache or null.
    pub fn select_method(&mut self, env: CompileEnv, resolved: &Method, miss: Label) {
        let slot = env.metaspace.table_slot(resolved);
        let holder = self.klass_address(env.metaspace.klass(resolved.holder));
        self.load_klass(Rax, Rsi);
        if !env.flags.use_inline_caches {
            self.constant(Rcx, 0);
            return self.look_up_method(slot, holder, miss);
        }
        let ([cache, cached_method], selected) = (self.add_inline_cache(), self.label());
        let other_class = self.out_of_line(move |masm| {
            masm.annotate(|| Annotation::Megamorphic);
            emit!(masm; lea rcx, [=>cache]);
            masm.compare_memory_constant(Mem::Based(Rcx, 0), InlineCache::MEGAMORPHIC as i32);
            masm.jump_if(NOT_ZERO, miss);
            masm.look_up_method(slot, holder, miss);
            masm.jump(selected);
        });
        self.annotate(|| Annotation::InlineCache);
        emit!(self; cmp eax, [=>cache]; jne =>other_class; mov ebx, [=>cached_method]);
        self.bind(selected);
    }

    /// In the class in rax.
    fn look_up_method(&mut self, slot: TableSlot, holder: Address, miss: Label) {
        let entry = match slot {
            TableSlot::Vtable { offset, .. } => {
                self.annotate(|| Annotation::Vtable);
                Mem::Based(Rax, offset)
            }
            TableSlot::Itable { offset } => {
                let next = self.label();
                self.annotate(|| Annotation::Itable);
                self.lea(Rbx, Mem::Based(Rax, ITABLES_OFFSET - ITABLE_NEXT));
                self.bind(next);
                self.follow_link(Mem::Based(Rbx, ITABLE_NEXT), miss);
                self.compare_memory_with_address(Mem::Based(Rbx, ITABLE_INTERFACE), holder);
                self.jump_if(NOT_ZERO, next);
                Mem::Based(Rbx, offset)
            }
        };
        self.follow_link(entry, miss);
    }

    fn follow_link(&mut self, link: Mem, null: Label) {
        self.load(BasicType::Int, Rbx, link);
        self.test(Kind::Int, Rbx);
        self.jump_if(ZERO, null);
    }
}

impl Jit<'_> {
    /// The call in the top frame has missed `cache`. A trace tells only of code that earned its way to level 4.
    pub fn update_inline_cache(self, cache: InlineCache, receiver: KlassId, selected: &Method) {
        let has_changed = cache.note_miss(self.memory(), receiver, selected);
        if !has_changed || !self.thread.recorder.is_recording() || self.universe.settings.tier.is_some() {
            return;
        }
        let frame = self.thread.top_frame();
        if let Some(code) = frame.code.filter(|code| code.level == Level::Optimized) {
            self.thread.record_code(code, || EventKind::InlineCacheChanged {
                code: code.id,
                method: frame.method.id,
                bci: frame.method.code.bci(frame.index),
                class: self.metaspace().klass(receiver).display_name(),
                megamorphic: cache.is_megamorphic(self.memory()),
            });
        }
    }
}
