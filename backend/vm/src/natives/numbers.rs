//! Natives for numbers: their functions, their bits and their bytes.

use hotglass_classfile::BasicType;

use super::{Arguments, Native, nothing, yes};
use crate::arithmetic::{MathFunction, StrictFunction, fused_multiply_add};
use crate::runtime::Thread;
use crate::threads::JavaResult;

/// A native is a plain function, so each variant of `$functions` needs its own.
macro_rules! native_for {
    ($function:expr, $functions:ident: $($name:ident)*) => {
        match $function {
            $($functions::$name => |_, arguments| Ok($functions::$name.evaluate(arguments.bits(0), arguments.last())),)*
        }
    };
}

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Float", "floatToRawIntBits" | "intBitsToFloat") | ("Double", "doubleToRawLongBits" | "longBitsToDouble") => {
            |_, arguments| Ok(arguments.bits(0))
        }
        ("Math" | "StrictMath", "sqrt") => |_, arguments| Ok(arguments.double(0).sqrt().to_bits()),
        ("Math", "fma") => |_, arguments| {
            let kind = arguments.method.result.expect("fma has a result");
            Ok(fused_multiply_add(kind, [0, 1, 2].map(|number| arguments.bits(number))))
        },
        ("Math", name) => native_for! { name.parse().ok()?, MathFunction: Sin Cos Tan Exp Log Log10 Pow },
        ("StrictMath", name) => native_for! { name.parse().ok()?, StrictFunction:
            Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Exp Expm1 Log Log10 Log1p Pow Cbrt Hypot Remainder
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
