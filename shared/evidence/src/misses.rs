//! Explains a production run's misses by what an assembly run stored, whichever file that is in.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use hotglass_trace::evidence::{Citation, Miss, MissReason};

use super::scan;

const MAX_METHODS: usize = 200_000;
const MAX_STORES_OF_A_METHOD: usize = 8;

#[derive(Default)]
pub struct Stores {
    /// By a hash of the name, since there can be many.
    methods: HashMap<u64, Vec<Store>>,
    hasher: RandomState,
}

#[derive(Clone, Copy)]
pub struct Store {
    pub level: u64,
    /// `None` where lookups do not compare it.
    pub decompile_count: Option<u64>,
    pub is_preload: bool,
    pub at: Citation,
}

impl Stores {
    pub fn add(&mut self, method: &str, store: Store) {
        if self.methods.len() < MAX_METHODS {
            let stores = self.methods.entry(self.key(method)).or_default();
            stores.truncate(MAX_STORES_OF_A_METHOD - 1);
            stores.reserve_exact(1);
            stores.push(store);
        }
    }

    pub fn explain(&self, miss: &mut Miss) {
        let stores = self.methods.get(&self.key(&miss.method)).map_or(&[][..], Vec::as_slice);
        let differs =
            |store: &Store| store.decompile_count.zip(miss.decompile_count).filter(|(one, other)| one != other);
        let closest = stores.iter().min_by_key(|it| (it.is_preload, it.level != miss.level, differs(it).is_some()));
        let level = miss.level;
        (miss.reason, miss.explanation) = match closest.map(|store| (store, differs(store))) {
            None if self.methods.is_empty() => {
                (MissReason::Unknown, "unknown without the log of the run that wrote the cache".to_owned())
            }
            None if self.methods.len() == MAX_METHODS => {
                (MissReason::Unknown, format!("unknown: it is not among the first {MAX_METHODS} methods stored"))
            }
            None => (MissReason::NeverStored, "never stored, according to the assembly log".to_owned()),
            Some((store, _)) if store.is_preload => {
                (MissReason::PreloadOnly, "stored only as preload code, which a lookup skips".to_owned())
            }
            Some((store, _)) if store.level != level => {
                (MissReason::LevelMismatch, format!("stored at level {}, asked for level {level}", store.level))
            }
            Some((_, Some((stored, asked)))) => {
                (MissReason::DecompMismatch, format!("stored with decompile count {stored}, asked for {asked}"))
            }
            Some(_) => {
                (MissReason::Unknown, "unknown: a matching entry was stored, and may have been invalidated".to_owned())
            }
        };
        miss.stored_at = closest.map(|store| store.at);
    }

    /// Logs spell it `Class::method` or `Class.method`.
    fn key(&self, method: &str) -> u64 {
        self.hasher.hash_one(scan::kept(method).replace("::", "."))
    }
}
