//! What one thread's lines say that it holds and wants.

use hotglass_explain::imported::Describe;
use hotglass_trace::evidence::{DumpedLock, DumpedThread, LockIdentity, Wait, WaitKind};
use hotglass_trace::word::Word;

use super::heading::Heading;
use super::initialization;
use crate::{scan, shapes};

pub const STATE: &str = "java.lang.Thread.State: ";
const STATES: [&str; 6] = ["RUNNABLE", "WAITING", "TIMED_WAITING", "BLOCKED", "NEW", "TERMINATED"];
const JDK_PACKAGES: [&str; 4] = ["java.", "jdk.", "sun.", "com.sun."];
/// The last is a synchronizer that the thread owns.
const VERBS: [&str; 8] = [
    "locked",
    "waiting on",
    "waiting to lock",
    "parking to wait for",
    "waiting to re-lock in wait()",
    "blocked on",
    "eliminated",
    "",
];

#[derive(Default)]
pub struct Stack {
    pub thread: DumpedThread,
    /// Of its heading. A thread that only the JVM's report of a deadlock names has none.
    pub id: Option<u64>,
    pub is_java: bool,
    pub held: Vec<Word>,
    /// The lock of `thread.wait`, without its owner and waiters.
    pub wanted: DumpedLock,
    /// The id of that lock's owner, where the dump gives it.
    pub owner_id: Option<u64>,
    pub is_in_object_wait: bool,
    pub is_in_join: bool,
    /// It runs a task of a thread pool, so other tasks may be queued behind it.
    pub is_in_pool: bool,
    /// It is in `wait()`, and compiled code has not kept the object. The next lock line names it.
    awaits_object: bool,
}

