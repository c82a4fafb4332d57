//! Reads any bytes as a trace, and then does with its events what the viewer and the API would.

#![no_main]

use hotglass_api::Snapshot;
use hotglass_trace::file::Decoder;
use hotglass_explain::narration::narrate;
use hotglass_trace::recording::Recording;
use hotglass_trace::x86::{Syntax, disassemble};

const PREAMBLE: usize = 12;
const FRAME: usize = 17;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut decoder = Decoder::with_limit(4 << 20);
    decoder.feed(&with_checksums(bytes.to_vec()));
    let recording: Recording = std::iter::from_fn(|| decoder.next_record().ok().flatten()).take(3000).collect();
    let _ = decoder.finish();
    for event in recording.events() {
        narrate(&recording, event).display(&recording).to_string();
    }
    let snapshot = Snapshot::of(&recording, recording.events().len() as u64 / 2);
    if let Some(code) = snapshot.nmethods.last().and_then(|nmethod| recording.code(nmethod.id)) {
        disassemble(code, Syntax::Intel);
    }
});

/// Otherwise nearly every mutation would end at a checksum.
fn with_checksums(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut start = PREAMBLE;
    while let Some(frame) = bytes.get(start..start + FRAME) {
        let end = start + FRAME + u32::from_le_bytes([frame[1], frame[2], frame[3], frame[4]]) as usize;
        let Some(payload) = bytes.get(start + FRAME..end).map(crc32fast::hash) else { break };
        bytes[start + 9..start + 13].copy_from_slice(&payload.to_le_bytes());
        let frame = crc32fast::hash(&bytes[start..start + 13]);
        bytes[start + 13..start + FRAME].copy_from_slice(&frame.to_le_bytes());
        start = end;
    }
    bytes
}
