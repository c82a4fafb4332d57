//! The calls that go through the library's method handles: their primitives, and the linking of sites and constants.

use hotglass_classfile::{BasicType, CallSite, Constant, Member, ReferenceKind, Symbol};

use super::boxing::{boxed, unboxed};
use super::classes::named_mirror;
use super::member_names::{INVOKE_VIRTUAL, PUT_STATIC, target_of};
use super::members::{signature_mirrors, type_mirror};
use super::{Arguments, Call, Forwarder, Native};
use crate::interpreter::InterpreterRuntime;
use crate::memory::Address;
use crate::oops::{Klass, Method, Oop, Recipe};
use crate::runtime::{Local, Thread};
use crate::threads::JavaResult;

/// In the tables, this stands for each class that the VM has written for a site or a primitive.
pub(super) const MADE_BY_VM: &str = "";
const NATIVES: &str = "java/lang/invoke/MethodHandleNatives";

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        (MADE_BY_VM, "loadConstant") => load_constant,
        // Only reflection comes to these.
        ("MethodHandle" | "VarHandle", _) => |thread, arguments| {
            let message = format!("MethodHandle.{} cannot be invoked reflectively", arguments.method.name);
            Err(thread.throw("java/lang/UnsupportedOperationException", &message))
        },
        _ => return None,
    })
}

pub(super) fn find_forwarder(class: &str, name: &str) -> Option<Forwarder> {
    Some(Forwarder::beginning_with(match (class, name) {
        (MADE_BY_VM, "callLinked") => call_linked,
        (MADE_BY_VM, "invokeBasic") => |thread, arguments| {
            let form = thread.non_null(arguments.get(0, "form")?)?;
            call_target(thread, target(thread, thread.get(form, "vmentry"))?, || arguments.slots())
        },
        (MADE_BY_VM, "linkToStatic") => |thread, arguments| link_to(thread, arguments, Ok),
        (MADE_BY_VM, "linkToSpecial") => {
            |thread, arguments| link_to(thread, arguments, |method| arguments.object(0).and(Ok(method)))
        }
        (MADE_BY_VM, "linkToVirtual" | "linkToInterface") => {
            |thread, arguments| link_to(thread, arguments, |method| thread.select(arguments.object(0)?, method))
        }
        _ => return None,
    }))
}

fn target(thread: Thread<'_>, member_name: u64) -> JavaResult<&Method> {
    target_of(thread, thread.non_null(member_name)?)
        .ok_or_else(|| thread.throw("java/lang/InternalError", "a MemberName is not resolved"))
}

fn call_target<'a>(thread: Thread<'a>, method: &'a Method, slots: impl FnOnce() -> Vec<u64>) -> JavaResult<Call<'a>> {
    if method.is_static() {
        thread.initialize(thread.metaspace().klass(method.holder))?;
    }
    let mut call = Call::to(thread, method, slots)?;
    call.slots.truncate(method.argument_slots.into());
    Ok(call)
}

/// The last argument names the method, and the others are for it.
fn link_to<'a>(
    thread: Thread<'a>,
    arguments: Arguments<'a>,
    select: impl FnOnce(&'a Method) -> JavaResult<&'a Method>,
) -> JavaResult<Call<'a>> {
    call_target(thread, select(target(thread, arguments.last())?)?, || arguments.slots())
}

/// A site, as its class has it.
struct Site<'a> {
    caller: &'a Klass,
    symbol: &'a Symbol,
    /// These two hold the `MemberName` to call, and its last argument. For a constant, that is the value.
    target: Address,
    appendix: Address,
}

impl<'a> Site<'a> {
    fn of(thread: Thread<'a>, method: &Method) -> Self {
        let (metaspace, klass) = (thread.metaspace(), thread.metaspace().klass(method.holder));
        let Recipe::CallSite(caller, symbol) = klass.recipe else { unreachable!("the method stands for a site") };
        let (caller, [target, appendix]) =
            (metaspace.method(caller), [0, 1].map(|index| Address(klass.fields[index].offset)));
        Self { caller: metaspace.klass(caller.holder), symbol: &caller.code.symbols[symbol as usize], target, appendix }
    }

    /// If two threads have linked it, the first stands.
    fn settle(&self, thread: Thread, target: u64, appendix: u64) {
        if thread.memory().oop_at(self.target).is_none() {
            thread.memory().write(self.target, target);
            thread.memory().write(self.appendix, appendix);
        }
    }
}

fn call_linked<'a>(thread: Thread<'a>, arguments: Arguments<'a>) -> JavaResult<Call<'a>> {
    let (site, memory) = (Site::of(thread, arguments.method), thread.memory());
    if memory.oop_at(site.target).is_none() {
        link_site(thread, arguments.method)?;
    }
    call_target(thread, target(thread, memory.read(site.target))?, || {
        let mut slots = arguments.slots();
        slots.push(memory.read(site.appendix));
        slots
    })
}

