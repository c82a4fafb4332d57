//! The one path for shared memory. Whatever performs an access to a field, an element, a header or a monitor's word
//! reports it here: the interpreter, compiled code, a native or a lock protocol. A load that the optimizer has removed
//! is not performed, and so is not reported.
//!
//! A report has two halves, with no switch between them. [`Current::before_access`] lets another thread go first, and
//! [`Current::accessed`] gives the value to all that watch: the spin detector, `copies`, `lost_updates` and `tracing`.
//! In a run with no schedule, compiled code makes no report, and each half costs the others one test.

mod bytecode;
mod copies;
mod lost_updates;
mod tracing;

use std::ops::Range;

use hotglass_classfile::BasicType;
use hotglass_search::Variable;

use super::controlled::{ControlledRun, Footprint};
use super::current::Current;
use crate::memory::{Address, Memory, map};
use crate::oops::{Field, KlassId, KlassOrigin, Method, Oop, Shape};

/// One access by the running thread.
#[derive(Clone, Copy)]
pub struct Access {
    pub place: Place,
    pub kind: AccessKind,
    pub ordering: MemoryOrder,
}

#[derive(Clone, Copy)]
pub enum Place {
    Field {
        object: Oop,
        holder: KlassId,
        offset: u64,
        basic_type: BasicType,
    },
    Static {
        holder: KlassId,
        address: Address,
        basic_type: BasicType,
    },
    /// A copy touches several in one step.
    Elements {
        array: Oop,
        basic_type: BasicType,
        first: u32,
        count: u32,
    },
    /// Memory that `Unsafe` has allocated.
    Native {
        address: Address,
        bytes: u64,
    },
    Header(Oop),
    MonitorWord(Address),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
    ReadModifyWrite,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemoryOrder {
    Plain,
    Release,
    Volatile,
}

/// An op of the program's own code, as opposed to the library's or the VM's.
#[derive(Clone, Copy)]
pub struct ProgramPoint<'a> {
    method: &'a Method,
    index: u32,
}

/// What the watchers remember within one run.
#[derive(Default)]
pub struct AccessHistory {
    pending_copies: copies::PendingCopies,
    recent_reads: lost_updates::RecentReads,
}

impl Access {
    pub fn plain(place: Place, kind: AccessKind) -> Self {
        Self { place, kind, ordering: MemoryOrder::Plain }
    }

    pub fn volatile(place: Place, kind: AccessKind) -> Self {
        Self { place, kind, ordering: MemoryOrder::Volatile }
    }

    /// Its object may have moved, and is now at `now`.
    #[inline(always)]
    fn following(mut self, now: Oop) -> Self {
        if let Some(object) = self.place.object() {
            *object = now;
        }
        self
    }

    #[inline(always)]
    fn is_write(self) -> bool {
        self.kind != AccessKind::Read
    }
}

impl Place {
    pub fn of_field(object: Oop, field: &Field) -> Self {
        Self::Field { object, holder: field.holder, offset: field.offset, basic_type: field.basic_type }
    }

    #[inline(always)]
    pub fn bytes(self, memory: &Memory) -> Range<Address> {
        let (start, size) = match self {
            Self::Field { object, offset, basic_type, .. } => (object.field(offset), basic_type.size()),
            Self::Static { address, basic_type, .. } => (address, basic_type.size()),
            Self::Elements { array, basic_type, first, count } => {
                (memory.element(array, basic_type, first), u64::from(count) * basic_type.size())
            }
            Self::Native { address, bytes } => (address, bytes),
            Self::Header(object) => (object.address(), 8),
            Self::MonitorWord(address) => (address, 8),
        };
        start..start + size
    }

    #[inline(always)]
    fn object(&mut self) -> Option<&mut Oop> {
        match self {
            Self::Field { object, .. } | Self::Elements { array: object, .. } | Self::Header(object) => Some(object),
            Self::Static { .. } | Self::Native { .. } | Self::MonitorWord(_) => None,
        }
    }
}

impl AccessHistory {
    /// A collection is about to move objects.
    pub fn forget_addresses(&self) {
        self.recent_reads.clear();
    }
}

