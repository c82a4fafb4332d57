//! `/api/v1/runs/{id}/events`: a run's records as server-sent events.

use std::sync::Arc;

use anyhow::Result;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::stream;
use hotglass_api::to_stream_event;
use hotglass_trace::record::Record;

use super::App;
use super::problem::ApiError;
use super::runs::NamedRun;
use crate::budget::Allowance;
use crate::runs::Follower;

/// Each stream decodes for itself, and holds a piece of the file and one unpacked chunk.
const STREAM_BYTES: u64 = 384 << 10;

/// A run's records, as server-sent events
///
/// One `header`, then `definition` and `event` messages as they come, then one `end`.
#[utoipa::path(get, path = "/runs/{id}/events", operation_id = "runEvents", tag = "runs",
    params(("id" = String, Path), ("Last-Event-ID" = Option<u64>, Header, nullable = false, description = "Resumes after this event")),
    responses((status = OK, body = Object, content_type = "text/event-stream")))]
pub async fn events(
    State(app): State<Arc<App>>,
    NamedRun(run): NamedRun,
    headers: HeaderMap,
) -> Result<impl IntoResponse, ApiError> {
    let (skipping_through, _allowance) = (last_event_id(&headers)?, app.budget.take(STREAM_BYTES)?);
    let subscription = Subscription { follower: run.follow(), skipping_through, _allowance };
    let messages = stream::try_unfold(subscription, |mut subscription| async {
        anyhow::Ok(subscription.next().await?.map(|message| (message, subscription)))
    });
    Ok(Sse::new(messages).keep_alive(KeepAlive::default()))
}

struct Subscription {
    follower: Follower,
    /// The last event that the client has, until the follower has passed it.
    skipping_through: Option<u64>,
    _allowance: Allowance,
}

impl Subscription {
    async fn next(&mut self) -> Result<Option<Event>> {
        while let Some(record) = self.follower.next().await? {
            match (&record, self.skipping_through) {
                (Record::End(_), _) | (_, None) => return Ok(Some(message(&record)?)),
                (Record::Event(event), Some(last)) if event.seq == last => self.skipping_through = None,
                _ => {}
            }
        }
        Ok(None)
    }
}

fn message(record: &Record) -> Result<Event> {
    let (name, data) = to_stream_event(record)?;
    let message = Event::default().event(name);
    Ok(match record {
        Record::Event(event) => message.id(event.seq.to_string()).data(data),
        _ => message.data(data),
    })
}

fn last_event_id(headers: &HeaderMap) -> Result<Option<u64>, ApiError> {
    let Some(value) = headers.get("last-event-id") else { return Ok(None) };
    let seq = value.to_str().ok().and_then(|text| text.parse().ok());
    seq.map(Some).ok_or_else(|| ApiError::new(StatusCode::BAD_REQUEST, "Last-Event-ID must be an event's seq"))
}
