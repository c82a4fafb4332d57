//! What `static/import-worker.js` calls. It is a module of its own so that no page loads it before it is needed.

mod contents;

use hotglass_trace::file::{Decoder, Writer};
use hotglass_trace::record::{Definition, Record};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use self::contents::Contents;

#[wasm_bindgen]
#[derive(Default)]
pub struct Importer(hotglass_evidence::Importer);

#[wasm_bindgen]
impl Importer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn begin(&mut self, name: &str) -> Result<(), JsError> {
        Ok(self.0.begin(name)?)
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.0.feed(bytes)?)
    }

    /// The trace.
    pub fn finish(self) -> Result<Vec<u8>, JsError> {
        let mut trace = Vec::new();
        self.0.finish()?.write_trace(&mut trace, env!("CARGO_PKG_VERSION"))?;
        Ok(trace)
    }
}

/// The same records, without the chunks and fields that a reader passes over and so cannot show.
#[wasm_bindgen]
pub fn rewrite(trace: &[u8]) -> Result<Vec<u8>, JsError> {
    rewrite_with(trace, |_| {})
}

/// Like [`rewrite`], and without the command line and environment variables.
#[wasm_bindgen(js_name = withoutEnvironment)]
pub fn without_environment(trace: &[u8]) -> Result<Vec<u8>, JsError> {
    rewrite_with(trace, |record| {
        if let Record::Definition(definition) = record
            && let Definition::Evidence(report) = &mut **definition
        {
            report.forget_environment();
        }
    })
}

/// Every text of the trace, as JSON: sections, each a title and rows of a label and a text.
#[wasm_bindgen]
pub fn contents(trace: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut contents = Contents::default();
    for_each_record(trace, |record| Ok(contents.add(record)?))?;
    Ok(serde_json::to_vec(&contents.into_sections())?)
}

fn rewrite_with(trace: &[u8], change: fn(&mut Record)) -> Result<Vec<u8>, JsError> {
    let mut rewritten = Vec::new();
    let mut writer = Writer::new(&mut rewritten);
    for_each_record(trace, |mut record| {
        change(&mut record);
        Ok(writer.write(&record)?)
    })?;
    Ok(rewritten)
}

fn for_each_record(trace: &[u8], mut visit: impl FnMut(Record) -> Result<(), JsError>) -> Result<(), JsError> {
    let mut decoder = Decoder::default();
    decoder.feed(trace);
    while let Some(record) = decoder.next_record()? {
        visit(record)?;
    }
    Ok(decoder.finish()?)
}
