//! `/api/v1/traces`: storing, fetching and removing.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use futures_util::stream;
use hotglass_api::{Receipt, Share};
use serde::Deserialize;
use utoipa::IntoParams;

use super::access::{Permitted, bearer};
use super::extract::{JsonBody, Path, Query};
use super::openapi::TraceFile;
use super::problem::ApiError;
use super::{API, App, guard, upload};
use crate::store::{ShareKey, Store, StoreError, new_secret};

/// Over a hundred million ordinary events.
const MAX_TRACE_BYTES: u64 = 1 << 30;
const MAX_NOTES: usize = 200;
const MAX_NOTE_CHARACTERS: usize = 4000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Credential {
    /// For a client that cannot send it as `Authorization: Bearer`
    delete_token: Option<String>,
}

/// Store a trace
///
/// The body is a whole `.hgt` file. Each upload is a share of its own, even of a trace that is stored already.
#[utoipa::path(post, path = "/traces", operation_id = "storeTrace", tag = "traces", security((), ("server_token" = [])),
    request_body(content = TraceFile, content_type = "application/octet-stream"),
    responses((status = CREATED, body = Receipt)))]
pub async fn create(
    State(app): State<Arc<App>>,
    _: Permitted,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, ApiError> {
    let file = upload::receive(&app, &headers, body, MAX_TRACE_BYTES).await?;
    app.readings.check(file.clone()).await?;
    let delete_token = new_secret().map_err(anyhow::Error::from)?;
    let key = ShareKey::of_token(file.digest.clone(), &delete_token);
    store(&app)?.add(&key, file).await?;

    let ShareKey { trace: id, share } = key;
    let (location, url) = (format!("{API}/traces/{id}"), format!("{}/t/{id}", guard::own_origin(&headers)));
    Ok((StatusCode::CREATED, [(LOCATION, location)], Json(Receipt { id, url, share, delete_token })))
}

/// Download a trace
#[utoipa::path(get, path = "/traces/{id}/file", operation_id = "traceFile", tag = "traces", params(("id" = String, Path)),
    responses((status = OK, body = TraceFile, content_type = "application/octet-stream")))]
pub async fn file(State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<impl IntoResponse, ApiError> {
    let (length, pieces) = app.readings.download(store(&app)?, &app.budget, &id).await?;
    Ok(([(CONTENT_LENGTH, length)], download(Body::from_stream(stream::iter(pieces)), &id[..12])))
}

/// Remove a share
///
/// Only the upload that got this delete token goes. The trace stays for as long as another share has it.
#[utoipa::path(delete, path = "/traces/{id}", operation_id = "removeShare", tag = "traces", security(("delete_token" = [])),
    params(("id" = String, Path), Credential), responses((status = NO_CONTENT, description = "It is gone")))]
pub async fn remove(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(credential): Query<Credential>,
    headers: HeaderMap,
) -> Result<StatusCode, ApiError> {
    let key = own_share(&app, id, credential.delete_token.as_deref().or(bearer(&headers)))?;
    store(&app)?.remove(&key).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A share's notes
#[utoipa::path(get, path = "/traces/{id}/shares/{share}", operation_id = "share", tag = "traces",
    params(("id" = String, Path), ("share" = String, Path)), responses((status = OK, body = Share)))]
pub async fn share(
    State(app): State<Arc<App>>,
    Path((trace, share)): Path<(String, String)>,
) -> Result<Json<Share>, ApiError> {
    Ok(Json(store(&app)?.share(&ShareKey { trace, share }).await?))
}

/// Replace a share's notes
#[utoipa::path(put, path = "/traces/{id}/shares/{share}", operation_id = "setShare", tag = "traces",
    security(("delete_token" = [])), params(("id" = String, Path), ("share" = String, Path)), request_body = Share,
    responses((status = OK, body = Share)))]
pub async fn set_share(
    State(app): State<Arc<App>>,
    Path((id, name)): Path<(String, String)>,
    headers: HeaderMap,
    JsonBody(share): JsonBody<Share>,
) -> Result<Json<Share>, ApiError> {
    let key =
        Some(own_share(&app, id, bearer(&headers))?).filter(|key| key.share == name).ok_or(StoreError::WrongToken)?;
    if share.notes.len() > MAX_NOTES || share.notes.iter().any(|note| note.text.chars().count() > MAX_NOTE_CHARACTERS) {
        let limit = format!("a share can have {MAX_NOTES} notes of {MAX_NOTE_CHARACTERS} characters each, and no more");
        return Err(ApiError::unprocessable(limit));
    }
    store(&app)?.set_share(&key, &share).await?;
    Ok(Json(share))
}

pub fn store(app: &App) -> Result<&Store, ApiError> {
    app.store.as_ref().map_err(|reason| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, reason))
}

/// `name` is ours, never a user's.
pub fn download(file: Body, name: &str) -> impl IntoResponse + use<> {
    let disposition = format!("attachment; filename=\"{name}.hgt\"");
    ([(CONTENT_TYPE, "application/octet-stream".to_owned()), (CONTENT_DISPOSITION, disposition)], file)
}

fn own_share(app: &App, id: String, delete_token: Option<&str>) -> Result<ShareKey, ApiError> {
    app.policy.refuse_if_read_only()?;
    let missing =
        || ApiError::new(StatusCode::UNAUTHORIZED, "this needs the share's delete token, as `Authorization: Bearer`");
    Ok(ShareKey::of_token(id, delete_token.ok_or_else(missing)?))
}
