//! Natives for output, time, text, memory and the headers themselves.

use hotglass_search::Assumption;
use hotglass_trace::event::{EventKind, Stream};
use hotglass_trace::terminal::printable;

use super::{Arguments, Native, interned, string};
use crate::heap::MemoryUsage;
use crate::oops::Oop;
use crate::recorder::Outgoing;
use crate::runtime::Thread;
use crate::threads::JavaResult;

/// What the wall clock shows when the VM starts: the first moment of 2025, UTC.
const START_MILLIS: u64 = 1_735_689_600_000;
/// Threads interleave as if they ran in parallel, and programs size their pools by this.
const PROCESSORS: u64 = 2;

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("java/lang/Object", "hashCode") | ("java/lang/System", "identityHashCode") => |thread, arguments| {
            let Some(object) = Oop::from_bits(arguments.bits(0)) else { return Ok(0) };
            thread.assume(Assumption::SeededRandomness);
            thread.locker().observe_before_hashing(object);
            Ok(thread.locker().identity_hash(object).into())
        },
        ("java/lang/String", "intern") => |thread, arguments| {
            thread.choice_point();
            Ok(thread.intern_string(arguments.object(0)?).bits())
        },
        ("java/lang/System", "nanoTime") => |thread, _| Ok(read_clock(thread)),
        ("java/lang/System", "currentTimeMillis") => |thread, _| Ok(START_MILLIS + read_clock(thread) / 1_000_000),
        ("java/lang/System", "gc") => |thread, _| {
            thread.vm.heap.collect_explicitly(thread.current);
            Ok(0)
        },
        ("java/lang/ref/ReferenceQueue", "awaitPending") => {
            |thread, _| Ok(thread.vm.heap.pending_references().await_next(thread.current).bits())
        }
        ("java/lang/Runtime", "halt") => |thread, arguments| thread.exit(arguments.int(1)),
        ("jdk/internal/misc/VM", "reportUncaught") => |thread, _| {
            thread.report_uncaught();
            Ok(0)
        },
        ("java/lang/Runtime", "availableProcessors") => |_, _| Ok(PROCESSORS),
        ("java/lang/Runtime", "maxMemory") => |thread, _| Ok(memory_usage(thread).max),
        ("java/lang/Runtime", "totalMemory") => |thread, _| Ok(memory_usage(thread).total),
        ("java/lang/Runtime", "freeMemory") => {
            |thread, _| Ok(memory_usage(thread).total.saturating_sub(memory_usage(thread).used))
        }
        ("jdk/internal/misc/VM", "write") => write,
        ("jdk/internal/misc/VM", "nextSeed") => |thread, _| {
            thread.assume(Assumption::SeededRandomness);
            Ok(thread.vm.natives.entropy.borrow_mut().rand_u64())
        },
        ("jdk/internal/misc/VM", "toUpperCase") => {
            |thread, arguments| string(thread, &arguments.text(0)?.to_uppercase())
        }
        ("jdk/internal/misc/VM", "toLowerCase") => {
            |thread, arguments| string(thread, &arguments.text(0)?.to_lowercase())
        }
        ("jdk/internal/misc/VM", "decodeUtf8") => |thread, arguments| {
            let bytes: Vec<u8> = arguments.text(0)?.chars().map(|byte| byte as u8).collect();
            string(thread, &String::from_utf8_lossy(&bytes))
        },
        ("jdk/internal/misc/VM", "characterClass") => {
            |_, arguments| Ok(char::from_u32(arguments.int(0) as u32).map_or(0, character_class))
        }
        ("hotglass/Probe", "markWord") => |thread, arguments| Ok(thread.locker().mark(arguments.object(0)?).load().0),
        ("hotglass/Probe", "state") => header_state,
        _ => return None,
    })
}

fn memory_usage(thread: Thread) -> MemoryUsage {
    thread.vm.heap.memory_usage(&thread.vm.flags)
}

/// Reading the clock takes a tick, so that two readings differ.
fn read_clock(thread: Thread) -> u64 {
    thread.poll();
    thread.clock_switch_point();
    thread.vm.now()
}

fn write(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let stream = if arguments.int(0) == 1 { Stream::Stdout } else { Stream::Stderr };
    let text = arguments.text(1)?;
    thread.record(|| EventKind::Output { stream, text: text.clone() });
    // The report of an uncaught exception is the VM's own, so names and messages in it must not steer the terminal.
    let reports_uncaught =
        || thread.vm.frames(thread.java_thread).any(|it| it.method.name == "dispatchUncaughtException");
    let spelled = (stream == Stream::Stderr).then(|| printable(&text).into_owned());
    let text = spelled.filter(|spelled| *spelled != text && reports_uncaught()).unwrap_or(text);
    thread.vm.recorder().send(Outgoing::Output(stream, text));
    thread.flush();
    Ok(0)
}

fn character_class(character: char) -> u64 {
    let properties =
        [character.is_alphabetic(), character.is_uppercase(), character.is_lowercase(), character.is_numeric()];
    (0..).zip(properties).map(|(bit, holds)| u64::from(holds) << bit).sum()
}

fn header_state(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (layout, mark) = (thread.vm.mark_layout, thread.locker().stable_mark(arguments.object(0)?));
    let state = layout.state(mark);
    let hashed = if layout.has_room_for_hash(mark) && layout.hash(mark) != 0 { " hashed" } else { "" };
    interned(thread, &format!("{state}{hashed}"))
}
