//! `hotglass record`

mod logging;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};
use std::{fs, io};

use anyhow::{Context, Result};
use clap::Args;
use hotglass_shared::import::Importer;
use tokio::process::Command;

use self::logging::Logging;
use super::{import, note};

#[derive(Args)]
#[command(after_help = "Example:
  hotglass record --trace app.hgt -- java -Xmx1g -jar app.jar")]
pub struct Options {
    /// The .hgt file to write
    #[arg(long, value_name = "OUT")]
    trace: PathBuf,
    /// Keep a crash file's command line and environment variables in the trace
    #[arg(long)]
    include_environment: bool,
    /// Your own `java`, and its arguments
    #[arg(last = true, required = true, value_name = "JAVA")]
    command: Vec<OsString>,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let (java, arguments) = options.command.split_first().context("give the java command after --")?;
    let folder = tempfile::tempdir().context("cannot make a folder for the JVM's logs")?;
    let logging = Logging::for_jvm(java, arguments, folder.path())?;
    // Better to fail now than after a long run.
    let trace = import::create_trace(&options.trace)?;

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut command = Command::new(java);
    command.args(logging.flags()).args(arguments);
    let (process, status) =
        runtime.block_on(wait_for(&mut command)).with_context(|| format!("cannot run {}", java.display()))?;

    let write = || {
        let mut importer = Importer::default();
        logging.read_into(&mut importer)?;
        if let Some(path) = crash_file(arguments, process).filter(|_| !status.success()) {
            import::read_file(&mut importer, &path)?;
        }
        let mut import = importer.finish().ok().context("the JVM ended before it logged anything")?;
        let _ = import::describe(&import.report, &mut io::stderr().lock());
        if !options.include_environment {
            import.report.forget_environment();
        }
        import::write_trace(import, trace, &options.trace)
    };
    match write().inspect_err(|_| drop(fs::remove_file(&options.trace))) {
        Ok(()) => note(format_args!("wrote {}; drop it on the viewer's page", options.trace.display())),
        Err(error) if status.success() => return Err(error),
        Err(error) => note(format_args!("{error:#}")),
    }
    Ok(ExitCode::from(exit_code(status)))
}

/// The terminal sends Ctrl-C and Ctrl-\ to the JVM too. We outlive them, so as to import what it logged.
#[cfg(unix)]
async fn wait_for(command: &mut Command) -> io::Result<(u32, ExitStatus)> {
    use rustix::process::{Pid, Signal, kill_process};
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupts, mut terminations) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let _quits = signal(SignalKind::quit())?;
    let mut child = command.spawn()?;
    let process = child.id().unwrap_or_default();
    loop {
        // A JVM that is shutting down ignores a second signal.
        let passed_on = tokio::select! {
            status = child.wait() => return Ok((process, status?)),
            _ = interrupts.recv() => Signal::INT,
            _ = terminations.recv() => Signal::TERM,
        };
        Pid::from_raw(process.cast_signed()).map(|process| kill_process(process, passed_on));
    }
}

#[cfg(not(unix))]
async fn wait_for(command: &mut Command) -> io::Result<(u32, ExitStatus)> {
    tokio::spawn(tokio::signal::ctrl_c());
    let mut child = command.spawn()?;
    Ok((child.id().unwrap_or_default(), child.wait().await?))
}

/// As a shell would report it.
fn exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().unwrap_or(1) as u8
}

/// It stays where the JVM would have put it without us.
fn crash_file(arguments: &[OsString], process: u32) -> Option<PathBuf> {
    let chosen = arguments.iter().rev().find_map(|argument| argument.to_str()?.strip_prefix("-XX:ErrorFile="));
    let name = chosen.unwrap_or("hs_err_pid%p.log").replace("%p", &process.to_string());
    [PathBuf::from(&name), std::env::temp_dir().join(&name)].into_iter().find(|path| Path::is_file(path))
}
