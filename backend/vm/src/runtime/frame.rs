//! The one frame layout that every tier uses, and the walk over a thread's frames.
//!
//! ```text
//! higher   arguments, the first one highest     (the top of the caller's operand stack)
//!          return address
//! rbp ->   caller's rbp
//!          method and op index                  (written by the interpreter only)
//!          other locals
//!          lock records, two words each
//! lower    operand stack, with rsp at its top
//! ```

use super::{ThreadControl, Vm};
use crate::jit::{NMethod, RuntimeEntry};
use crate::locks::LockRecord;
use crate::memory::Address;
use crate::oops::{KlassOrigin, Method};
use hotglass_shared::ids::MethodId;

pub const RETURN_ADDRESS_OFFSET: i32 = 8;
pub const ARGUMENTS_OFFSET: i32 = 16;
pub const METHOD_OFFSET: i32 = -8;
pub const INDEX_OFFSET: i32 = -4;

/// How many of each part a method's frame has. All offsets are from rbp.
#[derive(Clone, Copy, Debug)]
pub struct FrameLayout {
    pub arguments: u16,
    /// Arguments included.
    pub locals: u16,
    pub lock_records: u16,
    pub max_stack: u16,
}

impl FrameLayout {
    #[inline(always)]
    pub fn local(self, slot: u16) -> i32 {
        let beyond_arguments = i32::from(slot) - i32::from(self.arguments);
        (if beyond_arguments < 0 { ARGUMENTS_OFFSET } else { METHOD_OFFSET }) - 8 * (beyond_arguments + 1)
    }

    #[inline]
    pub fn lock_record(self, number: u16) -> i32 {
        self.locals_end() - LockRecord::SIZE * (i32::from(number) + 1)
    }

    /// Where rsp is with `depth` slots on the operand stack.
    #[inline]
    pub fn stack_top(self, depth: u16) -> i32 {
        self.locals_end() - LockRecord::SIZE * i32::from(self.lock_records) - 8 * i32::from(depth)
    }

    /// The lowest byte in use, leaving room for the return address of a call.
    #[inline]
    pub fn bottom(self) -> i32 {
        self.stack_top(self.max_stack) - 8
    }

    #[inline]
    fn locals_end(self) -> i32 {
        METHOD_OFFSET - 8 * i32::from(self.locals - self.arguments)
    }
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub method: &'a Method,
    /// The op being executed.
    pub index: u32,
    pub fp: Address,
    /// `None` in the interpreter.
    pub code: Option<&'a NMethod>,
    /// Slots below this are the callee's arguments, whose types are the callee's business.
    callee_boundary: Address,
}

impl Vm {
    /// Innermost first. The thread must be in the runtime, as every thread is while Rust code runs.
    pub fn frames<'a>(&'a self, thread: &'a ThreadControl) -> impl Iterator<Item = Frame<'a>> {
        let registers = thread.registers(&self.memory);
        let (mut fp, mut pc, mut callee_boundary) = (registers.fp(), registers.pc(), Address::NULL);
        let mut upcalls = thread.upcalls.borrow().len();
        std::iter::from_fn(move || {
            if fp == Address::NULL {
                return None;
            }
            while pc == RuntimeEntry::ReturnToRuntime.stub() {
                upcalls -= 1;
                pc = thread.upcalls.borrow()[upcalls];
            }
            let frame = Frame { callee_boundary, ..self.frame_at(fp, pc) };
            callee_boundary = fp.offset(ARGUMENTS_OFFSET) + 8 * u64::from(frame.method.argument_slots);
            pc = self.memory.address_at(fp.offset(RETURN_ADDRESS_OFFSET));
            fp = self.memory.address_at(fp);
            Some(frame)
        })
    }

    /// The frame at `fp`, which will continue at `pc`.
    #[inline]
    pub fn frame_at(&self, fp: Address, pc: Address) -> Frame<'_> {
        let (method, index, code) = if pc == RuntimeEntry::ReturnToInterpreter.stub() {
            (MethodId(self.memory.read(fp.offset(METHOD_OFFSET))), self.memory.read(fp.offset(INDEX_OFFSET)), None)
        } else {
            let code = self.code_cache.containing(pc).expect("a frame's pc is in the interpreter or an nmethod");
            (code.method, code.index_before(pc), Some(code))
        };
        Frame { method: self.metaspace.method(method), index, fp, code, callee_boundary: Address::NULL }
    }

    pub fn origin_of(&self, method: &Method) -> KlassOrigin {
        self.metaspace.klass(method.holder).origin
    }

    /// The frames that stack traces show.
    pub fn visible_frames<'a>(&'a self, thread: &'a ThreadControl) -> impl Iterator<Item = Frame<'a>> {
        self.frames(thread).filter(|frame| self.origin_of(frame.method) != KlassOrigin::Hidden)
    }

    /// Where in the program's own code the thread is, as in a stack trace: `Bank.transfer(Bank.java:12)`.
    pub fn program_location(&self, thread: &ThreadControl) -> Option<String> {
        let frame = self.frames(thread).find(|frame| self.origin_of(frame.method) == KlassOrigin::Program)?;
        let klass = self.metaspace.klass(frame.method.holder);
        let file = klass.source_file.as_deref().unwrap_or("Unknown Source");
        let line = frame.method.code.line(frame.index).map(|line| format!(":{line}")).unwrap_or_default();
        Some(format!("{}.{}({file}{line})", klass.java_name(), frame.method.name))
    }
}

impl Frame<'_> {
    /// Oldest first. A record is in use while it names an object.
    pub fn lock_records(self) -> impl DoubleEndedIterator<Item = LockRecord> {
        let layout = self.method.body().layout;
        (0..layout.lock_records).map(move |number| LockRecord(self.fp.offset(layout.lock_record(number))))
    }

    /// The locals and operands that hold references, each with its slot number.
    pub fn reference_slots(self) -> impl Iterator<Item = (u32, Address)> {
        let body = self.method.body();
        let layout = body.layout;
        let address = move |slot: u32| match slot.checked_sub(layout.locals.into()) {
            None => self.fp.offset(layout.local(slot as u16)),
            Some(operand) => self.fp.offset(layout.stack_top(operand as u16 + 1)),
        };
        let slots = body.map(self.index).references.iter().map(move |&slot| (slot, address(slot)));
        slots.filter(move |&(_, address)| address >= self.callee_boundary)
    }
}
