//! A browser window and the server that it talks to, both on free loopback ports.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::wd::WindowHandle;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use ureq::Agent;

/// Only bounds how long a failing test hangs.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Page {
    client: Client,
    agent: Agent,
    /// The WebDriver session's address.
    session: String,
    pub origin: String,
    server: Option<Process>,
    _driver: Process,
    _store: tempfile::TempDir,
}

impl Page {
    pub async fn new() -> Self {
        let (store, mut serve) = (tempfile::tempdir().unwrap(), hotglass());
        serve.args(["serve", "--listen", "127.0.0.1:0", "--log", "error", "--store"]);
        // Unlike Debian's, this JDK always comes with its sources.
        serve.env("JAVA_HOME", dirs::cache_dir().unwrap().join("hotglass/openjdk-17/lib/jvm"));
        let (server, origin) = Process::start(serve.arg(store.path()), |line| {
            line.split(' ').find(|word| word.starts_with("http://")).map(str::to_owned)
        });
        let chromedriver =
            which::which("chromedriver").expect("chromedriver is missing; `cargo xtask test` installs it");
        // Left to choose, chromedriver picks a port that is free for IPv6, and gives up if it is taken for IPv4.
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let (driver, driver_origin) =
            Process::start(Command::new(chromedriver).arg(format!("--port={port}")), |line| {
                line.contains("successfully on port").then(|| format!("http://127.0.0.1:{port}"))
            });
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(capabilities())
            .connect(&driver_origin)
            .await
            .unwrap();
        let session = format!("{driver_origin}/session/{}", client.session_id().await.unwrap().unwrap());
        let agent = Agent::config_builder().proxy(None).build().into();
        Self { client, agent, session, origin, server: Some(server), _driver: driver, _store: store }
    }

    pub async fn open(&self, path: &str) {
        self.open_address(&format!("{}{path}", self.origin)).await;
    }

    pub async fn open_address(&self, address: &str) {
        self.client.goto(address).await.unwrap();
    }

    pub async fn reload(&self) {
        self.client.refresh().await.unwrap();
    }

    /// Opens `path` in a new tab, and gives the tab that was in front.
    pub async fn open_tab(&self, path: &str) -> WindowHandle {
        let earlier = self.switch_to(self.client.new_window(true).await.unwrap().handle).await;
        self.open(path).await;
        earlier
    }

    /// Gives the tab that was in front.
    pub async fn switch_to(&self, tab: WindowHandle) -> WindowHandle {
        let earlier = self.client.window().await.unwrap();
        self.client.switch_to_window(tab).await.unwrap();
        earlier
    }

    pub async fn drop_file(&self, name: &str, contents: &[u8]) {
        let script = "const [name, bytes] = arguments[0], dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));";
        self.execute(script, json!([name, contents])).await;
    }

    pub async fn execute(&self, script: &str, argument: Value) -> Value {
        self.client.execute(script, vec![argument]).await.unwrap()
    }

    /// Goes to the walkthrough's step with this title.
    pub async fn open_step(&self, title: &str) {
        self.find(".steps").await;
        let index = self.texts(".step-title").await.iter().position(|found| found.ends_with(title)).unwrap();
        self.click(&format!(".steps > li:nth-child({}) .step-title", index + 1)).await;
    }

    /// Starts a run of `source` and opens its page.
    pub async fn open_run(&self, source: &str) {
        self.open_run_with(source, json!({})).await;
    }

    pub async fn open_run_with(&self, source: &str, settings: Value) {
        let run = self.post(&format!("{}/api/v1/runs", self.origin), &json!({"source": source, "settings": settings}));
        self.open(&format!("/r/{}", run["id"].as_str().unwrap())).await;
    }

    pub fn stop_server(&mut self) {
        self.server = None;
    }

    /// Waits for the element to appear.
    pub async fn find(&self, selector: &str) -> Element {
        let found = self.client.wait().at_most(PATIENCE).for_element(Locator::Css(selector)).await;
        found.unwrap_or_else(|error| panic!("no {selector}: {error}; the console has {:?}", self.console_errors()))
    }

