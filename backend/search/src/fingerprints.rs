//! Tells that two runs have come to the same state, without looking at the state.
//!
//! A thread's state follows from which write each of its reads saw, and a location's from the order of its writes. A
//! fingerprint digests both, and so is the same for runs that differ only in the order of independent steps (Musuvathi
//! and Qadeer, "Partial-order reduction for context-bounded state exploration", 2007).

use rustc_hash::FxHashMap;

use crate::Location;
use crate::steps::{Effect, Steps, Use};

#[derive(Default)]
pub struct Fingerprints {
    /// The digest of each thread's last step, and of whatever has enabled it since.
    threads: Vec<(u64, u64)>,
    /// The digest of each location's last write, and the sum of those that have commuted since.
    locations: FxHashMap<Location, (u64, u64)>,
    /// The last step that conflicts with everything.
    barrier: u64,
    /// The sum over all steps.
    total: u64,
}

impl Fingerprints {
    /// The fingerprint after each step.
    pub fn of<'a>(&'a mut self, steps: &'a Steps) -> impl Iterator<Item = u64> + 'a {
        self.threads.clear();
        self.threads.extend((0..steps.thread_count() as u64).map(|thread| (thread, 0)));
        self.locations.clear();
        (self.barrier, self.total) = (0, 0);
        (0..steps.count()).map(|step| self.after(steps.thread(step).0 as usize, steps.effects(step)))
    }

    fn after(&mut self, thread: usize, effects: &[Effect]) -> u64 {
        let (previous, enablers) = self.threads[thread];
        let mut digest = mix(mix(previous, enablers), self.barrier);
        for &effect in effects {
            match effect {
                Effect::On(_, Use::Contend) => {}
                Effect::On(location, deed) => {
                    let (written, commuted) = self.locations.entry(location).or_default();
                    if !deed.commutes() {
                        digest = mix(mix(digest, *written), *commuted);
                    }
                    match (deed.is_write(), deed.commutes()) {
                        (true, false) => (*written, *commuted) = (digest, 0),
                        (true, true) => *commuted = commuted.wrapping_add(mix(digest, *written)),
                        (false, true) if *written != 0 => digest = mix(digest, *written),
                        (false, _) => {}
                    }
                }
                Effect::Enables(other) => {
                    let enablers = &mut self.threads[other.0 as usize].1;
                    *enablers = enablers.wrapping_add(digest);
                    digest = mix(digest, other.0.into());
                }
                Effect::Everything => {
                    digest = mix(digest, self.total);
                    self.barrier = digest;
                }
            }
        }
        self.threads[thread] = (digest, 0);
        self.total = self.total.wrapping_add(digest);
        self.total
    }
}

/// SplitMix64's finaliser, over both words. Digests are added up, so each must be well mixed by itself.
pub fn mix(one: u64, other: u64) -> u64 {
    let scramble = |word: u64| {
        let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    };
    scramble(scramble(one) ^ other)
}
