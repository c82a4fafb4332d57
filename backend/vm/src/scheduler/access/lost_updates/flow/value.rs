//! What the analysis knows of one slot, and how that depends on the value that was read.

use hotglass_classfile::{BinaryOp, Condition, Kind};

use crate::arithmetic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub known: Known,
    pub taint: Taint,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Known {
    #[default]
    Nothing,
    Bits(u64),
    Null,
    NotNull,
    /// The slots with the same number refer to the same object.
    Object(u64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Taint {
    #[default]
    None,
    /// An object that has been given the value, as in `node.next = head`. Its other fields owe nothing to it.
    Holder,
    Copy,
    Computed,
}

/// What was really read and written. To apply `|`, `&`, `max` or `min` twice changes nothing, so these two tell
/// enough of an operand that is not known.
#[derive(Clone, Copy)]
pub struct Masks {
    pub read: u64,
    pub written: u64,
}

impl From<Known> for Value {
    fn from(known: Known) -> Self {
        Self { known, taint: Taint::None }
    }
}

impl Value {
    pub fn computed_from(operands: &[Self], bits: Option<u64>) -> Self {
        let taint = if operands.iter().any(|it| it.taint.is_tainted()) { Taint::Computed } else { Taint::None };
        Self { known: bits.map_or(Known::Nothing, Known::Bits), taint }
    }

    /// `guess` stands in for an unknown operand beside a tainted one.
    pub fn combined(self, other: Self, guess: Option<u64>, operation: impl Fn(u64, u64) -> Option<u64>) -> Self {
        let bits = |one: Self, beside: Self| {
            one.known.bits().or(guess.filter(|_| beside.taint.is_tainted() && !one.taint.is_tainted()))
        };
        let operands = bits(self, other).zip(bits(other, self));
        Self::computed_from(&[self, other], operands.and_then(|(left, right)| operation(left, right)))
    }

    /// What holds of both.
    pub fn merged(self, other: Self) -> Self {
        let known = if self.known == other.known { self.known } else { Known::Nothing };
        Self { known, taint: self.taint.max(other.taint) }
    }
}

impl Known {
    pub fn constant(kind: Kind, bits: u64) -> Self {
        match kind {
            Kind::Reference if bits == 0 => Self::Null,
            Kind::Reference => Self::NotNull,
            _ => Self::Bits(bits),
        }
    }

    pub fn reference(bits: u64) -> Self {
        if bits == 0 { Self::Null } else { Self::Object(bits) }
    }

    pub fn bits(self) -> Option<u64> {
        if let Self::Bits(bits) = self { Some(bits) } else { None }
    }

    /// `None` if that is not known.
    pub fn satisfies(self, kind: Kind, condition: Condition, right: Self) -> Option<bool> {
        let signed = |bits| arithmetic::signed(kind, bits);
        match (self, right) {
            (Self::Bits(left), Self::Bits(right)) => Some(condition.holds(signed(left), signed(right))),
            (Self::Null, Self::Null) => Some(condition == Condition::Equal),
            (Self::NotNull | Self::Object(_), Self::Null) | (Self::Null, Self::NotNull | Self::Object(_)) => {
                Some(condition == Condition::NotEqual)
            }
            _ => None,
        }
    }
}

impl Taint {
    /// Whether what is computed from it depends on the value that was read.
    pub fn is_tainted(self) -> bool {
        matches!(self, Self::Copy | Self::Computed)
    }

    /// Whether it is something new that was made from that value.
    pub fn is_derived(self) -> bool {
        matches!(self, Self::Holder | Self::Computed)
    }
}

impl Masks {
    /// The operand that changes the fewest bits and still explains the write.
    pub fn operand_of(self, op: BinaryOp) -> Option<u64> {
        match op {
            BinaryOp::Or => Some(self.written & !self.read),
            BinaryOp::And => Some(self.written | !self.read),
            _ => None,
        }
    }
}
