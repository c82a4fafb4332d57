//! Natives that describe classes and stack frames.

use hotglass_classfile::{BasicType, ClassAccessFlags};
use hotglass_search::Gap;
use hotglass_trace::ids::MethodId;

use super::{Arguments, Native, interned, string};
use crate::oops::{Klass, KlassId, KlassOrigin, Method, Oop, Shape};
use crate::runtime::Thread;
use crate::threads::JavaResult;
use crate::universe::Frame;

/// HotSpot's MaxJavaStackTraceDepth.
const MAX_BACKTRACE_DEPTH: usize = 1024;
/// To walk a frame, for its two values, takes as long as to copy twice this much.
const BYTES_PER_BACKTRACE_VALUE: u64 = 128;
const UNKNOWN_LINE: i32 = -1;
const NATIVE_LINE: i32 = -2;

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("java/lang/Object", "getClass") => {
            |thread, arguments| mirror(thread, Some(thread.memory().klass_id(arguments.object(0)?)))
        }
        ("java/lang/Class", "getName") => |thread, arguments| interned(thread, &arguments.klass(0)?.java_name()),
        ("java/lang/Class", "getSimpleName") => |thread, arguments| interned(thread, &arguments.klass(0)?.simple_name),
        ("java/lang/Class", "isInstance") => |thread, arguments| {
            let klass = arguments.klass(0)?;
            Ok(Oop::from_bits(arguments.bits(1))
                .is_some_and(|object| thread.metaspace().is_instance(object, klass))
                .into())
        },
        ("java/lang/Class", "isAssignableFrom") => {
            |thread, arguments| Ok(thread.metaspace().is_subtype(arguments.klass(1)?, arguments.klass(0)?).into())
        }
        ("java/lang/Class", "isArray") => {
            |_, arguments| Ok(matches!(arguments.klass(0)?.shape, Shape::Array { .. }).into())
        }
        ("java/lang/Class", "isPrimitive") => {
            |_, arguments| Ok(matches!(arguments.klass(0)?.shape, Shape::Primitive(_)).into())
        }
        ("java/lang/Class", "isInterface") => |_, arguments| Ok(arguments.klass(0)?.is_interface().into()),
        ("java/lang/Class", "getSuperclass") => |thread, arguments| {
            let klass = arguments.klass(0)?;
            mirror(thread, klass.superclass.filter(|_| !klass.is_interface()))
        },
        ("java/lang/Class", "getComponentType") => |thread, arguments| match arguments.klass(0)?.shape {
            Shape::Array { component, .. } => mirror(thread, Some(component)),
            _ => Ok(0),
        },
        ("java/lang/Class", "desiredAssertionStatus") => |thread, arguments| {
            Ok((thread.vm.flags.assertions && arguments.klass(0)?.origin == KlassOrigin::Program).into())
        },
        ("java/lang/Class", "getPrimitiveClass") => |thread, arguments| {
            let primitive = BasicType::from_keyword(&arguments.text(0)?);
            mirror(thread, primitive.map(|primitive| thread.linked(thread.metaspace().primitive(primitive)).id))
        },
        ("java/lang/Class", "enumValues") => enum_values,
        ("java/lang/Throwable", "captureBacktrace") => capture_backtrace,
        ("java/lang/Thread", "backtrace") => |thread, arguments| {
            if arguments.object(0)? != thread.object() {
                super::threads::before_looking_at_thread(arguments)?;
            }
            let Some(subject) = arguments.live_thread()? else { return Ok(0) };
            if let Some(run) = thread.scheduler.controlled_run().filter(|_| subject.id != thread.id) {
                run.leave_gap(Gap::RunningStack);
            }
            let own_frames = usize::from(subject.id == thread.id);
            backtrace(thread, thread.vm.visible_frames(subject).skip(own_frames))
        },
        ("java/lang/Throwable", "frameClass") => {
            |thread, arguments| interned(thread, &thread.metaspace().klass(arguments.frame_method().holder).java_name())
        }
        ("java/lang/Throwable", "frameMethod") => |thread, arguments| interned(thread, &arguments.frame_method().name),
        ("java/lang/Throwable", "frameFile") => |thread, arguments| {
            thread
                .metaspace()
                .klass(arguments.frame_method().holder)
                .source_file
                .as_ref()
                .map_or(Ok(0), |file| string(thread, file))
        },
        _ => return None,
    })
}

impl<'a> Arguments<'a> {
    pub(super) fn klass(self, slot: u16) -> JavaResult<&'a Klass> {
        Ok(self.thread.vm.mirrored_klass(self.object(slot)?))
    }

    fn frame_method(self) -> &'a Method {
        self.thread.metaspace().method(MethodId(self.int(0) as u32))
    }
}

fn mirror(thread: Thread, klass: Option<KlassId>) -> JavaResult<u64> {
    klass.map_or(Ok(0), |id| thread.mirror(thread.metaspace().klass(id)).map(Oop::bits))
}

fn enum_values(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let klass = thread.vm.mirrored_klass(arguments.object(0)?);
    let values = thread.metaspace().declared_method(klass, "values", &format!("()[L{};", klass.name));
    let Some(values) = values.filter(|values| values.is_static() && klass.flags.contains(ClassAccessFlags::ENUM))
    else {
        return Ok(0);
    };
    thread.initialize(klass)?;
    thread.call(values, &[])
}

/// The method and line of each frame, leaving out those that are making the throwable.
fn capture_backtrace(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let metaspace = thread.metaspace();
    let throwable = metaspace.klass_of(arguments.object(0)?);
    let is_making_it = |frame: &Frame| {
        matches!(frame.method.name.as_str(), "captureBacktrace" | "fillInStackTrace" | "<init>")
            && throwable.lineage.contains(&frame.method.holder)
    };
    backtrace(thread, thread.vm.visible_frames(thread.java_thread).skip_while(is_making_it))
}

fn backtrace<'a>(thread: Thread, frames: impl Iterator<Item = Frame<'a>>) -> JavaResult<u64> {
    let line = |frame: Frame| {
        if frame.method.is_native() {
            NATIVE_LINE
        } else {
            frame.method.code.line(frame.index).map_or(UNKNOWN_LINE, i32::from)
        }
    };
    let values: Vec<u32> =
        frames.take(MAX_BACKTRACE_DEPTH).flat_map(|frame| [frame.method.id.0, line(frame) as u32]).collect();
    thread.spend_on_bytes(values.len() as u64 * BYTES_PER_BACKTRACE_VALUE);
    let array = thread.new_array(thread.metaspace().library_klass("[I"), values.len() as i32)?;
    (0..)
        .zip(values)
        .for_each(|(index, value)| thread.memory().write(thread.memory().element(array, BasicType::Int, index), value));
    Ok(array.bits())
}
