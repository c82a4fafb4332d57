//! `hotglass events`

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hotglass_trace::record::Record;
use hotglass_trace::terminal::printable;

use super::{ignore_closed_pipe, trace_file};

#[derive(Args)]
#[command(after_help = "Example:
  hotglass events main.hgt | grep mark_changed")]
pub struct Options {
    /// A .hgt file
    trace: PathBuf,
    /// Print the header, the definitions and the end too, each line as {"header": …}, {"event": …} and so on
    #[arg(long)]
    records: bool,
}

pub fn run(options: Options) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    let failure = trace_file::read(&options.trace, |record| match print(&mut stdout, &record, options.records) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => ControlFlow::Break(error),
    })?;
    ignore_closed_pipe(failure.map_or_else(|| stdout.flush(), Err))
}

fn print(stdout: &mut impl Write, record: &Record, all_records: bool) -> io::Result<()> {
    let json = match record {
        _ if all_records => serde_json::to_string(record)?,
        Record::Event(event) => serde_json::to_string(event)?,
        _ => return Ok(()),
    };
    writeln!(stdout, "{}", printable(&json))
}
