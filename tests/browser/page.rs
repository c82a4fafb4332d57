//! A browser window and the server that it talks to, both on free loopback ports.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use fantoccini::Client;
use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::wd::WindowHandle;
use serde_json::{Value, json};

use crate::driver::{Driver, Process, post, set_viewport};

/// Only bounds how long a failing test hangs.
const PATIENCE: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(20);

pub struct Page {
    client: Client,
    pub origin: String,
    /// Whether every read and every act waits until the trace on show has arrived in full.
    pub awaits_trace: bool,
    driver: Driver,
    server: Option<Process>,
    store: tempfile::TempDir,
}

impl Page {
    pub async fn new() -> Self {
        let store = tempfile::tempdir().unwrap();
        let (server, origin) = serve("127.0.0.1:0", store.path(), &[]);
        let (driver, client) = Driver::start().await;
        Self { client, origin, awaits_trace: true, driver, server: Some(server), store }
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

    pub async fn resize(&self, viewport: [u32; 2]) {
        set_viewport(&self.client, viewport).await;
        self.until(&format!("return innerWidth == {} && innerHeight == {}", viewport[0], viewport[1])).await;
    }

    pub async fn back(&self) {
        self.client.back().await.unwrap();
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

    /// Not for leaving the page: chromedriver runs a script again if its page goes while it runs.
    pub async fn execute(&self, script: &str, argument: Value) -> Value {
        self.come_to_rest().await;
        self.client.execute(script, vec![argument]).await.unwrap()
    }

    /// Runs `script` whenever the page is at rest, until it gives neither `false` nor `null`. It may throw meanwhile.
    ///
    /// Finding and reading are one step, because between two, Yew may give an element another row's content.
    async fn read(&self, script: &str, argument: Value) -> Value {
        let deadline = Instant::now() + PATIENCE;
        let at_rest = format!("const awaitsTrace = {};\n{}\n{script}", self.awaits_trace, include_str!("at_rest.js"));
        loop {
            match self.client.execute(&at_rest, vec![argument.clone()]).await {
                Ok(answer) if !answer.is_null() && answer != false => return answer,
                answer if Instant::now() > deadline => {
                    panic!("`{script}` of {argument} gives {answer:?}; the console has {:?}", self.console_errors())
                }
                _ => tokio::time::sleep(POLL).await,
            }
        }
    }

    async fn come_to_rest(&self) {
        self.until("return true").await;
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
        let reference = self.read("return document.querySelector(arguments[0])", selector.into()).await;
        let id = reference.as_object().and_then(|reference| reference.values().next()?.as_str()).unwrap();
        Element::from_element_id(self.client.clone(), id.to_owned().into())
    }

    /// Waits until the script gives `true`.
    pub async fn until(&self, script: &str) {
        assert_eq!(self.read(script, Value::Null).await, true, "{script}");
    }

    pub async fn click(&self, selector: &str) {
        self.find(selector).await.click().await.unwrap();
    }

    pub async fn press(&self, key: impl Into<char>) {
        self.come_to_rest().await;
        let value = key.into();
        let keys = KeyActions::new("keys".into()).then(KeyAction::Down { value }).then(KeyAction::Up { value });
        self.client.perform_actions(keys).await.unwrap();
    }

    pub async fn press_with_control(&self, value: char) {
        self.come_to_rest().await;
        let control = Key::Control.into();
        let keys =
            KeyActions::new("keys".into()).then(KeyAction::Down { value: control }).then(KeyAction::Down { value });
        let keys = keys.then(KeyAction::Up { value }).then(KeyAction::Up { value: control });
        self.client.perform_actions(keys).await.unwrap();
    }

    /// What a field holds.
    pub async fn value(&self, selector: &str) -> String {
        self.property(selector, "value").await
    }

    pub async fn text(&self, selector: &str) -> String {
        self.property(selector, "textContent").await
    }

    async fn property(&self, selector: &str, path: &str) -> String {
        let script = format!("return document.querySelector(arguments[0])?.{path}");
        serde_json::from_value(self.read(&script, selector.into()).await).unwrap()
    }

    /// The text of every match there is now.
    pub async fn texts(&self, selector: &str) -> Vec<String> {
        self.properties(selector, "textContent").await
    }

    pub async fn properties(&self, selector: &str, property: &str) -> Vec<String> {
        let script = "const [selector, property] = arguments[0];
            return [...document.querySelectorAll(selector)].map(element => element[property])";
        serde_json::from_value(self.read(script, json!([selector, property])).await).unwrap()
    }

    pub async fn has(&self, selector: &str) -> bool {
        !self.texts(selector).await.is_empty()
    }

    /// The event that the picture shows.
    pub async fn seq(&self) -> u64 {
        self.property(".counter", "dataset.seq").await.parse().unwrap()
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
