//! The regions: their roles, their tops and their remembered sets. One is described only once it has been used, and the
//! lowest free one is always taken first, so a heap of very many costs no more than what it holds.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut, Range};

use hotglass_trace::regions::{RegionId, RegionRole, RegionState};

use super::G1;
use super::remembered_set::RememberedSet;
use crate::flags::Flags;
use crate::heap::cards::{self, CLEAN, Card};
use crate::heap::header;
use crate::memory::{Address, map};
use crate::oops::Oop;

#[derive(Clone, Copy)]
pub struct Geometry {
    pub shift: u32,
    pub count: u32,
}

#[derive(Clone)]
pub struct Regions {
    geometry: Geometry,
    described: Vec<Region>,
    /// Among the described.
    free: BTreeSet<RegionId>,
    /// The survivors, and then eden.
    pub young: Vec<RegionId>,
    /// The first region of each humongous object.
    pub humongous: BTreeSet<RegionId>,
    /// How many regions any run of this VM has used. The rest are still zero.
    pub touched: u32,
}

#[derive(Clone)]
pub struct Region {
    pub role: RegionRole,
    pub top: Address,
    /// During a marking cycle, the top at its start. Whatever lies above counts as alive. Else the bottom.
    pub tams: Address,
    pub marked: u64,
    pub garbage: Option<u64>,
    /// Remark has found objects dead that are not yet overwritten. Their fields may point anywhere.
    pub has_dead_objects: bool,
    pub remembered: Option<RememberedSet>,
}

impl Geometry {
    pub fn new(flags: &Flags) -> Self {
        Self { shift: flags.region_size().ilog2(), count: flags.region_count() }
    }

    #[inline(always)]
    pub fn size(self) -> u64 {
        1 << self.shift
    }

    pub fn capacity(self) -> u64 {
        u64::from(self.count) << self.shift
    }

    /// `None` for null, and for a permanent object.
    #[inline(always)]
    pub fn region_of(self, address: Address) -> Option<RegionId> {
        address.0.checked_sub(map::HEAP.start.0).map(|offset| RegionId((offset >> self.shift) as u32))
    }

    #[inline(always)]
    pub fn bottom(self, region: RegionId) -> Address {
        map::HEAP.start + (u64::from(region.0) << self.shift)
    }

    #[inline(always)]
    pub fn range(self, region: RegionId) -> Range<Address> {
        self.bottom(region)..self.bottom(region) + self.size()
    }

    pub fn is_humongous(self, size: u64) -> bool {
        size > self.size() / 2
    }

    pub fn regions_for(self, bytes: u64) -> u32 {
        bytes.div_ceil(self.size()) as u32
    }

    /// Those that an object of this size takes, if it begins in `first`.
    pub fn run_of(self, first: RegionId, size: u64) -> impl Iterator<Item = RegionId> {
        (first.0..first.0 + self.regions_for(size)).map(RegionId)
    }

    pub fn percent(self, percent: u64) -> u32 {
        (u64::from(self.count) * percent).div_ceil(100) as u32
    }
}

impl Regions {
    pub fn new(geometry: Geometry) -> Self {
        let (described, free, young, humongous) = Default::default();
        Self { geometry, described, free, young, humongous, touched: 0 }
    }

    /// Those that are described.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = RegionId> + use<> {
        (0..self.described.len() as u32).map(RegionId)
    }

    pub fn end(&self) -> Address {
        self.geometry.bottom(RegionId(self.described.len() as u32))
    }

    pub fn highest_top(&self) -> Address {
        self.described.iter().rfind(|region| region.role != RegionRole::Free).map_or(map::HEAP.start, |it| it.top)
    }

    #[inline]
    pub fn at(&self, address: Address) -> Option<&Region> {
        self.described.get(self.geometry.region_of(address)?.0 as usize)
    }

    pub fn free_count(&self) -> u32 {
        self.geometry.count - (self.described.len() - self.free.len()) as u32
    }

    /// Humongous regions count too.
    pub fn old_count(&self) -> u32 {
        self.geometry.count - self.free_count() - self.young.len() as u32
    }

    pub fn used_range(&self, id: RegionId) -> Range<Address> {
        self.geometry.bottom(id)..self[id].top
    }

    pub fn used(&self, id: RegionId) -> u64 {
        self[id].top - self.geometry.bottom(id)
    }

    pub fn used_by(&self, counts: impl Fn(RegionRole) -> bool) -> u64 {
        self.ids().filter(|&id| counts(self[id].role)).map(|id| self.used(id)).sum()
    }

    /// The first of the lowest `count` free regions in a row.
    pub fn find_free(&self, count: u32) -> Option<RegionId> {
        let mut run = 0..0;
        for id in self.free.iter().map(|id| id.0).chain(self.described.len() as u32..self.geometry.count) {
            run = if id == run.end { run.start..id + 1 } else { id..id + 1 };
            if run.len() as u32 == count {
                return Some(RegionId(run.start));
            }
        }
        None
    }

    /// For a free region, the described ones and the next being such.
    fn assign(&mut self, id: RegionId, role: RegionRole) {
        let bottom = self.geometry.bottom(id);
        let remembered = role.is_young().then(RememberedSet::default);
        let region =
            Region { role, top: bottom, tams: bottom, marked: 0, garbage: None, has_dead_objects: false, remembered };
        match self.described.get_mut(id.0 as usize) {
            Some(described) => *described = region,
            None => self.described.push(region),
        }
        self.free.remove(&id);
        self.touched = self.touched.max(id.0 + 1);
        self.young.extend(role.is_young().then_some(id));
        self.humongous.extend((role == RegionRole::Humongous).then_some(id));
    }

    /// The caller takes a young one off that list.
    pub fn release(&mut self, id: RegionId) {
        self.assign(id, RegionRole::Free);
        self.free.insert(id);
        self.humongous.remove(&id);
    }

    pub fn state(&self, id: RegionId) -> RegionState {
        let region = &self[id];
        RegionState {
            id,
            role: region.role,
            used: self.used(id) as u32,
            tams: (region.tams - self.geometry.bottom(id)) as u32,
            marked: region.marked.min(self.used(id)) as u32,
            garbage: region.garbage.map(|bytes| bytes as u32),
            remembered: region.remembered.as_ref().map(|cards| cards.len() as u32),
        }
    }
}

