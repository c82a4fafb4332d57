//! The end of a training run: what was hot is compiled again from its final profile, for another VM.

use hotglass_trace::event::EventKind;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::{AotEntry, Definition, TrainedMethod};

use super::archive::{Archive, SavedProfile, StoredCode};
use super::directory::Directory;
use super::{Aot, full_name, name_hash};
use crate::code::Task;
use crate::jit::CompileEnv;
use crate::jit::compilation::{Compilation, Purpose};
use crate::oops::klass::InitState;
use crate::oops::{Level, Method};
use crate::recorder::Recorder;

impl CompileEnv<'_> {
    /// The cache's file, if this was a training run. The program must have ended.
    pub fn assemble(self, recorder: Recorder, thread: ThreadId) -> Option<Vec<u8>> {
        let Aot::Training { identity, .. } = &*self.compilers.aot else { return None };
        // A dynamic class has no name by which another run could find it.
        let methods = self.compilers.tiered.borrow().iter().map(|&id| self.metaspace.method(id)).collect::<Vec<_>>();
        let methods = methods.into_iter().filter(|method| !self.metaspace.klass(method.holder).is_dynamic);
        // A static initialiser has run for the last time before anything could ask for its code.
        let methods: Vec<&Method> = methods.filter(|method| method.name != "<clinit>").collect();
        let mut archive = Archive::default();
        let saved = |method: &&Method| Some((full_name(self.metaspace, method), self.save_profile(method)?));
        archive.profiles = methods.iter().filter_map(saved).collect();

        let was_compiled = |method: &&Method| method.tiering.highest_level.get() > Level::Interpreted;
        let trained: Vec<&Method> = methods.into_iter().filter(was_compiled).collect();
        archive.info.trained = trained.iter().map(|method| self.describe_training(method)).collect();
        for purpose in [Purpose::Preload, Purpose::Stored] {
            (0..).zip(&trained).for_each(|(number, method)| _ = self.store(&mut archive, number, method, purpose));
        }
        archive.directory = Directory::of(self.metaspace);

        recorder.define(|| Definition::AotCache(archive.info.clone()));
        for (entry, stored) in (0..).zip(&archive.code) {
            recorder.emit(thread, self.metaspace.is_internal(self.metaspace.method(stored.method)), || {
                EventKind::AotStored { entry }
            });
        }
        Some(archive.write(identity))
    }

    fn save_profile(self, method: &Method) -> Option<SavedProfile> {
        let cells = self.live_profile(method).map(|profile| profile.cells(method)).unwrap_or_default();
        let mut traps: Vec<_> =
            method.tiering.traps.borrow().iter().map(|(&(index, reason), &count)| (index, reason, count)).collect();
        traps.sort_by_key(|&(index, reason, _)| (index, reason as u8));
        let decompile_count = method.tiering.decompile_count.get();
        (!cells.is_empty() || !traps.is_empty() || decompile_count > 0).then_some(SavedProfile {
            cells,
            traps,
            decompile_count,
        })
    }

    fn describe_training(self, method: &Method) -> TrainedMethod {
        let [interpreted, profiled] = [Level::Interpreted, Level::Profiling].map(|level| self.counts(method, level));
        TrainedMethod {
            name: full_name(self.metaspace, method),
            library: self.metaspace.is_internal(method),
            level: method.tiering.highest_level.get() as u8,
            invocations: u64::from(interpreted.0) + u64::from(profiled.0),
            back_edges: u64::from(interpreted.1) + u64::from(profiled.1),
            decompile_count: method.tiering.decompile_count.get(),
        }
    }

    /// `None` if the method gets no such entry.
    fn store(self, archive: &mut Archive, number: u32, method: &Method, purpose: Purpose) -> Option<()> {
        let Aot::Training { initialized_at_boot, .. } = &*self.compilers.aot else { return None };
        let preload = purpose == Purpose::Preload;
        let level = match method.tiering.highest_level.get() {
            Level::Optimized => Level::Optimized,
            _ if preload => return None,
            // Level 3 code writes to a profile, which the production run may never make.
            Level::Profiling => Level::Counting,
            level => level,
        };
        let task = Task { method: method.id, level, osr_index: None };
        let compilation = Compilation::new(self, task, purpose, false);
        let (plain, probed) = (compilation.run()?, Compilation::new(self, task, purpose, true).run()?);

        let mut needed = compilation.initialized.take();
        let holder = self.metaspace.klass(method.holder);
        if !preload && self.metaspace.has_init_state(holder, InitState::Initialized) && !needed.contains(&holder.id) {
            needed.push(holder.id);
        }
        if needed.iter().any(|&id| self.metaspace.klass(id).is_dynamic) {
            return None;
        }
        needed.retain(|&id| !initialized_at_boot.contains(&id));
        archive.info.entries.push(AotEntry {
            method: number,
            id: name_hash(&full_name(self.metaspace, method)),
            level: level as u8,
            preload,
            decompile_count: method.tiering.decompile_count.get(),
            code_size: plain.bytes.len() as u32,
            init_dependencies: needed.into_iter().map(|id| self.metaspace.klass(id).java_name()).collect(),
        });
        archive.code.push(StoredCode { method: method.id, plain, probed });
        Some(())
    }
}
