//! Boots a JDK's library once, as HotSpot's `Threads::create_vm` does, and keeps the state after it as an image.

use std::rc::Rc;
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use hotglass_classfile::{Jdk, dotted, parse_lazily};
use hotglass_trace::event::Stream;
use hotglass_trace::profile::Profile;
use hotglass_trace::record::Record;
use hotglass_trace::settings::{Settings, Tier};
use strum::VariantArray;

use super::{Local, Thread, Vm};
use crate::code::install_stubs;
use crate::heap::permanent::{self, ArchivedObjects};
use crate::interpreter::InterpreterRuntime;
use crate::natives::{ArchivedNatives, PAGE_SIZE};
use crate::oops::{ArchivedMetaspace, ArchivedStrings, LoaderId, Oop};
use crate::recorder::Ending;
use crate::scheduler::{self, NativeStacks};
use crate::threads::{JavaResult, ThreadKind};
use crate::{Application, Host, LaunchError, Library, library};

const SYSTEM: &str = "java/lang/System";
const THREAD_GROUP: &str = "java/lang/ThreadGroup";
const MAX_PRIORITY: i32 = 10;
/// No run has it, so a run's first identity hashes do not repeat the image's.
const BOOT_SEED: u64 = 0xb007_b007_b007_b007;
/// Room for all that the boot allocates, so that it never collects.
const BOOT_HEAP: [&str; 2] = ["-Xmn1g", "-Xmx1280m"];
/// A boot takes a few million ticks.
const MAX_BOOT_TICKS: u64 = 1 << 30;

/// No VM can be made without these.
const FIRST_CLASSES: [&str; 5] =
    ["java/lang/Object", "java/lang/String", "java/lang/Class", "java/lang/Thread", "java/lang/ref/Reference"];
/// The VM makes these when it can least afford to load a class, or without a `new`.
const INITIALIZED_BY_VM: [&str; 14] = [
    "java/lang/OutOfMemoryError",
    "java/lang/StackOverflowError",
    "java/lang/NullPointerException",
    "java/lang/ClassCastException",
    "java/lang/ArrayStoreException",
    "java/lang/ArithmeticException",
    "java/lang/ArrayIndexOutOfBoundsException",
    "java/lang/IllegalMonitorStateException",
    "java/lang/IllegalArgumentException",
    "java/lang/InterruptedException",
    "java/lang/StackTraceElement",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/MemberName",
    "java/lang/invoke/MethodHandleNatives",
];

#[derive(BorshSerialize, BorshDeserialize)]
pub struct BootImage {
    pub classes: ArchivedMetaspace,
    pub strings: ArchivedStrings,
    pub objects: ArchivedObjects,
    pub natives: ArchivedNatives,
}

/// Keeps what the library prints, which says why a boot failed.
struct BootHost<'a> {
    vm: &'a Vm,
    printed: Vec<u8>,
}

