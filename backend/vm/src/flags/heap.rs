//! How the heap's flags divide it, and which of their values make sense.

use std::ops::RangeInclusive;

use hotglass_trace::heap::{CARD_SIZE, MAX_AGE};

use super::Flags;

const DEFAULT_HEAP_SIZE: u64 = 256 << 20;
const HEAP_SIZES: RangeInclusive<u64> = (64 << 10)..=(4 << 30);
const SMALLEST_YOUNG_SIZE: u64 = 2 << 10;
const SMALLEST_OLD_SIZE: u64 = 16 << 10;

/// In bytes, each a whole number of cards.
pub struct HeapSizes {
    pub eden: u64,
    pub survivor: u64,
    pub old: u64,
}

impl Flags {
    pub fn heap_sizes(&self) -> HeapSizes {
        let (total, young) = (whole_cards(self.heap_size()), whole_cards(self.young_size()));
        let survivor = whole_cards(young / (self.survivor_ratio + 2)).max(CARD_SIZE);
        HeapSizes { eden: young - 2 * survivor, survivor, old: total - young }
    }

    pub fn forces_collections(&self) -> bool {
        self.scavenge_a_lot || self.full_gc_a_lot
    }

    /// Without -Xmx, the heap is large enough for what -Xms and -Xmn ask.
    fn heap_size(&self) -> u64 {
        let for_young = (self.new_size.unwrap_or(0) * 3).min(*HEAP_SIZES.end());
        self.max_heap_size.unwrap_or(DEFAULT_HEAP_SIZE.max(self.initial_heap_size).max(for_young))
    }

    fn young_size(&self) -> u64 {
        self.new_size.unwrap_or((self.heap_size() / (self.new_ratio + 1)).max(SMALLEST_YOUNG_SIZE))
    }

    pub(super) fn check_heap(&self) -> Result<(), String> {
        let ranges = [
            ("NewRatio", self.new_ratio, 1..=1000),
            ("SurvivorRatio", self.survivor_ratio, 1..=1000),
            ("TargetSurvivorRatio", self.target_survivor_ratio, 0..=100),
            ("MaxTenuringThreshold", self.max_tenuring_threshold, 0..=MAX_AGE.into()),
            ("ParallelGCThreads", self.parallel_gc_threads, 1..=64),
            ("CMSInitiatingOccupancyFraction", self.cms_initiating_occupancy_fraction, 0..=100),
            ("ScavengeALotInterval", self.scavenge_a_lot_interval, 1..=1_000_000_000),
            ("FullGCALotInterval", self.full_gc_a_lot_interval, 1..=1_000_000_000),
        ];
        if let Some((name, _, range)) = ranges.into_iter().find(|(_, value, range)| !range.contains(value)) {
            return Err(format!("-XX:{name} must be between {} and {}", range.start(), range.end()));
        }
        let problem = if self.initial_heap_size > self.heap_size().min(*HEAP_SIZES.end()) {
            "the initial heap size (-Xms) must not exceed the maximum (-Xmx), which is 4g at most"
        } else if !HEAP_SIZES.contains(&self.heap_size()) {
            "the heap size (-Xmx) must be between 64k and 4g"
        } else if self.young_size() < SMALLEST_YOUNG_SIZE {
            "the young generation (-Xmn) must have at least 2k"
        } else if self.young_size() + SMALLEST_OLD_SIZE > self.heap_size() {
            "the young generation (-Xmn) must leave at least 16k of the heap (-Xmx) for the old one"
        } else {
            return Ok(());
        };
        Err(problem.to_owned())
    }
}

fn whole_cards(bytes: u64) -> u64 {
    bytes / CARD_SIZE * CARD_SIZE
}
