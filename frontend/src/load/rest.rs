//! The requests that the viewer makes. An error is a message for the reader.

use gloo::net::http::{Request, Response};
use hotglass_shared::api::{ExplorationRequest, ExplorationStatus, Problem, RunRequest, RunStatus};
use hotglass_shared::exploration::SearchLimits;
use hotglass_shared::walkthrough::{Summary, Walkthrough};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub const API: &str = "/api/v1";

pub async fn walkthroughs() -> Result<Vec<Summary>, String> {
    get("walkthroughs").await
}

pub async fn walkthrough(id: &str) -> Result<Walkthrough, String> {
    get(&format!("walkthroughs/{id}")).await
}

pub async fn run(id: &str) -> Result<RunStatus, String> {
    get(&format!("runs/{id}")).await
}

pub async fn start_run(request: &RunRequest) -> Result<RunStatus, String> {
    post("runs", request).await
}

pub async fn start_exploration(run: RunRequest) -> Result<ExplorationStatus, String> {
    post("explorations", &ExplorationRequest { run, limits: SearchLimits::default() }).await
}

pub async fn exploration(id: &str) -> Result<ExplorationStatus, String> {
    get(&format!("explorations/{id}")).await
}

pub async fn cancel_exploration(id: &str) -> Result<ExplorationStatus, String> {
    read(Request::delete(&format!("{API}/explorations/{id}")).send().await).await
}

async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T, String> {
    let request = Request::post(&format!("{API}/{path}")).json(body);
    read(request.map_err(|error| error.to_string())?.send().await).await
}

async fn get<T: DeserializeOwned>(path: &str) -> Result<T, String> {
    read(Request::get(&format!("{API}/{path}")).send().await).await
}

async fn read<T: DeserializeOwned>(response: Result<Response, gloo::net::Error>) -> Result<T, String> {
    let response = response.map_err(|_| "The Hotglass server cannot be reached. Is it still running?")?;
    if response.ok() {
        return response.json().await.map_err(|error| format!("The server's answer cannot be read: {error}"));
    }
    Err(match response.json::<Problem>().await {
        Ok(problem) => problem.detail,
        Err(_) => format!("The server answered {} {}.", response.status(), response.status_text()),
    })
}
