//! What surrounds a store in generated code: the collector's barriers, and a volatile's fence.
//!
//! A barrier clobbers rax, rcx and the flags. A slot's address may be in those two registers, but a value may not.

use dynasmrt::{DynasmApi, DynasmLabelApi, dynasm};
use hotglass_classfile::{BasicType, BinaryOp, Kind};
use hotglass_trace::defect::Defect;
use hotglass_trace::event::Register::{self, Rax, Rcx};
use hotglass_trace::heap::CARD_SHIFT;
use hotglass_trace::record::{Annotation, Role};

use super::compilation::Compilation;
use super::masm::{Flag, Label, MacroAssembler, Mem, NOT_ZERO, Operand, ZERO, emit};
use crate::code::RuntimeEntry;
use crate::heap::BarrierSet;
use crate::heap::cards::{CARD_BASE, DIRTY};
use crate::memory::{Address, map};

/// One of G1's two queues.
#[derive(Clone, Copy)]
struct Queue {
    name: &'static str,
    index: Address,
    buffer: Address,
    adding: Role,
    when_full: RuntimeEntry,
}

const SATB_QUEUE: Queue = Queue {
    name: "satb",
    index: map::SATB_INDEX,
    buffer: map::SATB_BUFFER,
    adding: Role::QueueOldValue,
    when_full: RuntimeEntry::WriteRefFieldPre,
};
const CARD_QUEUE: Queue = Queue {
    name: "card_queue",
    index: map::CARD_QUEUE_INDEX,
    buffer: map::CARD_QUEUE_BUFFER,
    adding: Role::QueueCard,
    when_full: RuntimeEntry::WriteRefFieldPost,
};

impl MacroAssembler {
    /// Precedes each store of a reference into a field or an element, with no safepoint in between.
    pub fn pre_barrier(&mut self, compilation: &Compilation, mut slot: Mem) {
        if compilation.barrier_set() == BarrierSet::CardTable {
            return;
        }
        if compilation.reports_barriers() {
            self.role(Role::Probe);
            self.lea(Rax, slot);
            self.role(Role::Probe);
            self.call_runtime(RuntimeEntry::PreBarrierProbe);
            slot = Mem::Based(Rax, 0);
        }
        if compilation.env.universe.settings.defect != Some(Defect::NoPreBarrier) {
            self.log_while_marking(slot);
        }
    }

    /// Precedes a load of `Reference.referent`. The marker does not follow that, so it must be told who has it now.
    pub fn keep_alive_barrier(&mut self, compilation: &Compilation, slot: Mem) {
        if compilation.barrier_set() != BarrierSet::CardTable {
            self.log_while_marking(slot);
        }
    }

    /// Follows each store of `value`, a reference, into a field or an element, with no safepoint in between.
    pub fn post_barrier(&mut self, compilation: &Compilation, slot: Mem, value: Operand) {
        let barrier_set = compilation.barrier_set();
        self.role(if barrier_set == BarrierSet::CardTable { Role::CardSlotAddress } else { Role::PostSlotAddress });
        self.lea(Rax, slot);
        if compilation.reports_barriers() {
            self.role(Role::Probe);
            self.call_runtime(RuntimeEntry::CardProbe);
        }
        match barrier_set {
            BarrierSet::G1 { region_shift, young_card } => {
                self.queue_card_if_needed(value, (!compilation.is_ahead_of_time()).then_some(region_shift), young_card);
            }
            BarrierSet::CardTable => {
                self.find_card();
                self.dirty_card();
            }
        }
    }

    /// Falls through only if G1 is not marking, and `object` is young. Keeps rax.
    pub fn jump_if_barriers_needed(&mut self, compilation: &Compilation, object: Register, needed: Label) {
        let BarrierSet::G1 { young_card, .. } = compilation.barrier_set() else { return self.jump(needed) };
        let active = self.name(map::SATB_ACTIVE, || "satb_active".to_owned());
        emit!(self; cmp BYTE [active.absolute()], 0; jne =>needed
            ; mov rcx, Rq(object as u8); shr rcx, CARD_SHIFT as i8
            ; cmp BYTE [rcx + CARD_BASE.absolute()], young_card as i8; jne =>needed
        );
    }

    /// After a volatile store, so that no later load overtakes it.
    pub fn store_load_fence(&mut self) {
        self.annotate(|| Annotation::VolatileFence);
        self.fence();
    }

