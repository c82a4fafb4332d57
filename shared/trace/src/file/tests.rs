use super::{DecodeError, Decoder, MAGIC, Writer, chunk};
use crate::event::{Event, EventKind, Stream};
use crate::ids::{ObjectId, ThreadId};
use crate::record::{Definition, Header, ObjectInfo, Origin, Outcome, ProgramInfo, Record};
use crate::settings::Settings;

const PREAMBLE_SIZE: usize = MAGIC.len() + 4;

fn event(seq: u64) -> Record {
    let kind = EventKind::Output { stream: Stream::Stdout, text: format!("line {}\n", seq % 7) };
    Record::Event(Event { seq, thread: ThreadId(seq as u32 % 3), internal: seq.is_multiple_of(2), kind })
}

fn trace(events: u64) -> Vec<Record> {
    let origin = Origin::Vm { version: "1.2.3".into() };
    let header = Header { jdk: None, origin, program: ProgramInfo::default(), settings: Settings::default() };
    let mut records = vec![Record::Header(Box::new(header))];
    records.extend((0..2).map(|id| {
        let object = ObjectInfo { id: ObjectId(id), class: "Account".into(), name: format!("account{id}"), size: 16 };
        Record::Definition(Box::new(Definition::Object(object)))
    }));
    records.extend((0..events).map(event));
    records.push(Record::End(Box::new(Outcome::Completed { status: 0 })));
    records
}

fn encode(records: &[Record], flush_each: bool) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new());
    for record in records {
        writer.write(record).unwrap();
        if flush_each {
            writer.flush().unwrap();
        }
    }
    writer.get_ref().clone()
}

fn decode(bytes: &[u8], piece_size: usize) -> (Vec<Record>, Result<(), DecodeError>) {
    let (mut decoder, mut records) = (Decoder::default(), Vec::new());
    for piece in bytes.chunks(piece_size) {
        decoder.feed(piece);
        while let Ok(Some(record)) = decoder.next_record() {
            records.push(record);
        }
    }
    (records, decoder.finish())
}

/// A header, then one well-framed chunk.
fn after_header(kind: u8, contents: &[u8]) -> Vec<u8> {
    let mut bytes = encode(&trace(0)[..1], false);
    chunk::write(&mut bytes, kind, contents).unwrap();
    bytes
}

#[test]
fn records_survive_however_the_bytes_are_split() {
    let records = trace(40_000);
    let bytes = encode(&records, false);
    assert!(bytes.len() < 40_000 * 9, "events of 18 bytes should shrink by half, but took {}", bytes.len());
    for piece_size in [1, 13, 4096, usize::MAX] {
        assert!(decode(&bytes, piece_size) == (records.clone(), Ok(())), "in pieces of {piece_size}");
    }
}

#[test]
fn a_file_cut_anywhere_opens_up_to_the_cut() {
    let records = trace(5);
    let bytes = encode(&records, true);
    for length in 1..bytes.len() {
        let (read, ending) = decode(&bytes[..length], 64);
        let events = read.iter().filter(|record| matches!(record, Record::Event(_))).count() as u64;
        assert!(records.starts_with(&read));
        assert_eq!(ending, Err(DecodeError::CutShort { events }));
    }
    assert_eq!(decode(&bytes[..bytes.len() - 1], 64).0, records[..records.len() - 1]);
}

#[test]
fn every_flipped_bit_is_noticed_and_none_passes_for_a_cut() {
    let records = trace(5);
    let bytes = encode(&records, false);
    for bit in PREAMBLE_SIZE * 8..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let (read, ending) = decode(&damaged, 64);
        assert!(records.starts_with(&read));
        assert!(matches!(ending, Err(DecodeError::Damaged { .. })), "bit {bit}: {ending:?}");
    }
}

#[test]
fn other_files_and_newer_versions_are_named() {
    assert_eq!(decode(b"", 64).1, Err(DecodeError::NotATrace));
    assert_eq!(decode(b"class Main {}", 64).1, Err(DecodeError::NotATrace));
    let mut bytes = encode(&trace(1), false);
    bytes[MAGIC.len()] = 2;
    assert_eq!(decode(&bytes, 64).1, Err(DecodeError::NewerVersion(2)));
}

#[test]
fn impossible_lengths_are_refused_before_the_payload_arrives() {
    for (packed, unpacked) in [(10_u32, 1_u32 << 20), (1 << 30, u32::MAX), (u32::MAX, 10)] {
        let mut bytes = encode(&trace(0)[..1], false);
        let frame = borsh::to_vec(&(chunk::EVENTS, packed, unpacked, 0_u32)).unwrap();
        bytes.extend(&frame);
        bytes.extend(crc32fast::hash(&frame).to_le_bytes());
        assert!(matches!(decode(&bytes, 64).1, Err(DecodeError::Damaged { .. })), "{packed} to {unpacked}");
    }
}

#[test]
fn a_gap_in_the_events_is_neither_written_nor_read() {
    assert!(Writer::new(Vec::new()).write(&event(1)).is_err());
    let ending = decode(&after_header(chunk::EVENTS, &9_u64.to_le_bytes()), 64).1;
    assert!(matches!(ending, Err(DecodeError::Damaged { reason: "events are missing or repeated", .. })));
}

#[test]
fn an_unknown_chunk_is_skipped_and_an_unknown_event_is_not() {
    let mut bytes = after_header(b'?', b"from a later release");
    chunk::write(&mut bytes, chunk::END, br#"{"kind":"completed","status":0}"#).unwrap();
    assert_eq!(decode(&bytes, 64).1, Ok(()));

    let contents = borsh::to_vec(&(0_u64, ThreadId(0), false, u8::MAX)).unwrap();
    assert!(matches!(decode(&after_header(chunk::EVENTS, &contents), 64).1, Err(DecodeError::UnknownRecord(_))));
}
