//! Names the variable that a step touches, for the search.

use hotglass_search::Variable;

use crate::memory::Address;
use crate::oops::{KlassId, Oop};

#[derive(Clone, Copy)]
pub struct Access {
    pub variable: Variable,
    pub place: Address,
    pub is_write: bool,
}

impl Access {
    pub fn to_field(holder: KlassId, object: Oop, offset: u64, is_write: bool) -> Self {
        Self { variable: Variable { class: holder.0, offset: offset as u32 }, place: object.field(offset), is_write }
    }

    pub fn to_static(holder: KlassId, place: Address, is_write: bool) -> Self {
        Self { variable: Variable { class: holder.0, offset: place.0 as u32 }, place, is_write }
    }

    pub fn to_elements(klass: KlassId, array: Oop, is_write: bool) -> Self {
        Self::to_field(klass, array, 1, is_write)
    }

    /// The clock is in no object, so it borrows a class, and an offset that no field of it has.
    pub fn to_clock(klass: KlassId) -> Self {
        Self { variable: Variable { class: klass.0, offset: 1 }, place: Address::NULL, is_write: true }
    }

    /// Nearly every read of a header is followed by a write.
    pub fn to_header(klass: KlassId, object: Oop) -> Self {
        Self::to_field(klass, object, 0, true)
    }
}
