//! Folding a long trace and indexing it, which `static/survey-worker.js` has this module do away from the page.

use hotglass_trace::file::{Decoder, MAX_DEFINITION_BYTES};
use hotglass_trace::recording::{MAX_WEIGHT, Recording, Summary};
use wasm_bindgen::prelude::wasm_bindgen;

use super::index::{Index, PackedIndex, receive};

/// Of all the events so far: the recording's summary, and the two indexes. Those can be large, and so travel packed.
pub type Report = (Summary, [PackedIndex; 2]);

#[wasm_bindgen]
pub struct Surveyor {
    decoder: Decoder,
    recording: Recording,
    indexes: [Index; 2],
}

#[wasm_bindgen]
impl Surveyor {
    #[wasm_bindgen(constructor)]
    pub fn start() -> Self {
        let decoder = Decoder::with_limit(MAX_DEFINITION_BYTES);
        Self { decoder, recording: Recording::default(), indexes: [false, true].map(Index::new) }
    }

    /// Gives the reason, if it can go no further.
    pub fn feed(&mut self, bytes: &[u8]) -> Option<String> {
        self.decoder.feed(bytes);
        loop {
            match self.decoder.next_record() {
                Err(error) => return Some(error.to_string()),
                Ok(None) => return None,
                Ok(Some(_)) if self.recording.weight() > MAX_WEIGHT => {
                    return Some(format!("the rest needs more than the limit of {} MiB of memory", MAX_WEIGHT >> 20));
                }
                Ok(Some(record)) => receive(&mut self.recording, self.indexes.each_mut(), record),
            }
        }
    }

    pub fn events(&self) -> usize {
        self.recording.events().len()
    }

    /// The events since the last portion, encoded.
    pub fn portion(&mut self) -> Vec<u8> {
        borsh::to_vec(&self.recording.take_portion()).expect("a vector takes any bytes")
    }

    /// A [`Report`], encoded.
    pub fn report(&self) -> Vec<u8> {
        let report: Report = (self.recording.summary(), self.indexes.each_ref().map(PackedIndex::of));
        borsh::to_vec(&report).expect("a vector takes any bytes")
    }

    /// Gives the reason, if the trace was not whole.
    pub fn finish(&self) -> Option<String> {
        self.decoder.finish().err().map(|error| error.to_string())
    }
}
