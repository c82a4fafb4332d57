//! All the state of one run. Threads share it by reference, so no `RefCell` may stay borrowed across a switch.

use std::cell::{Cell, RefCell};

use hotglass_shared::event::{EventKind, Stream};
use hotglass_shared::ids::ThreadId;
use hotglass_shared::mark_word::MarkLayout;
use hotglass_shared::settings::Settings;
use hotglass_shared::trace::{Finding, Record};
use rustc_hash::FxHashMap;

use super::string_table::StringTable;
use super::thread::Threads;
use crate::flags::Flags;
use crate::heap::Heap;
use crate::jit::{Aot, CodeCache, Compilers};
use crate::locks::Monitors;
use crate::memory::Memory;
use crate::natives::Natives;
use crate::oops::{KlassId, Metaspace, Oop};
use crate::recorder::Recorder;
use crate::scheduler::Scheduler;
use crate::{Host, LaunchError, Program};

/// A program that keeps failing is described well enough by its first findings.
const MAX_FINDINGS: usize = 100;

pub struct Vm {
    pub settings: Settings,
    pub flags: Flags,
    pub mark_layout: MarkLayout,
    pub memory: Memory,
    pub metaspace: Metaspace,
    pub well_known: WellKnown,
    pub heap: Heap,
    pub code_cache: CodeCache,
    pub compilers: Compilers,
    pub aot: Aot,
    pub natives: Natives,
    pub monitors: Monitors,
    pub threads: Threads,
    pub scheduler: Scheduler,
    pub recorder: Option<Recorder>,
    pub interned: StringTable,
    /// The thread that is running each unfinished static initialiser.
    pub initializers: RefCell<FxHashMap<KlassId, ThreadId>>,
    /// Made at start-up, since there may be no room for it when it is needed.
    pub out_of_memory_error: Cell<Option<Oop>>,
    pub outbox: RefCell<Vec<Outgoing>>,
    pub findings: RefCell<Vec<Finding>>,
    pub ending: RefCell<Option<Ending>>,
}

/// What waits to be handed to the host, which only the scheduler's loop can reach.
pub enum Outgoing {
    Record(Record),
    Output(Stream, String),
}

pub enum Ending {
    Exit(i32),
    Rejected(String),
    Stopped(String),
}

/// The library's classes and fields that the VM reads and writes itself.
pub struct WellKnown {
    pub string: KlassId,
    pub char_array: KlassId,
    pub class: KlassId,
    pub thread: KlassId,
    pub string_value: u64,
    pub class_klass: u64,
    pub thread_name: u64,
    pub thread_daemon: u64,
    /// One more than the [`ThreadId`], or 0 before `start`.
    pub thread_vm_thread: u64,
    pub thread_interrupted: u64,
    pub thread_park_blocker: u64,
}

impl Vm {
    pub fn new(program: &Program, settings: &Settings, host: &mut dyn Host) -> Result<Self, LaunchError> {
        let flags = Flags::parse(&settings.flags)?;
        let memory = Memory::map().map_err(LaunchError::Memory)?;
        let metaspace = Metaspace::new(memory.clone(), program.clone());
        Ok(Self {
            settings: settings.clone(),
            mark_layout: settings.profile.mark_layout(),
            well_known: WellKnown::load(&metaspace),
            metaspace,
            heap: Heap::new(&memory, &flags),
            code_cache: CodeCache::new(&memory),
            compilers: Compilers::default(),
            aot: Aot::new(host.aot_mode(), program, settings.profile),
            natives: Natives::new(settings.seed),
            monitors: Monitors::default(),
            threads: Threads::default(),
            scheduler: Scheduler::new(settings.seed, &flags),
            recorder: host.records().then(Recorder::default),
            interned: StringTable::default(),
            initializers: RefCell::default(),
            out_of_memory_error: Cell::default(),
            outbox: RefCell::default(),
            findings: RefCell::default(),
            ending: RefCell::default(),
            flags,
            memory,
        })
    }

    pub fn empty_outbox(&self, host: &mut dyn Host) {
        for outgoing in self.outbox.borrow_mut().drain(..) {
            match outgoing {
                Outgoing::Record(record) => host.record(record),
                Outgoing::Output(stream, text) => host.output(stream, &text),
            }
        }
    }

    /// The first reason to end stands.
    pub fn end(&self, ending: Ending) {
        self.ending.borrow_mut().get_or_insert(ending);
    }

    pub fn report(&self, thread: ThreadId, finding: Finding) {
        if self.findings.borrow().len() < MAX_FINDINGS {
            self.emit(thread, false, || EventKind::Finding { finding: Box::new(finding.clone()) });
            self.findings.borrow_mut().push(finding);
        }
    }
}

impl WellKnown {
    fn load(metaspace: &Metaspace) -> Self {
        let [string, char_array, class, thread] =
            ["java/lang/String", "[C", "java/lang/Class", "java/lang/Thread"].map(|name| metaspace.library_klass(name));
        Self {
            string: string.id,
            char_array: char_array.id,
            class: class.id,
            thread: thread.id,
            string_value: metaspace.library_field(string, "value"),
            class_klass: metaspace.library_field(class, "klass"),
            thread_name: metaspace.library_field(thread, "name"),
            thread_daemon: metaspace.library_field(thread, "daemon"),
            thread_vm_thread: metaspace.library_field(thread, "vmThread"),
            thread_interrupted: metaspace.library_field(thread, "interrupted"),
            thread_park_blocker: metaspace.library_field(thread, "parkBlocker"),
        }
    }
}
