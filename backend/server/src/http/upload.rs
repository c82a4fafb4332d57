//! A large body, within the limits on size, time and the server's memory.

use std::time::Duration;

use axum::body::Body;
use axum::http::header::CONTENT_LENGTH;
use axum::http::{HeaderMap, StatusCode};
use bytes::Bytes;
use futures_util::TryStreamExt;

use super::App;
use super::problem::ApiError;

const MAX_UPLOAD_BYTES: u64 = 128 << 20;
const LONGEST_UPLOAD: Duration = Duration::from_secs(600);

pub async fn receive(app: &App, headers: &HeaderMap, body: Body) -> Result<Bytes, ApiError> {
    let too_slow =
        |_| ApiError::new(StatusCode::REQUEST_TIMEOUT, "the upload took longer than the limit of 10 minutes");
    tokio::time::timeout(LONGEST_UPLOAD, collect(app, headers, body)).await.map_err(too_slow)?
}

async fn collect(app: &App, headers: &HeaderMap, body: Body) -> Result<Bytes, ApiError> {
    let check_size = |bytes: u64| {
        let refusal = || format!("the upload is larger than the limit of {} MiB", MAX_UPLOAD_BYTES >> 20);
        if bytes > MAX_UPLOAD_BYTES { Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, refusal())) } else { Ok(()) }
    };
    check_size(headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok()).unwrap_or(0))?;
    let broken_off = |error| ApiError::new(StatusCode::BAD_REQUEST, format!("the upload broke off: {error}"));
    let (mut pieces, mut file, mut allowance) = (body.into_data_stream(), Vec::new(), app.budget.take(0)?);
    while let Some(piece) = pieces.try_next().await.map_err(broken_off)? {
        check_size((file.len() + piece.len()) as u64)?;
        allowance.add(app.budget.take(piece.len() as u64)?);
        file.extend_from_slice(&piece);
    }
    Ok(allowance.tie_to(file.into()))
}
