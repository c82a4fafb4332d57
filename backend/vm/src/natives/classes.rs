//! Natives that describe classes.

use hotglass_classfile::BasicType;
use hotglass_classfile::reflection::{InnerClass, PoolEntry};

use super::{Arguments, Native, given, interned};
use crate::interpreter::InterpreterRuntime;
use crate::oops::{Klass, KlassId, KlassOrigin, Method, Oop, Recipe, Shape};
use crate::runtime::{Local, Thread};
use crate::threads::JavaResult;

const CLASS: &str = "java/lang/Class";

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Object", "getClass") => {
            |thread, arguments| mirror(thread, Some(thread.memory().klass_id(arguments.object(0)?)))
        }
        ("Class", "getName") => |thread, arguments| interned(thread, &arguments.klass(0)?.java_name()),
        ("Class", "initClassName") => |thread, arguments| {
            let name = interned(thread, &arguments.klass(0)?.java_name())?;
            arguments.set(0, "name", name).and(Ok(name))
        },
        ("Class", "isInstance") => |thread, arguments| {
            let klass = arguments.klass(0)?;
            Ok(arguments.nullable(1).is_some_and(|object| thread.metaspace().is_instance(object, klass)).into())
        },
        ("Class", "isAssignableFrom") => {
            |thread, arguments| Ok(thread.metaspace().is_subtype(arguments.klass(1)?, arguments.klass(0)?).into())
        }
        ("Class", "isArray") => |_, arguments| Ok(matches!(arguments.klass(0)?.shape, Shape::Array { .. }).into()),
        ("Class", "isPrimitive") => |_, arguments| Ok(arguments.klass(0)?.is_primitive().into()),
        ("Class", "isInterface") => |_, arguments| Ok(arguments.klass(0)?.is_interface().into()),
        ("Class", "isHidden") => |_, arguments| Ok(is_hidden(arguments.klass(0)?).into()),
        ("Class", "isRecord") => {
            |_, arguments| Ok(arguments.klass(0)?.reflection().class.get("Record").is_some().into())
        }
        ("Class", "getSuperclass") => |thread, arguments| {
            let klass = arguments.klass(0)?;
            mirror(thread, klass.superclass.filter(|_| !klass.is_interface()))
        },
        ("Class", "getInterfaces") => |thread, arguments| {
            given(
                thread,
                mirrors(thread, arguments.klass(0)?.direct_interfaces.iter().map(|&id| thread.metaspace().klass(id))),
            )
        },
        ("Class", "getComponentType") => |thread, arguments| match arguments.klass(0)?.shape {
            Shape::Array { component, .. } => mirror(thread, Some(component)),
            _ => Ok(0),
        },
        ("Class", "getModifiers") => |thread, arguments| Ok(thread.modifiers(arguments.klass(0)?).into()),
        ("Class", "getClassAccessFlagsRaw") | ("Reflection", "getClassAccessFlags") => |thread, arguments| {
            let klass = arguments.klass(0)?;
            Ok(if klass.shape == Shape::Instance { klass.flags.bits() } else { thread.modifiers(klass) }.into())
        },
        ("Class", "getClassFileVersion") => |thread, arguments| {
            let file = thread.metaspace().innermost(arguments.klass(0)?).file.as_ref();
            let file = file.or(thread.metaspace().library_klass(CLASS).file.as_ref());
            Ok(file.map_or(0, |file| file[4..8].iter().fold(0, |version, &byte| version << 8 | u64::from(byte))))
        },
        ("Class", "desiredAssertionStatus") => |thread, arguments| {
            Ok((thread.vm.flags.assertions && arguments.klass(0)?.origin == KlassOrigin::Program).into())
        },
        ("Class", "getPrimitiveClass") => |thread, arguments| {
            let primitive = BasicType::from_keyword(&arguments.text(0)?);
            mirror(thread, Some(thread.linked(thread.metaspace().primitive(primitive)).id))
        },
        ("Class", "getSigners") => |_, arguments| arguments.get(0, "signers"),
        ("Class", "setSigners") => |_, arguments| arguments.set(0, "signers", arguments.bits(1)),
        ("Class" | "AccessController", "getProtectionDomain") => |_, arguments| arguments.get(0, "protectionDomain"),
        ("Class", "getGenericSignature") => |thread, arguments| {
            let reflection = arguments.klass(0)?.reflection();
            given(thread, thread.optional_string(reflection.named_by(&reflection.class, "Signature").as_deref()))
        },
        ("Class", "getRawAnnotations") => |_, arguments| attribute(arguments, "RuntimeVisibleAnnotations"),
        ("Class", "getRawTypeAnnotations") => |_, arguments| attribute(arguments, "RuntimeVisibleTypeAnnotations"),
        ("Class", "getSimpleBinaryName") => |thread, arguments| {
            given(
                thread,
                thread.optional_string(own_entry(arguments.klass(0)?).and_then(|entry| entry.simple_name).as_deref()),
            )
        },
        ("Class", "getDeclaringClass") => |thread, arguments| {
            let klass = arguments.klass(0)?;
            own_entry(klass)
                .and_then(|entry| entry.outer)
                .map_or(Ok(0), |outer| given(thread, named_mirror(thread, klass, &outer)))
        },
        ("Class", "getDeclaredClasses") => |thread, arguments| {
            let klass = arguments.klass(0)?;
            let members = klass
                .reflection()
                .inner_classes()
                .into_iter()
                .filter(|inner| inner.outer.as_ref() == Some(&klass.name));
            given(thread, named_mirrors(thread, klass, members.map(|inner| inner.name)))
        },
        ("Class", "getEnclosingMethod") => enclosing_method,
        ("Class", "getNestHost") => |thread, arguments| mirror(thread, Some(nest_host(thread, arguments.klass(0)?).id)),
        ("Class", "getNestMembers") => |thread, arguments| {
            let host = nest_host(thread, arguments.klass(0)?);
            let members = host.reflection().classes_in(&host.reflection().class, "NestMembers").unwrap_or_default();
            given(
                thread,
                mirrors(
                    thread,
                    [host].into_iter().chain(members.iter().filter_map(|name| try_loading(thread, host, name))),
                ),
            )
        },
        ("Class", "getPermittedSubclasses") => |thread, arguments| {
            let klass = arguments.klass(0)?;
            let Some(names) = klass.reflection().classes_in(&klass.reflection().class, "PermittedSubclasses") else {
                return Ok(0);
            };
            given(thread, mirrors(thread, names.iter().filter_map(|name| try_loading(thread, klass, name))))
        },
        ("Reflection", "areNestMates") => {
            |thread, arguments| Ok(thread.metaspace().are_nestmates(arguments.klass(0)?, arguments.klass(1)?).into())
        }
        ("Reflection", "getCallerClass") => |thread, arguments| {
            // JDK 8 has a second one, which takes a depth.
            let caller = if arguments.count() == 0 {
                caller_of_asker(thread, 2)
            } else {
                callers(thread).nth(arguments.int(0) as usize)
            };
            mirror(thread, caller.map(|method| method.holder))
        },
        ("SecurityManager", "getClassContext") => |thread, _| {
            let methods = callers(thread).filter(|method| !method.is_native());
            given(thread, mirrors(thread, methods.map(|method| thread.metaspace().klass(method.holder))))
        },
        ("ObjectStreamClass", "hasStaticInitializer") => |thread, arguments| {
            Ok(thread.metaspace().declared_method(arguments.klass(0)?, "<clinit>", "()V").is_some().into())
        },
        ("Class", "getConstantPool") => |thread, arguments| {
            let package = if thread.vm.jdk_release() == Some(8) { "sun" } else { "jdk/internal" };
            given(
                thread,
                thread.local_object(
                    &format!("{package}/reflect/ConstantPool"),
                    &[("constantPoolOop", arguments.local(0))],
                ),
            )
        },
        ("ConstantPool", "getSize") => |_, arguments| Ok(arguments.klass(1)?.reflection().pool().len() as u64),
        (
            "ConstantPool",
            "getIntAt" | "getLongAt" | "getFloatAt" | "getDoubleAt" | "getUTF8At" | "getStringAt" | "getClassAt",
        ) => pool_entry,
        _ => return None,
    })
}

