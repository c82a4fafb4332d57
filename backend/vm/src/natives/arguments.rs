//! A native method's arguments.

use std::ops::Range;

use hotglass_classfile::BasicType;

use crate::interpreter::InterpreterRuntime;
use crate::memory::Address;
use crate::oops::{Klass, Method, Oop};
use crate::runtime::{Local, Thread};
use crate::threads::JavaResult;

/// To convert a character takes as long as to copy this much.
const BYTES_PER_CONVERTED_CHAR: u64 = 8;

/// They are numbered from 0, with the receiver first. Each is read from the frame anew, and so is right after a safepoint.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    pub thread: Thread<'a>,
    pub method: &'a Method,
    pub fp: Address,
}

impl<'a> Arguments<'a> {
    pub fn count(self) -> usize {
        self.method.arguments.len()
    }

    /// The number of the first that is not the receiver.
    pub fn first_parameter(self) -> usize {
        usize::from(!self.method.is_static())
    }

    #[inline]
    pub fn address(self, number: usize) -> Address {
        let slots_before = || self.method.arguments[..number].iter().map(|kind| kind.slots()).sum();
        let slot = if usize::from(self.method.argument_slots) == self.count() { number as u16 } else { slots_before() };
        self.fp.offset(self.method.body().layout.local(slot))
    }

    #[inline]
    pub fn bits(self, number: usize) -> u64 {
        self.thread.memory().read(self.address(number))
    }

    #[inline]
    pub fn last(self) -> u64 {
        self.bits(self.count() - 1)
    }

    /// All of them as a callee would take them, with room for one more.
    pub fn slots(self) -> Vec<u64> {
        let (layout, mut slots) =
            (self.method.body().layout, Vec::with_capacity(usize::from(self.method.argument_slots) + 1));
        slots.extend(
            (0..self.method.argument_slots)
                .map(|slot| self.thread.memory().read::<u64>(self.fp.offset(layout.local(slot)))),
        );
        slots
    }

    pub fn int(self, number: usize) -> i32 {
        self.bits(number) as i32
    }

    pub fn flag(self, number: usize) -> bool {
        self.int(number) != 0
    }

    pub fn long(self, number: usize) -> i64 {
        self.bits(number) as i64
    }

    pub fn double(self, number: usize) -> f64 {
        f64::from_bits(self.bits(number))
    }

    #[inline]
    pub fn nullable(self, number: usize) -> Option<Oop> {
        Oop::from_bits(self.bits(number))
    }

    /// Throws if it is null, as do the next three.
    #[inline]
    pub fn object(self, number: usize) -> JavaResult<Oop> {
        self.thread.non_null(self.bits(number))
    }

    /// The class that a `java.lang.Class` stands for.
    pub fn klass(self, number: usize) -> JavaResult<&'a Klass> {
        Ok(self.thread.vm.mirrored_klass(self.object(number)?))
    }

    pub fn text(self, number: usize) -> JavaResult<String> {
        let text = self.thread.vm.string_text(self.object(number)?);
        self.thread.spend_on_bytes(text.len() as u64 * BYTES_PER_CONVERTED_CHAR);
        Ok(text)
    }

    /// For a `byte[]` that is followed by an offset and a length. It is good until the next safepoint.
    pub fn byte_range(self, number: usize) -> JavaResult<Range<Address>> {
        self.part_of(self.object(number)?, self.int(number + 1), self.int(number + 2))
    }

    pub fn part_of(self, bytes: Oop, offset: i32, length: i32) -> JavaResult<Range<Address>> {
        let memory = self.thread.memory();
        if offset < 0 || length < 0 || offset as u32 + length as u32 > memory.array_length(bytes) {
            return Err(self.thread.throw("java/lang/IndexOutOfBoundsException", ""));
        }
        let start = memory.element(bytes, BasicType::Byte, offset as u32);
        Ok(start..start + length as u64)
    }

    /// A copy of [`Self::byte_range`].
    pub fn bytes(self, number: usize) -> JavaResult<Vec<u8>> {
        Ok(self.thread.memory().read_bytes(self.byte_range(number)?))
    }

    pub fn optional_text(self, number: usize) -> Option<String> {
        self.nullable(number).map(|string| self.thread.vm.string_text(string))
    }

    pub fn local(self, number: usize) -> Local {
        self.thread.keep(self.nullable(number))
    }

    /// A field of an argument.
    pub fn get(self, number: usize, field: &str) -> JavaResult<u64> {
        Ok(self.thread.get(self.object(number)?, field))
    }

    pub fn set(self, number: usize, field: &str, bits: u64) -> JavaResult<u64> {
        // A null argument throws, and then `bits` is not used.
        self.thread.set(self.object(number)?, field, bits);
        Ok(0)
    }
}
