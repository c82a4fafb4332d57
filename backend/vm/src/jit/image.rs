//! The compiled code, the profiles and the compilers' state, saved and put back.

use std::ops::Range;

use super::aot::Aot;
use super::{Changes, Compilers};
use crate::code::{CodeCache, STUBS_END};
use crate::memory::{Address, map};
use crate::oops::Tiering;
use crate::universe::Universe;

/// All but what is in the VM's memory, which [`Compilers::used_memory`] names.
pub struct CodeImage {
    compilers: Compilers,
    code_cache: CodeCache,
    /// By method.
    tierings: Vec<Tiering>,
}

impl Compilers {
    pub fn used_memory(&self, code_cache: &CodeCache) -> [Range<Address>; 3] {
        let code_end = code_cache.resident().last().map_or(STUBS_END, |code| code.end());
        [STUBS_END..code_end, self.profiles(), map::DEOPTIMIZATION_COUNTDOWN..map::DEOPTIMIZATION_COUNTDOWN + 8]
    }

    pub fn save(&self, universe: &Universe) -> CodeImage {
        self.changes.take();
        let tierings = universe.metaspace.methods().map(|method| method.tiering.clone()).collect();
        CodeImage { compilers: self.clone(), code_cache: universe.code_cache.clone(), tierings }
    }

    /// Costs nothing unless the run has compiled, trapped or retired something.
    pub fn restore(&mut self, universe: &mut Universe, image: &CodeImage) {
        if self.changes.get() >= Changes::RetiredCode {
            universe.code_cache.clone_from(&image.code_cache);
        }
        if self.changes.get() == Changes::Methods {
            universe.memory.fill(image.compilers.profiles().end..self.profiles().end, 0);
            universe.metaspace.restore_tierings(&image.tierings);
        }
        self.clone_from(&image.compilers);
    }

    /// Afterwards it is as if no method had ever run.
    pub fn drop_all_code(&mut self, universe: &mut Universe) {
        universe.memory.fill(self.profiles(), 0);
        universe.code_cache = CodeCache::default();
        universe.metaspace.restore_tierings(&[]);
        universe.metaspace.reset_methods_from(0);
        *self = Self::new(self.bind, self.barrier_set, Aot::Off);
    }

    fn profiles(&self) -> Range<Address> {
        map::METHOD_DATA.start..map::METHOD_DATA.start + self.profile_bytes.get()
    }
}
