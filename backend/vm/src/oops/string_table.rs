//! The interned strings. The table does not keep a string alive through a collection of the old generation.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use hotglass_classfile::BasicType;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::memory::Address;
use crate::oops::{LinkError, Metaspace, Oop};

/// The strings of a boot image, in the order of their hashes.
pub type ArchivedStrings = Vec<(u64, Address)>;

#[derive(Clone, Default)]
pub struct StringTable {
    archived: Rc<ArchivedStrings>,
    /// The root that holds each other string.
    slots: RefCell<FxHashMap<Vec<u16>, Address>>,
    spare_slots: RefCell<Vec<Address>>,
}

impl StringTable {
    pub fn of(archived: ArchivedStrings) -> Self {
        Self { archived: Rc::new(archived), ..Self::default() }
    }

    /// `string_in` gives what a slot holds.
    pub fn archive(&self, string_in: impl Fn(Address) -> Address) -> ArchivedStrings {
        let entry = |(text, &slot): (&Vec<u16>, &Address)| (FxBuildHasher.hash_one(text.as_slice()), string_in(slot));
        let mut strings: ArchivedStrings = self.slots.borrow().iter().map(entry).collect();
        strings.sort_unstable();
        strings
    }

    /// The archived strings that may have this text.
    pub fn archived(&self, text: &[u16]) -> impl Iterator<Item = Oop> {
        let hash = FxBuildHasher.hash_one(text);
        let from = &self.archived[self.archived.partition_point(|&(known, _)| known < hash)..];
        from.iter().take_while(move |(known, _)| *known == hash).map(|&(_, string)| Oop::at(string))
    }

    pub fn slot(&self, text: &[u16]) -> Option<Address> {
        self.slots.borrow().get(text).copied()
    }

    /// The slot for a new string.
    pub fn insert(&self, metaspace: &Metaspace, text: Vec<u16>) -> Result<Address, LinkError> {
        // As a long, the slot stays out of the metaspace's strong roots.
        let slot =
            self.spare_slots.borrow_mut().pop().map_or_else(|| metaspace.allocate_static(BasicType::Long), Ok)?;
        self.slots.borrow_mut().insert(text, slot);
        Ok(slot)
    }

    /// In address order.
    pub fn slots(&self) -> Vec<Address> {
        let mut slots: Vec<Address> = self.slots.borrow().values().copied().collect();
        slots.sort_unstable();
        slots
    }

    /// Has the strings of `saved` again, and keeps every other slot as a spare.
    pub fn restore(&self, saved: &Self) {
        self.remove_if(|_| true);
        let kept = saved.slots();
        self.spare_slots.borrow_mut().retain(|slot| kept.binary_search(slot).is_err());
        self.slots.borrow_mut().clone_from(&saved.slots.borrow());
    }

    pub fn remove_if(&self, is_dead: impl Fn(Address) -> bool) {
        let mut spare = self.spare_slots.borrow_mut();
        spare.extend(self.slots.borrow_mut().extract_if(|_, slot| is_dead(*slot)).map(|(_, slot)| slot));
        spare.sort_unstable();
    }
}