pub fn boot_jdk(jdk: &Arc<Jdk>, wanted: &Settings) -> Result<Vec<u8>, LaunchError> {
    // The latest with the layout: it biases no header, and the image is the same whichever profile has asked for it.
    let profile = Profile::VARIANTS
        .iter()
        .copied()
        .rfind(|it| it.mark_layout() == wanted.profile.mark_layout())
        .unwrap_or(wanted.profile);
    let properties = library::properties(wanted).filter(|(name, _)| library::is_boot_property(name));
    let flags = properties.map(|(name, value)| format!("-D{name}={value}")).chain(BOOT_HEAP.map(str::to_owned));
    let settings = Settings {
        profile,
        seed: BOOT_SEED,
        tier: Some(Tier::Interpreter),
        flags: flags.collect(),
        ..Settings::default()
    };
    let failure = |reason: String| LaunchError::Boot { home: jdk.home.clone(), reason };
    let application = Application { library: Library::unbooted(jdk.clone()), ..Application::default() };
    let is_unreadable =
        |class: &&&str| jdk.class_file("java.base", class).is_none_or(|file| parse_lazily(file).is_err());
    if let Some(class) = FIRST_CLASSES.iter().find(is_unreadable) {
        return Err(failure(format!("it has no usable {}", dotted(class))));
    }
    let vm = Rc::new(Vm::new(&application, &settings, None)?);

    let (scheduler, version) = (vm.scheduler(), Rc::new(std::cell::RefCell::new(None)));
    let main = scheduler.create_thread("main".to_owned(), ThreadKind::User).expect("there is room for a thread");
    let result = version.clone();
    scheduler.spawn(main, main.id, move |current| {
        let thread = Thread::of(current);
        match thread.scope(|| thread.boot_library()) {
            Ok(version) => _ = result.replace(Some(version)),
            Err(thrown) => thread.reject(&thread.describe_with_trace(thread.take_exception(thrown))),
        }
    });
    let mut host = BootHost { vm: &vm, printed: Vec::new() };
    scheduler::run(vm.clone(), &mut host, &mut NativeStacks::default());
    let Some(version) = version.take().filter(|_| vm.heap.collections() == 0) else {
        let reason = match (vm.journal.ending.take(), vm.journal.findings.take().pop()) {
            (Some(Ending::Rejected(reason) | Ending::Stopped(reason)), _) => reason,
            (_, Some(finding)) => finding.message,
            _ => "it ended too soon".to_owned(),
        };
        return Err(failure(format!("{reason}\n{}", String::from_utf8_lossy(&host.printed)).trim_end().to_owned()));
    };
    let image = borsh::to_vec(&vm.archive()).expect("a vector takes any bytes");
    Ok(Library::image_file(jdk, wanted, &version, &image))
}

impl Vm {
    fn archive(&self) -> BootImage {
        let metaspace = &self.metaspace;
        let mirrors = metaspace.klass_ids().map(|id| id.mirror_slot());
        let roots = metaspace.reference_slots.borrow().clone().into_iter().chain(mirrors).chain(self.interned.slots());
        let objects = permanent::archive(self, roots);
        let strings = self.interned.archive(|slot| self.memory.address_at(slot));
        BootImage { classes: metaspace.archive(), strings, objects, natives: self.natives.archive(&self.memory) }
    }

    /// Whether this VM is making a boot image.
    pub fn is_booting(&self) -> bool {
        self.jdk_release().is_some() && self.metaspace.library.image.is_empty()
    }
}

