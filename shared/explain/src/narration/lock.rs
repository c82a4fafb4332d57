//! Sentences about headers, lock records and the inline sequences.

use hotglass_trace::event::{Event, LockPath, MarkCause, Site};
use hotglass_trace::ids::{ObjectId, ThreadId};
use hotglass_trace::mark_word::{self, HeaderState, INFLATING, MarkLayout, RECURSIVE_MARK, UNUSED_MARK, bias};
use hotglass_trace::record::Role;
use hotglass_trace::recording::Recording;
use hotglass_trace::word::Word;

use super::{Sentence, pointee_name};
use crate::instruction::{self, Execution};
use crate::say;

/// What a header says, to follow "the header is": "unlocked", "a pointer to monitor 1".
pub fn header_reading(recording: &Recording, mark: Word, seq: u64) -> Sentence {
    let layout = recording.mark_layout();
    match layout.state(mark) {
        HeaderState::Unlocked => say!["unlocked (", mark, ")"],
        HeaderState::FastLocked => say!["fast-locked (", mark, ")"],
        HeaderState::Biasable => say!["biasable (", mark, ")"],
        HeaderState::Biased => say!["biased to ", bias_holder(recording, mark, seq)],
        HeaderState::Inflated if layout == MarkLayout::Compact => say!["tagged as having a monitor"],
        HeaderState::Inflating => say!["zero, as it is being inflated"],
        _ => {
            let address = mark_word::pointer(mark);
            say!["a pointer to ", pointee_name(recording, address, seq).unwrap_or_else(|| address.into())]
        }
    }
}

fn bias_holder(recording: &Recording, mark: Word, seq: u64) -> Sentence {
    let thread = bias::thread(mark).unwrap_or_default();
    pointee_name(recording, thread, seq).unwrap_or_else(|| thread.into())
}

/// Why a header was written, to follow a colon.
pub fn mark_cause(cause: MarkCause) -> &'static str {
    match cause {
        MarkCause::StackLock | MarkCause::FastLock => "the lock was free, and was taken",
        MarkCause::StackUnlock => "the stack lock was released",
        MarkCause::FastUnlock => "the lock was released",
        MarkCause::IdentityHash => "the identity hash was asked for",
        MarkCause::Deflation => "the monitor was idle",
        MarkCause::InflateMonitorEnter => "the lock is contended",
        MarkCause::InflateWait => "wait needs a monitor",
        MarkCause::InflateNotify => "notify needs a monitor",
        MarkCause::InflateHashCode => "the identity hash needs somewhere to go",
        MarkCause::InflateMonitorExit => "an unlock found the header changed",
        MarkCause::InflateLockStackFull => "the lock stack is full",
        MarkCause::InflateInterleavedRecursion => "it is locked again with another lock in between",
        MarkCause::Bias => "the first thread to lock it gets the bias",
        MarkCause::Rebias => "its class has a new epoch",
        MarkCause::Revocation => "the bias was revoked",
        MarkCause::ClassNotBiasable => "its class has given up biased locking",
        MarkCause::EpochRefresh => "it was held during a bulk rebias",
    }
}

/// Such as "in the runtime".
pub fn site(site: Site) -> &'static str {
    match site {
        Site::Interpreter => "in the interpreter",
        Site::Compiled => "in compiled code",
        Site::Runtime => "in the runtime",
    }
}