pub(super) fn mirror(thread: Thread, klass: Option<KlassId>) -> JavaResult<u64> {
    klass.map_or(Ok(0), |id| thread.mirror(thread.metaspace().klass(id)).map(Oop::bits))
}

pub(super) fn mirrors<'a>(thread: Thread, klasses: impl IntoIterator<Item = &'a Klass>) -> JavaResult<Local> {
    thread.local_array(CLASS, klasses, |klass| thread.local_mirror(klass))
}

/// What `name` means in `klass`.
pub(super) fn named_mirror<'a>(thread: Thread<'a>, klass: &'a Klass, name: &str) -> JavaResult<Local> {
    thread.local_mirror(thread.link(|| thread.metaspace().load_for(klass, name))?)
}

pub(super) fn named_mirrors<'a>(
    thread: Thread<'a>,
    klass: &'a Klass,
    names: impl IntoIterator<Item = String>,
) -> JavaResult<Local> {
    thread.local_array(CLASS, names, |name| named_mirror(thread, klass, &name))
}

pub(super) fn is_hidden(klass: &Klass) -> bool {
    klass.shape == Shape::Instance && !klass.recipe.is_named()
}

/// The methods on the stack, innermost first, but for those that only pass a call on.
pub(super) fn callers(thread: Thread<'_>) -> impl Iterator<Item = &Method> {
    thread.vm.frames(thread.java_thread).map(|frame| frame.method).filter(move |method| !passes_on(thread, method))
}

