//! Class initialisation (JVMS 5.5).

use hotglass_classfile::{BasicType, Constant};
use hotglass_trace::event::ParkReason;
use hotglass_trace::jvmti::JvmtiEvent;

use super::Thread;
use crate::memory::Address;
use crate::oops::klass::InitState;
use crate::oops::{Klass, KlassOrigin};
use crate::scheduler::Blocker;
use crate::threads::JavaResult;

impl<'a> Thread<'a> {
    #[inline(always)]
    pub fn initialize(self, klass: &'a Klass) -> JavaResult<()> {
        if self.vm.metaspace.has_init_state(klass, InitState::Initialized)
            || self.vm.initializers.borrow().get(&klass.id) == Some(&self.id)
        {
            Ok(())
        } else if klass.origin == KlassOrigin::Program {
            self.as_program_work(|| self.as_initializer(|| self.initialize_slowly(klass)))
        } else {
            self.as_library_work(|| self.initialize_slowly(klass))
        }
    }

    #[cold]
    fn initialize_slowly(self, klass: &'a Klass) -> JavaResult<()> {
        // No use of a class is reported, so who initialises it may matter to any step of another thread.
        if klass.origin == KlassOrigin::Program && self.has_initializer_to_run(klass) {
            self.choice_point();
        }
        while self.vm.initializers.borrow().contains_key(&klass.id) {
            self.park(ParkReason::ClassInitialization, Blocker::ClassInitialization(klass.id), None);
        }
        if self.vm.metaspace.has_init_state(klass, InitState::Initialized) {
            return Ok(());
        } else if self.vm.metaspace.has_init_state(klass, InitState::Failed) {
            let message = format!("Could not initialize class {}", klass.java_name());
            return Err(self.throw("java/lang/NoClassDefFoundError", &message));
        }

        self.vm.initializers.borrow_mut().insert(klass.id, self.id);
        self.metaspace().set_init_state(klass, InitState::BeingInitialized);
        self.agents().post_class_loads();
        self.agents().post_about_class(JvmtiEvent::ClassPrepare, klass);
        self.jit().check_dependencies(klass);
        let result = self.run_initializers(klass);
        if klass.origin == KlassOrigin::Program && self.metaspace().declared_method(klass, "<clinit>", "()V").is_some()
        {
            self.choice_point();
        }
        // HotSpot publishes the new state under a lock, so whoever sees it also sees the static fields.
        self.fence();
        self.metaspace().set_init_state(klass, if result.is_ok() { InitState::Initialized } else { InitState::Failed });
        self.vm.initializers.borrow_mut().remove(&klass.id);
        for thread in self.vm.threads.live() {
            if self.scheduler.blocker_of(thread) == Some(Blocker::ClassInitialization(klass.id)) {
                self.wake(thread);
            }
        }
        result.inspect(|()| self.jit().replay_training(klass))
    }

    fn has_initializer_to_run(self, klass: &Klass) -> bool {
        let metaspace = self.metaspace();
        klass.lineage.iter().chain(&klass.interfaces).map(|&id| metaspace.klass(id)).any(|it| {
            it.origin == KlassOrigin::Program
                && !metaspace.has_init_state(it, InitState::Initialized)
                && metaspace.declared_method(it, "<clinit>", "()V").is_some()
        })
    }

    fn run_initializers(self, klass: &'a Klass) -> JavaResult<()> {
        let metaspace = self.metaspace();
        let locks_mirror = klass
            .methods
            .iter()
            .map(|&id| metaspace.method(id))
            .any(|method| method.is_static() && method.is_synchronized());
        if klass.origin == KlassOrigin::Program && self.vm.rules.hashes_mirrors {
            self.locker().identity_hash(self.mirror(klass)?);
        } else if locks_mirror {
            self.mirror(klass)?;
        }
        for field in klass.fields.iter().filter(|field| field.is_static) {
            let value = match (&field.constant, field.basic_type) {
                (Some(Constant::String(text)), BasicType::Reference) => self.intern(text)?.bits(),
                (Some(Constant::Number(kind, bits)), basic_type) if *kind == basic_type.kind() => *bits,
                _ => continue,
            };
            self.memory().store(field.basic_type, Address(field.offset), value);
        }

        if !klass.is_interface() {
            let has_default_method = |interface: &&Klass| {
                interface
                    .methods
                    .iter()
                    .map(|&id| metaspace.method(id))
                    .any(|method| !method.is_abstract() && !method.is_static())
            };
            let interfaces = klass.interfaces.iter().map(|&id| metaspace.klass(id)).filter(has_default_method);
            klass
                .superclass
                .map(|id| metaspace.klass(id))
                .into_iter()
                .chain(interfaces)
                .try_for_each(|parent| self.initialize(parent))?;
        }

        let initializer = metaspace.declared_method(klass, "<clinit>", "()V").filter(|method| method.is_static());
        let Some(Err(thrown)) = initializer.map(|initializer| self.call(initializer, &[])) else { return Ok(()) };
        let exception = self.take_exception(thrown);
        if metaspace.is_instance(exception, metaspace.library_klass("java/lang/Error")) {
            return Err(self.throw_object(exception));
        }
        Err(self.throw_constructed(
            "java/lang/ExceptionInInitializerError",
            "(Ljava/lang/Throwable;)V",
            Some(exception),
        ))
    }
}
