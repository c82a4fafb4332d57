//! The viewer's page and its files.

use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};

use super::problem::ApiError;
use crate::assets::Assets;

/// Every page is the same file: the viewer reads the address to know what to show.
pub async fn viewer(headers: HeaderMap) -> Result<Response, ApiError> {
    respond("index.html", &headers)
}

pub async fn asset(path: Result<Path<String>, PathRejection>, headers: HeaderMap) -> Result<Response, ApiError> {
    respond(&path?.0, &headers)
}

fn respond(path: &str, headers: &HeaderMap) -> Result<Response, ApiError> {
    let file =
        Assets::get(path).ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, format!("there is no file {path}")))?;
    let digest: String = file.metadata.sha256_hash()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    // Weak, because the body may be compressed. The browser asks each time, so it never mixes two releases.
    let etag = format!("W/\"{digest}\"");
    let caching = [(ETAG, etag.as_str()), (CACHE_CONTROL, "no-cache")];
    if headers.get(IF_NONE_MATCH).is_some_and(|known| *known == etag) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    Ok((caching, [(CONTENT_TYPE, file.metadata.mimetype())], file.data).into_response())
}
