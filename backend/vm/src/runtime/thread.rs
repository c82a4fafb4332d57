//! Threads: what the VM keeps about each, and the handle through which running code acts.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;

use corosensei::Yielder;
use elsa::FrozenVec;
use hotglass_trace::event::{EventKind, Register, ThreadState};
use hotglass_trace::ids::ThreadId;
use hotglass_trace::mark_word::owner;
use hotglass_trace::settings::Settings;

use super::{Ending, Vm};
use crate::locks::{HashSequence, HeldLocks};
use crate::memory::{Address, Memory, map};
use crate::oops::{Metaspace, Oop};
use crate::recorder::ThreadRecording;
use crate::scheduler::{Access, Scheduling, Suspension};

/// The offsets in a thread's record in the VM's memory, to which r15 points.
pub mod offsets {
    /// The sixteen general registers, saved whenever generated code enters the runtime.
    pub const REGISTERS: i32 = 0;
    pub const PC: i32 = 0x80;
    pub const FLAGS: i32 = 0x88;
    /// The native stack pointer while generated code runs.
    pub const HOST_SP: i32 = 0x90;
    /// Which runtime entry generated code called.
    pub const ENTRY: i32 = 0x98;
    pub const STACK_LIMIT: i32 = 0xa0;
    /// The next thread in whichever monitor queue this one is in.
    pub const NEXT_WAITER: i32 = 0xa8;
    pub const ID: i32 = 0xb0;
    /// What stands for the thread in a monitor.
    pub const OWNER_ID: i32 = 0xb8;
    /// The offset of the lock stack's first free entry. A null lies below the stack, for generated code to compare with.
    pub const LOCK_STACK_TOP: i32 = 0xc0;
    pub const LOCK_STACK: i32 = 0xd0;
    /// The monitor that an inline unlock has released, though it has a thread to wake.
    pub const UNLOCKED_MONITOR: i32 = 0x110;
    /// For `-XX:+FastLockMarker`.
    pub const MARKER: i32 = 0x118;
    pub const MONITOR_CACHE: i32 = 0x120;
    /// What generated code could not access, after a SIGSEGV.
    pub const FAULT_ADDRESS: i32 = 0x1b0;
    pub const END: i32 = 0x1b8;
}

/// HotSpot's alignment of threads, which leaves a header room for other bits beside a thread's address.
const RECORD_SIZE: u64 = 2048;
const STACK_SIZE: u64 = 1 << 20;
/// Kept free at the end of a stack, for making the `StackOverflowError`.
pub const STACK_RESERVE: u64 = 64 << 10;
pub const MAX_LIVE_THREADS: u64 = (map::STACKS.end.0 - map::STACKS.start.0) / STACK_SIZE;

/// A running thread's view of the VM. Only its own coroutine has one, and only it can make the thread wait.
#[derive(Clone, Copy)]
pub struct Thread<'a> {
    pub vm: &'a Vm,
    pub control: &'a ThreadControl,
    pub yielder: &'a Yielder<(), Suspension>,
}

/// What any part of the VM can know about a thread.
pub struct ThreadControl {
    pub id: ThreadId,
    pub address: Address,
    pub stack: Range<Address>,
    pub kind: ThreadKind,
    pub name: RefCell<String>,
    pub state: Cell<ThreadState>,
    /// Its `java.lang.Thread`, until it ends.
    pub object: Cell<Option<Oop>>,
    pub pending_exception: Cell<Option<Oop>>,
    /// Describes the exception that is ending it, until it is known whether a handler deals with that.
    pub(super) uncaught: Cell<Option<String>>,
    pub handles: RefCell<Vec<Oop>>,
    /// For each call from the runtime into Java, where the frame beneath it will continue.
    pub upcalls: RefCell<Vec<Address>>,
    pub hashes: HashSequence,
    pub held: HeldLocks,
    pub scheduling: Scheduling,
    pub recording: ThreadRecording,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ThreadKind {
    User,
    Daemon,
    /// The VM's own.
    System,
}

#[derive(Default)]
pub struct Threads {
    all: FrozenVec<Box<ThreadControl>>,
    live: RefCell<Vec<ThreadId>>,
    /// Reused only when no fresh slot is left, so that in most traces an address means one thread.
    freed_slots: RefCell<VecDeque<u64>>,
}

/// A thread's saved registers. The interpreter keeps rbp, rsp, the pc and the tick budget here too.
#[derive(Clone, Copy)]
pub struct Registers<'a> {
    memory: &'a Memory,
    thread: Address,
}