impl Thread<'_> {
    /// Gives the library's version.
    fn boot_library(self) -> JavaResult<String> {
        install_stubs(self.memory()).for_each(drop);
        let has_modules = self.vm.jdk_release() > Some(8);
        ["java/lang/String", SYSTEM, "java/lang/Class"]
            .into_iter()
            .try_for_each(|class| self.initialize_if_present(class))?;
        let system_group = self.construct(THREAD_GROUP, "()V", &[])?;
        let (name, priority) = (self.local_string("main")?, Local::int(MAX_PRIORITY));
        let (arguments, descriptor) = match self.vm.jdk_release() {
            Some(..=21) => {
                (vec![Local::NULL, system_group, name], "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
            }
            _ => (vec![system_group, name, priority, Local::int(0)], "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V"),
        };
        let group = self.new_root(Some(self.oop(self.construct(THREAD_GROUP, descriptor, &arguments)?)));
        self.vm.natives.roots.edit().main_group = group;
        self.attach("main")?;
        let main_thread = self.new_root(Some(self.object()));
        self.vm.natives.roots.edit().main_thread = main_thread;

        self.initialize_if_present("java/lang/Module")?;
        self.set_unsafe_constants()?;
        ["java/lang/reflect/Method", "java/lang/ref/Finalizer"]
            .into_iter()
            .try_for_each(|class| self.initialize_if_present(class))?;
        self.upcall(SYSTEM, if has_modules { "initPhase1" } else { "initializeSystemClass" }, "()V", &[])?;
        INITIALIZED_BY_VM.into_iter().try_for_each(|class| self.initialize_if_present(class))?;
        if has_modules {
            if self.bits(self.upcall(SYSTEM, "initPhase2", "(ZZ)I", &[Local::int(1), Local::int(1)])?) as u32 != 0 {
                self.reject(&"its modules could not be defined");
            }
            self.upcall(SYSTEM, "initPhase3", "()V", &[])?;
        }
        let loader = self.upcall("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;", &[])?;
        let loaders = std::iter::successors(Some(self.oop(loader)), |&loader| self.get_object(loader, "parent"));
        loaders.for_each(|loader| _ = self.loader_id(Some(loader)));

        let error = self.take_exception(self.throw("java/lang/OutOfMemoryError", "Java heap space"));
        let streams = ["out", "err"].map(|name| self.new_root(self.get_static(SYSTEM, name)));
        let out_of_memory_error = self.new_root(Some(error));
        let mut roots = self.vm.natives.roots.edit();
        (roots.out_of_memory_error, roots.standard_streams) = (out_of_memory_error, streams.into());
        drop(roots);
        let version = self.upcall("hotglass/WarmUp", "run", "()Ljava/lang/String;", &[])?;
        self.link_handle_sites_in_advance()?;
        Ok(self.vm.string_text(self.oop(version)))
    }

    fn initialize_if_present(self, class: &str) -> JavaResult<()> {
        self.metaspace().load_by(LoaderId::BOOT, class).map_or(Ok(()), |klass| self.initialize(klass))
    }

    fn set_unsafe_constants(self) -> JavaResult<()> {
        const CONSTANTS: &str = "jdk/internal/misc/UnsafeConstants";
        self.initialize_if_present(CONSTANTS)?;
        if self.metaspace().loaded(CONSTANTS).is_some() {
            let values = [("ADDRESS_SIZE0", 8), ("PAGE_SIZE", PAGE_SIZE), ("UNALIGNED_ACCESS", 1)];
            values.into_iter().for_each(|(name, value)| self.set_static(CONSTANTS, name, value));
        }
        Ok(())
    }

    /// A search would otherwise link the `VarHandle` calls of `java.util.concurrent` anew in every schedule.
    fn link_handle_sites_in_advance(self) -> JavaResult<()> {
        let metaspace = self.metaspace();
        let concurrent: Vec<_> = metaspace
            .later_klasses()
            .filter(|it| it.name.starts_with("java/util/concurrent/") && it.recipe.is_named())
            .collect();
        for (method, symbol) in concurrent.into_iter().flat_map(|klass| metaspace.call_sites(klass)) {
            if matches!(method.code.symbols[symbol as usize], hotglass_classfile::Symbol::Method(_)) {
                let site = self.link(|| metaspace.link_call_site(method, symbol))?;
                self.scope(|| crate::natives::link_site(self, site))?;
            }
        }
        Ok(())
    }

    /// For a failure so early that the library cannot print it.
    fn describe_with_trace(self, exception: Oop) -> String {
        let causes =
            std::iter::successors(Some(exception), |&it| self.get_object(it, "cause").filter(|&cause| cause != it));
        let describe = |exception: Oop| {
            let frames = crate::natives::backtrace_of(self, exception).into_iter().take(8);
            let places = frames.map(|(method, _)| format!("\n    at {}", self.metaspace().member(method)));
            self.describe_exception(exception) + &places.collect::<String>()
        };
        causes.take(4).map(describe).collect::<Vec<_>>().join("\n  caused by ")
    }
}

impl Host for BootHost<'_> {
    fn records(&self) -> bool {
        false
    }

    fn record(&mut self, _: Record) {}

    fn output(&mut self, _: Stream, bytes: &[u8]) {
        self.printed.extend(bytes);
    }

    fn poll(&mut self) -> std::ops::ControlFlow<String> {
        match self.vm.scheduler_state.work.get() {
            ..MAX_BOOT_TICKS => std::ops::ControlFlow::Continue(()),
            _ => std::ops::ControlFlow::Break("it does not come to an end".to_owned()),
        }
    }
}
