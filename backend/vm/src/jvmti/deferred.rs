//! Events about compiled code. A callback may load classes, which a compiler thread must not, so they wait in a queue
//! for the service thread.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use hotglass_trace::defect::Defect;
use hotglass_trace::event::{EventKind, ParkReason, Protection, Subject};
use hotglass_trace::ids::{CodeId, ThreadId};
use hotglass_trace::jvmti::{JvmtiEvent, Phase};
use hotglass_trace::record::{Finding, FindingKind};

use crate::jit::NMethod;
use crate::runtime::{Thread, Vm};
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

impl Vm {
    /// The nmethods that the service thread keeps alive, as a frame would.
    pub fn deferred_roots(&self) -> Vec<CodeId> {
        let (deferred, queue) = (&self.jvmti.deferred, self.jvmti.deferred.queue.borrow());
        let events = deferred.posting.get().into_iter().chain(queue.iter().copied());
        events.filter(|event| event.protection == Protection::Roots).map(|event| event.code).collect()
    }
}

impl Thread<'_> {
    pub fn defer_load_event(self, code: &NMethod) {
        let is_locked = self.vm.settings.defect == Some(Defect::Jdk8173361);
        let protection = if is_locked { Protection::LockCount } else { Protection::Roots };
        if self.defer(JvmtiEvent::CompiledMethodLoad, code, protection) && is_locked {
            code.lock_count.update(|count| count + 1);
        }
    }

    pub fn defer_unload_event(self, code: &NMethod) {
        self.defer(JvmtiEvent::CompiledMethodUnload, code, Protection::NotNeeded);
    }

    pub fn start_service_thread(self) {
        let thread = self.start_system_thread("Service Thread", false, |thread| thread.post_deferred_events());
        self.vm.jvmti.deferred.service_thread.set(Some(thread));
    }

    /// It holds the events back until the VM is live.
    pub fn wake_service_thread(self) {
        let (jvmti, deferred) = (&self.vm.jvmti, &self.vm.jvmti.deferred);
        if let Some(thread) = deferred.service_thread.get()
            && jvmti.phase.get() == Phase::Live
            && !deferred.queue.borrow().is_empty()
        {
            self.wake(self.vm.threads.get(thread));
        }
    }

    /// At a collection of the old generation, whose roots they are.
    pub fn record_deferred_roots(self) {
        let codes = self.vm.deferred_roots();
        if !codes.is_empty() {
            self.record(|| EventKind::DeferredEventsTraced { codes });
        }
    }

    /// Says whether the event was queued.
    fn defer(self, event: JvmtiEvent, code: &NMethod, protection: Protection) -> bool {
        if !self.vm.jvmti.has_agents() {
            return false;
        } else if !self.vm.should_post(event) {
            self.post_about_code(event, code);
            return false;
        }
        self.vm.jvmti.deferred.queue.borrow_mut().push_back(DeferredEvent { event, code: code.id, protection });
        self.record_code(code, || EventKind::EventDeferred { event, code: code.id, protection });
        self.wake_service_thread();
        true
    }

    fn post_deferred_events(self) {
        let (vm, deferred) = (self.vm, &self.vm.jvmti.deferred);
        loop {
            deferred.posting.set(deferred.queue.borrow_mut().pop_front());
            let Some(DeferredEvent { event, code, protection }) = deferred.posting.get() else {
                self.park(ParkReason::Idle, Blocker::Vm, None);
                continue;
            };
            let code = vm.code_cache.get(code);
            self.record_code(code, || EventKind::DeferredEventTaken { event, code: code.id });
            // HotSpot's thread lets go of the queue's lock here, and can be stopped for a collection.
            self.safepoint_poll();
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
                format!("CompiledMethodLoad is being posted for {}, which is dead", self.vm.describe_code(code));
            self.vm.report(self.control.id, Finding { kind: FindingKind::BrokenInvariant, message, cycle: Vec::new() });
        }
    }

    fn post_about_code(self, event: JvmtiEvent, code: &NMethod) {
        self.post_about(event, Subject::Code(code.id), self.vm.is_internal(self.metaspace().method(code.method)));
    }
}
