//! Notices a thread that writes back a value computed from a variable, which another thread has changed in between.

use std::cell::RefCell;
use std::ops::Range;

use hotglass_classfile::Op;
use hotglass_trace::ids::{MethodId, ThreadId};
use hotglass_trace::record::{Finding, FindingKind};

use super::{Access, Place, ProgramPoint};
use crate::memory::Address;
use crate::oops::Method;
use crate::scheduler::current::Current;

/// An expression that reads more variables than this between its read and its write is not watched.
const WATCHED_READS: usize = 16;

/// The program's latest reads, whose values may yet be written back.
#[derive(Default)]
pub struct RecentReads(RefCell<Vec<Read>>);

struct Read {
    thread: ThreadId,
    address: Address,
    method: MethodId,
    index: u32,
    overwritten_by: Option<ThreadId>,
}

impl RecentReads {
    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    fn watch(&self, thread: ThreadId, address: Address, ProgramPoint { method, index }: ProgramPoint) {
        let (mut reads, is_mine) = (self.0.borrow_mut(), |read: &Read| read.thread == thread);
        let superseded = reads.iter().position(|read| is_mine(read) && read.address == address);
        let has_too_many = || reads.iter().filter(|read| is_mine(read)).count() >= WATCHED_READS;
        if let Some(place) = superseded.or_else(|| reads.iter().position(is_mine).filter(|_| has_too_many())) {
            reads.remove(place);
        }
        reads.push(Read { thread, address, method: method.id, index, overwritten_by: None });
    }

    /// Gives the thread whose update this write loses, if it loses one.
    fn overwrite(&self, thread: ThreadId, bytes: Range<Address>, point: Option<ProgramPoint>) -> Option<ThreadId> {
        let mut loser = None;
        self.0.borrow_mut().retain_mut(|read| {
            if !bytes.contains(&read.address) {
                return true;
            } else if read.thread != thread {
                read.overwritten_by = Some(thread);
                return true;
            }
            let is_update = |write: ProgramPoint| {
                read.method == write.method.id && flows_into(write.method, read.index, write.index)
            };
            loser = read.overwritten_by.filter(|_| point.is_some_and(is_update));
            false
        });
        loser
    }
}

impl Current<'_> {
    /// Only the program's own code is held to this, though anyone's write can be the one that is lost.
    #[inline]
    pub(super) fn watch_for_lost_update(&self, reads: &RecentReads, access: Access, point: Option<ProgramPoint>) {
        let bytes = || access.place.bytes(self.memory());
        match point {
            _ if access.is_write() => {
                let loser = reads.overwrite(self.id, bytes(), point);
                loser.into_iter().for_each(|loser| self.report_lost_update(access.place, loser));
            }
            Some(point) => reads.watch(self.id, bytes().start, point),
            None => {}
        }
    }

    #[cold]
    fn report_lost_update(&self, place: Place, loser: ThreadId) {
        if self.recorder.has_reported(FindingKind::LostUpdate) {
            return;
        }
        let [name, other] = [self.id, loser].map(|id| self.universe.threads.get(id).name.borrow().clone());
        let message = format!(
            "lost update: \"{name}\" read {}, \"{other}\" changed it, and \"{name}\" wrote back a value computed \
             from what it had read\n    at {}",
            self.variable_name(place),
            self.universe.program_location(self).unwrap_or_default(),
        );
        self.recorder.report(self.id, Finding { kind: FindingKind::LostUpdate, message, cycle: Vec::new() });
    }
}

/// Whether what the op `read` pushes stays on the operand stack, through some arithmetic, until `write` stores it.
fn flows_into(method: &Method, read: u32, write: u32) -> bool {
    let (body, between) = (method.body(), read + 1..=write);
    let depth = |index: u32| body.is_reachable(index).then(|| body.map(index).depth);
    between.clone().any(|index| matches!(method.code.ops[index as usize], Op::Binary(..)))
        && between.into_iter().all(|index| depth(index) >= depth(read + 1))
}
