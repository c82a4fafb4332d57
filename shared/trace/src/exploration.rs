//! A search over a program's schedules: its limits, how far it has come, and what it found.

use std::num::{NonZeroU32, NonZeroU64};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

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
    /// Also reports a failure that needs a spurious wake-up, or `notify` to take another than the longest waiter.
    pub distrust_wakeups: bool,
    /// A data race is a finding. Without it, races are only listed.
    pub fail_on_race: bool,
    pub memory: MemoryModel,
    /// The bound also covers switches inside the VM's lock protocols. A defect implies it.
    pub inside_locks: bool,
    /// How many processes search at once.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<u32>, minimum = 1))]
    pub jobs: Option<NonZeroU32>,
}

/// When one thread's store becomes visible to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum MemoryModel {
    /// As on x86: it may wait in the thread's store buffer until the next fence.
    #[default]
    Tso,
    /// At once.
    Sc,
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
    /// Every schedule has been run, or one that differs only in the order of steps that cannot affect each other.
    pub complete: bool,
    /// How many schedules were given up because they did not end.
    pub unfinished: u64,
    /// The first finding that was passed over for want of [`SearchLimits::distrust_sleeps`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relies_on_sleep: Option<String>,
    /// The same for [`SearchLimits::distrust_wakeups`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relies_on_wakeups: Option<String>,
    /// The program runs for too long to be searched whole, but its beginning has been.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<Depth>,
    /// Each pair of places once, the first found first.
    #[serde(default)]
    pub races: Vec<Race>,
    /// Each distinct standard output of the schedules that ended, the commonest first.
    #[serde(default)]
    pub outcomes: Vec<ProgramOutput>,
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

/// Every schedule with at most so many preemptions has been followed for its first so many switch points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Depth {
    pub points: u64,
    pub preemptions: u32,
}

/// Two accesses to a variable, at least one of them a write, that nothing orders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Race {
    pub variable: String,
    pub first: RacingAccess,
    pub second: RacingAccess,
    /// A run with these has the race.
    pub settings: Settings,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RacingAccess {
    /// The thread's name.
    pub thread: String,
    pub kind: RacingKind,
    /// The program's line, as a stack trace has it: `Bank.withdraw(Bank.java:12)`.
    pub at: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RacingKind {
    Read,
    Write,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ProgramOutput {
    pub output: String,
    /// How many of the search's schedules gave it, which says little of how often a real JVM would.
    pub schedules: u64,
    /// A run with these prints it.
    pub settings: Settings,
}

impl SearchLimits {
    /// `None` if only the number of schedules limits the search.
    pub fn duration(&self) -> Option<Duration> {
        self.seconds.map(u64::from).or(self.schedules.is_none().then_some(DEFAULT_SECONDS)).map(Duration::from_secs)
    }
}
