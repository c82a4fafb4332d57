//! Errors as `application/problem+json`.

use axum::Json;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use hotglass_api::{Diagnostic, Problem};
use hotglass_trace::file::DecodeError;
use hotglass_vm::LaunchError;

use crate::budget::Exhausted;
use crate::javac::{CompileError, JavacMissing, OverLimit};
use crate::jdks::JdkMissing;
use crate::readings::ReadError;
use crate::secrets::masked;
use crate::spool::SpoolError;
use crate::store::{Failure, StoreError};

pub const PROBLEM_JSON: &str = "application/problem+json";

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

    /// The cause is the operator's business, so it goes to the log alone.
    fn of_backend(failure: &Failure) -> Self {
        tracing::error!(cause = %failure, "the store failed");
        if failure.is_disk_full {
            Self::new(StatusCode::INSUFFICIENT_STORAGE, "the server's disk is full, so nothing was stored")
        } else {
            Self::new(StatusCode::SERVICE_UNAVAILABLE, "the server cannot use its store; its log says why")
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let Self { status, detail, diagnostics } = self;
        if status.is_server_error() {
            tracing::error!(status = status.as_u16(), detail = masked(&detail), "a request failed");
        }
        let title = status.canonical_reason().unwrap_or_default().to_owned();
        let problem = Problem { title, status: status.as_u16(), detail, diagnostics };
        let mut response = (status, [(CONTENT_TYPE, PROBLEM_JSON)], Json(problem)).into_response();
        if status == StatusCode::TOO_MANY_REQUESTS {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(1));
        } else if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Decides whose fault a failure to prepare a run is.
impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        match error.downcast::<CompileError>() {
            Ok(CompileError { output, diagnostics }) => Self { diagnostics, ..Self::unprocessable(output) },
            Err(error) if error.is::<LaunchError>() || error.is::<OverLimit>() => {
                Self::unprocessable(error.to_string())
            }
            Err(error) if error.is::<JavacMissing>() || error.is::<JdkMissing>() => {
                Self::new(StatusCode::NOT_IMPLEMENTED, error.to_string())
            }
            Err(error) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")),
        }
    }
}

impl From<Exhausted> for ApiError {
    fn from(error: Exhausted) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, error.to_string())
    }
}

impl From<SpoolError> for ApiError {
    fn from(error: SpoolError) -> Self {
        match error {
            SpoolError::Busy(error) => error.into(),
            SpoolError::Disk(_) => Self::new(StatusCode::SERVICE_UNAVAILABLE, error.to_string()),
        }
    }
}

impl From<ReadError> for ApiError {
    fn from(error: ReadError) -> Self {
        let status = match error {
            ReadError::Decode(DecodeError::TooLarge { .. }) | ReadError::TooHeavy => StatusCode::PAYLOAD_TOO_LARGE,
            ReadError::Decode(_) | ReadError::TooSlow => StatusCode::UNPROCESSABLE_ENTITY,
            ReadError::Panicked => StatusCode::INTERNAL_SERVER_ERROR,
            ReadError::Busy(_) => StatusCode::TOO_MANY_REQUESTS,
            ReadError::Store(error) => return error.into(),
            ReadError::Spool(error) => return error.into(),
        };
        Self::new(status, error.to_string())
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        let status = match error {
            StoreError::NoTrace | StoreError::NoShare => StatusCode::NOT_FOUND,
            StoreError::WrongToken => StatusCode::FORBIDDEN,
            StoreError::Damaged => StatusCode::INTERNAL_SERVER_ERROR,
            StoreError::OverQuota(_) => StatusCode::INSUFFICIENT_STORAGE,
            StoreError::Spool(error) => return error.into(),
            StoreError::Backend(failure) => return Self::of_backend(&failure),
        };
        Self::new(status, error.to_string())
    }
}
