//! Natives that find and define classes and modules.

use std::rc::Rc;

use bytes::Bytes;
use hotglass_classfile::dotted;

use super::classes::{callers, mirror};
use super::native_memory::MODULES_IMAGE;
use super::{Arguments, Native, done, given, nothing, string, strings};
use crate::interpreter::InterpreterRuntime;
use crate::oops::{Defined, Klass, LinkError, LoaderId, Module, Oop, Recipe};
use crate::runtime::{Local, Thread};
use crate::threads::JavaResult;

/// The flags of `ClassLoader.defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Class", "forName") => for_name,
        ("ClassLoader", "findBootstrapClass") => {
            |thread, arguments| found_by(thread, LoaderId::BOOT, &arguments.text(arguments.first_parameter())?)
        }
        // The VM finds the classes of a built-in loader by itself, so to that loader they all seem loaded.
        ("ClassLoader", "findLoadedClass") => |thread, arguments| {
            found_by(thread, thread.loader_id(arguments.nullable(0)), &arguments.optional_text(1).unwrap_or_default())
        },
        ("ClassLoader", "defineClass1" | "defineClass2") | ("Proxy", "defineClass") => define_for_loader,
        ("ClassLoader", "defineClass") => |thread, arguments| {
            if arguments.method.is_static() {
                define_for_lookup(thread, arguments)
            } else {
                define_for_loader(thread, arguments)
            }
        },
        ("Unsafe", "defineClass") => |thread, arguments| {
            let defined = Defined { bytes: arguments.bytes(2)?, ..Defined::default() };
            let klass = define(thread, thread.loader_id(arguments.nullable(5)), arguments.optional_text(1), defined)?;
            mirror_with(thread, klass, &[("protectionDomain", arguments.local(6))])
        },
        ("Unsafe", "defineAnonymousClass") => define_anonymous,
        ("ClassLoader", "retrieveDirectives") => assertion_directives,
        ("VM", "latestUserDefinedLoader") => |thread, _| {
            let mut klasses = callers(thread).map(|method| thread.metaspace().klass(method.holder));
            let klass =
                klasses.find(|klass| klass.loader > LoaderId::PLATFORM && !klass.name.contains("/reflect/Generated"));
            Ok(klass.and_then(|klass| thread.loader_object(klass.loader)).map_or(0, Oop::bits))
        },
        ("Module", "defineModule") => define_module,
        ("BootLoader", "setBootLoaderUnnamedModule") => |thread, arguments| {
            let root = thread.new_root(arguments.nullable(0));
            done(thread.vm.natives.roots.edit().boot_unnamed_module.insert(root))
        },
        ("BootLoader", "getSystemPackageLocation") => |thread, arguments| {
            let module = thread.metaspace().module_with(LoaderId::BOOT, &arguments.text(0)?);
            module.map_or(Ok(0), |module| string(thread, &format!("jrt:/{}", module.name)))
        },
        ("Package", "getSystemPackage") => |thread, arguments| {
            let package = arguments.text(0)?;
            if boot_packages(thread).contains(&package.trim_end_matches('/')) {
                string(thread, "/jdk/lib/rt.jar")
            } else {
                Ok(0)
            }
        },
        ("BootLoader", "getSystemPackageNames") => |thread, _| strings(thread, boot_packages(thread)),
        ("Package", "getSystemPackages") => {
            |thread, _| strings(thread, boot_packages(thread).iter().map(|name| format!("{name}/")))
        }
        ("NativeImageBuffer", "getNativeMap") => |thread, arguments| {
            let is_own = arguments.text(0)? == super::file_system::MODULES_FILE;
            let image = thread.vm.natives.mounts.modules_image().filter(|_| is_own);
            image.map_or(Ok(0), |image| given(thread, thread.direct_buffer(MODULES_IMAGE, image.len() as u64)))
        },
        // The library checks what modules read and export by itself, for reflection and method handles.
        ("Module", "addReads" | "addExports" | "addExportsToAll" | "addExportsToAllUnnamed")
        | ("ClassLoader", "resolveClass")
        | ("URLClassPath", "getLookupCacheURLs")
        | ("CDS" | "LambdaProxyClassArchive", _)
        | ("VM", "initializeFromArchive") => nothing,
        _ => return None,
    })
}

/// With slashes. `None` if no class could be called that.
fn internal_name(binary_name: &str) -> Option<String> {
    (!binary_name.contains('/') && !binary_name.is_empty()).then(|| binary_name.replace('.', "/"))
}

fn found_by(thread: Thread, loader: LoaderId, name: &str) -> JavaResult<u64> {
    let Some(name) = internal_name(name).filter(|name| !name.starts_with('[')) else { return Ok(0) };
    mirror(thread, thread.link(|| thread.metaspace().find(loader, &name))?.map(|klass| klass.id))
}

