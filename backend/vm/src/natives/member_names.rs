//! Resolves the `MemberName`s that method handles are built from.

use hotglass_classfile::{ClassAccessFlags, Member};
use hotglass_trace::ids::MethodId;

use super::members::{field_of, is_trusted_final, method_of};
use super::{Arguments, Native, interned, nothing, string};
use crate::oops::{Field, Klass, Method, Oop};
use crate::runtime::{Local, Thread};
use crate::threads::JavaResult;

/// The bits of a `MemberName`'s flags above its modifiers.
const IS_METHOD: u64 = 0x1_0000;
const IS_CONSTRUCTOR: u64 = 0x2_0000;
const IS_FIELD: u64 = 0x4_0000;
const CALLER_SENSITIVE: u64 = 0x10_0000;
const TRUSTED_FINAL: u64 = 0x20_0000;
const REFERENCE_KIND_SHIFT: u32 = 24;

/// The kinds of reference (JVMS 5.4.3.5).
const GET_FIELD: u64 = 1;
const PUT_FIELD: u64 = 3;
pub(super) const PUT_STATIC: u64 = 4;
pub(super) const INVOKE_VIRTUAL: u64 = 5;
const INVOKE_STATIC: u64 = 6;
const INVOKE_SPECIAL: u64 = 7;
const INVOKE_INTERFACE: u64 = 9;

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    (class == "MethodHandleNatives").then_some(())?;
    Some(match name {
        "init" => initialize_from_reflection,
        "resolve" => resolve,
        "expand" => |thread, arguments| {
            let Some(method) = target_of(thread, arguments.object(0)?) else { return Ok(0) };
            arguments.set(0, "name", interned(thread, &method.name)?)?;
            if arguments.get(0, "type")? == 0 {
                arguments.set(0, "type", string(thread, &method.descriptor)?)
            } else {
                Ok(0)
            }
        },
        "objectFieldOffset" | "staticFieldOffset" => |_, arguments| arguments.get(0, "vmindex"),
        "staticFieldBase" => |_, arguments| arguments.get(0, "clazz"),
        // No compiler takes a call site's target for a constant.
        "setCallSiteTargetNormal" | "setCallSiteTargetVolatile" => |thread, arguments| {
            thread.choice_point();
            arguments.set(0, "target", arguments.bits(1))
        },
        "getConstant" | "getNamedCon" | "getMembers" | "clearCallSiteContext" => nothing,
        _ => return None,
    })
}

/// For a `MemberName` or a `ResolvedMethodName`.
#[inline]
pub(super) fn target_of(thread: Thread<'_>, name: Oop) -> Option<&Method> {
    Some(thread.metaspace().method(MethodId((thread.get(name, "vmtarget") as u32).checked_sub(1)?)))
}

pub(super) fn set_target(thread: Thread, name: Oop, method: &Method) {
    thread.set(name, "vmtarget", u64::from(method.id.0) + 1);
}

pub(super) fn method_flags(method: &Method) -> u64 {
    let kind = if method.name == "<init>" { IS_CONSTRUCTOR } else { IS_METHOD };
    u64::from(method.declared_flags.bits()) | kind | if method.marks.is_caller_sensitive { CALLER_SENSITIVE } else { 0 }
}

/// `named` is the class in which the method was looked for.
pub(super) fn fill_method(
    thread: Thread,
    name: Local,
    method: &Method,
    named: &Klass,
    is_special: bool,
) -> JavaResult<u64> {
    let holder = thread.metaspace().klass(method.holder);
    let is_bound =
        is_special || !method.is_virtual() || method.name == "<init>" || holder.flags.contains(ClassAccessFlags::FINAL);
    let (kind, class) = match () {
        () if !holder.recipe.is_named() && holder.file.is_none() && method.is_native() => {
            (if method.is_static() { INVOKE_STATIC } else { INVOKE_SPECIAL }, named)
        }
        () if method.is_static() => (INVOKE_STATIC, holder),
        () if is_bound => (INVOKE_SPECIAL, holder),
        () if !holder.is_interface() => (INVOKE_VIRTUAL, holder),
        () if named.is_interface() => (INVOKE_INTERFACE, holder),
        () => (INVOKE_VIRTUAL, named),
    };
    let (mirror, name) = (thread.mirror(class)?, thread.oop(name));
    thread.set(name, "clazz", mirror.bits());
    thread.set(name, "flags", method_flags(method) | kind << REFERENCE_KIND_SHIFT);
    set_target(thread, name, method);
    Ok(0)
}

