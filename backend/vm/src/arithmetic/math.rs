//! The functions of `Math` and `StrictMath`, which give the same bits on every machine and in every tier.

use std::f64::consts::{FRAC_PI_2, LN_2};

use hotglass_classfile::Kind;

use super::float;

/// The functions of `Math` for which HotSpot has intrinsics. Those, and `pxfm`, are nearly always correctly rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum MathFunction {
    Sin,
    Cos,
    Tan,
    Exp,
    Log,
    Log10,
    Pow,
}

impl MathFunction {
    /// Only `pow` looks at the second operand.
    pub fn evaluate(self, first: u64, second: u64) -> u64 {
        let (x, y) = (f64::from_bits(first), f64::from_bits(second));
        let result = match self {
            Self::Sin => pxfm::f_sin(x),
            Self::Cos => pxfm::f_cos(x),
            Self::Tan => pxfm::f_tan(x),
            Self::Exp => pxfm::f_exp(x),
            Self::Log => pxfm::f_log(x),
            Self::Log10 => pxfm::f_log10(x),
            // Even a signalling NaN, unlike in C.
            Self::Pow if y == 0.0 => 1.0,
            Self::Pow if y == 2.0 => x * x,
            Self::Pow if y == 0.5 && x > 0.0 => x.sqrt(),
            Self::Pow if has_no_power(x, y) => f64::NAN,
            Self::Pow => pxfm::f_pow(x, y),
        };
        result.to_bits()
    }
}

/// The functions of `StrictMath` that a JDK may leave to the VM. fdlibm specifies them, and `libm` descends from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum StrictFunction {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Expm1,
    Log,
    Log10,
    Log1p,
    Pow,
    Cbrt,
    Hypot,
    #[strum(serialize = "IEEEremainder")]
    Remainder,
}

impl StrictFunction {
    /// A function of one operand ignores the second.
    pub fn evaluate(self, first: u64, second: u64) -> u64 {
        let (x, y) = (f64::from_bits(first), f64::from_bits(second));
        let result = match self {
            Self::Sin => libm::sin(x),
            Self::Cos => libm::cos(x),
            Self::Tan => libm::tan(x),
            Self::Asin => libm::asin(x),
            Self::Acos => libm::acos(x),
            Self::Atan => libm::atan(x),
            Self::Atan2 => atan2(x, y),
            Self::Sinh => sinh(x),
            Self::Cosh => cosh(x),
            Self::Tanh => tanh(x),
            Self::Exp => libm::exp(x),
            Self::Expm1 => libm::expm1(x),
            Self::Log => libm::log(x),
            Self::Log10 => libm::log10(x),
            Self::Log1p => libm::log1p(x),
            Self::Pow if has_no_power(x, y) => f64::NAN,
            Self::Pow => libm::pow(x, y),
            Self::Cbrt => libm::cbrt(x),
            Self::Hypot => libm::hypot(x, y),
            Self::Remainder => libm::remainder(x, y),
        };
        result.to_bits()
    }
}

/// `Math.fma`, of floats or of doubles.
pub fn fused_multiply_add(kind: Kind, operands: [u64; 3]) -> u64 {
    if kind == Kind::Float {
        let [left, right, addend] = operands.map(float);
        libm::fmaf(left, right, addend).to_bits().into()
    } else {
        let [left, right, addend] = operands.map(f64::from_bits);
        libm::fma(left, right, addend).to_bits()
    }
}

/// C makes 1 to any power 1; Java makes it NaN if the power is not finite.
fn has_no_power(base: f64, exponent: f64) -> bool {
    base.abs() == 1.0 && !exponent.is_finite()
}

/// Just to the left of the y axis, fdlibm gives the next angle above a right one. `libm` has changed that.
fn atan2(y: f64, x: f64) -> f64 {
    let angle = libm::atan2(y, x);
    if x < 0.0 && y.is_finite() && angle.abs() == FRAC_PI_2 { FRAC_PI_2.next_up().copysign(y) } else { angle }
}

/// From here on, e^-x no longer shows beside e^x. The hyperbolic functions use fdlibm's identities, which `libm` has changed.
const ONE_SIDED: f64 = 22.0;

fn half_exp(x: f64) -> f64 {
    Some(0.5 * libm::exp(x))
        .filter(|half| half.is_finite())
        .unwrap_or_else(|| 0.5 * libm::exp(0.5 * x) * libm::exp(0.5 * x))
}

fn sinh(x: f64) -> f64 {
    let t = libm::expm1(x.abs());
    match x.abs() {
        ..1.0 => 0.5 * (2.0 * t - t * t / (t + 1.0)),
        ..ONE_SIDED => 0.5 * (t + t / (t + 1.0)),
        large => half_exp(large),
    }
    .copysign(x)
}

fn cosh(x: f64) -> f64 {
    let (t, e) = (libm::expm1(x.abs()), libm::exp(x.abs()));
    match x.abs() {
        small if small < LN_2 / 2.0 => 1.0 + t * t / (2.0 * (1.0 + t)),
        ..ONE_SIDED => 0.5 * e + 0.5 / e,
        large => half_exp(large),
    }
}

fn tanh(x: f64) -> f64 {
    match x.abs() {
        small @ ..1.0 => -libm::expm1(-2.0 * small) / (libm::expm1(-2.0 * small) + 2.0),
        ONE_SIDED.. => 1.0,
        other => 1.0 - 2.0 / (libm::expm1(2.0 * other) + 2.0),
    }
    .copysign(x)
}