pub fn mark_changed(recording: &Recording, event: &Event, object: ObjectId, after: Word, cause: MarkCause) -> Sentence {
    let (actor, state) = (event.thread, recording.mark_layout().state(after));
    match cause {
        MarkCause::FastLock => say![actor, " swapped the tag of ", object, " from 01 to 00"],
        MarkCause::FastUnlock => say![actor, " swapped the tag of ", object, " back to 01"],
        MarkCause::Bias => say![actor, " swapped its own address into the header: ", object, " is biased to it"],
        MarkCause::Rebias if recording.thread(actor).map(|thread| thread.address) == bias::thread(after) => {
            say![actor, " rebiased ", object, " to itself, in the new epoch"]
        }
        MarkCause::Rebias if state == HeaderState::Biased => {
            say![actor, " rebiased ", object, " to ", bias_holder(recording, after, event.seq), ", in the new epoch"]
        }
        MarkCause::Rebias => say![actor, " made ", object, " biasable again"],
        MarkCause::Revocation if state == HeaderState::StackLocked => {
            say![actor, " revoked the bias of ", object, ", which is now an ordinary stack lock"]
        }
        MarkCause::Revocation => say![actor, " revoked the bias of ", object, ", which is now unlocked"],
        MarkCause::ClassNotBiasable => say![actor, " dropped the bias of ", object, ", as its class has none now"],
        MarkCause::EpochRefresh => say![actor, " gave the new epoch to ", object, ", which is held"],
        MarkCause::StackLock => say![actor, " swapped its lock record's address into the header of ", object],
        MarkCause::StackUnlock => say![actor, " swapped the saved header back into ", object],
        MarkCause::IdentityHash => {
            let hash = Word(recording.mark_layout().hash(after).into());
            say![actor, " stored the identity hash ", hash, " in the header of ", object]
        }
        MarkCause::Deflation if recording.mark_layout() == MarkLayout::Compact => {
            say![actor, " deflated the lock on ", object, " by resetting its tag"]
        }
        MarkCause::Deflation => say![actor, " deflated the lock on ", object, " by restoring its header"],
        _ if after == INFLATING => say![actor, " zeroed the header of ", object, " to show that it is being inflated"],
        _ => say![actor, " inflated the lock on ", object],
    }
}

pub fn record_written(recording: &Recording, actor: ThreadId, object: ObjectId, displaced: Word) -> Sentence {
    match displaced {
        Word(0) if recording.mark_layout().is_lightweight() => say![actor, " cleared its lock record for ", object],
        _ if recording.mark_layout().is_lightweight() => say![actor, " cached the monitor in its lock record"],
        RECURSIVE_MARK => say![actor, " put 0 in its lock record: it holds ", object, " already"],
        UNUSED_MARK => say![actor, " marked its lock record as unused, since ", object, " takes a monitor"],
        _ if recording.mark_layout().state(displaced) == HeaderState::Unlocked => {
            say![actor, " saved the header it expects of ", object, ", ", displaced, ", in its lock record"]
        }
        _ => say![actor, " put ", displaced, " in its lock record: not 0, so not taken for a recursive entry"],
    }
}

pub fn acquired(actor: ThreadId, object: ObjectId, path: LockPath) -> Sentence {
    match path {
        LockPath::StackLock => say![actor, " holds ", object, " with a stack lock"],
        LockPath::Recursive => say![actor, " locked ", object, " again, recursively"],
        LockPath::Monitor => say![actor, " holds ", object, " through its monitor"],
        LockPath::Bias => say![actor, " holds ", object, " by its bias, without writing the lock record"],
        LockPath::LockStack => say![actor, " holds ", object, " with a lightweight lock"],
    }
}

pub fn released(actor: ThreadId, object: ObjectId, path: LockPath) -> Sentence {
    match path {
        LockPath::StackLock => say![actor, " released its stack lock on ", object],
        LockPath::Recursive => say![actor, " took its entry for a recursive one, and still holds ", object],
        LockPath::Monitor => say![actor, " exited the monitor of ", object],
        LockPath::Bias => say![actor, " left the biased lock on ", object, ", which changes no header"],
        LockPath::LockStack => say![actor, " released its lightweight lock on ", object],
    }
}

pub fn executed(actor: ThreadId, role: Option<Role>, flags: u32, taken: bool) -> Sentence {
    let Some(role) = role else { return say![actor, " executed an instruction"] };
    let verdict = Execution { role, flags, taken }.verdict().map(|verdict| format!(" → {verdict}"));
    say![actor, " executed an instruction: ", instruction::purpose(role), verdict.unwrap_or_default()]
}
