//! Standard input, output and error.

use bytes::Bytes;
use hotglass_trace::event::{EventKind, ParkReason, Stream};
use hotglass_trace::terminal::printable;

use crate::runtime::Thread;
use crate::scheduler::Blocker;
use crate::threads::{JavaThread, ThreadKind};
use crate::universe::NANOS_PER_MILLI;

/// How long the other threads run between two looks at an input that has not come yet.
const NANOS_BETWEEN_LOOKS: u64 = 50 * NANOS_PER_MILLI;

impl Thread<'_> {
    pub(super) fn print(self, stream: Stream, mut bytes: Vec<u8>) {
        // The report of an uncaught exception is the VM's own, so names and messages in it must not steer the terminal.
        let reports_uncaught =
            || self.vm.frames(self.java_thread).any(|it| it.method.name == "dispatchUncaughtException");
        let (text, recorded) = (String::from_utf8_lossy(&bytes).into_owned(), bytes.clone());
        if stream == Stream::Stderr && printable(&text) != text && reports_uncaught() {
            bytes = printable(&text).into_owned().into_bytes();
        }
        let text = self.vm.recorder().decode(stream, &recorded);
        self.record(|| EventKind::Output { stream, text });
        self.vm.recorder().send(crate::recorder::Outgoing::Output(stream, bytes));
        self.flush();
    }

    /// `None` if it has not come yet.
    pub(super) fn peek_input(self, position: u64) -> Option<Bytes> {
        match (&self.vm.settings.stdin, &self.vm.natives.input) {
            (Some(text), _) => {
                let line = text
                    .as_bytes()
                    .get(position as usize..)
                    .and_then(|rest| rest.split_inclusive(|&byte| byte == b'\n').next());
                Some(Bytes::copy_from_slice(line.unwrap_or_default()))
            }
            (None, Some(input)) => input.read_at(position),
            (None, None) => Some(Bytes::new()),
        }
    }

    /// The clock stands still while the only thread waits, so that a run does not depend on when its input came.
    pub(super) fn await_input(self, position: u64) -> Bytes {
        let is_other = |it: &&JavaThread| it.id != self.id && it.kind != ThreadKind::System && !it.is_housekeeper.get();
        loop {
            if let Some(bytes) = self.peek_input(position) {
                return bytes;
            } else if self.scheduler.controlled_run().is_none() && self.vm.threads.live().iter().any(is_other) {
                self.park(ParkReason::Sleep, Blocker::Time, Some(NANOS_BETWEEN_LOOKS));
            }
            self.flush();
        }
    }
}
