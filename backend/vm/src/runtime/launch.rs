//! The life of a run, and of each Java thread in it.

use std::rc::Rc;

use hotglass_shared::event::{Stream, ThreadState};
use hotglass_shared::ids::ThreadId;
use hotglass_shared::settings::Settings;
use hotglass_shared::trace::{Finding, FindingKind, Outcome};

use super::thread::ThreadKind;
use super::{Ending, JavaResult, Thread, ThreadControl, Thrown, Vm};
use crate::classfile::{BasicType, Member};
use crate::jit::Aot;
use crate::memory::Address;
use crate::oops::{LinkError, Oop};
use crate::scheduler::NativeStacks;
use crate::{Host, LaunchError, Program, Report, scheduler};

const THREAD: &str = "java/lang/Thread";

pub fn launch(program: &Program, settings: &Settings, host: &mut dyn Host) -> Result<Report, LaunchError> {
    let vm = Rc::new(Vm::new(program, settings, Some(host))?);
    if let Aot::Refused(reason) = &vm.aot {
        host.aot_cache_refused(reason);
    }
    vm.start_main();
    scheduler::run(&vm, host, &mut NativeStacks::default());
    if vm.flags.fast_lock_marker {
        host.output(Stream::Stderr, &vm.monitors.marker_counts.summary());
    }

    let findings = vm.findings.take();
    let outcome = match vm.ending.take() {
        Some(Ending::Rejected(message)) => Outcome::Rejected { message },
        _ if !findings.is_empty() => Outcome::Failed { findings },
        Some(Ending::Stopped(message)) => Outcome::Stopped { message },
        Some(Ending::Exit(status)) => Outcome::Completed { status },
        None => Outcome::Completed { status: 0 },
    };
    if !matches!(outcome, Outcome::Rejected { .. })
        && let Some(file) = vm.assemble(ThreadId(0))
    {
        vm.empty_outbox(host);
        host.aot_cache_assembled(file);
    }
    Ok(Report { outcome, memory: vm.snapshot() })
}

impl Vm {
    pub fn start_main(&self) {
        let thread =
            self.create_thread("main".to_owned(), ThreadKind::User).expect("there is room for the first thread");
        self.spawn(thread, thread.id, |thread| thread.finish(thread.run_main(&thread.vm.main)));
    }

    pub fn create_thread(&self, name: String, kind: ThreadKind) -> Option<&ThreadControl> {
        let thread = self.threads.create(&self.memory, name, kind, &self.settings)?;
        self.define_thread(thread);
        Some(thread)
    }
}

