//! A class loader of the program's can die, and its classes' mirrors and statics with it. So a marking takes those for
//! roots only once it has found a reason to: the loader, an instance of one of the classes, or a frame.

use rustc_hash::FxHashSet;

use super::roots::Root;
use crate::memory::{Address, Memory};
use crate::oops::{Klass, LoaderId, LoaderRoots, Oop};
use crate::universe::Universe;

pub struct MortalLoaders {
    unproven: Vec<LoaderRoots>,
    slots: FxHashSet<Address>,
    in_use: FxHashSet<LoaderId>,
}

impl MortalLoaders {
    pub fn of(universe: &Universe) -> Self {
        let (unproven, in_use) = universe.metaspace.mortal_loaders();
        let slots = unproven.iter().flat_map(|loader| loader.slots.iter().copied()).collect();
        let mut loaders = Self { unproven, slots, in_use: in_use.into_iter().collect() };
        for frame in universe
            .threads
            .live()
            .into_iter()
            .filter(|_| !loaders.unproven.is_empty())
            .flat_map(|it| universe.frames(it))
            .collect::<Vec<_>>()
        {
            loaders.note_use(universe.metaspace.klass(frame.method.holder));
        }
        loaders
    }

    pub fn has(&self, root: Root) -> bool {
        matches!(root, Root::Slot(slot) if self.slots.contains(&slot))
    }

    #[inline]
    pub fn note_use(&mut self, klass: &Klass) {
        if !klass.loader.is_built_in() {
            self.in_use.insert(klass.loader);
        }
    }

    /// The roots of the loaders that have turned out to be alive since it was last asked. `None` if there are none.
    pub fn newly_alive(&mut self, memory: &Memory, is_marked: impl Fn(Oop) -> bool) -> Option<Vec<Oop>> {
        let is_alive = |loader: &mut LoaderRoots| {
            self.in_use.contains(&loader.id) || memory.oop_at(loader.slots[0]).is_some_and(&is_marked)
        };
        let alive: Vec<LoaderRoots> = self.unproven.extract_if(.., is_alive).collect();
        self.in_use.extend(alive.iter().flat_map(|loader| &loader.needs));
        (!alive.is_empty())
            .then(|| alive.iter().flat_map(|loader| &loader.slots).filter_map(|&slot| memory.oop_at(slot)).collect())
    }

    /// What describes the classes stays, though no code can come to them any more.
    pub fn unload_the_rest(self, memory: &Memory) {
        self.unproven.into_iter().flat_map(|loader| loader.slots).for_each(|slot| memory.write(slot, 0u64));
    }
}
