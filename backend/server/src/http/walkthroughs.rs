//! `/api/v1/walkthroughs`

use std::collections::HashMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use hotglass_explain::walkthrough::{Summary, Walkthrough, run_name};
use serde::Deserialize;
use tokio::sync::OnceCell;
use utoipa::IntoParams;

use super::App;
use super::extract::{Path, Query};
use super::openapi::TraceFile;
use super::problem::ApiError;
use super::runs::reserve;
use super::traces::download;
use crate::walkthroughs::{self, Walkthroughs};

/// Each run of each walkthrough, by id and name, from when it is first asked for.
pub struct Recorded(HashMap<(String, String), OnceCell<Bytes>>);

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct RunName {
    /// `fixed`, a defect or a variant; its own by default
    run: Option<String>,
}

/// The walkthroughs, in learning order
#[utoipa::path(get, path = "/walkthroughs", operation_id = "walkthroughs", tag = "walkthroughs",
    responses((status = OK, body = Vec<Summary>)))]
pub async fn list(State(app): State<Arc<App>>) -> Json<Vec<Summary>> {
    Json(app.walkthroughs.iter().map(Walkthrough::summary).collect())
}

/// A walkthrough, with its sources, settings and steps
#[utoipa::path(get, path = "/walkthroughs/{id}", operation_id = "walkthrough", tag = "walkthroughs",
    params(("id" = String, Path, example = "contention")), responses((status = OK, body = Walkthrough)))]
pub async fn show(State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<Response, ApiError> {
    Ok(Json(find(&app, &id)?).into_response())
}

/// Download a walkthrough's trace
///
/// It is recorded once. That needs no token, since both the program and its settings are the server's own.
#[utoipa::path(get, path = "/walkthroughs/{id}/file", operation_id = "walkthroughFile", tag = "walkthroughs",
    params(("id" = String, Path, example = "contention"), RunName),
    responses((status = OK, body = TraceFile, content_type = "application/octet-stream")))]
pub async fn file(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(RunName { run }): Query<RunName>,
) -> Result<impl IntoResponse, ApiError> {
    let whole = find(&app, &id)?;
    let name = run.unwrap_or_else(|| run_name(whole.settings.defect));
    let unknown = || ApiError::new(StatusCode::NOT_FOUND, format!("the walkthrough {id} has no run named {name}"));
    let cell = app.recorded.0.get(&(id.clone(), name.clone())).ok_or_else(unknown)?;
    let record = async || {
        let job = walkthroughs::job(&whole.of_named_run(&name).ok_or_else(unknown)?)?;
        let run = app.runs.start(reserve(&app)?, job)?;
        let failed = || format!("the walkthrough could not be recorded: {}", serde_json::json!(run.status().outcome));
        run.repeatable_file().await.ok_or_else(|| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, failed()))
    };
    Ok(download(cell.get_or_try_init(record).await?.clone().into(), &whole.id))
}

pub fn find<'a>(app: &'a App, id: &str) -> Result<&'a Walkthrough, ApiError> {
    app.walkthroughs
        .get(id)
        .ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, format!("there is no walkthrough {id}")))
}

impl Recorded {
    pub fn for_each_of(walkthroughs: &Walkthroughs) -> Self {
        let keys = walkthroughs.iter().flat_map(|it| it.named_runs().into_iter().map(|run| (it.id.clone(), run.name)));
        Self(keys.map(|key| (key, OnceCell::new())).collect())
    }
}
