//! The way from code in use to free memory.
//!
//! Up to JDK 19 a sweeper thread takes retired code through `zombie` to freed, a step at each sweep. Later, the
//! collector unlinks and purges it. In both, a full collection is what finds that an embedded object has died.

use hotglass_trace::event::{CodeCause, CodeState, EventKind, ParkReason};

use super::{Changes, Jit};
use crate::code::{Death, NMethod, RuntimeEntry};
use crate::oops::Level;
use crate::oops::method::ENTRY_OFFSET;
use crate::scheduler::Rest;
use crate::threads::ThreadKind;

/// HotSpot sweeps when enough of the cache has changed. We sweep this often while there is anything to sweep.
const SWEEP_INTERVAL_NANOS: u64 = 10_000_000;

impl Jit<'_> {
    /// No new call enters the code, though frames that are running it carry on.
    pub fn make_not_entrant(self, code: &NMethod, cause: CodeCause) {
        if !code.is_in_use() {
            return;
        }
        let method = self.metaspace().method(code.method);
        code.stamp.set(self.compilers.traversal.get());
        self.change_state(code, CodeState::NotEntrant, cause);
        if code.level == Level::Optimized && matches!(cause, CodeCause::Trap | CodeCause::Dependency) {
            self.env().invalidate_aot_entry(code);
            // In production this attaches the training's count, which this one adds to.
            self.env().profile(method);
            let count = method.tiering.decompile_count.get() + 1;
            method.tiering.decompile_count.set(count);
            self.thread.record_code(code, || EventKind::DecompileCounted { method: method.id, count });
            if u64::from(count) > self.universe.flags.per_method_recompilation_cutoff {
                method.tiering.barred_from.set(Some(Level::Optimized));
            }
        }
    }

    /// For a full collection that found an object in `code` dead. It takes no notice of the lock count.
    pub fn unload(self, code: &NMethod) {
        let state =
            if self.universe.settings.profile.has_sweeper() { CodeState::Unloaded } else { CodeState::Unlinked };
        self.change_state(code, state, CodeCause::DeadObject);
    }

    /// Where there is no sweeper, the end of each collection of the old generation does its work.
    pub fn purge_code(self) {
        if self.universe.settings.profile.has_sweeper() {
            return;
        }
        let (on_stack, resident) =
            (self.universe.code_on_stacks(self.jvmti.deferred_roots()), self.universe.code_cache.resident());
        for code in
            resident.iter().filter(|code| code.state.get() == CodeState::NotEntrant && !on_stack.contains(&code.id))
        {
            self.change_state(code, CodeState::Unlinked, CodeCause::Collection);
        }
        for code in resident.iter().filter(|code| code.state.get() == CodeState::Unlinked && code.lock_count.get() == 0)
        {
            self.change_state(code, CodeState::Freed, CodeCause::Collection);
        }
    }

    fn change_state(self, code: &NMethod, state: CodeState, cause: CodeCause) {
        self.compilers.note(if code.is_in_use() { Changes::Methods } else { Changes::RetiredCode });
        let method = self.metaspace().method(code.method);
        if method.tiering.code.get() == Some(code.id) {
            method.tiering.code.set(None);
            self.memory().write(method.address().offset(ENTRY_OFFSET), RuntimeEntry::Interpret.stub().0);
        }
        method.tiering.osr_code.borrow_mut().retain(|_, id| *id != code.id);
        self.thread.record_code(code, || EventKind::CodeStateChanged { code: code.id, state, cause });
        code.state.set(state);
        if !code.is_alive() && code.death.get().is_none() {
            self.bury(code);
        }
        self.compilers.has_retired_code.set(true);
        if state == CodeState::Freed {
            self.universe.code_cache.free(code);
        } else if self.universe.settings.profile.has_sweeper() {
            self.schedule_sweep();
        }
    }

    fn bury(self, code: &NMethod) {
        let (slot, lock_count) = (code.method_slot(), code.lock_count.get());
        code.death.set(Some(Death { thread: self.thread.id, state: code.state.get(), lock_count }));
        self.memory().write(slot, 0u64);
        if self.jvmti.has_agents() {
            self.thread.record_code(code, || EventKind::MethodPointerCleared {
                code: code.id,
                address: slot.into(),
                lock_count,
            });
        }
        self.agents().defer_unload_event(code);
    }

    fn schedule_sweep(self) {
        let sweeper = &self.compilers.sweeper;
        if sweeper.get().is_none()
            && let Some(thread) = self.thread.scheduler.create_thread("Sweeper thread".to_owned(), ThreadKind::System)
        {
            sweeper.set(Some(thread.id));
            self.thread.start_service(thread, self.on_another_thread(|jit| jit.sweep_and_rest()));
        }
        if let Some(sweeper) = sweeper.get() {
            self.thread.set_alarm_of(sweeper, Some((self.universe.now() + 1).next_multiple_of(SWEEP_INTERVAL_NANOS)));
        }
    }

    fn sweep_and_rest(self) -> Rest {
        let (is_waiting_for_frames, idle_sweeps) =
            (self.thread.at_safepoint(|| self.sweep()), &self.compilers.idle_sweeps);
        // A frame can stay in retired code for ever, so while that is all there is, the sweeps grow rarer.
        idle_sweeps.update(|count| if is_waiting_for_frames { count + 1 } else { 0 });
        let pause = SWEEP_INTERVAL_NANOS.saturating_mul(2u64.saturating_pow(idle_sweeps.get()));
        let has_work = !self.universe.code_cache.resident().iter().all(|code| code.is_in_use());
        Rest { reason: ParkReason::Idle, timeout_nanos: has_work.then_some(pause) }
    }

    /// Says whether all the retired code was on a stack or locked.
    fn sweep(self) -> bool {
        self.compilers.note(Changes::RetiredCode);
        self.compilers.traversal.update(|traversal| traversal + 1);
        let (traversal, on_stack) =
            (self.compilers.traversal.get(), self.universe.code_on_stacks(self.jvmti.deferred_roots()));
        on_stack.iter().for_each(|&id| self.universe.code_cache.get(id).stamp.set(traversal));
        let mut retired = self.universe.code_cache.resident();
        retired.retain(|code| !code.is_in_use());
        let is_internal = retired.iter().all(|code| self.metaspace().is_internal(self.metaspace().method(code.method)));
        self.thread.record_as(is_internal, || EventKind::CodeSwept { traversal, on_stack });

        retired.retain(|code| code.lock_count.get() == 0 && (code.stamp.get() < traversal || !code.is_alive()));
        for code in &retired {
            match code.state.get() {
                CodeState::NotEntrant if code.stamp.get() + 1 >= traversal => {}
                CodeState::Zombie => self.change_state(code, CodeState::Freed, CodeCause::Sweep),
                _ => self.change_state(code, CodeState::Zombie, CodeCause::Sweep),
            }
        }
        retired.is_empty()
    }
}
