//! Natives for time, memory, hashes and the life of the VM.

use hotglass_search::Assumption;

use super::{Arguments, Native, given, nothing, string, strings};
use crate::heap::MemoryUsage;
use crate::runtime::Thread;
use crate::scheduler::Resource;
use crate::threads::JavaResult;
use crate::universe::NANOS_PER_MILLI;

/// What the wall clock shows when the VM starts: the first moment of 2025, UTC.
pub(super) const START_MILLIS: u64 = 1_735_689_600_000;
/// Threads interleave as if they ran in parallel, and programs size their pools by this.
const PROCESSORS: u64 = 2;
/// These read the clock only to seed a generator.
const SEEDERS: [&str; 4] = [
    "java/util/Random",
    "java/util/SplittableRandom",
    "java/util/concurrent/ThreadLocalRandom",
    "jdk/internal/util/random/RandomSupport",
];
/// From number 1 on.
const SIGNALS: [&str; 15] =
    ["HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM"];

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Object", "hashCode") | ("System", "identityHashCode") => |thread, arguments| {
            let Some(object) = arguments.nullable(0) else { return Ok(0) };
            thread.assume(Assumption::SeededRandomness);
            thread.locker().observe_before_hashing(object);
            Ok(thread.locker().identity_hash(object).into())
        },
        ("String", "intern") => |thread, arguments| {
            thread.change(Resource::StringTable);
            Ok(thread.intern_string(arguments.object(0)?).bits())
        },
        ("System", "nanoTime") => |thread, _| Ok(seed(thread).unwrap_or_else(|| read_clock(thread))),
        ("System", "currentTimeMillis") => {
            |thread, _| Ok(seed(thread).unwrap_or_else(|| START_MILLIS + read_clock(thread) / NANOS_PER_MILLI))
        }
        ("VM", "getNanoTimeAdjustment") => |thread, arguments| {
            let seconds = (START_MILLIS as i64 / 1000).saturating_sub(arguments.long(0));
            Ok(if seconds.unsigned_abs() >= 1 << 32 { -1 } else { seconds * 1_000_000_000 + read_clock(thread) as i64 }
                as u64)
        },
        ("TimeZone", "getSystemTimeZoneID" | "getSystemGMTOffsetID") => |thread, _| string(thread, "UTC"),
        ("System" | "Runtime", "gc") => |thread, _| {
            thread.vm.heap.collect_explicitly(thread.current);
            thread.wake_housekeepers();
            Ok(0)
        },
        ("Shutdown", "halt") => |thread, arguments| thread.exit(arguments.int(0)),
        ("Runtime", "availableProcessors") | ("VMManagementImpl", "getAvailableProcessors") => |_, _| Ok(PROCESSORS),
        ("Runtime", "maxMemory") => |thread, _| Ok(memory_usage(thread).max),
        ("Runtime", "totalMemory") => |thread, _| Ok(memory_usage(thread).total),
        ("Runtime", "freeMemory") => {
            |thread, _| Ok(memory_usage(thread).total.saturating_sub(memory_usage(thread).used))
        }
        ("System", "setIn") => |_, arguments| set_stream(arguments, "in"),
        ("System", "setOut") => |_, arguments| set_stream(arguments, "out"),
        ("System", "setErr") => |_, arguments| set_stream(arguments, "err"),
        ("System", "mapLibraryName") => |thread, arguments| string(thread, &format!("lib{}.so", arguments.text(0)?)),
        ("VM", "getRuntimeArguments") | ("VMManagementImpl", "getVmArguments") => {
            |thread, _| strings(thread, &thread.vm.settings.flags)
        }
        ("ProcessEnvironment", "environ") => |thread, _| given(thread, thread.local_array("[B", [], Ok)),
        ("Signal", "findSignal") => |_, arguments| {
            let name = arguments.text(0)?;
            Ok((1..).zip(SIGNALS).find(|(_, known)| *known == name).map_or(-1i64, |(number, _)| number) as u64)
        },
        ("Perf", "createLong") => |thread, _| given(thread, thread.direct_buffer(thread.allocate_native(8)?, 8)),
        ("ProcessHandleImpl", "getCurrentPid") | ("VMManagementImpl", "getProcessId") => |_, _| Ok(1),
        ("VM", "getuid" | "geteuid" | "getgid" | "getegid") => |_, _| Ok(super::properties::USER_ID),
        // No signal ever comes, there is no terminal, and every class has every permission.
        ("Signal", "handle")
        | ("Console", "istty" | "ttyStatus" | "encoding")
        | (
            "AccessController",
            "getStackAccessControlContext" | "getInheritedAccessControlContext" | "ensureMaterializedForStackWalk",
        )
        | ("Shutdown", "beforeHalt")
        | ("VM", "initialize")
        | ("Compiler", _)
        | ("Runtime", "traceInstructions" | "traceMethodCalls")
        | ("ProcessHandleImpl", "isAlive")
        | ("PreviewFeatures", "isPreviewEnabled")
        | ("CgroupMetrics", "isUseContainerSupport")
        | ("ScopedMemoryAccess", "closeScope") => nothing,
        _ => return None,
    })
}

fn set_stream(arguments: Arguments, name: &str) -> JavaResult<u64> {
    arguments.thread.set_static("java/lang/System", name, arguments.bits(0));
    Ok(0)
}

pub(super) fn memory_usage(thread: Thread) -> MemoryUsage {
    thread.vm.heap.memory_usage(&thread.vm.flags)
}

/// What the library's generators get in place of the time, so that their numbers follow the run's seed and no schedule.
fn seed(thread: Thread) -> Option<u64> {
    let caller = thread.vm.frames(thread.java_thread).nth(1)?;
    SEEDERS.contains(&thread.metaspace().klass(caller.method.holder).name.as_str()).then(|| thread.next_random())
}

/// Reading the clock takes a tick, so that two readings differ.
pub(super) fn read_clock(thread: Thread) -> u64 {
    thread.poll();
    thread.clock_switch_point();
    thread.vm.now()
}
