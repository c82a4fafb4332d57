//! What happened, in order.
//!
//! The binary encoding follows the declarations in this module and its children. A released variant therefore keeps
//! its position and its fields for good: new variants go at the end of their enum.

mod code;
mod continuation;
mod heap;
mod jvmti;
mod library;
mod lock;
mod machine;
mod memory;
mod thread;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantNames};

pub use self::code::{
    AotCandidate, AotMismatch, CodeCause, CodeState, CompileTask, Compiler, DeoptCause, RebuiltFrame, RebuiltValue,
    Thresholds, TrapAction, TrapReason, ValueSource,
};
pub use self::continuation::{FrozenFrames, PinCause, UnmountCause};
pub use self::heap::{
    CardCause, Collection, CollectionCause, CollectionPhase, MarkingPhase, MoveCause, Reach, RegionCause, TrackingCause,
};
pub use self::jvmti::{AgentInfo, BootStep, Delivery, Fate, Protection, Subject};
pub use self::library::{CallResult, LibraryCall, Synchronizer};
pub use self::lock::{
    InflationCause, LockPath, LockStackChange, MARKER_ENTERED, MARKER_SUCCEEDED, MarkCause, MonitorCause, MonitorField,
    Queue, QueueCause, Site, VmOperation, WaitEnd, marker_name,
};
pub use self::machine::{CompileReason, Fault, Register, RegisterValue};
pub use self::memory::{BufferedStore, OrderCause, SourceAccess};
pub use self::thread::{Frame, ParkReason, Stream, SwitchReason, ThreadState};
use crate::evidence::ReadLine;
use crate::heap::{AgeTable, HeapLayout, HeapUsage, Work};
use crate::ids::{CodeId, MethodId, MonitorId, ObjectId, ThreadId};
use crate::jvmti::{JvmtiEvent, Phase};
use crate::record::Finding;
use crate::regions::{RegionId, RegionLayout, RegionState};
use crate::word::Word;

/// Derives the JSON and binary encodings for the parts of an event.
macro_rules! encoded {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, borsh::BorshSerialize, borsh::BorshDeserialize)]
        #[serde(rename_all = "snake_case")]
        $item
    )*};
}
pub(crate) use encoded;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Event {
    /// The position in the trace, from 0 and without gaps.
    pub seq: u64,
    /// The thread that did it.
    pub thread: ThreadId,
    /// It belongs to the class library or to start-up rather than to the program, so views hide it until asked.
    pub internal: bool,
    #[serde(flatten)]
    pub kind: EventKind,
}