impl Current<'_> {
    /// The switch point before an access, which it gives back with its object wherever that now is.
    ///
    /// For a word of a lock it is inside a protocol, so no object moves, and it costs a tick in a run with no schedule.
    /// For a variable it is a safepoint, and only a run with a schedule has it.
    #[inline(always)]
    pub fn before_access(&self, access: Access) -> Access {
        match (access.place, self.controlled_run()) {
            (Place::Header(_) | Place::MonitorWord(_), None) => self.switch_point(),
            (Place::Header(_), Some(_)) if self.scheduling.has_had_header_point.take() => {}
            (Place::Header(_) | Place::MonitorWord(_), Some(run)) => self.reach(run, self.footprint(access), true),
            (_, Some(run)) => return self.before_safepoint_access(run, access),
            (_, None) => {}
        }
        access
    }

    /// The access has been made, and has read or written `value`. A copy gives none.
    #[inline(always)]
    pub fn accessed(&self, access: Access, value: Option<u64>) {
        self.accessed_at(access, value, None);
    }

    /// For an access that is part of a larger step, whose switch point has been.
    #[inline]
    pub fn accessed_within_step(&self, access: Access, value: Option<u64>) {
        if let Some(run) = self.controlled_run().filter(|run| run.is_active()) {
            self.footprint(access).map(|footprint| run.note(self, footprint));
            self.accessed(access, value);
        }
    }

    /// In a run with a schedule, the switch point before a lock, which gives the object anew. It takes the place of the
    /// point before the first access to the header.
    ///
    /// It is a safepoint, unlike those inside the protocol. Otherwise a thread that was preempted here would have to
    /// take the lock before another could revoke a bias or collect.
    #[inline]
    pub fn before_locking(&self, object: Oop) -> Oop {
        let is_wanted = |run: &&ControlledRun| run.is_active() && !self.scheduler.switches_at_every_probe();
        let Some(run) = self.controlled_run().filter(is_wanted) else { return object };
        // A loop that waits for another thread takes a lock each time round, as it would read a volatile.
        let mut access = self.before_safepoint_access(run, Access::volatile(Place::Header(object), AccessKind::Read));
        self.scheduling.has_had_header_point.set(true);
        *access.place.object().expect("a header has its object")
    }

    /// The lock is taken, perhaps without an access to the header.
    #[inline]
    pub fn after_locking(&self) {
        self.scheduling.has_had_header_point.set(false);
    }

    #[inline(always)]
    fn before_safepoint_access(&self, run: &ControlledRun, mut access: Access) -> Access {
        let handle = access.place.object().map(|object| self.handle(*object));
        let follow = |access: Access| handle.as_ref().map_or(access, |handle| access.following(handle.get()));
        if access.kind == AccessKind::Read && access.ordering == MemoryOrder::Volatile {
            self.note_polling();
            access = follow(access);
        }
        self.reach(run, self.footprint(access), false);
        follow(access)
    }

    #[inline(always)]
    fn accessed_at(&self, access: Access, value: Option<u64>, point: Option<ProgramPoint>) {
        // The protocols tell the trace of their own words, since only they know the cause of each write. A lock that is
        // taken and released again does not end a spin.
        let is_variable = !matches!(access.place, Place::Header(_) | Place::MonitorWord(_));
        let Some(run) = self.controlled_run().filter(|_| is_variable) else { return };
        if access.is_write() {
            run.spin.end();
        }
        self.meet_pending_copies(run, access);
        if let Some(value) = value.filter(|_| point.is_some()) {
            self.record_access(access, value);
        }
        self.watch_for_lost_update(&run.history.recent_reads, access, point);
    }

    /// What the search knows the access by. It takes a monitor's words to be always contended.
    #[inline(always)]
    fn footprint(&self, access: Access) -> Option<Footprint> {
        // No field is at these two offsets. All the elements of an array count as one variable.
        const HEADER: u64 = 0;
        const ELEMENTS: u64 = 1;
        let of_instance = |object: Oop, offset: u64| (self.memory().klass_id(object), offset, object.field(offset));
        let (klass, offset, location) = match access.place {
            Place::Field { object, holder, offset, .. } => (holder, offset, object.field(offset)),
            Place::Static { holder, address, .. } => (holder, address.0, address),
            Place::Elements { array, .. } => of_instance(array, ELEMENTS),
            // It is in no object, so all of it is one variable, which borrows a class.
            Place::Native { .. } => (self.universe.well_known.class, ELEMENTS, map::NATIVE_MEMORY.start),
            Place::Header(object) => of_instance(object, HEADER),
            Place::MonitorWord(_) => return None,
        };
        // Nearly every read of a header is followed by a write in the same step.
        let is_write = access.is_write() || offset == HEADER;
        // An array or a plain `Object` may well be the program's.
        let class = self.metaspace().klass(klass);
        let is_of_library =
            class.origin == KlassOrigin::Library && class.shape == Shape::Instance && class.superclass.is_some();
        Some(Footprint {
            variable: Variable { class: klass.0, offset: offset as u32, is_of_library },
            location,
            is_write,
        })
    }
}
