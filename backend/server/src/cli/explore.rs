//! `hotglass explore`

mod summary;

use std::io::{self, IsTerminal, Write};
use std::num::{NonZeroU32, NonZeroU64};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use hotglass_explain::verdict;
use hotglass_trace::exploration::{FailingSchedule, MemoryModel, SearchLimits, SearchReport};
use hotglass_trace::terminal::printable;

use self::summary::summary;
use super::aot::AotFiles;
use super::output::{self, Output, TRACE};
use super::program::{FLAGS_HELP, ProgramOptions};
use super::signals::{INTERRUPTED, catch_interrupts};
use super::standard_input::ShellInput;
use super::{FINDING, ignore_closed_pipe, jobs, note, terminal};
use crate::job::Job;

/// Where a line cannot be rewritten, one is printed this often.
const SECONDS_BETWEEN_LINES: f64 = 2.0;
/// Enough for most programs to print what follows their failure, however late it was found.
const LEAST_TIME_TO_SHOW: Duration = Duration::from_millis(250);
const ERASE_LINE: &str = "\r\x1b[K";

#[derive(Args)]
#[command(after_help = format!("{FLAGS_HELP}

Examples:
  hotglass explore Main.java --trace failure.hgt
  hotglass explore -cp 'classes:lib/*' --test com.example.CacheTest#evicts
  hotglass explore Main.java --profile jdk9 --defect jdk-8077392 --json"))]
pub struct Options {
    #[command(flatten)]
    program: ProgramOptions,
    /// Stop after this many schedules
    #[arg(long, value_name = "N")]
    schedules: Option<NonZeroU64>,
    /// Stop after this long [default: 8, unless --schedules is given]
    #[arg(long, value_name = "N")]
    seconds: Option<NonZeroU64>,
    /// Search in this many processes [default: one for each core, or 1 if --schedules is given]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroU32>,
    /// Run every schedule with at most this many preemptions, and no others
    #[arg(long, value_name = "N")]
    preemptions: Option<u32>,
    /// Also report what fails only if threads are held up until a long sleep or timeout is over
    #[arg(long)]
    distrust_sleeps: bool,
    /// Also report what fails only if a wait ends spuriously, or notify passes over the longest waiter
    #[arg(long)]
    distrust_wakeups: bool,
    /// Make a data race a finding; without this, races are only listed
    #[arg(long)]
    fail_on_race: bool,
    /// With tso a store can wait in its thread's store buffer, as on x86; with sc it cannot
    #[arg(long, value_name = "tso|sc", default_value_t)]
    memory: MemoryModel,
    /// Also cover the switches inside the VM's lock protocols, as with any --defect
    #[arg(long)]
    inside_locks: bool,
    /// Record the failing run, if there is one, in this .hgt file
    #[arg(long, value_name = "OUT")]
    trace: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: Options, jvm_flags: Vec<String>) -> Result<ExitCode> {
    if let Some(path) = &options.trace {
        Output::check(path, TRACE, options.program.program.as_slice())?;
    }
    let job = options.program.job(jvm_flags, None, ShellInput::new(true))?;
    let mut limits = SearchLimits { jobs: options.jobs, ..SearchLimits::default() };
    (limits.schedules, limits.seconds, limits.preemptions) = (options.schedules, options.seconds, options.preemptions);
    (limits.distrust_sleeps, limits.distrust_wakeups) = (options.distrust_sleeps, options.distrust_wakeups);
    (limits.fail_on_race, limits.memory, limits.inside_locks) =
        (options.fail_on_race, options.memory, options.inside_locks);

    let (interrupted, mut progress) = (catch_interrupts(), ProgressLine::default());
    let started = Instant::now();
    let report = jobs::explore(&job, limits, &mut |report| {
        progress.show(report);
        if interrupted.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    progress.erase();
    let report = report?;

    if let Some(failing) = &report.finding {
        let deadline = limits.duration().and_then(|duration| started.checked_add(duration));
        let deadline = deadline.map(|deadline| deadline.max(Instant::now() + LEAST_TIME_TO_SHOW));
        show_failure(&job.with_settings(failing.settings.clone()), failing, &options, deadline)?;
    }
    let text = if options.json {
        serde_json::to_string(&report)?
    } else {
        summary(&report, &options.program, options.trace.as_deref())
    };
    ignore_closed_pipe(writeln!(output::text_sink(options.trace.as_slice()), "{}", printable(&text)))?;
    Ok(match report.finding {
        Some(_) => ExitCode::from(FINDING),
        None if interrupted.load(Ordering::Relaxed) => ExitCode::from(INTERRUPTED),
        None => ExitCode::SUCCESS,
    })
}

/// Runs the schedule again, which prints its findings and records it.
fn show_failure(job: &Job, failing: &FailingSchedule, options: &Options, deadline: Option<Instant>) -> Result<()> {
    let (trace, aot) = (options.trace.as_deref(), AotFiles::default());
    let status = if options.json {
        terminal::run_until(job, io::sink(), trace, &aot, deadline)
    } else {
        terminal::run_until(job, output::text_sink(trace.as_slice()), trace, &aot, deadline)
    }?;
    if status != ExitCode::from(FINDING) {
        note(&failing.message);
    }
    Ok(())
}

#[derive(Default)]
struct ProgressLine {
    /// The time of the last one shown.
    shown: Option<f64>,
}

impl ProgressLine {
    fn show(&mut self, report: &SearchReport) {
        if io::stderr().is_terminal() {
            let _ = write!(io::stderr(), "{ERASE_LINE}{}", verdict::progress(report));
        } else if report.seconds < self.shown.unwrap_or(0.0) + SECONDS_BETWEEN_LINES {
            return;
        } else {
            note(verdict::progress(report));
        }
        self.shown = Some(report.seconds);
    }

    fn erase(&self) {
        if self.shown.is_some() && io::stderr().is_terminal() {
            let _ = write!(io::stderr(), "{ERASE_LINE}");
        }
    }
}
