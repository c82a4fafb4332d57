//! Natives for floating-point mathematics, which give the same bits on every machine.
//!
//! `StrictMath` is specified by fdlibm, from which `libm` descends.

use std::f64::consts::{FRAC_PI_2, LN_2};

use hotglass_classfile::{BasicType, Kind};

use super::{Arguments, Native, nothing, yes};
use crate::arithmetic::{MathFunction, has_no_power};
use crate::runtime::Thread;
use crate::threads::JavaResult;

macro_rules! math {
    ($name:expr; $($java:literal => $function:path [$($number:literal),*],)*) => {
        match $name {
            $($java => |_, arguments| Ok($function($(arguments.double($number)),*).to_bits()),)*
            _ => return None,
        }
    };
}

/// A native is a plain function, so each `MathFunction` needs its own.
macro_rules! intrinsic {
    ($function:expr; $($name:ident),*) => {
        match $function {
            $(MathFunction::$name => |_, arguments| Ok(MathFunction::$name.evaluate(arguments.bits(0), arguments.last())),)*
        }
    };
}

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Float", "floatToRawIntBits" | "intBitsToFloat") | ("Double", "doubleToRawLongBits" | "longBitsToDouble") => {
            |_, arguments| Ok(arguments.bits(0))
        }
        ("Math", "sqrt") => |_, arguments| Ok(arguments.double(0).sqrt().to_bits()),
        ("Math", "fma") => fma,
        ("Math", name) => intrinsic! { name.parse().ok()?; Sin, Cos, Tan, Exp, Log, Log10, Pow },
        ("StrictMath", name) => math! { name;
            "sqrt" => libm::sqrt[0], "cbrt" => libm::cbrt[0], "hypot" => libm::hypot[0, 1], "pow" => strict_pow[0, 1],
            "sin" => libm::sin[0], "cos" => libm::cos[0], "tan" => libm::tan[0],
            "asin" => libm::asin[0], "acos" => libm::acos[0], "atan" => libm::atan[0], "atan2" => atan2[0, 1],
            "sinh" => sinh[0], "cosh" => cosh[0], "tanh" => tanh[0],
            "exp" => libm::exp[0], "expm1" => libm::expm1[0], "log" => libm::log[0], "log10" => libm::log10[0], "log1p" => libm::log1p[0],
            "IEEEremainder" => libm::remainder[0, 1],
        },
        ("ObjectOutputStream", "floatsToBytes") => {
            |thread, arguments| reorder(thread, arguments, BasicType::Float, BasicType::Byte)
        }
        ("ObjectOutputStream", "doublesToBytes") => {
            |thread, arguments| reorder(thread, arguments, BasicType::Double, BasicType::Byte)
        }
        ("ObjectInputStream", "bytesToFloats") => {
            |thread, arguments| reorder(thread, arguments, BasicType::Byte, BasicType::Float)
        }
        ("ObjectInputStream", "bytesToDoubles") => {
            |thread, arguments| reorder(thread, arguments, BasicType::Byte, BasicType::Double)
        }
        ("AtomicLong", "VMSupportsCS8") => yes,
        ("StringUTF16", "isBigEndian") => nothing,
        _ => return None,
    })
}

fn fma(_: Thread, arguments: Arguments) -> JavaResult<u64> {
    if arguments.method.result == Some(Kind::Float) {
        let [a, b, c] = [0, 1, 2].map(|number| f32::from_bits(arguments.bits(number) as u32));
        return Ok(libm::fmaf(a, b, c).to_bits().into());
    }
    Ok(libm::fma(arguments.double(0), arguments.double(1), arguments.double(2)).to_bits())
}

/// Just to the left of the y axis, fdlibm gives the next angle above a right one. `libm` has changed that.
fn atan2(y: f64, x: f64) -> f64 {
    let angle = libm::atan2(y, x);
    if x < 0.0 && y.is_finite() && angle.abs() == FRAC_PI_2 { FRAC_PI_2.next_up().copysign(y) } else { angle }
}

fn strict_pow(base: f64, exponent: f64) -> f64 {
    if has_no_power(base, exponent) { f64::NAN } else { libm::pow(base, exponent) }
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

/// Copies numbers to or from their big-endian bytes. The arguments are an array and an index twice, and then a count.
fn reorder(thread: Thread, arguments: Arguments, from: BasicType, to: BasicType) -> JavaResult<u64> {
    let (memory, size) = (thread.memory(), from.size().max(to.size()));
    let bytes = arguments.int(4).max(0) as u64 * size;
    let start = |number: usize, element: BasicType| {
        let (array, first) = (arguments.object(number)?, arguments.int(number + 1) as u32);
        let fits = u64::from(first) + bytes / element.size() <= memory.array_length(array).into();
        fits.then(|| memory.element(array, element, first))
            .ok_or_else(|| thread.throw("java/lang/ArrayIndexOutOfBoundsException", ""))
    };
    let (source, target) = (start(0, from)?, start(2, to)?);
    let mut content = memory.read_bytes(source..source + bytes);
    content.chunks_mut(size as usize).for_each(<[u8]>::reverse);
    memory.write_bytes(target, &content);
    Ok(0)
}
