//! `hotglass decode`

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::Args;
use hotglass_explain::reading::{self, Decoded};
use hotglass_trace::profile::Profile;

use super::ignore_closed_pipe;
use super::program::one_of;

#[derive(Args)]
#[command(after_help = "Examples:
  hotglass decode 0x00007f08f0014805
  hotglass decode 0x9ff7106001 --profile jdk25 --json")]
pub struct Options {
    /// A mark word in hexadecimal, or JOL's eight bytes in quotes
    word: String,
    /// Read it as this JDK would [default: every reading]
    #[arg(long, value_parser = one_of::<Profile>())]
    profile: Option<Profile>,
    /// Print the readings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Options { word, profile, json }: Options) -> Result<()> {
    let decoded = reading::decode(reading::parse(&word).with_context(|| format!("cannot decode {word:?}"))?, profile);
    let mut stdout = io::stdout().lock();
    ignore_closed_pipe(if json {
        writeln!(stdout, "{}", serde_json::to_string_pretty(&decoded)?)
    } else {
        describe(&decoded, &mut stdout)
    })
}

fn describe(decoded: &Decoded, sink: &mut impl Write) -> io::Result<()> {
    writeln!(sink, "{:#018x}", decoded.word.0)?;
    for reading in &decoded.readings {
        let doubt = reading.objection.as_ref().map(|objection| format!(" (unlikely: {objection})"));
        writeln!(sink, "\n{}{}\n  {}", reading.jdks, doubt.unwrap_or_default(), reading.meaning)?;
        for field in &reading.fields {
            writeln!(sink, "    {:<11} {:<20} {}", field.place(), field.meaning.to_string(), field.spelled_value())?;
        }
    }
    Ok(())
}
