//! `/api/v1/runs`

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, LOCATION};
use axum::http::request::Parts;
use axum::response::IntoResponse;
use hotglass_shared::api::{RunRequest, RunStatus};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::App;
use super::problem::ApiError;
use crate::job::Job;
use crate::runs::{Place, Run};
use crate::walkthroughs;

/// Insisting on JSON is a guard too: a form on another site cannot send it.
pub async fn create(
    State(app): State<Arc<App>>,
    body: Result<Json<Value>, JsonRejection>,
) -> Result<impl IntoResponse, ApiError> {
    let request = parse_request(body?.0)?;
    let place = reserve(&app)?;
    let job = prepare(&app, &place, request).await?;
    let run = app.runs.start(place, job)?;
    Ok((StatusCode::CREATED, [(LOCATION, format!("/api/v1/runs/{}", run.id()))], Json(run.status())))
}

pub async fn show(NamedRun(run): NamedRun) -> Json<RunStatus> {
    Json(run.status())
}

pub async fn cancel(NamedRun(run): NamedRun) -> Json<RunStatus> {
    run.stop("the run was cancelled").await;
    Json(run.status())
}

pub async fn file(NamedRun(run): NamedRun) -> impl IntoResponse {
    let disposition = format!("attachment; filename=\"{}.hgt\"", run.id());
    ([(CONTENT_TYPE, "application/octet-stream".to_owned()), (CONTENT_DISPOSITION, disposition)], run.file())
}

/// The run whose id is in the path.
pub struct NamedRun(pub Arc<Run>);

impl FromRequestParts<Arc<App>> for NamedRun {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, ApiError> {
        let Path(id) = Path::<String>::from_request_parts(parts, app).await?;
        let unknown = format!("there is no run {id}; the server keeps only recent runs, and none across a restart");
        app.runs.get(&id).map(Self).ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, unknown))
    }
}

pub fn reserve(app: &App) -> Result<Place, ApiError> {
    let full = || ApiError::new(StatusCode::TOO_MANY_REQUESTS, "too many runs are waiting; try again shortly");
    app.runs.reserve().ok_or_else(full)
}

/// `Settings` skips unknown fields, so that old readers open new traces. In a request, one is a typing mistake.
pub fn parse_request<T: DeserializeOwned>(body: Value) -> Result<T, ApiError> {
    let mut unknown = None;
    let request = serde_ignored::deserialize(body, |path| unknown = Some(path.to_string().replace("?.", "")));
    match (request, unknown) {
        (Ok(request), None) => Ok(request),
        (Ok(_), Some(field)) => Err(ApiError::unprocessable(format!("unknown field `{field}`"))),
        (Err(error), _) => Err(ApiError::unprocessable(error.to_string())),
    }
}

pub async fn prepare(app: &App, place: &Place, request: RunRequest) -> Result<Job, ApiError> {
    match request {
        RunRequest { walkthrough: Some(id), source: None, file_name: None, main_class: None, settings } => {
            Ok(walkthroughs::job(super::walkthroughs::find(app, &id)?, settings)?)
        }
        RunRequest { walkthrough: None, source: Some(source), file_name, main_class, settings } => {
            let file_name = file_name.as_deref().unwrap_or("Main.java");
            if !is_plain_java_name(file_name) {
                return Err(ApiError::unprocessable("`file_name` must be a name like Main.java, without folders"));
            }
            let input = app.runs.compile(place, file_name, &source).await?;
            Ok(Job::new(input, main_class.as_deref(), settings.unwrap_or_default()).map_err(anyhow::Error::from)?)
        }
        _ => Err(ApiError::unprocessable(
            "give either `walkthrough` or `source`; `file_name` and `main_class` go only with `source`",
        )),
    }
}

/// The name becomes that of a temporary file.
fn is_plain_java_name(name: &str) -> bool {
    let is_plain = |character: char| character.is_alphanumeric() || "_$-.() ".contains(character);
    name.strip_suffix(".java").is_some_and(|stem| (1..=200).contains(&stem.len()) && stem.chars().all(is_plain))
}
