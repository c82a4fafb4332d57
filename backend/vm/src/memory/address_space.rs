//! How much address space the VM needs, for those whose `ulimit -v` allows less.

use std::io;

use rustix::process::{Resource, getrlimit};

use super::map::{self, MAX_LIVE_THREADS, NATIVE_STACK_SIZE};

const GIB: u64 = 1 << 30;
/// Below this not even the smallest program starts. The process itself needs what rounding up adds.
const LEAST: u64 = (map::ALL.end.0 - map::ALL.start.0).next_multiple_of(GIB);
/// Enough for a program with as many threads as there can be, and 2 GiB of the VM's own data.
const ENOUGH: u64 = LEAST + MAX_LIVE_THREADS * NATIVE_STACK_SIZE as u64 + 2 * GIB;

pub fn check() -> io::Result<()> {
    let is_too_low = getrlimit(Resource::As).current.is_some_and(|limit| limit < LEAST);
    if is_too_low { Err(explain(io::ErrorKind::OutOfMemory.into())) } else { Ok(()) }
}

/// Adds the remedy to a failure to map memory. It does not look the limit up, which a worker's sandbox forbids.
pub fn explain(error: io::Error) -> io::Error {
    if error.kind() != io::ErrorKind::OutOfMemory {
        return error;
    }
    let (gibibytes, kibibytes) = (ENOUGH / GIB, ENOUGH >> 10);
    let remedy = format!(
        "it needs up to {gibibytes} GiB of address space, of which it touches little; allow that with `ulimit -v {kibibytes}`"
    );
    io::Error::new(error.kind(), remedy)
}
