//! A headless browser behind WebDriver: Chromium, or the one that `HOTGLASS_BROWSER` names.

use std::io::{BufRead, BufReader, Read};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;

const VIEWPORT: [u32; 2] = [1280, 720];

#[derive(Clone, Copy, PartialEq)]
pub enum Browser {
    Chromium,
    Firefox,
}

pub struct Driver {
    /// The WebDriver session's address.
    session: String,
    /// What Firefox prints, since it has no log that WebDriver can ask for.
    printed: Option<fs::File>,
    _process: Process,
    /// For the browser's profile, which a driver that is killed would leave behind.
    _temporary: TempDir,
}

impl Browser {
    pub fn chosen() -> Self {
        match env::var("HOTGLASS_BROWSER").as_deref() {
            Err(_) | Ok("chromium") => Self::Chromium,
            Ok("firefox") => Self::Firefox,
            Ok(other) => panic!("HOTGLASS_BROWSER is chromium or firefox, not {other}"),
        }
    }
}

impl Driver {
    pub async fn start() -> (Self, Client) {
        // Left to choose, chromedriver picks a port that is free for IPv6, and gives up if it is taken for IPv4.
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let temporary = tempfile::tempdir().unwrap();
        let (process, capabilities, printed) = match Browser::chosen() {
            Browser::Chromium => (start_chromedriver(port, temporary.path()), chromium_capabilities(), None),
            Browser::Firefox => {
                let (process, printed) = start_geckodriver(port, temporary.path()).await;
                (process, firefox_capabilities(), Some(printed))
            }
        };
        let origin = format!("http://127.0.0.1:{port}");
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client =
            builder.capabilities(serde_json::from_value(capabilities).unwrap()).connect(&origin).await.unwrap();
        let session = format!("{origin}/session/{}", client.session_id().await.unwrap().unwrap());
        let driver = Self { session, printed, _process: process, _temporary: temporary };
        if Browser::chosen() == Browser::Firefox {
            set_viewport(&client, VIEWPORT).await;
        }
        (driver, client)
    }

    pub fn console_errors(&self) -> Vec<Value> {
        let Some(mut printed) = self.printed.as_ref() else {
            let log = post(&format!("{}/se/log", self.session), &json!({"type": "browser"}));
            return log["value"].as_array().unwrap().clone();
        };
        let mut bytes = Vec::new();
        printed.read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).lines().filter(|line| is_error_of_page(line)).map(Value::from).collect()
    }

    /// Its address and its text, as JSON. A failure that shows once in many runs has to explain itself.
    fn page_on_show(&self) -> Result<String, ureq::Error> {
        let script = json!({"script": "return [location.href, document.body.innerText.slice(0, 3000)]", "args": []});
        let request = agent().post(format!("{}/execute/sync", self.session)).content_type("application/json");
        request.send(script.to_string())?.body_mut().read_to_string()
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        if thread::panicking() {
            println!("The page was {}", self.page_on_show().unwrap_or_else(|error| format!("out of reach: {error}")));
        }
        // Chromium would outlive its driver, which kills only the script that Debian starts it with.
        if Browser::chosen() == Browser::Chromium {
            let close = json!({"cmd": "Browser.close", "params": {}});
            let _ = agent().post(format!("{}/goog/cdp/execute", self.session)).send(close.to_string());
        }
        let _ = agent().delete(&self.session).call();
    }
}

/// WebDriver sets the size of the window, of which Firefox takes a part for its toolbars.
pub async fn set_viewport(client: &Client, [width, height]: [u32; 2]) {
    let frame = client.execute("return [outerWidth - innerWidth, outerHeight - innerHeight]", Vec::new()).await;
    let [across, down]: [u32; 2] = serde_json::from_value(frame.unwrap()).unwrap();
    client.set_window_size(width + across, height + down).await.unwrap();
}

pub fn post(url: &str, body: &Value) -> Value {
    let mut response = agent().post(url).content_type("application/json").send(body.to_string()).unwrap();
    serde_json::from_reader(response.body_mut().as_reader()).unwrap()
}

fn agent() -> Agent {
    Agent::config_builder().proxy(None).build().into()
}

fn installed(program: &str) -> PathBuf {
    which::which(program).unwrap_or_else(|_| panic!("{program} is not on PATH; `cargo xtask test` installs it"))
}

fn start_chromedriver(port: u16, temporary: &Path) -> Process {
    let mut command = Command::new(installed("chromedriver"));
    command.arg(format!("--port={port}")).env("TMPDIR", temporary);
    Process::start(&mut command, |line| line.contains("successfully on port").then_some(())).0
}

fn chromium_capabilities() -> Value {
    let size = format!("--window-size={},{}", VIEWPORT[0], VIEWPORT[1]);
    let mut arguments = vec![
        size.as_str(),
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
    ];
    // Chromium's sandbox refuses to run as root.
    if Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n") {
        arguments.push("--no-sandbox");
    }
    // It starts in a quarter of the whole browser's time.
    let options = json!({"binary": installed("chromium-headless-shell"), "args": arguments});
    json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}})
}

/// Also gives the file in which it and Firefox print.
async fn start_geckodriver(port: u16, temporary: &Path) -> (Process, fs::File) {
    let cached = dirs::cache_dir().unwrap().join("hotglass/geckodriver/bin/geckodriver");
    let mut command = Command::new(if cached.is_file() { cached } else { installed("geckodriver") });
    let log = tempfile::NamedTempFile::new().unwrap();
    let appending = || fs::File::options().append(true).open(log.path()).unwrap();
    command.args(["--port", &port.to_string(), "--websocket-port", "0"]).stdout(appending()).stderr(appending());
    let mut process = Process(command.env("TMPDIR", temporary).spawn().unwrap());
    while !fs::read_to_string(log.path()).unwrap().contains("Listening on") {
        assert!(process.0.try_wait().unwrap().is_none(), "geckodriver ended before it listened");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    (process, log.reopen().unwrap())
}

/// Firefox's own errors begin with a logger's name, where a page's text is quoted, or name scripts of other schemes.
fn is_error_of_page(line: &str) -> bool {
    let is_logged = |text: &str| text.starts_with(|first: char| !first.is_alphabetic() && !first.is_whitespace());
    let is_thrown = |script: &str| ["http", "file", "data"].iter().any(|scheme| script.starts_with(scheme));
    line.strip_prefix("console.error: ").is_some_and(is_logged)
        || line.strip_prefix("JavaScript error: ").is_some_and(is_thrown)
}

fn firefox_capabilities() -> Value {
    let preferences = json!({
        "devtools.console.stdout.content": true,
        "devtools.console.stdout.chrome": false,
        // The tests use only loopback addresses, and Firefox is to ask for nothing else.
        "network.proxy.type": 0,
        "network.dns.disabled": true,
        "messaging-system.rsexperimentloader.enabled": false,
        // A spare process would only take processor time from the tests.
        "dom.ipc.processPrelaunch.enabled": false,
    });
    json!({"moz:firefoxOptions": {"binary": installed("firefox-esr"), "args": ["-headless"], "prefs": preferences}})
}

pub struct Process(Child);

impl Process {
    /// Waits until the process prints a line from which `listens` can tell that it does, and gives what that made of it.
    pub fn start<T>(command: &mut Command, listens: impl Fn(&str) -> Option<T>) -> (Self, T) {
        let mut process = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let found = lines.find_map(|line| listens(&line.unwrap())).expect("it ended before it listened");
        (process, found)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
