//! Every event as a sentence, with names before addresses.

mod aot;
mod bias;
mod compiler;
mod continuation;
pub mod heap;
mod jvmti;
mod library;
mod lightweight;
mod lock;
mod memory;
mod monitor;
pub mod regions;
mod thread;

use std::fmt;

use hotglass_trace::event::{Event, EventKind, Subject, marker_name};
use hotglass_trace::ids::{MethodId, MonitorId, ObjectId, ThreadId};
use hotglass_trace::recording::{Pointee, Recording};
use hotglass_trace::word::Word;

pub use self::aot::aot_mismatch;
pub use self::compiler::{code_cause, nmethod_name, trap_assumption, trap_consequence, trap_failure};
pub use self::continuation::pin_cause;
pub use self::jvmti::{boot_step, jvmti_event};
pub use self::library::call_text;
pub use self::lock::{header_reading, mark_cause, site};
pub use self::monitor::queue_name;

/// Text in which a view can tell threads and objects from the words around them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence(Vec<Span>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    Text(String),
    /// Spelled as in code or memory.
    Code(String),
    Thread(ThreadId),
    Object(ObjectId),
}

/// Joins text, ids, words and other sentences into a [`Sentence`].
#[macro_export]
macro_rules! say {
    ($($part:expr),* $(,)?) => {
        $crate::narration::Sentence::default()$(.then($part))*
    };
}