    /// Waits until the script gives `true`.
    pub async fn until(&self, script: &str) {
        let deadline = Instant::now() + PATIENCE;
        while self.execute(script, Value::Null).await != true {
            assert!(Instant::now() < deadline, "never true: {script}; the console has {:?}", self.console_errors());
            tokio::time::sleep(Duration::from_millis(30)).await;
        }
    }

    pub async fn click(&self, selector: &str) {
        self.find(selector).await.click().await.unwrap();
    }

    pub async fn press(&self, key: impl Into<char>) {
        let value = key.into();
        let keys = KeyActions::new("keys".into()).then(KeyAction::Down { value }).then(KeyAction::Up { value });
        self.client.perform_actions(keys).await.unwrap();
    }

    pub async fn press_with_control(&self, value: char) {
        let control = Key::Control.into();
        let keys =
            KeyActions::new("keys".into()).then(KeyAction::Down { value: control }).then(KeyAction::Down { value });
        let keys = keys.then(KeyAction::Up { value }).then(KeyAction::Up { value: control });
        self.client.perform_actions(keys).await.unwrap();
    }

    /// What a field holds.
    pub async fn value(&self, selector: &str) -> String {
        self.find(selector).await.prop("value").await.unwrap().unwrap()
    }

    pub async fn text(&self, selector: &str) -> String {
        self.find(selector).await.prop("textContent").await.unwrap().unwrap()
    }

    /// The text of every match there is now.
    pub async fn texts(&self, selector: &str) -> Vec<String> {
        self.properties(selector, "textContent").await
    }

    pub async fn properties(&self, selector: &str, property: &str) -> Vec<String> {
        let script = "return [...document.querySelectorAll(arguments[0])].map(element => element[arguments[1]])";
        serde_json::from_value(self.client.execute(script, vec![json!(selector), json!(property)]).await.unwrap())
            .unwrap()
    }

    pub async fn has(&self, selector: &str) -> bool {
        !self.texts(selector).await.is_empty()
    }

    /// The event that the picture shows.
    pub async fn seq(&self) -> u64 {
        self.find(".counter").await.attr("data-seq").await.unwrap().unwrap().parse().unwrap()
    }

    /// The errors since the last call.
    pub fn console_errors(&self) -> Vec<Value> {
        let log = self.post(&format!("{}/se/log", self.session), &json!({"type": "browser"}));
        log["value"].as_array().unwrap().clone()
    }

    fn post(&self, url: &str, body: &Value) -> Value {
        let mut response = self.agent.post(url).content_type("application/json").send(body.to_string()).unwrap();
        serde_json::from_reader(response.body_mut().as_reader()).unwrap()
    }
}

impl Drop for Page {
    /// Chromium would outlive its driver, which kills only the script that Debian starts it with.
    fn drop(&mut self) {
        let close = json!({"cmd": "Browser.close", "params": {}});
        let _ = self.agent.post(format!("{}/goog/cdp/execute", self.session)).send(close.to_string());
        let _ = self.agent.delete(&self.session).call();
    }
}

pub fn hotglass() -> Command {
    Command::new(env!("CARGO_BIN_EXE_hotglass"))
}

fn capabilities() -> fantoccini::wd::Capabilities {
    // It starts in a quarter of the whole browser's time.
    let binary = which::which("chromium-headless-shell").expect("it is missing; `cargo xtask test` installs it");
    let mut arguments = vec![
        "--window-size=1280,720",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
    ];
    // Chromium's sandbox refuses to run as root.
    if Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n") {
        arguments.push("--no-sandbox");
    }
    let options = json!({"binary": binary, "args": arguments});
    serde_json::from_value(json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}})).unwrap()
}

struct Process(Child);

impl Process {
    /// Waits until the process prints a line from which `origin` can tell where it listens.
    fn start(command: &mut Command, origin: impl Fn(&str) -> Option<String>) -> (Self, String) {
        let mut process = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let origin = lines.find_map(|line| origin(&line.unwrap())).expect("it ended before it listened");
        (process, origin)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
