//! `hotglass walkthrough`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;

use super::aot::AotFiles;
use super::{ignore_closed_pipe, output, terminal};
use crate::walkthroughs::{self, Walkthroughs};

#[derive(Args)]
#[command(after_help = "Examples:
  hotglass walkthrough
  hotglass walkthrough jdk-8077392 --fixed --trace fixed.hgt")]
pub struct Options {
    /// The walkthrough whose program to run [default: list them all]
    id: Option<String>,
    /// Run a case without its defect
    #[arg(long, requires = "id")]
    fixed: bool,
    /// Make another of the runs that it tells of
    #[arg(long, value_name = "NAME", requires = "id", conflicts_with = "fixed")]
    run: Option<String>,
    /// Record the run in this .hgt file
    #[arg(long, value_name = "OUT", requires = "id")]
    trace: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let walkthroughs = Walkthroughs::load()?;
    let Some(id) = options.id else {
        ignore_closed_pipe(list(&walkthroughs))?;
        return Ok(ExitCode::SUCCESS);
    };
    let unknown = || format!("there is no walkthrough {id}; `hotglass walkthrough` lists them");
    let walkthrough = walkthroughs.get(&id).with_context(unknown)?;
    let walkthrough = match &options.run {
        Some(name) => walkthrough.of_named_run(name).with_context(|| {
            let names: Vec<String> = walkthrough.named_runs().into_iter().map(|run| run.name).collect();
            format!("{id} has no run {name}; it has {}", names.join(", "))
        })?,
        None => walkthrough.of_run(walkthrough.settings.defect.filter(|_| !options.fixed)),
    };
    let stdout = output::text_sink(options.trace.as_slice());
    terminal::run(&walkthroughs::job(&walkthrough)?, stdout, options.trace.as_deref(), &AotFiles::default())
}

fn list(walkthroughs: &Walkthroughs) -> io::Result<()> {
    let width = walkthroughs.iter().map(|walkthrough| walkthrough.id.len()).max().unwrap_or(0);
    let mut stdout = io::stdout().lock();
    walkthroughs.iter().try_for_each(|walkthrough| writeln!(stdout, "{:width$}  {}", walkthrough.id, walkthrough.title))
}
