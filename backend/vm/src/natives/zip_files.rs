//! The `ZipFile` of JDK 8. Later libraries read the format by themselves.
//!
//! A file is known by its descriptor. An entry is that in the upper half, and one more than its index in the lower.

use std::cell::RefCell;
use std::io::Cursor;
use std::rc::Rc;

use bytes::Bytes;
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::file_system::{Mode, normalize};
use super::{Arguments, Native, done, given, nothing, strings};
use crate::runtime::Thread;
use crate::threads::JavaResult;

/// By where a file's content lies, which does not change while the listing holds it.
pub(super) type Listings = RefCell<FxHashMap<(usize, usize), Rc<Listing>>>;

pub(super) struct Listing {
    content: Bytes,
    archive: ZipArchive<Cursor<Bytes>>,
}

/// The fields of an entry's record in the central directory, by their offsets.
const FLAGS: usize = 8;
const METHOD: usize = 10;
const TIME: usize = 12;
const CRC: usize = 16;
/// The lengths of the name, the extra data and the comment, which follow the record in that order.
const LENGTHS: usize = 28;
const RECORD_SIZE: usize = 46;

struct Entry {
    /// From the start of its record to the end of the file.
    record: Bytes,
    stored: Bytes,
    size: u64,
}

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("ZipFile", "open") => |thread, arguments| {
            let name = arguments.text(0)?;
            let opened = thread.open_file(&normalize(&name), Mode::default());
            let descriptor = opened
                .map_err(|errno| thread.throw("java/io/FileNotFoundException", &format!("{name} ({errno})")))?
                as u64;
            listing(thread, descriptor).and(Ok(descriptor))
        },
        ("ZipFile", "close") => |thread, arguments| done(thread.change_files(|files, _| files.close(arguments.int(0)))),
        ("ZipFile", "getTotal") => |thread, arguments| Ok(listing(thread, arguments.bits(0))?.archive.len() as u64),
        ("ZipFile", "startsWithLOC") => {
            |thread, arguments| Ok(listing(thread, arguments.bits(0))?.content.starts_with(b"PK\x03\x04").into())
        }
        ("ZipFile", "getManifestNum") => |thread, arguments| {
            Ok(names(&*listing(thread, arguments.bits(0))?)
                .filter(|name| name.eq_ignore_ascii_case("META-INF/MANIFEST.MF"))
                .count() as u64)
        },
        ("JarFile", "getMetaInfEntryNames") => |thread, arguments| {
            let listing = listing(thread, arguments.get(0, "jzfile")?)?;
            let names: Vec<String> =
                names(&listing).filter(|name| name.to_ascii_uppercase().starts_with("META-INF/")).collect();
            if names.is_empty() { Ok(0) } else { strings(thread, names) }
        },
        ("ZipFile", "getCommentBytes") => {
            |thread, arguments| optional_bytes(thread, listing(thread, arguments.bits(0))?.archive.comment())
        }
        ("ZipFile", "getEntry") => |thread, arguments| {
            let name = String::from_utf8_lossy(&thread.vm.array_bytes(arguments.object(1)?)).into_owned();
            let archive = &listing(thread, arguments.bits(0))?.archive;
            let index = archive
                .index_for_name(&name)
                .or_else(|| archive.index_for_name(&format!("{name}/")).filter(|_| arguments.flag(2)));
            Ok(index.map_or(0, |index| arguments.bits(0) << 32 | (index as u64 + 1)))
        },
        ("ZipFile", "getNextEntry") => |_, arguments| Ok(arguments.bits(0) << 32 | (arguments.int(1) as u64 + 1)),
        ("ZipFile", "freeEntry" | "getZipMessage") => nothing,
        ("ZipFile", "getEntryFlag") => |_, arguments| Ok(entry(arguments, 0)?.number(FLAGS, 2)),
        ("ZipFile", "getEntryMethod") => |_, arguments| Ok(entry(arguments, 0)?.number(METHOD, 2)),
        ("ZipFile", "getEntryTime") => |_, arguments| Ok(entry(arguments, 0)?.number(TIME, 4)),
        ("ZipFile", "getEntryCrc") => |_, arguments| Ok(entry(arguments, 0)?.number(CRC, 4)),
        ("ZipFile", "getEntryCSize") => |_, arguments| Ok(entry(arguments, 0)?.stored.len() as u64),
        ("ZipFile", "getEntrySize") => |_, arguments| Ok(entry(arguments, 0)?.size),
        ("ZipFile", "getEntryBytes") => |thread, arguments| {
            let (entry, part) = (entry(arguments, 0)?, arguments.int(1).clamp(0, 2) as usize);
            let lengths = [0, 1, 2].map(|part| entry.number(LENGTHS + 2 * part, 2) as usize);
            let start = RECORD_SIZE + lengths[..part].iter().sum::<usize>();
            optional_bytes(thread, entry.record.get(start..start + lengths[part]).unwrap_or_default())
        },
        ("ZipFile", "read") => |thread, arguments| {
            let (stored, target) = (entry(arguments, 1)?.stored, arguments.byte_range(3)?);
            let rest = stored.get(arguments.bits(2) as usize..).unwrap_or_default();
            let part = &rest[..rest.len().min((target.end - target.start) as usize)];
            thread.memory().write_bytes(target.start, part);
            Ok(part.len() as u64)
        },
        _ => return None,
    })
}

fn listing(thread: Thread, descriptor: u64) -> JavaResult<Rc<Listing>> {
    let (listings, content) = (&thread.vm.natives.listings, thread.or_throw(thread.file_content(descriptor as i32))?);
    let key = (content.as_ptr().addr(), content.len());
    if let Some(listing) = listings.borrow().get(&key) {
        return Ok(listing.clone());
    }
    let archive = ZipArchive::new(Cursor::new(content.clone())).map_err(|_| broken(thread))?;
    Ok(listings.borrow_mut().entry(key).or_insert(Rc::new(Listing { content, archive })).clone())
}

fn broken(thread: Thread) -> crate::threads::Thrown {
    thread.throw("java/util/zip/ZipException", "error in opening zip file")
}

fn names(listing: &Listing) -> impl Iterator<Item = String> {
    listing.archive.file_names().flatten().map(String::from)
}

fn optional_bytes(thread: Thread, bytes: &[u8]) -> JavaResult<u64> {
    given(thread, thread.local_bytes(Some(bytes).filter(|bytes| !bytes.is_empty())))
}

fn entry(arguments: Arguments, number: usize) -> JavaResult<Entry> {
    let (listing, index) =
        (listing(arguments.thread, arguments.bits(number) >> 32)?, (arguments.int(number) as usize).wrapping_sub(1));
    let (mut archive, content) = (listing.archive.clone(), &listing.content);
    let entry = archive.by_index_raw(index).ok().and_then(|file| {
        let start = file.data_start()? as usize;
        let stored = content.get(start..start.checked_add(file.compressed_size() as usize)?)?;
        let record =
            content.get(file.central_header_start() as usize..).filter(|record| record.len() >= RECORD_SIZE)?;
        Some(Entry { record: content.slice_ref(record), stored: content.slice_ref(stored), size: file.size() })
    });
    entry.ok_or_else(|| broken(arguments.thread))
}

impl Entry {
    fn number(&self, offset: usize, size: usize) -> u64 {
        self.record[offset..offset + size].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }
}
