//! The layout of an object: mark word, 32-bit class pointer, then fields, or a length and elements. With compact
//! headers the class is in the mark word, and all that follows moves up.

use std::num::NonZeroU64;

use hotglass_classfile::BasicType;
use hotglass_trace::mark_word::MarkLayout;

use super::KlassId;
use crate::memory::{Address, Memory};

pub const ALIGNMENT: u64 = 8;

#[derive(Clone, Copy)]
pub struct ObjectLayout {
    /// Of four bytes that hold the class's address. In a compact header their low ten bits belong to the hash.
    pub klass_offset: i32,
}

/// A reference that is not null. It goes stale at a safepoint, unless it is kept in a root such as a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Oop(NonZeroU64);

impl Oop {
    #[inline(always)]
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }

    #[inline(always)]
    pub fn at(address: Address) -> Self {
        Self::from_bits(address.0).expect("an object is not at address 0")
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0.get()
    }

    /// Also the address of the mark word.
    #[inline(always)]
    pub fn address(self) -> Address {
        Address(self.bits())
    }

    #[inline(always)]
    pub fn field(self, offset: u64) -> Address {
        self.address() + offset
    }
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

impl Memory {
    #[inline(always)]
    pub fn oop_at(&self, slot: Address) -> Option<Oop> {
        Oop::from_bits(self.read(slot))
    }

    #[inline(always)]
    pub fn klass_id(&self, object: Oop) -> KlassId {
        KlassId::at(Address(self.read::<u32>(object.address().offset(self.objects.klass_offset)).into()))
    }

    #[inline(always)]
    pub fn array_length(&self, array: Oop) -> u32 {
        self.read(array.address().offset(self.objects.header_size()))
    }

    #[inline(always)]
    pub fn element(&self, array: Oop, element: BasicType, index: u32) -> Address {
        array.address().offset(self.objects.elements_offset(element)) + u64::from(index) * element.size()
    }
}
