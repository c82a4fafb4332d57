//! SSE2 on whole XMM registers, as vectors whose lanes have one basic type.

use dynasmrt::{DynasmApi, dynasm};
use hotglass_classfile::BasicType::{self, Boolean, Byte, Char, Double, Float, Int, Long, Short};
use hotglass_classfile::BinaryOp::{self, Add, And, Div, Mul, Or, Shl, Shr, Sub, Ushr, Xor};

use super::{MacroAssembler, Mem, Xmm, encoding};

pub const VECTOR_BYTES: u64 = 16;

/// Whether there is code that does Java's operation in each lane. A narrow lane gets the low bits of an int's result.
pub fn has_packed(lane: BasicType, op: BinaryOp) -> bool {
    matches!(
        (lane, op),
        (Float | Double, Add | Sub | Mul | Div)
            | (Boolean | Byte | Char | Short | Int | Long, Add | Sub | And | Or | Xor)
            | (Char | Short | Int, Mul)
            | (Int, Shl | Shr | Ushr)
            | (Long, Shl | Ushr)
    )
}

impl MacroAssembler {
    pub fn load_vector(&mut self, to: Xmm, from: Mem) {
        emit_at!(self, (movups Rx(to),) from ());
    }

    pub fn store_vector(&mut self, to: Mem, from: Xmm) {
        emit_at!(self, (movups) to (, Rx(from)));
    }

    /// Gives each lane the low bytes of rax.
    pub fn broadcast(&mut self, lane: BasicType, to: Xmm) {
        emit!(self; movq Rx(to), rax);
        if lane.size() == 1 {
            emit!(self; punpcklbw Rx(to), Rx(to));
        }
        if lane.size() <= 2 {
            emit!(self; punpcklwd Rx(to), Rx(to));
        }
        emit!(self; pshufd Rx(to), Rx(to), if lane.size() == 8 { 0x44 } else { 0 });
    }

    /// `left = left op right`, for all but shifts. May use xmm0 and xmm1.
    pub fn packed(&mut self, lane: BasicType, op: BinaryOp, left: Xmm, right: Xmm) {
        macro_rules! packed {
            ($mnemonic:ident) => { emit!(self; $mnemonic Rx(left), Rx(right)) };
        }
        match (lane, op) {
            (Float, Add) => packed!(addps),
            (Float, Sub) => packed!(subps),
            (Float, Mul) => packed!(mulps),
            (Float, Div) => packed!(divps),
            (Double, Add) => packed!(addpd),
            (Double, Sub) => packed!(subpd),
            (Double, Mul) => packed!(mulpd),
            (Double, Div) => packed!(divpd),
            (_, And) => packed!(pand),
            (_, Or) => packed!(por),
            (_, Xor) => packed!(pxor),
            (Boolean | Byte, Add) => packed!(paddb),
            (Boolean | Byte, Sub) => packed!(psubb),
            (Char | Short, Add) => packed!(paddw),
            (Char | Short, Sub) => packed!(psubw),
            (Char | Short, Mul) => packed!(pmullw),
            (Int, Add) => packed!(paddd),
            (Int, Sub) => packed!(psubd),
            (Long, Add) => packed!(paddq),
            (Long, Sub) => packed!(psubq),
            // SSE2 multiplies only the even lanes, so the odd ones are moved there and back.
            (Int, Mul) => emit!(self
                ; pshufd xmm0, Rx(left), 0x31; pshufd xmm1, Rx(right), 0x31
                ; pmuludq Rx(left), Rx(right); pmuludq xmm0, xmm1
                ; pshufd Rx(left), Rx(left), 8; pshufd xmm0, xmm0, 8; punpckldq Rx(left), xmm0
            ),
            _ => unreachable!("SSE2 has no {op:?} of {lane:?}"),
        }
    }

    pub fn packed_shift(&mut self, lane: BasicType, op: BinaryOp, register: Xmm, count: u64) {
        let count = (count % (8 * lane.size())) as i8;
        match (lane, op) {
            (Int, Shl) => emit!(self; pslld Rx(register), count),
            (Int, Shr) => emit!(self; psrad Rx(register), count),
            (Int, Ushr) => emit!(self; psrld Rx(register), count),
            (Long, Shl) => emit!(self; psllq Rx(register), count),
            (Long, Ushr) => emit!(self; psrlq Rx(register), count),
            _ => unreachable!("SSE2 has no {op:?} of {lane:?}"),
        }
    }

    /// Of two doubles.
    pub fn packed_square_root(&mut self, to: Xmm, from: Xmm) {
        emit!(self; sqrtpd Rx(to), Rx(from));
    }

    /// Combines all the ints or longs of `register` in its first lane. Uses xmm0.
    pub fn combine_lanes(&mut self, lane: BasicType, op: BinaryOp, register: Xmm) {
        for &order in if lane == Long { &[0x0e][..] } else { &[0x0e, 0x01] } {
            emit!(self; pshufd xmm0, Rx(register), order);
            self.packed(lane, op, register, 0);
        }
    }
}