/// `method` is the one that stands for an `invokedynamic`, or for a call of a signature-polymorphic method.
pub fn link_site<'a>(thread: Thread<'a>, method: &Method) -> JavaResult<()> {
    let site = Site::of(thread, method);
    let linker = Linker { thread, caller: site.caller };
    thread.as_library_work(|| {
        let appendix = thread.local_array("java/lang/Object", [Local::NULL], Ok)?;
        let target = match site.symbol {
            Symbol::CallSite(call) => {
                linker.bootstrap("linkCallSite", call, linker.method_type(&call.descriptor)?, &[appendix])?
            }
            Symbol::Method(member) => linker.link_member("linkMethod", INVOKE_VIRTUAL, member, &[appendix])?,
            _ => unreachable!("the symbol is called"),
        };
        let appendix = thread.vm.elements(thread.oop(appendix)).flatten().next();
        site.settle(thread, thread.bits(target), appendix.map_or(0, Oop::bits));
        Ok(())
    })
}

fn load_constant(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let site = Site::of(thread, arguments.method);
    let Symbol::Computed(constant, descriptor) = site.symbol else { unreachable!("the symbol is a constant") };
    if thread.memory().oop_at(site.target).is_none() {
        let value = thread.as_library_work(|| Linker { thread, caller: site.caller }.constant(constant))?;
        // The value may be null, so any object marks it as known.
        site.settle(thread, thread.mirror(site.caller)?.bits(), thread.bits(value));
    }
    let value = thread.memory().oop_at(site.appendix);
    match BasicType::of(descriptor.trim_start_matches("()")) {
        BasicType::Reference => Ok(value.map_or(0, Oop::bits)),
        primitive => {
            Ok(unboxed(thread, value, thread.linked(thread.metaspace().primitive(Some(primitive)))).unwrap_or(0))
        }
    }
}

/// Makes the library's objects for the constants of one class.
#[derive(Clone, Copy)]
struct Linker<'a> {
    thread: Thread<'a>,
    caller: &'a Klass,
}

impl<'a> Linker<'a> {
    fn upcall_named(self, name: &str) -> JavaResult<&'a Method> {
        let (metaspace, klass) = (self.thread.metaspace(), self.thread.metaspace().library_klass(NATIVES));
        let method = metaspace.methods_of(klass).find(|method| method.name == name);
        method.ok_or_else(|| self.thread.throw("java/lang/ClassFormatError", "this JDK has no dynamic constants"))
    }

    fn method_type(self, descriptor: &str) -> JavaResult<Local> {
        let mirrors = signature_mirrors(self.thread, self.caller, descriptor)?;
        self.thread.call_with(self.upcall_named("findMethodHandleType")?, &mirrors)
    }

    fn link_member(self, upcall: &str, kind: u64, member: &Member, more: &[Local]) -> JavaResult<Local> {
        let Self { thread, caller } = self;
        let member_type = if kind <= PUT_STATIC {
            type_mirror(thread, caller, &member.descriptor)
        } else {
            self.method_type(&member.descriptor)
        }?;
        let holder = named_mirror(thread, caller, &member.class)?;
        let arguments =
            [thread.local_mirror(caller)?, Local::Bits(kind), holder, thread.local_name(&member.name)?, member_type];
        thread.call_with(self.upcall_named(upcall)?, &[&arguments, more].concat())
    }

    fn method_handle(self, kind: ReferenceKind, member: &Member) -> JavaResult<Local> {
        // The kinds are numbered from 1.
        self.link_member("linkMethodHandleConstant", kind as u64 + 1, member, &[])
    }

    fn bootstrap(self, upcall: &str, site: &CallSite, site_type: Local, more: &[Local]) -> JavaResult<Local> {
        let (thread, upcall) = (self.thread, self.upcall_named(upcall)?);
        let handle = self.method_handle(site.bootstrap_kind, &site.bootstrap)?;
        let constants = match site.arguments.as_slice() {
            [] => Local::NULL,
            constants => thread.local_array("java/lang/Object", constants, |constant| self.constant(constant))?,
        };
        let mut arguments =
            [&[thread.local_mirror(self.caller)?, handle, thread.local_name(&site.name)?, site_type, constants], more]
                .concat();
        // From JDK 11 to 17 it also takes an index into the constant pool, which it does not use.
        if upcall.arguments.len() > arguments.len() {
            arguments.insert(1, Local::int(0));
        }
        thread.call_with(upcall, &arguments)
    }

    fn constant(self, constant: &Constant) -> JavaResult<Local> {
        let (Self { thread, caller }, metaspace) = (self, self.thread.metaspace());
        match constant {
            &Constant::Number(kind, bits) => boxed(thread, kind.into(), bits),
            Constant::String(text) => Ok(thread.keep(thread.intern(text)?)),
            Constant::Class(name) => named_mirror(thread, caller, name),
            Constant::MethodType(descriptor) => self.method_type(descriptor),
            Constant::MethodHandle(kind, member) => self.method_handle(*kind, member),
            Constant::Dynamic(index, site) => {
                if metaspace.constant_root(caller.id, *index).is_none() {
                    let value = self.bootstrap(
                        "linkDynamicConstant",
                        site,
                        type_mirror(thread, caller, &site.descriptor)?,
                        &[],
                    )?;
                    metaspace.add_constant(caller.id, *index, thread.new_root(Oop::from_bits(thread.bits(value))));
                }
                Ok(thread
                    .keep(metaspace.constant_root(caller.id, *index).and_then(|root| thread.memory().oop_at(root))))
            }
        }
    }
}
