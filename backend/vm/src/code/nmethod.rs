//! One compiled version of a method.

use std::cell::Cell;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use hotglass_trace::event::CodeState;
use hotglass_trace::ids::{CodeId, MethodId, ThreadId};
use hotglass_trace::record::{Annotation, CompileLog, Role};

use super::inline_cache::InlineCache;
use super::site::Site;
use crate::memory::Address;
use crate::oops::Level;

/// Enough to show what is going on, however often a loop throws.
const MAX_RECORDED_TRANSITIONS: u32 = 16;

/// It comes before the code, and begins with the `Method*`.
pub const HEADER_SIZE: u64 = 32;

/// What a compiler is asked for.
#[derive(Clone, Copy)]
pub struct Task {
    pub method: MethodId,
    pub level: Level,
    /// The loop header, if the code is for on-stack replacement only.
    pub osr_index: Option<u32>,
}

#[derive(Clone)]
pub struct NMethod {
    pub id: CodeId,
    pub method: MethodId,
    pub level: Level,
    /// The loop header, if the code is for on-stack replacement only.
    pub osr_index: Option<u32>,
    pub start: Address,
    /// Shared with the copies that a checkpoint makes.
    pub code: Rc<CompiledCode>,
    pub state: Cell<CodeState>,
    /// An assumption has failed, and the code has been patched so that no frame goes on in it.
    pub is_invalid: Cell<bool>,
    /// The last of the sweeper's traversals that found it on a stack, or in which it was retired.
    pub stamp: Cell<u32>,
    /// While above zero, the sweeper leaves it alone (HotSpot's nmethodLocker).
    pub lock_count: Cell<u32>,
    pub death: Cell<Option<Death>>,
    /// Its number in the AOT cache, if it came from there.
    pub aot_entry: Cell<Option<u32>>,
    pub osr_entries: Tally,
    pub deoptimizations: Tally,
}

/// Who cleared an nmethod's `Method*`, and how things stood.
#[derive(Clone, Copy)]
pub struct Death {
    pub thread: ThreadId,
    pub state: CodeState,
    pub lock_count: u32,
}

/// Counts something that can happen without end, of which a trace gets only the first few.
#[derive(Clone, Default)]
pub struct Tally(Cell<u32>);

/// A compiler's output. Offsets count from the first byte.
#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct CompiledCode {
    pub bytes: Vec<u8>,
    /// The lowest byte of its frame, from rbp.
    pub frame_bottom: i32,
    /// In optimized code, how many nodes it was made from.
    pub nodes: u64,
    /// In baseline code, where each reachable op starts.
    pub op_offsets: Vec<u32>,
    /// In optimized code; ascending.
    pub sites: Vec<Site>,
    /// Ascending (offset, index of the op that the code from there on belongs to). `None` is the prologue.
    pub origins: Vec<(u32, Option<u32>)>,
    /// Where the address of an object is part of an instruction.
    pub objects: Vec<u32>,
    /// Where a 32-bit operand is an address in a class, a method or a static variable.
    pub relocations: Vec<u32>,
    /// How many follow the instructions.
    pub inline_caches: u32,
    pub dependencies: Vec<Dependency>,
    pub inlined: Vec<MethodId>,
    pub roles: Vec<(u32, Role)>,
    pub annotations: Vec<(u32, Annotation)>,
    /// Empty unless the code is optimized, and made for a trace.
    pub log: CompileLog,
    /// In address order.
    pub probes: Vec<ProbeSite>,
    pub symbols: Vec<(u64, String)>,
}

/// The assumption that every virtual call to `resolved` runs `target`.
#[derive(Clone, Copy, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Dependency {
    pub resolved: MethodId,
    pub target: MethodId,
}

/// A call to the probe, which comes before each instruction of a lock sequence and after the last.
#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
pub struct ProbeSite {
    /// Of the instruction after the call.
    pub offset: u32,
    /// That instruction's role; `None` at the end of the sequence.
    pub role: Option<Role>,
}

impl NMethod {
    /// Whether a frame may be running it.
    pub fn is_alive(&self) -> bool {
        matches!(self.state.get(), CodeState::InUse | CodeState::NotEntrant)
    }

    pub fn is_in_use(&self) -> bool {
        self.state.get() == CodeState::InUse
    }

    /// The words in its instructions that refer to objects. Code that will never run again has none.
    pub fn object_slots(&self) -> impl Iterator<Item = Address> {
        let offsets = self.code.objects.iter().filter(|_| self.is_alive() && !self.is_invalid.get());
        offsets.map(|&offset| self.start + offset.into())
    }

    pub fn method_slot(&self) -> Address {
        self.start - HEADER_SIZE
    }

    pub fn end(&self) -> Address {
        self.start + self.code.size()
    }

    /// Where a frame that is at the op `index` goes on: any op of baseline code, or the loop of optimized OSR code.
    pub fn address_of(&self, index: u32) -> Address {
        self.start + self.code.op_offsets.get(index as usize).map_or(0, |&offset| offset.into())
    }

    /// The op that made the call returning to `pc`. A prologue counts as the first op, whose frame it has.
    pub fn index_before(&self, pc: Address) -> u32 {
        let origins = &self.code.origins;
        origins[origins.partition_point(|&(offset, _)| self.start + u64::from(offset) < pc) - 1].1.unwrap_or(0)
    }

    /// The site of the call that returns to `pc`; `None` in baseline code.
    pub fn site_at(&self, pc: Address) -> Option<&Site> {
        self.code.sites.get(self.code.sites.partition_point(|site| self.start + u64::from(site.offset) < pc))
    }

    /// The number of the probe call that returns to `pc`.
    pub fn probe_at(&self, pc: Address) -> usize {
        self.code.probes.partition_point(|site| self.start + u64::from(site.offset) < pc)
    }
}

impl CompiledCode {
    /// What it takes in the code cache.
    pub fn size(&self) -> u64 {
        (Self::inline_caches_offset(self.bytes.len()) + u64::from(self.inline_caches) * InlineCache::SIZE)
            .next_multiple_of(32)
    }

    /// After so many bytes of instructions, and room for a patch at their very end.
    pub fn inline_caches_offset(instructions: usize) -> u64 {
        (instructions as u64 + 8).next_multiple_of(InlineCache::SIZE)
    }
}

impl Tally {
    /// Counts one more, and says whether to record it.
    pub fn admits_another(&self) -> bool {
        self.0.replace(self.0.get().saturating_add(1)) < MAX_RECORDED_TRANSITIONS
    }
}
