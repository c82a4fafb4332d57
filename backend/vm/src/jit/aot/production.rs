//! A run that has a cache: preloading, the replay of the training, and the saved profiles.

use std::cell::Cell;

use hotglass_trace::event::{CompileReason, EventKind};
use hotglass_trace::record::{AotEntry, Definition};
use hotglass_trace::settings::Tier;
use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::{Aot, full_name};
use crate::code::{NMethod, Task};
use crate::jit::method_data::MethodData;
use crate::jit::{CompileEnv, Jit};
use crate::oops::{Klass, Level, Method};

pub struct Production {
    pub(super) archive: Archive,
    /// The entries' numbers, in the order of their ids.
    pub(super) by_id: Vec<u32>,
    /// For each class, by its dotted name, the entries that need it initialised.
    dependents: FxHashMap<String, Vec<u32>>,
    states: Vec<EntryState>,
}

pub(super) struct EntryState {
    pub is_invalid: Cell<bool>,
    /// How many of the classes that it needs are not initialised yet.
    pub outstanding: Cell<usize>,
}

impl Production {
    pub(super) fn new(archive: Archive) -> Self {
        let entries = &archive.info.entries;
        let mut by_id: Vec<u32> = (0..entries.len() as u32).collect();
        by_id.sort_by_key(|&number| entries[number as usize].id);
        let mut dependents = FxHashMap::<String, Vec<u32>>::default();
        for (number, entry) in (0..).zip(entries) {
            entry.init_dependencies.iter().for_each(|class| dependents.entry(class.clone()).or_default().push(number));
        }
        let state = |entry: &AotEntry| EntryState {
            is_invalid: Cell::new(false),
            outstanding: Cell::new(entry.init_dependencies.len()),
        };
        Self { by_id, dependents, states: entries.iter().map(state).collect(), archive }
    }

    pub(super) fn entry(&self, number: u32) -> (&AotEntry, &EntryState) {
        (&self.archive.info.entries[number as usize], &self.states[number as usize])
    }

    /// A normal entry takes its preload twin with it, but not the reverse.
    fn invalidate(&self, number: u32) {
        let (entry, state) = self.entry(number);
        state.is_invalid.set(true);
        if let Some(twin) = self.archive.info.entries.iter().position(|it| it.preload && it.method == entry.method) {
            self.states[twin].is_invalid.set(true);
        }
    }
}

impl Jit<'_> {
    /// Comes before any class is initialised, but for those of the boot image, which no entry waits for.
    pub fn open_aot_cache(self) {
        if let Aot::Refused(reason) = &*self.compilers.aot {
            self.thread.record(|| EventKind::AotCacheRefused { reason: reason.clone() });
        }
        let Some(production) = self.compilers.aot.production() else { return };
        self.thread.recorder.define(|| Definition::AotCache(production.archive.info.clone()));
        self.thread.record(|| EventKind::AotCacheOpened {});
        for (number, entry) in (0..).zip(&production.archive.info.entries) {
            if entry.preload {
                self.task_for(production, number).and_then(|task| self.load_entry(production, number, task));
            } else if entry.init_dependencies.is_empty() {
                self.replay(production, number);
            }
        }
    }

    /// Requests the trained methods that were waiting only for `klass` to be initialised.
    pub fn replay_training(self, klass: &Klass) {
        let Some(production) = self.compilers.aot.production().filter(|_| !klass.is_dynamic) else { return };
        let dependents = production.dependents.get(&klass.java_name()).map_or(&[][..], Vec::as_slice);
        let outstanding = |number: u32| &production.entry(number).1.outstanding;
        dependents.iter().for_each(|&number| outstanding(number).update(|count| count - 1));
        for &number in dependents.iter().filter(|&&number| outstanding(number).get() == 0) {
            self.replay(production, number);
        }
    }

    fn replay(self, production: &Production, number: u32) {
        let Some(task) = self.task_for(production, number) else { return };
        let method = self.metaspace().method(task.method);
        let is_preloaded = |code: &NMethod| code.aot_entry.get().is_some_and(|it| production.entry(it).0.preload);
        let is_served =
            self.env().installed(method, None).is_some_and(|code| code.level >= task.level && !is_preloaded(code));
        if !is_served && !method.tiering.is_queued.get() {
            self.thread.recorder.define_method(method.id);
            let level = task.level as u8;
            self.thread.record_as(self.metaspace().is_internal(method), || EventKind::AotReplayed {
                method: method.id,
                level,
            });
            self.request(task, CompileReason::Replay);
        }
    }

    /// What the entry is code for, unless this run's settings rule its level out.
    fn task_for(self, production: &Production, number: u32) -> Option<Task> {
        let archive = &production.archive;
        let level = Level::from_repr(production.entry(number).0.level)?;
        let method = archive.directory.method(self.metaspace(), archive.code[number as usize].method)?;
        self.metaspace().verified(method).ok()?;
        let is_allowed = matches!(
            (self.universe.settings.tier, level),
            (None, _) | (Some(Tier::Baseline), Level::Simple) | (Some(Tier::Optimized), Level::Optimized)
        );
        (is_allowed && self.env().feasible(method, None, level) == level).then_some(Task {
            method: method.id,
            level,
            osr_index: None,
        })
    }

    /// Relocates and installs an entry. It is invalidated instead if a class of this run breaks what it assumes.
    pub(super) fn load_entry(self, production: &Production, number: u32, task: Task) -> Option<()> {
        let archive = &production.archive;
        let stored = &archive.code[number as usize];
        let code = if self.wants_probes() { &stored.probed } else { &stored.plain };
        let relocated = archive.directory.relocate(self.metaspace(), code.clone());
        let relocations = code.relocations.len() as u32;
        let installed =
            relocated.filter(|code| !code.dependencies.iter().any(|&it| self.env().is_broken(it))).and_then(|code| {
                self.install(task, code, |code| EventKind::AotLoaded { entry: number, code, relocations })
            });
        match installed {
            Some(nmethod) => nmethod.aot_entry.set(Some(number)),
            None => production.invalidate(number),
        }
        installed.map(drop)
    }
}

impl<'a> CompileEnv<'a> {
    /// Keeps code whose assumption has failed from being loaded again.
    pub fn invalidate_aot_entry(self, code: &NMethod) {
        if let Some((production, number)) = self.compilers.aot.production().zip(code.aot_entry.get()) {
            production.invalidate(number);
        }
    }

    /// Gives the method the profile and the history that training saved, if it saved any.
    pub fn attach_saved_profile(self, method: &Method) -> Option<MethodData<'a>> {
        let archive = &self.compilers.aot.production()?.archive;
        let saved = archive.profiles.get(&full_name(self.metaspace, method))?;
        let profile = self.new_profile(method)?;
        profile.restore(method, &saved.cells, |stored| Some(archive.directory.klass(self.metaspace, stored)?.id));
        let traps = saved.traps.iter().map(|&(index, reason, count)| ((index, reason), count));
        method.tiering.traps.borrow_mut().extend(traps);
        method.tiering.decompile_count.set(saved.decompile_count);
        Some(profile)
    }
}
