//! Calls by reflection, and `doPrivileged` up to JDK 11.

use hotglass_classfile::{BasicType, Signature};

use super::boxing::{boxed, unboxed};
use super::members::method_of;
use super::{Arguments, Call, Forwarder, given};
use crate::oops::{Klass, Method, Oop};
use crate::runtime::{Thread, slots_for};
use crate::threads::{JavaResult, Thrown};

const ILLEGAL_ARGUMENT: &str = "java/lang/IllegalArgumentException";

pub(super) fn find_forwarder(class: &str, name: &str) -> Option<Forwarder> {
    Some(match (class, name) {
        ("NativeMethodAccessorImpl" | "DirectMethodHandleAccessor$NativeAccessor", "invoke0") => Forwarder {
            begin: begin_invoke,
            end: |thread, arguments, result| {
                let bits = result.map_err(|thrown| wrap(thread, thrown))?;
                let signature = Signature::parse(&method_of(thread, arguments.object(0)?).descriptor);
                signature
                    .and_then(|it| it.result)
                    .map_or(Ok(0), |result| given(thread, boxed(thread, BasicType::of(result), bits)))
            },
        },
        ("NativeConstructorAccessorImpl" | "DirectConstructorHandleAccessor$NativeAccessor", "newInstance0") => {
            Forwarder {
                begin: begin_construction,
                end: |thread, arguments, result| {
                    result.map(|_| arguments.bits(0)).map_err(|thrown| wrap(thread, thrown))
                },
            }
        }
        ("AccessController", "doPrivileged") => Forwarder {
            begin: |thread, arguments| {
                let (metaspace, action) = (thread.metaspace(), arguments.object(0)?);
                let run = metaspace.library_method(metaspace.klass_of(action), "run", "()Ljava/lang/Object;");
                Call::to(thread, run, || vec![arguments.bits(0)])
            },
            end: |thread, _, result| match result {
                Err(thrown)
                    if thread.is_pending("java/lang/Exception") && !thread.is_pending("java/lang/RuntimeException") =>
                {
                    let exception = Some(thread.take_exception(thrown));
                    Err(thread.throw_constructed(
                        "java/security/PrivilegedActionException",
                        "(Ljava/lang/Exception;)V",
                        exception,
                    ))
                }
                result => result,
            },
        },
        _ => return None,
    })
}

fn begin_invoke<'a>(thread: Thread<'a>, arguments: Arguments<'a>) -> JavaResult<Call<'a>> {
    let mut method = method_of(thread, arguments.object(0)?);
    let holder = thread.metaspace().klass(method.holder);
    thread.initialize(holder)?;
    if !method.is_static() {
        if !thread.metaspace().is_instance(arguments.object(1)?, holder) {
            return Err(thread.throw(ILLEGAL_ARGUMENT, "object is not an instance of declaring class"));
        }
        method = thread.select(arguments.object(1)?, method)?;
    }
    thread.prepare_call(method)?;
    let receiver = (!method.is_static()).then(|| arguments.bits(1));
    call_with(thread, method, receiver, arguments.object(0)?, arguments.nullable(2))
}

fn begin_construction<'a>(thread: Thread<'a>, arguments: Arguments<'a>) -> JavaResult<Call<'a>> {
    let constructor = method_of(thread, arguments.object(0)?);
    thread.prepare_call(constructor)?;
    let instance = instantiate(thread, thread.metaspace().klass(constructor.holder))?;
    let call = call_with(thread, constructor, Some(instance.bits()), arguments.object(0)?, arguments.nullable(1))?;
    // The frame keeps the instance where it had the `Constructor`.
    thread.memory().write(arguments.address(0), instance.bits());
    Ok(call)
}

/// Only what it throws is a safepoint.
fn call_with<'a>(
    thread: Thread,
    method: &'a Method,
    receiver: Option<u64>,
    executable: Oop,
    values: Option<Oop>,
) -> JavaResult<Call<'a>> {
    let elements = |array: Option<Oop>| -> Vec<Option<Oop>> {
        array.into_iter().flat_map(|array| thread.vm.elements(array)).collect()
    };
    let (types, values) = (elements(thread.get_object(executable, "parameterTypes")), elements(values));
    if types.len() != values.len() {
        return Err(thread.throw(ILLEGAL_ARGUMENT, "wrong number of arguments"));
    }
    let opened =
        values.into_iter().zip(types).map(|(value, mirror)| unboxed(thread, value, thread.vm.mirrored_klass(mirror?)));
    let opened: Vec<u64> =
        opened.collect::<Option<_>>().ok_or_else(|| thread.throw(ILLEGAL_ARGUMENT, "argument type mismatch"))?;
    Ok(Call { method, slots: slots_for(method, receiver.into_iter().chain(opened)) })
}

pub(super) fn instantiate<'a>(thread: Thread<'a>, klass: &'a Klass) -> JavaResult<Oop> {
    if !klass.is_instantiable() || klass.id == thread.vm.well_known.class {
        return Err(thread.throw("java/lang/InstantiationException", &klass.java_name()));
    }
    thread.initialize(klass)?;
    thread.new_instance(klass)
}

fn wrap(thread: Thread, thrown: Thrown) -> Thrown {
    let target = Some(thread.take_exception(thrown));
    thread.throw_constructed("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", target)
}
