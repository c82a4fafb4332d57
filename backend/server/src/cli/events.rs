//! `hotglass events`

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use hotglass_shared::file::{DecodeError, Decoder};
use hotglass_shared::trace::Record;

use super::{ignore_closed_pipe, note};

#[derive(Args)]
pub struct Options {
    /// A .hgt file
    trace: PathBuf,
    /// Print the header, the definitions and the end too, each line as {"header": …}, {"event": …} and so on
    #[arg(long)]
    records: bool,
}

pub fn run(options: Options) -> Result<()> {
    let name = options.trace.display();
    let unreadable = || format!("cannot read {name}");
    let mut file = File::open(&options.trace).with_context(unreadable)?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut decoder = Decoder::default();
    let mut buffer = vec![0; 64 << 10];
    while let length @ 1.. = file.read(&mut buffer).with_context(unreadable)? {
        decoder.feed(&buffer[..length]);
        while let Some(record) = decoder.next_record().with_context(unreadable)? {
            if let Err(error) = print(&mut stdout, &record, options.records) {
                return ignore_closed_pipe(Err(error));
            }
        }
    }
    ignore_closed_pipe(stdout.flush())?;
    match decoder.finish() {
        Err(cut @ DecodeError::CutShort { .. }) => note(format_args!("{name}: {cut}")),
        ending => ending.with_context(unreadable)?,
    }
    Ok(())
}

fn print(stdout: &mut impl Write, record: &Record, all_records: bool) -> io::Result<()> {
    match record {
        _ if all_records => serde_json::to_writer(&mut *stdout, record)?,
        Record::Event(event) => serde_json::to_writer(&mut *stdout, event)?,
        _ => return Ok(()),
    }
    stdout.write_all(b"\n")
}
