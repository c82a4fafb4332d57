//! Running a job in this process, with the terminal as its world.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use hotglass_trace::event::Stream;
use hotglass_trace::file::Writer;
use hotglass_trace::record::{Outcome, Record};
use hotglass_vm::{AotMode, Host};

use super::aot::AotFiles;
use super::output::{AOT_CACHE, Output, TRACE};
use super::signals::{INTERRUPTED, catch_interrupts};
use super::{BAD_INPUT, FINDING, ignore_closed_pipe, note};
use crate::job::Job;

/// What a shell reports for a command that SIGPIPE ended.
const PIPE_CLOSED: u8 = 141;

/// `stdout` gets the program's.
pub fn run(job: &Job, stdout: impl Write + Send, trace_path: Option<&Path>, aot_files: &AotFiles) -> Result<ExitCode> {
    run_until(job, stdout, trace_path, aot_files, None)
}

/// A run that has had a finding is cut short at `deadline`.
pub fn run_until(
    job: &Job,
    stdout: impl Write + Send,
    trace_path: Option<&Path>,
    aot_files: &AotFiles,
    deadline: Option<Instant>,
) -> Result<ExitCode> {
    let aot_paths: Vec<_> = aot_files.aot_record.iter().chain(&aot_files.aot_cache).collect();
    let trace = trace_path.map(|path| Output::create(path, TRACE, &aot_paths)).transpose()?;
    let aot_path = aot_files.aot_record.as_deref();
    let aot_output = aot_path.map(|path| Output::create(path, AOT_CACHE, trace_path.as_slice())).transpose()?;
    let mut terminal = Terminal {
        aot_files,
        aot_mode: aot_files.mode(),
        aot_cache: None,
        stdout: BufWriter::new(stdout),
        stdout_result: Ok(()),
        trace: trace.as_ref().map(|output| Writer::new(output.file())),
        trace_result: Ok(()),
        interrupted: catch_interrupts(),
        deadline,
        has_found: false,
    };
    terminal.record(job.header_record());
    if let Some(trace) = &trace {
        std::mem::replace(&mut terminal.trace_result, Ok(())).with_context(|| trace.problem())?;
        trace.keep_if_new();
    }
    let outcome = job.run(&mut terminal);
    terminal.record(Record::End(Box::new(outcome.clone())));
    terminal.flush_stdout();

    let Terminal { aot_cache, stdout_result, trace_result, interrupted, .. } = terminal;
    let (pipe_closed, interrupted) = (stdout_result.is_err(), interrupted.load(Ordering::Relaxed));
    let has_run = match outcome {
        Outcome::Completed { .. } | Outcome::Failed { .. } => true,
        Outcome::Stopped { .. } => interrupted || pipe_closed,
        Outcome::Rejected { .. } => false,
    };
    let finish = |output: Output, written: io::Result<()>| {
        written.with_context(|| output.problem())?;
        if has_run {
            return output.keep();
        }
        output.keep_unless_replacing();
        Ok(())
    };
    let trace_kept = trace.map_or(Ok(()), |output| finish(output, trace_result));
    if let Some((output, cache)) = aot_output.zip(aot_cache) {
        let written = output.file().write_all(&cache);
        finish(output, written)?;
    }
    trace_kept?;
    // After SIGHUP, there is no terminal to write to.
    if !interrupted {
        ignore_closed_pipe(stdout_result)?;
    }
    Ok(ExitCode::from(match outcome {
        // The system keeps only the low byte, as it does for `java`.
        Outcome::Completed { status } => status as u8,
        Outcome::Failed { findings } => {
            findings.iter().for_each(|finding| note(&finding.message));
            FINDING
        }
        Outcome::Rejected { message } => {
            note(message);
            BAD_INPUT
        }
        Outcome::Stopped { .. } if pipe_closed && !interrupted => PIPE_CLOSED,
        Outcome::Stopped { message } => {
            note(message);
            if interrupted { INTERRUPTED } else { BAD_INPUT }
        }
    }))
}

struct Terminal<'a, W: Write> {
    aot_files: &'a AotFiles,
    aot_mode: AotMode,
    /// The one that this run assembled.
    aot_cache: Option<Vec<u8>>,
    stdout: BufWriter<W>,
    /// The first failure, after which nothing more is written.
    stdout_result: io::Result<()>,
    trace: Option<Writer<&'a File>>,
    trace_result: io::Result<()>,
    interrupted: Arc<AtomicBool>,
    deadline: Option<Instant>,
    has_found: bool,
}

impl<W: Write> Terminal<'_, W> {
    fn flush_stdout(&mut self) {
        if self.stdout_result.is_ok() {
            self.stdout_result = self.stdout.flush();
        }
    }
}

impl<W: Write> Host for Terminal<'_, W> {
    fn records(&self) -> bool {
        self.trace.is_some()
    }

    fn record(&mut self, record: Record) {
        if let (Some(trace), Ok(())) = (&mut self.trace, &self.trace_result) {
            self.trace_result = trace.write(&record);
        }
    }

    fn output(&mut self, stream: Stream, bytes: &[u8]) {
        match stream {
            Stream::Stdout if self.stdout_result.is_ok() => self.stdout_result = self.stdout.write_all(bytes),
            Stream::Stdout => {}
            Stream::Stderr => {
                // Both often lead to one screen, where they should appear in the program's order.
                self.flush_stdout();
                let _ = io::stderr().write_all(bytes);
            }
        }
    }

    fn note(&mut self, text: &str) {
        self.flush_stdout();
        note(text);
    }

    fn found(&mut self) {
        self.has_found = true;
    }

    fn poll(&mut self) -> ControlFlow<String> {
        self.flush_stdout();
        if self.interrupted.load(Ordering::Relaxed) {
            ControlFlow::Break("the run was interrupted".into())
        } else if self.stdout_result.is_err() {
            ControlFlow::Break("the program's output could no longer be written".into())
        } else if self.trace_result.is_err() {
            ControlFlow::Break("the trace could no longer be written".into())
        } else if self.deadline.take_if(|deadline| self.has_found && Instant::now() >= *deadline).is_some() {
            note("the time is up, so the run was stopped after its failure");
            ControlFlow::Break(String::new())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn aot_mode(&mut self) -> AotMode {
        std::mem::take(&mut self.aot_mode)
    }

    fn aot_cache_assembled(&mut self, file: Vec<u8>) {
        self.aot_cache = Some(file);
    }

    fn aot_cache_refused(&mut self, reason: &str) {
        self.aot_files.note_refusal(reason);
    }
}
