//! Monitors, biases and headers.

use serde::{Deserialize, Serialize};

use super::Counted;
use crate::mark_word::MarkLayout;
use crate::word::Word;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Monitors {
    /// Lines about one object each.
    pub inflations: u64,
    pub deflations: u64,
    /// The first line of either sort.
    pub first_deflation: Option<u64>,
    /// The sum of the deflater's summaries, which count dead objects' monitors too.
    pub deflated_reported: Option<u64>,
    pub by_class: Vec<Counted>,
    pub by_cause: Vec<Counted>,
    /// The earliest.
    pub lives: Vec<MonitorLife>,
    /// The log was made at the level that has a line for each inflation.
    #[serde(default)]
    pub is_traced: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MonitorLife {
    pub class: String,
    pub object: Word,
    /// A compact header does not hold it.
    pub monitor: Option<Word>,
    pub cause: Option<String>,
    pub line: u64,
    pub uptime_millis: Option<u64>,
    pub end: Option<MonitorEnd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MonitorEnd {
    /// `object` is where the object was by then.
    Deflated { line: u64, uptime_millis: Option<u64>, object: Word },
    /// Another inflation has the same monitor, so this one had ended without a line.
    Reused { line: u64 },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bias {
    pub revoked_unlocked: u64,
    pub revoked_locked: u64,
    pub bulk_rebias: u64,
    pub bulk_revoke: u64,
    pub first_revocation: Option<u64>,
    /// Only where the log names the object.
    pub by_class: Vec<Counted>,
    pub bulk_operations: Vec<BulkOperation>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BulkOperation {
    /// Otherwise it only starts a new epoch.
    pub revokes: bool,
    pub class: String,
    pub line: u64,
}

/// A header that JOL printed, or a bare word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Printout {
    pub class: Option<String>,
    pub mark: Word,
    pub line: u64,
    /// Those that the file leaves possible.
    pub layouts: Vec<MarkLayout>,
    /// What JOL made of the word, where that is wrong in all of `layouts`.
    pub wrong_annotation: Option<String>,
    /// The word has 32 bits, and `layouts` is empty.
    #[serde(default)]
    pub is_32_bit: bool,
}
