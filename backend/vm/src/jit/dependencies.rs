//! Class hierarchy analysis, and what happens when a new class proves it wrong.
//!
//! HotSpot goes by the classes that are loaded. Ours load early and unseen, so we go by those whose initialisation
//! has begun: only they can have instances.

use hotglass_trace::event::{CodeCause, EventKind};

use super::masm::MacroAssembler;
use super::{Changes, CompileEnv, Jit};
use crate::code::{Dependency, NMethod, Resume, RuntimeEntry};
use crate::oops::klass::InitState;
use crate::oops::{Klass, Method};

/// The length of the call that invalid code is patched with.
pub const PATCH_SIZE: u64 = 7;

impl<'a> CompileEnv<'a> {
    /// The method that every call to `resolved` runs, if there is just one.
    pub fn only_target(self, resolved: &'a Method) -> Option<&'a Method> {
        // Nothing has checked that the receiver of an interface's method implements it.
        if self.metaspace.klass(resolved.holder).is_interface() {
            return None;
        }
        let mut targets = self
            .metaspace
            .subclasses(self.metaspace.klass(resolved.holder))
            .filter_map(|klass| self.target_in(klass, resolved));
        targets.next().filter(|first| targets.all(|other| other.id == first.id))
    }

    pub fn is_broken(self, dependency: Dependency) -> bool {
        let holder = self.metaspace.klass(self.metaspace.method(dependency.resolved).holder);
        self.metaspace.subclasses(holder).any(|klass| self.is_broken_by(dependency, klass))
    }

    fn is_broken_by(self, dependency: Dependency, klass: &Klass) -> bool {
        self.target_in(klass, self.metaspace.method(dependency.resolved))
            .is_some_and(|target| target.id != dependency.target)
    }

    fn target_in(self, klass: &Klass, resolved: &'a Method) -> Option<&'a Method> {
        let can_have_instances =
            klass.is_instantiable() && !self.metaspace.has_init_state(klass, InitState::NotInitialized);
        can_have_instances.then(|| self.metaspace.select(klass, resolved))?
    }
}

impl Jit<'_> {
    /// Throws out the code that `klass`, whose initialisation has just begun, would make wrong. A safepoint.
    pub fn check_dependencies(self, klass: &Klass) {
        let broken = |code: &NMethod| {
            let mut dependencies = code.code.dependencies.iter().filter(|_| code.is_alive() && !code.is_invalid.get());
            dependencies.find(|&&dependency| self.env().is_broken_by(dependency, klass)).copied()
        };
        let dependents: Vec<&NMethod> =
            self.universe.code_cache.resident().into_iter().filter(|code| broken(code).is_some()).collect();
        self.invalidate(&dependents, CodeCause::Dependency, |code| {
            if let Some(Dependency { target, .. }) = broken(code) {
                self.thread.recorder.define_method(target);
                self.thread.record_code(code, || EventKind::DependencyBroken {
                    code: code.id,
                    target,
                    class: klass.java_name(),
                });
            }
        });
    }

    /// Stops the world, and makes sure that no frame goes on in `codes`. `explain` is called before each is retired.
    pub(super) fn invalidate(self, codes: &[&NMethod], cause: CodeCause, explain: impl Fn(&NMethod)) {
        if codes.is_empty() {
            return;
        }
        // Code that is already retired changes no state here, but a reset must undo its invalidation too.
        self.compilers.note(Changes::RetiredCode);
        codes.iter().for_each(|code| code.lock_count.update(|count| count + 1));
        self.thread.at_safepoint(|| {
            for code in codes.iter().filter(|code| code.is_alive()) {
                explain(code);
                self.make_not_entrant(code, cause);
                self.patch_for_deoptimization(code);
            }
        });
        codes.iter().for_each(|code| code.lock_count.update(|count| count - 1));
    }

    /// Every frame is waiting at a site, so a call to the runtime written there is the next thing that it runs.
    fn patch_for_deoptimization(self, code: &NMethod) {
        let mut masm = MacroAssembler::new(self.env(), false);
        masm.call_runtime(RuntimeEntry::Deoptimize);
        let patch = masm.finish().bytes;
        assert_eq!(patch.len() as u64, PATCH_SIZE);
        code.is_invalid.set(true);
        for site in code.code.sites.iter().filter(|site| site.resume != Resume::Never && site.trap.is_none()) {
            self.memory().write_bytes(code.start + site.offset.into(), &patch);
        }
    }
}
