//! Where stepping and playback stop.

use hotglass_trace::event::{CompileReason, Event, EventKind, MonitorField, ThreadState};
use hotglass_trace::ids::{ObjectId, ThreadId};
use hotglass_trace::recording::{Page, Recording, Topic};

use super::Seqs;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum StepBy {
    #[default]
    StateChange,
    Event,
    Instruction,
    /// The events about the object on show.
    Object,
    /// The events of the chosen thread, or else of the one that is running.
    Thread,
}

impl StepBy {
    pub const ALL: [Self; 5] = [Self::StateChange, Self::Event, Self::Instruction, Self::Object, Self::Thread];

    pub fn label(self) -> &'static str {
        match self {
            Self::StateChange => "Step by state change",
            Self::Event => "Step by event",
            Self::Instruction => "Step by instruction",
            Self::Object => "Step along this object",
            Self::Thread => "Step along this thread",
        }
    }

    /// How long playback rests at each stop: the finer the step, the less there is to take in.
    pub fn dwell_millis(self) -> u32 {
        match self {
            Self::StateChange => 1100,
            Self::Event | Self::Object | Self::Thread => 800,
            Self::Instruction => 600,
        }
    }

    /// Unless it keeps to an object or a thread, the first and the last of the `shown` events are stops too.
    pub fn next_stop(
        self,
        recording: &Recording,
        shown: &Seqs,
        from: u64,
        (thread, object): (ThreadId, Option<ObjectId>),
        direction: Direction,
    ) -> Option<u64> {
        let ends = [shown.get(0), shown.last()];
        let stops = |event: &Event| match self {
            _ if !shown.contains(event.seq) => false,
            Self::Object => recording.any_object_of(event) == object,
            Self::Thread => event.thread == thread && self.stops_at(recording, event),
            _ => ends.contains(&Some(event.seq)) || self.stops_at(recording, event),
        };
        let topic = match self {
            Self::Object => Some(Topic::object(object?)),
            Self::Thread => Some(Topic::thread(thread)),
            _ => None,
        };
        let is_wanted = |page: &Page| topic.is_none_or(|it| page.may_concern(it)) && shown.has_any_of(page.seqs());
        let scan = |seqs| recording.events().scan_pages(seqs, is_wanted);
        let stop = match direction {
            Direction::Back => scan(0..from).rfind(|event| stops(event)),
            Direction::Forward => scan(from + 1..u64::MAX).find(|event| stops(event)),
        };
        stop.map(|event| event.seq)
    }

    fn stops_at(self, recording: &Recording, event: &Event) -> bool {
        let is_instruction = matches!(event.kind, EventKind::Instruction { .. });
        match self {
            Self::StateChange if let EventKind::LineRead { read } = &event.kind => read.meaning.is_some(),
            Self::StateChange => {
                [changes_state, changes_code, changes_heap, concerns_agents].iter().any(|test| test(&event.kind))
            }
            Self::Event | Self::Object | Self::Thread => !is_instruction,
            // An instruction that writes memory is shown together with the write.
            Self::Instruction => {
                !is_instruction || !recording.event(event.seq + 1).is_some_and(|next| next.kind.is_inline_effect())
            }
        }
    }
}

/// Whether a header, an owner or a queue changed, or something that the program itself could notice.
fn changes_state(kind: &EventKind) -> bool {
    use EventKind::*;
    matches!(
        kind,
        ThreadStarted { .. }
            | ThreadStateChanged { state: ThreadState::Terminated, .. }
            | ThreadStateChanged { object: Some(_), .. }
            | ObjectObserved { .. }
            | MarkChanged { .. }
            | MarkCasFailed { .. }
            | LockAcquired { .. }
            | LockReleased { .. }
            | MonitorChanged { field: MonitorField::Owner, .. }
            | MonitorQueueChanged { .. }
            | WaitEnded { .. }
            | Notified { .. }
            | BiasHolderWalked { .. }
            | PrototypeChanged { .. }
            | LockStackChanged { .. }
            | MonitorTableChanged { .. }
            | MarkerCounted { .. }
            | VariableAccessed { .. }
            | VolatileAccessed { .. }
            | LibraryCalled { .. }
            | LibraryReturned { .. }
            | StoresHeld { .. }
            | StoresDrained { .. }
            | WokeSpuriously {}
            | Submitted { .. }
            | Mounted { .. }
            | Unmounted { .. }
            | Pinned { .. }
            | Output { .. }
            | Finding { .. }
    )
}

/// Whether a method or an nmethod moved on in its life. A loop is counted too often to stop at each time.
fn changes_code(kind: &EventKind) -> bool {
    use EventKind::*;
    matches!(
        kind,
        MethodCounted { back_edges: 0, .. }
            | CompileQueued { .. }
            | CompileStarted { nanos: 1.., .. }
            | CompileAbandoned { .. }
            | MethodCompiled {
                reason: CompileReason::Invocations | CompileReason::BackEdges | CompileReason::Replay,
                ..
            }
            | OnStackReplacement { .. }
            | CodeStateChanged { .. }
            | InlineCacheChanged { .. }
            | UncommonTrap { .. }
            | DependencyBroken { .. }
            | Deoptimized { .. }
            | AotCacheOpened {}
            | AotCacheRefused { .. }
            | AotStored { .. }
            | AotLookup { .. }
            | AotLoaded { .. }
    )
}

/// Whether an object, a region, a card, a mark or a list changed, or a collection began or ended.
fn changes_heap(kind: &EventKind) -> bool {
    use EventKind::*;
    matches!(
        kind,
        ObjectAllocated { .. }
            | EdenFilled { .. }
            | CardDirtied { .. }
            | CollectionStarted { .. }
            | CardScanned { .. }
            | ObjectMetOnCard { skipped: true, .. }
            | ObjectMoved { .. }
            | ObjectListed { .. }
            | ObjectUnlisted { .. }
            | PromotionFailed { .. }
            | ReferenceCleared { .. }
            | CollectionEnded { .. }
            | RegionsChanged { .. }
            | CollectionSetChosen { .. }
            | EvacuationFailed { .. }
            | CardRefined { .. }
            | MarkingPhaseEntered { .. }
            | ObjectMarked { .. }
            | ObjectTraced { .. }
            | ReferenceOverwritten { .. }
            | SatbQueueDrained { .. }
            | ObjectLost { .. }
    )
}

fn concerns_agents(kind: &EventKind) -> bool {
    use EventKind::*;
    matches!(
        kind,
        PhaseEntered { .. }
            | EarlyStartRecorded {}
            | AgentLoaded { .. }
            | JvmtiEventPosted { .. }
            | EventDeferred { .. }
            | DeferredEventTaken { .. }
            | DeferredEventsTraced { .. }
            | MethodPointerCleared { .. }
            | Faulted { .. }
    )
}
