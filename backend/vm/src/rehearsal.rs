//! Training and production in one go, for an embedder that has nowhere to keep an AOT cache.

use std::ops::ControlFlow;

use hotglass_trace::event::Stream;
use hotglass_trace::record::Record;

use crate::{AotMode, Host, LaunchError, Report};

/// Launches a VM to train, of which `host` hears nothing, and then another that runs from the cache.
pub fn train_then(
    host: &mut dyn Host,
    launch: impl Fn(&mut dyn Host) -> Result<Report, LaunchError>,
) -> Result<Report, LaunchError> {
    let mut rehearsal = Rehearsal { host, cache: None, is_training: true };
    launch(&mut rehearsal)?;
    rehearsal.is_training = false;
    launch(&mut rehearsal)
}

struct Rehearsal<'a> {
    host: &'a mut dyn Host,
    cache: Option<Vec<u8>>,
    is_training: bool,
}

impl Host for Rehearsal<'_> {
    fn records(&self) -> bool {
        !self.is_training && self.host.records()
    }

    fn record(&mut self, record: Record) {
        self.host.record(record);
    }

    fn output(&mut self, stream: Stream, bytes: &[u8]) {
        if !self.is_training {
            self.host.output(stream, bytes);
        }
    }

    fn note(&mut self, note: &str) {
        if !self.is_training {
            self.host.note(note);
        }
    }

    fn found(&mut self) {
        if !self.is_training {
            self.host.found();
        }
    }

    fn poll(&mut self) -> ControlFlow<String> {
        self.host.poll()
    }

    fn aot_mode(&mut self) -> AotMode {
        match self.cache.take() {
            Some(file) => AotMode::Use(Ok(file)),
            None if self.is_training => AotMode::Record,
            None => AotMode::Off,
        }
    }

    fn aot_cache_assembled(&mut self, file: Vec<u8>) {
        self.cache = Some(file);
    }
}
