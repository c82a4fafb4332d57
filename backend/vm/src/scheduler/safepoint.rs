//! Stopping the world: every other Java thread runs on to a safepoint and stays there.

use hotglass_shared::event::SwitchReason;

use crate::runtime::thread::ThreadKind;
use crate::runtime::{Thread, ThreadControl, Vm};

impl Thread<'_> {
    /// Runs `operation` while no thread is inside a protocol and every frame is described by its map.
    /// The caller is itself at a safepoint until its turn comes.
    pub fn at_safepoint<T>(self, operation: impl FnOnce() -> T) -> T {
        let safepoint = &self.vm.scheduler.safepoint;
        while safepoint.get().is_some() {
            self.switch(SwitchReason::Yielded, false);
        }
        safepoint.set(Some(self.control.id));
        let is_straggler =
            |thread: &&ThreadControl| thread.id != self.control.id && thread.scheduling.between_safepoints.get();
        while self.vm.threads.live().iter().any(is_straggler) {
            self.switch(SwitchReason::Yielded, false);
        }
        let result = operation();
        safepoint.set(None);
        self.vm.shorten_slice(self.vm.scheduler.contested_slice());
        result
    }
}

impl Vm {
    /// Whether a ready thread is allowed to run, or is being held at a safepoint.
    pub(super) fn may_run(&self, thread: &ThreadControl) -> bool {
        self.scheduler.safepoint.get().is_none_or(|requester| requester == thread.id)
            || thread.scheduling.between_safepoints.get()
            || thread.scheduling.works_at_safepoints.get()
    }

    /// Whether the thread should stop at its very next poll.
    pub(super) fn is_awaited_at_safepoint(&self, thread: &ThreadControl) -> bool {
        self.scheduler.safepoint.get().is_some() && thread.kind != ThreadKind::System
    }
}
