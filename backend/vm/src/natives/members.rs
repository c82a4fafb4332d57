//! The `Field`, `Method` and `Constructor` objects of reflection. The `slot` of each is its place in its class.

use hotglass_classfile::reflection::Attributes;
use hotglass_classfile::{FieldAccessFlags, MethodAccessFlags, Signature};

use super::classes::{is_hidden, named_mirrors};
use super::{Arguments, Native, given};
use crate::oops::{Field, Klass, Method, Oop, SITE_TARGET};
use crate::runtime::{Local, Thread};
use crate::threads::JavaResult;

const FIELD: &str = "java/lang/reflect/Field";
const METHOD: &str = "java/lang/reflect/Method";
const CONSTRUCTOR: &str = "java/lang/reflect/Constructor";
const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Class", "getDeclaredFields") => declared_fields,
        ("Class", "getDeclaredMethods") => |thread, arguments| declared_methods(thread, arguments, METHOD),
        ("Class", "getDeclaredConstructors") => |thread, arguments| declared_methods(thread, arguments, CONSTRUCTOR),
        ("Class", "getRecordComponents") => record_components,
        ("Executable", "getParameters") => parameters,
        ("Executable", "getTypeAnnotationBytes") => |thread, arguments| {
            let attributes = method_attributes(thread, method_of(thread, arguments.object(0)?));
            given(thread, attribute(thread, attributes, TYPE_ANNOTATIONS))
        },
        ("Field", "getTypeAnnotationBytes") => |thread, arguments| {
            let attributes = field_attributes(thread, field_of(thread, arguments.object(0)?));
            given(thread, attribute(thread, attributes, TYPE_ANNOTATIONS))
        },
        _ => return None,
    })
}

fn holder_and_slot<'a>(thread: Thread<'a>, member: Oop) -> (&'a Klass, usize) {
    let mirror = thread.get_object(member, "clazz").expect("a member has its class");
    (thread.vm.mirrored_klass(mirror), thread.get(member, "slot") as usize)
}

pub(super) fn field_of(thread: Thread<'_>, field: Oop) -> &Field {
    let (klass, slot) = holder_and_slot(thread, field);
    &klass.fields[slot]
}

/// For a `Method` or a `Constructor`.
pub(super) fn method_of(thread: Thread<'_>, executable: Oop) -> &Method {
    let (klass, slot) = holder_and_slot(thread, executable);
    thread.metaspace().method(klass.methods[slot])
}

/// Whether not even reflection may write it.
pub(super) fn is_trusted_final(thread: Thread, field: &Field) -> bool {
    let klass = thread.metaspace().klass(field.holder);
    field.flags.contains(FieldAccessFlags::FINAL)
        && (field.is_static || is_hidden(klass) || thread.metaspace().extends(klass, "java/lang/Record"))
}

fn field_attributes<'a>(thread: Thread<'a>, field: &Field) -> Option<&'a Attributes> {
    let fields = &thread.metaspace().klass(field.holder).reflection().fields;
    fields.iter().find(|(name, _)| *name == field.name).map(|(_, attributes)| attributes)
}

fn method_attributes<'a>(thread: Thread<'a>, method: &Method) -> Option<&'a Attributes> {
    let klass = thread.metaspace().klass(method.holder);
    klass.reflection().methods.get(slot_of(klass, method))
}

fn slot_of(klass: &Klass, method: &Method) -> usize {
    (method.id.0 - klass.methods[0].0) as usize
}

fn attribute(thread: Thread, attributes: Option<&Attributes>, name: &str) -> JavaResult<Local> {
    thread.local_bytes(attributes.and_then(|attributes| attributes.get(name)))
}

fn generic_signature(thread: Thread, klass: &Klass, attributes: Option<&Attributes>) -> JavaResult<Local> {
    thread.optional_string(attributes.and_then(|it| klass.reflection().named_by(it, "Signature")).as_deref())
}

pub(super) fn type_mirror<'a>(thread: Thread<'a>, klass: &'a Klass, descriptor: &str) -> JavaResult<Local> {
    thread.local_mirror(thread.load_type(klass, descriptor)?)
}

/// The mirror of the result's type, and an array of those of the parameters'.
pub(super) fn signature_mirrors<'a>(thread: Thread<'a>, klass: &'a Klass, descriptor: &str) -> JavaResult<[Local; 2]> {
    let signature =
        Signature::parse(descriptor).ok_or_else(|| thread.throw("java/lang/ClassFormatError", descriptor))?;
    let parameters = thread
        .local_array("java/lang/Class", signature.parameters, |parameter| type_mirror(thread, klass, parameter))?;
    Ok([type_mirror(thread, klass, signature.result.unwrap_or("V"))?, parameters])
}

