//! A large body, within the limits on size, time and the server's budget.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::header::CONTENT_LENGTH;
use axum::http::{HeaderMap, StatusCode};
use futures_util::StreamExt;

use super::App;
use super::problem::ApiError;
use crate::spool::Spool;

const LONGEST_UPLOAD: Duration = Duration::from_secs(600);

pub async fn receive(app: &App, headers: &HeaderMap, body: Body, max_bytes: u64) -> Result<Arc<Spool>, ApiError> {
    let check_size = |bytes: u64| {
        let refusal = || format!("the upload is larger than the limit of {} MiB", max_bytes >> 20);
        if bytes > max_bytes { Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, refusal())) } else { Ok(()) }
    };
    check_size(headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok()).unwrap_or(0))?;
    let mut received = 0;
    let pieces = body.into_data_stream().map(|piece| {
        let piece =
            piece.map_err(|error| ApiError::new(StatusCode::BAD_REQUEST, format!("the upload broke off: {error}")))?;
        received += piece.len() as u64;
        check_size(received).map(|()| piece)
    });
    let too_slow =
        |_| ApiError::new(StatusCode::REQUEST_TIMEOUT, "the upload took longer than the limit of 10 minutes");
    tokio::time::timeout(LONGEST_UPLOAD, Spool::fill(pieces, &app.budget)).await.map_err(too_slow)?
}
