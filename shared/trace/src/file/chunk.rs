//! The framing of one chunk.

use std::io::{self, Write};

use borsh::{BorshDeserialize, BorshSerialize};

pub const HEADER: u8 = b'H';
pub const DEFINITIONS: u8 = b'D';
pub const EVENTS: u8 = b'E';
pub const END: u8 = b'Z';

/// The most that a chunk may hold once unpacked, which bounds a reader's memory.
const MAX_UNPACKED: usize = 64 << 20;
/// LZ4 cannot do better, so a chunk that claims more is lying.
const MAX_RATIO: usize = 255;

/// What precedes a chunk's payload. It has a checksum of its own, or a damaged length would pass for a cut.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Frame {
    pub kind: u8,
    packed_length: u32,
    unpacked_length: u32,
    payload_crc: u32,
}

impl Frame {
    pub const SIZE: usize = Self::FIELDS_SIZE + size_of::<u32>();
    const FIELDS_SIZE: usize = 13;

    pub fn parse(bytes: &[u8; Self::SIZE]) -> Result<Self, &'static str> {
        let (fields, crc) = bytes.split_at(Self::FIELDS_SIZE);
        if crc32fast::hash(fields).to_le_bytes() != crc {
            return Err("a chunk's frame fails its checksum");
        }
        let frame = Self::try_from_slice(fields).map_err(|_| "a chunk's frame is malformed")?;
        let unpacked = frame.unpacked_length as usize;
        if unpacked > MAX_UNPACKED || unpacked > frame.packed_length().saturating_mul(MAX_RATIO) {
            return Err("a chunk claims to unpack to more than the format allows");
        }
        if frame.packed_length() > lz4_flex::block::get_maximum_output_size(unpacked) {
            return Err("a chunk is longer than its contents can need");
        }
        Ok(frame)
    }

    pub fn packed_length(&self) -> usize {
        self.packed_length as usize
    }

    pub fn unpacked_length(&self) -> u64 {
        self.unpacked_length.into()
    }

    pub fn unpack(&self, payload: &[u8]) -> Result<Vec<u8>, &'static str> {
        if crc32fast::hash(payload) != self.payload_crc {
            return Err("a chunk fails its checksum");
        }
        let mut contents = vec![0; self.unpacked_length as usize];
        match lz4_flex::block::decompress_into(payload, &mut contents) {
            Ok(length) if length == contents.len() => Ok(contents),
            _ => Err("a chunk does not unpack to its stated length"),
        }
    }
}

pub fn write(sink: &mut impl Write, kind: u8, contents: &[u8]) -> io::Result<()> {
    if contents.len() > MAX_UNPACKED {
        let message = format!("a record is larger than the {} MiB that a trace allows", MAX_UNPACKED >> 20);
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    let payload = lz4_flex::block::compress(contents);
    let mut bytes = borsh::to_vec(&Frame {
        kind,
        packed_length: payload.len() as u32,
        unpacked_length: contents.len() as u32,
        payload_crc: crc32fast::hash(&payload),
    })?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes.extend(payload);
    sink.write_all(&bytes)
}
