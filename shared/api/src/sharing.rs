//! The bodies of the routes for stored traces.

use hotglass_explain::comparison::{Comparison, ending, schedule_caveat};
use hotglass_trace::event::Event;
use hotglass_trace::record::{Header, Outcome};
use hotglass_trace::recording::Recording;
use serde::{Deserialize, Serialize};

/// The answer to an upload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Receipt {
    /// The SHA-256 of the file.
    pub id: String,
    /// The trace's page.
    pub url: String,
    /// Names this upload among others of the same trace. It can be made public.
    pub share: String,
    /// Removes this share, or sets its notes. It is given only this once.
    pub delete_token: String,
}

/// What a sharer has to say about a trace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Share {
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Note {
    /// The event that it is about.
    pub seq: u64,
    /// Plain text.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TraceInfo {
    pub id: String,
    pub bytes: u64,
    pub events: u64,
    /// The origin, the program with its sources, and the settings.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub header: Option<Header>,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct EventPage {
    /// Each has `seq`, `thread`, `internal`, `kind`, that kind's fields, and a `sentence`.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub events: Vec<NarratedEvent>,
    /// The `from` of the next page, if there is one.
    pub next: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NarratedEvent {
    #[serde(flatten)]
    pub event: Event,
    pub sentence: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Difference {
    /// The traces are whole, and have the same events, the same output and the same end.
    pub same: bool,
    /// They agree until one stops short of its program's end, so the runs may not differ at all.
    pub inconclusive: bool,
    /// The event at which each first differs; `null` for one that has ended by then.
    pub first: Option<u64>,
    pub second: Option<u64>,
    /// How each run ended, in a line.
    pub endings: Vec<String>,
    /// Says so if the schedule may be what sets the runs apart. The first is "on the left".
    pub schedules: Option<String>,
}

impl Difference {
    pub fn of(runs: [&Recording; 2]) -> Self {
        let comparison = Comparison::of(runs);
        let [first, second] = [0, 1].map(|side| comparison.seq(side, comparison.first_difference?));
        Self {
            same: comparison.first_difference.is_none(),
            inconclusive: comparison.is_inconclusive,
            first,
            second,
            endings: runs.map(ending).into(),
            schedules: schedule_caveat(runs),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Health {
    /// Always `ok`.
    pub status: String,
    pub version: String,
    pub access: Access,
    /// Runs and searches that are compiling, waiting or working.
    pub unfinished: u64,
    /// Worker processes since the server started.
    pub workers_started: u64,
}

/// Who may run programs and upload traces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Open,
    Token,
    ReadOnly,
}
