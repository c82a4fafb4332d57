//! Errors as `application/problem+json`.

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use hotglass_shared::api::{Diagnostic, Problem};
use hotglass_vm::LaunchError;

use crate::javac::{CompileError, JavacMissing};
use crate::runs::CompileTimeout;

pub struct ApiError {
    status: StatusCode,
    detail: String,
    diagnostics: Vec<Diagnostic>,
}

impl ApiError {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into(), diagnostics: Vec::new() }
    }

    pub fn unprocessable(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, detail)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let Self { status, detail, diagnostics } = self;
        let title = status.canonical_reason().unwrap_or_default().to_owned();
        let problem = Problem { title, status: status.as_u16(), detail, diagnostics };
        let mut response = (status, [(CONTENT_TYPE, "application/problem+json")], Json(problem)).into_response();
        if status == StatusCode::TOO_MANY_REQUESTS {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(1));
        }
        response
    }
}

/// Decides whose fault a failure to prepare a run is.
impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        match error.downcast::<CompileError>() {
            Ok(CompileError { output, diagnostics }) => Self { diagnostics, ..Self::unprocessable(output) },
            Err(error) if error.is::<LaunchError>() || error.is::<CompileTimeout>() => {
                Self::unprocessable(error.to_string())
            }
            Err(error) if error.is::<JavacMissing>() => Self::new(StatusCode::NOT_IMPLEMENTED, error.to_string()),
            Err(error) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")),
        }
    }
}

impl From<JsonRejection> for ApiError {
    fn from(rejection: JsonRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}

impl From<PathRejection> for ApiError {
    fn from(rejection: PathRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}