fn for_name(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (binary_name, loader) = (arguments.text(0)?, thread.loader_id(arguments.nullable(2)));
    let not_found = || thread.throw("java/lang/ClassNotFoundException", &binary_name);
    let name = internal_name(&binary_name).ok_or_else(not_found)?;
    let element = name.trim_start_matches('[').strip_prefix('L').and_then(|it| it.strip_suffix(';'));
    let wanted = element.filter(|_| name.starts_with('[')).unwrap_or(&name);
    let klass = loop {
        match thread.metaspace().load_by(loader, &name) {
            Ok(klass) => break klass,
            Err(LinkError::NoClass(missing)) if missing == wanted => return Err(not_found()),
            Err(LinkError::NeedsLoader(_, missing)) if missing == wanted => {
                _ = thread.ask_loader(loader, wanted)?.ok_or_else(not_found)?
            }
            Err(error) => thread.resolve(error)?,
        }
    };
    if arguments.flag(1) {
        thread.initialize(klass)?;
    }
    mirror(thread, Some(klass.id))
}

fn define<'a>(thread: Thread<'a>, loader: LoaderId, name: Option<String>, defined: Defined) -> JavaResult<&'a Klass> {
    let (metaspace, bytes) = (thread.metaspace(), Bytes::copy_from_slice(&defined.bytes));
    thread.spend_on_bytes(bytes.len() as u64);
    let name = name.filter(|_| !defined.is_hidden).map(|name| name.replace('.', "/"));
    let recipe = Recipe::Defined(Rc::new(defined));
    thread
        .link(|| metaspace.define(metaspace.read_definition(loader, recipe.clone(), name.as_deref(), bytes.clone())?))
}

fn mirror_with(thread: Thread, klass: &Klass, fields: &[(&str, Local)]) -> JavaResult<u64> {
    let mirror = thread.mirror(klass)?;
    fields.iter().for_each(|&(name, value)| thread.set(mirror, name, thread.bits(value)));
    Ok(mirror.bits())
}

/// The arguments are the loader, the name, an array or a direct buffer, the offset, the length and perhaps a domain.
fn define_for_loader(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let bytes = match arguments.method.name.as_str() {
        "defineClass2" => {
            thread.read_native(arguments.get(2, "address")? + arguments.int(3) as u64, arguments.int(4) as u64).into()
        }
        _ => arguments.bytes(2)?,
    };
    let klass = define(
        thread,
        thread.loader_id(arguments.nullable(0)),
        arguments.optional_text(1),
        Defined { bytes, ..Defined::default() },
    )?;
    mirror_with(
        thread,
        klass,
        &[("protectionDomain", if arguments.count() > 5 { arguments.local(5) } else { Local::NULL })],
    )
}

fn define_for_lookup(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (lookup, flags) = (arguments.klass(1)?, arguments.int(8));
    let host = (flags & NESTMATE != 0).then_some(lookup.id);
    let defined = Defined { bytes: arguments.bytes(3)?, is_hidden: flags & HIDDEN != 0, host, patches: Vec::new() };
    let klass = define(thread, thread.loader_id(arguments.nullable(0)), arguments.optional_text(2), defined)?;
    mirror_with(thread, klass, &[("protectionDomain", arguments.local(6)), ("classData", arguments.local(9))])?;
    if arguments.flag(7) {
        thread.initialize(klass)?;
    }
    mirror(thread, Some(klass.id))
}

fn define_anonymous(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (host, bytes) = (arguments.klass(1)?, thread.vm.array_bytes(arguments.object(2)?));
    let patches = (0..).zip(arguments.nullable(3).into_iter().flat_map(|objects| thread.vm.elements(objects)));
    let patches = patches.filter_map(|(index, patch)| patch.and(Some(index))).collect();
    let klass = define(thread, host.loader, None, Defined { bytes, is_hidden: true, host: Some(host.id), patches })?;
    mirror_with(thread, klass, &[("classData", arguments.local(3))])
}

fn define_module(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (object, vm) = (arguments.object(0)?, thread.vm);
    let name = thread.get_object(object, "name").map(|name| vm.string_text(name)).unwrap_or_default();
    let packages = vm.elements(arguments.object(4)?).flatten().map(|package| vm.string_text(package).replace('.', "/"));
    let (loader, is_first) = (thread.loader_id(thread.get_object(object, "loader")), name == "java.base");
    let module = Module { name, version: arguments.optional_text(2), root: thread.new_root(Some(object)) };
    thread.metaspace().add_module(loader, module, packages);
    // The mirrors that have been made so far had no module to name.
    for mirror in
        thread.metaspace().klass_ids().filter(|_| is_first).filter_map(|id| thread.memory().oop_at(id.mirror_slot()))
    {
        thread.set(mirror, "module", object.bits());
    }
    Ok(0)
}

/// Those that have a class initialised, with slashes.
fn boot_packages(thread: Thread<'_>) -> Vec<&str> {
    let mut packages: Vec<&str> =
        thread.metaspace().initialized_boot_classes().filter_map(|name| Some(name.rsplit_once('/')?.0)).collect();
    packages.sort_unstable();
    packages.dedup();
    packages
}

fn assertion_directives(thread: Thread, _: Arguments) -> JavaResult<u64> {
    let names = thread.local_array("java/lang/String", [""; 0], |name| thread.local_string(&dotted(name)))?;
    let flags = thread.keep(thread.new_primitive_array(hotglass_classfile::BasicType::Boolean, &[])?);
    let default = ("deflt", Local::Bits(thread.vm.flags.assertions.into()));
    let fields = [("classes", names), ("classEnabled", flags), ("packages", names), ("packageEnabled", flags), default];
    given(thread, thread.local_object("java/lang/AssertionStatusDirectives", &fields))
}
