//! A frame being interpreted, and its operand stack.

use hotglass_classfile::{Kind, Shuffle};

use crate::memory::{Address, Memory};
use crate::oops::Method;
use crate::oops::frame_layout::FrameLayout;
use crate::threads::LockRecord;

pub struct Activation<'a> {
    memory: &'a Memory,
    pub method: &'a Method,
    pub layout: FrameLayout,
    pub fp: Address,
    pub sp: Address,
    pub index: u32,
}

impl<'a> Activation<'a> {
    /// The frame at `fp`, just before the op at `index`.
    #[inline]
    pub fn at(memory: &'a Memory, method: &'a Method, fp: Address, index: u32) -> Self {
        let body = method.body();
        Self {
            memory,
            method,
            layout: body.layout,
            fp,
            sp: fp.offset(body.layout.stack_top(body.map(index).depth)),
            index,
        }
    }

    /// The frame just after the op at `index`, which has left `value` if it has a `result`.
    #[inline]
    pub fn after(
        memory: &'a Memory,
        method: &'a Method,
        fp: Address,
        index: u32,
        result: Option<Kind>,
        value: u64,
    ) -> Self {
        let frame = Self::at(memory, method, fp, index + 1);
        if let Some(result) = result {
            memory.write(frame.operand(result.slots() - 1), value);
        }
        frame
    }

    #[inline(always)]
    pub fn local(&self, slot: u16) -> Address {
        self.fp.offset(self.layout.local(slot))
    }

    /// The slot that has `above` others on top of it.
    #[inline(always)]
    pub fn operand(&self, above: u16) -> Address {
        self.sp + 8 * u64::from(above)
    }

    pub fn lock_record(&self, number: u16) -> LockRecord {
        LockRecord(self.fp.offset(self.layout.lock_record(number)))
    }

    /// How many lock records are in use before the current op.
    pub fn locks(&self) -> u16 {
        self.method.body().map(self.index).locks
    }

    #[inline(always)]
    pub fn push(&mut self, kind: Kind, value: u64) {
        self.memory.write(self.sp - 8, value);
        self.sp = self.sp - 8 * u64::from(kind.slots());
    }

    #[inline(always)]
    pub fn pop(&mut self, kind: Kind) -> u64 {
        self.sp = self.operand(kind.slots());
        self.memory.read(self.sp - 8)
    }

    #[inline(always)]
    pub fn shuffle(&mut self, shuffle: Shuffle) {
        let memory = self.memory;
        let copy = |from: Address, to: Address| memory.write(to, memory.read::<u64>(from));
        match shuffle {
            Shuffle::Pop(count) => self.sp = self.operand(count.into()),
            Shuffle::Dup { count, under } => {
                let (count, under) = (u16::from(count), u16::from(under));
                self.sp = self.sp - 8 * u64::from(count);
                (0..count + under).for_each(|slot| copy(self.operand(slot + count), self.operand(slot)));
                (0..count).for_each(|slot| copy(self.operand(slot), self.operand(slot + count + under)));
            }
            Shuffle::Swap => {
                let top: u64 = memory.read(self.operand(0));
                copy(self.operand(1), self.operand(0));
                memory.write(self.operand(1), top);
            }
        }
    }
}
