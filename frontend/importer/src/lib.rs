//! What `static/import-worker.js` calls. It is a module of its own so that no page loads it before it is needed.

use hotglass_shared::file::{Decoder, Writer};
use hotglass_shared::import;
use hotglass_shared::trace::{Definition, Record};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen]
#[derive(Default)]
pub struct Importer(import::Importer);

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

/// The same trace, without the command line and environment variables.
#[wasm_bindgen(js_name = withoutEnvironment)]
pub fn without_environment(trace: &[u8]) -> Result<Vec<u8>, JsError> {
    let (mut decoder, mut redacted) = (Decoder::default(), Vec::new());
    let mut writer = Writer::new(&mut redacted);
    decoder.feed(trace);
    while let Some(mut record) = decoder.next_record()? {
        if let Record::Definition(definition) = &mut record
            && let Definition::Evidence(report) = &mut **definition
        {
            report.forget_environment();
        }
        writer.write(&record)?;
    }
    Ok(redacted)
}
