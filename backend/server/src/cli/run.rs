//! `hotglass run`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use hotglass_trace::schedule::Schedule;

use super::aot::AotFiles;
use super::program::{FLAGS_HELP, ProgramOptions};
use super::standard_input::ShellInput;
use super::{output, terminal};

#[derive(Args)]
#[command(after_help = format!("{FLAGS_HELP}

Examples:
  hotglass run Main.java --tier baseline --trace main.hgt
  hotglass run -cp 'classes:lib/*' com.example.Main --jdk /usr/lib/jvm/java-21
  hotglass run app.jar --profile jdk8 --seed 3 -ea -- 100"))]
pub struct Options {
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    aot: AotFiles,
    /// Follow a schedule that `hotglass explore` found
    #[arg(long, conflicts_with_all = ["aot_record", "aot_cache"])]
    schedule: Option<Schedule>,
    /// Record the run in this .hgt file
    #[arg(long, value_name = "OUT")]
    trace: Option<PathBuf>,
}

pub fn run(options: Options, jvm_flags: Vec<String>) -> Result<ExitCode> {
    let job = options.program.job(jvm_flags, options.schedule, ShellInput::new(false))?;
    let outputs: Vec<_> = options.trace.iter().chain(&options.aot.aot_record).collect();
    terminal::run(&job, output::text_sink(&outputs), options.trace.as_deref(), &options.aot)
}
