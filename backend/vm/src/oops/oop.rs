//! References to objects, and the reading of what every object has: a class, and in an array a length and elements.

use std::num::NonZeroU64;

use hotglass_classfile::BasicType;

use super::KlassId;
use crate::memory::{Address, Memory};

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
