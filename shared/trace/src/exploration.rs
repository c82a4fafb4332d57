//! A search over a program's schedules: its limits, how far it has come, and what it found.

use std::num::NonZeroU64;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::record::FindingKind;
use crate::settings::Settings;

/// How long a search runs if nothing else limits it.
pub const DEFAULT_SECONDS: u64 = 8;
/// Most concurrency bugs need no more, so a search that gets this far counts as exhaustive unless told otherwise.
pub const DEFAULT_PREEMPTIONS: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct SearchLimits {
    #[cfg_attr(feature = "openapi", schema(value_type = Option<u64>, minimum = 1))]
    pub schedules: Option<NonZeroU64>,
    /// Without this and `schedules`, [`DEFAULT_SECONDS`].
    #[cfg_attr(feature = "openapi", schema(value_type = Option<u64>, minimum = 1))]
    pub seconds: Option<NonZeroU64>,
    /// Searches only systematically, and no further than this many.
    pub preemptions: Option<u32>,
    /// Also reports a failure that needs threads to be held up until a long sleep or timeout is over.
    pub distrust_sleeps: bool,
}

/// While a search runs, the figures so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SearchReport {
    /// How many have been run, not counting those that shrank a failure.
    pub schedules: u64,
    pub seconds: f64,
    /// Nothing was found, and `bound` has reached the preemptions asked for, or [`DEFAULT_PREEMPTIONS`].
    pub exhausted: bool,
    pub finding: Option<FailingSchedule>,
    /// Every schedule with at most this many preemptions has been run.
    pub bound: Option<u32>,
    /// The program has no schedule with more preemptions than `bound`.
    pub complete: bool,
    /// How many schedules were given up because they did not end.
    pub unfinished: u64,
    /// The first finding that was passed over for want of [`SearchLimits::distrust_sleeps`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relies_on_sleep: Option<String>,
    /// What every schedule took for granted, a sentence each. `bound` and `complete` hold as far as these do.
    #[serde(default)]
    pub assumptions: Vec<String>,
    /// What kept the search from claiming a higher `bound`, a sentence each.
    #[serde(default)]
    pub left_out: Vec<String>,
    /// What happened in some schedule and is no failure, such as an exception that the program's handler dealt with.
    #[serde(default)]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FailingSchedule {
    pub kind: FindingKind,
    pub message: String,
    pub preemptions: u32,
    /// A run with these fails in the same way.
    pub settings: Settings,
}

impl SearchLimits {
    /// `None` if only the number of schedules limits the search.
    pub fn duration(&self) -> Option<Duration> {
        self.seconds.map(u64::from).or(self.schedules.is_none().then_some(DEFAULT_SECONDS)).map(Duration::from_secs)
    }
}
