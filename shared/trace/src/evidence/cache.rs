//! What a run did with its AOT cache.

use serde::{Deserialize, Serialize};

use super::{Citation, Counted};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CacheRun {
    pub line: u64,
    /// With the line that shows it.
    pub outcome: Option<(CacheOutcome, u64)>,
    /// Why it was rejected, in the JVM's words, and their line.
    pub objection: Option<(String, u64)>,
    /// What the JVM says it loaded, which it says before it checks that it can use them.
    pub entries_loaded: Option<u64>,
    pub blobs_written: u64,
    pub blobs_read: u64,
    pub nmethods_written: u64,
    pub nmethods_preloaded: u64,
    pub nmethods_read: u64,
    /// By reason.
    pub classes_skipped: Vec<Counted>,
    pub miss_count: u64,
    /// The earliest.
    pub misses: Vec<Miss>,
    /// The log was made with `-Xlog:aot`, and not only with the warnings that are always on.
    #[serde(default)]
    pub logs_cache: bool,
    /// It was made with `aot+codecache` too.
    #[serde(default)]
    pub logs_code_cache: bool,
}

/// A later one overrules an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CacheOutcome {
    Used,
    CodeCacheRejected,
    CacheRejected,
    Recorded,
    Created,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Miss {
    pub method: String,
    pub level: u64,
    pub decompile_count: Option<u64>,
    pub line: u64,
    pub reason: MissReason,
    pub explanation: String,
    /// The entry that came closest.
    pub stored_at: Option<Citation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MissReason {
    DecompMismatch,
    LevelMismatch,
    PreloadOnly,
    NeverStored,
    Unknown,
}
