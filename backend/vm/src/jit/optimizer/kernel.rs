//! One round of a vector loop, as `vectors` writes it and the emitter reads it.

use hotglass_classfile::{BasicType, BinaryOp};
use hotglass_trace::event::Register::{self, R12, R13, Rbx, Rdi, Rdx, Rsi};

use crate::code::{KEPT_XMM_REGISTERS, Location};
use crate::jit::masm::{VECTOR_BYTES, Xmm};

/// Each stream of elements has one of these for its address. The allocator hands them out last.
pub const STREAM_REGISTERS: [Register; 6] = [Rdx, Rbx, Rsi, Rdi, R13, R12];
pub const MAX_STREAMS: usize = STREAM_REGISTERS.len();
pub const MAX_VECTORS: usize = (KEPT_XMM_REGISTERS.end - KEPT_XMM_REGISTERS.start) as usize;

/// Its node takes the number of rounds, then each stream's array and first index, and then the invariants.
pub struct Kernel {
    /// All the arrays have elements of this size.
    pub element: BasicType,
    pub streams: usize,
    pub steps: Vec<Step>,
    /// For each step, the origin of the node that it stands for.
    pub origins: Vec<u32>,
}

/// A step has a register of its own, and names another step's result by that step's number.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Done once, before the loop.
    Broadcast {
        invariant: usize,
    },
    Load {
        stream: usize,
    },
    Store {
        stream: usize,
        from: usize,
    },
    Binary {
        lane: BasicType,
        op: BinaryOp,
        left: usize,
        right: usize,
    },
    Shift {
        lane: BasicType,
        op: BinaryOp,
        left: usize,
        count: u64,
    },
    SquareRoot {
        of: usize,
    },
    /// Starts at zero. After the loop, its lanes together are the node's result.
    Accumulate {
        lane: BasicType,
        op: BinaryOp,
        from: usize,
    },
}

impl Kernel {
    pub fn new(element: BasicType) -> Self {
        Self { element, streams: 0, steps: Vec::new(), origins: Vec::new() }
    }

    pub fn lanes(&self) -> u32 {
        (VECTOR_BYTES / self.element.size()) as u32
    }

    /// Gives its number.
    pub fn add(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    pub fn registers(&self) -> impl Iterator<Item = Location> {
        let general = STREAM_REGISTERS[..self.streams].iter().copied().map(Location::Register);
        general.chain((0..self.steps.len()).map(register_of).map(Location::Xmm))
    }
}

pub fn register_of(step: usize) -> Xmm {
    KEPT_XMM_REGISTERS.end - 1 - step as Xmm
}
