//! All the state of one run. Threads share it by reference, so no `RefCell` may stay borrowed across a switch.

use std::cell::{Cell, RefCell};

use hotglass_classfile::{Member, Program};
use hotglass_search::Execution;
use hotglass_trace::event::{EventKind, Stream};
use hotglass_trace::ids::ThreadId;
use hotglass_trace::mark_word::MarkLayout;
use hotglass_trace::profile::Rules;
use hotglass_trace::record::{Finding, FindingKind, Record};
use hotglass_trace::settings::Settings;
use rustc_hash::FxHashMap;

use super::accesses::RecentReads;
use super::reset::Checkpoint;
use super::shutdown::Shutdown;
use super::string_table::StringTable;
use super::thread::Threads;
use crate::flags::{Flags, SCHEDULE_WITH_AOT};
use crate::heap::Heap;
use crate::jit::{Aot, CodeCache, Compilers, catch_faults};
use crate::jvmti::Jvmti;
use crate::locks::{LockChecks, Monitors};
use crate::memory::Memory;
use crate::natives::Natives;
use crate::oops::oop::ObjectLayout;
use crate::oops::{KlassId, Metaspace, Oop};
use crate::recorder::Recorder;
use crate::scheduler::{Scheduler, Steering};
use crate::{AotMode, Host, LaunchError};

/// A program that keeps failing is described well enough by its first findings.
const MAX_FINDINGS: usize = 100;

pub struct Vm {
    pub settings: Settings,
    pub flags: Flags,
    pub rules: &'static Rules,
    pub mark_layout: MarkLayout,
    pub uses_bias: bool,
    /// The method that starts the program.
    pub main: Member,
    pub memory: Memory,
    pub metaspace: Metaspace,
    pub well_known: WellKnown,
    pub heap: Heap,
    pub code_cache: CodeCache,
    pub compilers: Compilers,
    pub aot: Aot,
    pub jvmti: Jvmti,
    pub shutdown: Shutdown,
    pub natives: Natives,
    pub monitors: Monitors,
    /// Only where threads can be switched at any step, since compiled code needs probes for them.
    pub lock_checks: Option<LockChecks>,
    pub recent_reads: RecentReads,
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
    pub(super) checkpoint: RefCell<Option<Checkpoint>>,
    pub(super) wants_checkpoint: Cell<bool>,
}

/// What waits to be handed to the host, which only the scheduler's loop can reach.
pub enum Outgoing {
    Record(Record),
    Output(Stream, String),
    Note(String),
    /// A finding has been reported.
    Found,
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
    /// Without a host, nothing is recorded and there is no AOT cache.
    pub fn new(program: &Program, settings: &Settings, host: Option<&mut dyn Host>) -> Result<Self, LaunchError> {
        let (main_class, holder) = program.entry_point()?;
        let main =
            Member::new(&main_class, "main", &holder.main_method().expect("the entry point has a main").descriptor);
        let (flags, rules) = (Flags::of(settings)?, settings.profile.rules());
        let (records, aot_mode) = host.map(|host| (host.records(), host.aot_mode())).unwrap_or_default();
        if settings.schedule.is_some() && !matches!(aot_mode, AotMode::Off) {
            return Err(LaunchError::BadFlag(SCHEDULE_WITH_AOT.to_owned()));
        }
        let memory = Memory::map(ObjectLayout::of(rules.mark_layout)).map_err(LaunchError::Memory)?;
        catch_faults();
        let uses_bias = flags.uses_bias(settings.profile);
        let metaspace =
            Metaspace::new(memory.clone(), program.clone(), uses_bias && flags.biased_locking_startup_delay == 0);
        let steering = settings.schedule.as_ref().map(Execution::replaying).map(Steering::new);
        Ok(Self {
            settings: settings.clone(),
            rules,
            mark_layout: rules.mark_layout,
            uses_bias,
            main,
            well_known: WellKnown::load(&metaspace),
            metaspace,
            heap: Heap::new(&memory, &flags),
            code_cache: CodeCache::default(),
            compilers: Compilers::default(),
            aot: Aot::new(aot_mode, program, settings.profile, &flags),
            jvmti: Jvmti::new(settings),
            shutdown: Shutdown::default(),
            natives: Natives::new(settings.seed),
            monitors: Monitors::default(),
            lock_checks: (steering.is_some() || flags.stress_thread_switches).then(LockChecks::default),
            recent_reads: RecentReads::default(),
            threads: Threads::default(),
            scheduler: Scheduler::new(settings.seed, &flags, steering, 0),
            // A turn is placed by counting events.
            recorder: (records || !settings.turns.is_empty()).then(Recorder::default),
            interned: StringTable::default(),
            initializers: RefCell::default(),
            out_of_memory_error: Cell::default(),
            outbox: RefCell::default(),
            findings: RefCell::default(),
            ending: RefCell::default(),
            checkpoint: RefCell::default(),
            wants_checkpoint: Cell::default(),
            flags,
            memory,
        })
    }

    pub fn empty_outbox(&self, host: &mut dyn Host) {
        for outgoing in self.outbox.borrow_mut().drain(..) {
            match outgoing {
                Outgoing::Record(record) if host.records() => host.record(record),
                Outgoing::Record(_) => {}
                Outgoing::Output(stream, text) => host.output(stream, &text),
                Outgoing::Note(note) => host.note(&note),
                Outgoing::Found => host.found(),
            }
        }
    }

    /// Before a collection: the checks that go by objects' addresses start afresh.
    pub fn forget_addresses(&self) {
        self.recent_reads.clear();
        self.lock_checks.iter().for_each(LockChecks::forget_addresses);
        self.steering().inspect(|steering| steering.execution.borrow_mut().contention.objects_moved());
    }

    pub fn has_reported(&self, kind: FindingKind) -> bool {
        self.findings.borrow().iter().any(|finding| finding.kind == kind)
    }

    /// The first reason to end stands.
    pub fn end(&self, ending: Ending) {
        self.ending.borrow_mut().get_or_insert(ending);
    }

    pub fn report(&self, thread: ThreadId, finding: Finding) {
        if self.findings.borrow().len() < MAX_FINDINGS {
            self.emit(thread, false, || EventKind::Finding { finding: Box::new(finding.clone()) });
            self.findings.borrow_mut().push(finding);
            self.outbox.borrow_mut().push(Outgoing::Found);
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