/// What happened in `event`, which must belong to `recording`.
pub fn narrate(recording: &Recording, event: &Event) -> Sentence {
    use EventKind::*;
    let actor = event.thread;
    match event.kind {
        ThreadStarted { started } if started == actor => say![actor, " started"],
        ThreadStarted { started } => say![actor, " started ", started],
        ThreadSwitched { previous, reason, .. } => thread::switched(actor, previous, reason),
        ThreadStateChanged { subject, state, object } => thread::state_changed(subject, state, object),
        ThreadRenamed { ref name, .. } => say![actor, " gave a thread the name ", code(name)],
        Parked { reason, timeout_nanos } => thread::parked(actor, reason, timeout_nanos),
        Unparked { target } => say![actor, " unparked ", target],
        AlarmSet { target, nanos } => say![actor, " set ", target, " to wake at ", duration(nanos)],
        Interrupted { target } => say![actor, " interrupted ", target],
        StackChanged { ref frames, .. } => thread::stack_changed(recording, actor, frames.last()),
        TimePassed { nanos } => say!["No thread could run, so the clock jumped ahead to ", duration(nanos)],
        Output { stream, ref text } => thread::printed(actor, stream, text),
        LineRead { ref read } => read.meaning.as_ref().map_or_else(|| say![code(&read.text)], |it| say![it.as_str()]),
        Finding { ref finding } => say![finding.message.lines().next().unwrap_or("Something went wrong")],
        Exited { status } => say![actor, format!(" ended the program with status {status}")],
        Noted { ref text } => say![format!("Note: {text}")],

        Submitted { subject } => say![actor, " put ", subject, " in the scheduler's queue"],
        Mounted { carrier, ref thawed } => continuation::mounted(actor, carrier, thawed.as_deref()),
        Unmounted { carrier, cause, ref frozen } => continuation::unmounted(actor, carrier, cause, frozen.as_deref()),
        Pinned { carrier, cause, object } => continuation::pinned(actor, carrier, cause, object),

        ObjectObserved { object, mark, .. } => {
            say![actor, " came to ", object, ", whose header is ", header_reading(recording, mark, event.seq)]
        }
        LockRequested { object, .. } => say![actor, " began to lock ", object],
        LockRecordWritten { object, displaced, .. } => lock::record_written(recording, actor, object, displaced),
        LockAcquired { object, path, .. } => lock::acquired(actor, object, path),
        UnlockRequested { object, .. } => say![actor, " began to unlock ", object],
        LockReleased { object, path, .. } => lock::released(actor, object, path),
        SlowPathEntered { object, unlocking } => {
            let verb = if unlocking { "unlock " } else { "lock " };
            say![actor, " could not ", verb, object, " on the fast path, and called the runtime"]
        }
        MarkChanged { object, after, cause, .. } => lock::mark_changed(recording, event, object, after, cause),
        MarkCasFailed { object, found, .. } => {
            let found = header_reading(recording, found, event.seq);
            say![actor, "'s compare-and-swap on ", object, " failed: the header is ", found]
        }
        LockObserved { object, holder, acquired: true, .. } => say![holder, " had locked ", object, " already"],
        LockObserved { object, holder, .. } => say![holder, " was locking ", object, " already"],

        MonitorAllocated { monitor, object, inflation, .. } => {
            say![actor, " allocated ", monitor, " for ", object, ": ", mark_cause(inflation.into())]
        }
        MonitorChanged { monitor, field, before, after, cause, .. } => {
            monitor::changed(recording, event, monitor::Write { monitor, field, before, after, cause })
        }
        MonitorQueueChanged { monitor, ref threads, from, to, cause, .. } => {
            monitor::queue_changed(recording, actor, monitor, threads, (from, to), cause)
        }
        Spun { monitor, tries, acquired } => {
            let result = if acquired { " and got it" } else { " in vain" };
            say![actor, " spun on ", monitor, result, format!(" ({})", count(tries.into(), "try", "tries"))]
        }
        MonitorFreed { monitor, deflated: true } => say![actor, " freed ", monitor],
        MonitorFreed { monitor, .. } => say![actor, " lost the race to inflate, and freed ", monitor],
        WaitStarted { object, timeout_nanos } => {
            say![actor, " called ", code("wait"), " on ", object, limit(timeout_nanos)]
        }
        WaitEnded { object, end } => monitor::wait_ended(actor, object, end),
        Notified { object, all, waiters } => monitor::notified(actor, object, all, waiters),

        MethodCompiled { method, code, reason, invocations, back_edges } => {
            compiler::compiled(recording, code, compiler::method(recording, method), reason, (invocations, back_edges))
        }
        OnStackReplacement { code, bci } => compiler::replaced_on_stack(recording, actor, code, bci),
        Instruction { code, offset, flags, taken, .. } => {
            lock::executed(actor, recording.role(code, offset), flags, taken)
        }

        MethodCounted { method, level, invocations, back_edges, thresholds } => {
            compiler::counted(compiler::method(recording, method), level, invocations, back_edges, thresholds)
        }
        CompileQueued { task, reason } => compiler::queued(recording, actor, task, reason),
        CompileStarted { task, nanos } => compiler::started(recording, actor, task, nanos),
        CompileAbandoned { task } => compiler::abandoned(recording, actor, task),
        CodeStateChanged { code, state, cause } => compiler::state_changed(recording, code, state, cause),
        CodeSwept { traversal, ref on_stack } => compiler::swept(actor, traversal, on_stack.len()),
        UncommonTrap { method, bci, reason, .. } => compiler::trapped(recording, actor, method, bci, reason),
        DependencyBroken { code, target, ref class } => compiler::dependency_broken(recording, code, target, class),
        Deoptimized { code, cause, ref frames } => compiler::deoptimized(recording, actor, code, cause, frames),
        InlineCacheChanged { method, bci, ref class, megamorphic, .. } => {
            compiler::inline_cache_changed(recording, method, bci, class, megamorphic)
        }
        DecompileCounted { method, count } => {
            say!["The decompile count of ", compiler::method(recording, method), format!(" rose to {count}")]
        }

        AotCacheOpened {} => aot::opened(recording),
        AotCacheRefused { ref reason } => say!["The program runs without the AOT cache: ", reason.as_str()],
        AotStored { entry } => aot::stored(recording, entry),
        AotReplayed { method, level } => aot::replayed(recording, actor, method, level),
        AotLookup { method, level, ref candidates, .. } => aot::looked_up(recording, method, level, candidates),
        AotLoaded { entry, code, relocations } => aot::loaded(recording, actor, entry, code, relocations),

        HeapMapped { ref layout, .. } => {
            let [eden, survivor, old] =
                [layout.eden, layout.survivors[0], layout.old].map(|space| heap::bytes(space.size));
            say![format!(
                "The heap has an eden of {eden}, two survivor spaces of {survivor} and an old generation of {old}"
            )]
        }
        ItemizingEnded {} => say!["There are now too many objects to record each, so the trace goes on with totals"],
        EdenFilled { used } => say![actor, " has filled eden up to ", heap::bytes(used)],
        ObjectAllocated { object, address, size, .. } => {
            say![actor, " allocated ", object, " (", heap::bytes(size), ") in ", heap::space(recording, address)]
        }
        ObjectSampled { object, address, .. } => {
            say!["The trace follows ", object, ", which is in ", heap::space(recording, address)]
        }
        CardDirtied { card, object, target, cause } => {
            heap::card_dirtied(actor, heap::card(recording, card), object, target, cause)
        }
        CollectionStarted { number, collection, cause, .. } => {
            say![
                actor,
                format!(
                    " began GC({number}), a {}: {}",
                    heap::collection_name(collection),
                    heap::collection_cause(cause)
                )
            ]
        }
        CollectionPhaseEntered { phase } => heap::phase(actor, phase),
        TrackingSwitched { ref owners, on, changed, cause } => heap::tracking(actor, owners, on, changed, cause),
        CardScanned { card } => say![actor, " began to walk the objects on ", heap::card(recording, card)],
        ObjectMetOnCard { object, skipped: true } => {
            say![actor, " skipped ", object, " on the card: it is marked as just promoted"]
        }
        ObjectMetOnCard { object, .. } => say![actor, " scans the fields that ", object, " has on the card"],
        ObjectMoved { object, to, age, cause, .. } => heap::moved(recording, actor, object, to, cause, age),
        DisplacedHeaderAged { object, .. } => {
            say![object, " is locked, so its age went up in the header that the lock keeps"]
        }
        ForwardingFollowed { object, lost_race: true, .. } => {
            say![actor, " lost the race for ", object, ", and uses the winner's copy"]
        }
        ForwardingFollowed { object, reach, holder, .. } => {
            say![
                actor,
                " found ",
                object,
                " forwarded already, and pointed ",
                heap::referrer(reach, holder),
                " at the copy"
            ]
        }
        ObjectListed { object, spooled, .. } => {
            say![
                actor,
                " linked ",
                object,
                " into its promotion list",
                if spooled.is_some() { ", and spooled its header" } else { "" }
            ]
        }
        ObjectUnlisted { object, spooled, .. } => heap::unlisted(actor, object, spooled),
        HeaderRewritten { object, mark } => say![actor, " set the header of ", object, " to ", mark],
        ObjectDequeued { object, owner } if owner == actor => say![actor, " took up ", object, " to scan its fields"],
        ObjectDequeued { object, owner } => say![actor, " stole ", object, " from the queue of ", owner],
        TerminationOffered { .. } => say![actor, " found no more work, and offered termination"],
        WorkerFinished { ref work } => heap::finished(actor, work),
        ListTornDown { owner, objects, spooled } => heap::torn_down(actor, owner, objects, spooled),
        PromotionFailed { object, size } => {
            let object = object.map_or_else(|| say!["an object"], Sentence::from);
            say![actor, " found no room to promote ", object, " (", heap::bytes(size), "), and forwarded it to itself"]
        }
        ReferenceCleared { object, referent } => {
            let referent = referent.map_or_else(|| say!["its referent"], Sentence::from);
            say![actor, " cleared the reference ", object, ": nothing stronger leads to ", referent]
        }
        ObjectsReclaimed { ref objects } => heap::reclaimed(objects),
        CollectionEnded { number, ref usage, .. } => heap::ended(number, usage),
        RegionsMapped { ref layout, .. } => {
            say![format!("The heap has {} regions of {} each", layout.count, heap::bytes(layout.region_size))]
        }
        RegionsChanged { ref regions, cause } => regions::changed(actor, regions, cause),
        CollectionSetChosen { ref regions } if regions.is_empty() => say![actor, " has no region to evacuate"],
        CollectionSetChosen { ref regions } => {
            say![actor, " chose the collection set: ", regions::list(regions.iter().copied())]
        }
        EvacuationFailed { object, region, .. } => {
            let object = object.map_or_else(|| say!["an object"], Sentence::from);
            say![actor, " found no room to copy ", object, format!(" out of {region}, and forwarded it to itself")]
        }
        CardRefined { card, ref regions } => regions::refined(actor, heap::card(recording, card), regions),
        MarkingPhaseEntered { number, phase } => regions::marking_phase(actor, number, phase),
        ObjectMarked { object, reach, holder } => {
            say![actor, " marked ", object, ", found through ", heap::referrer(reach, holder)]
        }
        ObjectTraced { object } => say![actor, " has traced the fields of ", object, ", and is done with it"],
        ReferenceOverwritten { object, holder, logged } => regions::overwritten(actor, object, holder, logged),
        SatbQueueDrained { count: entries } => {
            say![actor, " took ", count(entries.into(), "entry", "entries"), " from the SATB queue"]
        }
        ObjectLost { object, holder } => {
            let holder = holder.map_or_else(|| say!["a root"], Sentence::from);
            say!["Marking has missed ", object, ", although ", holder, " refers to it"]
        }

        SafepointReached { operation, requester, object } => bias::safepoint(actor, operation, requester, object),
        RevocationCounted { object, ref class, count } => {
            say![actor, " must revoke the bias of ", object, format!(": revocation {count} in the class "), code(class)]
        }
        BiasHolderWalked { object, holder, ref records } => bias::walked(actor, object, holder, records.len()),
        LockRecordRewritten { holder, displaced, .. } => bias::record_rewritten(actor, holder, displaced),
        PrototypeChanged { ref class, after, .. } => bias::prototype_changed(actor, class, after),
        LockStackChanged { object, holder, change, .. } => lightweight::stack_changed(holder, object, change),
        MonitorTableChanged { monitor, hash, inserted } => lightweight::table_changed(actor, monitor, hash, inserted),
        MarkerWritten { marker, .. } => say![actor, " set its marker to ", marker, ", “", marker_name(marker), "”"],
        MarkerCounted { marker, count, slow_calls, .. } => bias::marker_counted(actor, marker, count, slow_calls),
        VariableAccessed { ref variable, ref value, written: true } => {
            say![actor, " wrote ", code(value), " to ", code(variable)]
        }
        VariableAccessed { ref variable, ref value, .. } => {
            say![actor, " read ", code(value), " from ", code(variable)]
        }
        VolatileAccessed { ref variable, ref value, written: true } => {
            say![actor, " wrote ", code(value), " to the volatile ", code(variable)]
        }
        VolatileAccessed { ref variable, ref value, .. } => {
            say![actor, " read ", code(value), " from the volatile ", code(variable)]
        }
        LibraryCalled { ref call } => say![actor, " called ", code(&call_text(call))],
        LibraryReturned { ref call, ref result } => library::returned(actor, call, result),
        SynchronizerChanged { object, ref state } => library::synchronizer_changed(object, state.as_deref()),
        StepsLeftOut { count: steps } => say!["The trace leaves out ", count(steps, "step", "steps"), " of ", actor],
        Raced { ref variable, ref earlier, ref later } => memory::raced(variable, earlier, later),
        Ordered { after, cause, .. } => memory::ordered(actor, after, cause),
        StoresHeld { ref stores } => memory::stores_held(actor, stores),
        StoresDrained { count: stores } => {
            say![count(stores.into(), "store", "stores"), " of ", actor, " reached memory"]
        }
        WokeSpuriously {} => say![actor, " woke spuriously: nothing had woken it"],
        UpdateLost { ref variable, ref overwritten, .. } => {
            say![actor, " is about to undo the write of ", overwritten.thread, " to ", code(variable)]
        }

        PhaseEntered { phase } => jvmti::phase_entered(actor, phase),
        EarlyStartRecorded {} => say![actor, " recorded the early start: an early agent now sees ", code("START")],
        BootStepBegun { step } => say![actor, " began to ", boot_step(step)],
        AgentLoaded { ref agent } => jvmti::agent_loaded(actor, agent),
        AgentUnloaded { ref name } => say![actor, " unloaded the agent ", code(name)],
        JvmtiEventPosted { event, ref about, ref fates } => {
            jvmti::posted(recording, actor, jvmti_event(recording, event, about), fates)
        }
        EventDeferred { event, code, protection } => jvmti::deferred(recording, actor, event, code, protection),
        DeferredEventTaken { event, code } => {
            say![actor, " took ", jvmti_event(recording, event, &Subject::Code(code)), " from the queue"]
        }
        DeferredEventsTraced { ref codes } => {
            let events = count(codes.len() as u64, "deferred event", "deferred events");
            say![actor, format!(" took the code of {events} for roots, so what it embeds stays alive")]
        }
        MethodPointerCleared { code: id, lock_count, .. } => {
            let despite =
                if lock_count > 0 { format!(", although its lock count is {lock_count}") } else { String::new() };
            say![actor, " wrote null to the ", code("Method*"), " of ", nmethod_name(recording, id), despite]
        }
        Faulted { ref fault } => {
            say![actor, " took a SIGSEGV at the address ", fault.address, " in ", code(&fault.routine)]
        }
    }
}

