//! The routes. See `docs/api.md`.

mod access;
mod evidence;
mod explorations;
mod extract;
mod guard;
mod health;
mod library;
mod log;
mod openapi;
mod pages;
mod problem;
mod reading;
mod runs;
mod stream;
mod traces;
mod upload;
mod walkthroughs;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{Method, StatusCode};
use axum::routing::get;
use axum::{Json, Router, middleware};
use tower_http::compression::CompressionLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::access::Policy;
use self::pages::Compressed;
use self::problem::ApiError;
pub use self::walkthroughs::Recorded;
use crate::budget::Budget;
use crate::readings::Readings;
use crate::runs::{Offer, Runs};
use crate::store::Store;
use crate::walkthroughs::Walkthroughs;

const API: &str = "/api/v1";
const MAX_JSON_BYTES: usize = 2 << 20;
const LONGEST_PAUSE_IN_A_BODY: Duration = Duration::from_secs(30);

pub struct App {
    pub walkthroughs: Walkthroughs,
    pub recorded: Recorded,
    pub compressed: Compressed,
    pub runs: Runs,
    pub offer: Offer,
    /// Or why the default one could not be opened.
    pub store: Result<Store, String>,
    pub readings: Readings,
    pub budget: Budget,
    pub policy: Policy,
    /// The names by which the server may be addressed, besides `localhost`.
    pub hosts: Vec<String>,
}

pub fn router(app: Arc<App>) -> Router {
    let routes = OpenApiRouter::new()
        .routes(routes!(walkthroughs::list))
        .routes(routes!(walkthroughs::show))
        .routes(routes!(walkthroughs::file))
        // Only the routes above, which every first visit asks for.
        .layer(CompressionLayer::new())
        .routes(routes!(health::show))
        .routes(routes!(runs::create))
        .routes(routes!(runs::show, runs::cancel))
        .routes(routes!(stream::events))
        .routes(routes!(runs::page))
        .routes(routes!(runs::state))
        .routes(routes!(runs::file))
        .routes(routes!(library::source))
        .routes(routes!(explorations::create))
        .routes(routes!(explorations::show, explorations::cancel))
        .routes(routes!(traces::create))
        .routes(routes!(reading::show, traces::remove))
        .routes(routes!(traces::file))
        .routes(routes!(traces::share, traces::set_share))
        .routes(routes!(reading::events))
        .routes(routes!(reading::definitions))
        .routes(routes!(reading::state))
        .routes(routes!(reading::difference))
        .routes(routes!(evidence::import))
        .routes(routes!(evidence::decode, evidence::decode_json));
    let (api, description) = OpenApiRouter::with_openapi(openapi::outline()).nest(API, routes).split_for_parts();
    let description = Json(openapi::complete(description));

    let pages = Router::new()
        .route("/", get(pages::viewer))
        .route("/open", get(pages::viewer))
        .route("/decode", get(pages::viewer))
        .route("/playground", get(pages::viewer))
        .route("/glossary", get(pages::viewer))
        .route("/w/{id}", get(pages::viewer))
        .route("/r/{id}", get(pages::viewer))
        .route("/t/{id}", get(pages::stored_trace))
        .route("/static/{*path}", get(pages::asset))
        .route(&format!("{API}/docs"), get(pages::reference))
        .route(&format!("{API}/openapi.json"), get(async move || description.clone()));
    let routed = pages
        .merge(api)
        .fallback(pages::not_found)
        .method_not_allowed_fallback(method_not_allowed)
        .layer(DefaultBodyLimit::max(MAX_JSON_BYTES))
        .layer(RequestBodyTimeoutLayer::new(LONGEST_PAUSE_IN_A_BODY))
        .layer(middleware::from_fn_with_state(app.clone(), guard::same_site_only))
        .layer(middleware::from_fn(log::request))
        .with_state(app);
    // A router's own layers come after its routing, so this needs a router around it.
    Router::new().fallback_service(routed).layer(middleware::map_request(without_trailing_slash))
}

async fn without_trailing_slash(mut request: Request) -> Request {
    let (path, query) = (request.uri().path(), request.uri().query());
    if let Some(path) = path.strip_suffix('/').filter(|path| !path.is_empty())
        && let Ok(uri) = query.map_or_else(|| path.to_owned(), |query| format!("{path}?{query}")).parse()
    {
        *request.uri_mut() = uri;
    }
    request
}

async fn method_not_allowed(method: Method) -> ApiError {
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route does not take {method}"))
}
