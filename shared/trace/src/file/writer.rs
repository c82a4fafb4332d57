//! Records in, bytes out.

use std::io::{self, Write};

use borsh::BorshSerialize;

use super::{MAGIC, VERSION, chunk};
use crate::event::Event;
use crate::record::{Definition, Record};

/// Writes a trace in constant memory: first the header, then definitions and events, then the end.
///
/// The same records give the same bytes, unless [`Writer::flush`] closes a chunk early. Definitions move ahead of
/// the events that share their batch, so that each kind compresses well.
#[derive(Clone)]
pub struct Writer<W> {
    sink: W,
    /// A JSON array that lacks its closing bracket, or nothing.
    definitions: Vec<u8>,
    events: Vec<u8>,
    next_seq: u64,
}

/// Pending records are written once they take this many bytes.
const BATCH_SIZE: usize = 256 << 10;

impl<W: Write> Writer<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, definitions: Vec::new(), events: Vec::new(), next_seq: 0 }
    }

    /// The header and the end reach the sink at once; other records may wait for their batch to fill.
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        match record {
            Record::Header(header) => {
                self.sink.write_all(&MAGIC)?;
                self.sink.write_all(&VERSION.to_le_bytes())?;
                chunk::write(&mut self.sink, chunk::HEADER, &serde_json::to_vec(header)?)?;
                return self.sink.flush();
            }
            Record::Definition(definition) => self.add_definition(definition)?,
            Record::Event(event) => self.add_event(event)?,
            Record::End(outcome) => {
                self.write_batch()?;
                chunk::write(&mut self.sink, chunk::END, &serde_json::to_vec(outcome)?)?;
                return self.sink.flush();
            }
        }
        if self.definitions.len() + self.events.len() >= BATCH_SIZE {
            self.write_batch()?;
        }
        Ok(())
    }

    /// Makes every record so far readable, for a reader that follows the trace as it grows.
    pub fn flush(&mut self) -> io::Result<()> {
        self.write_batch()?;
        self.sink.flush()
    }

    /// The sink, which holds whole chunks only.
    pub fn get_ref(&self) -> &W {
        &self.sink
    }

    fn add_definition(&mut self, definition: &Definition) -> io::Result<()> {
        self.definitions.push(if self.definitions.is_empty() { b'[' } else { b',' });
        Ok(serde_json::to_writer(&mut self.definitions, definition)?)
    }

    fn add_event(&mut self, event: &Event) -> io::Result<()> {
        let Event { seq, thread, internal, kind } = event;
        if *seq != self.next_seq {
            let message = format!("event {seq} was recorded where event {} belongs", self.next_seq);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        self.next_seq += 1;
        // Only a chunk's first number is stored: without the others, a loop's iterations are equal bytes.
        if self.events.is_empty() {
            seq.serialize(&mut self.events)?;
        }
        (thread, internal, kind).serialize(&mut self.events)
    }

    fn write_batch(&mut self) -> io::Result<()> {
        if !self.definitions.is_empty() {
            self.definitions.push(b']');
            chunk::write(&mut self.sink, chunk::DEFINITIONS, &self.definitions)?;
            self.definitions.clear();
        }
        if !self.events.is_empty() {
            chunk::write(&mut self.sink, chunk::EVENTS, &self.events)?;
            self.events.clear();
        }
        Ok(())
    }
}
