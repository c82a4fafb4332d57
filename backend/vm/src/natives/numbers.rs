//! Natives for floating-point mathematics and text. `libm` gives the same bits on every machine.

use hotglass_classfile::Kind;

use super::{Native, string};

macro_rules! math {
    ($name:expr; $($java:literal => $function:path [$($slot:literal),*],)*) => {
        match $name {
            $($java => |_, arguments| Ok($function($(arguments.double($slot)),*).to_bits()),)*
            _ => return None,
        }
    };
}

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("java/lang/Float", "floatToRawIntBits" | "intBitsToFloat")
        | ("java/lang/Double", "doubleToRawLongBits" | "longBitsToDouble") => |_, arguments| Ok(arguments.bits(0)),
        ("java/lang/Math", name) => math! { name;
            "sqrt" => libm::sqrt[0], "cbrt" => libm::cbrt[0], "hypot" => libm::hypot[0, 2], "pow" => java_pow[0, 2],
            "sin" => libm::sin[0], "cos" => libm::cos[0], "tan" => libm::tan[0],
            "asin" => libm::asin[0], "acos" => libm::acos[0], "atan" => libm::atan[0], "atan2" => libm::atan2[0, 2],
            "sinh" => libm::sinh[0], "cosh" => libm::cosh[0], "tanh" => libm::tanh[0],
            "exp" => libm::exp[0], "expm1" => libm::expm1[0], "log" => libm::log[0], "log10" => libm::log10[0], "log1p" => libm::log1p[0],
            "floor" => libm::floor[0], "ceil" => libm::ceil[0], "rint" => libm::rint[0],
        },
        ("jdk/internal/misc/VM", "shortestDigits") => |thread, arguments| match arguments.method.arguments[0] {
            Kind::Float => string(thread, &format!("{:e}", f32::from_bits(arguments.int(0) as u32))),
            _ => string(thread, &format!("{:e}", arguments.double(0))),
        },
        ("jdk/internal/misc/VM", "parseDouble") => {
            |_, arguments| Ok(decimal(&arguments.text(0)?).unwrap_or(f64::NAN).to_bits())
        }
        ("jdk/internal/misc/VM", "parseFloat") => {
            |_, arguments| Ok(decimal(&arguments.text(0)?).unwrap_or(f32::NAN).to_bits().into())
        }
        _ => return None,
    })
}

/// Rust would also read words such as "inf", which Java does not.
fn decimal<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().ok().filter(|_| text.contains(|character: char| character.is_ascii_digit()))
}

/// C makes 1 to any power 1; Java makes it NaN if the power is not finite.
fn java_pow(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}
