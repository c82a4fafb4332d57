//! Thread dumps, from `jstack`, `jcmd Thread.print` and SIGQUIT.

mod graph;
mod stack;

use std::collections::HashMap;

use self::stack::Stack;
use super::journal::Journal;
use super::line::Line;
use super::scan;
use crate::evidence::{Kind, ThreadDump, WaitKind};

const KIND: Kind = Kind::ThreadDump;
const MAX_THREADS: usize = 50_000;
/// The latest are kept. A deadlock lasts, so they have it too.
const MAX_DUMPS: usize = 6;
const TRIMMINGS: [&str; 11] = [
    "Threads class SMR info",
    "_java_thread_list=",
    "_to_delete_list=",
    "Locked ownable synchronizers",
    "- None",
    "No compile task",
    "Compiling: ",
    "Carrying virtual thread",
    "Java stack information for the threads",
    "=====",
    "}",
];

#[derive(Default)]
pub struct DumpReader {
    dumps: Vec<ThreadDump>,
    count: u64,
    /// Where the open dump begins; 0 if there is none.
    first_line: u64,
    stacks: Vec<Stack>,
    /// Names need not be unique.
    by_name: HashMap<String, Vec<usize>>,
    current: Current,
    has_heading: bool,
    has_ending: bool,
    has_elision: bool,
}

/// Whom the next lines are about.
#[derive(Default)]
enum Current {
    #[default]
    Nobody,
    Listed(usize),
    /// A name in the JVM's own report of a deadlock. Its next line tells which thread of that name it is.
    Named(String, u64),
}

impl DumpReader {
    pub fn read(&mut self, line: &Line, journal: &mut Journal) -> bool {
        let text = line.text;
        if let Some(vm) = text.strip_prefix("Full thread dump ") {
            self.end_dump();
            (self.first_line, self.has_heading) = (line.number, true);
            scan::after(vm, "VM (").inspect(|version| journal.note_jdk(version));
            journal.tell(KIND, line, true, || "A thread dump begins".to_owned());
        } else if let Some((name, rest)) = text.strip_prefix('"').and_then(|rest| rest.rsplit_once('"')) {
            return self.read_heading(name, rest, line, journal);
        } else if text.starts_with("Found one Java-level deadlock") {
            self.begin(line);
            journal.tell(KIND, line, true, || "The JVM's own search found a deadlock".to_owned());
        } else if !self.read_about_thread(line, journal) {
            return self.first_line > 0 && self.read_trimming(line);
        }
        true
    }

    pub fn note_elision(&mut self) {
        self.has_elision = true;
    }

    /// With how many there were.
    pub fn finish(mut self) -> (Vec<ThreadDump>, u64) {
        self.end_dump();
        (self.dumps, self.count)
    }

    fn begin(&mut self, line: &Line) {
        if self.first_line == 0 {
            self.first_line = line.number;
        }
    }

    fn end_dump(&mut self) {
        let (dumps, count) = (std::mem::take(&mut self.dumps), self.count);
        let ended = std::mem::replace(self, Self { dumps, count, ..Self::default() });
        if ended.first_line > 0 {
            let is_whole = ended.has_heading && ended.has_ending && !ended.has_elision;
            self.dumps.drain(..self.dumps.len().saturating_sub(MAX_DUMPS - 1));
            self.dumps.push(ThreadDump { line: ended.first_line, is_whole, ..graph::of(ended.stacks) });
            self.count += 1;
        }
    }

