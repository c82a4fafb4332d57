//! The instruction set, with the JVM's two hundred opcodes folded into families.

use super::{BasicType, Kind};

/// A `u32` operand is a branch target, or else an index into the method's symbols or switch tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Nop,
    /// The bits of a number, or null.
    Constant(Kind, u64),
    LoadString(u32),
    LoadClass(u32),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i16),
    /// `Byte` serves boolean arrays too.
    ArrayLoad(BasicType),
    ArrayStore(BasicType),
    ArrayLength,
    Shuffle(Shuffle),
    Binary(Kind, BinaryOp),
    Negate(Kind),
    Convert(Kind, BasicType),
    /// Gives -1, 0 or 1, and the second operand if a value is NaN.
    Compare(Kind, i8),
    /// Compares with zero or null.
    If(Kind, Condition, u32),
    IfCompare(Kind, Condition, u32),
    Goto(u32),
    Switch(u32),
    Return(Option<Kind>),
    GetField(u32),
    PutField(u32),
    GetStatic(u32),
    PutStatic(u32),
    Invoke(InvokeKind, u32),
    New(u32),
    /// The array's class, and how many of its dimensions have a length on the stack.
    NewArray(u32, u8),
    Throw,
    CheckCast(u32),
    InstanceOf(u32),
    MonitorEnter,
    MonitorExit,
    Unsupported(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Pop(u8),
    /// Copies the top `count` slots to below the `under` slots beneath them.
    Dup {
        count: u8,
        under: u8,
    },
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvokeKind {
    Static,
    Special,
    /// `invokevirtual` and `invokeinterface`.
    Virtual,
    Dynamic,
}

#[derive(Clone, Debug)]
pub struct SwitchTable {
    /// (key, target), sorted by key.
    pub cases: Vec<(i32, u32)>,
    pub default: u32,
    pub jumps_back: bool,
}

impl Op {
    pub fn int(value: i32) -> Self {
        Self::Constant(Kind::Int, u64::from(value as u32))
    }

    /// Whether it reads or writes a field or an element.
    #[inline]
    pub fn accesses_variable(self) -> bool {
        matches!(self, Self::GetField(_) | Self::PutField(_) | Self::GetStatic(_) | Self::PutStatic(_))
            || matches!(self, Self::ArrayLoad(_) | Self::ArrayStore(_))
    }

    pub fn can_throw(self) -> bool {
        match self {
            Self::Binary(kind, op) => matches!((kind, op), (Kind::Int | Kind::Long, BinaryOp::Div | BinaryOp::Rem)),
            Self::Nop
            | Self::Constant(..)
            | Self::Load(..)
            | Self::Store(..)
            | Self::Increment(..)
            | Self::Shuffle(_)
            | Self::Negate(_)
            | Self::Convert(..)
            | Self::Compare(..)
            | Self::If(..)
            | Self::IfCompare(..)
            | Self::Goto(_)
            | Self::Switch(_)
            | Self::Return(_) => false,
            _ => true,
        }
    }
}

impl BinaryOp {
    /// A shift count is an int, whatever is shifted.
    #[inline]
    pub fn right_kind(self, left: Kind) -> Kind {
        if matches!(self, Self::Shl | Self::Shr | Self::Ushr) { Kind::Int } else { left }
    }
}

impl Condition {
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Greater => Self::LessOrEqual,
            Self::LessOrEqual => Self::Greater,
        }
    }

    #[inline]
    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::GreaterOrEqual => left >= right,
            Self::Greater => left > right,
            Self::LessOrEqual => left <= right,
        }
    }
}

impl InvokeKind {
    pub fn has_receiver(self) -> bool {
        matches!(self, Self::Special | Self::Virtual)
    }
}

impl SwitchTable {
    pub fn target(&self, key: i32) -> u32 {
        self.cases.binary_search_by_key(&key, |&(key, _)| key).map_or(self.default, |case| self.cases[case].1)
    }
}
