//! Looks for stored code before a compiler is troubled.

use hotglass_trace::defect::Defect;
use hotglass_trace::event::{AotCandidate, AotMismatch, Compiler, EventKind};
use hotglass_trace::record::{Finding, FindingKind};

use super::production::Production;
use super::{full_name, name_hash};
use crate::code::Task;
use crate::jit::Jit;
use crate::oops::Level;

struct Key {
    name: String,
    level: Level,
    decompile_count: Option<u32>,
}

impl Jit<'_> {
    /// Whether the cache had the code, which is then installed.
    pub fn load_from_aot_cache(self, task: Task) -> bool {
        let method = self.metaspace().method(task.method);
        let Some(production) = self.compilers.aot.production().filter(|_| task.osr_index.is_none()) else {
            return false;
        };
        // The count is zero until the method has a profile, which preloaded code never gives it.
        let has_count =
            self.universe.settings.defect == Some(Defect::AotDecompileCount) && task.level != Level::Counting;
        let decompile_count = has_count.then(|| method.tiering.decompile_count.get());
        let key = Key { name: full_name(self.metaspace(), method), level: task.level, decompile_count };

        let candidates = production.candidates(&key);
        let hit = candidates.iter().find(|candidate| candidate.mismatch.is_none()).map(|found| found.entry);
        let (id, level) = (name_hash(&key.name), task.level as u8);
        self.thread.record_as(self.metaspace().is_internal(method), || EventKind::AotLookup {
            method: method.id,
            id,
            level,
            decompile_count,
            candidates,
        });
        let is_loaded = hit.and_then(|entry| self.load_entry(production, entry, task)).is_some();
        if !is_loaded && let Some(finding) = production.check_miss(&key) {
            self.thread.recorder.report(self.thread.id, finding);
        }
        is_loaded
    }
}

impl Production {
    fn candidates(&self, key: &Key) -> Vec<AotCandidate> {
        self.entries_named(&key.name).map(|entry| AotCandidate { entry, mismatch: self.mismatch(entry, key) }).collect()
    }

    /// Names can share an id.
    fn entries_named(&self, name: &str) -> impl Iterator<Item = u32> {
        let (id, info) = (name_hash(name), &self.archive.info);
        let first = self.by_id.partition_point(|&number| self.entry(number).0.id < id);
        let neighbours = self.by_id[first..].iter().copied().take_while(move |&number| self.entry(number).0.id == id);
        neighbours.filter(move |&number| info.entry(number).is_some_and(|(_, method)| method.name == name))
    }

    fn mismatch(&self, number: u32, key: &Key) -> Option<AotMismatch> {
        let (entry, state) = self.entry(number);
        let checks = [
            (AotMismatch::Invalidated, state.is_invalid.get()),
            (AotMismatch::Barriers, entry.preload),
            (AotMismatch::Level, entry.level != key.level as u8),
            (AotMismatch::Uninitialized, state.outstanding.get() > 0),
            (AotMismatch::DecompileCount, key.decompile_count.is_some_and(|count| count != entry.decompile_count)),
        ];
        checks.into_iter().find_map(|(mismatch, fails)| fails.then_some(mismatch))
    }

    /// The invariant: no compiler runs for a method and level that has a valid, barrier-free entry whose classes are
    /// initialised.
    fn check_miss(&self, key: &Key) -> Option<Finding> {
        let (entry, _) = self.entries_named(&key.name).map(|number| self.entry(number)).find(|(entry, state)| {
            !state.is_invalid.get() && !entry.preload && entry.level == key.level as u8 && state.outstanding.get() == 0
        })?;
        let asked = key.decompile_count.map(|count| format!(", asked for {count}")).unwrap_or_default();
        let message = format!(
            "the lookup missed the AOT cache's usable level {} entry for {}, so {} compiles it again\n  \
             stored with decompile count {}{asked}",
            entry.level,
            key.name,
            Compiler::of_level(entry.level).name(),
            entry.decompile_count,
        );
        Some(Finding { kind: FindingKind::BrokenInvariant, message, cycle: Vec::new() })
    }
}
