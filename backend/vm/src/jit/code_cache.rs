//! Where compiled methods are kept.

use std::cell::Cell;

use elsa::FrozenVec;
use hotglass_shared::ids::{CodeId, MethodId};
use hotglass_shared::trace::Role;

use super::stubs::{self, STUBS_END};
use crate::memory::{Address, Memory, map};
use crate::oops::Method;
use crate::oops::method::ENTRY_OFFSET;

const CODE_ALIGNMENT: u64 = 32;

pub struct CodeCache {
    /// In address order.
    nmethods: FrozenVec<Box<NMethod>>,
    top: Cell<Address>,
}

/// One compiled version of a method.
pub struct NMethod {
    pub id: CodeId,
    pub method: MethodId,
    pub start: Address,
    pub code: CompiledCode,
}

/// A compiler's output. Offsets count from the first byte.
#[derive(Default)]
pub struct CompiledCode {
    pub bytes: Vec<u8>,
    /// Where each reachable op starts.
    pub op_offsets: Vec<u32>,
    /// Ascending (offset, index of the op that the code from there on belongs to). `None` is the prologue.
    pub origins: Vec<(u32, Option<u32>)>,
    pub roles: Vec<(u32, Role)>,
    /// In address order.
    pub probes: Vec<ProbeSite>,
    pub symbols: Vec<(Address, String)>,
}

/// A call to the probe, which comes before each instruction of a lock sequence and after the last.
#[derive(Clone, Copy)]
pub struct ProbeSite {
    /// Of the instruction after the call.
    pub offset: u32,
    /// That instruction's role; `None` at the end of the sequence.
    pub role: Option<Role>,
}

impl CodeCache {
    pub fn new(memory: &Memory) -> Self {
        stubs::install(memory);
        Self { nmethods: FrozenVec::new(), top: Cell::new(STUBS_END) }
    }

    /// Makes `code` the method's entry point. `None` if the cache is full.
    pub fn install(&self, memory: &Memory, method: &Method, code: CompiledCode) -> Option<&NMethod> {
        let start = self.top.get();
        let end = start + (code.bytes.len() as u64 + 1).next_multiple_of(CODE_ALIGNMENT);
        if end > map::CODE.end {
            return None;
        }
        self.top.set(end);
        memory.write_bytes(start, &code.bytes);
        memory.write(method.address().offset(ENTRY_OFFSET), start.0);
        let id = CodeId(self.nmethods.len() as u32 + 1);
        Some(self.nmethods.push_get(Box::new(NMethod { id, method: method.id, start, code })))
    }

    pub fn get(&self, id: CodeId) -> &NMethod {
        &self.nmethods[id.0 as usize - 1]
    }

    #[inline]
    pub fn containing(&self, pc: Address) -> Option<&NMethod> {
        self.nmethods.get(self.nmethods.partition_point(|nmethod| nmethod.start <= pc).checked_sub(1)?)
    }
}

impl NMethod {
    pub fn address_of(&self, index: u32) -> Address {
        self.start + u64::from(self.code.op_offsets[index as usize])
    }

    /// The op that made the call returning to `pc`. A prologue counts as the first op, whose frame it has.
    pub fn index_before(&self, pc: Address) -> u32 {
        let origins = &self.code.origins;
        origins[origins.partition_point(|&(offset, _)| self.start + u64::from(offset) < pc) - 1].1.unwrap_or(0)
    }

    /// The number of the probe call that returns to `pc`.
    pub fn probe_at(&self, pc: Address) -> usize {
        self.code.probes.partition_point(|site| self.start + u64::from(site.offset) < pc)
    }
}
