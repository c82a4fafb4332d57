//! Running a job in this process, with the terminal as its world.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use hotglass_shared::event::Stream;
use hotglass_shared::file::Writer;
use hotglass_shared::trace::{Outcome, Record};
use hotglass_vm::{AotMode, Host};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::aot::AotFiles;
use super::{BAD_INPUT, FINDING, ignore_closed_pipe, note, refuse_program_name};
use crate::job::Job;

/// What a shell reports for a command that SIGINT or SIGPIPE ended.
pub const INTERRUPTED: u8 = 130;
const PIPE_CLOSED: u8 = 141;

/// `stdout` gets the program's.
pub fn run(job: &Job, stdout: impl Write + Send, trace_path: Option<&Path>, aot_files: &AotFiles) -> Result<ExitCode> {
    let trace_problem = || format!("cannot write the trace to {}", trace_path.unwrap_or(Path::new("")).display());
    let interrupted = catch_interrupts()?;
    let mut terminal = Terminal {
        aot_files,
        aot_mode: aot_files.mode()?,
        aot_result: Ok(()),
        stdout: BufWriter::new(stdout),
        stdout_result: Ok(()),
        trace: trace_path.map(|path| start_trace(path, job)).transpose().with_context(trace_problem)?,
        trace_result: Ok(()),
        interrupted,
    };
    let outcome = job.run(&mut terminal);
    terminal.flush_stdout();
    terminal.record(Record::End(Box::new(outcome.clone())));

    terminal.trace_result.with_context(trace_problem)?;
    terminal.aot_result?;
    let pipe_closed = terminal.stdout_result.is_err();
    ignore_closed_pipe(terminal.stdout_result)?;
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
        Outcome::Stopped { .. } if pipe_closed => PIPE_CLOSED,
        Outcome::Stopped { message } => {
            note(message);
            if terminal.interrupted.load(Ordering::Relaxed) { INTERRUPTED } else { BAD_INPUT }
        }
    }))
}

struct Terminal<'a, W: Write> {
    aot_files: &'a AotFiles,
    aot_mode: AotMode,
    aot_result: Result<()>,
    stdout: BufWriter<W>,
    /// The first failure, after which nothing more is written.
    stdout_result: io::Result<()>,
    trace: Option<Writer<File>>,
    trace_result: io::Result<()>,
    interrupted: Arc<AtomicBool>,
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

    fn output(&mut self, stream: Stream, text: &str) {
        match stream {
            Stream::Stdout if self.stdout_result.is_ok() => self.stdout_result = self.stdout.write_all(text.as_bytes()),
            Stream::Stdout => {}
            Stream::Stderr => {
                // Both often lead to one screen, where they should appear in the program's order.
                self.flush_stdout();
                let _ = io::stderr().write_all(text.as_bytes());
            }
        }
    }

    fn poll(&mut self) -> ControlFlow<String> {
        self.flush_stdout();
        if self.interrupted.load(Ordering::Relaxed) {
            ControlFlow::Break("the run was interrupted".into())
        } else if self.stdout_result.is_err() {
            ControlFlow::Break("the program's output could no longer be written".into())
        } else if self.trace_result.is_err() {
            ControlFlow::Break("the trace could no longer be written".into())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn aot_mode(&mut self) -> AotMode {
        std::mem::take(&mut self.aot_mode)
    }

    fn aot_cache_assembled(&mut self, file: Vec<u8>) {
        self.aot_result = self.aot_files.write(&file);
    }

    fn aot_cache_refused(&mut self, reason: &str) {
        self.aot_files.note_refusal(reason);
    }
}

fn start_trace(path: &Path, job: &Job) -> Result<Writer<File>> {
    refuse_program_name(path)?;
    let mut trace = Writer::new(File::create(path)?);
    trace.write(&job.header_record())?;
    Ok(trace)
}

/// The first signal lets the run end with a whole trace. The second ends the process, which may be stuck in a write.
pub fn catch_interrupts() -> io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, INTERRUPTED.into(), interrupted.clone())?;
        signal_hook::flag::register(signal, interrupted.clone())?;
    }
    Ok(interrupted)
}
