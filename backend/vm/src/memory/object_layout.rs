//! Where the parts of an object are. With compact headers the class is in the mark word, and all that follows moves up.

use hotglass_classfile::BasicType;
use hotglass_trace::mark_word::MarkLayout;

pub const ALIGNMENT: u64 = 8;

#[derive(Clone, Copy)]
pub struct ObjectLayout {
    /// Of four bytes that hold the class's address. In a compact header their low ten bits belong to the hash.
    pub klass_offset: i32,
}

impl ObjectLayout {
    pub fn of(mark_layout: MarkLayout) -> Self {
        Self { klass_offset: if mark_layout == MarkLayout::Compact { 4 } else { 8 } }
    }

    pub fn is_compact(self) -> bool {
        self.klass_offset < 8
    }

    /// Where the fields begin, or an array's length is.
    #[inline(always)]
    pub fn header_size(self) -> i32 {
        self.klass_offset + 4
    }

    #[inline(always)]
    pub fn elements_offset(self, element: BasicType) -> i32 {
        if element.size() == 8 { 16 } else { self.header_size() + 4 }
    }

    #[inline(always)]
    pub fn array_size(self, element: BasicType, length: u32) -> u64 {
        (self.elements_offset(element) as u64 + u64::from(length) * element.size()).next_multiple_of(ALIGNMENT)
    }
}
