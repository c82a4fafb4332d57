//! The process that runs one job for the server: the job comes on stdin, and the trace leaves on stdout.

use std::io::{self, BufWriter, Stdout};
use std::ops::ControlFlow;
use std::{process, thread};

use anyhow::{Context, Result};
use hotglass_shared::event::Stream;
use hotglass_shared::file::Writer;
use hotglass_shared::trace::{Outcome, Record};
use hotglass_vm::Host;

use crate::job::Job;

/// The hidden subcommand that starts a worker.
pub const COMMAND: &str = "worker";

pub fn run() -> Result<()> {
    let job = Job::read(&mut io::stdin()).context("cannot read a job from standard input")?;
    // The server holds stdin open, so its end means that the server is gone, even if it was killed outright.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(1);
    });

    let mut pipe = Pipe { trace: Writer::new(BufWriter::new(io::stdout())), result: Ok(()) };
    pipe.record(job.header_record());
    let outcome = job.run(&mut pipe);
    let outcome = pipe.poll().break_value().map_or(outcome, |message| Outcome::Stopped { message });
    // A record that was too large to write leaves the pipe in good order for the end.
    let ended = pipe.trace.write(&Record::End(Box::new(outcome)));
    ended.context("cannot send the trace to the server")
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
    fn output(&mut self, _: Stream, _: &str) {}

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
