//! Sorts a program's threads into kinds by the variables that they use. One checker among 99 workers is then as likely
//! to be drawn as all the workers together.

use hotglass_trace::ids::ThreadId;
use rustc_hash::FxHashMap;

/// For each thread, how many are of its kind.
#[derive(Default)]
pub struct Kinds(Vec<u32>);

impl Kinds {
    pub fn of(signatures: &[u64]) -> Self {
        let mut sizes = FxHashMap::<u64, u32>::default();
        signatures.iter().for_each(|&signature| *sizes.entry(signature).or_default() += 1);
        Self(signatures.iter().map(|signature| sizes[signature]).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn size(&self, thread: ThreadId) -> u32 {
        self.0.get(thread.0 as usize).copied().unwrap_or(1)
    }
}