/// A root that keeps an object alive, and follows it when it moves, until dropped. Handles are dropped in reverse.
pub struct Handle<'a> {
    handles: &'a RefCell<Vec<Oop>>,
    index: usize,
}

impl Threads {
    #[inline]
    pub fn get(&self, id: ThreadId) -> &ThreadControl {
        &self.all[id.0 as usize]
    }

    /// In the order they started.
    pub fn live(&self) -> Vec<&ThreadControl> {
        self.live.borrow().iter().map(|&id| self.get(id)).collect()
    }

    pub fn find_live(&self, mut test: impl FnMut(ThreadId) -> bool) -> Option<&ThreadControl> {
        self.live.borrow().iter().find(|&&id| test(id)).map(|&id| self.get(id))
    }

    pub fn is_live(&self, id: ThreadId) -> bool {
        self.live.borrow().contains(&id)
    }

    /// How many have been created, the ended ones too.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn live_count(&self) -> usize {
        self.live.borrow().len()
    }

    /// The thread whose record or stack `address` is in.
    pub fn at(&self, memory: &Memory, address: Address) -> Option<&ThreadControl> {
        let slot = if map::STACKS.contains(&address) {
            (address - map::STACKS.start) / STACK_SIZE
        } else {
            address.0.checked_sub(map::THREADS.0)? / RECORD_SIZE
        };
        let record = (slot < MAX_LIVE_THREADS).then(|| map::THREADS + slot * RECORD_SIZE)?;
        Some(self.get(ThreadId(memory.read(record.offset(offsets::ID)))))
    }

    /// `None` if there are too many threads.
    pub fn create(
        &self,
        memory: &Memory,
        name: String,
        kind: ThreadKind,
        settings: &Settings,
    ) -> Option<&ThreadControl> {
        let id = ThreadId(self.all.len() as u32);
        let slot =
            if u64::from(id.0) < MAX_LIVE_THREADS { id.0.into() } else { self.freed_slots.borrow_mut().pop_front()? };
        let stack_low = map::STACKS.start + slot * STACK_SIZE;
        let thread = self.all.push_get(Box::new(ThreadControl {
            id,
            address: map::THREADS + slot * RECORD_SIZE,
            stack: stack_low..stack_low + STACK_SIZE,
            kind,
            name: RefCell::new(name),
            state: Cell::new(ThreadState::Runnable),
            object: Cell::default(),
            pending_exception: Cell::default(),
            uncaught: Cell::default(),
            handles: RefCell::default(),
            upcalls: RefCell::default(),
            hashes: HashSequence::new(settings.seed, id),
            held: HeldLocks::default(),
            scheduling: Scheduling::default(),
            recording: ThreadRecording::default(),
        }));
        memory.fill(thread.address..thread.address.offset(offsets::END), 0);
        memory.write(thread.frameless_lock_record().object_slot(), 0u64);
        let is_lightweight = settings.profile.mark_layout().is_lightweight();
        let as_owner = if is_lightweight { owner::id_of(id).0 } else { thread.address.0 };
        memory.write(thread.address.offset(offsets::OWNER_ID), as_owner);
        memory.write(thread.address.offset(offsets::LOCK_STACK_TOP), offsets::LOCK_STACK as u32);
        memory.write(thread.address.offset(offsets::ID), id.0);
        memory.write(thread.address.offset(offsets::STACK_LIMIT), (stack_low + STACK_RESERVE).0);
        thread.registers(memory).set(Register::R15, thread.address.0);
        self.live.borrow_mut().push(id);
        Some(thread)
    }

    pub fn retire(&self, thread: &ThreadControl) {
        thread.object.set(None);
        self.live.borrow_mut().retain(|&id| id != thread.id);
        self.freed_slots.borrow_mut().push_back((thread.address - map::THREADS) / RECORD_SIZE);
    }
}

impl ThreadControl {
    #[inline(always)]
    pub fn registers<'a>(&self, memory: &'a Memory) -> Registers<'a> {
        Registers { memory, thread: self.address }
    }
}

