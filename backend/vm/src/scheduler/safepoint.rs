//! Stopping the world: every other Java thread runs on to a safepoint and stays there.

use hotglass_trace::event::{EventKind, SwitchReason, VmOperation};

use super::Gang;
use crate::oops::Oop;
use crate::runtime::thread::ThreadKind;
use crate::runtime::{Thread, ThreadControl, Vm};

impl<'a> Thread<'a> {
    /// Runs `operation` while no thread is inside a protocol and every frame is described by its map.
    /// The caller is itself at a safepoint until its turn comes.
    pub fn at_safepoint<T>(self, operation: impl FnOnce() -> T) -> T {
        let safepoint = &self.vm.scheduler.safepoint;
        while safepoint.get().is_some() {
            self.switch(SwitchReason::Yielded, false);
        }
        safepoint.set(Some(self.control.id));
        let threads = &self.vm.threads;
        let is_straggler = |id| id != self.control.id && threads.get(id).scheduling.between_safepoints.get();
        while threads.find_live(is_straggler).is_some() {
            self.switch(SwitchReason::Yielded, false);
        }
        self.deflate_at_safepoint();
        let result = operation();
        self.vm.clear_monitor_caches();
        safepoint.set(None);
        self.vm.contest_slice(self.control);
        result
    }

    /// Has the VM thread do `work`, and waits for it. The caller has stopped the world.
    pub fn on_vm_thread(self, operation: VmOperation, object: Option<Oop>, work: impl Fn(Thread<'_>) + 'static) {
        let requester = self.control.id;
        self.vm_thread().run(self, move |vm_thread, _| {
            let reached = |object| EventKind::SafepointReached { operation, requester, object };
            match object {
                Some(object) => vm_thread.record_about(object, |object| reached(Some(object))),
                None => vm_thread.record(|| reached(None)),
            }
            work(vm_thread);
        });
    }

    /// Started when first needed.
    pub fn vm_thread(self) -> &'a Gang {
        self.vm.scheduler.vm_thread.get_or_init(|| Gang::start(self, ["VM Thread".to_owned()]))
    }
}

impl Vm {
    pub fn is_safepoint_pending(&self) -> bool {
        self.scheduler.safepoint.get().is_some()
    }

    /// Whether a ready thread is allowed to run, or is being held at a safepoint.
    pub(super) fn may_run(&self, thread: &ThreadControl) -> bool {
        self.scheduler.safepoint.get().is_none_or(|requester| requester == thread.id)
            || thread.scheduling.between_safepoints.get()
            || thread.scheduling.works_at_safepoints.get()
    }

    /// Whether the thread should stop at its very next poll.
    pub(super) fn is_awaited_at_safepoint(&self, thread: &ThreadControl) -> bool {
        self.is_safepoint_pending() && thread.kind != ThreadKind::System
    }
}
