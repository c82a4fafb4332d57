//! What a parked thread waits for, and who could let it go on. The search for deadlocks follows these.

use super::vm::Vm;
use crate::locks::Monitor;
use crate::oops::Oop;
use crate::scheduler::{Blocker, Obstacle};
use crate::threads::JavaThread;

impl Vm {
    pub fn obstacle_of(&self, waiter: &JavaThread, blocker: Blocker) -> Obstacle<'_> {
        match blocker {
            Blocker::Entering(monitor) => {
                let monitor = Monitor(monitor);
                Obstacle { lock: Some(monitor.object(&self.memory)), holder: monitor.owning_thread(self) }
            }
            Blocker::Notification(monitor) => {
                let object = Monitor(monitor).object(&self.memory);
                Obstacle { lock: Some(object), holder: self.live_thread_of(object) }
            }
            Blocker::Synchronizer => {
                let field = waiter.object.get().map(|thread| thread.field(self.well_known.thread_park_blocker));
                let lock = field.and_then(|field| self.memory.oop_at(field));
                Obstacle { lock, holder: lock.and_then(|lock| self.exclusive_owner(lock)) }
            }
            Blocker::ClassInitialization(klass) => {
                Obstacle { lock: None, holder: self.initializers.borrow().get(&klass).map(|&id| self.threads.get(id)) }
            }
            Blocker::Time | Blocker::Vm => Obstacle::default(),
        }
    }

    /// Waiting on a live thread's own object is how `join` waits for its end.
    fn live_thread_of(&self, object: Oop) -> Option<&JavaThread> {
        let is_thread = self.metaspace.is_instance(object, self.metaspace.klass(self.well_known.thread));
        is_thread.then(|| self.thread_of(object)).flatten().filter(|thread| thread.object.get().is_some())
    }

    pub fn exclusive_owner(&self, synchronizer: Oop) -> Option<&JavaThread> {
        let ownable = self.metaspace.loaded("java/util/concurrent/locks/AbstractOwnableSynchronizer")?;
        let field = synchronizer.field(self.metaspace.library_field(ownable, "exclusiveOwnerThread"));
        self.thread_of(self.metaspace.is_instance(synchronizer, ownable).then(|| self.memory.oop_at(field))??)
    }
}
