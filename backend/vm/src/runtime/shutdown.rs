//! From the end of the last user thread, or `System.exit`, to the phase DEAD.

use std::cell::Cell;

use hotglass_shared::event::{EventKind, ParkReason, ThreadState};
use hotglass_shared::ids::ThreadId;
use hotglass_shared::jvmti::{JvmtiEvent, Phase};

use super::thread::ThreadKind;
use super::{Ending, Thread};
use crate::memory::Address;
use crate::scheduler::Blocker;

#[derive(Default)]
pub struct Shutdown {
    /// In a run with agents: the thread that `main` turns into, and which ends the run.
    pub destroyer: Cell<Option<ThreadId>>,
    is_due: Cell<bool>,
}

impl Thread<'_> {
    /// `Runtime.halt`, which `System.exit` comes to after the hooks.
    pub fn exit(self, status: i32) -> ! {
        self.post_thread_end();
        self.post(JvmtiEvent::VMDeath);
        self.enter_vm_phase(Phase::Dead);
        self.unload_agents();
        if status != 0 && !self.vm.findings.borrow().is_empty() {
            self.record(|| EventKind::Exited { status });
        }
        self.halt(Ending::Exit(status))
    }

    pub(super) fn post_thread_end(self) {
        self.post_class_loads();
        self.post(JvmtiEvent::ThreadEnd);
    }

    /// The last thing that a Java thread does.
    pub(super) fn leave_vm(self) {
        let (vm, shutdown) = (self.vm, &self.vm.shutdown);
        if self.control.id == ThreadId(0) && vm.jvmti.has_agents() {
            let destroyer = self.start_system_thread("DestroyJavaVM", false, |thread| thread.destroy_vm());
            shutdown.destroyer.set(Some(destroyer));
            self.wake(vm.threads.get(destroyer));
        }
        let goes_on = |id| {
            let thread = vm.threads.get(id);
            thread.kind == ThreadKind::User && thread.state.get() != ThreadState::Terminated
        };
        if vm.threads.find_live(goes_on).is_some() || self.start_shutdown_hooks() {
            return;
        }
        shutdown.is_due.set(true);
        match shutdown.destroyer.get() {
            Some(destroyer) => self.wake(vm.threads.get(destroyer)),
            None if vm.jvmti.has_agents() => {}
            None => self.enter_vm_phase(Phase::Dead),
        }
    }

    fn destroy_vm(self) {
        self.post(JvmtiEvent::ThreadStart);
        while !self.vm.shutdown.is_due.get() {
            self.park(ParkReason::Idle, Blocker::Vm, None);
        }
        self.model_long_work();
        self.exit(0)
    }

    /// Says whether the program has hooks. The library's thread that runs them then exits in the destroyer's place.
    fn start_shutdown_hooks(self) -> bool {
        let Some(shutdown) = self.metaspace().loaded("java/lang/Shutdown") else { return false };
        let field = shutdown.fields.iter().find(|field| field.name == "destroyer").expect("the library has the field");
        let slot = Address(field.offset);
        let Some(destroyer) = self.memory().oop_at(slot) else { return false };
        self.memory().write(slot, 0u64);
        self.start_thread(destroyer, false).map_err(|thrown| self.take_exception(thrown)).is_ok()
    }
}
