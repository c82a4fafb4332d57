//! Stopping the world: every other Java thread runs on to a safepoint and stays there.

use hotglass_trace::event::{EventKind, SwitchReason, VmOperation};

use super::current::Current;
use super::{Gang, Scheduler};
use crate::oops::Oop;
use crate::threads::{JavaThread, ThreadKind};

impl<'a> Current<'a> {
    /// Runs `operation` while no thread is inside a protocol and every frame is described by its map.
    /// The caller is itself at a safepoint until its turn comes.
    pub fn at_safepoint<T>(&self, operation: impl FnOnce() -> T) -> T {
        let safepoint = &self.scheduler.state.safepoint;
        while safepoint.get().is_some() {
            self.switch(SwitchReason::Yielded, false);
        }
        safepoint.set(Some(self.id));
        let threads = &self.universe.threads;
        let is_straggler = |id| id != self.id && self.scheduler.scheduling(threads.get(id)).between_safepoints.get();
        while threads.find_live(is_straggler).is_some() {
            self.switch(SwitchReason::Yielded, false);
        }
        self.scheduler.controlled_run().inspect(|run| self.drain_every_buffer(run));
        self.scheduler.runtime.safepoint_begins(self);
        let result = operation();
        self.scheduler.runtime.safepoint_ends();
        safepoint.set(None);
        self.scheduler.contest_slice(self.java_thread);
        result
    }

    /// Has the VM thread do `work`, and waits for it. The caller has stopped the world.
    pub fn on_vm_thread(&self, operation: VmOperation, object: Option<Oop>, work: impl Fn(&Current) + 'static) {
        let requester = self.id;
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
    pub fn vm_thread(&self) -> &'a Gang {
        self.scheduler.state.vm_thread.get_or_init(|| Gang::start(self, ["VM Thread".to_owned()]))
    }
}

impl Scheduler<'_> {
    pub fn is_safepoint_pending(&self) -> bool {
        self.state.safepoint.get().is_some()
    }

    /// Whether a ready thread is allowed to run, or is being held at a safepoint.
    pub(super) fn may_run(&self, thread: &JavaThread) -> bool {
        self.state.safepoint.get().is_none_or(|requester| requester == thread.id)
            || self.scheduling(thread).between_safepoints.get()
            || self.scheduling(thread).works_at_safepoints.get()
    }

    /// Whether the thread should stop at its very next poll.
    pub(super) fn is_awaited_at_safepoint(&self, thread: &JavaThread) -> bool {
        self.is_safepoint_pending() && thread.kind != ThreadKind::System
    }
}
