//! A word of a monitor, as much as the scheduler must know of it to tell the trace that a store to it is held.

use hotglass_trace::event::MonitorField;
use hotglass_trace::ids::MonitorId;
use hotglass_trace::mark_word::owner;
use hotglass_trace::word::Word;

use crate::memory::Address;
use crate::oops::Oop;
use crate::recorder::Recorder;
use crate::universe::Universe;

pub struct MonitorWord {
    pub monitor: MonitorId,
    pub field: MonitorField,
    /// `None` if it has died.
    pub object: Option<Oop>,
}

impl MonitorWord {
    /// Such as `owner of lock's monitor`.
    pub(super) fn name(&self, recorder: Recorder) -> String {
        let field = match self.field {
            MonitorField::Header => "header",
            MonitorField::Owner => "owner",
            MonitorField::Recursions => "recursions",
            MonitorField::Successor => "succ",
            MonitorField::Responsible => "Responsible",
            MonitorField::Contentions => "contentions",
            MonitorField::Waiters => "waiters",
        };
        let name = self.object.and_then(|object| recorder.infer_name(object));
        name.map_or_else(|| format!("{field} of a monitor"), |name| format!("{field} of {name}'s monitor"))
    }

    pub(super) fn value_text(&self, universe: &Universe, bits: u64) -> String {
        if !matches!(self.field, MonitorField::Owner | MonitorField::Successor | MonitorField::Responsible) {
            return (bits as i64).to_string();
        } else if bits == 0 {
            return "nobody".to_owned();
        }
        let thread = match universe.mark_layout.is_lightweight() {
            true => owner::thread_of(Word(bits)).and_then(|named| universe.threads.find_live(|id| id == named)),
            false => universe.threads.at(&universe.memory, Address(bits)),
        };
        thread.map_or_else(|| Word(bits).to_string(), |thread| thread.name.borrow().clone())
    }
}
