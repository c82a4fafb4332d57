//! This server runs programs, so another site's page must not be able to use it through the visitor's browser.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::App;
use super::problem::ApiError;

/// The viewer places things with `style` attributes.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src-attr 'unsafe-inline'; \
    object-src 'none'; base-uri 'none'; form-action 'none'";

pub async fn same_site_only(State(app): State<Arc<App>>, request: Request, next: Next) -> Result<Response, ApiError> {
    let host = host(request.headers());
    if !cannot_be_rebound(host, &app.hosts) {
        let advice = "address this server as localhost or by its IP address, or start it with --host NAME";
        return Err(ApiError::new(StatusCode::FORBIDDEN, advice));
    }
    let is_own =
        |origin: &[u8]| ["http", "https"].iter().any(|scheme| origin == format!("{scheme}://{host}").as_bytes());
    if request.headers().get(ORIGIN).is_some_and(|origin| !is_own(origin.as_bytes())) {
        return Err(ApiError::new(StatusCode::FORBIDDEN, "requests from another site's pages are refused"));
    }
    // In a frame, these two pages only play.
    let can_be_embedded = ["/t/", "/w/"].iter().any(|page| request.uri().path().starts_with(page));
    let policy = if can_be_embedded { POLICY.to_owned() } else { format!("{POLICY}; frame-ancestors 'none'") };
    let headers =
        [(CONTENT_SECURITY_POLICY, &*policy), (X_CONTENT_TYPE_OPTIONS, "nosniff"), (REFERRER_POLICY, "same-origin")];
    Ok((headers, next.run(request).await).into_response())
}

/// What the client calls this server, such as `https://example.org`.
pub fn own_origin(headers: &HeaderMap) -> String {
    let says_https = |name: &str| headers.get(name).is_some_and(|value| value.as_bytes().starts_with(b"https"));
    format!(
        "{}://{}",
        if says_https("origin") || says_https("x-forwarded-proto") { "https" } else { "http" },
        host(headers)
    )
}

fn host(headers: &HeaderMap) -> &str {
    headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default()
}

/// Whoever owns any other name can point it at this machine, and would then count as the same origin.
fn cannot_be_rebound(host: &str, own_names: &[String]) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        let mut names = own_names.iter().map(String::as_str).chain(["localhost"]);
        names.any(|own| name.eq_ignore_ascii_case(own)) || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}
