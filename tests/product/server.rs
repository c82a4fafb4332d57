//! A live server on a free loopback port, and a client for it.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use hotglass_api::{Problem, Receipt, RunStatus, from_stream_event};
use hotglass_trace::record::Record;
use hotglass_trace::recording::Recording;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Request, Response};
use ureq::{Agent, Body};

use crate::support::{Folder, hotglass, recording, send_signal};

pub struct Server {
    pub process: Child,
    /// Such as `http://127.0.0.1:40000`.
    pub origin: String,
    /// The first line that it printed, and the token's if it has one.
    pub greeting: Vec<String>,
    /// Its user's data folder.
    pub data: Folder,
    agent: Agent,
}

pub struct Answer(pub Response<Body>);

impl Server {
    /// `options` is split at spaces.
    pub fn start(options: &str) -> Self {
        Self::start_with(hotglass().args(["serve", "--log", "off"]).args(options.split_whitespace()))
    }

    pub fn start_with(command: &mut Command) -> Self {
        let data = Folder::with(&[]);
        command.args(["--listen", "127.0.0.1:0"]).env("XDG_DATA_HOME", data.path(""));
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        // It is written at once.
        let written = BufReader::new(process.stdout.take().unwrap()).fill_buf().unwrap().to_vec();
        let greeting: Vec<String> = written.lines().map(Result::unwrap).collect();
        let origin = greeting[0].split(' ').find(|word| word.starts_with("http://")).unwrap().to_owned();
        let agent = Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self { process, origin, greeting, data, agent }
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Answer {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        Answer(self.agent.run(request.body(body.as_ref()).unwrap()).unwrap())
    }

    pub fn upload(&self, file: &[u8]) -> Answer {
        self.send("POST", "/api/v1/traces", &[], file)
    }

    #[track_caller]
    pub fn share(&self, file: &[u8]) -> Receipt {
        self.upload(file).json(201)
    }

    /// `None` unless the upload is acknowledged.
    pub fn try_share(&self, file: &[u8]) -> Option<Receipt> {
        let response = self.agent.post(format!("{}/api/v1/traces", self.origin)).send(file).ok()?;
        serde_json::from_reader(response.into_body().into_reader()).ok()
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, &[], "")
    }

    pub fn post_run(&self, request: &Value) -> Answer {
        self.send("POST", "/api/v1/runs", &[("content-type", "application/json")], request.to_string())
    }

    /// Starts a run and returns its path.
    pub fn start_run(&self, request: &Value) -> String {
        let answer = self.post_run(request);
        let location = answer.header("location").to_owned();
        assert_eq!(location, format!("/api/v1/runs/{}", answer.run_status(201).id));
        location
    }

    /// Follows a new run to its end.
    pub fn record(&self, request: &Value) -> Recording {
        recording(self.follow(&self.start_run(request)))
    }

    pub fn follow(&self, run: &str) -> impl Iterator<Item = Record> + use<> {
        self.get(&format!("{run}/events")).records()
    }

    pub fn file(&self, run: &str) -> Vec<u8> {
        self.get(&format!("{run}/file")).bytes(200)
    }

    /// Its standard error must be piped.
    pub fn stop_for_log(&mut self) -> String {
        send_signal("TERM", self.process.id());
        io::read_to_string(self.process.stderr.take().unwrap()).unwrap()
    }

    /// The ids of the server's child processes other than its `compilers`, dead but unreaped ones included.
    pub fn children(&self) -> Vec<u32> {
        children_of(self.process.id()).into_iter().filter(|&child| !is_compiler(child)).collect()
    }

    /// The ids of the JVMs that it keeps warm.
    pub fn compilers(&self) -> Vec<u32> {
        children_of(self.process.id()).into_iter().filter(|&child| is_compiler(child)).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A dead process has no command line.
fn is_compiler(process: u32) -> bool {
    fs::read_to_string(format!("/proc/{process}/cmdline")).is_ok_and(|line| line.contains("Resident"))
}

pub fn children_of(process: u32) -> Vec<u32> {
    let ids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    ids.filter(|&id| process_field(id, "PPid") == Some(process.to_string())).collect()
}

/// `None` if there is no such process.
pub fn process_field(process: u32, name: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(':')?.trim().to_owned()))
}

pub fn process_kilobytes(process: u32, name: &str) -> Option<u64> {
    process_field(process, name)?.strip_suffix(" kB")?.parse().ok()
}

impl Answer {
    pub fn header(&self, name: &str) -> &str {
        self.0.headers().get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn bytes(mut self, status: u16) -> Vec<u8> {
        let bytes = self.0.body_mut().with_config().read_to_vec().unwrap();
        assert_eq!(self.0.status(), status, "{}", String::from_utf8_lossy(&bytes));
        bytes
    }

    #[track_caller]
    pub fn json<T: DeserializeOwned>(self, status: u16) -> T {
        serde_json::from_slice(&self.bytes(status)).unwrap()
    }

    #[track_caller]
    pub fn run_status(self, status: u16) -> RunStatus {
        self.json(status)
    }

    /// Checks that this is a problem with this status, whose detail has `phrase`.
    #[track_caller]
    pub fn problem(self, status: u16, phrase: &str) -> Problem {
        assert_eq!(self.header("content-type"), "application/problem+json");
        let problem: Problem = serde_json::from_slice(&self.bytes(status)).unwrap();
        assert!(problem.status == status && problem.detail.contains(phrase), "{problem:?}");
        problem
    }

    /// The records of an event stream, each as soon as it arrives.
    pub fn records(self) -> impl Iterator<Item = Record> {
        assert_eq!(self.header("content-type"), "text/event-stream");
        let (mut name, mut id) = (String::new(), None);
        BufReader::new(self.0.into_body().into_reader()).lines().filter_map(move |line| {
            match line.unwrap().split_once(": ")? {
                ("event", value) => name = value.to_owned(),
                ("id", value) => id = Some(value.parse::<u64>().unwrap()),
                ("data", value) => {
                    let record = from_stream_event(&name, value).unwrap().unwrap();
                    assert_eq!(id.take(), if let Record::Event(event) = &record { Some(event.seq) } else { None });
                    return Some(record);
                }
                _ => {}
            }
            None
        })
    }
}
