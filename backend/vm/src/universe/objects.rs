//! What any part can read of an object: its size, its references, its header, and the text of a string.

use std::ops::Range;

use hotglass_classfile::BasicType;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::mark_word::{self, HeaderState, MarkLayout};
use hotglass_trace::word::Word;

use super::Universe;
use crate::memory::{Address, map};
use crate::oops::klass::PROTOTYPE_OFFSET;
use crate::oops::{Klass, KlassId, Oop, Shape};
use crate::threads::JavaThread;

/// The coder of a string that has a byte for each char.
pub const LATIN1: u8 = 0;

impl Universe {
    #[inline(always)]
    pub fn initialize_header(&self, start: Address, klass: &Klass) -> Oop {
        self.memory.write(start, self.prototype(klass).0);
        self.memory.write(start.offset(self.memory.objects.klass_offset), klass.id.address().0 as u32);
        Oop::at(start)
    }

    /// The header of a new object of the class.
    #[inline(always)]
    pub fn prototype(&self, klass: &Klass) -> Word {
        self.memory.word_at(klass.id.address().offset(PROTOTYPE_OFFSET))
    }

    #[inline]
    pub fn prototype_of(&self, object: Oop) -> Word {
        self.prototype(self.metaspace.klass_of(object))
    }

    #[inline(always)]
    pub fn header(&self, object: Oop) -> Word {
        self.memory.word_at(object.address())
    }

    #[inline(always)]
    pub fn set_header(&self, object: Oop, mark: Word) {
        self.memory.write(object.address(), mark.0);
    }

    /// Where the age and the hash are while a lock has taken over the header: at the start of a lock record or a monitor.
    #[inline(always)]
    pub fn displaced_header_slot(&self, mark: Word) -> Option<Address> {
        match self.mark_layout.state(mark) {
            HeaderState::StackLocked => Some(mark.into()),
            HeaderState::Inflated if !self.has_monitor_table() => Some(mark_word::pointer(mark).into()),
            _ => None,
        }
    }

    /// The header with the age and the hash, wherever it is.
    #[inline(always)]
    pub fn undisplaced(&self, mark: Word) -> Word {
        self.displaced_header_slot(mark).map_or(mark, |slot| self.memory.word_at(slot))
    }

    #[inline(always)]
    pub fn size_of(&self, object: Oop) -> u64 {
        let klass = self.metaspace.klass_of(object);
        match klass.shape {
            Shape::Array { element, .. } => self.memory.objects.array_size(element, self.memory.array_length(object)),
            _ => klass.instance_size(),
        }
    }

    /// Visits the fields or elements that hold references.
    #[inline(always)]
    pub fn each_slot(&self, object: Oop, klass: &Klass, visit: impl FnMut(Address)) {
        self.each_slot_within(object, klass, map::HIGH_DATA, visit);
    }

    #[inline(always)]
    pub fn each_slot_within(&self, object: Oop, klass: &Klass, within: Range<Address>, visit: impl FnMut(Address)) {
        if let Shape::Array { element: element @ BasicType::Reference, .. } = klass.shape {
            let (first, end) = (
                self.memory.element(object, element, 0),
                self.memory.element(object, element, self.memory.array_length(object)),
            );
            (first.max(within.start).0..end.min(within.end).0).step_by(8).map(Address).for_each(visit);
        } else {
            let slots = klass.reference_offsets.iter().map(|&offset| object.field(offset));
            slots.filter(|slot| within.contains(slot)).for_each(visit);
        }
    }

    #[inline]
    pub fn has_monitor_table(&self) -> bool {
        self.mark_layout == MarkLayout::Compact
    }

    pub fn string_units(&self, string: Oop) -> Vec<u16> {
        let Some(value) = self.memory.oop_at(string.field(self.well_known.string_value)) else { return Vec::new() };
        let bytes = self.array_bytes(value);
        match self.well_known.string_coder.map(|coder| self.memory.read::<u8>(string.field(coder))) {
            Some(LATIN1) => bytes.into_iter().map(u16::from).collect(),
            _ => bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
        }
    }

    /// The elements of an array of a primitive type.
    pub fn array_bytes(&self, array: Oop) -> Vec<u8> {
        let Shape::Array { element, .. } = self.metaspace.klass_of(array).shape else { return Vec::new() };
        let [start, end] = [0, self.memory.array_length(array)].map(|index| self.memory.element(array, element, index));
        self.memory.read_bytes(start..end)
    }

    /// The elements of an array of references.
    pub fn elements(&self, array: Oop) -> impl ExactSizeIterator<Item = Option<Oop>> {
        let element = move |index| self.memory.oop_at(self.memory.element(array, BasicType::Reference, index));
        (0..self.memory.array_length(array)).map(element)
    }

    /// An unpaired surrogate becomes `?`, as when Java encodes it.
    pub fn string_text(&self, string: Oop) -> String {
        char::decode_utf16(self.string_units(string)).map(|unit| unit.unwrap_or('?')).collect()
    }

    pub fn mirrored_klass(&self, mirror: Oop) -> &Klass {
        self.metaspace.klass(KlassId(self.memory.read(mirror.field(self.well_known.class_klass))))
    }

    pub fn interned_string(&self, text: &[u16]) -> Option<Oop> {
        let archived = self.interned.archived(text).find(|&string| self.string_units(string) == text);
        archived.or_else(|| self.memory.oop_at(self.interned.slot(text)?))
    }

    /// The thread that a `java.lang.Thread` stands for, once it has been started.
    pub fn thread_of(&self, object: Oop) -> Option<&JavaThread> {
        let number: u32 = self.memory.read(object.field(self.well_known.thread_vm_thread));
        Some(self.threads.get(ThreadId(number.checked_sub(1)?)))
    }

    /// The object that has a thread's `daemon` and `threadStatus`.
    pub fn thread_holder(&self, object: Oop) -> Option<Oop> {
        self.well_known.thread_holder.map_or(Some(object), |holder| self.memory.oop_at(object.field(holder)))
    }

    pub fn thread_name(&self, object: Oop) -> String {
        self.memory
            .oop_at(object.field(self.well_known.thread_name))
            .map(|name| self.string_text(name))
            .unwrap_or_default()
    }
}
