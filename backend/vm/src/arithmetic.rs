//! Java's arithmetic on the bits of stack slots. An int or float is the low half of its slot.

mod math;

use hotglass_classfile::{BasicType, BinaryOp, Kind};

pub use self::math::{MathFunction, StrictFunction, fused_multiply_add};

/// `None` for a division by zero.
#[inline(always)]
pub fn binary(kind: Kind, op: BinaryOp, left: u64, right: u64) -> Option<u64> {
    macro_rules! integer {
        ($signed:ty, $unsigned:ty) => {{
            let (a, b) = (left as $signed, right as $signed);
            let result = match op {
                BinaryOp::Div | BinaryOp::Rem if b == 0 => return None,
                BinaryOp::Add => a.wrapping_add(b),
                BinaryOp::Sub => a.wrapping_sub(b),
                BinaryOp::Mul => a.wrapping_mul(b),
                BinaryOp::Div => a.wrapping_div(b),
                BinaryOp::Rem => a.wrapping_rem(b),
                BinaryOp::And => a & b,
                BinaryOp::Or => a | b,
                BinaryOp::Xor => a ^ b,
                BinaryOp::Shl => a.wrapping_shl(b as u32),
                BinaryOp::Shr => a.wrapping_shr(b as u32),
                BinaryOp::Ushr => (a as $unsigned).wrapping_shr(b as u32) as $signed,
            };
            u64::from(result as $unsigned)
        }};
    }
    macro_rules! floating {
        ($a:expr, $b:expr) => {
            match op {
                BinaryOp::Add => $a + $b,
                BinaryOp::Sub => $a - $b,
                BinaryOp::Mul => $a * $b,
                BinaryOp::Div => $a / $b,
                _ => $a % $b,
            }
        };
    }
    Some(match kind {
        Kind::Int => integer!(i32, u32),
        Kind::Long | Kind::Reference => integer!(i64, u64),
        Kind::Float => floating!(float(left), float(right)).to_bits().into(),
        Kind::Double => floating!(f64::from_bits(left), f64::from_bits(right)).to_bits(),
    })
}

pub fn negate(kind: Kind, value: u64) -> u64 {
    match kind {
        Kind::Int => int((value as i32).wrapping_neg()),
        Kind::Long | Kind::Reference => value.wrapping_neg(),
        Kind::Float => (-float(value)).to_bits().into(),
        Kind::Double => (-f64::from_bits(value)).to_bits(),
    }
}

/// Rust's `as` saturates and takes NaN to zero, just as Java's casts do.
#[inline]
pub fn convert(from: Kind, to: BasicType, value: u64) -> u64 {
    macro_rules! cast {
        ($value:expr) => {
            match to {
                BasicType::Boolean | BasicType::Byte => int(($value as i8).into()),
                BasicType::Char => ($value as u16).into(),
                BasicType::Short => int(($value as i16).into()),
                BasicType::Int => int($value as i32),
                BasicType::Long | BasicType::Reference => $value as i64 as u64,
                BasicType::Float => ($value as f32).to_bits().into(),
                BasicType::Double => ($value as f64).to_bits(),
            }
        };
    }
    match from {
        Kind::Float | Kind::Double => cast!(widened(from, value)),
        _ => cast!(signed(from, value)),
    }
}

#[inline]
pub fn compare(kind: Kind, left: u64, right: u64, unordered: i8) -> u64 {
    let ordering = match kind {
        Kind::Float | Kind::Double => widened(kind, left).partial_cmp(&widened(kind, right)),
        _ => Some(signed(kind, left).cmp(&signed(kind, right))),
    };
    int(ordering.map_or(unordered, |ordering| ordering as i8).into())
}

/// An int, a long or a reference as a number that compares as it does.
#[inline(always)]
pub fn signed(kind: Kind, value: u64) -> i64 {
    if kind == Kind::Int { (value as i32).into() } else { value as i64 }
}

#[inline(always)]
pub fn int(value: i32) -> u64 {
    (value as u32).into()
}

fn float(value: u64) -> f32 {
    f32::from_bits(value as u32)
}

fn widened(kind: Kind, value: u64) -> f64 {
    if kind == Kind::Float { float(value).into() } else { f64::from_bits(value) }
}
