//! The bodies of the REST API's requests and answers. See `docs/api.md`.

#![forbid(unsafe_code)]

mod sharing;
mod snapshot;

use hotglass_trace::exploration::{SearchLimits, SearchReport};
use hotglass_trace::record::{Outcome, Record};
use hotglass_trace::settings::Settings;
use serde::{Deserialize, Serialize};

pub use self::sharing::{Access, Difference, EventPage, Health, NarratedEvent, Note, Receipt, Share, TraceInfo};
pub use self::snapshot::{
    HeapSnapshot, LockRecordSnapshot, MonitorSnapshot, NMethodSnapshot, ObjectSnapshot, Snapshot, ThreadSnapshot,
};

/// The body of `POST /api/v1/runs`. It names a walkthrough or holds a source, not both.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct RunRequest {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub walkthrough: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What diagnostics and stack traces call `source`; `Main.java` if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_name: Option<String>,
    /// Needed only if `source` has several classes with a `main`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub main_class: Option<String>,
    /// For a walkthrough, these replace its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<Settings>,
}

impl RunRequest {
    pub fn walkthrough(id: impl Into<String>) -> Self {
        Self { walkthrough: Some(id.into()), ..Self::default() }
    }

    pub fn source(text: impl Into<String>) -> Self {
        Self { source: Some(text.into()), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RunStatus {
    pub id: String,
    pub state: RunState,
    /// How many events have been recorded so far.
    pub events: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Running,
    Ended,
}

/// The body of `POST /api/v1/explorations`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ExplorationRequest {
    /// The program and its settings.
    pub run: RunRequest,
    #[serde(default)]
    pub limits: SearchLimits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ExplorationStatus {
    pub id: String,
    pub state: RunState,
    /// So far, while the search runs.
    pub report: SearchReport,
    /// Why it did not come to its own end: it was cancelled, or the program cannot be run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
}

/// The body of every error, as `application/problem+json` (RFC 9457).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Problem {
    pub title: String,
    pub status: u16,
    /// For a person to read. When javac refuses a source, this is its output.
    pub detail: String,
    /// javac's errors, one by one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Diagnostic {
    pub file: String,
    /// From 1.
    pub line: u32,
    pub message: String,
}

/// The names of the server-sent events of `GET /api/v1/runs/{id}/events`, one for each kind of [`Record`].
pub const STREAM_EVENTS: [&str; 4] = ["header", "definition", "event", "end"];

/// The name and the data of the server-sent event that carries `record`.
pub fn to_stream_event(record: &Record) -> serde_json::Result<(&'static str, String)> {
    Ok(match record {
        Record::Header(header) => ("header", serde_json::to_string(header)?),
        Record::Definition(definition) => ("definition", serde_json::to_string(definition)?),
        Record::Event(event) => ("event", serde_json::to_string(event)?),
        Record::End(outcome) => ("end", serde_json::to_string(outcome)?),
    })
}

/// The inverse of [`to_stream_event`]. Gives `None` for a name that is not in [`STREAM_EVENTS`].
pub fn from_stream_event(name: &str, data: &str) -> serde_json::Result<Option<Record>> {
    Ok(Some(match name {
        "header" => Record::Header(serde_json::from_str(data)?),
        "definition" => Record::Definition(serde_json::from_str(data)?),
        "event" => Record::Event(serde_json::from_str(data)?),
        "end" => Record::End(serde_json::from_str(data)?),
        _ => return Ok(None),
    }))
}
