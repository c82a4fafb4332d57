//! `/api/v1/explorations`

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::IntoResponse;
use hotglass_shared::api::{ExplorationRequest, ExplorationStatus};
use serde_json::Value;

use super::App;
use super::problem::ApiError;
use super::runs::{parse_request, prepare, reserve};
use crate::runs::Exploration;

pub async fn create(
    State(app): State<Arc<App>>,
    body: Result<Json<Value>, JsonRejection>,
) -> Result<impl IntoResponse, ApiError> {
    let ExplorationRequest { run, limits } = parse_request(body?.0)?;
    let place = reserve(&app)?;
    let job = prepare(&app, &place, run).await?;
    let status = app.runs.explore(place, job, limits)?.status();
    Ok((StatusCode::CREATED, [(LOCATION, format!("/api/v1/explorations/{}", status.id))], Json(status)))
}

pub async fn show(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<ExplorationStatus>, ApiError> {
    Ok(Json(find(&app, &id?.0)?.status()))
}

pub async fn cancel(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<ExplorationStatus>, ApiError> {
    let exploration = find(&app, &id?.0)?;
    exploration.stop("the search was cancelled").await;
    Ok(Json(exploration.status()))
}

fn find(app: &App, id: &str) -> Result<Arc<Exploration>, ApiError> {
    let unknown =
        || format!("there is no exploration {id}; the server keeps only recent ones, and none across a restart");
    app.runs.exploration(id).ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, unknown()))
}
