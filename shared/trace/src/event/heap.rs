//! The vocabulary of events about the heap.

use super::{EventKind, encoded};
use crate::ids::ObjectId;

encoded! {
    pub enum Collection {
        /// Copies what is alive out of eden and from-space.
        Young,
        /// Marks and sweeps the old generation, and moves nothing.
        Old,
        /// Marks and compacts both generations.
        Full,
    }

    pub enum CollectionCause {
        AllocationFailure,
        SystemGc,
        /// `-XX:+ScavengeALot` or `-XX:+FullGCALot`.
        Forced,
        /// A young collection was wanted, but was unlikely to find room for what it would promote.
        OldGenerationFull,
        PromotionFailure,
        /// The old generation passed `-XX:CMSInitiatingOccupancyFraction`.
        Occupancy,
        /// The last try before an `OutOfMemoryError`, which clears soft references too.
        LastDitch,
    }

    pub enum CollectionPhase {
        /// The workers scan roots and dirty cards, and copy all that those lead to.
        Evacuation,
        SerialReferenceProcessing,
        ParallelReferenceProcessing,
        Marking,
        Sweeping,
        Compaction,
    }

    /// Where promotion tracking is switched.
    pub enum TrackingCause {
        Prologue,
        SaveMarks,
        Teardown,
        Epilogue,
    }

    pub enum MoveCause {
        /// To to-space, a collection older.
        Survived,
        /// Promoted, having reached the tenuring threshold.
        Tenured,
        /// Promoted, because to-space had no room for it.
        SurvivorOverflow,
        Compacted,
        /// It was in to-space already. Only a field that is scanned twice leads there.
        Duplicated,
    }

    /// What kind of reference led the collector to an object.
    pub enum Reach {
        /// A static field or a string constant.
        Static,
        /// A thread's frames, or what the VM holds for that thread.
        Stack,
        /// A class's mirror, or the `OutOfMemoryError` that is made in advance.
        Vm,
        StringTable,
        Code,
        /// A cleared reference that has yet to reach its queue.
        PendingReference,
        /// A field of an old object on a dirty card.
        Card,
        /// A field of a copy that came from a work queue.
        Field,
        /// The referent field of a soft reference, in reference processing.
        SoftReference,
    }

    pub enum CardCause {
        /// By the interpreter or the runtime.
        Store,
        CompiledStore,
        /// `arraycopy` or `clone`.
        Copy,
        /// The collector left a young reference on the card.
        StillYoung,
    }
}

impl EventKind {
    /// The one object whose place or header in the heap the event is about.
    pub fn heap_object(&self) -> Option<ObjectId> {
        use EventKind::*;
        match *self {
            ObjectAllocated { object, .. }
            | ObjectSampled { object, .. }
            | ObjectMetOnCard { object, .. }
            | ObjectMoved { object, .. }
            | DisplacedHeaderAged { object, .. }
            | ForwardingFollowed { object, .. }
            | ObjectListed { object, .. }
            | ObjectUnlisted { object, .. }
            | HeaderRewritten { object, .. }
            | ObjectDequeued { object, .. }
            | ReferenceCleared { object, .. } => Some(object),
            CardDirtied { object, .. } | PromotionFailed { object, .. } => object,
            _ => None,
        }
    }
}
