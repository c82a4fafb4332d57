//! The library's methods for which the compiler has code of its own.

use hotglass_classfile::{BasicType, Kind, Signature};

use super::graph::{Base, Place};
use crate::arithmetic::{MathFunction, StrictFunction, fused_multiply_add};
use crate::jit::CompileEnv;
use crate::oops::{Method, Recipe};

#[derive(Clone, Copy)]
pub enum Intrinsic {
    Numeric(Numeric),
    FastPath(FastPath),
    Fence {
        is_full: bool,
    },
    /// `Class.isInstance`, which is `instanceof` if the class is a constant.
    IsInstance,
}

/// A function of numbers alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeric {
    SquareRoot,
    /// A float or a double as an integer, or the reverse.
    SameBits,
    Minimum,
    Maximum,
    LeadingZeros,
    TrailingZeros,
    /// The upper half of the product of two longs.
    MultiplyHigh,
    /// The runtime computes these three, with no frame and no safepoint.
    Math(MathFunction),
    StrictMath(StrictFunction),
    FusedMultiplyAdd,
}

/// A method whose usual case is done inline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FastPath {
    CurrentThread,
    CarrierThread,
    GetClass,
    /// Of an object that is unlocked, and has one already.
    IdentityHash,
    /// Whether a `Reference`, whose referent is at this offset, refers to an object.
    RefersTo(i32),
    /// A short one that needs no check of each element, and no barriers.
    ArrayCopy,
    /// Whether two arrays of bytes hold the same.
    BytesEqual,
    /// The first index of a Latin-1 character, between two others.
    IndexOfByte,
    /// Of a field or an element that has this type.
    Unsafe(UnsafeAccess, BasicType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnsafeAccess {
    Get,
    GetVolatile,
    Put,
    PutVolatile,
    CompareAndSet,
    CompareAndExchange,
    GetAndAdd,
    GetAndSet,
}

impl Intrinsic {
    /// With a schedule there are none, since the natives report what they access.
    pub fn of(env: CompileEnv, method: &Method) -> Option<Self> {
        let metaspace = Some(env.metaspace).filter(|_| env.flags.inline_natives && !env.has_schedule)?;
        let klass =
            Some(metaspace.klass(method.holder)).filter(|it| matches!(it.recipe, Recipe::Jdk(_) | Recipe::Ours))?;
        let is_integral = matches!(method.result, Some(Kind::Int | Kind::Long));
        Some(match (klass.name.strip_prefix("java/lang/").unwrap_or(&klass.name), method.name.as_str()) {
            ("Math" | "StrictMath", "sqrt") => Self::Numeric(Numeric::SquareRoot),
            ("Math", "min") if is_integral => Self::Numeric(Numeric::Minimum),
            ("Math", "max") if is_integral => Self::Numeric(Numeric::Maximum),
            ("Math", "multiplyHigh") => Self::Numeric(Numeric::MultiplyHigh),
            ("Float", "floatToRawIntBits" | "intBitsToFloat") => Self::Numeric(Numeric::SameBits),
            ("Double", "doubleToRawLongBits" | "longBitsToDouble") => Self::Numeric(Numeric::SameBits),
            ("Integer" | "Long", "numberOfLeadingZeros") => Self::Numeric(Numeric::LeadingZeros),
            ("Integer" | "Long", "numberOfTrailingZeros") => Self::Numeric(Numeric::TrailingZeros),
            ("StringLatin1" | "java/util/Arrays", "equals") if method.descriptor == "([B[B)Z" => {
                Self::FastPath(FastPath::BytesEqual)
            }
            ("StringLatin1", "indexOfChar") if method.descriptor == "([BIII)I" => Self::FastPath(FastPath::IndexOfByte),
            _ if !method.is_native() => return None,
            ("Thread", "currentThread") => Self::FastPath(FastPath::CurrentThread),
            ("Thread", "currentCarrierThread") => Self::FastPath(FastPath::CarrierThread),
            ("Object", "getClass") => Self::FastPath(FastPath::GetClass),
            ("Object", "hashCode") | ("System", "identityHashCode") => Self::FastPath(FastPath::IdentityHash),
            ("ref/Reference" | "ref/PhantomReference", "refersTo0") => {
                Self::FastPath(FastPath::RefersTo(metaspace.field_offset(klass, "referent")? as i32))
            }
            ("Math", "fma") => Self::Numeric(Numeric::FusedMultiplyAdd),
            ("Math", name) => Self::Numeric(Numeric::Math(name.parse().ok()?)),
            ("StrictMath", name) => Self::Numeric(Numeric::StrictMath(name.parse().ok()?)),
            ("System", "arraycopy") => Self::FastPath(FastPath::ArrayCopy),
            ("Class", "isInstance") => Self::IsInstance,
            ("jdk/internal/misc/Unsafe" | "sun/misc/Unsafe", name) => match name {
                "loadFence" | "storeFence" => Self::Fence { is_full: false },
                "fullFence" => Self::Fence { is_full: true },
                // The emitter expects a receiver, which the minimal library's have not.
                _ if method.is_static() => return None,
                _ => Self::FastPath(unsafe_access(method)?),
            },
            _ => return None,
        })
    }
}

fn unsafe_access(method: &Method) -> Option<FastPath> {
    let (name, signature) = (method.name.as_str(), Signature::parse(&method.descriptor)?);
    let ["Ljava/lang/Object;", "J", values @ ..] = &signature.parameters[..] else { return None };
    let basic_type = BasicType::of(values.last().copied().or(signature.result)?);
    let access = match values.len() {
        0 if name.starts_with("get") && name.ends_with("Volatile") => UnsafeAccess::GetVolatile,
        0 if name.starts_with("get") => UnsafeAccess::Get,
        1 if name.starts_with("put") && name.ends_with("Volatile") => UnsafeAccess::PutVolatile,
        1 if name.starts_with("put") => UnsafeAccess::Put,
        _ if !matches!(basic_type, BasicType::Int | BasicType::Long | BasicType::Reference) => return None,
        1 if name.starts_with("getAndAdd") => UnsafeAccess::GetAndAdd,
        1 if name.starts_with("getAndSet") => UnsafeAccess::GetAndSet,
        2 if name.starts_with("compareAndExchange") => UnsafeAccess::CompareAndExchange,
        2 if name.starts_with("compareAndS") => UnsafeAccess::CompareAndSet,
        _ => return None,
    };
    Some(FastPath::Unsafe(access, basic_type))
}

impl Numeric {
    /// Its result, for operands of this kind.
    pub fn evaluate(self, kind: Kind, operands: &[u64]) -> u64 {
        let signed = |bits: &&u64| crate::arithmetic::signed(kind, **bits);
        match (self, kind) {
            (Self::SquareRoot, _) => f64::from_bits(operands[0]).sqrt().to_bits(),
            (Self::Math(function), _) => function.evaluate(operands[0], operands[operands.len() - 1]),
            (Self::StrictMath(function), _) => function.evaluate(operands[0], operands[operands.len() - 1]),
            (Self::FusedMultiplyAdd, _) => fused_multiply_add(kind, [operands[0], operands[1], operands[2]]),
            (Self::SameBits, _) => operands[0],
            (Self::Minimum, _) => operands.iter().min_by_key(signed).copied().unwrap_or_default(),
            (Self::Maximum, _) => operands.iter().max_by_key(signed).copied().unwrap_or_default(),
            (Self::LeadingZeros, Kind::Int) => (operands[0] as u32).leading_zeros().into(),
            (Self::LeadingZeros, _) => operands[0].leading_zeros().into(),
            (Self::TrailingZeros, Kind::Int) => (operands[0] as u32).trailing_zeros().into(),
            (Self::TrailingZeros, _) => operands[0].trailing_zeros().into(),
            (Self::MultiplyHigh, _) => ((i128::from(operands[0] as i64) * i128::from(operands[1] as i64)) >> 64) as u64,
        }
    }
}

impl FastPath {
    /// Whether a load from `place` must be repeated after it.
    pub fn overwrites(self, place: Place) -> bool {
        match self {
            Self::CurrentThread | Self::CarrierThread | Self::GetClass | Self::Unsafe(UnsafeAccess::Get, _) => false,
            Self::BytesEqual | Self::IndexOfByte | Self::IdentityHash | Self::RefersTo(_) => false,
            Self::ArrayCopy => place.base == Base::Element,
            Self::Unsafe(..) => true,
        }
    }
}
