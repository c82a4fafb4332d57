//! Tells the trace of the program's own accesses and library calls, by the names that its source has for them.

use hotglass_trace::event::{EventKind, Register};
use hotglass_trace::settings::Detail;

use super::{Access, MemoryOrder, Place};
use crate::oops::Oop;
use crate::recorder::Recorder;
use crate::scheduler::current::Current;

impl Current<'_> {
    #[inline]
    pub(super) fn record_access(&self, access: Access, bits: u64) {
        if !self.records_steps() {
            return;
        }
        let (Place::Field { basic_type, .. } | Place::Static { basic_type, .. } | Place::Elements { basic_type, .. }) =
            access.place
        else {
            return;
        };
        // An object that is being constructed is in no variable yet, and is better named once it is.
        let is_named = self.top_frame().method.name != "<init>";
        self.recorder.record_step(self, move |recorder| {
            let variable = name_of(recorder, access.place, |object| is_named.then(|| recorder.label(object))?);
            let (value, written) = (recorder.value_text(basic_type, bits), access.is_write());
            match access.ordering {
                MemoryOrder::Volatile => EventKind::VolatileAccessed { variable, value, written },
                _ => EventKind::VariableAccessed { variable, value, written },
            }
        });
        self.flush_if_full();
    }

    /// The top frame, of any tier, is about to make a call. It is no switch point and costs no tick.
    #[inline]
    pub fn record_call(&self) {
        if self.records_steps() && self.controlled_run().is_some() {
            self.recorder.record_call(self, self.top_frame(), self.reports_accesses());
            self.flush_if_full();
        }
    }

    /// The top frame's call has returned, with its result in rax.
    #[inline]
    pub fn record_return(&self) {
        if self.recorder.is_in_call(self) {
            self.recorder.record_return(self, self.top_frame().fp, self.registers().get(Register::Rax));
        }
    }

    /// Such as `Account.balance` or `counts[3]`.
    pub(super) fn variable_name(&self, place: Place) -> String {
        let is_element = matches!(place, Place::Elements { .. });
        name_of(self.recorder, place, |array| is_element.then(|| self.recorder.infer_name(array))?)
    }

    #[inline]
    fn records_steps(&self) -> bool {
        self.recorder.is_recording() && self.universe.settings.detail != Detail::Monitors
    }
}

/// An object for which `label` has no name goes by its class.
fn name_of(recorder: Recorder, place: Place, label: impl Fn(Oop) -> Option<String>) -> String {
    let metaspace = &recorder.universe.metaspace;
    let (owner, holder, offset) = match place {
        Place::Field { object, holder, offset, .. } => (label(object), metaspace.klass(holder), offset),
        Place::Static { holder, address, .. } => (None, metaspace.klass(holder), address.0),
        Place::Elements { array, first, .. } => {
            let class = || format!("({})", metaspace.klass_of(array).display_name());
            return format!("{}[{first}]", label(array).unwrap_or_else(class));
        }
        Place::Native { .. } | Place::Header(_) | Place::MonitorWord(_) => unreachable!("no op accesses these"),
    };
    // `Unsafe` can reach into the middle of a field.
    let field = holder.fields.iter().find(|field| field.offset == offset).map_or("?", |field| &field.name);
    format!("{}.{field}", owner.unwrap_or_else(|| holder.display_name()))
}
