//! `/api/v1/imports` and `/api/v1/decode`. Neither stores anything.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use hotglass_evidence::{Import, ImportError, Importer, Summary};
use hotglass_explain::reading::{self, Decoded};
use hotglass_trace::profile::Profile;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::access::Permitted;
use super::extract::{JsonBody, Query};
use super::openapi::TraceFile;
use super::problem::ApiError;
use super::{App, traces, upload};
use crate::spool::Spool;

const MAX_LOG_BYTES: u64 = 128 << 20;
const PIECE_BYTES: usize = 1 << 20;
/// It bounds how long one request can keep a core.
const MAX_UNPACKED_BYTES: u64 = 512 << 20;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ImportQuery {
    /// What to call the file
    name: Option<String>,
    /// Read mark words as this JDK would
    profile: Option<Profile>,
    /// Answer with a `.hgt` file, which `POST /traces` can share
    #[serde(default)]
    trace: bool,
    /// Keep the command line and environment variables in that file
    #[serde(default)]
    include_environment: bool,
}

#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub struct DecodeRequest {
    /// In hexadecimal, such as `0x00007f08f0014805`
    word: String,
    /// Without it, every JDK's reading is given
    profile: Option<Profile>,
}

/// Read a real JVM's output
///
/// The body is a log, a crash file, a thread dump, a JOL printout or machine code, or several of them one after another;
/// or a flight recording. It may be packed with gzip.
#[utoipa::path(post, path = "/imports", operation_id = "import", tag = "evidence", security((), ("server_token" = [])),
    params(ImportQuery), request_body(content = String, content_type = "text/plain"),
    responses((status = OK, content((Summary = "application/json"), (TraceFile = "application/octet-stream")))))]
pub async fn import(
    State(app): State<Arc<App>>,
    _: Permitted,
    Query(query): Query<ImportQuery>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, ApiError> {
    let text = upload::receive(&app, &headers, body, MAX_LOG_BYTES).await?;
    let answer = move || {
        let mut import = read(text, &query)?;
        if !query.trace {
            return Ok(Json(import.summary()).into_response());
        } else if !query.include_environment {
            import.report.forget_environment();
        }
        let mut file = Vec::new();
        let written = import.write_trace(&mut file, env!("CARGO_PKG_VERSION"));
        written.map_err(|error| ApiError::unprocessable(error.to_string()))?;
        Ok(traces::download(file.into(), "import").into_response())
    };
    app.readings.in_turn(answer).await?
}

/// Decode a mark word
#[utoipa::path(get, path = "/decode", operation_id = "decode", tag = "evidence", params(DecodeRequest),
    responses((status = OK, body = Decoded)))]
pub async fn decode(Query(request): Query<DecodeRequest>) -> Result<Json<Decoded>, ApiError> {
    let word = reading::parse(&request.word).map_err(|error| ApiError::unprocessable(error.to_string()))?;
    Ok(Json(reading::decode(word, request.profile)))
}

/// Decode a mark word given as JSON
#[utoipa::path(post, path = "/decode", operation_id = "decodeJson", tag = "evidence", request_body = DecodeRequest,
    responses((status = OK, body = Decoded)))]
pub async fn decode_json(JsonBody(request): JsonBody<DecodeRequest>) -> Result<Json<Decoded>, ApiError> {
    decode(Query(request)).await
}

fn read(text: Arc<Spool>, query: &ImportQuery) -> Result<Import, ApiError> {
    let refusal = |error: ImportError| ApiError::unprocessable(error.to_string());
    let mut importer = Importer::new(query.profile).unpacking_at_most(MAX_UNPACKED_BYTES);
    importer.begin(query.name.as_deref().unwrap_or("the upload")).map_err(refusal)?;
    for piece in text.pieces(PIECE_BYTES) {
        importer.feed(&piece?).map_err(refusal)?;
    }
    importer.finish().map_err(refusal)
}
