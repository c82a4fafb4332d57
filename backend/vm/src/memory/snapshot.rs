//! Saves parts of the VM's memory, and puts back only the pages that have been written since.
//!
//! The whole pages of a large part are made read-only. The first write to one faults, whoever makes it, and the signal
//! handler logs the page and lets the write through. The page then stays writable and in the log, so a search whose
//! schedules keep writing the same few pages makes no system call at all. At most one snapshot watches pages at a time.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::Range;

use rustix::mm::{self, MprotectFlags};

use super::{Address, Memory, WRITABLE, length, map, pointer};

const PAGE_SIZE: u64 = 4096;
/// To copy a smaller part whole takes about a microsecond.
const LEAST_WATCHED_BYTES: u64 = 32 << 10;
/// Each page that is made writable can split a mapping, and the kernel allows a process only so many.
const MOST_LOGGED_PAGES: u64 = 16_384;
/// In place of the log's length: every page has been made writable.
const OVERFLOWED: u64 = u64::MAX;
/// A log that is longer than this is emptied every so many restores, since schedules may have stopped writing its pages.
const SHORT_LOG: u64 = 8;
const RESTORES_BETWEEN_EMPTYINGS: u32 = 256;

pub struct Snapshot {
    memory: Memory,
    parts: Vec<Part>,
    restores: Cell<u32>,
    /// Another snapshot has been watching since this one did.
    is_set_aside: Cell<bool>,
}

struct Part {
    start: Address,
    bytes: Vec<u8>,
    /// Whole pages inside it. The rest is put back every time.
    watched: Range<Address>,
}

impl Snapshot {
    /// No two of `ranges` may overlap.
    pub fn take(memory: &Memory, ranges: impl IntoIterator<Item = Range<Address>>) -> Self {
        let part = |range: Range<Address>| {
            let pages = Address(range.start.0.next_multiple_of(PAGE_SIZE))..page_of(range.end);
            let watched = if range.end - range.start >= LEAST_WATCHED_BYTES { pages } else { range.end..range.end };
            Part { start: range.start, watched, bytes: memory.read_bytes(range) }
        };
        let parts = ranges.into_iter().filter(|range| !range.is_empty()).map(part).collect();
        let snapshot = Self { memory: memory.clone(), parts, restores: Cell::new(0), is_set_aside: Cell::new(false) };
        snapshot.watch();
        snapshot
    }

    /// Lets another snapshot watch, which must be dropped before this one is restored.
    pub fn set_aside(&self) {
        if self.is_watching() {
            stop_watching();
        }
        self.is_set_aside.set(true);
    }

    pub fn restore(&self) {
        if self.is_set_aside.take() {
            self.parts.iter().for_each(|part| self.memory.write_bytes(part.start, &part.bytes));
            return self.watch();
        }
        let logged = if self.is_watching() { self.memory.read(map::WRITTEN_PAGES) } else { 0 };
        for part in &self.parts {
            let end = part.start + part.bytes.len() as u64;
            if logged == OVERFLOWED || part.watched.is_empty() {
                self.memory.write_bytes(part.start, &part.bytes);
                continue;
            }
            let pages = (0..logged).map(|number| self.memory.address_at(log_entry(number)));
            let written = pages.filter(|page| part.watched.contains(page)).map(|page| page..page + PAGE_SIZE);
            for range in written.chain([part.start..part.watched.start, part.watched.end..end]) {
                self.memory
                    .write_bytes(range.start, &part.bytes[(range.start - part.start) as usize..][..length(&range)]);
            }
        }
        self.restores.update(|count| count.wrapping_add(1));
        if logged > SHORT_LOG && self.restores.get().is_multiple_of(RESTORES_BETWEEN_EMPTYINGS) {
            self.watch();
        }
    }

    fn is_watching(&self) -> bool {
        !self.is_set_aside.get() && self.parts.iter().any(|part| !part.watched.is_empty())
    }

    fn watch(&self) {
        if !self.is_watching() {
            return;
        }
        self.memory.write(map::WRITTEN_PAGES, 0u64);
        let read_only = |part: &Part| protect(&part.watched, |usual| usual - MprotectFlags::WRITE);
        if !self.parts.iter().all(read_only) {
            self.memory.write(map::WRITTEN_PAGES, OVERFLOWED);
            stop_watching();
        }
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        if self.is_watching() {
            stop_watching();
        }
    }
}

/// For the signal handler, after an access to a mapped page was denied. Says whether the access can now be repeated.
pub fn admit_write(address: Address) -> bool {
    if !WRITABLE.iter().any(|(region, _)| region.contains(&address)) {
        return false;
    }
    let (page, count) = (page_of(address), pointer(map::WRITTEN_PAGES).cast::<u64>());
    // SAFETY: a page of the VM's memory is mapped, so all are. The log is aligned, has room for this many entries and
    // is never watched. No reference points into it.
    unsafe {
        let logged = count.read_volatile();
        if logged < MOST_LOGGED_PAGES && protect(&(page..page + PAGE_SIZE), |usual| usual) {
            pointer(log_entry(logged)).cast::<u64>().write_volatile(page.0);
            count.write_volatile(logged + 1);
            return true;
        }
        count.write_volatile(OVERFLOWED);
        logged != OVERFLOWED && stop_watching()
    }
}

fn stop_watching() -> bool {
    WRITABLE.iter().all(|(region, _)| protect(region, |usual| usual))
}

/// `access` is given what the pages allow when they are not watched. False if the kernel refuses.
fn protect(pages: &Range<Address>, access: fn(MprotectFlags) -> MprotectFlags) -> bool {
    let Some(&(_, usual)) = WRITABLE.iter().find(|(region, _)| region.contains(&pages.start)) else { return false };
    // SAFETY: the pages are part of the VM's mapping, into which no reference points. They stay readable, and a write
    // that faults is repeated once `admit_write` has allowed it.
    pages.is_empty() || unsafe { mm::mprotect(pointer(pages.start).cast(), length(pages), access(usual)) }.is_ok()
}

fn page_of(address: Address) -> Address {
    Address(address.0 - address.0 % PAGE_SIZE)
}

fn log_entry(number: u64) -> Address {
    map::WRITTEN_PAGES + 8 * (number + 1)
}
