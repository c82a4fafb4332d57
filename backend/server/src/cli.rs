//! The command line. See `docs/cli.md`.

mod aot;
mod decode;
mod events;
mod explore;
mod export;
mod import;
mod jobs;
mod output;
mod program;
mod record;
mod run;
mod serve;
mod signals;
mod site;
mod standard_input;
mod terminal;
mod trace_file;
mod walkthrough;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{CommandFactory, Parser, Subcommand};
use hotglass_trace::terminal::printable;

use crate::{assets, worker};

const FINDING: u8 = 1;
pub const BAD_INPUT: u8 = 2;

/// Shows what a JVM does underneath a Java program. Without a command, it serves the viewer.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Examples:
  hotglass                                    Serve the walkthroughs and the playground
  hotglass run Main.java --trace main.hgt     Record your program, to drop on the viewer
  hotglass explore Main.java                  Search for a race or a deadlock
  hotglass import hs_err_pid4711.log          Explain what a real JVM wrote
  hotglass decode 0x00007f08f0014805          Take a mark word apart

Exit status: 0 clean, 1 a finding in the program, 2 bad input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the viewer, the walkthroughs and the REST API
    #[command(after_help = "Examples:
  hotglass serve --listen 127.0.0.1:0
  hotglass serve --listen 0.0.0.0:7878 --store s3://traces --read-only")]
    Serve(serve::Options),
    /// Run a Java program
    Run(run::Options),
    /// Search a Java program's schedules for one that fails
    Explore(explore::Options),
    /// List the walkthroughs, or run one
    Walkthrough(walkthrough::Options),
    /// Print a trace's events as JSON Lines
    Events(events::Options),
    /// Explain a real JVM's logs, crash files, thread dumps, headers or machine code
    Import(import::Options),
    /// Run your own JVM with logging on, and import its logs
    Record(record::Options),
    /// Take a mark word apart
    Decode(decode::Options),
    /// Turn a trace into one HTML file that plays offline, or a file for Perfetto
    Export(export::Options),
    /// Write all the walkthroughs, recorded, as a static site
    Site(site::Options),
    /// Print a shell's completions
    #[command(after_help = "Example:\n  source <(hotglass completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Print the licences of the bundled parts
    Notices,
    #[command(name = worker::COMMAND, hide = true)]
    Worker { cpu_seconds: u64 },
    #[command(name = worker::SEARCH_COMMAND, hide = true)]
    SearchWorker { cpu_seconds: Option<u64> },
}

pub fn run(arguments: impl Iterator<Item = OsString>) -> Result<ExitCode> {
    let (arguments, jvm_flags) = take_jvm_flags(arguments);
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => help.exit(),
        // It quotes the argument, which may be any file's name.
        Err(mistake) => {
            let _ = io::stderr().write_all(printable(&mistake.to_string()).as_bytes());
            return Ok(ExitCode::from(BAD_INPUT));
        }
    };
    // A worker has nothing to clean up, and its sandbox would refuse the watcher's system calls.
    if !matches!(cli.command, Some(Command::Worker { .. } | Command::SearchWorker { .. })) {
        signals::watch().context("cannot watch for signals")?;
    }
    match (cli.command.unwrap_or(Command::Serve(cli.serve)), jvm_flags.first()) {
        (Command::Run(options), _) => return run::run(options, jvm_flags),
        (Command::Explore(options), _) => return explore::run(options, jvm_flags),
        (_, Some(flag)) => {
            bail!("unexpected argument '{flag}': JVM flags go with `hotglass run` and `explore`; see --help")
        }
        (Command::Walkthrough(options), None) => return walkthrough::run(options),
        (Command::Record(options), None) => return record::run(options),
        (Command::Import(options), None) => import::run(options)?,
        (Command::Decode(options), None) => decode::run(options)?,
        (Command::Serve(options), None) => serve::run(options)?,
        (Command::Events(options), None) => events::run(options)?,
        (Command::Export(options), None) => export::run(options)?,
        (Command::Site(options), None) => site::run(options)?,
        (Command::Completions { shell }, None) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hotglass", &mut script);
            ignore_closed_pipe(io::stdout().write_all(&script))?;
        }
        (Command::Notices, None) => {
            ignore_closed_pipe(io::stdout().write_all(&assets::read("generated/notices.txt")?))?
        }
        (Command::Worker { cpu_seconds }, None) => worker::run(cpu_seconds)?,
        (Command::SearchWorker { cpu_seconds }, None) => worker::search(cpu_seconds)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Tells the user something on stderr. Unlike `eprintln!`, it does not panic when stderr is closed.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "hotglass: {}", printable(&message.to_string()));
}

/// Separates words such as `-ea` and `-XX:+Flag`, which clap would read as clusters of short options.
fn take_jvm_flags(arguments: impl Iterator<Item = OsString>) -> (Vec<OsString>, Vec<String>) {
    let (mut others, mut flags) = (Vec::new(), Vec::new());
    let mut in_program_arguments = false;
    for argument in arguments {
        in_program_arguments |= argument == "--";
        let is_flag = matches!(argument.as_encoded_bytes(), [b'-', first, _, ..] if first.is_ascii_alphabetic());
        if !in_program_arguments && (argument == "-cp" || argument == "-classpath") {
            others.push("--class-path".into());
        } else if is_flag && !in_program_arguments {
            flags.push(argument.to_string_lossy().into_owned());
        } else {
            others.push(argument);
        }
    }
    (others, flags)
}

/// A reader that has seen enough, as `head` does, is no error.
fn ignore_closed_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}
