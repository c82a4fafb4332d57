//! A class of students who all open one walkthrough at the same moment, beside one who is alone, on fresh servers.

use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::Value;
use ureq::Agent;

use super::Contenders;
use super::service::Service;

const STUDENTS: usize = 100;
/// What a browser with an empty cache asks for, besides the style sheets and fonts.
const REQUESTS: [&str; 6] = [
    "/w/contention",
    "/static/boot.js",
    "/static/generated/hotglass.js",
    "/static/generated/hotglass_bg.wasm",
    "/api/v1/walkthroughs/contention",
    "/api/v1/walkthroughs/contention/file",
];

pub fn run(contenders: &Contenders) -> Result<()> {
    println!("{:>8} {:>8} {:>12} {:>12} {:>14}", "students", "errors", "median", "slowest", "programs run");
    for students in [1, STUDENTS] {
        let store = tempfile::tempdir()?;
        measure(&Service::hotglass(&contenders.hotglass, store.path())?.origin, students)?;
    }
    Ok(())
}

fn measure(origin: &str, students: usize) -> Result<()> {
    let get = |agent: &Agent, path: &str| {
        let response = agent.get(format!("{origin}{path}")).header("accept-encoding", "gzip").call()?;
        response.into_body().read_to_vec()
    };
    let new_agent = || Agent::from(Agent::config_builder().proxy(None).build());
    let together = Barrier::new(students);
    let open = || {
        let (agent, _, started) = (new_agent(), together.wait(), Instant::now());
        REQUESTS.iter().try_for_each(|path| get(&agent, path).map(drop)).ok().map(|()| started.elapsed())
    };
    let mut times: Vec<Duration> = thread::scope(|scope| {
        let all: Vec<_> = (0..students).map(|_| scope.spawn(open)).collect();
        all.into_iter().filter_map(|student| student.join().ok()?).collect()
    });
    times.sort();
    ensure!(!times.is_empty(), "nobody could open the walkthrough");
    let health: Value = serde_json::from_slice(&get(&new_agent(), "/api/v1/health")?)?;
    let (errors, median, slowest) = (students - times.len(), times[times.len() / 2], times[times.len() - 1]);
    println!("{students:8} {errors:8} {median:12.0?} {slowest:12.0?} {:14}", health["workers_started"].to_string());
    Ok(())
}
