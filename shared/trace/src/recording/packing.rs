//! The compression of what is held or sent packed. None of that is stored, so it can change with any release.

use lz4_flex::{compress_prepend_size, decompress_size_prepended};

/// What LZ4 makes of a loop's events is itself repetitive, so a second pass halves it for little time.
pub fn pack(bytes: &[u8]) -> Vec<u8> {
    // The copy has no spare capacity.
    compress_prepend_size(&compress_prepend_size(bytes)).as_slice().to_vec()
}

pub fn unpack(packed: &[u8]) -> Vec<u8> {
    decompress_size_prepended(packed).and_then(|once| decompress_size_prepended(&once)).expect("we packed these bytes")
}
