//! `/api/v1/walkthroughs`

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hotglass_shared::walkthrough::{Summary, Walkthrough};

use super::App;
use super::problem::ApiError;

pub async fn list(State(app): State<Arc<App>>) -> Json<Vec<Summary>> {
    Json(app.walkthroughs.iter().map(Walkthrough::summary).collect())
}

pub async fn show(State(app): State<Arc<App>>, id: Result<Path<String>, PathRejection>) -> Result<Response, ApiError> {
    Ok(Json(find(&app, &id?.0)?).into_response())
}

pub fn find<'a>(app: &'a App, id: &str) -> Result<&'a Walkthrough, ApiError> {
    app.walkthroughs
        .get(id)
        .ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, format!("there is no walkthrough {id}")))
}
