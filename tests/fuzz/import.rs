//! The importers, on any text. Every line meets every parser; the seeds decide which one a run dwells on.

#![no_main]

use hotglass_evidence::Importer;
use hotglass_explain::reading;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut importer = Importer::default();
    let read = importer.begin("fuzz").and_then(|()| bytes.chunks(509).try_for_each(|piece| importer.feed(piece)));
    if let Ok(import) = read.and_then(|()| importer.finish()) {
        import.summary();
        import.write_trace(std::io::sink(), "0").expect("a small import fits in a trace");
    }
    if let Ok(word) = reading::parse(&String::from_utf8_lossy(bytes)) {
        reading::decode(word, None);
    }
});
