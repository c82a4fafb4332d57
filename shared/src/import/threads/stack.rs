//! What one thread's lines say that it holds and wants.

use crate::evidence::{DumpedThread, Wait, WaitKind};
use crate::import::scan;
use crate::word::Word;

pub const STATE: &str = "java.lang.Thread.State: ";
const JDK_PACKAGES: [&str; 4] = ["java.", "jdk.", "sun.", "com.sun."];
const MAX_HELD: usize = 64;

#[derive(Default)]
pub struct Stack {
    pub thread: DumpedThread,
    pub address: Option<u64>,
    pub is_java: bool,
    pub held: Vec<Word>,
    pub wanted_class: String,
    /// It is in `wait()`, and compiled code has not kept the object. The next lock line names it.
    awaits_object: bool,
}

impl Stack {
    pub fn new(name: String, line: u64) -> Self {
        Self { thread: DumpedThread { name, line, ..DumpedThread::default() }, ..Self::default() }
    }

    pub fn read(&mut self, text: &str, line: u64) -> bool {
        if let Some(frame) = text.strip_prefix("at ") {
            let is_ours = |frame: &str| !scan::starts_with_any(frame, &JDK_PACKAGES);
            if self.thread.frame.as_deref().is_none_or(|known| !is_ours(known) && is_ours(frame)) {
                self.thread.frame = Some(scan::kept(frame));
            }
        } else if let Some(state) = text.strip_prefix(STATE) {
            (self.thread.state, self.is_java) = (state.split(' ').next().map(scan::kept), true);
        } else if let Some((verb, rest)) = text.strip_prefix("- ").and_then(|rest| rest.split_once('<')) {
            self.read_lock(verb.trim_end(), rest, line);
        } else {
            return text.starts_with("- waiting on the Class init");
        }
        true
    }

    /// The first line that tells what it waits for counts.
    pub fn wait_for(&mut self, kind: WaitKind, object: Word, class: &str, line: u64) {
        if self.thread.wait.is_none() {
            (self.thread.wait, self.wanted_class) = (Some(Wait { kind, object, line }), scan::kept(class));
        }
    }

    pub fn is_blocked(&self) -> bool {
        let wants_monitor = || self.thread.wait.is_some_and(|wait| wait.kind == WaitKind::BlockedOn);
        self.thread.state.as_ref().map_or_else(wants_monitor, |state| state == "BLOCKED")
    }

    pub fn meaning(&self) -> String {
        let Some(Wait { kind, object, .. }) = self.thread.wait else { return String::new() };
        let verb = match kind {
            WaitKind::BlockedOn => "is blocked on",
            WaitKind::WaitingOn => "has let go of, and waits to be notified on,",
            WaitKind::ParkedOn => "is parked on",
        };
        format!("{} {verb} the {} at {object}", self.thread.name, self.wanted_class)
    }

    fn read_lock(&mut self, verb: &str, rest: &str, line: u64) {
        let Some(object) = scan::hex(rest).map(Word) else {
            self.awaits_object |= verb == "waiting on";
            return;
        };
        let class = class_in(rest, "(a ");
        // What a thread in `wait()` is said to do varies by JDK. Its state tells whether it was notified.
        let in_wait = match self.thread.state.as_deref() {
            Some("BLOCKED") => WaitKind::BlockedOn,
            None if verb != "waiting on" && self.thread.wait.is_none() && !self.awaits_object => WaitKind::BlockedOn,
            _ => WaitKind::WaitingOn,
        };
        match verb {
            "waiting to lock" => self.wait_for(WaitKind::BlockedOn, object, class, line),
            "parking to wait for" => self.wait_for(WaitKind::ParkedOn, object, class, line),
            "waiting on" | "waiting to re-lock in wait()" => self.wait_for(in_wait, object, class, line),
            "locked" if self.awaits_object && self.thread.wait.is_none() => self.wait_for(in_wait, object, class, line),
            "locked" | "" if self.held.len() < MAX_HELD => self.held.push(object),
            _ => {}
        }
    }
}

/// A line of the JVM's own report of a deadlock.
pub fn reported_wait(text: &str) -> Option<(WaitKind, Word, &str)> {
    let (kind, rest) = match text.strip_prefix("waiting to lock monitor ") {
        Some(rest) => (WaitKind::BlockedOn, scan::after(rest, "(object ")?),
        None => (WaitKind::ParkedOn, text.strip_prefix("waiting for ownable synchronizer ")?),
    };
    Some((kind, Word(scan::hex(rest)?), class_in(rest, "a ")))
}

fn class_in<'a>(text: &'a str, marker: &str) -> &'a str {
    let after_address = text.trim_start_matches(|it: char| it.is_ascii_alphanumeric());
    scan::between(after_address, marker, ")").unwrap_or("object")
}
