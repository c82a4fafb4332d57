//! What a method keeps for the compilers: its counters, its code, and how its earlier code fared.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use borsh::{BorshDeserialize, BorshSerialize};
use hotglass_trace::event::TrapReason;
use hotglass_trace::ids::CodeId;
use rustc_hash::FxHashMap;

use crate::memory::{Address, Memory};

/// HotSpot's compilation levels.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, strum::FromRepr, BorshSerialize, BorshDeserialize,
)]
#[repr(u8)]
pub enum Level {
    #[default]
    Interpreted,
    /// The baseline compiler's, with no counters.
    Simple,
    /// The baseline compiler's, counting calls and back edges.
    Counting,
    /// The baseline compiler's, filling the profile.
    Profiling,
    Optimized,
}

/// The compilers' part of a method.
#[derive(Clone, Debug, Default)]
pub struct Tiering {
    /// The code that calls enter.
    pub code: Cell<Option<CodeId>>,
    /// For each loop header, the code in use for on-stack replacement.
    pub osr_code: RefCell<BTreeMap<u32, CodeId>>,
    pub profile: Cell<Option<Address>>,
    /// How often optimized code has trapped, by op and reason.
    pub traps: RefCell<FxHashMap<(u32, TrapReason), u32>>,
    pub decompile_count: Cell<u32>,
    pub highest_level: Cell<Level>,
    /// A level at which it failed to compile. It is not tried at that or any higher one again.
    pub barred_from: Cell<Option<Level>>,
    pub is_queued: Cell<bool>,
}

/// The address of a count of calls, which a count of back edges follows.
#[derive(Clone, Copy)]
pub struct Counters(pub Address);

impl Tiering {
    pub fn trap_count(&self, index: u32, reason: TrapReason) -> u32 {
        self.traps.borrow().get(&(index, reason)).copied().unwrap_or(0)
    }
}

impl Counters {
    pub fn invocations(self) -> Address {
        self.0
    }

    pub fn back_edges(self) -> Address {
        self.0 + 8
    }

    pub fn restart(self, memory: &Memory) {
        memory.fill(self.0..self.0 + 16, 0);
    }
}
