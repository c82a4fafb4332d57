//! Sentences about the lock stack and the monitor table.

use hotglass_trace::event::LockStackChange;
use hotglass_trace::ids::{MonitorId, ObjectId, ThreadId};
use hotglass_trace::word::Word;

use super::Sentence;
use crate::say;

pub fn stack_changed(holder: ThreadId, object: ObjectId, change: LockStackChange) -> Sentence {
    match change {
        LockStackChange::Pushed => say![holder, " pushed ", object, " on its lock stack"],
        LockStackChange::Popped => say![holder, " popped ", object, " off its lock stack"],
        LockStackChange::Restored => say![holder, " pushed ", object, " back, as it could not change the tag"],
        LockStackChange::Removed => say![holder, " took ", object, " off its lock stack: the monitor has taken over"],
        LockStackChange::Observed => say![holder, " had ", object, " on its lock stack already"],
    }
}

pub fn table_changed(actor: ThreadId, monitor: MonitorId, hash: u32, inserted: bool) -> Sentence {
    if inserted {
        say![actor, " put ", monitor, " in the monitor table, under the hash ", Word(hash.into())]
    } else {
        say![actor, " took ", monitor, " out of the monitor table"]
    }
}
