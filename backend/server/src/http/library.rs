//! `/api/v1/library`

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hotglass_trace::profile::Profile;
use hotglass_trace::record::SourceFile;
use serde::Deserialize;
use utoipa::IntoParams;

use super::App;
use super::extract::Query;
use super::problem::ApiError;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SourceName {
    /// The JDK's, as a trace's header has it
    #[param(example = "17.0.15+6")]
    version: String,
    #[param(example = "java/util/HashMap.java")]
    path: String,
}

/// A source file of a JDK's class library
///
/// It comes from the `src.zip` of the server's JDK of exactly that version, so that its lines are those of the trace.
#[utoipa::path(get, path = "/library/source", operation_id = "librarySource", tag = "runs", params(SourceName),
    responses((status = OK, body = SourceFile)))]
pub async fn source(
    State(app): State<Arc<App>>,
    Query(SourceName { version, path }): Query<SourceName>,
) -> Result<Json<SourceFile>, ApiError> {
    let find = move || {
        let missing = |detail: String| ApiError::new(StatusCode::NOT_FOUND, detail);
        let mut jdks = app.offer.jdks().unwrap_or_default().into_iter();
        let jdk =
            jdks.find(|jdk| jdk.booted(Profile::default()).is_ok_and(|booted| booted.library.version() == version));
        let text = jdk.ok_or_else(|| missing(format!("this server does not have JDK {version}")))?.source(&path);
        let text =
            text.ok_or_else(|| missing(format!("JDK {version} is installed here without the source of {path}")))?;
        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
        Ok(Json(SourceFile { name, text: String::from_utf8_lossy(&text).into_owned() }))
    };
    tokio::task::spawn_blocking(find).await.map_err(anyhow::Error::from)?
}