/// A line under a thread's heading.
pub enum Entry<'a> {
    Frame(&'a str),
    State(&'static str),
    /// Compiled code may not have kept the object.
    Lock {
        verb: &'static str,
        lock: Option<Lock<'a>>,
        owner_id: Option<u64>,
    },
    AwaitedClass(&'a str),
    /// In the JVM's own report of a deadlock.
    Reported(WaitKind, Lock<'a>),
}

#[derive(Clone, Copy)]
pub struct Lock<'a> {
    pub object: Word,
    pub identity: LockIdentity,
    pub class: &'a str,
}

impl Stack {
    pub fn new(name: String, line: u64) -> Self {
        Self { thread: DumpedThread { name, line, ..DumpedThread::default() }, ..Self::default() }
    }

    pub fn read_heading(&mut self, heading: &Heading) {
        (self.id, self.is_java, self.is_in_object_wait) = (heading.id, heading.is_java, heading.is_in_object_wait);
        let Some(status) = heading.status else { return };
        self.thread.state = state_in(status).map(str::to_owned);
        let Some(lock) = scan::after(status, " on ").and_then(Lock::by_hash) else { return };
        // `ThreadInfo` says "waiting on" of a parked thread too. Its innermost frame, if any, will tell for sure.
        let kind = match lock.class.starts_with("java.util.concurrent.") {
            _ if self.is_blocked() => WaitKind::BlockedOn,
            true => WaitKind::ParkedOn,
            false => WaitKind::WaitingOn,
        };
        self.wait_for(kind, lock, self.thread.line);
        self.owner_id = status.rsplit_once("\" Id=").and_then(|(_, id)| scan::number(id));
    }

    pub fn read(&mut self, entry: &Entry, line: u64) {
        self.is_java = true;
        match *entry {
            Entry::Frame(frame) => self.read_frame(frame),
            Entry::State(state) => self.thread.state = Some(state.to_owned()),
            Entry::Lock { verb, lock: None, .. } => self.awaits_object |= verb == "waiting on",
            Entry::Lock { verb, lock: Some(lock), owner_id } => {
                self.read_lock(verb, lock, line);
                self.owner_id = self.owner_id.or(owner_id);
            }
            Entry::AwaitedClass(class) => self.wait_for(WaitKind::Initialization, initialization::lock(class), line),
            Entry::Reported(kind, lock) => self.wait_for(kind, lock, line),
        }
    }

    /// The first line that tells what it waits for counts.
    pub fn wait_for(&mut self, kind: WaitKind, Lock { object, identity, class }: Lock, line: u64) {
        if self.thread.wait.is_none() {
            self.thread.wait = Some(Wait { kind, object, line });
            // The Serviceability Agent spells classes with slashes.
            let names: Vec<&str> = class.splitn(2, " for ").map(scan::name).collect();
            let class = scan::kept(&names.join(" for ")).replace('/', ".");
            self.wanted = DumpedLock { object, identity, class, ..DumpedLock::default() };
        }
    }

    pub fn is_blocked(&self) -> bool {
        let wants_monitor = || self.thread.wait.is_some_and(|wait| wait.kind == WaitKind::BlockedOn);
        self.thread.state.as_ref().map_or_else(wants_monitor, |state| state == "BLOCKED")
    }

    /// Whether it waits without a timeout for another thread to end or to finish a task.
    pub fn awaits_thread(&self) -> bool {
        self.thread.state.as_deref() == Some("WAITING") && (self.is_in_join || self.wanted.class.contains("Future"))
    }

    pub fn meaning(&self) -> String {
        let Some(Wait { kind, .. }) = self.thread.wait else { return String::new() };
        let verb = match kind {
            WaitKind::BlockedOn => "is blocked on",
            WaitKind::WaitingOn => "has let go of, and waits to be notified on,",
            WaitKind::ParkedOn => "is parked on",
            WaitKind::Initialization => "waits for",
        };
        format!("{} {verb} {}", self.thread.name, self.wanted.describe())
    }

    fn read_frame(&mut self, frame: &str) {
        let (method, source) = frame.split_once('(').unwrap_or((frame, ""));
        let method =
            method.rsplit_once('/').filter(|(_, it)| !it.starts_with(char::is_numeric)).map_or(method, |it| it.1);
        if let Some(class) = method.strip_suffix(".<clinit>") {
            self.held.push(initialization::lock(class).object);
        }
        self.is_in_join |= method == "java.lang.Thread.join";
        self.is_in_pool |= method.ends_with("ThreadPoolExecutor.runWorker");
        if let (Some(wait), None) = (&mut self.thread.wait, &self.thread.frame)
            && wait.kind == WaitKind::WaitingOn
            && method.ends_with("Unsafe.park")
        {
            wait.kind = WaitKind::ParkedOn;
        }
        let is_ours = |frame: &str| !scan::starts_with_any(frame, &JDK_PACKAGES);
        if self.thread.frame.as_deref().is_none_or(|known| !is_ours(known) && is_ours(frame)) {
            self.thread.frame = Some(scan::kept(if source.contains("@bci=") { method } else { frame }));
        }
    }

    fn read_lock(&mut self, verb: &str, lock: Lock, line: u64) {
        // What a thread in `wait()` is said to do varies by JDK. Its state tells whether it was notified.
        let in_wait = match self.thread.state.as_deref() {
            Some("BLOCKED") => WaitKind::BlockedOn,
            None if verb != "waiting on" && self.thread.wait.is_none() && !self.awaits_object => WaitKind::BlockedOn,
            _ => WaitKind::WaitingOn,
        };
        // JMX tools say "waiting to lock" of a synchronizer too.
        let is_parked = self.thread.state.as_ref().is_some_and(|state| state.ends_with("WAITING"));
        match verb {
            "waiting to lock" if is_parked => self.wait_for(WaitKind::ParkedOn, lock, line),
            "waiting to lock" | "blocked on" => self.wait_for(WaitKind::BlockedOn, lock, line),
            "parking to wait for" => self.wait_for(WaitKind::ParkedOn, lock, line),
            "waiting on" | "waiting to re-lock in wait()" => self.wait_for(in_wait, lock, line),
            "locked" if self.awaits_object && self.thread.wait.is_none() => self.wait_for(in_wait, lock, line),
            "locked" | "" => self.held.push(lock.object),
            _ => {}
        }
    }
}

impl<'a> Entry<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        if let Some(state) = text.strip_prefix(STATE) {
            return state_in(state).map(Self::State);
        } else if let Some(class) = text.strip_prefix("- waiting on the Class initialization monitor for ") {
            return class.split(' ').next().map(Self::AwaitedClass);
        } else if text.starts_with("waiting ") {
            return Self::reported(text);
        }
        let lock = text.strip_prefix("- ").and_then(|rest| Self::lock(rest.trim_ascii_start()));
        lock.or_else(|| Some(Self::Frame(shapes::FRAME.start_of(text)?.split_once(' ')?.1)))
    }

    fn lock(text: &'a str) -> Option<Self> {
        let (verb, rest) = VERBS.iter().find_map(|verb| Some((*verb, text.strip_prefix(verb)?.trim_ascii_start())))?;
        let Some(bracketed) = rest.strip_prefix('<') else {
            return Some(Self::Lock { verb, lock: Some(Lock::by_hash(rest)?), owner_id: None });
        };
        if scan::starts_with_any(bracketed, &["no object reference", "owner is scalar replaced"]) {
            return Some(Self::Lock { verb, lock: None, owner_id: None });
        }
        let (object, identity) = match scan::hex(bracketed) {
            Some(address) => (address, LockIdentity::Address),
            None => (u64::from_str_radix(bracketed.split_once('>')?.0, 16).ok()?, LockIdentity::Hash),
        };
        let owner = (identity == LockIdentity::Hash).then(|| rest.rsplit_once("\" t@")).flatten();
        let lock = Lock { object: Word(object), identity, class: class_in(bracketed, "(a ") };
        Some(Self::Lock { verb, lock: Some(lock), owner_id: owner.and_then(|(_, id)| scan::number(id)) })
    }

    fn reported(text: &'a str) -> Option<Self> {
        let (kind, rest) = match text.strip_prefix("waiting to lock ") {
            Some(rest) => (WaitKind::BlockedOn, scan::after(rest, "(object ").or(scan::after(rest, "(Object@"))?),
            None => (WaitKind::ParkedOn, text.strip_prefix("waiting for ownable synchronizer ")?),
        };
        let (object, class) = (Word(scan::hex(rest)?), class_in(rest, "a "));
        Some(Self::Reported(kind, Lock { object, identity: LockIdentity::Address, class }))
    }
}

impl<'a> Lock<'a> {
    /// Such as `shop.Till@5ca881b5`.
    fn by_hash(text: &'a str) -> Option<Self> {
        let (class, hash) = text.split(' ').next()?.rsplit_once('@')?;
        Some(Self { object: Word(u64::from_str_radix(hash, 16).ok()?), identity: LockIdentity::Hash, class })
    }
}

/// The state with which `text` begins.
pub fn state_in(text: &str) -> Option<&'static str> {
    STATES.into_iter().find(|state| text.starts_with(state))
}

fn class_in<'a>(text: &'a str, marker: &str) -> &'a str {
    let after_address = text.trim_start_matches(|it: char| it.is_ascii_alphanumeric());
    scan::between(after_address, marker, ")").unwrap_or("object")
}
