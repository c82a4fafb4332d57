//! The one frame layout that every tier uses.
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
//!
//! Optimized code keeps only the lock records there. Its sites say where the rest is, and which methods are inlined.

pub const RETURN_ADDRESS_OFFSET: i32 = 8;
pub const ARGUMENTS_OFFSET: i32 = 16;
pub const METHOD_OFFSET: i32 = -8;
pub const INDEX_OFFSET: i32 = -4;
pub const LOCK_RECORD_SIZE: i32 = 16;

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

    /// Slots are numbered through the locals, then up the operand stack.
    pub fn slot(self, slot: u32) -> i32 {
        match slot.checked_sub(self.locals.into()) {
            None => self.local(slot as u16),
            Some(operand) => self.stack_top(operand as u16 + 1),
        }
    }

    #[inline]
    pub fn lock_record(self, number: u16) -> i32 {
        self.locals_end() - LOCK_RECORD_SIZE * (i32::from(number) + 1)
    }

    /// Where rsp is with `depth` slots on the operand stack.
    #[inline]
    pub fn stack_top(self, depth: u16) -> i32 {
        self.locals_end() - LOCK_RECORD_SIZE * i32::from(self.lock_records) - 8 * i32::from(depth)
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