/// The name of what `address` points to at the time of event `seq`, if it has one. An address in a stack is taken
/// for a lock record's.
pub fn pointee_name(recording: &Recording, address: Word, seq: u64) -> Option<Sentence> {
    recording.pointee(address, seq).map(Sentence::from)
}

/// A thread's name, or a stand-in if it has none.
pub fn thread_name(recording: &Recording, id: ThreadId) -> String {
    let named = recording.thread(id).filter(|thread| !thread.name.trim().is_empty());
    named.map_or_else(|| format!("thread {}", id.0), |thread| thread.name.clone())
}

pub fn object_name(recording: &Recording, id: ObjectId) -> String {
    recording.object(id).map_or_else(|| format!("object {}", id.0), |object| object.name.clone())
}

/// Such as `Account.deposit`, without the package.
pub fn method_name(recording: &Recording, id: MethodId) -> String {
    recording.method(id).map_or_else(
        || format!("method {}", id.0),
        |method| format!("{}.{}", method.class.rsplit('.').next().unwrap_or_default(), method.name),
    )
}

impl Sentence {
    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// As plain text, with the names that `recording` gives.
    pub fn display<'a>(&'a self, recording: &'a Recording) -> impl fmt::Display + 'a {
        fmt::from_fn(move |formatter| {
            self.0.iter().try_for_each(|span| match span {
                Span::Text(text) | Span::Code(text) => formatter.write_str(text),
                Span::Thread(thread) => formatter.write_str(&thread_name(recording, *thread)),
                Span::Object(object) => formatter.write_str(&object_name(recording, *object)),
            })
        })
    }
}