impl Thread<'_> {
    fn run_main(self, main: &Member) -> JavaResult<()> {
        self.boot()?;
        let metaspace = self.metaspace();
        let klass = self.linked(metaspace.load(&main.class));
        let missing = |member: Member| LinkError::NoMember { member, in_library: false };
        let method = self
            .linked(metaspace.find_method(klass, &main.name, &main.descriptor).ok_or_else(|| missing(main.clone())));
        self.initialize(klass)?;

        let arguments = self.handle(self.program_arguments()?);
        let mut slots = Vec::new();
        if !method.is_static() {
            let constructor = metaspace.find_method(klass, "<init>", "()V").filter(|_| klass.is_instantiable());
            let constructor =
                self.linked(constructor.ok_or_else(|| missing(Member::new(&main.class, "<init>", "()V"))));
            let instance = self.handle(self.new_instance(klass)?);
            self.call(constructor, &[instance.get().bits()])?;
            slots.push(instance.get().bits());
        }
        slots.push(arguments.get().bits());
        self.call(method, &slots[..method.argument_slots.into()]).map(drop)
    }

    fn boot(self) -> JavaResult<()> {
        self.record_heap_layout();
        self.schedule_biased_locking();
        self.open_aot_cache();
        let metaspace = self.metaspace();
        let klass = metaspace.klass(self.vm.well_known.thread);
        let object = self.handle(self.new_instance(klass)?);
        self.bind(self.control, object.get());
        // The VM makes strings and mirrors without running `new`, which would have initialised their classes.
        for name in ["java/lang/String", "java/lang/Class", THREAD] {
            self.initialize(metaspace.library_klass(name))?;
        }
        let name = self.new_string_from("main")?;
        self.call(
            metaspace.library_method(klass, "<init>", "(Ljava/lang/String;)V"),
            &[object.get().bits(), name.bits()],
        )?;
        let error = self.take_exception(self.throw("java/lang/OutOfMemoryError", "Java heap space"));
        self.vm.out_of_memory_error.set(Some(error));
        Ok(())
    }

    fn program_arguments(self) -> JavaResult<Oop> {
        let arguments = &self.vm.settings.arguments;
        let klass = self.metaspace().library_klass("[Ljava/lang/String;");
        let array = self.handle(self.new_array(klass, arguments.len() as i32)?);
        for (index, argument) in (0..).zip(arguments) {
            let string = self.new_string_from(argument)?;
            self.vm.store_reference(self.memory().element(array.get(), BasicType::Reference, index), string.bits());
        }
        Ok(array.get())
    }

    /// `Thread.start`.
    pub fn start(self, object: Oop) -> JavaResult<()> {
        let daemon = self.memory().read::<u8>(object.field(self.vm.well_known.thread_daemon)) != 0;
        let kind = if daemon { ThreadKind::Daemon } else { ThreadKind::User };
        let Some(started) = self.vm.create_thread(self.vm.thread_name(object), kind) else {
            return Err(self.throw("java/lang/OutOfMemoryError", "unable to create native thread: too many are alive"));
        };
        self.bind(started, object);
        self.record_stack(false);
        self.vm.spawn(started, self.control.id, |thread| {
            thread.finish(thread.call_virtual(thread.object(), THREAD, "run", "()V", &[]).map(drop));
        });
        Ok(())
    }

    pub fn object(self) -> Oop {
        self.control.object.get().expect("a Java thread has its object")
    }

    pub(super) fn finish(self, result: JavaResult<()>) {
        if let Err(thrown) = result {
            self.report_uncaught(thrown);
        }
        // `join` waits on the thread's own object.
        self.synchronized(self.object(), |object| {
            self.set_state(self.control, ThreadState::Terminated, None);
            self.notify(object, true).expect("the thread holds its own lock");
        });
        self.start_shutdown_hooks();
    }

    /// If the program has hooks and its last user thread has ended, starts the library's thread that runs them.
    fn start_shutdown_hooks(self) {
        let Some(shutdown) = self.metaspace().loaded("java/lang/Shutdown") else { return };
        let is_over =
            |thread: &&ThreadControl| thread.kind != ThreadKind::User || thread.state.get() == ThreadState::Terminated;
        let field = shutdown.fields.iter().find(|field| field.name == "destroyer").expect("the library has the field");
        let slot = Address(field.offset);
        if let Some(destroyer) = self.memory().oop_at(slot)
            && self.vm.threads.live().iter().all(is_over)
        {
            self.memory().write(slot, 0u64);
            if let Err(thrown) = self.start(destroyer) {
                self.take_exception(thrown);
            }
        }
    }

    fn report_uncaught(self, thrown: Thrown) {
        let exception = self.handle(self.take_exception(thrown));
        let throwable = self.metaspace().library_klass("java/lang/Throwable");
        let detail =
            self.memory().oop_at(exception.get().field(self.metaspace().library_field(throwable, "detailMessage")));
        let message = format!(
            "thread \"{}\" ended with an uncaught {}{}",
            self.control.name.borrow(),
            self.metaspace().klass_of(exception.get()).java_name(),
            detail.map(|detail| format!(": {}", self.vm.string_text(detail))).unwrap_or_default()
        );
        self.record_stack(false);
        self.vm.report(self.control.id, Finding { kind: FindingKind::UncaughtException, message, cycle: Vec::new() });
        let arguments = [exception.get().bits()];
        if let Err(thrown) = self.call_virtual(
            self.object(),
            THREAD,
            "dispatchUncaughtException",
            "(Ljava/lang/Throwable;)V",
            &arguments,
        ) {
            // As the specification of `UncaughtExceptionHandler` says, what the handler throws is ignored.
            self.take_exception(thrown);
        }
    }
}

impl Vm {
    pub fn thread_name(&self, object: Oop) -> String {
        self.memory
            .oop_at(object.field(self.well_known.thread_name))
            .map(|name| self.string_text(name))
            .unwrap_or_default()
    }
}
