//! Natives that copy and make arrays and objects.

use hotglass_classfile::BasicType;

use super::boxing::{boxed, unboxed, widened};
use super::{Arguments, Native, given};
use crate::memory::Address;
use crate::oops::{Klass, Oop, Shape};
use crate::runtime::Thread;
use crate::scheduler::{Access, AccessKind, Place};
use crate::threads::{JavaResult, Thrown};

const ILLEGAL_ARGUMENT: &str = "java/lang/IllegalArgumentException";
const MAX_DIMENSIONS: usize = 255;

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Object", "clone") => clone,
        ("System", "arraycopy") => array_copy,
        ("Array", "newArray") => |thread, arguments| new_array(thread, arguments.klass(0)?, &[arguments.int(1)]),
        ("Array", "multiNewArray") => |thread, arguments| {
            let bytes = thread.vm.array_bytes(arguments.object(1)?);
            let lengths: Vec<i32> = bytes.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect();
            new_array(thread, arguments.klass(0)?, &lengths)
        },
        ("Array", "getLength") => |thread, arguments| {
            component_of(arguments)?;
            Ok(thread.memory().array_length(arguments.object(0)?).into())
        },
        ("Array", name) if name.starts_with("get") => get_element,
        ("Array", name) if name.starts_with("set") => set_element,
        _ => return None,
    })
}

fn new_array<'a>(thread: Thread<'a>, component: &'a Klass, lengths: &[i32]) -> JavaResult<u64> {
    let dimensions = lengths.len() + component.name.matches('[').count();
    if lengths.is_empty() || dimensions > MAX_DIMENSIONS || component.shape == Shape::Primitive(None) {
        return Err(thread.throw(ILLEGAL_ARGUMENT, ""));
    }
    let klass = lengths.iter().fold(component, |klass, _| thread.linked(thread.metaspace().array_of(klass)));
    thread.new_nested_array(klass, lengths).map(Oop::bits)
}

fn component_of(arguments: Arguments<'_>) -> JavaResult<(BasicType, &Klass)> {
    let metaspace = arguments.thread.metaspace();
    match metaspace.klass_of(arguments.object(0)?).shape {
        Shape::Array { element, component } => Ok((element, metaspace.klass(component))),
        _ => Err(arguments.thread.throw(ILLEGAL_ARGUMENT, "Argument is not an array")),
    }
}

/// Reports the access to the element that the first two arguments name.
fn reach_element(thread: Thread, arguments: Arguments, kind: AccessKind) -> JavaResult<Address> {
    let ((element, _), index) = (component_of(arguments)?, arguments.int(1));
    let access = u32::try_from(index).ok().and_then(|index| elements(thread, arguments.nullable(0)?, index, 1, kind));
    thread.report_copy(vec![access.ok_or_else(|| thread.throw("java/lang/ArrayIndexOutOfBoundsException", ""))?]);
    Ok(thread.memory().element(arguments.object(0)?, element, index as u32))
}

fn get_element(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (element, _) = component_of(arguments)?;
    let value = thread.memory().load(element, reach_element(thread, arguments, AccessKind::Read)?);
    match BasicType::from_keyword(&arguments.method.name["get".len()..].to_lowercase()) {
        Some(wanted) => {
            widened(element, wanted, value).ok_or_else(|| thread.throw(ILLEGAL_ARGUMENT, "argument type mismatch"))
        }
        None => given(thread, boxed(thread, element, value)),
    }
}

fn set_element(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let ((element, component), address) =
        (component_of(arguments)?, reach_element(thread, arguments, AccessKind::Write)?);
    let value = match BasicType::from_keyword(&arguments.method.name["set".len()..].to_lowercase()) {
        Some(offered) => widened(offered, element, arguments.bits(2)),
        None => unboxed(thread, arguments.nullable(2), component),
    };
    match (value, element) {
        (Some(value), BasicType::Reference) => {
            thread.store_reference(address, value);
            Ok(0)
        }
        (Some(value), _) => {
            thread.memory().store(element, address, value);
            Ok(0)
        }
        (None, BasicType::Reference) => Err(thread.throw(ILLEGAL_ARGUMENT, "array element type mismatch")),
        (None, _) => Err(thread.throw(ILLEGAL_ARGUMENT, "argument type mismatch")),
    }
}

fn clone(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (metaspace, original) = (thread.metaspace(), arguments.object(0)?);
    let klass = metaspace.klass_of(original);
    if klass.shape == Shape::Instance
        && !metaspace.is_instance(original, metaspace.library_klass("java/lang/Cloneable"))
    {
        return Err(thread.throw("java/lang/CloneNotSupportedException", &klass.java_name()));
    }
    let size = match klass.shape {
        Shape::Array { element, .. } => {
            thread.memory().objects.array_size(element, thread.memory().array_length(original))
        }
        _ => klass.instance_size(),
    };
    let header_size = thread.memory().objects.header_size() as u64;
    let copy = thread.handle(thread.allocate(klass, size)?);
    // Collections must know an array's size, and one can come before the contents do.
    if matches!(klass.shape, Shape::Array { .. }) {
        thread.memory().write(copy.get().field(header_size), thread.memory().array_length(arguments.object(0)?));
    }
    if thread.reports_accesses() {
        thread.report_copy(reads_of_all(thread, arguments.object(0)?));
    }
    let (from, to) = (arguments.object(0)?.field(header_size), copy.get().field(header_size));
    thread.vm.heap.fill_clone(thread.current, from, to, size - header_size);
    thread.spend_on_bytes(size);
    if klass.has_finalizer { thread.register_finalizer(copy.get()).map(Oop::bits) } else { Ok(copy.get().bits()) }
}

