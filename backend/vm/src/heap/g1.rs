//! The G1 collector. See `docs/heap.md`.
//!
//! - `regions` are the memory, and `allocation` hands it out.
//! - `barriers` fill the two `queues`. `refinement` turns the one of cards into remembered sets.
//! - `policy` says which pause comes next, and `pause` runs it: an `evacuation`, a step of `marking`, or a `full` one.
//! - `marker` is the thread that takes a marking cycle through its phases.
//! - `verify` checks the result.
//!
//! Between pauses, every reference from a live old object into another region that has a remembered set is in that set,
//! or on a card in the queue. A candidate's set is complete only from Cleanup on.

mod allocation;
mod barriers;
mod evacuation;
mod full;
mod marker;
mod marking;
mod pause;
mod policy;
mod queues;
mod recording;
mod refinement;
mod regions;
mod remark;
mod remembered_set;
mod verify;

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Deref;

use hotglass_trace::event::CardCause;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::regions::{RegionId, RegionState};

use self::allocation::Eden;
use self::marking::Cycle;
use self::policy::Policy;
use self::queues::Queue;
use self::regions::{Geometry, Regions};
use super::cards::{self, Card};
use super::references::PendingReferences;
use super::work::{CommonState, HeapWork, heap_of};
use super::{BarrierCall, CollectedHeap, HeapImage, HeapRuntime, MemoryUsage};
use crate::flags::Flags;
use crate::memory::{Address, Memory, map};
use crate::oops::{Klass, Oop};
use crate::scheduler::{Current, Gang, Rest};
use crate::universe::Universe;

#[derive(Clone)]
pub struct G1Heap {
    common: CommonState,
    memory: Memory,
    geometry: Geometry,
    regions: RefCell<Regions>,
    eden: Eden,
    /// The old region that the last pause left partly filled.
    old_destination: Cell<Option<RegionId>>,
    satb_queue: Queue,
    card_queue: Queue,
    policy: RefCell<Policy>,
    cycle: RefCell<Option<Cycle>>,
    /// Each of the threads is started when it is first needed.
    workers: OnceCell<Gang>,
    marker: OnceCell<ThreadId>,
    second_marker: OnceCell<ThreadId>,
    refiner: OnceCell<ThreadId>,
    pauses: Cell<u32>,
    /// For the next pause or marking cycle.
    next_number: Cell<u32>,
    /// The regions as the trace last had them, and how much has been allocated since.
    recorded: RefCell<Vec<RegionState>>,
    unrecorded_bytes: Cell<u64>,
}

/// The running thread, as it works on the heap: to allocate, in a barrier, or as one of the collector's.
#[derive(Clone, Copy)]
struct G1<'a> {
    work: HeapWork<'a>,
    heap: &'a G1Heap,
}

impl<'a> Deref for G1<'a> {
    type Target = HeapWork<'a>;

    #[inline(always)]
    fn deref(&self) -> &HeapWork<'a> {
        &self.work
    }
}

impl<'a> G1<'a> {
    #[inline(always)]
    fn new(thread: &'a Current<'a>, heap: &'a G1Heap) -> Self {
        Self { work: HeapWork::new(thread, &heap.common), heap }
    }

    /// The thread in `known`, which is started if need be, and does `step` each time that it is woken.
    fn service(self, known: &OnceCell<ThreadId>, name: &str, step: fn(G1) -> Rest) -> ThreadId {
        *known.get_or_init(|| {
            let (service, runtime) = (self.thread.create_system_thread(name), self.runtime());
            self.thread.start_service(service, move |thread| step(G1::new(thread, heap_of(runtime, thread))));
            service.id
        })
    }

    fn take_number(self) -> u32 {
        self.heap.next_number.replace(self.heap.next_number.get() + 1)
    }
}

