//! The process that does one job for the server. The job comes on stdin, and its trace or the news of its search
//! leaves on stdout.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod sandbox;

use std::io::{self, BufWriter, Stdout, Write};
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::{process, thread};

use anyhow::{Context, Result};
use borsh::BorshDeserialize;
use hotglass_trace::event::Stream;
use hotglass_trace::exploration::SearchReport;
use hotglass_trace::file::Writer;
use hotglass_trace::record::{Outcome, Record};
use hotglass_vm::Host;
use serde::{Deserialize, Serialize};

use crate::job::Job;

/// The hidden subcommands that start a worker.
pub const COMMAND: &str = "worker";
pub const SEARCH_COMMAND: &str = "search-worker";

/// A line of a searching worker's output.
#[derive(Serialize, Deserialize)]
pub enum SearchMessage {
    Progress(SearchReport),
    Done(SearchReport),
    Refused(String),
}

pub fn run(cpu_seconds: u64) -> Result<()> {
    let job = read_job(cpu_seconds)?;
    exit_with_server();
    let mut pipe = Pipe { trace: Writer::new(BufWriter::new(io::stdout())), result: Ok(()) };
    pipe.record(job.header_record());
    let outcome = job.run(&mut pipe);
    let outcome = pipe.poll().break_value().map_or(outcome, |message| Outcome::Stopped { message });
    // A record that was too large to write leaves the pipe in good order for the end.
    let ended = pipe.trace.write(&Record::End(Box::new(outcome)));
    ended.context("cannot send the trace to the server")
}

/// The limits follow the job, as JSON.
pub fn search(cpu_seconds: u64) -> Result<()> {
    let job = read_job(cpu_seconds)?;
    let limits = serde_json::from_str(&String::deserialize_reader(&mut io::stdin())?)?;
    exit_with_server();
    let send = |message: SearchMessage| writeln!(io::stdout(), "{}", serde_json::to_string(&message)?);
    let searched = job.explore(limits, &mut |report| match send(SearchMessage::Progress(report.clone())) {
        Ok(()) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    });
    Ok(send(searched.map_or_else(|error| SearchMessage::Refused(format!("{error:#}")), SearchMessage::Done))?)
}

fn read_job(cpu_seconds: u64) -> Result<Job> {
    let job = Job::read(&mut io::stdin()).context("cannot read a job from standard input")?;
    // Elsewhere the VM refuses to run.
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    let job = job.confined_by(move || sandbox::enter(cpu_seconds));
    Ok(job)
}

/// The server holds stdin open, so its end means that the server is gone, even if it was killed outright.
fn exit_with_server() {
    let (started, has_started) = mpsc::channel::<()>();
    thread::spawn(move || {
        drop(started);
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(1);
    });
    // Starting takes system calls that the sandbox will refuse.
    let _ = has_started.recv();
}

struct Pipe {
    trace: Writer<BufWriter<Stdout>>,
    /// The first failure, after which no more events are written.
    result: io::Result<()>,
}

impl Host for Pipe {
    fn records(&self) -> bool {
        true
    }

    fn record(&mut self, record: Record) {
        if self.result.is_ok() {
            self.result = self.trace.write(&record);
        }
    }

    /// Output reaches the server as events.
    fn output(&mut self, _: Stream, _: &[u8]) {}

    fn poll(&mut self) -> ControlFlow<String> {
        if self.result.is_ok() {
            self.result = self.trace.flush();
        }
        match &self.result {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => ControlFlow::Break(format!("the trace could no longer be written: {error}")),
        }
    }
}
