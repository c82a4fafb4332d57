//! The AOT cache, after Project Leyden's prototype: one run's compiled code, for later runs to start with.
//!
//! - `assembly` ends a training run. It compiles what was hot again, into an `archive`.
//! - `production` preloads some of that code and replays the training; `lookup` finds the rest when it is requested.
//! - `directory` says what each address in stored code stood for, since classes load in another order each time.

mod archive;
mod assembly;
mod directory;
mod lookup;
mod production;

use rustc_hash::FxHashSet;

use self::archive::{Archive, Identity};
use self::production::Production;
use crate::AotMode;
use crate::oops::klass::InitState;
use crate::oops::{KlassId, Metaspace, Method};
use crate::universe::Universe;

pub enum Aot {
    Off,
    Training {
        identity: Identity,
        initialized_at_boot: FxHashSet<KlassId>,
    },
    Production(Box<Production>),
    /// The program runs without its cache, for this reason.
    Refused(String),
}

impl Aot {
    /// Comes before anything runs.
    pub fn new(mode: AotMode, universe: &Universe) -> Self {
        let (metaspace, identity) = (&universe.metaspace, || Identity::of(universe));
        match mode {
            AotMode::Off => Self::Off,
            AotMode::Record => {
                let initialized =
                    metaspace.klass_ids().filter(|&id| metaspace.init_state_is(id, InitState::Initialized));
                Self::Training { identity: identity(), initialized_at_boot: initialized.collect() }
            }
            AotMode::Use(file) => match file.and_then(|bytes| Archive::read(&bytes, &identity())) {
                Ok(archive) if archive.directory.fits(metaspace) => {
                    Self::Production(Box::new(Production::new(archive)))
                }
                Ok(_) => Self::Refused(archive::ANOTHER_PROGRAM.to_owned()),
                Err(reason) => Self::Refused(reason),
            },
        }
    }

    #[inline]
    pub fn is_training(&self) -> bool {
        matches!(self, Self::Training { .. })
    }

    fn production(&self) -> Option<&Production> {
        match self {
            Self::Production(production) => Some(production),
            _ => None,
        }
    }
}

/// What the cache calls a method.
fn full_name(metaspace: &Metaspace, method: &Method) -> String {
    format!("{}::{}{}", metaspace.klass(method.holder).java_name(), method.name, method.descriptor)
}

/// An entry's id: the recurrence of Java's `String.hashCode`, over bytes.
fn name_hash(name: &str) -> u32 {
    name.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reported_method_has_the_id_in_leydens_log() {
        let name = "jdk.internal.classfile.impl.StackMapGenerator::processBlock(Ljdk/internal/classfile/impl/RawBytecodeHelper;)Z";
        assert_eq!(name_hash(name), 0x493f24e2);
    }
}