    /// Any locked instruction does; this one changes nothing.
    pub fn fence(&mut self) {
        emit!(self; lock add DWORD [rsp - 0x40], 0);
    }

    fn log_while_marking(&mut self, slot: Mem) {
        let (active, done) = (self.name(map::SATB_ACTIVE, || "satb_active".to_owned()), self.label());
        let log = self.out_of_line(move |masm| {
            masm.role(Role::PreLoadOld);
            masm.load(BasicType::Reference, Rax, slot);
            masm.skip_null(Rax.into(), done);
            masm.enqueue(SATB_QUEUE, done);
        });
        self.role(Role::PreTestMarking);
        emit!(self; cmp BYTE [active.absolute()], 0);
        self.role(Role::PreBranchMarking);
        self.jump_if(NOT_ZERO, log);
        self.bind(done);
    }

    /// The slot's address is in rax. Stored code has no `region_shift`, since the next run may have other regions.
    fn queue_card_if_needed(&mut self, value: Operand, region_shift: Option<u32>, young_card: u8) {
        let done = self.label();
        let dirty = self.out_of_line(move |masm| {
            masm.role(Role::PostFence);
            masm.fence();
            masm.role(Role::PostTestDirty);
            emit!(masm; cmp BYTE [rax + CARD_BASE.absolute()], DIRTY as i8);
            masm.role(Role::PostBranchDirty);
            masm.jump_if(ZERO, done);
            masm.dirty_card();
            masm.enqueue(CARD_QUEUE, done);
        });
        self.role(Role::PostCopyAddress);
        self.copy(Kind::Long, Rcx, Rax);
        self.role(Role::PostCompareAddresses);
        self.integer(Kind::Long, BinaryOp::Xor, Rcx, value);
        self.role(Role::PostTestRegion);
        if let Some(shift) = region_shift {
            emit!(self; shr rcx, shift as i8);
        } else {
            let mask = self.name(map::REGION_MASK, || "region_mask".to_owned());
            emit!(self; test [mask.absolute()], rcx);
        }
        self.role(Role::PostBranchSameRegion);
        self.jump_if(ZERO, done);
        self.skip_null(value, done);
        self.find_card();
        self.role(Role::PostTestYoung);
        emit!(self; cmp BYTE [rax + CARD_BASE.absolute()], young_card as i8);
        self.role(Role::PostBranchOld);
        self.jump_if(NOT_ZERO, dirty);
        self.bind(done);
    }

    fn skip_null(&mut self, value: Operand, done: Label) {
        self.role(Role::BarrierTestNull);
        match value {
            Operand::Register(register) => self.test(Kind::Reference, register),
            Operand::Memory(base, offset) => emit!(self; cmp QWORD [Rq(base as u8) + offset], 0),
            Operand::Immediate(_) => unreachable!("null needs no post-barrier"),
        }
        self.role(Role::BarrierBranchNull);
        self.jump_if(ZERO, done);
    }

    fn find_card(&mut self) {
        self.role(Role::CardNumber);
        emit!(self; shr rax, CARD_SHIFT as i8);
    }

    fn dirty_card(&mut self) {
        self.role(Role::CardDirty);
        emit!(self; mov BYTE [rax + CARD_BASE.absolute()], DIRTY as i8);
    }

    /// Adds rax, and jumps to `done`.
    fn enqueue(&mut self, queue: Queue, done: Label) {
        let (index, full) = (Mem::Absolute(self.name(queue.index, || format!("{}_index", queue.name))), self.label());
        let buffer = self.name(queue.buffer, || format!("{}_buffer", queue.name));
        self.role(Role::QueueLoadIndex);
        self.load(BasicType::Long, Rcx, index);
        self.role(Role::QueueLowerIndex);
        emit!(self; sub rcx, 8);
        self.role(Role::QueueBranchFull);
        self.jump_if(Flag::Below, full);
        self.role(Role::QueueStoreIndex);
        self.store(BasicType::Long, index, Rcx);
        self.role(queue.adding);
        self.store(BasicType::Long, Mem::Based(Rcx, buffer.absolute()), Rax);
        self.role(Role::BarrierJumpBack);
        self.jump(done);
        self.bind(full);
        self.role(Role::QueueSlowCall);
        self.call_runtime(queue.when_full);
        self.role(Role::BarrierJumpBack);
        self.jump(done);
    }
}