#[derive(
    Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize, IntoStaticStr, VariantNames,
)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EventKind {
    /// `started` can now be scheduled. `main` starts itself.
    ThreadStarted {
        started: ThreadId,
    },
    /// The event's thread takes the processor; `reason` is why the previous one gave it up.
    ThreadSwitched {
        previous: ThreadId,
        reason: SwitchReason,
        nanos: u64,
    },
    /// What `Thread.getState` answers for `subject` changed. `object` is the lock it is blocked or waiting on.
    ThreadStateChanged {
        subject: ThreadId,
        state: ThreadState,
        object: Option<ObjectId>,
    },
    ThreadRenamed {
        subject: ThreadId,
        name: String,
    },
    /// The thread cannot run until it is unparked or the timeout has passed.
    Parked {
        reason: ParkReason,
        timeout_nanos: Option<u64>,
    },
    Unparked {
        target: ThreadId,
    },
    Interrupted {
        target: ThreadId,
    },
    /// The thread's frames, outermost first, are now the first `kept` of those last recorded, then `frames`.
    /// Comes before any other event of the thread that finds its stack changed, and when it is switched out.
    /// With `truncated`, the stack is too deep and its outermost frames are left out.
    StackChanged {
        kept: u32,
        frames: Vec<Frame>,
        truncated: bool,
    },
    /// Virtual time jumped, because every thread was waiting for a timeout.
    TimePassed {
        nanos: u64,
    },
    Output {
        stream: Stream,
        text: String,
    },
    Finding {
        finding: Box<Finding>,
    },

    /// The first mention of an object, with the header it has now.
    ObjectObserved {
        object: ObjectId,
        address: Word,
        mark: Word,
    },
    /// The thread begins to lock `object` with the lock record at `record` in its stack.
    /// `displaced` is whatever the record's header slot held already: records are not cleared.
    LockRequested {
        object: ObjectId,
        record: Word,
        displaced: Word,
        site: Site,
    },
    /// The header slot of a lock record was written.
    LockRecordWritten {
        object: ObjectId,
        record: Word,
        displaced: Word,
        site: Site,
    },
    LockAcquired {
        object: ObjectId,
        record: Word,
        path: LockPath,
    },
    UnlockRequested {
        object: ObjectId,
        record: Word,
        site: Site,
    },
    /// The unlock is complete and the lock record is free.
    LockReleased {
        object: ObjectId,
        record: Word,
        path: LockPath,
    },
    /// The fast path gave up, and the thread is now in the runtime.
    SlowPathEntered {
        object: ObjectId,
        unlocking: bool,
    },
    MarkChanged {
        object: ObjectId,
        before: Word,
        after: Word,
        cause: MarkCause,
        site: Site,
    },
    /// A compare-and-swap on the header found something other than `expected`, and wrote nothing.
    MarkCasFailed {
        object: ObjectId,
        expected: Word,
        found: Word,
        cause: MarkCause,
        site: Site,
    },
    /// A lock that was taken before its object was first recorded. Follows `ObjectObserved`.
    LockObserved {
        object: ObjectId,
        holder: ThreadId,
        record: Word,
        displaced: Word,
        acquired: bool,
    },

    /// A monitor with all fields zero, not yet published in the header.
    MonitorAllocated {
        monitor: MonitorId,
        address: Word,
        object: ObjectId,
        inflation: InflationCause,
    },
    MonitorChanged {
        monitor: MonitorId,
        field: MonitorField,
        before: Word,
        after: Word,
        cause: MonitorCause,
        site: Site,
    },
    /// `threads` leave the queue `from` and join `to` in this order: at its head, or else at its tail.
    MonitorQueueChanged {
        monitor: MonitorId,
        threads: Vec<ThreadId>,
        from: Option<Queue>,
        to: Option<Queue>,
        at_head: bool,
        cause: QueueCause,
    },
    /// The thread polled the owner field `tries` times in the hope of not having to park.
    Spun {
        monitor: MonitorId,
        tries: u32,
        acquired: bool,
    },
    /// After deflation, or because another thread's inflation won the race.
    MonitorFreed {
        monitor: MonitorId,
        deflated: bool,
    },
    WaitStarted {
        object: ObjectId,
        timeout_nanos: Option<u64>,
    },
    /// `wait` is about to return or throw, holding the lock again.
    WaitEnded {
        object: ObjectId,
        end: WaitEnd,
    },
    /// The owner called `notify` or `notifyAll`, which will move `waiters` threads.
    Notified {
        object: ObjectId,
        all: bool,
        waiters: u32,
    },

    /// The code is installed and in use. The counts are those when it was asked for.
    MethodCompiled {
        method: MethodId,
        code: CodeId,
        reason: CompileReason,
        invocations: u32,
        back_edges: u32,
    },
    /// A running interpreter frame continues in compiled code at the loop header `bci`.
    OnStackReplacement {
        code: CodeId,
        bci: u32,
    },
    /// One instruction of an inline lock or unlock sequence has executed; the changes it made follow as events.
    /// `registers` and `flags` (RFLAGS, status bits only) are those after it. `taken` is set for a branch that was.
    Instruction {
        code: CodeId,
        offset: u32,
        registers: Vec<RegisterValue>,
        flags: u32,
        taken: bool,
    },

    /// The method's counters were compared with the thresholds, as happens every so many calls or back edges.
    /// From `level` 3 the counts are those of the profile, which start at zero.
    MethodCounted {
        method: MethodId,
        level: u8,
        invocations: u32,
        back_edges: u32,
        thresholds: Thresholds,
    },
    /// A task joins the tail of its queue. With a forced tier, or without background compilation, there is no queue:
    /// the thread that wants the code goes straight to `CompileStarted`.
    CompileQueued {
        task: CompileTask,
        reason: CompileReason,
    },
    /// The task leaves its queue, and will take this much virtual time. It ends in `MethodCompiled` or
    /// `CompileAbandoned` by the same thread.
    CompileStarted {
        task: CompileTask,
        nanos: u64,
    },
    /// The method is too large for the optimizing compiler, or the code cache is full.
    CompileAbandoned {
        task: CompileTask,
    },
    CodeStateChanged {
        code: CodeId,
        state: CodeState,
        cause: CodeCause,
    },
    /// The sweeper has scanned the stacks and stamped the code found there; its changes of state follow.
    CodeSwept {
        traversal: u32,
        on_stack: Vec<CodeId>,
    },
    /// An assumption failed at `bci` of `method`, which may be inlined in `code`. `action` is the one taken.
    UncommonTrap {
        code: CodeId,
        method: MethodId,
        bci: u32,
        reason: TrapReason,
        action: TrapAction,
    },
    /// `code` assumed that calls to `target` had no other target, and the dotted `class`, which has one, is about to
    /// be initialised.
    DependencyBroken {
        code: CodeId,
        target: MethodId,
        class: String,
    },
    /// One optimized frame became these interpreter frames, outermost first.
    Deoptimized {
        code: CodeId,
        cause: DeoptCause,
        frames: Vec<RebuiltFrame>,
    },
    DecompileCounted {
        method: MethodId,
        count: u32,
    },

    /// Production begins with the cache that the trace defines.
    AotCacheOpened {},
    /// The program runs without the cache.
    AotCacheRefused {
        reason: String,
    },
    /// Assembly, after the program's end, wrote this entry of the cache that the trace defines.
    AotStored {
        entry: u32,
    },
    /// The last class that a trained method needs is initialised, so it is requested at its trained level.
    AotReplayed {
        method: MethodId,
        level: u8,
    },
    /// A request looks in the cache. `decompile_count` is the live count, if the key has one. `candidates` are the
    /// entries with this id, in the order tried. `AotLoaded` follows a hit and `CompileQueued` a miss.
    AotLookup {
        method: MethodId,
        id: u32,
        level: u8,
        decompile_count: Option<u32>,
        candidates: Vec<AotCandidate>,
    },
    /// Stored code was copied into the code cache, had `relocations` addresses rewritten, and is in use.
    AotLoaded {
        entry: u32,
        code: CodeId,
        relocations: u32,
    },

    /// Comes before the first allocation. If the heap is `itemized`, the trace has every object and card.
    HeapMapped {
        layout: Box<HeapLayout>,
        threshold: u8,
        itemized: bool,
    },
    /// From here on the trace takes up no new objects, and has only the totals of cards.
    ItemizingEnded {},
    /// Stands for the allocations of a heap that is not itemized.
    EdenFilled {
        used: u64,
    },
    /// The first mention of an object in an itemized heap.
    ObjectAllocated {
        object: ObjectId,
        address: Word,
        mark: Word,
        size: u64,
    },
    /// The first mention of an object that is followed because a variable holds it as a collection begins.
    ObjectSampled {
        object: ObjectId,
        address: Word,
        mark: Word,
    },
    /// A clean card of the old generation, named by its first byte. A field of `object` on it now holds `target`.
    CardDirtied {
        card: Word,
        object: Option<ObjectId>,
        target: Option<ObjectId>,
        cause: CardCause,
    },
    /// The event's thread is the VM thread. Collections are numbered from 0.
    CollectionStarted {
        number: u32,
        collection: Collection,
        cause: CollectionCause,
        requester: ThreadId,
        workers: Vec<ThreadId>,
        usage: Box<HeapUsage>,
    },
    CollectionPhaseEntered {
        phase: CollectionPhase,
    },
    /// Promotion tracking for the lists of `owners`. Without `changed`, it already was as it is now.
    TrackingSwitched {
        owners: Vec<ThreadId>,
        on: bool,
        changed: bool,
        cause: TrackingCause,
    },
    /// A worker begins to walk the objects on a card that was dirty.
    CardScanned {
        card: Word,
    },
    /// The walk scans the object's fields, or skips it because its header says "promoted".
    ObjectMetOnCard {
        object: ObjectId,
        skipped: bool,
    },
    /// `mark` is the header at `to`. `age` is the new one in a survivor space, and else the one it had reached.
    /// Unless it was compacted, the copy joins the thread's work, and `reach` and `holder` say what led to it.
    ObjectMoved {
        object: ObjectId,
        from: Word,
        to: Word,
        mark: Word,
        age: u8,
        cause: MoveCause,
        reach: Option<Reach>,
        holder: Option<ObjectId>,
    },
    /// The object is locked, so its age went up in the lock record or monitor that holds its header.
    DisplacedHeaderAged {
        object: ObjectId,
        header: Word,
    },
    /// A reference led to an original that is forwarded, and now leads to the copy.
    ForwardingFollowed {
        object: ObjectId,
        reach: Reach,
        holder: Option<ObjectId>,
        lost_race: bool,
    },
    /// It joins the tail of the thread's promotion list. `spooled` is its own header, if that had to be kept.
    ObjectListed {
        object: ObjectId,
        mark: Word,
        spooled: Option<Word>,
    },
    /// It leaves the head of the list of `owner`.
    ObjectUnlisted {
        object: ObjectId,
        owner: ThreadId,
        mark: Word,
        spooled: bool,
    },
    /// The collector linked a listed object to the next, forwarded one to itself or undid that, or reset its age.
    HeaderRewritten {
        object: ObjectId,
        mark: Word,
    },
    /// The thread takes a copy from the work of `owner`, to scan its fields.
    ObjectDequeued {
        object: ObjectId,
        owner: ThreadId,
    },
    /// The worker found nothing to do or to steal. `offers` counts it and the others that wait.
    TerminationOffered {
        offers: u32,
    },
    /// All the threads of a phase have run out of work.
    WorkerFinished {
        work: Box<Work>,
    },
    /// The list of `owner` is empty again.
    ListTornDown {
        owner: ThreadId,
        objects: u64,
        spooled: u64,
    },
    /// The first object of a collection for which the old generation had no room.
    PromotionFailed {
        object: Option<ObjectId>,
        size: u64,
    },
    /// `object` is a `java.lang.ref.Reference`.
    ReferenceCleared {
        object: ObjectId,
        referent: Option<ObjectId>,
    },
    /// The last mention of these objects.
    ObjectsReclaimed {
        objects: Vec<ObjectId>,
    },
    /// `ages` follows a young collection that succeeded. `dirty_cards` is empty unless the heap is itemized.
    CollectionEnded {
        number: u32,
        usage: Box<HeapUsage>,
        ages: Option<Box<AgeTable>>,
        threshold: u8,
        dirty_cards: Vec<Word>,
    },

    /// Every Java thread is stopped, and the VM thread begins an operation. A collection has its own event.
    SafepointReached {
        operation: VmOperation,
        requester: ThreadId,
        object: Option<ObjectId>,
    },
    /// The bias of `object` is to be revoked, which is the `count`th time for its class.
    RevocationCounted {
        object: ObjectId,
        class: String,
        count: u32,
    },
    /// The stack of `holder`, which has the bias, holds these lock records for the object, oldest first.
    BiasHolderWalked {
        object: ObjectId,
        holder: ThreadId,
        records: Vec<Word>,
    },
    /// A revocation gives a lock record of `holder` what a stack lock would have put there.
    LockRecordRewritten {
        object: ObjectId,
        holder: ThreadId,
        record: Word,
        displaced: Word,
    },
    /// A bulk operation, which `object` set off, changed the header that the class gives its new instances.
    PrototypeChanged {
        object: ObjectId,
        class: String,
        before: Word,
        after: Word,
    },
    /// The lock stack of `holder` is now `entries`, oldest first, with `None` for an object that is not followed.
    LockStackChanged {
        object: ObjectId,
        holder: ThreadId,
        entries: Vec<Option<ObjectId>>,
        change: LockStackChange,
    },
    MonitorTableChanged {
        monitor: MonitorId,
        hash: u32,
        inserted: bool,
    },
    /// With `-XX:+FastLockMarker`: the inline lock stored this in the thread's marker.
    MarkerWritten {
        object: ObjectId,
        marker: Word,
    },
    /// A slow call found `marker` in the thread, as `count` of the `slow_calls` so far have.
    MarkerCounted {
        object: ObjectId,
        marker: Word,
        count: u32,
        slow_calls: u32,
    },
    /// In a run with a schedule: the program reads or writes a field of its own that is not final, or an element.
    VariableAccessed {
        variable: String,
        value: String,
        written: bool,
    },
    /// One of the VM's own threads, which was idle with no timeout, is to wake at this time.
    AlarmSet {
        target: ThreadId,
        nanos: u64,
    },

    /// The VM's global phase.
    PhaseEntered {
        phase: Phase,
    },
    /// From now on, an environment with `can_generate_early_vmstart` sees START in place of PRIMORDIAL.
    EarlyStartRecorded {},
    BootStepBegun {
        step: BootStep,
    },
    /// `Agent_OnLoad` has made the next environment.
    AgentLoaded {
        agent: Box<AgentInfo>,
    },
    AgentUnloaded {
        name: String,
    },
    /// Only an event that some agent has enabled is recorded. It has a fate for each environment, in order.
    JvmtiEventPosted {
        event: JvmtiEvent,
        about: Subject,
        fates: Vec<Fate>,
    },
    EventDeferred {
        event: JvmtiEvent,
        code: CodeId,
        protection: Protection,
    },
    /// The service thread has the oldest deferred event, and will post it.
    DeferredEventTaken {
        event: JvmtiEvent,
        code: CodeId,
    },
    /// A collection of the old generation took the nmethods of these deferred events for roots.
    DeferredEventsTraced {
        codes: Vec<CodeId>,
    },
    /// In a run with agents: the nmethod is dead, and its `Method*` at `address` has been set to null.
    MethodPointerCleared {
        code: CodeId,
        address: Word,
        lock_count: u32,
    },
    Faulted {
        fault: Box<Fault>,
    },

    /// The only event of an imported trace. A log seldom names a thread, so the event's `thread` is always 0.
    LineRead {
        read: Box<ReadLine>,
    },

    /// A program that has a finding ended with this status, which is not 0. The outcome of a failed run has none.
    Exited {
        status: i32,
    },

    /// The VM tells the user of something that is no finding, such as files that were not kept.
    Noted {
        text: String,
    },

    /// In a run with a schedule: nothing orders these two accesses. It is said once for each pair of places.
    Raced {
        variable: String,
        earlier: Box<SourceAccess>,
        later: Box<SourceAccess>,
    },
    /// In a run with a schedule: what `after` did before `position` now happens before all that this thread does next.
    Ordered {
        after: ThreadId,
        position: u64,
        cause: OrderCause,
    },
    /// The thread loses the processor with these stores, oldest first, still in its store buffer.
    StoresHeld {
        stores: Vec<BufferedStore>,
    },
    /// So many of the oldest stores that were held have reached memory.
    StoresDrained {
        count: u32,
    },
    /// A schedule has ended the thread's park, though nothing has woken it.
    WokeSpuriously {},
    /// The write that follows stores a value computed from `read`, and so undoes `overwritten`.
    UpdateLost {
        variable: String,
        read: Box<SourceAccess>,
        overwritten: Box<SourceAccess>,
    },

    /// Takes the place of `VariableAccessed` for a volatile field.
    VolatileAccessed {
        variable: String,
        value: String,
        written: bool,
    },
    /// In a run with a schedule: the program calls a collection, something of `java.util.concurrent`, or `join`.
    LibraryCalled {
        call: Box<LibraryCall>,
    },
    LibraryReturned {
        call: Box<LibraryCall>,
        result: CallResult,
    },
    /// It is read when such a call returns, and when a thread parks or loses the processor. `None` is no longer read.
    SynchronizerChanged {
        object: ObjectId,
        state: Option<Box<Synchronizer>>,
    },
    /// In a long run: so many of the thread's accesses, calls, returns, locks and unlocks are not in the trace. The
    /// accesses, calls and returns that follow, up to the next event of another kind, were held back and all have this
    /// event's position. No synchronizer is known.
    StepsLeftOut {
        count: u64,
    },

    /// The virtual thread `subject` is handed to its scheduler, where it waits for a carrier.
    Submitted {
        subject: ThreadId,
    },
    /// The event's thread, a virtual one, now runs on `carrier`. Until it is unmounted, the carrier's events are its own.
    Mounted {
        carrier: ThreadId,
        thawed: Option<Box<FrozenFrames>>,
    },
    /// The event's thread leaves `carrier`, which has the processor again.
    Unmounted {
        carrier: ThreadId,
        cause: UnmountCause,
        frozen: Option<Box<FrozenFrames>>,
    },
    /// The event's thread, a virtual one, is about to block together with `carrier`. `object` is the lock to blame.
    Pinned {
        carrier: ThreadId,
        cause: PinCause,
        object: Option<ObjectId>,
    },

    /// Takes the place of `HeapMapped` under G1. All the regions are free.
    RegionsMapped {
        layout: Box<RegionLayout>,
        threshold: u8,
        itemized: bool,
    },
    /// All the regions that are not as the trace last said.
    RegionsChanged {
        regions: Vec<RegionState>,
        cause: RegionCause,
    },
    CollectionSetChosen {
        regions: Vec<RegionId>,
    },
    /// The first object of `region` for which no copy could be made. It is forwarded to itself.
    EvacuationFailed {
        object: Option<ObjectId>,
        size: u64,
        region: RegionId,
    },
    /// A dirty card is clean again, and in the remembered sets of `regions`.
    CardRefined {
        card: Word,
        regions: Vec<RegionId>,
    },
    /// A marking cycle has a number among those of the collections, which its Remark and Cleanup share.
    MarkingPhaseEntered {
        number: u32,
        phase: MarkingPhase,
    },
    /// Its bit is set. Its fields are yet to be traced.
    ObjectMarked {
        object: ObjectId,
        reach: Reach,
        holder: Option<ObjectId>,
    },
    /// The marker has read all its fields, and will not come back to it.
    ObjectTraced {
        object: ObjectId,
    },
    /// During marking, in an itemized heap: a store is about to overwrite the reference from `holder` to `object`.
    ReferenceOverwritten {
        object: ObjectId,
        holder: Option<ObjectId>,
        /// Whether the pre-barrier puts it in the SATB queue.
        logged: bool,
    },
    /// The oldest `count` entries leave the SATB queue, to be marked.
    SatbQueueDrained {
        count: u32,
    },
    /// Marking is over, and has missed this object, to which `holder` or a root refers.
    ObjectLost {
        object: ObjectId,
        holder: Option<ObjectId>,
    },

    /// A receiver of `class` has missed the inline cache of the call at `bci`, in optimized code. A clean cache now
    /// holds that class, and one that held another is `megamorphic`.
    InlineCacheChanged {
        code: CodeId,
        method: MethodId,
        bci: u32,
        class: String,
        megamorphic: bool,
    },
}

impl EventKind {
    /// The `kind` field in JSON.
    pub fn name(&self) -> &'static str {
        self.into()
    }
}
