//! A browser window and the server that it talks to, both on free loopback ports.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::wd::WindowHandle;
use fantoccini::{Client, Locator};
use serde_json::{Value, json};

use crate::driver::{Driver, Process, post};

/// Only bounds how long a failing test hangs.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Page {
    client: Client,
    pub origin: String,
    driver: Driver,
    server: Option<Process>,
    store: tempfile::TempDir,
}

impl Page {
    pub async fn new() -> Self {
        let store = tempfile::tempdir().unwrap();
        let (server, origin) = serve("127.0.0.1:0", store.path(), &[]);
        let (driver, client) = Driver::start().await;
        Self { client, origin, driver, server: Some(server), store }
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
        self.drawn().await;
        self.client.execute(script, vec![argument]).await.unwrap()
    }

    /// Waits until the page shows the effect of all that was done to it. A script fails if its page is just being left.
    async fn drawn(&self) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.client.execute(include_str!("drawn.js"), Vec::new()).await {
                Ok(Value::Bool(true)) => return,
                answer => assert!(Instant::now() < deadline, "never drawn: {answer:?}"),
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    /// From now on, as on a very busy machine, Yew pauses after each piece of work, and for 50 ms.
    pub async fn draw_late(&self) {
        let script = "let now = Date.now();
            Date.now = () => (now += 20);
            const set = setTimeout;
            const pause = (rest, until) => () => (performance.now() < until ? set(pause(rest, until), 0) : rest());
            window.setTimeout = (handler, delay) => set(delay ? handler : pause(handler, performance.now() + 50), delay);";
        self.execute(script, Value::Null).await;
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
        let run = post(&format!("{}/api/v1/runs", self.origin), &json!({"source": source, "settings": settings}));
        self.open(&format!("/r/{}", run["id"].as_str().unwrap())).await;
    }

    pub fn stop_server(&mut self) {
        self.server = None;
    }

    /// At the same address, and on the same store.
    pub fn restart_server(&mut self, options: &[&str]) {
        self.stop_server();
        self.server = Some(serve(self.origin.trim_start_matches("http://"), self.store.path(), options).0);
    }

    /// Waits for the element to appear.
    pub async fn find(&self, selector: &str) -> Element {
        self.drawn().await;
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
        self.drawn().await;
        let value = key.into();
        let keys = KeyActions::new("keys".into()).then(KeyAction::Down { value }).then(KeyAction::Up { value });
        self.client.perform_actions(keys).await.unwrap();
    }

    pub async fn press_with_control(&self, value: char) {
        self.drawn().await;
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
        let script = "const [selector, property] = arguments[0];
            return [...document.querySelectorAll(selector)].map(element => element[property])";
        serde_json::from_value(self.execute(script, json!([selector, property])).await).unwrap()
    }

    pub async fn has(&self, selector: &str) -> bool {
        !self.texts(selector).await.is_empty()
    }

    /// The event that the picture shows.
    pub async fn seq(&self) -> u64 {
        self.find(".counter").await.attr("data-seq").await.unwrap().unwrap().parse().unwrap()
    }

    /// The errors since the last call. Only Chromium counts a request that fails.
    pub fn console_errors(&self) -> Vec<Value> {
        self.driver.console_errors()
    }
}

pub fn hotglass() -> Command {
    Command::new(env!("CARGO_BIN_EXE_hotglass"))
}

/// Gives the server and its origin.
fn serve(address: &str, store: &Path, options: &[&str]) -> (Process, String) {
    let mut serve = hotglass();
    serve.args(["serve", "--listen", address, "--log", "error", "--store"]).arg(store).args(options);
    // Unlike Debian's, this JDK always comes with its sources.
    serve.env("JAVA_HOME", dirs::cache_dir().unwrap().join("hotglass/openjdk-17/lib/jvm"));
    Process::start(&mut serve, |line| line.split(' ').find(|word| word.starts_with("http://")).map(str::to_owned))
}