macro_rules! sentence_parts {
    ($($name:ident: $type:ty => $span:expr,)*) => {$(
        impl From<$type> for Sentence {
            fn from($name: $type) -> Self {
                Self(vec![$span])
            }
        }
    )*};
}

sentence_parts! {
    span: Span => span,
    text: &str => Span::Text(text.to_owned()),
    text: String => Span::Text(text),
    word: Word => Span::Code(word.to_string()),
    thread: ThreadId => Span::Thread(thread),
    object: ObjectId => Span::Object(object),
    monitor: MonitorId => Span::Text(format!("monitor {}", monitor.0)),
}

impl From<Pointee> for Sentence {
    fn from(pointee: Pointee) -> Self {
        match pointee {
            Pointee::Thread(thread) => say![thread],
            Pointee::Stack(thread) => say![thread, "'s lock record"],
            Pointee::Object(object) => say![object],
            Pointee::Monitor(monitor) => say![monitor],
        }
    }
}

pub fn code(text: &str) -> Span {
    Span::Code(text.to_owned())
}

pub fn count(number: u64, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

fn limit(timeout_nanos: Option<u64>) -> String {
    timeout_nanos.map(|nanos| format!(", for at most {}", duration(nanos))).unwrap_or_default()
}

/// Rounded to a tenth of the largest unit that fits.
pub fn duration(nanos: u64) -> String {
    let units = [(1_000_000_000, "s"), (1_000_000, "ms"), (1_000, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| nanos >= *size).unwrap_or((1, "ns"));
    match (u128::from(nanos) * 10 + u128::from(size) / 2) / u128::from(size) {
        tenths if tenths % 10 == 0 => format!("{} {unit}", tenths / 10),
        tenths => format!("{}.{} {unit}", tenths / 10, tenths % 10),
    }
}
