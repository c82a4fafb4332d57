//! `hotglass explore`

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use hotglass_explain::narration::count;
use hotglass_explain::verdict;
use hotglass_trace::exploration::{FailingSchedule, SearchLimits, SearchReport};
use hotglass_trace::profile::Profile;
use hotglass_trace::terminal::printable;

use super::aot::AotFiles;
use super::output::{self, Output, TRACE};
use super::program::{FLAGS_HELP, ProgramOptions};
use super::signals::{INTERRUPTED, catch_interrupts};
use super::standard_input::ShellInput;
use super::{FINDING, ignore_closed_pipe, note, terminal};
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
    /// Run every schedule with at most this many preemptions, and no others
    #[arg(long, value_name = "N")]
    preemptions: Option<u32>,
    /// Also report what fails only if threads are held up until a long sleep or timeout is over
    #[arg(long)]
    distrust_sleeps: bool,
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
    let mut limits = SearchLimits::default();
    (limits.schedules, limits.seconds, limits.preemptions) = (options.schedules, options.seconds, options.preemptions);
    limits.distrust_sleeps = options.distrust_sleeps;

    let (interrupted, mut progress) = (catch_interrupts(), ProgressLine::default());
    let started = Instant::now();
    let report = job.explore(limits, &mut |report| {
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
    let text = if options.json { serde_json::to_string(&report)? } else { summary(&report, &options) };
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

fn summary(report: &SearchReport, options: &Options) -> String {
    let effort = format!("{} in {:.2} s", count(report.schedules, "schedule", "schedules"), report.seconds);
    let Some(failing) = &report.finding else {
        let hint = if report.relies_on_sleep.is_some() {
            "\nWith --distrust-sleeps, to rely on a sleep or a timeout is a finding."
        } else {
            ""
        };
        return format!("No finding in {effort}.\n{}{hint}", verdict::coverage(report));
    };
    let preemptions = count(failing.preemptions.into(), "preemption", "preemptions");
    let trace = match &options.trace {
        Some(path) => format!("Its trace is in {}. To see it, run `hotglass` and open that file.", path.display()),
        None => "Add --trace OUT to either command to record it.".to_owned(),
    };
    let command = replay_command(failing, &options.program);
    format!("Found a failing schedule with {preemptions}, after {effort}. This runs it again:\n    {command}\n{trace}")
}

fn replay_command(FailingSchedule { settings, .. }: &FailingSchedule, options: &ProgramOptions) -> String {
    let named = [
        ("-cp", options.class_path.as_ref().map(|path| path.display().to_string())),
        ("--test", settings.test.clone()),
        ("--jdk", options.jdk.as_ref().map(|folder| folder.display().to_string())),
        ("--library", settings.library.map(|library| library.to_string())),
        ("--main", options.main.clone()),
        ("--profile", Some(settings.profile).filter(|&profile| profile != Profile::default()).map(|it| it.to_string())),
        ("--defect", settings.defect.map(|defect| defect.to_string())),
        ("--remedy", settings.remedy.map(|remedy| remedy.to_string())),
        ("--tier", settings.tier.map(|tier| tier.to_string())),
        ("--seed", Some(settings.seed).filter(|&seed| seed != 0).map(|seed| seed.to_string())),
        ("--schedule", settings.schedule.as_ref().map(ToString::to_string)),
    ];
    let mut words = vec!["hotglass".to_owned(), "run".to_owned()];
    words.extend(options.program.iter().map(|program| program.display().to_string()));
    words.extend(named.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?])).flatten());
    words.extend(settings.agents.iter().flat_map(|agent| ["--agent".to_owned(), agent.to_string()]));
    words.extend(settings.flags.iter().cloned());
    words.extend(
        settings.arguments.first().map(|_| "--".to_owned()).into_iter().chain(settings.arguments.iter().cloned()),
    );
    let quoted = words.iter().map(|word| shell_escape::unix::escape(word.into()));
    quoted.collect::<Vec<_>>().join(" ")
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