impl G1Heap {
    pub fn new(runtime: &'static dyn HeapRuntime, universe: &Universe) -> Self {
        let (memory, flags) = (&universe.memory, &universe.flags);
        let geometry = Geometry::new(flags);
        memory.write(map::REGION_MASK, !(geometry.size() - 1));
        Self {
            common: CommonState::new(runtime),
            memory: memory.clone(),
            geometry,
            regions: RefCell::new(Regions::new(geometry)),
            eden: Eden::new(memory),
            old_destination: Cell::new(None),
            satb_queue: Queue::new(memory, map::SATB_INDEX, map::SATB_BUFFER, flags.g1_satb_buffer_size),
            card_queue: Queue::new(memory, map::CARD_QUEUE_INDEX, map::CARD_QUEUE_BUFFER, flags.g1_update_buffer_size),
            policy: RefCell::new(Policy::new(flags, geometry)),
            cycle: RefCell::default(),
            workers: OnceCell::new(),
            marker: OnceCell::new(),
            second_marker: OnceCell::new(),
            refiner: OnceCell::new(),
            pauses: Cell::new(0),
            next_number: Cell::new(0),
            recorded: RefCell::default(),
            unrecorded_bytes: Cell::new(0),
        }
    }

    fn used(&self) -> u64 {
        self.publish_eden_top();
        self.regions.borrow().used_by(|_| true)
    }

    /// Where the regions end that have ever been used.
    fn end(&self) -> Address {
        self.regions.borrow().end()
    }
}

impl CollectedHeap for G1Heap {
    fn announce(&self, thread: &Current) {
        G1::new(thread, self).record_layout();
    }

    fn allocate_slowly(&self, thread: &Current, klass: &Klass, size: u64) -> Option<Oop> {
        G1::new(thread, self).allocate_slowly(klass, size)
    }

    fn store_reference(&self, thread: &Current, slot: Address, reference: u64) {
        let g1 = G1::new(thread, self);
        g1.pre_barrier(slot);
        self.memory.write(slot, reference);
        g1.post_barrier(slot, CardCause::Store);
    }

    fn copy_references(&self, thread: &Current, from: Address, to: Address, bytes: u64) {
        let g1 = G1::new(thread, self);
        if g1.is_marking() {
            (0..bytes).step_by(8).for_each(|offset| g1.pre_barrier(to + offset));
        }
        self.fill_clone(thread, from, to, bytes);
    }

    fn fill_clone(&self, thread: &Current, from: Address, to: Address, bytes: u64) {
        self.memory.copy(from, to, bytes);
        G1::new(thread, self).dirty_cards(to..to + bytes);
    }

    fn keep_alive(&self, thread: &Current, reference: u64) {
        if reference != 0 && G1::new(thread, self).is_marking() {
            self.satb_queue.push(reference);
        }
    }

    fn serve_barrier(&self, thread: &Current, call: BarrierCall, operand: u64) {
        let g1 = G1::new(thread, self);
        match call {
            BarrierCall::BeforeStore => g1.record_overwriting(Address(operand)),
            BarrierCall::AfterStore => g1.record_compiled_post_barrier(Address(operand)),
            BarrierCall::SatbQueueFull => self.satb_queue.push(operand),
            BarrierCall::CardQueueFull => self.card_queue.push(operand),
        }
    }

    fn collect_explicitly(&self, thread: &Current) {
        G1::new(thread, self).collect_explicitly();
    }

    fn pending_references(&self) -> &PendingReferences {
        &self.common.pending
    }

    fn memory_usage(&self, flags: &Flags) -> MemoryUsage {
        let max = self.geometry.capacity();
        let least = flags.initial_heap_size.max(self.policy.borrow().young_bytes());
        MemoryUsage { max, total: (self.end() - map::HEAP.start).max(least).min(max), used: self.used() }
    }

    fn collections(&self) -> u32 {
        self.pauses.get()
    }

    fn has_concurrent_work(&self) -> bool {
        self.cycle.borrow().is_some()
    }

    fn save(&self) -> HeapImage {
        self.publish_eden_top();
        let end = self.regions.borrow().highest_top();
        let cards = u64::from(Card::of(self.end()).0);
        let memory = vec![
            map::EDEN_TOP..map::CARD_QUEUE_INDEX + 8,
            self.card_queue.entries_in_buffer(),
            map::HEAP.start..end,
            map::CARD_TABLE..cards::entry_for(self.end()),
            map::BLOCK_OFFSETS..map::BLOCK_OFFSETS + 4 * cards,
        ];
        HeapImage { memory, state: Box::new(self.clone()) }
    }

    fn restore(&mut self, image: &HeapImage) {
        let saved: &Self = image.state.downcast_ref().expect("a VM keeps its kind of heap");
        let touched = self.regions.get_mut().touched;
        self.clear_eden_for(saved);
        self.clone_from(saved);
        self.regions.get_mut().touched = touched;
        self.eden.is_fresh.set(false);
    }
}
