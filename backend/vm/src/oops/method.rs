//! A loaded method. Its entry point and counters are in the VM's memory, at the offsets below.

use std::cell::{Cell, OnceCell};

use hotglass_classfile::verifier::FrameMap;
use hotglass_classfile::{Kind, LazyCode, Marks, MethodAccessFlags};
use hotglass_trace::ids::MethodId;

use super::KlassId;
use super::frame_layout::FrameLayout;
use super::link::Link;
use super::tables::TableSlot;
use super::tiering::{Counters, Tiering};
use crate::memory::{Address, map};

pub const METHOD_SIZE: u64 = 32;
/// Where compiled callers jump: compiled code, or the stub that leads to the interpreter.
pub const ENTRY_OFFSET: i32 = 0;
/// HotSpot has its `ConstMethod*` here, which leads to the id.
pub const ID_OFFSET: i32 = 8;
const COUNTERS_OFFSET: i32 = 16;

#[derive(Debug)]
pub struct Method {
    pub id: MethodId,
    pub holder: KlassId,
    pub name: String,
    pub descriptor: String,
    pub flags: MethodAccessFlags,
    /// As its class file has them, though the VM may have made it native.
    pub declared_flags: MethodAccessFlags,
    pub marks: Marks,
    /// The receiver, if there is one, then the parameters.
    pub arguments: Vec<Kind>,
    pub argument_slots: u16,
    pub result: Option<Kind>,
    /// Empty for a native or abstract method.
    pub code: LazyCode,
    pub tiering: Tiering,
    /// One for each symbol, from when the first is resolved.
    pub(super) links: OnceCell<Vec<Cell<Option<Link>>>>,
    pub(super) body: OnceCell<Body>,
    pub(super) table_slot: OnceCell<TableSlot>,
}

/// What verification learns about a method, before its first call.
#[derive(Debug)]
pub struct Body {
    pub layout: FrameLayout,
    /// The frame before each op; `None` where the op is unreachable.
    pub(super) maps: Vec<Option<FrameMap>>,
}

impl Method {
    #[inline]
    pub fn address(&self) -> Address {
        Self::address_of(self.id)
    }

    #[inline]
    pub fn address_of(id: MethodId) -> Address {
        map::METHODS.start + u64::from(id.0) * METHOD_SIZE
    }

    #[inline]
    pub fn id_at(address: Address) -> MethodId {
        MethodId(((address - map::METHODS.start) / METHOD_SIZE) as u32)
    }

    #[inline]
    pub fn counters(&self) -> Counters {
        Counters(self.address().offset(COUNTERS_OFFSET))
    }

    #[inline]
    pub(super) fn link_of(&self, symbol: u32) -> &Cell<Option<Link>> {
        &self.links.get_or_init(|| vec![Cell::new(None); self.code.symbols.len()])[symbol as usize]
    }

    /// Only for a method that has been verified, as every method with a frame has.
    #[inline]
    pub fn body(&self) -> &Body {
        self.body.get().expect("a method is verified before it runs")
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.flags.contains(MethodAccessFlags::STATIC)
    }

    #[inline]
    pub fn is_native(&self) -> bool {
        self.flags.contains(MethodAccessFlags::NATIVE)
    }

    #[inline]
    pub fn is_synchronized(&self) -> bool {
        self.flags.contains(MethodAccessFlags::SYNCHRONIZED)
    }

    pub fn is_abstract(&self) -> bool {
        self.flags.contains(MethodAccessFlags::ABSTRACT)
    }

    pub fn is_private(&self) -> bool {
        self.flags.contains(MethodAccessFlags::PRIVATE)
    }

    /// Whether a subclass can override it.
    pub fn is_virtual(&self) -> bool {
        !self.flags.intersects(MethodAccessFlags::STATIC | MethodAccessFlags::PRIVATE | MethodAccessFlags::FINAL)
    }
}

impl Body {
    #[inline]
    pub fn map(&self, index: u32) -> &FrameMap {
        self.maps[index as usize].as_ref().expect("the op is reachable")
    }

    pub fn is_reachable(&self, index: u32) -> bool {
        self.maps[index as usize].is_some()
    }
}