impl Vm {
    /// The thread that a `java.lang.Thread` stands for, once it has been started.
    pub fn thread_of(&self, object: Oop) -> Option<&ThreadControl> {
        let number: u32 = self.memory.read(object.field(self.well_known.thread_vm_thread));
        Some(self.threads.get(ThreadId(number.checked_sub(1)?)))
    }
}

impl<'a> Thread<'a> {
    #[inline(always)]
    pub fn memory(self) -> &'a Memory {
        &self.vm.memory
    }

    #[inline(always)]
    pub fn metaspace(self) -> &'a Metaspace {
        &self.vm.metaspace
    }

    #[inline(always)]
    pub fn registers(self) -> Registers<'a> {
        self.control.registers(self.memory())
    }

    pub fn handle(self, object: Oop) -> Handle<'a> {
        let handles = &self.control.handles;
        handles.borrow_mut().push(object);
        Handle { handles, index: handles.borrow().len() - 1 }
    }

    pub fn bind(self, thread: &ThreadControl, object: Oop) {
        thread.object.set(Some(object));
        self.memory().write(object.field(self.vm.well_known.thread_vm_thread), thread.id.0 + 1);
    }

    /// `on` is the lock that `subject` is now blocked or waiting on.
    pub fn set_state(self, subject: &ThreadControl, state: ThreadState, on: Option<Oop>) {
        if subject.state.replace(state) != state {
            self.record(|| EventKind::ThreadStateChanged {
                subject: subject.id,
                state,
                object: on.and_then(|on| self.vm.object_id(on)),
            });
        }
    }

    /// Tests and clears the interrupt flag.
    pub fn take_interrupt(self) -> bool {
        let interrupted = self.is_interrupted();
        if let Some(object) = self.control.object.get().filter(|_| interrupted) {
            self.note_thread_field(object, self.vm.well_known.thread_interrupted, true);
            self.memory().write(object.field(self.vm.well_known.thread_interrupted), 0u8);
        }
        interrupted
    }

    pub fn is_interrupted(self) -> bool {
        let well_known = &self.vm.well_known;
        self.control.object.get().is_some_and(|object| {
            self.note_thread_field(object, well_known.thread_interrupted, false);
            self.memory().read::<u8>(object.field(well_known.thread_interrupted)) != 0
        })
    }

    /// The VM itself accesses a field of a `java.lang.Thread`.
    pub fn note_thread_field(self, object: Oop, offset: u64, is_write: bool) {
        self.note_access(Access::to_field(self.vm.well_known.thread, object, offset, is_write));
    }

    /// Ends the whole run.
    pub fn halt(self, ending: Ending) -> ! {
        self.vm.end(ending);
        loop {
            self.yielder.suspend(Suspension::Flush);
        }
    }
}

impl Registers<'_> {
    #[inline(always)]
    pub fn address_of(self, register: Register) -> Address {
        self.thread.offset(offsets::REGISTERS + 8 * register as i32)
    }

    #[inline(always)]
    pub fn get(self, register: Register) -> u64 {
        self.memory.read(self.address_of(register))
    }

    #[inline(always)]
    pub fn set(self, register: Register, value: u64) {
        self.memory.write(self.address_of(register), value);
    }

    #[inline(always)]
    pub fn fp(self) -> Address {
        Address(self.get(Register::Rbp))
    }

    #[inline(always)]
    pub fn sp(self) -> Address {
        Address(self.get(Register::Rsp))
    }

    #[inline(always)]
    pub fn pc(self) -> Address {
        self.memory.address_at(self.thread.offset(offsets::PC))
    }

    pub fn flags(self) -> u64 {
        self.memory.read(self.thread.offset(offsets::FLAGS))
    }

    /// Says which frame is on top, and where it continues.
    #[inline(always)]
    pub fn set_frame(self, fp: Address, sp: Address, pc: Address) {
        self.set(Register::Rbp, fp.0);
        self.set(Register::Rsp, sp.0);
        self.memory.write(self.thread.offset(offsets::PC), pc.0);
    }
}

impl Handle<'_> {
    pub fn get(&self) -> Oop {
        self.handles.borrow()[self.index]
    }
}

impl Drop for Handle<'_> {
    fn drop(&mut self) {
        self.handles.borrow_mut().truncate(self.index);
    }
}
