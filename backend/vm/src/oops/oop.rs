//! The layout of an object: mark word, 32-bit class pointer, then fields, or a length and elements.

use std::num::NonZeroU64;

use super::KlassId;
use crate::classfile::BasicType;
use crate::memory::{Address, Memory};

pub const KLASS_OFFSET: i32 = 8;
pub const LENGTH_OFFSET: i32 = 12;
pub const FIRST_FIELD_OFFSET: u64 = 12;
pub const ELEMENTS_OFFSET: i32 = 16;
pub const ALIGNMENT: u64 = 8;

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

    #[inline(always)]
    pub fn element(self, element: BasicType, index: u32) -> Address {
        self.address().offset(ELEMENTS_OFFSET) + u64::from(index) * element.size()
    }
}

pub fn array_size(element: BasicType, length: u32) -> u64 {
    (ELEMENTS_OFFSET as u64 + u64::from(length) * element.size()).next_multiple_of(ALIGNMENT)
}

impl Memory {
    #[inline(always)]
    pub fn oop_at(&self, slot: Address) -> Option<Oop> {
        Oop::from_bits(self.read(slot))
    }

    #[inline(always)]
    pub fn klass_id(&self, object: Oop) -> KlassId {
        KlassId::at(Address(self.read::<u32>(object.address().offset(KLASS_OFFSET)).into()))
    }

    #[inline(always)]
    pub fn array_length(&self, array: Oop) -> u32 {
        self.read(array.address().offset(LENGTH_OFFSET))
    }
}
