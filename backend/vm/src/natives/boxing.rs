//! Boxes, as reflection makes and opens them.

use hotglass_classfile::BasicType;

use crate::arithmetic;
use crate::oops::{Klass, Oop, Shape};
use crate::runtime::{Local, Thread};
use crate::threads::JavaResult;

/// A reference stays as it is.
pub(super) fn boxed(thread: Thread, basic_type: BasicType, bits: u64) -> JavaResult<Local> {
    match basic_type {
        BasicType::Reference => Ok(thread.keep(Oop::from_bits(bits))),
        _ => thread.local_object(basic_type.box_class(), &[("value", Local::Bits(bits))]),
    }
}

/// `value` as an argument or an element of the type `wanted`. `None` if it is not one.
pub(super) fn unboxed(thread: Thread, value: Option<Oop>, wanted: &Klass) -> Option<u64> {
    let Shape::Primitive(primitive) = wanted.shape else {
        return value.map_or(Some(0), |value| thread.metaspace().is_instance(value, wanted).then_some(value.bits()));
    };
    let found = BasicType::boxed_by(&thread.metaspace().klass_of(value?).name)?;
    widened(found, primitive?, thread.get(value?, "value"))
}

/// A widening primitive conversion (JLS 5.1.2), or none at all.
pub(super) fn widened(from: BasicType, to: BasicType, bits: u64) -> Option<u64> {
    use BasicType::{Boolean, Char, Reference};
    match (from, to) {
        (Reference, _) | (_, Reference) => None,
        _ if from == to => Some(bits),
        (Boolean, _) | (_, Char) | (Char, BasicType::Short) => None,
        _ if from as u8 > to as u8 => None,
        _ if from.kind() == to.kind() => Some(bits),
        _ => Some(arithmetic::convert(from.kind(), to, bits)),
    }
}