    fn read_heading(&mut self, name: &str, rest: &str, line: &Line, journal: &mut Journal) -> bool {
        let is_numbered = rest.strip_prefix(" #").and_then(scan::number).is_some();
        if !is_numbered && !rest.contains("prio=") && !rest.contains(" tid=0x") {
            // The report of a deadlock, or a heading whose end was elided.
            let is_name = rest == ":" || rest.trim_matches([' ', '.', '…']).is_empty();
            self.current = if is_name { Current::Named(scan::kept(name), line.number) } else { Current::Nobody };
            if is_name && self.first_line > 0 {
                journal.show(KIND, line);
            }
            return is_name && self.first_line > 0;
        }
        let address = scan::hex_after(rest, " tid=");
        let is_listed = |index: &usize| address.is_some() && self.stacks[*index].address == address;
        // Fragments of two dumps must not make one graph.
        if self.has_ending || self.by_name.get(name).is_some_and(|same| same.iter().take(8).any(is_listed)) {
            self.end_dump();
        }
        self.begin(line);
        self.current = self.add(name, line.number).map_or(Current::Nobody, Current::Listed);
        if let Current::Listed(index) = self.current {
            (self.stacks[index].is_java, self.stacks[index].address) = (is_numbered, address);
        }
        journal.show(KIND, line);
        true
    }

    fn add(&mut self, name: &str, line: u64) -> Option<usize> {
        let index = Some(self.stacks.len()).filter(|count| *count < MAX_THREADS)?;
        self.stacks.push(Stack::new(scan::kept(name), line));
        self.by_name.entry(scan::kept(name)).or_default().push(index);
        Some(index)
    }

    /// The thread of this name that `is_it`, or else the only one, or else a new one.
    fn find(&mut self, name: &str, line: u64, is_it: impl Fn(&Stack) -> bool) -> Option<usize> {
        let same = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        let found = same.iter().take(1_000).copied().find(|index| is_it(&self.stacks[*index]));
        let index = found.or(same.first().copied().filter(|_| same.len() == 1)).or_else(|| self.add(name, line))?;
        self.stacks[index].is_java = true;
        Some(index)
    }

    fn read_about_thread(&mut self, line: &Line, journal: &mut Journal) -> bool {
        let text = line.text;
        let reported = stack::reported_wait(text);
        if let Current::Named(name, first_line) = &self.current {
            let is_frame = text.starts_with("at ") && self.first_line > 0;
            if reported.is_none()
                && !is_frame
                && !scan::starts_with_any(text, &[stack::STATE, "- waiting ", "- parking "])
            {
                return false;
            }
            let (name, first_line) = (name.clone(), *first_line);
            let is_it = |stack: &Stack| stack.thread.wait.map(|wait| wait.object) == reported.map(|it| it.1);
            // A listed thread's stack is only being repeated.
            let is_ambiguous = reported.is_none() && self.by_name.get(&name).is_some_and(|same| same.len() > 1);
            let found = if is_ambiguous { None } else { self.find(&name, first_line, is_it) };
            self.current = found.map_or(Current::Nobody, Current::Listed);
            self.begin(line);
        }
        let Current::Listed(index) = self.current else {
            return self.first_line > 0 && scan::starts_with_any(text, &["at ", "- ", stack::STATE]);
        };
        if let Some((kind, object, class)) = reported {
            self.stacks[index].wait_for(kind, object, class, line.number);
        } else if let Some(name) = scan::after(text, "which is held by \"") {
            self.read_holder(index, name.strip_suffix('"').unwrap_or(name), line.number);
        } else if !self.stacks[index].read(text, line.number) {
            return false;
        }
        match self.stacks[index].thread.wait.filter(|wait| wait.line == line.number) {
            Some(wait) => journal.tell(KIND, line, wait.kind == WaitKind::BlockedOn, || self.stacks[index].meaning()),
            None => journal.show(KIND, line),
        }
        true
    }

    fn read_holder(&mut self, waiter: usize, name: &str, line: u64) {
        let Some(wait) = self.stacks[waiter].thread.wait else { return };
        if let Some(holder) = self.find(name, line, |stack| stack.held.contains(&wait.object)) {
            self.stacks[holder].held.push(wait.object);
        }
    }

    fn read_trimming(&mut self, line: &Line) -> bool {
        let text = line.text;
        let is_end = text.starts_with("JNI global ref");
        self.has_ending |= is_end;
        let is_thread_list =
            text.starts_with("0x") && text.split(", ").all(|word| scan::hex(word).is_some()) && !text.contains(':');
        let is_count = text.starts_with("Found ") && text.contains(" deadlock");
        is_end || is_thread_list || is_count || scan::starts_with_any(text, &TRIMMINGS)
    }
}
