//! Garbage collections.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Collections {
    /// Of the young generation, in lower case: `serial`, `parallel`, `parnew`, `g1`, `zgc`, `shenandoah`, `epsilon`.
    pub collector: Option<String>,
    /// Young pauses begun, including those that turned into full ones. Concurrent cycles are in neither.
    pub young: u64,
    pub full: u64,
    pub promotion_failures: u64,
    /// Young collections after which the threshold was below its maximum.
    pub lowered_thresholds: u64,
    pub age_rows: u64,
    pub max_age: u8,
    /// One for each collection that logged it, up to a bound.
    pub thresholds: Vec<u8>,
    /// Every `stride`th, the last, the one that promoted most, and the earliest failures.
    pub kept: Vec<Collection>,
    pub stride: u64,
    /// The lowest of `lowered_thresholds`.
    #[serde(default)]
    pub lowest_threshold: Option<u8>,
    /// The log was made with the option for age tables, though they may all be empty.
    #[serde(default)]
    pub logs_ages: bool,
    /// It was made with the option for the generations' sizes, though they may not tell what was promoted.
    #[serde(default)]
    pub logs_generations: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Collection {
    /// The log's own number, or else the count of those before it.
    pub number: u64,
    pub line: u64,
    pub last_line: u64,
    pub uptime_millis: Option<u64>,
    pub is_young: bool,
    pub is_full: bool,
    pub promotion_failed: bool,
    pub threshold: Option<u8>,
    pub max_threshold: Option<u8>,
    pub desired_survivor_bytes: Option<u64>,
    /// Bytes by age, from age 1.
    pub ages: Vec<u64>,
    /// How much the old generation grew.
    pub promoted_bytes: Option<u64>,
    /// G1 logs that in whole regions.
    pub is_in_regions: bool,
    /// Before and after.
    pub heap_bytes: Option<(u64, u64)>,
    pub pause_micros: Option<u64>,
}

impl Collections {
    pub fn has_young_pauses(&self) -> bool {
        !matches!(self.collector.as_deref(), Some("zgc" | "shenandoah" | "epsilon"))
    }
}
