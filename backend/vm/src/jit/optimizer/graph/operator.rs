//! What a node does, and which memory it touches.

use hotglass_classfile::{BasicType, BinaryOp, Condition, Kind};
use hotglass_trace::ids::MethodId;

use super::Value;
use crate::jit::optimizer::intrinsics::{FastPath, Numeric};
use crate::memory::Address;
use crate::oops::{KlassId, Metaspace, Oop};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// The bits of a number, or null.
    Constant(u64),
    Object(Oop),
    /// What is at this offset from rbp on entry.
    Parameter(i32),
    Phi,
    Binary(BinaryOp),
    Negate,
    Convert(Kind, BasicType),
    Compare(Kind, i8),
    Numeric(Numeric),
    ArrayLength,
    InstanceOf(KlassId),
    /// Takes the object, or the array and the index, if the place has them.
    Load(Place),
    /// Takes the value last.
    Store(Place),
    /// A string constant or a class mirror, which the runtime makes on first use.
    Root(Address),
    /// Takes the length, for an array.
    New(KlassId),
    /// An allocation that scalar replacement has removed. Only frame states name it.
    Virtual(KlassId),
    /// Traps unless the check holds. Its result is its first input: using that keeps a node behind the check. One with
    /// no trap follows a `Test` of the same, and has no code.
    Guard(Check),
    InitBarrier(KlassId),
    Poll,
    /// In a run with a schedule, reports the load or store `of`, which comes next and has the same inputs. It goes
    /// wherever that node goes. `method` and `index` name the op.
    Access {
        of: Value,
        method: MethodId,
        index: u32,
    },
    Call {
        method: MethodId,
        is_virtual: bool,
    },
    /// Does a library method's work in the usual case, and otherwise calls it.
    FastPath(FastPath, MethodId),
    /// How many rounds of a loop a `VectorLoop` may take. It takes the counter's start and limit, and then the array and
    /// the first index of each two streams that must not come within a vector of each other.
    VectorRounds {
        lanes: u32,
    },
    VectorLoop(usize),
    /// No access moves across it. Only a full one needs an instruction.
    Fence {
        is_full: bool,
    },
    /// In a run with a schedule, these two enclose a call into the library, inlined or not. The second takes its result.
    /// They have code only if the run is recorded.
    RecordCall,
    RecordReturn,
    /// Has the interpreter execute the op.
    Execute,
    /// The same for an op whose check has failed, and which therefore throws.
    Raise,
    /// What has been thrown. It begins the last successor of a `Catch`.
    Exception,
    /// These three have the offset of a lock record from rbp.
    FreeRecord(i32),
    Lock(i32),
    Unlock(i32),

    Goto,
    /// Goes to the first successor if the condition holds.
    Branch(Kind, Condition),
    /// The same for a check.
    Test(Check),
    Switch(usize),
    /// Follows a call or a `Raise` at once. Goes to the last successor if that throws, and otherwise to the first.
    Catch,
    Return,
    /// Leaves the method with an exception.
    Unwind,
    Trap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    Compare(Kind, Condition),
    /// For floats or doubles, with its outcome if either is NaN.
    Floating(Kind, Condition, bool),
    /// An index against a length.
    Below,
    /// The object, which is not null, has exactly this class.
    Exact(KlassId),
    Cast(KlassId),
    /// The value fits the array.
    Storable,
    /// The lock record at this offset holds the object.
    Locked(i32),
    /// Tests nothing. It keeps the uses of an object behind a test of its class that a method handle has made by hand.
    Pin,
    /// Fails now and then, for `-XX:+DeoptimizeALot`.
    Stress,
}

/// What a load or store touches. A store can change only what is loaded from an equal place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub base: Base,
    pub basic_type: BasicType,
    pub is_volatile: bool,
    pub is_referent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Field { holder: KlassId, offset: u64 },
    Static { holder: KlassId, address: Address },
    Element,
}

impl Operator {
    /// Whether its result depends on its inputs alone.
    pub fn is_pure(self) -> bool {
        match self {
            Self::Object(_) | Self::Binary(_) | Self::Negate | Self::Convert(..) | Self::Compare(..) => true,
            Self::Numeric(_) | Self::ArrayLength | Self::InstanceOf(_) => true,
            Self::Guard(check) => !matches!(check, Check::Locked(_) | Check::Pin | Check::Stress),
            _ => false,
        }
    }

    /// Whether a load from `place` must be repeated after it. A poll is no reason: Java lets a thread miss what others
    /// write until it synchronizes with them.
    pub fn overwrites(self, place: Place) -> bool {
        match self {
            Self::Store(stored) => stored == place || stored.is_volatile,
            Self::Load(loaded) => loaded.is_volatile,
            Self::Call { .. } | Self::Execute | Self::InitBarrier(_) | Self::Lock(_) | Self::Unlock(_) => true,
            Self::Raise | Self::Fence { .. } => true,
            Self::FastPath(path, _) => path.overwrites(place),
            _ => false,
        }
    }

    /// Whether it always runs other code, which keeps no register.
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call { .. } | Self::Execute | Self::Raise)
    }
}

impl Check {
    /// Only for a comparison.
    pub fn negated(self) -> Self {
        match self {
            Self::Compare(kind, condition) => Self::Compare(kind, condition.negated()),
            Self::Floating(kind, condition, if_nan) => Self::Floating(kind, condition.negated(), !if_nan),
            _ => unreachable!("{self:?} compares nothing"),
        }
    }
}

impl Place {
    /// Such as `Account.balance`.
    pub fn name(self, metaspace: &Metaspace) -> String {
        let (holder, offset) = match self.base {
            Base::Field { holder, offset } => (metaspace.klass(holder), offset),
            Base::Static { holder, address } => (metaspace.klass(holder), address.0),
            Base::Element => return "an element".to_owned(),
        };
        let field = holder.fields.iter().find(|field| field.offset == offset);
        format!("{}.{}", holder.display_name(), field.map_or("class", |field| &field.name))
    }
}
