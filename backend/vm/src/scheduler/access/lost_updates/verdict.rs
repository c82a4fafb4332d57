//! Whether a write loses an update: whether the thread would have stored something else had it seen the other's value.

#[cfg(test)]
mod tests;

use hotglass_classfile::BasicType;

use super::flow::{Analysis, Arrival, Known, Masks, Program, Stretch, Taint, Value};

#[derive(Clone, Copy)]
pub struct Values {
    pub basic_type: BasicType,
    pub read: u64,
    /// What the other thread has left in the variable.
    pub theirs: u64,
    pub written: u64,
}

pub fn is_lost<'a>(program: &dyn Program<'a>, stretch: &Stretch<'a>, values: Values) -> bool {
    let actual = Analysis { program, stretch, read: values.known(values.read), turns: None, masks: None };
    let Some(Arrival { stored, turns }) = explain_write(&actual, values) else { return false };

    let masks = Some(Masks { read: values.read, written: values.written });
    let in_order = Analysis { read: values.known(values.theirs), turns: Some(&turns), masks, ..actual };
    let would_store: Vec<Value> = in_order.arrivals().into_iter().map(|arrival| arrival.stored).collect();
    let is_other_constant = |value: &Value| !value.taint.is_tainted() && values.is_written(*value) == Some(false);
    let with_taint = |is_wanted: fn(Taint) -> bool| would_store.iter().filter(move |value| is_wanted(value.taint));
    let may_differ = |value: &Value| values.is_written(*value) != Some(true);

    if !stored.taint.is_derived() {
        // The read only chose between constants, as in `on = !on`.
        !would_store.is_empty() && would_store.iter().all(is_other_constant)
    } else if would_store.is_empty() {
        !values.are_equal(values.written, values.theirs)
    } else if with_taint(Taint::is_derived).next().is_some() {
        with_taint(Taint::is_derived).any(may_differ)
    } else {
        let copy_differs = !values.are_equal(values.written, values.theirs);
        would_store.iter().any(|value| is_other_constant(value) || value.taint == Taint::Copy && copy_differs)
    }
}

/// A way for the value that was read to have led to the value that is written. To put it back unchanged is none.
fn explain_write(actual: &Analysis, values: Values) -> Option<Arrival> {
    let is_restored = values.are_equal(values.written, values.read);
    let explains = |arrival: &Arrival| match arrival.stored.taint {
        Taint::Copy => false,
        Taint::None => values.is_written(arrival.stored) == Some(true),
        Taint::Holder | Taint::Computed => values.is_written(arrival.stored).unwrap_or(!is_restored),
    };
    actual.arrivals().into_iter().filter(explains).min_by_key(|arrival| !arrival.stored.taint.is_derived())
}

impl Values {
    fn known(self, bits: u64) -> Known {
        Known::constant(self.basic_type.kind(), bits)
    }

    /// `None` if that is not known.
    fn is_written(self, value: Value) -> Option<bool> {
        match value.known {
            Known::Bits(bits) => Some(self.are_equal(bits, self.written)),
            Known::Null => Some(self.written == 0),
            Known::Object(_) | Known::NotNull if self.written == 0 => Some(false),
            _ => None,
        }
    }

    fn are_equal(self, one: u64, other: u64) -> bool {
        (one ^ other) << (64 - 8 * self.basic_type.size()) == 0
    }
}
