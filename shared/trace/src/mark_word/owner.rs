//! What a monitor's owner field holds, besides 0.

use super::{DEFLATER_MARKER, MarkLayout};
use crate::ids::ThreadId;
use crate::word::Word;

/// With lightweight locking: whichever thread has the object on its lock stack.
pub const ANONYMOUS: Word = Word(1);
const LIGHTWEIGHT_DEFLATER_MARKER: Word = Word(2);
const FIRST_THREAD: u64 = 3;

/// What stands for a thread with lightweight locking. Earlier JDKs use its address.
pub fn id_of(thread: ThreadId) -> Word {
    Word(FIRST_THREAD + u64::from(thread.0))
}

/// The inverse of [`id_of`].
pub fn thread_of(owner: Word) -> Option<ThreadId> {
    owner.0.checked_sub(FIRST_THREAD)?.try_into().ok().map(ThreadId)
}

impl MarkLayout {
    /// The owner while the deflater has claimed the monitor.
    pub fn deflater_marker(self) -> Word {
        if self.is_lightweight() { LIGHTWEIGHT_DEFLATER_MARKER } else { DEFLATER_MARKER }
    }
}
