//! Reading a `.hgt` file that the user names.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result};
use hotglass_trace::file::{DecodeError, Decoder};
use hotglass_trace::record::Record;

use super::note;

/// Gives `take` each record until it breaks, in constant memory. A trace that is cut short is read up to the cut.
pub fn read<B>(path: &Path, mut take: impl FnMut(Record) -> ControlFlow<B>) -> Result<Option<B>> {
    let unreadable = || format!("cannot read {}", path.display());
    let mut file = File::open(path).with_context(unreadable)?;
    let (mut decoder, mut buffer) = (Decoder::default(), vec![0; 64 << 10]);
    while let length @ 1.. = file.read(&mut buffer).with_context(unreadable)? {
        decoder.feed(&buffer[..length]);
        while let Some(record) = decoder.next_record().with_context(unreadable)? {
            if let ControlFlow::Break(reason) = take(record) {
                return Ok(Some(reason));
            }
        }
    }
    match decoder.finish() {
        Err(cut @ DecodeError::CutShort { .. }) => note(format_args!("{}: {cut}", path.display())),
        ending => ending.with_context(unreadable)?,
    }
    Ok(None)
}
