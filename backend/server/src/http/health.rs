//! `/api/v1/health`

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use hotglass_api::Health;

use super::App;

/// Whether the server is up, and how busy
#[utoipa::path(get, path = "/health", operation_id = "health", tag = "server", responses((status = OK, body = Health)))]
pub async fn show(State(app): State<Arc<App>>) -> Json<Health> {
    Json(Health {
        status: "ok".to_owned(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        access: app.policy.access(),
        unfinished: app.runs.unfinished(),
        workers_started: app.runs.workers_started(),
    })
}
