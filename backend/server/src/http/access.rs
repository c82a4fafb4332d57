//! Who may run programs and change the store.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use hotglass_api::Access;
use sha2::{Digest, Sha256};

use super::App;
use super::problem::ApiError;

pub enum Policy {
    Open,
    Token(String),
    ReadOnly,
}

/// A handler that takes this is reached only by those who may run and upload.
pub struct Permitted;

impl Policy {
    pub fn access(&self) -> Access {
        match self {
            Self::Open => Access::Open,
            Self::Token(_) => Access::Token,
            Self::ReadOnly => Access::ReadOnly,
        }
    }

    pub fn refuse_if_read_only(&self) -> Result<(), ApiError> {
        let refusal = "this server is read-only: it runs no programs and changes no stored traces";
        if matches!(self, Self::ReadOnly) { Err(ApiError::new(StatusCode::FORBIDDEN, refusal)) } else { Ok(()) }
    }
}

impl FromRequestParts<Arc<App>> for Permitted {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, ApiError> {
        app.policy.refuse_if_read_only()?;
        let Policy::Token(token) = &app.policy else { return Ok(Self) };
        // Comparing hashes takes no longer for a better guess.
        let refusal = match bearer(&parts.headers) {
            Some(given) if Sha256::digest(given) == Sha256::digest(token) => return Ok(Self),
            Some(_) => "that is not this server's token",
            None => "running and uploading need this server's token, as `Authorization: Bearer TOKEN`",
        };
        Err(ApiError::new(StatusCode::UNAUTHORIZED, refusal))
    }
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