/// In the order of the class file, and without those that the VM has added.
fn declared_fields(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let klass = arguments.klass(0)?;
    let in_file = |field: &Field| klass.reflection().fields.iter().position(|(name, _)| *name == field.name);
    let is_wanted = |field: &Field| {
        (klass.file.is_none() || in_file(field).is_some())
            && (!arguments.flag(1) || field.flags.contains(FieldAccessFlags::PUBLIC))
    };
    let mut fields: Vec<(i32, &Field)> = (0..).zip(&klass.fields).filter(|(_, field)| is_wanted(field)).collect();
    fields.sort_by_cached_key(|(_, field)| in_file(field));
    let reflect = |(slot, field): (i32, &Field)| {
        let attributes = field_attributes(thread, field);
        thread.local_object(
            FIELD,
            &[
                ("clazz", arguments.local(0)),
                ("slot", Local::int(slot)),
                ("name", thread.local_name(&field.name)?),
                ("type", type_mirror(thread, klass, &field.descriptor)?),
                ("modifiers", Local::Bits(field.flags.bits().into())),
                ("trustedFinal", Local::Bits(is_trusted_final(thread, field).into())),
                ("signature", generic_signature(thread, klass, attributes)?),
                ("annotations", attribute(thread, attributes, ANNOTATIONS)?),
            ],
        )
    };
    given(thread, thread.local_array(FIELD, fields, reflect))
}

fn declared_methods(thread: Thread, arguments: Arguments, class: &str) -> JavaResult<u64> {
    let klass = arguments.klass(0)?;
    let is_wanted = |method: &&Method| {
        let is_declared =
            if klass.file.is_some() { method_attributes(thread, method).is_some() } else { method.name != SITE_TARGET };
        is_declared
            && method.name != "<clinit>"
            && (method.name == "<init>") == (class == CONSTRUCTOR)
            && (!arguments.flag(1) || method.declared_flags.contains(MethodAccessFlags::PUBLIC))
    };
    given(
        thread,
        thread.local_array(class, thread.metaspace().methods_of(klass).filter(is_wanted), |method| {
            reflect_method(thread, method)
        }),
    )
}

fn reflect_method<'a>(thread: Thread<'a>, method: &'a Method) -> JavaResult<Local> {
    let (klass, attributes) = (thread.metaspace().klass(method.holder), method_attributes(thread, method));
    let [result, parameters] = signature_mirrors(thread, klass, &method.descriptor)?;
    let exceptions = attributes.and_then(|it| klass.reflection().classes_in(it, "Exceptions")).unwrap_or_default();
    thread.local_object(
        if method.name == "<init>" { CONSTRUCTOR } else { METHOD },
        &[
            ("clazz", thread.local_mirror(klass)?),
            ("slot", Local::int(slot_of(klass, method) as i32)),
            ("name", thread.local_name(&method.name)?),
            ("returnType", result),
            ("parameterTypes", parameters),
            ("exceptionTypes", named_mirrors(thread, klass, exceptions)?),
            ("modifiers", Local::Bits(method.declared_flags.bits().into())),
            ("signature", generic_signature(thread, klass, attributes)?),
            ("annotations", attribute(thread, attributes, ANNOTATIONS)?),
            ("parameterAnnotations", attribute(thread, attributes, "RuntimeVisibleParameterAnnotations")?),
            ("annotationDefault", attribute(thread, attributes, "AnnotationDefault")?),
        ],
    )
}

fn parameters(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    const PARAMETER: &str = "java/lang/reflect/Parameter";
    let method = method_of(thread, arguments.object(0)?);
    let reflection = thread.metaspace().klass(method.holder).reflection();
    let Some(parameters) = method_attributes(thread, method).and_then(|it| reflection.parameters(it)) else {
        return Ok(0);
    };
    let reflect = |(index, (name, flags)): (i32, (Option<String>, u16))| {
        thread.local_object(
            PARAMETER,
            &[
                ("name", thread.optional_string(name.as_deref())?),
                ("modifiers", Local::Bits(flags.into())),
                ("executable", arguments.local(0)),
                ("index", Local::int(index)),
            ],
        )
    };
    given(thread, thread.local_array(PARAMETER, (0..).zip(parameters), reflect))
}

fn record_components(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    const COMPONENT: &str = "java/lang/reflect/RecordComponent";
    let klass = arguments.klass(0)?;
    let Some(components) = klass.reflection().record_components() else { return Ok(0) };
    let components = thread.local_array(COMPONENT, components, |component| {
        let accessor =
            thread.metaspace().declared_method(klass, &component.name, &format!("(){}", component.descriptor));
        let attributes = Some(&component.attributes);
        thread.local_object(
            COMPONENT,
            &[
                ("clazz", arguments.local(0)),
                ("name", thread.local_name(&component.name)?),
                ("type", type_mirror(thread, klass, &component.descriptor)?),
                ("accessor", accessor.map_or(Ok(Local::NULL), |accessor| reflect_method(thread, accessor))?),
                ("signature", generic_signature(thread, klass, attributes)?),
                ("annotations", attribute(thread, attributes, ANNOTATIONS)?),
                ("typeAnnotations", attribute(thread, attributes, TYPE_ANNOTATIONS)?),
            ],
        )
    });
    given(thread, components)
}
