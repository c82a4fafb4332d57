//! The vtable and the itables of a class, through which a virtual call finds its method. An entry is the 32-bit address
//! of a method, and is null until the first call that needs it.

use super::klass::{ITABLES_OFFSET, SUPER_CACHE_OFFSET, VTABLE_LENGTH, VTABLE_OFFSET};
use super::{Klass, KlassId, Metaspace, Method};
use crate::memory::{Address, map};

/// An itable begins with its interface and with the class's next itable. It has an entry for each of that interface's methods.
pub const ITABLE_INTERFACE: i32 = 0;
pub const ITABLE_NEXT: i32 = 4;
const ITABLE_ENTRIES: i32 = 8;

/// Where a receiver's class has the method that it runs in place of some other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableSlot {
    /// At `offset` in the class itself, if the method's holder is at `display` there.
    Vtable { offset: i32, display: i32 },
    /// At this offset in its itable for the method's holder. That is a class if the method has no room in the vtable.
    Itable { offset: i32 },
}

impl Metaspace {
    /// The method that a call to `resolved` runs on an instance of `receiver`. `None` if that class is not a subtype of
    /// the method's.
    #[inline]
    pub fn dispatch<'a>(&'a self, receiver: KlassId, resolved: &'a Method) -> Option<&'a Method> {
        match self.table_entry(receiver, resolved).map(|entry| self.link_at(entry)) {
            None | Some(Address::NULL) => self.fill_table_entry(receiver, resolved),
            Some(selected) => Some(self.method(Method::id_at(selected))),
        }
    }

    #[inline]
    pub fn table_slot(&self, method: &Method) -> TableSlot {
        *method.table_slot.get_or_init(|| {
            let holder = self.klass(method.holder);
            let (place, display) = ((method.id.0 - holder.methods[0].0) as usize, holder.super_check_offset());
            let index = (display != SUPER_CACHE_OFFSET).then(|| self.vtable(holder).indexes[place]).flatten();
            match index.filter(|&index| index < VTABLE_LENGTH) {
                Some(index) => TableSlot::Vtable { offset: VTABLE_OFFSET + 4 * index as i32, display },
                None => TableSlot::Itable { offset: ITABLE_ENTRIES + 4 * place as i32 },
            }
        })
    }

    #[inline]
    fn table_entry(&self, receiver: KlassId, resolved: &Method) -> Option<Address> {
        let (klass, holder) = (receiver.address(), resolved.holder.address());
        match self.table_slot(resolved) {
            TableSlot::Vtable { offset, display } => {
                (self.link_at(klass.offset(display)) == holder).then(|| klass.offset(offset))
            }
            TableSlot::Itable { offset } => {
                let follow = |link: Address| Some(self.link_at(link)).filter(|&itable| itable != Address::NULL);
                let first = follow(klass.offset(ITABLES_OFFSET));
                std::iter::successors(first, |itable| follow(itable.offset(ITABLE_NEXT)))
                    .find(|itable| self.link_at(itable.offset(ITABLE_INTERFACE)) == holder)
                    .map(|itable| itable.offset(offset))
            }
        }
    }

    #[cold]
    fn fill_table_entry<'a>(&'a self, receiver: KlassId, resolved: &'a Method) -> Option<&'a Method> {
        let selected = self.select(self.klass(receiver), resolved)?;
        if self.table_entry(receiver, resolved).is_none() {
            self.add_itable(receiver, self.klass(resolved.holder));
        }
        self.table_entry(receiver, resolved).inspect(|&entry| self.memory.write(entry, selected.address().0 as u32));
        Some(selected)
    }

    /// If there is no room for it, each call goes on selecting its method anew.
    fn add_itable(&self, klass: KlassId, interface: &Klass) {
        let (itable, head) = (self.next_itable.get(), klass.address().offset(ITABLES_OFFSET));
        let end = itable.offset(ITABLE_ENTRIES) + 4 * interface.methods.len() as u64;
        if end <= map::ITABLES.end {
            self.next_itable.set(end);
            self.memory.write(itable.offset(ITABLE_INTERFACE), interface.id.address().0 as u32);
            self.memory.write(itable.offset(ITABLE_NEXT), self.memory.read::<u32>(head));
            self.memory.write(head, itable.0 as u32);
        }
    }

    /// A method takes the index of the one that it overrides, and else the next. So an index depends on the class files
    /// alone, and stored code needs no relocation for it.
    fn vtable<'a>(&'a self, klass: &'a Klass) -> &'a VtableLayout {
        klass.vtable.get_or_init(|| {
            let mut length = klass.superclass.map_or(0, |parent| self.vtable(self.klass(parent)).length);
            let index_of = |method: &Method| {
                method.is_virtual().then_some(()).filter(|()| method.name != "<init>")?;
                self.inherited_index(klass, method).or_else(|| {
                    length += 1;
                    Some(length - 1)
                })
            };
            let indexes = self.methods_of(klass).map(index_of).collect();
            VtableLayout { indexes, length }
        })
    }

    fn inherited_index(&self, klass: &Klass, method: &Method) -> Option<u32> {
        klass.lineage.iter().rev().skip(1).map(|&id| self.klass(id)).find_map(|ancestor| {
            let overridden = self.declared_method(ancestor, &method.name, &method.descriptor)?;
            let index = self.vtable(ancestor).indexes[(overridden.id.0 - ancestor.methods[0].0) as usize];
            index.filter(|_| self.select(klass, overridden).is_some_and(|selected| selected.id == method.id))
        })
    }

    #[inline]
    fn link_at(&self, address: Address) -> Address {
        Address(self.memory.read::<u32>(address).into())
    }
}

#[derive(Debug)]
pub(super) struct VtableLayout {
    /// For each of the class's own methods; `None` if nothing can override it.
    indexes: Vec<Option<u32>>,
    /// With the inherited entries.
    length: u32,
}
