//! Watching over one worker process. Whatever it does, its run gets an outcome and the process is gone.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use hotglass_shared::event::{Event, EventKind};
use hotglass_shared::file::Decoder;
use hotglass_shared::trace::{Outcome, Record};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

use super::{Limits, Run};
use crate::job::{Job, crash};
use crate::worker;

pub const SHUTTING_DOWN: &str = "the server is shutting down";

/// Waits for one of `workers`, runs `job` there, and appends its definitions and events to `run`.
pub async fn supervise(run: &Run, job: &Job, workers: &Semaphore, executable: &Path, limits: Limits) -> Outcome {
    let permit = tokio::select! {
        permit = workers.acquire() => permit,
        reason = run.stop_requested() => return stopped(reason),
    };
    let Ok(_permit) = permit else { return stopped(SHUTTING_DOWN) };
    let mut child = match spawn(executable, worker::COMMAND) {
        Ok(child) => child,
        Err(error) => return crash(format!("the server could not start a worker process: {error}")),
    };
    let outcome = tokio::select! {
        relayed = relay(&mut child, job, run, limits) => {
            relayed.unwrap_or_else(|error| crash(format!("the worker process went wrong: {error:#}")))
        }
        () = tokio::time::sleep(limits.run_time()) => {
            stopped(format!("the program was still running at the time limit of {} s", limits.max_seconds))
        }
        reason = run.stop_requested() => stopped(reason),
    };
    // This also reaps it. It fails only if that has been done already.
    let _ = child.kill().await;
    outcome
}

pub fn spawn(executable: &Path, subcommand: &str) -> std::io::Result<Child> {
    let mut command = Command::new(executable);
    command.arg(subcommand).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    // Out of reach of the terminal's Ctrl-C, which would look like a crash. The server ends its workers itself.
    #[cfg(unix)]
    command.process_group(0);
    command.spawn()
}

/// The worker's bytes are decoded and written anew, so nothing it sends can spoil the run's trace.
async fn relay(child: &mut Child, job: &Job, run: &Run, limits: Limits) -> Result<Outcome> {
    let (mut stdin, mut stdout) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
    // This fails if the worker is dead already, and then its exit status says more.
    let _ = stdin.write_all(&job.to_bytes()?).await;

    let mut intake = Intake { limits, decoder: Decoder::default(), output_bytes: 0 };
    let mut buffer = vec![0; 64 << 10];
    while let length @ 1.. = stdout.read(&mut buffer).await? {
        intake.decoder.feed(&buffer[..length]);
        let mut records = Vec::new();
        let ending = intake.take(&mut records);
        run.append(&records)?;
        if let Some(outcome) = ending? {
            return Ok(outcome);
        }
        if run.size() as u64 > limits.max_trace_bytes() {
            return Ok(stopped(format!("the trace outgrew the limit of {} MiB", limits.max_trace_bytes() >> 20)));
        }
    }
    Ok(crash(format!("the worker process died while running the program ({})", child.wait().await?)))
}

/// Holds a worker's records to the limits.
struct Intake {
    limits: Limits,
    decoder: Decoder,
    output_bytes: usize,
}

impl Intake {
    /// Moves what has arrived to `records`. Gives an outcome if the run is over.
    fn take(&mut self, records: &mut Vec<Record>) -> Result<Option<Outcome>> {
        while let Some(record) = self.decoder.next_record()? {
            match record {
                Record::Header(_) => {}
                Record::Definition(_) => records.push(record),
                Record::Event(ref event) => match self.exceeded_limit(event) {
                    Some(message) => return Ok(Some(stopped(message))),
                    None => records.push(record),
                },
                Record::End(outcome) => return Ok(Some(*outcome)),
            }
        }
        Ok(None)
    }

    fn exceeded_limit(&mut self, event: &Event) -> Option<String> {
        let Limits { max_events, max_output, .. } = self.limits;
        if let EventKind::Output { text, .. } = &event.kind {
            self.output_bytes += text.len();
        }
        if event.seq >= max_events.get() {
            Some(format!("the run reached the limit of {max_events} events; a lower detail records fewer"))
        } else if self.output_bytes > max_output.get() {
            Some(format!("the program printed more than the limit of {max_output} bytes"))
        } else {
            None
        }
    }
}

fn stopped(message: impl Into<String>) -> Outcome {
    Outcome::Stopped { message: message.into() }
}
