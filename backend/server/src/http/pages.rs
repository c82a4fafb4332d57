//! The viewer's page and its files.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::header::{
    ACCEPT, ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use bytes::Bytes;
use tokio::sync::Mutex;

use super::extract::Path;
use super::problem::ApiError;
use super::{App, Policy};
use crate::assets::{self, Assets};
use crate::export::page;

const VIEWER_START: Duration = Duration::from_secs(5);

/// By their contents' hash. Compressing the viewer anew for each of a class of students would take most of the time.
#[derive(Default)]
pub struct Compressed(Mutex<HashMap<String, Bytes>>);

/// Every page is the same file: the viewer reads the address to know what to show.
pub async fn viewer(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Response, ApiError> {
    if matches!(app.policy, Policy::ReadOnly) {
        return Ok(([(CACHE_CONTROL, "no-cache")], Html(page::of_read_only_server()?)).into_response());
    }
    respond(&app, "index.html", &headers).await
}

/// The trace is fetched and checked while the browser loads the viewer, which then finds it ready.
pub async fn stored_trace(app: State<Arc<App>>, uri: Uri, headers: HeaderMap) -> Result<Response, ApiError> {
    let (own_app, id) = (app.0.clone(), uri.path().rsplit('/').next().unwrap_or_default().to_owned());
    tokio::spawn(async move {
        if let Ok(store) = &own_app.store
            && let Ok(_download) = own_app.readings.download(store, &own_app.budget, &id).await
        {
            tokio::time::sleep(VIEWER_START).await;
        }
    });
    viewer(app, headers).await
}

pub async fn reference(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Response, ApiError> {
    respond(&app, "reference.html", &headers).await
}

pub async fn asset(
    State(app): State<Arc<App>>,
    Path(path): Path<String>,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    respond(&app, &path, &headers).await
}

/// A page for a person, and a problem for a program.
pub async fn not_found(State(app): State<Arc<App>>, uri: Uri, headers: HeaderMap) -> Result<Response, ApiError> {
    let wants_page = headers.get(ACCEPT).is_some_and(|accepted| accepted.as_bytes().starts_with(b"text/html"));
    if !wants_page || uri.path().starts_with("/api/") {
        return Err(ApiError::new(StatusCode::NOT_FOUND, format!("there is nothing at {}", uri.path())));
    }
    Ok((StatusCode::NOT_FOUND, respond(&app, "missing.html", &HeaderMap::new()).await?).into_response())
}

async fn respond(app: &App, path: &str, headers: &HeaderMap) -> Result<Response, ApiError> {
    let file =
        Assets::get(path).ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, format!("there is no file {path}")))?;
    // Weak, because the body may be compressed. The browser asks each time, so it never mixes two releases.
    let etag = format!("W/\"{}\"", hex::encode(&file.metadata.sha256_hash()[..16]));
    let caching = [(ETAG, etag.as_str()), (CACHE_CONTROL, "no-cache"), (VARY, "accept-encoding")];
    if headers.get(IF_NONE_MATCH).is_some_and(|known| *known == etag) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let kind = [(CONTENT_TYPE, file.metadata.mimetype())];
    let encodings = headers.get(ACCEPT_ENCODING).and_then(|accepted| accepted.to_str().ok()).unwrap_or_default();
    let accepts = |wanted: &str| encodings.split(',').any(|encoding| encoding.trim() == wanted);
    if let Some(packed) = accepts("br").then(|| Assets::get(&format!("{path}.br"))).flatten() {
        return Ok((caching, kind, [(CONTENT_ENCODING, "br")], packed.data).into_response());
    } else if !accepts("gzip") {
        return Ok((caching, kind, file.data).into_response());
    }
    let mut known = app.compressed.0.lock().await;
    if !known.contains_key(&etag) {
        let packed = tokio::task::block_in_place(|| assets::gzip(&file.data)).map_err(anyhow::Error::from)?;
        known.insert(etag.clone(), packed.into());
    }
    Ok((caching, kind, [(CONTENT_ENCODING, "gzip")], known[&etag].clone()).into_response())
}