impl Index<RegionId> for Regions {
    type Output = Region;

    #[inline]
    fn index(&self, id: RegionId) -> &Region {
        &self.described[id.0 as usize]
    }
}

impl IndexMut<RegionId> for Regions {
    #[inline]
    fn index_mut(&mut self, id: RegionId) -> &mut Region {
        &mut self.described[id.0 as usize]
    }
}

impl G1<'_> {
    /// Gives a free region a role, and its cards the value that goes with that.
    pub(super) fn assign_region(self, id: RegionId, role: RegionRole) {
        self.heap.regions.borrow_mut().assign(id, role);
        self.set_cards(id, if role.is_young() { self.universe.rules.young_card } else { CLEAN });
    }

    pub(super) fn take_region(self, role: RegionRole) -> Option<RegionId> {
        let id = self.heap.regions.borrow().find_free(1)?;
        self.assign_region(id, role);
        Some(id)
    }

    /// For an object that is to lie at the bottom of `first`. Only an array of a primitive type can be reclaimed
    /// eagerly, and so needs a remembered set.
    pub(super) fn assign_humongous(self, first: RegionId, size: u64, is_primitive_array: bool) {
        let geometry = self.heap.geometry;
        for id in geometry.run_of(first, size) {
            self.assign_region(id, if id == first { RegionRole::Humongous } else { RegionRole::HumongousContinued });
            self.heap.regions.borrow_mut()[id].top = geometry.range(id).end.min(geometry.bottom(first) + size);
        }
        self.heap.regions.borrow_mut()[first].remembered = is_primitive_array.then(RememberedSet::default);
        self.note_block(geometry.bottom(first)..geometry.bottom(first) + size);
    }

    pub(super) fn release_humongous(self, first: RegionId) {
        let size = self.universe.size_of(self.humongous_object(first));
        self.heap.geometry.run_of(first, size).for_each(|id| self.heap.regions.borrow_mut().release(id));
    }

    pub(super) fn humongous_object(self, first: RegionId) -> Oop {
        Oop::at(self.heap.geometry.bottom(first))
    }

    pub(super) fn set_cards(self, id: RegionId, value: u8) {
        let range = self.heap.geometry.range(id);
        self.memory().fill(cards::entry_for(range.start)..cards::entry_for(range.end), value);
    }

    /// Tells the cards that begin inside a block of an old region where that block begins.
    #[inline]
    pub(super) fn note_block(self, block: Range<Address>) {
        let words = ((block.start - map::HEAP.start) / 8) as u32;
        Card::starting_in(block).for_each(|card| self.memory().write(block_offset(card), words));
    }

    /// Makes a gap between objects such that a walk can pass it.
    pub(super) fn fill_gap(self, gap: Range<Address>) {
        if !gap.is_empty() {
            self.memory().write(gap.start, header::free_chunk(gap.end - gap.start).0);
            self.note_block(gap);
        }
    }

    /// Dead ones too. `range` begins with a block.
    pub(super) fn objects_in(self, range: Range<Address>) -> impl Iterator<Item = Oop> {
        self.objects_from(range.start, range.start, move || range.end)
    }

    /// The part of a card that is in use, if the card is of an old region.
    pub(super) fn old_part_of(self, card: Card) -> Option<Range<Address>> {
        let regions = self.heap.regions.borrow();
        let region = regions.at(card.start()).filter(|region| region.role.is_old() && region.top > card.start())?;
        Some(card.start()..card.range().end.min(region.top))
    }

    /// The objects with a byte in what [`Self::old_part_of`] gave, but for those that are known to be dead.
    pub(super) fn objects_on(self, part: Range<Address>) -> impl Iterator<Item = Oop> {
        let words: u32 = self.memory().read(block_offset(Card::of(part.start)));
        let first = map::HEAP.start + 8 * u64::from(words);
        self.objects_from(first, part.start, move || part.end).filter(move |&object| !self.is_known_dead(object))
    }

    /// Notes that `slot`, of an old object, refers to `target`. Gives the region in whose set that puts its card.
    #[inline]
    pub(super) fn remember(self, slot: Address, target: Oop) -> Option<RegionId> {
        let geometry = self.heap.geometry;
        let id = geometry.region_of(target.address()).filter(|&id| Some(id) != geometry.region_of(slot))?;
        self.heap.regions.borrow_mut()[id].remembered.as_mut()?.insert(Card::of(slot));
        Some(id)
    }
}

fn block_offset(card: Card) -> Address {
    map::BLOCK_OFFSETS + 4 * u64::from(card.0)
}
