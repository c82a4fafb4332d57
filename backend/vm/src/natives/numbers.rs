//! Natives for floating-point mathematics. `libm` gives the same bits on every machine.

use hotglass_classfile::BasicType;

use super::{Arguments, Native, nothing, yes};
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

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Float", "floatToRawIntBits" | "intBitsToFloat") | ("Double", "doubleToRawLongBits" | "longBitsToDouble") => {
            |_, arguments| Ok(arguments.bits(0))
        }
        ("Math" | "StrictMath", name) => math! { name;
            "sqrt" => libm::sqrt[0], "cbrt" => libm::cbrt[0], "hypot" => libm::hypot[0, 1], "pow" => java_pow[0, 1],
            "sin" => libm::sin[0], "cos" => libm::cos[0], "tan" => libm::tan[0],
            "asin" => libm::asin[0], "acos" => libm::acos[0], "atan" => libm::atan[0], "atan2" => libm::atan2[0, 1],
            "sinh" => libm::sinh[0], "cosh" => libm::cosh[0], "tanh" => libm::tanh[0],
            "exp" => libm::exp[0], "expm1" => libm::expm1[0], "log" => libm::log[0], "log10" => libm::log10[0], "log1p" => libm::log1p[0],
            "IEEEremainder" => libm::remainder[0, 1],
        },
        ("ObjectOutputStream", "floatsToBytes") => |thread, arguments| reorder(thread, arguments, BasicType::Float, BasicType::Byte),
        ("ObjectOutputStream", "doublesToBytes") => |thread, arguments| reorder(thread, arguments, BasicType::Double, BasicType::Byte),
        ("ObjectInputStream", "bytesToFloats") => |thread, arguments| reorder(thread, arguments, BasicType::Byte, BasicType::Float),
        ("ObjectInputStream", "bytesToDoubles") => |thread, arguments| reorder(thread, arguments, BasicType::Byte, BasicType::Double),
        ("AtomicLong", "VMSupportsCS8") => yes,
        ("StringUTF16", "isBigEndian") => nothing,
        _ => return None,
    })
}

/// C makes 1 to any power 1; Java makes it NaN if the power is not finite.
fn java_pow(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}

/// Copies numbers to or from their big-endian bytes. The arguments are an array and an index twice, and then a count.
fn reorder(thread: Thread, arguments: Arguments, from: BasicType, to: BasicType) -> JavaResult<u64> {
    let (memory, size) = (thread.memory(), from.size().max(to.size()));
    let bytes = arguments.int(4).max(0) as u64 * size;
    let start = |number: usize, element: BasicType| {
        let (array, first) = (arguments.object(number)?, arguments.int(number + 1) as u32);
        let fits = u64::from(first) + bytes / element.size() <= memory.array_length(array).into();
        fits.then(|| memory.element(array, element, first)).ok_or_else(|| thread.throw("java/lang/ArrayIndexOutOfBoundsException", ""))
    };
    let (source, target) = (start(0, from)?, start(2, to)?);
    let mut content = memory.read_bytes(source..source + bytes);
    content.chunks_mut(size as usize).for_each(<[u8]>::reverse);
    memory.write_bytes(target, &content);
    Ok(0)
}
