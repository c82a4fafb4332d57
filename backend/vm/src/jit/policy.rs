//! When a method is compiled: the interpreter counts calls and back edges, and now and then looks at the counts.

use hotglass_shared::event::{CompileReason, EventKind};
use hotglass_shared::settings::Tier;

use super::{NMethod, RuntimeEntry, baseline};
use crate::memory::Address;
use crate::oops::Method;
use crate::oops::method::{BACK_EDGES_OFFSET, ENTRY_OFFSET, INVOCATIONS_OFFSET};
use crate::runtime::Thread;

impl<'a> Thread<'a> {
    /// Where a call to a verified method goes, unless that is the interpreter.
    #[inline]
    pub fn compiled_entry(self, method: &Method) -> Option<Address> {
        if self.vm.settings.tier == Some(Tier::Baseline) && !method.is_native() {
            return self.compiled(method, CompileReason::Forced).map(|code| code.start);
        }
        Some(self.entry_of(method)).filter(|&entry| entry != RuntimeEntry::Interpret.stub())
    }

    /// The call being counted stays in the interpreter; later ones get the new code.
    #[inline]
    pub fn count_invocation(self, method: &Method) {
        if self.count(method, INVOCATIONS_OFFSET, self.vm.flags.tier0_invoke_notify_freq_log) && self.is_hot(method) {
            self.compiled(method, CompileReason::Invocations);
        }
    }

    /// The code in which the running frame should go on at the loop header `target`, if any.
    #[inline]
    pub fn count_back_edge(self, method: &Method, target: u32) -> Option<&'a NMethod> {
        let flags = &self.vm.flags;
        if !self.count(method, BACK_EDGES_OFFSET, flags.tier0_backedge_notify_freq_log) {
            return None;
        }
        let replace = flags.use_on_stack_replacement && self.counts(method).1 >= flags.tier3_back_edge_threshold;
        let code = (replace || self.is_hot(method)).then(|| self.compiled(method, CompileReason::BackEdges))??;
        if replace {
            self.record_as(self.vm.is_internal(method), || EventKind::OnStackReplacement {
                code: code.id,
                bci: method.code.bci(target),
            });
        }
        replace.then_some(code)
    }

    /// Adds one, and says whether it is time to look.
    #[inline]
    fn count(self, method: &Method, counter: i32, frequency_log: u64) -> bool {
        let counter = method.address().offset(counter);
        let count = self.memory().read::<u64>(counter) + 1;
        self.memory().write(counter, count);
        count & ((1 << frequency_log) - 1) == 0 && self.vm.settings.tier.is_none()
    }

    fn counts(self, method: &Method) -> (u64, u64) {
        let read = |counter| self.memory().read(method.address().offset(counter));
        (read(INVOCATIONS_OFFSET), read(BACK_EDGES_OFFSET))
    }

    fn is_hot(self, method: &Method) -> bool {
        let (flags, (invocations, back_edges)) = (&self.vm.flags, self.counts(method));
        invocations >= flags.tier3_invocation_threshold
            || invocations >= flags.tier3_min_invocation_threshold
                && invocations + back_edges >= flags.tier3_compile_threshold
    }

    /// The method's code, compiled now if need be. With the code cache full, the method stays interpreted.
    fn compiled(self, method: &Method, reason: CompileReason) -> Option<&'a NMethod> {
        let vm = self.vm;
        if let Some(code) = vm.code_cache.containing(self.entry_of(method)) {
            return Some(code);
        }
        let code = vm.code_cache.install(&vm.memory, method, baseline::compile(vm, method))?;
        let (invocations, back_edges) = self.counts(method);
        vm.define_code(code);
        self.record_as(vm.is_internal(method), || EventKind::MethodCompiled {
            method: method.id,
            code: code.id,
            reason,
            invocations: invocations as u32,
            back_edges: back_edges as u32,
        });
        Some(code)
    }

    #[inline]
    fn entry_of(self, method: &Method) -> Address {
        self.memory().address_at(method.address().offset(ENTRY_OFFSET))
    }
}