fn fill_field(thread: Thread, name: Local, field: &Field, is_setter: bool) -> JavaResult<u64> {
    let kind = if is_setter { PUT_FIELD } else { GET_FIELD } + u64::from(field.is_static);
    let trust = if thread.vm.jdk_release() >= Some(15) && is_trusted_final(thread, field) { TRUSTED_FINAL } else { 0 };
    let (mirror, name) = (thread.mirror(thread.metaspace().klass(field.holder))?, thread.oop(name));
    thread.set(name, "clazz", mirror.bits());
    thread.set(name, "flags", u64::from(field.flags.bits()) | IS_FIELD | trust | kind << REFERENCE_KIND_SHIFT);
    thread.set(name, "vmindex", field.offset);
    Ok(0)
}

fn initialize_from_reflection(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (metaspace, member) = (thread.metaspace(), arguments.object(1)?);
    if metaspace.klass_of(member).name == "java/lang/reflect/Field" {
        return fill_field(thread, arguments.local(0), field_of(thread, member), false);
    }
    let method = method_of(thread, member);
    // The library deals with these by itself, when it finds the name left empty.
    if metaspace.is_signature_polymorphic(&metaspace.member(method)) {
        return Ok(0);
    }
    fill_method(thread, arguments.local(0), method, metaspace.klass(method.holder), false)
}

/// Of a `Class`, a `MethodType` or a `String`.
fn descriptor_of(thread: Thread, object: Oop) -> String {
    let (vm, id) = (thread.vm, thread.memory().klass_id(object));
    if id == vm.well_known.class {
        return vm.mirrored_klass(object).descriptor();
    } else if id == vm.well_known.string {
        return vm.string_text(object);
    }
    let parameters = thread.get_object(object, "ptypes").into_iter().flat_map(|types| vm.elements(types).flatten());
    let parameters: String = parameters.map(|mirror| descriptor_of(thread, mirror)).collect();
    format!(
        "({parameters}){}",
        thread.get_object(object, "rtype").map(|mirror| descriptor_of(thread, mirror)).unwrap_or_default()
    )
}

/// The library checks access by itself.
fn resolve(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (metaspace, name) = (thread.metaspace(), arguments.object(0)?);
    let [Some(class), Some(text), Some(kind)] = ["clazz", "name", "type"].map(|field| thread.get_object(name, field))
    else {
        return Err(thread.throw("java/lang/IllegalArgumentException", "nothing to resolve"));
    };
    let (klass, flags) = (thread.vm.mirrored_klass(class), thread.get(name, "flags"));
    let member = Member::new(&klass.name, &thread.vm.string_text(text), &descriptor_of(thread, kind));
    let kind = flags >> REFERENCE_KIND_SHIFT & 0xf;
    let error = if flags & IS_FIELD != 0 {
        match metaspace.find_field(klass, &member) {
            Some(field) => {
                return fill_field(thread, arguments.local(0), field, kind >= PUT_FIELD).map(|_| arguments.bits(0));
            }
            None => "NoSuchFieldError",
        }
    } else {
        let found = match metaspace.is_signature_polymorphic(&member) {
            true => metaspace.intrinsic(&member).ok(),
            false => metaspace.find_method(klass, &member.name, &member.descriptor),
        };
        match found {
            Some(method) if method.is_static() != (kind == INVOKE_STATIC) => "IncompatibleClassChangeError",
            Some(method) => {
                return fill_method(thread, arguments.local(0), method, klass, kind == INVOKE_SPECIAL)
                    .map(|_| arguments.bits(0));
            }
            None => "NoSuchMethodError",
        }
    };
    let is_speculative = arguments.count() > 2 && arguments.flag(arguments.count() - 1);
    if is_speculative { Ok(0) } else { Err(thread.throw(&format!("java/lang/{error}"), &member.to_string())) }
}
