//! The routes. See `docs/api.md`.

mod explorations;
mod guard;
mod pages;
mod problem;
mod runs;
mod stream;
mod walkthroughs;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{Method, StatusCode, Uri};
use axum::routing::{get, post};
use axum::{Router, middleware};
use tower_http::compression::CompressionLayer;

use self::problem::ApiError;
use crate::runs::Runs;
use crate::walkthroughs::Walkthroughs;

const MAX_BODY_BYTES: usize = 2 << 20;

pub struct App {
    pub walkthroughs: Walkthroughs,
    pub runs: Runs,
}

pub fn router(app: Arc<App>) -> Router {
    let api = Router::new()
        .route("/walkthroughs", get(walkthroughs::list))
        .route("/walkthroughs/{id}", get(walkthroughs::show))
        .route("/runs", post(runs::create))
        .route("/runs/{id}", get(runs::show).delete(runs::cancel))
        .route("/runs/{id}/events", get(stream::events))
        .route("/runs/{id}/file", get(runs::file))
        .route("/explorations", post(explorations::create))
        .route("/explorations/{id}", get(explorations::show).delete(explorations::cancel))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES));
    let pages = Router::new()
        .route("/", get(pages::viewer))
        .route("/w/{id}", get(pages::viewer))
        .route("/r/{id}", get(pages::viewer))
        .route("/static/{*path}", get(pages::asset))
        .layer(CompressionLayer::new());
    pages
        .nest("/api/v1", api)
        .fallback(not_found)
        .method_not_allowed_fallback(method_not_allowed)
        .layer(middleware::from_fn(guard::same_site_only))
        .with_state(app)
}

async fn not_found(uri: Uri) -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, format!("there is nothing at {}", uri.path()))
}

async fn method_not_allowed(method: Method) -> ApiError {
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route does not take {method}"))
}
