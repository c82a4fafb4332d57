//! The life of a run, and of each Java thread in it.

use std::rc::Rc;

use hotglass_classfile::{BasicType, Member, Program};
use hotglass_trace::event::{Stream, ThreadState};
use hotglass_trace::ids::ThreadId;
use hotglass_trace::jvmti::JvmtiEvent;
use hotglass_trace::record::Outcome;
use hotglass_trace::settings::Settings;

use super::{Thread, Vm};
use crate::jit::Aot;
use crate::oops::{LinkError, Oop};
use crate::recorder::Ending;
use crate::scheduler::{self, NativeStacks};
use crate::threads::{JavaResult, ThreadKind};
use crate::{Host, LaunchError, Report};

const THREAD: &str = "java/lang/Thread";

pub fn launch(program: &Program, settings: &Settings, host: &mut dyn Host) -> Result<Report, LaunchError> {
    let vm = Rc::new(Vm::new(program, settings, Some(host))?);
    if let Aot::Refused(reason) = &*vm.compilers.aot {
        host.aot_cache_refused(reason);
    }
    vm.start_main();
    scheduler::run(vm.clone(), host, &mut NativeStacks::default());
    if vm.flags.fast_lock_marker {
        host.output(Stream::Stderr, &vm.locks.marker_counts.summary());
    }

    let findings = vm.journal.findings.take();
    let outcome = match vm.journal.ending.take() {
        Some(Ending::Rejected(message)) => Outcome::Rejected { message },
        _ if !findings.is_empty() => Outcome::Failed { findings },
        Some(Ending::Stopped(message)) => Outcome::Stopped { message },
        Some(Ending::Exit(status)) => Outcome::Completed { status },
        None => Outcome::Completed { status: vm.shutdown.status.get() },
    };
    if !matches!(outcome, Outcome::Rejected { .. })
        && let Some(file) = vm.compile_env().assemble(vm.recorder(), ThreadId(0))
    {
        vm.recorder().empty_outbox(host);
        host.aot_cache_assembled(file);
    }
    Ok(Report { outcome, memory: vm.monitors().snapshot(vm.recorder()) })
}

impl Vm {
    pub fn start_main(&self) {
        let scheduler = self.scheduler();
        let thread =
            scheduler.create_thread("main".to_owned(), ThreadKind::User).expect("there is room for the first thread");
        scheduler.spawn(thread, thread.id, |current| {
            let thread = Thread::of(current);
            thread.finish(thread.run_main(&thread.vm.main));
        });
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

    fn program_arguments(self) -> JavaResult<Oop> {
        let arguments = &self.vm.settings.arguments;
        let klass = self.metaspace().library_klass("[Ljava/lang/String;");
        let array = self.handle(self.new_array(klass, arguments.len() as i32)?);
        for (index, argument) in (0..).zip(arguments) {
            let string = self.new_string_from(argument)?;
            self.store_reference(self.memory().element(array.get(), BasicType::Reference, index), string.bits());
        }
        Ok(array.get())
    }

    /// `Thread.start`.
    pub fn start(self, object: Oop) -> JavaResult<()> {
        self.start_thread(object, true)
    }

    /// `is_new` is false for a thread that carries on for one that agents have heard of.
    pub(super) fn start_thread(self, object: Oop, is_new: bool) -> JavaResult<()> {
        let daemon = self.load_thread_field(object, self.vm.well_known.thread_daemon, BasicType::Boolean) != 0;
        let kind = if daemon { ThreadKind::Daemon } else { ThreadKind::User };
        let Some(started) = self.scheduler.create_thread(self.vm.thread_name(object), kind) else {
            return Err(self.throw("java/lang/OutOfMemoryError", "unable to create native thread: too many are alive"));
        };
        self.bind(started, object);
        self.record_own_stack(false);
        self.vm.scheduler().spawn(started, self.id, move |current| {
            let thread = Thread::of(current);
            if is_new {
                thread.agents().post(JvmtiEvent::ThreadStart);
            }
            thread.finish(thread.call_virtual(thread.object(), THREAD, "run", "()V", &[]).map(drop));
        });
        Ok(())
    }

    pub fn object(self) -> Oop {
        self.object.get().expect("a Java thread has its object")
    }

    pub(super) fn finish(self, result: JavaResult<()>) {
        if let Err(thrown) = result {
            self.dispatch_uncaught(thrown);
        }
        self.post_thread_end();
        // `join` waits on the thread's own object.
        self.locker().synchronized(self.object(), |object| {
            self.set_state(self.java_thread, ThreadState::Terminated, None);
            self.locker().notify(object, true).expect("the thread holds its own lock");
        });
        self.leave_vm();
    }
}
