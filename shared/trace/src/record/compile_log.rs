//! What the optimizing compiler decided in one nmethod, and why (HotSpot's CompileLog).

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::event::{TrapReason, encoded};
use crate::ids::MethodId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct CompileLog {
    /// The rest of the log names a position by its index here. A caller comes before what is inlined in it.
    pub positions: Vec<Position>,
    /// Ascending (offset, position): the code from each offset on came from there. `None` is the prologue.
    pub origins: Vec<(u32, Option<u32>)>,
    /// In the order in which they were made.
    pub decisions: Vec<Decision>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Decision {
    /// A call that is inlined for two receivers has two of these.
    Call {
        at: u32,
        /// Such as `Account.deposit`.
        callee: String,
        /// The size of the callee's bytecode.
        bytes: u32,
        inlining: Inlining,
        dispatch: Dispatch,
        /// The classes that the profile had, the most frequent first.
        receivers: Vec<String>,
    },
    Removed {
        at: u32,
        what: Operation,
        why: Removal,
        /// The class of the object that it was about, if that is known.
        class: Option<String>,
    },
    /// The allocation at `at` stays, because of what happens to the object at `through`.
    Escaped { at: u32, class: String, why: Escape, through: u32 },
    /// The loop whose test is at `at` does so many rounds at once, for as long as that many are left.
    Vectorized { at: u32, lanes: u32 },
}

encoded! {
    /// A bytecode of the compiled method, or of a method that is inlined at the position `caller`.
    pub struct Position {
        pub method: MethodId,
        pub bci: u32,
        pub caller: Option<u32>,
    }

    pub enum Inlining {
        Inlined(MethodId),
        Refused(Refusal),
    }

    /// Why a call was not inlined.
    pub enum Refusal {
        /// The callee is over `MaxInlineSize`, at a call that is not hot.
        TooBig,
        /// The callee is over `FreqInlineSize`.
        HotTooBig,
        /// The callee has optimized code of its own, and that is over `InlineSmallCode`.
        AlreadyCompiledBig,
        TooDeep,
        Recursive,
        Native,
        NeverExecuted,
        /// The profile has too many receivers.
        Megamorphic,
        /// The call is virtual, and there is no profile to guess its receiver from.
        UnknownReceiver,
        /// A guess at the receiver has failed here too often.
        TooManyTraps,
        /// The compiler has code of its own for the method.
        Intrinsic,
        /// The compilation has grown as large as it may.
        NodeLimit,
        /// The callee's frame would take too much of the stack.
        FrameTooLarge,
        /// The callee's code has a shape that the compiler cannot take.
        NotCompilable,
        /// The method's whole purpose is to be a call.
        DontInline,
        /// `-XX:-Inline`.
        Disabled,
    }

    /// How a call finds its method.
    pub enum Dispatch {
        /// The method is static, private, final or a constructor.
        Direct,
        /// The compiler knows the receiver's class.
        ExactReceiver,
        /// No class so far overrides the method.
        ClassHierarchy,
        /// A test for the one class that the profile has.
        Monomorphic,
        /// A test for each of the two classes that the profile has.
        Bimorphic,
        /// The method handle or `VarHandle` is a constant.
        ConstantHandle,
        /// Through an inline cache, or else a table in the receiver's class.
        Table,
    }

    /// What the bytecode asks for, and the compiler can remove.
    pub enum Operation {
        Allocation,
        Lock,
        RangeCheck,
        NullCheck,
        ClassCheck,
        ZeroCheck,
        StoreCheck,
        Load,
    }

    pub enum Removal {
        /// The object does not escape, and its fields have become plain values.
        ScalarReplaced,
        /// No other thread can reach the object that is locked.
        Elided,
        /// The same compilation already holds the lock.
        Nested,
        /// The lock was released just before, so it is held throughout instead.
        Coarsened,
        /// It is done once, before the loop.
        Hoisted,
        /// The loop's bounds keep the index inside the array.
        LoopBounds,
        /// An earlier one has the same outcome.
        Redundant,
        /// Its outcome is known when compiling.
        Constant,
    }

    /// What keeps an object from being replaced by its fields.
    pub enum Escape {
        Returned,
        Thrown,
        StoredInStatic,
        /// It is stored in a field or an element of an object that is in the heap.
        StoredInHeap,
        /// It is passed to a call that is not inlined.
        Argument,
        /// It and another object meet in one variable.
        Merged,
        /// It is an array, with an index that is not a constant.
        VariableIndex,
        /// It is an array whose length is not a constant, or is over `EliminateAllocationArraySizeLimit`.
        ArrayLength,
        /// It is used in some other way that needs its address.
        Identity,
    }
}

impl CompileLog {
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    pub fn position(&self, index: u32) -> Option<Position> {
        self.positions.get(index as usize).copied()
    }

    /// The position, and then each call that it is inlined in. It ends even if the trace is damaged.
    pub fn chain(&self, index: u32) -> impl Iterator<Item = Position> {
        let caller = |&index: &u32| self.position(index)?.caller.filter(|&caller| caller < index);
        std::iter::successors(Some(index), caller).filter_map(|index| self.position(index))
    }

    /// The position that the instruction at `offset` came from.
    pub fn origin_of(&self, offset: u32) -> Option<u32> {
        self.origins[..self.origins.partition_point(|&(start, _)| start <= offset)].last()?.1
    }

    pub fn methods_mut(&mut self) -> impl Iterator<Item = &mut MethodId> {
        let inlined = self.decisions.iter_mut().filter_map(|decision| match decision {
            Decision::Call { inlining: Inlining::Inlined(method), .. } => Some(method),
            _ => None,
        });
        self.positions.iter_mut().map(|position| &mut position.method).chain(inlined)
    }
}

impl Operation {
    /// The check that has a trap for `reason`, if the bytecode demands it.
    pub fn checked_for(reason: TrapReason) -> Option<Self> {
        match reason {
            TrapReason::RangeCheck => Some(Self::RangeCheck),
            TrapReason::NullCheck => Some(Self::NullCheck),
            TrapReason::ClassCheck => Some(Self::ClassCheck),
            TrapReason::Div0Check => Some(Self::ZeroCheck),
            TrapReason::ArrayCheck => Some(Self::StoreCheck),
            _ => None,
        }
    }
}

impl Decision {
    /// The index of its position.
    pub fn at(&self) -> u32 {
        let (Self::Call { at, .. } | Self::Removed { at, .. } | Self::Escaped { at, .. } | Self::Vectorized { at, .. }) =
            self;
        *at
    }
}
