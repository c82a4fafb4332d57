//! From nothing to the program's `main`, through the phases that agents see.
//!
//! Without an agent nobody can tell when the VM's own threads start, so they are left until they have work.

use hotglass_trace::defect::Defect;
use hotglass_trace::event::{BootStep, EventKind, ParkReason, Subject};
use hotglass_trace::jvmti::{JvmtiEvent, Phase};
use hotglass_trace::profile::Moment;

use super::Thread;
use crate::code::install_stubs;
use crate::library;
use crate::oops::{LoaderId, Oop};
use crate::scheduler::Blocker;
use crate::threads::JavaResult;

/// Start-up work that HotSpot has and we lack is modelled as time, in which the other threads race with `main`.
const REST_OF_JAVA_LANG_TICKS: u64 = 200;
const LONG_STEP_TICKS: u64 = 200_000;

impl Thread<'_> {
    pub(super) fn boot(self) -> JavaResult<()> {
        let (settings, has_early_start) = (&self.vm.settings, self.vm.rules.boot.has_early_start);
        self.agents().enter_vm_phase(Phase::Onload);
        self.agents().load_agents();
        self.agents().enter_vm_phase(Phase::Primordial);
        self.create_heap();

        let is_backported = settings.defect == Some(Defect::Jdk8249158);
        if has_early_start {
            self.agents().record_early_start();
            self.agents().post(JvmtiEvent::VMStart);
        } else if !is_backported {
            self.enter_start_phase();
        }
        self.initialize_java_lang()?;
        if has_early_start {
            self.start_threads(Moment::BeforeModules);
            self.model_step(BootStep::InitializeModules);
        }
        if has_early_start || is_backported {
            self.enter_start_phase();
        }
        self.model_step(BootStep::CreateClassLoader);

        self.agents().enter_vm_phase(Phase::Live);
        self.start_threads(Moment::BeforeVmInit);
        self.agents().post(JvmtiEvent::VMInit);
        self.agents().wake_service_thread();
        self.start_threads(Moment::AfterVmInit);
        self.agents().post(JvmtiEvent::ThreadStart);
        self.model_step(BootStep::LoadMainClass);
        Ok(())
    }

    fn enter_start_phase(self) {
        self.agents().enter_vm_phase(Phase::Start);
        self.agents().post(JvmtiEvent::VMStart);
    }

    fn create_heap(self) {
        self.begin_boot_step(BootStep::CreateHeap);
        self.vm.heap.announce(self.current);
        self.locker().schedule_biased_locking();
        let stubs = install_stubs(self.memory());
        if self.vm.jvmti.has_agents() {
            stubs.for_each(|name| {
                self.agents().post_about(JvmtiEvent::DynamicCodeGenerated, Subject::Stub(name.into()), true)
            });
            self.agents().post_class_loads();
            self.vm_thread();
        }
        self.jit().open_aot_cache();
    }

    fn initialize_java_lang(self) -> JavaResult<()> {
        self.begin_boot_step(BootStep::InitializeJavaLang);
        if self.vm.jdk_release().is_some() {
            self.scope(|| self.as_library_work(|| self.take_over_boot_image()))?;
        } else {
            self.initialize_minimal_library()?;
        }
        if self.vm.jvmti.has_agents() {
            if !self.wake_housekeeper("Reference Handler") {
                // Its static initialiser starts the Reference Handler.
                self.initialize(self.metaspace().library_klass("java/lang/ref/ReferenceQueue"))?;
            }
            self.start_idle_thread("Finalizer", false);
            self.work(REST_OF_JAVA_LANG_TICKS);
        }
        Ok(())
    }

    /// Adds what differs from run to run: the class path, and the properties that the boot did not read.
    fn take_over_boot_image(self) -> JavaResult<()> {
        let roots = self.vm.natives.roots.get().clone();
        self.bind(self.java_thread, Oop::at(self.memory().address_at(roots.main_thread)));
        self.vm.out_of_memory_error.set(self.memory().oop_at(roots.out_of_memory_error));

        let class_path: Vec<&str> = self.metaspace().program.class_path().collect();
        let loader = self.keep(self.loader_object(LoaderId::APP));
        for entry in &class_path[1..] {
            let class = &self.metaspace().klass_of(self.oop(loader)).name;
            let arguments = [loader, self.local_string(entry)?];
            self.upcall(class, "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V", &arguments)?;
        }
        let class_path = class_path.join(":");
        let properties = library::properties(&self.vm.settings).filter(|(name, _)| !library::is_boot_property(name));
        for (name, value) in properties.chain([("java.class.path", class_path.as_str())]) {
            let (arguments, descriptor) = (
                [self.local_string(name)?, self.local_string(value)?],
                "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
            );
            self.upcall("java/lang/System", "setProperty", descriptor, &arguments)?;
        }
        Ok(())
    }

    fn initialize_minimal_library(self) -> JavaResult<()> {
        let metaspace = self.metaspace();
        let klass = metaspace.klass(self.vm.well_known.thread);
        let object = self.handle(self.new_instance(klass)?);
        self.bind(self.java_thread, object.get());
        // The VM makes strings and mirrors without running `new`, which would have initialised their classes.
        for name in ["java/lang/String", "java/lang/Class", "java/lang/Thread"] {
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

    fn start_threads(self, moment: Moment) {
        if !self.vm.jvmti.has_agents() {
            return;
        }
        let boot = &self.vm.rules.boot;
        for (_, name) in boot.threads.iter().filter(|(when, _)| *when == moment) {
            self.start_idle_thread(name, true);
        }
        if moment == if boot.has_early_start { Moment::BeforeModules } else { Moment::BeforeVmInit } {
            self.agents().start_service_thread();
        }
    }

    /// Unless the library has a thread of this name, it has nothing to do but announce itself.
    fn start_idle_thread(self, name: &str, background: bool) {
        if self.wake_housekeeper(name) {
            return;
        }
        let thread = self.start_system_thread(name, background, |thread| {
            Thread::of(thread).agents().post(JvmtiEvent::ThreadStart);
            thread.park(ParkReason::Idle, Blocker::Vm, None);
        });
        self.wake(self.vm.threads.get(thread));
    }

    fn begin_boot_step(self, step: BootStep) {
        self.agents().record_for_agents(|| EventKind::BootStepBegun { step });
    }

    fn model_step(self, step: BootStep) {
        if self.vm.jvmti.has_agents() {
            self.begin_boot_step(step);
            self.model_long_work();
        }
    }

    pub(super) fn model_long_work(self) {
        self.work(LONG_STEP_TICKS);
        self.yield_now();
    }
}
