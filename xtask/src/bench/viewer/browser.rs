//! A fresh headless Chromium, driven through WebDriver.

use std::fs;
use std::net::TcpListener;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;

use crate::bench::service::Service;

/// It has the measurements, and runs in each page before the page's own scripts.
const PROBE: &str = include_str!("probe.js");

pub struct Browser {
    agent: Agent,
    session: String,
    _driver: Service,
    profile: TempDir,
}

impl Browser {
    pub fn start() -> Result<Self> {
        let (port, profile) = (TcpListener::bind("127.0.0.1:0")?.local_addr()?.port(), tempfile::tempdir()?);
        let driver = Service::start(Command::new("chromedriver").arg(format!("--port={port}")), |line| {
            line.contains("successfully on port").then(|| format!("http://127.0.0.1:{port}"))
        })?;
        let agent = Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let folder = format!("--user-data-dir={}", profile.path().display());
        let mut browser = Self { agent, session: format!("{}/session", driver.origin), _driver: driver, profile };
        let arguments =
            ["--headless", "--no-sandbox", "--window-size=1440,1040", "--disable-background-networking", &folder];
        let wanted = json!({"goog:chromeOptions": {"args": arguments}, "timeouts": {"script": 120_000}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}))?;
        browser.session += &format!("/{}", session["sessionId"].as_str().context("there is no session")?);
        browser.post(
            "/goog/cdp/execute",
            json!({"cmd": "Page.addScriptToEvaluateOnNewDocument", "params": {"source": PROBE}}),
        )?;
        Ok(browser)
    }

    pub fn open(&self, address: &str) -> Result<()> {
        self.post("/url", json!({"url": address})).map(drop)
    }

    /// Calls one of the probe's functions.
    pub fn measure<const N: usize>(&self, call: &str) -> Result<[f64; N]> {
        let answer = self.post("/execute/sync", json!({"script": format!("return probe.{call}"), "args": []}))?;
        serde_json::from_value::<Vec<f64>>(answer)?.try_into().ok().context("the probe gave other figures")
    }

    pub fn choose_file(&self, path: &str) -> Result<()> {
        self.measure::<1>("until('input[type=file]')")?;
        let found = self.post("/element", json!({"using": "css selector", "value": "input[type=file]"}))?;
        let id = found.as_object().and_then(|it| it.values().next()?.as_str()).context("there is no file input")?;
        self.post(&format!("/element/{id}/value"), json!({"text": path})).map(drop)
    }

    /// The peak resident memory of its largest renderer process, Chromium's own share included.
    pub fn peak_megabytes(&self) -> Result<u64> {
        let peak = |process: fs::DirEntry| {
            let command = fs::read_to_string(process.path().join("cmdline")).ok()?;
            let status = fs::read_to_string(process.path().join("status")).ok()?;
            let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()?;
            (command.contains("--type=renderer") && command.contains(self.profile.path().to_str()?))
                .then_some(kilobytes / 1000)
        };
        fs::read_dir("/proc")?.flatten().filter_map(peak).max().context("no renderer is running")
    }

    fn post(&self, path: &str, body: Value) -> Result<Value> {
        let request = self.agent.post(format!("{}{path}", self.session)).content_type("application/json");
        let mut answer: Value = serde_json::from_reader(request.send(body.to_string())?.into_body().into_reader())?;
        ensure!(answer["value"]["error"].is_null(), "WebDriver says: {}", answer["value"]["message"]);
        Ok(answer["value"].take())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
    }
}
