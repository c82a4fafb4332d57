//! Tells the trace of the program's own accesses, by the names that its source has for them.

use hotglass_classfile::BasicType;
use hotglass_trace::event::EventKind;
use hotglass_trace::settings::Detail;

use super::{Access, Place};
use crate::oops::Oop;
use crate::scheduler::current::Current;

impl Current<'_> {
    #[inline]
    pub(super) fn record_access(&self, access: Access, bits: u64) {
        if !self.recorder.is_recording() || self.universe.settings.detail == Detail::Monitors {
            return;
        }
        let (Place::Field { basic_type, .. } | Place::Static { basic_type, .. } | Place::Elements { basic_type, .. }) =
            access.place
        else {
            return;
        };
        self.record(|| EventKind::VariableAccessed {
            variable: self.variable_name(access.place),
            value: self.value_text(basic_type, bits),
            written: access.is_write(),
        });
        self.flush_if_full();
    }

    /// Such as `Account.balance` or `counts[3]`.
    pub(super) fn variable_name(&self, place: Place) -> String {
        let metaspace = self.metaspace();
        let (holder, offset) = match place {
            Place::Field { holder, offset, .. } => (metaspace.klass(holder), offset),
            Place::Static { holder, address, .. } => (metaspace.klass(holder), address.0),
            Place::Elements { array, first, .. } => {
                let class = || format!("({})", metaspace.klass_of(array).display_name());
                return format!("{}[{first}]", self.recorder.infer_name(array).unwrap_or_else(class));
            }
            Place::Native { .. } | Place::Header(_) | Place::MonitorWord(_) => unreachable!("no op accesses these"),
        };
        // `Unsafe` can reach into the middle of a field.
        let field = holder.fields.iter().find(|field| field.offset == offset);
        format!("{}.{}", holder.display_name(), field.map_or("?", |field| &field.name))
    }

    pub(super) fn value_text(&self, basic_type: BasicType, bits: u64) -> String {
        match (basic_type, Oop::from_bits(bits)) {
            (BasicType::Reference, Some(object)) => self.recorder.describe_object(object),
            (BasicType::Reference, None) => "null".to_owned(),
            (BasicType::Boolean, _) => (bits as u8 != 0).to_string(),
            (BasicType::Long, _) => (bits as i64).to_string(),
            (BasicType::Float, _) => f32::from_bits(bits as u32).to_string(),
            (BasicType::Double, _) => f64::from_bits(bits).to_string(),
            _ => (bits as i32).to_string(),
        }
    }
}
