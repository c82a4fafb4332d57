//! Making instances, arrays, strings and class mirrors. Each can reach a safepoint.

use hotglass_classfile::BasicType;

use super::Thread;
use crate::oops::{Klass, Oop, Shape};
use crate::threads::JavaResult;

/// To make a row of a nested array takes as long as to copy this much.
const BYTES_PER_ROW: u64 = 256;

impl<'a> Thread<'a> {
    #[inline]
    pub fn new_instance(self, klass: &Klass) -> JavaResult<Oop> {
        self.allocate(klass, klass.instance_size())
    }

    pub fn new_array(self, klass: &Klass, length: i32) -> JavaResult<Oop> {
        let Shape::Array { element, .. } = klass.shape else { unreachable!("{} is an array class", klass.name) };
        let length = self.array_length(length)?;
        let array = self.allocate(klass, self.memory().objects.array_size(element, length))?;
        self.memory().write(array.address().offset(self.memory().objects.header_size()), length);
        Ok(array)
    }

    /// `lengths` has the outermost dimension first.
    pub fn new_nested_array(self, klass: &Klass, lengths: &[i32]) -> JavaResult<Oop> {
        lengths.iter().try_for_each(|&length| self.array_length(length).map(drop))?;
        let array = self.handle(self.new_array(klass, lengths[0])?);
        if let (Shape::Array { component, .. }, [length, inner @ ..]) = (klass.shape, lengths)
            && !inner.is_empty()
        {
            for index in 0..*length as u32 {
                self.spend_on_bytes(BYTES_PER_ROW);
                let row = self.new_nested_array(self.metaspace().klass(component), inner)?;
                self.store_reference(self.memory().element(array.get(), BasicType::Reference, index), row.bits());
            }
        }
        Ok(array.get())
    }

    fn array_length(self, length: i32) -> JavaResult<u32> {
        u32::try_from(length).map_err(|_| self.throw("java/lang/NegativeArraySizeException", &length.to_string()))
    }

    pub fn new_string(self, text: &[u16]) -> JavaResult<Oop> {
        let well_known = &self.vm.well_known;
        let value = self.handle(self.new_array(self.metaspace().klass(well_known.char_array), text.len() as i32)?);
        for (index, &unit) in (0..).zip(text) {
            self.memory().write(self.memory().element(value.get(), BasicType::Char, index), unit);
        }
        let string = self.new_instance(self.metaspace().klass(well_known.string))?;
        self.store_reference(string.field(well_known.string_value), value.get().bits());
        Ok(string)
    }

    pub fn new_string_from(self, text: &str) -> JavaResult<Oop> {
        self.new_string(&text.encode_utf16().collect::<Vec<u16>>())
    }

    pub fn intern(self, text: &[u16]) -> JavaResult<Oop> {
        match self.vm.interned_string(text) {
            Some(string) => Ok(string),
            None => Ok(self.intern_string(self.new_string(text)?)),
        }
    }

    pub fn intern_string(self, string: Oop) -> Oop {
        let text = self.vm.string_units(string);
        self.vm.interned_string(&text).unwrap_or_else(|| {
            self.memory().write(self.linked(self.vm.interned.insert(self.metaspace(), text)), string.bits());
            string
        })
    }

    pub fn mirror(self, klass: &Klass) -> JavaResult<Oop> {
        let root = klass.id.mirror_slot();
        if self.memory().oop_at(root).is_none() {
            let mirror = self.new_instance(self.metaspace().klass(self.vm.well_known.class))?;
            // Another thread may have made one while this one waited for memory.
            if self.memory().oop_at(root).is_none() {
                self.memory().write(mirror.field(self.vm.well_known.class_klass), klass.id.0);
                self.memory().write(root, mirror.bits());
            }
        }
        Ok(Oop::at(self.memory().address_at(root)))
    }
}
