//! Sentences about revoking a bias, and about the marker that was used to hunt JDK-8077392.

use hotglass_trace::event::{VmOperation, marker_name};
use hotglass_trace::ids::{ObjectId, ThreadId};
use hotglass_trace::mark_word::{RECURSIVE_MARK, bias};
use hotglass_trace::word::Word;

use super::{Sentence, code, count};
use crate::say;

pub fn safepoint(actor: ThreadId, operation: VmOperation, requester: ThreadId, object: Option<ObjectId>) -> Sentence {
    let object = object.map_or_else(|| say!["an object"], Sentence::from);
    let purpose = match operation {
        VmOperation::RevokeBias => say!["revoke the bias of ", object, " for ", requester],
        VmOperation::BulkRebias => say!["rebias the whole class of ", object],
        VmOperation::BulkRevoke => say!["end biased locking for the whole class of ", object],
        VmOperation::EnableBiasedLocking => say!["make every class biasable"],
        VmOperation::DeflateIdleMonitors => say!["deflate the idle monitors"],
    };
    say!["At a safepoint, with all Java threads stopped, ", actor, " is to ", purpose]
}

pub fn walked(actor: ThreadId, object: ObjectId, holder: ThreadId, records: usize) -> Sentence {
    let stack = if actor == holder { say!["its own stack"] } else { say!["the stack of ", holder] };
    let found = match records {
        0 => "no lock record".to_owned(),
        _ => count(records as u64, "lock record", "lock records"),
    };
    let held = if records == 0 { ": it is not held" } else { ": it is held" };
    say![actor, " walked ", stack, " and found ", found, " for ", object, held]
}

pub fn record_rewritten(actor: ThreadId, holder: ThreadId, displaced: Word) -> Sentence {
    let whose = if actor == holder { say!["its"] } else { say![holder, "'s"] };
    match displaced {
        RECURSIVE_MARK => say![actor, " put 0, for a recursive entry, in ", whose, " inner lock record"],
        _ => say![actor, " put the unlocked header ", displaced, " in ", whose, " oldest lock record"],
    }
}

pub fn prototype_changed(actor: ThreadId, class: &str, after: Word) -> Sentence {
    if bias::has_pattern(after) {
        let epoch = format!(" to epoch {}, so older biases have lapsed", bias::epoch(after));
        say![actor, " moved the class ", code(class), epoch]
    } else {
        say![actor, " ended biased locking for the class ", code(class), " for good"]
    }
}

pub fn marker_counted(actor: ThreadId, marker: Word, count: u32, slow_calls: u32) -> Sentence {
    let tally = format!("”, as in {count} of {slow_calls} slow calls");
    say![actor, " made a slow call with the marker at ", marker, ", “", marker_name(marker), tally]
}