/// The innermost `asking` frames count as the method that asks, whatever they are.
pub(super) fn caller_of_asker(thread: Thread<'_>, asking: usize) -> Option<&Method> {
    thread
        .vm
        .frames(thread.java_thread)
        .skip(asking)
        .map(|frame| frame.method)
        .find(|method| !passes_on(thread, method))
}

fn passes_on(thread: Thread, method: &Method) -> bool {
    let (metaspace, klass) = (thread.metaspace(), thread.metaspace().klass(method.holder));
    method.marks.is_lambda_form
        || klass.name == "java/lang/reflect/Method" && method.name == "invoke"
        || ["jdk/internal/reflect/MethodAccessorImpl", "sun/reflect/MethodAccessorImpl"]
            .iter()
            .any(|name| metaspace.extends(klass, name))
}

fn attribute(arguments: Arguments, name: &str) -> JavaResult<u64> {
    given(arguments.thread, arguments.thread.local_bytes(arguments.klass(0)?.reflection().class.get(name)))
}

/// What a nested class says of itself.
fn own_entry(klass: &Klass) -> Option<InnerClass> {
    klass
        .reflection()
        .inner_classes()
        .into_iter()
        .find(|inner| inner.name == klass.name)
        .filter(|_| klass.recipe.is_named())
}

fn try_loading<'a>(thread: Thread<'a>, klass: &'a Klass, name: &str) -> Option<&'a Klass> {
    thread.link(|| thread.metaspace().load_for(klass, name)).map_err(|thrown| thread.take_exception(thrown)).ok()
}

fn nest_host<'a>(thread: Thread<'a>, klass: &'a Klass) -> &'a Klass {
    match &klass.recipe {
        Recipe::Defined(defined) if let Some(host) = defined.host => nest_host(thread, thread.metaspace().klass(host)),
        _ => try_loading(thread, klass, &thread.metaspace().nest_host_name(klass)).unwrap_or(klass),
    }
}

fn enclosing_method(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let klass = arguments.klass(0)?;
    let Some((class, method)) = klass.reflection().enclosing_method().filter(|_| klass.recipe.is_named()) else {
        return Ok(0);
    };
    let (name, descriptor) = method.unzip();
    let parts = [
        named_mirror(thread, klass, &class)?,
        thread.optional_string(name.as_deref())?,
        thread.optional_string(descriptor.as_deref())?,
    ];
    given(thread, thread.local_array("java/lang/Object", parts, Ok))
}

fn pool_entry(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (klass, index) = (arguments.klass(1)?, arguments.int(2) as u16);
    let (reflection, wants_class) = (klass.reflection(), arguments.method.name.starts_with("getClass"));
    match (reflection.pool().get(usize::from(index)), reflection.text(index)) {
        (Some(&PoolEntry::Number(kind, bits)), _) if arguments.method.result == Some(kind) => Ok(bits),
        (Some(PoolEntry::Class(_)), Some(name)) if wants_class => given(thread, named_mirror(thread, klass, &name)),
        _ if !wants_class
            && arguments.method.descriptor.ends_with(';')
            && let Some(units) = reflection.units(index) =>
        {
            thread.new_string(units).map(Oop::bits)
        }
        _ => Err(thread.throw("java/lang/IllegalArgumentException", "Wrong type at constant pool index")),
    }
}
