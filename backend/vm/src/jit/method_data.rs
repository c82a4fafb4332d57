//! A method's profile (HotSpot's MethodData): what level 3 code has seen it do. It is in the VM's memory, where that
//! code writes it: the two counters, then a cell of two words for each op.
//!
//! | Op | First word | Second word |
//! |---|---|---|
//! | branch | times reached | times not taken |
//! | call | times reached | the last receiver's class, and how often that has changed |

use hotglass_classfile::Op;

use super::CompileEnv;
use crate::memory::{Address, Memory, map};
use crate::oops::{Counters, KlassId, Method, Oop};

const CELL_SIZE: u64 = 16;

#[derive(Clone, Copy)]
pub struct MethodData<'a> {
    memory: &'a Memory,
    pub address: Address,
}

impl<'a> CompileEnv<'a> {
    /// The method's profile, if it has one. In production, that may be the one that training saved.
    pub fn profile(self, method: &Method) -> Option<MethodData<'a>> {
        self.live_profile(method).or_else(|| self.attach_saved_profile(method))
    }

    #[inline(always)]
    pub fn live_profile(self, method: &Method) -> Option<MethodData<'a>> {
        method.tiering.profile.get().map(|address| MethodData { memory: self.memory, address })
    }

    /// `None` if there is no room for another.
    pub fn ensure_profile(self, method: &Method) -> Option<MethodData<'a>> {
        self.profile(method).or_else(|| self.new_profile(method))
    }

    pub fn new_profile(self, method: &Method) -> Option<MethodData<'a>> {
        let start = map::METHOD_DATA.start + self.compilers.profile_bytes.get();
        let end =
            Some(start + CELL_SIZE * (method.code.ops.len() as u64 + 1)).filter(|&end| end <= map::METHOD_DATA.end)?;
        self.compilers.profile_bytes.set(end - map::METHOD_DATA.start);
        self.compilers.note_tiering_of(method.id);
        method.tiering.profile.set(Some(start));
        self.live_profile(method)
    }
}

impl MethodData<'_> {
    pub fn counters(self) -> Counters {
        Counters(self.address)
    }

    pub fn times_reached(self, index: u32) -> Address {
        self.address + CELL_SIZE * (u64::from(index) + 1)
    }

    pub fn times_not_taken(self, index: u32) -> Address {
        self.times_reached(index) + 8
    }

    pub fn last_receiver(self, index: u32) -> Address {
        self.times_reached(index) + 8
    }

    pub fn receiver_changes(self, index: u32) -> Address {
        self.times_reached(index) + 12
    }

    pub fn note_branch(self, index: u32, is_taken: bool) {
        self.add(self.times_reached(index), 1);
        self.add(self.times_not_taken(index), (!is_taken).into());
    }

    pub fn note_call(self, index: u32, receiver: Option<Oop>) {
        self.add(self.times_reached(index), 1);
        let klass = receiver.map(|receiver| self.memory.klass_id(receiver).address().0 as u32);
        if let Some(klass) = klass.filter(|&klass| klass != self.memory.read::<u32>(self.last_receiver(index))) {
            self.memory.write(self.last_receiver(index), klass);
            let changes = self.receiver_changes(index);
            self.memory.write(changes, self.memory.read::<u32>(changes).wrapping_add(1));
        }
    }

    /// Taken, and not taken.
    pub fn branch_counts(self, index: u32) -> (u64, u64) {
        let not_taken: u64 = self.memory.read(self.times_not_taken(index));
        (self.call_count(index) - not_taken, not_taken)
    }

    pub fn call_count(self, index: u32) -> u64 {
        self.memory.read(self.times_reached(index))
    }

    pub fn only_receiver(self, index: u32) -> Option<KlassId> {
        let klass = Address(self.memory.read::<u32>(self.last_receiver(index)).into());
        (self.memory.read::<u32>(self.receiver_changes(index)) == 1).then(|| KlassId::at(klass))
    }

    /// A cell for each op.
    pub fn cells(self, method: &Method) -> Vec<[u64; 2]> {
        let cell = |index| [self.times_reached(index), self.times_not_taken(index)].map(|word| self.memory.read(word));
        (0..method.code.ops.len() as u32).map(cell).collect()
    }

    /// Takes over another run's `cells`. `translate` gives this run's id for a class of that one.
    pub fn restore(self, method: &Method, cells: &[[u64; 2]], translate: impl Fn(KlassId) -> Option<KlassId>) {
        for ((index, op), &[first, second]) in (0..).zip(&method.code.ops).zip(cells) {
            self.memory.write(self.times_reached(index), first);
            self.memory.write(self.times_not_taken(index), second);
            if matches!(op, Op::Invoke(..)) && second != 0 {
                match translate(KlassId::at(Address((second as u32).into()))) {
                    Some(klass) => self.memory.write(self.last_receiver(index), klass.address().0 as u32),
                    None => self.memory.write(self.last_receiver(index), 0u64),
                }
            }
        }
    }

    fn add(self, counter: Address, amount: u64) {
        self.memory.write(counter, self.memory.read::<u64>(counter) + amount);
    }
}
