//! Events about compiled code. A callback may load classes, which a compiler thread must not, so they wait in a queue
//! for the service thread.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use hotglass_trace::defect::Defect;
use hotglass_trace::event::{EventKind, ParkReason, Protection, Register, Subject};
use hotglass_trace::ids::{CodeId, MethodId, ThreadId};
use hotglass_trace::jvmti::{JvmtiEvent, Phase};
use hotglass_trace::record::{Finding, FindingKind};

use super::{Agents, Jvmti};
use crate::code::{NMethod, READ_METHOD_ID, RuntimeEntry, TICKS, resume_generated_code};
use crate::crash;
use crate::memory::Address;
use crate::scheduler::Blocker;

#[derive(Default)]
pub struct DeferredEvents {
    queue: RefCell<VecDeque<DeferredEvent>>,
    /// Taken from the queue, and not yet through its callbacks.
    posting: Cell<Option<DeferredEvent>>,
    service_thread: Cell<Option<ThreadId>>,
}

#[derive(Clone, Copy)]
struct DeferredEvent {
    event: JvmtiEvent,
    code: CodeId,
    protection: Protection,
}

impl Jvmti {
    /// The nmethods that the service thread keeps alive, as a frame would.
    pub fn deferred_roots(&self) -> Vec<CodeId> {
        let (deferred, queue) = (&self.deferred, self.deferred.queue.borrow());
        let events = deferred.posting.get().into_iter().chain(queue.iter().copied());
        events.filter(|event| event.protection == Protection::Roots).map(|event| event.code).collect()
    }
}

impl Agents<'_> {
    pub fn defer_load_event(self, code: &NMethod) {
        let is_locked = self.universe.settings.defect == Some(Defect::Jdk8173361);
        let protection = if is_locked { Protection::LockCount } else { Protection::Roots };
        if self.defer(JvmtiEvent::CompiledMethodLoad, code, protection) && is_locked {
            code.lock_count.update(|count| count + 1);
        }
    }

    pub fn defer_unload_event(self, code: &NMethod) {
        self.defer(JvmtiEvent::CompiledMethodUnload, code, Protection::NotNeeded);
    }

    pub fn start_service_thread(self) {
        let bind = self.jvmti.bind;
        let thread =
            self.thread.start_system_thread("Service Thread", false, move |thread| bind(thread).post_deferred_events());
        self.jvmti.deferred.service_thread.set(Some(thread));
    }

    /// It holds the events back until the VM is live.
    pub fn wake_service_thread(self) {
        let (jvmti, deferred) = (self.jvmti, &self.jvmti.deferred);
        if let Some(thread) = deferred.service_thread.get()
            && jvmti.phase.get() == Phase::Live
            && !deferred.queue.borrow().is_empty()
        {
            self.thread.wake(self.universe.threads.get(thread));
        }
    }

    /// Says whether the event was queued.
    fn defer(self, event: JvmtiEvent, code: &NMethod, protection: Protection) -> bool {
        if !self.jvmti.has_agents() {
            return false;
        } else if !self.should_post(event) {
            self.post_about_code(event, code);
            return false;
        }
        self.jvmti.deferred.queue.borrow_mut().push_back(DeferredEvent { event, code: code.id, protection });
        self.thread.record_code(code, || EventKind::EventDeferred { event, code: code.id, protection });
        self.wake_service_thread();
        true
    }

    fn post_deferred_events(self) {
        let deferred = &self.jvmti.deferred;
        loop {
            deferred.posting.set(deferred.queue.borrow_mut().pop_front());
            let Some(DeferredEvent { event, code, protection }) = deferred.posting.get() else {
                self.thread.park(ParkReason::Idle, Blocker::Vm, None);
                continue;
            };
            let code = self.universe.code_cache.get(code);
            self.thread.record_code(code, || EventKind::DeferredEventTaken { event, code: code.id });
            // HotSpot's thread lets go of the queue's lock here, and can be stopped for a collection.
            self.thread.safepoint_poll();
            if event == JvmtiEvent::CompiledMethodLoad {
                self.check_loaded(code);
            }
            self.post_about_code(event, code);
            if protection == Protection::LockCount {
                code.lock_count.update(|count| count - 1);
            }
        }
    }

    /// A load event holds only the nmethod, so the method's id is read now.
    fn check_loaded(self, code: &NMethod) {
        if self.read_method_id(code) != code.method || !code.is_alive() {
            let message =
                format!("CompiledMethodLoad is being posted for {}, which is dead", self.universe.describe_code(code));
            self.thread
                .recorder
                .report(self.thread.id, Finding { kind: FindingKind::BrokenInvariant, message, cycle: Vec::new() });
        }
    }

    /// Follows the nmethod's `Method*` to the method's id, in generated code, and so crashes the VM if it is null.
    fn read_method_id(self, code: &NMethod) -> MethodId {
        let (registers, ticks) = (self.thread.registers(), self.thread.registers().get(TICKS));
        registers.set(Register::Rdi, code.method_slot().0);
        registers.set_frame(Address::NULL, self.thread.stack.range.end, READ_METHOD_ID.start);
        let fault = (resume_generated_code(self.memory(), self.thread.carrier) == RuntimeEntry::Fault)
            .then(|| crash::fault(self.thread));
        registers.set(TICKS, ticks);
        fault.map_or(MethodId(registers.get(Register::Rax) as u32), |fault| crash::crash(self.thread, fault))
    }

    fn post_about_code(self, event: JvmtiEvent, code: &NMethod) {
        self.post_about(
            event,
            Subject::Code(code.id),
            self.metaspace().is_internal(self.metaspace().method(code.method)),
        );
    }
}
