//! The words in a thread's Java stack and lock stack that hold references.

use super::{ThreadControl, Vm};
use crate::memory::Address;

impl Vm {
    /// Each once; a word may hold null. The thread must be at a safepoint.
    pub fn stack_roots(&self, thread: &ThreadControl) -> Vec<Address> {
        let mut roots = vec![thread.frameless_lock_record().object_slot()];
        for frame in self.frames(thread) {
            roots.extend(frame.roots());
            roots.extend(frame.lock_records().map(|record| record.object_slot()));
        }
        roots.extend(thread.lock_stack(&self.memory).slots());
        roots
    }
}
