//! `-XX:+TraceBiasedLocking` and `-Xlog:biasedlocking`.

use hotglass_trace::evidence::{Bias, BulkOperation, Kind};

use super::journal::Journal;
use super::line::Line;
use super::scan;
use super::tally::Tally;

const KIND: Kind = Kind::BiasedLocking;
const MAX_BULK_OPERATIONS: usize = 1_000;
const DETAILS: [&str; 9] = [
    "Aligned thread 0x",
    "Biased locking enabled",
    "Revoking bias ",
    "Revoked bias of ",
    "Rebiased object toward thread",
    "* Ending bulk revocation",
    "* Disabling biased locking",
    "(Skipping revocation of object",
    "JavaThread(0x",
];

#[derive(Default)]
pub struct BiasReader {
    bias: Bias,
    by_class: Tally,
    /// The class that an earlier line gave for the revocation under way.
    class: Option<String>,
    is_present: bool,
}

impl BiasReader {
    pub fn read(&mut self, line: &Line, journal: &mut Journal) -> bool {
        let message = line.message;
        if let Some(state) = message.strip_prefix("Revoked bias of currently-") {
            self.revoke(state.starts_with("locked"), line, journal);
        } else if let Some(rest) = message.strip_prefix("* Beginning bulk revocation (kind == ") {
            self.begin_bulk(rest, line, journal);
        } else if scan::starts_with_any(message, &DETAILS) {
            if scan::starts_with_any(message, &["Revoking bias of object 0x", "JavaThread("]) {
                self.class = class_in(message).map(scan::kept);
            }
            journal.show(KIND, line);
        } else {
            self.is_present |= line.tags.is_some();
            return false;
        }
        self.is_present = true;
        true
    }

    pub fn finish(self) -> Option<Bias> {
        self.is_present.then_some(Bias { by_class: self.by_class.finish(), ..self.bias })
    }

    fn revoke(&mut self, is_locked: bool, line: &Line, journal: &mut Journal) {
        *if is_locked { &mut self.bias.revoked_locked } else { &mut self.bias.revoked_unlocked } += 1;
        self.bias.first_revocation.get_or_insert(line.number);
        let class = self.class.take();
        let is_first = class.as_ref().is_some_and(|class| self.by_class.add(class, line.number));
        journal.tell(KIND, line, is_first, || {
            let result =
                if is_locked { "while it was held, so it became a stack lock" } else { "while nobody held it" };
            format!("The bias of one {} was revoked {result}", class.as_deref().unwrap_or("object"))
        });
    }

    fn begin_bulk(&mut self, rest: &str, line: &Line, journal: &mut Journal) {
        let (revokes, class) = (rest.starts_with("revoke"), class_in(rest).unwrap_or("a class that is cut off"));
        *if revokes { &mut self.bias.bulk_revoke } else { &mut self.bias.bulk_rebias } += 1;
        self.class = None;
        if self.bias.bulk_operations.len() < MAX_BULK_OPERATIONS {
            self.bias.bulk_operations.push(BulkOperation { revokes, class: scan::kept(class), line: line.number });
        }
        journal.tell(KIND, line, true, || {
            let what = if revokes { "revocation: no more bias for" } else { "rebias: a new epoch frees the biases of" };
            format!("A bulk {what} {class}")
        });
    }
}

fn class_in(message: &str) -> Option<&str> {
    scan::after(message, " type ")?.split([' ', ',']).next().map(scan::name)
}