fn reads_of_all(thread: Thread, object: Oop) -> Vec<Access> {
    let klass = thread.metaspace().klass_of(object);
    if matches!(klass.shape, Shape::Array { .. }) {
        return elements(thread, object, 0, thread.memory().array_length(object), AccessKind::Read)
            .into_iter()
            .collect();
    }
    let fields = klass.lineage.iter().flat_map(|&id| &thread.metaspace().klass(id).fields);
    let read = |field| Access::plain(Place::of_field(object, field), AccessKind::Read);
    fields.filter(|field| !field.is_static).map(read).collect()
}

/// `None` unless `array` is an array with those elements. The copy then throws, and accesses nothing.
fn elements(thread: Thread, array: Oop, first: u32, count: u32, kind: AccessKind) -> Option<Access> {
    let Shape::Array { element: basic_type, .. } = thread.metaspace().klass_of(array).shape else { return None };
    let access = Access::plain(Place::Elements { array, basic_type, first, count }, kind);
    (first + count <= thread.memory().array_length(array)).then_some(access)
}

/// The arguments are those of a `PrintStream`'s write, whose own accesses go unreported. One that is given an array reads it.
pub(super) fn report_printed(thread: Thread, arguments: Arguments) {
    let is_of_array = arguments.method.descriptor.starts_with("([") && thread.reports_accesses();
    let Some(array) = is_of_array.then(|| arguments.nullable(1)).flatten() else { return };
    let (first, count) = match arguments.count() {
        2 => (0, thread.memory().array_length(array)),
        _ => (arguments.int(2).max(0) as u32, arguments.int(3).max(0) as u32),
    };
    thread.report_copy(elements(thread, array, first, count, AccessKind::Read).into_iter().collect());
}

fn array_copy(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    if thread.reports_accesses() {
        let count = arguments.int(4).max(0) as u32;
        let end = |slot: usize, kind: AccessKind| {
            Ok(elements(thread, arguments.object(slot)?, arguments.int(slot + 1).max(0) as u32, count, kind))
        };
        thread.report_copy([end(0, AccessKind::Read)?, end(2, AccessKind::Write)?].into_iter().flatten().collect());
    }
    let (metaspace, memory) = (thread.metaspace(), thread.memory());
    let (source, target) = (arguments.object(0)?, arguments.object(2)?);
    let (from, to, length) = (arguments.int(1), arguments.int(3), arguments.int(4));
    let (source_klass, target_klass) = (metaspace.klass_of(source), metaspace.klass_of(target));
    let (element, target_element) =
        (element_of(thread, source_klass, "source")?, element_of(thread, target_klass, "destination")?);
    if element != target_element {
        return Err(store_failure(
            thread,
            &format!("type mismatch: can not copy {}[] into {}[]", array_word(element), array_word(target_element)),
        ));
    }
    for (end, array, start) in [("source", source, from), ("destination", target, to)] {
        let (size, last) = (memory.array_length(array), i64::from(start) + i64::from(length));
        let problem = match () {
            () if start < 0 => format!("{end} index {start} out of bounds for {}[{size}]", array_word(element)),
            () if length < 0 => format!("length {length} is negative"),
            () if last > size.into() => {
                format!("last {end} index {last} out of bounds for {}[{size}]", array_word(element))
            }
            () => continue,
        };
        return Err(thread.throw("java/lang/ArrayIndexOutOfBoundsException", &format!("arraycopy: {problem}")));
    }

    let (from, to, length) =
        (memory.element(source, element, from as u32), memory.element(target, element, to as u32), length as u64);
    thread.spend_on_bytes(length * element.size());
    if element != BasicType::Reference {
        memory.copy(from, to, length * element.size());
        return Ok(0);
    }
    let misfit =
        |index: &u64| memory.oop_at(from + 8 * index).is_some_and(|value| !thread.metaspace().can_store(target, value));
    let first_misfit = if metaspace.is_subtype(source_klass, target_klass) { None } else { (0..length).find(misfit) };
    thread.vm.heap.copy_references(thread.current, from, to, 8 * first_misfit.unwrap_or(length));
    first_misfit.map_or(Ok(0), |_| Err(store_failure(thread, "element type mismatch")))
}

fn element_of(thread: Thread, klass: &Klass, end: &str) -> JavaResult<BasicType> {
    match klass.shape {
        Shape::Array { element, .. } => Ok(element),
        _ => Err(store_failure(thread, &format!("{end} type {} is not an array", klass.java_name()))),
    }
}

fn array_word(element: BasicType) -> &'static str {
    if element == BasicType::Reference { "object array" } else { element.keyword() }
}

fn store_failure(thread: Thread, problem: &str) -> Thrown {
    thread.throw("java/lang/ArrayStoreException", &format!("arraycopy: {problem}"))
}
