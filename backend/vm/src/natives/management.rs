//! `java.lang.management`: threads and their deadlocks, and the few figures of the VM that libraries ask for.

use hotglass_classfile::BasicType;
use hotglass_trace::event::ThreadState;
use rustc_hash::FxHashSet;

use super::stack_traces::{MAX_DEPTH, elements, positions_of};
use super::system::{START_MILLIS, memory_usage, read_clock};
use super::threads::live_threads;
use super::{Arguments, Native, done, given, nothing, string};
use crate::oops::Oop;
use crate::runtime::{Local, Thread, Vm};
use crate::scheduler::{Blocker, Obstacle, jvmti_state};
use crate::threads::{JavaResult, JavaThread};
use crate::universe::NANOS_PER_MILLI;

const THREAD_INFO: &str = "java/lang/management/ThreadInfo";
const OBJECT: &str = "java/lang/Object";
/// What the library takes for a figure that is not measured.
const UNKNOWN: Local = Local::Bits(u64::MAX);

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("ThreadImpl", "findMonitorDeadlockedThreads") => |thread, _| deadlocked_threads(thread, false),
        ("ThreadImpl", "findDeadlockedThreads") => |thread, _| deadlocked_threads(thread, true),
        ("ThreadImpl", "dumpThreads") => |thread, arguments| {
            let detail = Detail {
                depth: arguments.int(3),
                has_monitors: arguments.flag(1),
                has_synchronizers: arguments.flag(2),
            };
            given(thread, thread_infos(thread, arguments, detail))
        },
        ("ThreadImpl", "getThreadInfo1") => |thread, arguments| {
            let infos = thread_infos(
                thread,
                arguments,
                Detail { depth: arguments.int(1), has_monitors: false, has_synchronizers: false },
            )?;
            let (results, infos) = (arguments.object(2)?, thread.vm.elements(thread.oop(infos)));
            let places = 0..thread.memory().array_length(results);
            places.zip(infos).for_each(|(index, info)| thread.set_element(results, index, info.map_or(0, Oop::bits)));
            Ok(0)
        },
        ("VMManagementImpl", "initOptionalSupportFields") => |thread, _| {
            let fields = ["objectMonitorUsageSupport", "synchronizerUsageSupport"];
            done(fields.map(|field| thread.set_static("sun/management/VMManagementImpl", field, 1)))
        },
        ("VMManagementImpl", "getVersion") => |thread, _| string(thread, "1.2"),
        ("VMManagementImpl", "getStartupTime") => |_, _| Ok(START_MILLIS),
        ("VMManagementImpl", "getUptime") => |thread, _| Ok(read_clock(thread) / NANOS_PER_MILLI),
        ("VMManagementImpl", "getLiveThreadCount") => |thread, _| Ok(live_threads(thread).len() as u64),
        ("VMManagementImpl", "getDaemonThreadCount") => |thread, _| {
            let is_daemon = |object: &Local| {
                thread.vm.thread_holder(thread.oop(*object)).is_some_and(|it| thread.get(it, "daemon") != 0)
            };
            Ok(live_threads(thread).into_iter().filter(is_daemon).count() as u64)
        },
        ("MemoryImpl", "getMemoryUsage") => |thread, arguments| {
            let usage = memory_usage(thread);
            let sizes = if arguments.flag(1) {
                [usage.total, usage.used, usage.total.max(usage.used), usage.max.max(usage.total)]
            } else {
                [0; 4]
            };
            given(thread, thread.construct("java/lang/management/MemoryUsage", "(JJJJ)V", &sizes.map(Local::Bits)))
        },
        ("MemoryImpl", "getMemoryPools") => {
            |thread, _| given(thread, thread.local_array("java/lang/management/MemoryPoolMXBean", [], Ok))
        }
        ("MemoryImpl", "getMemoryManagers") => {
            |thread, _| given(thread, thread.local_array("java/lang/management/MemoryManagerMXBean", [], Ok))
        }
        (
            "VMManagementImpl",
            "isThreadCpuTimeEnabled" | "isThreadAllocatedMemoryEnabled" | "isThreadContentionMonitoringEnabled",
        )
        | ("VMManagementImpl", "getVerboseClass" | "getVerboseGC")
        | ("OperatingSystemImpl" | "Flag", "initialize") => nothing,
        _ => return None,
    })
}

/// What a thread waits for. One that waits for a notify has the monitor's owner as the holder.
fn obstacle<'a>(thread: Thread<'a>, subject: &'a JavaThread) -> Option<(Blocker, Obstacle<'a>)> {
    thread.look_inside_locks();
    let blocker = thread.scheduler.blocker_of(subject)?;
    let as_entering = if let Blocker::Notification(monitor) = blocker { Blocker::Entering(monitor) } else { blocker };
    Some((blocker, thread.vm.obstacle_of(subject, as_entering)))
}

/// The threads in a cycle, or null if there are none.
fn deadlocked_threads(thread: Thread, with_synchronizers: bool) -> JavaResult<u64> {
    let objects = live_threads(thread);
    let holder = |waiter: &&JavaThread| match obstacle(thread, thread.vm.threads.get(waiter.id))? {
        (Blocker::Entering(_), obstacle) => obstacle.holder,
        (Blocker::Synchronizer, obstacle) if with_synchronizers => obstacle.holder,
        _ => None,
    };
    let is_in_cycle = |object: &&Local| {
        let start = thread.vm.thread_of(thread.oop(**object));
        std::iter::successors(start, holder)
            .skip(1)
            .take(objects.len())
            .any(|it| start.is_some_and(|start| start.id == it.id))
    };
    let deadlocked: Vec<Local> = objects.iter().filter(is_in_cycle).copied().collect();
    deadlocked
        .iter()
        .filter_map(|&it| thread.vm.thread_of(thread.oop(it)))
        .for_each(|it| it.is_known_deadlocked.set(true));
    if deadlocked.is_empty() { Ok(0) } else { given(thread, thread.local_array("java/lang/Thread", deadlocked, Ok)) }
}

#[derive(Clone, Copy)]
struct Detail {
    /// Negative for all the frames.
    depth: i32,
    has_monitors: bool,
    has_synchronizers: bool,
}

/// For the ids in the first argument, or for all threads if it is null.
fn thread_infos(thread: Thread, arguments: Arguments, detail: Detail) -> JavaResult<Local> {
    let live = live_threads(thread);
    let with_id =
        |id: &[u8; 8]| live.iter().copied().find(|&it| thread.get(thread.oop(it), "tid") == u64::from_le_bytes(*id));
    let subjects: Vec<Option<Local>> = match arguments.nullable(0) {
        Some(ids) => thread.vm.array_bytes(ids).as_chunks().0.iter().map(with_id).collect(),
        None => live.iter().copied().map(Some).collect(),
    };
    // No other thread may go on between the first snapshot and the last, so no object is made until then.
    let synchronizers = if detail.has_synchronizers { owned_synchronizers(thread.vm) } else { Vec::new() };
    let snapshots: Vec<Option<Snapshot>> =
        subjects.into_iter().map(|it| Some(Snapshot::of(thread, it?, detail, &synchronizers))).collect();
    thread.local_array(THREAD_INFO, snapshots, |snapshot| {
        snapshot.map_or(Ok(Local::NULL), |snapshot| snapshot.into_info(thread))
    })
}

struct Snapshot<'a> {
    object: Local,
    state: ThreadState,
    lock: Local,
    lock_owner: Local,
    positions: Vec<super::stack_traces::Position<'a>>,
    /// Each with the depth of the frame that locked it.
    monitors: Vec<(Local, u32)>,
    synchronizers: Vec<Local>,
}

impl<'a> Snapshot<'a> {
    fn of(thread: Thread<'a>, object: Local, detail: Detail, synchronizers: &[Oop]) -> Self {
        let (vm, depth) = (thread.vm, usize::try_from(detail.depth).unwrap_or(MAX_DEPTH));
        let subject = vm.thread_of(thread.oop(object));
        let Obstacle { lock, holder } =
            subject.and_then(|it| obstacle(thread, it)).map(|(_, it)| it).unwrap_or_default();
        let frames = subject
            .filter(|_| detail.has_monitors)
            .into_iter()
            .flat_map(|it| (0..).zip(vm.visible_frames(it).take(depth)));
        let locked = frames.flat_map(|(depth, frame)| {
            frame.lock_records().rev().filter_map(move |it| Some((it.object(&vm.memory)?, depth)))
        });
        let is_own =
            |it: &&Oop| vm.exclusive_owner(**it).zip(subject).is_some_and(|(owner, subject)| owner.id == subject.id);
        Self {
            object,
            state: subject.map_or(ThreadState::Waiting, |subject| subject.state.get()),
            lock: thread.keep(lock),
            lock_owner: thread.keep(holder.filter(|_| lock.is_some()).and_then(|holder| holder.object.get())),
            positions: subject
                .filter(|_| depth > 0)
                .into_iter()
                .flat_map(|it| positions_of(thread, it))
                .take(depth)
                .collect(),
            monitors: locked.filter(|&(it, _)| Some(it) != lock).map(|(it, depth)| (thread.keep(it), depth)).collect(),
            synchronizers: synchronizers.iter().filter(is_own).map(|&it| thread.keep(it)).collect(),
        }
    }

    fn into_info(self, thread: Thread) -> JavaResult<Local> {
        let depths: Vec<u8> = self.monitors.iter().flat_map(|(_, depth)| depth.to_le_bytes()).collect();
        let arguments = [
            self.object,
            Local::Bits(jvmti_state(self.state)),
            self.lock,
            self.lock_owner,
            UNKNOWN,
            UNKNOWN,
            UNKNOWN,
            UNKNOWN,
            elements(thread, self.positions)?,
            thread.local_array(OBJECT, self.monitors, |(monitor, _)| Ok(monitor))?,
            thread.keep(thread.new_primitive_array(BasicType::Int, &depths)?),
            thread.local_array(OBJECT, self.synchronizers, Ok)?,
        ];
        let descriptor = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V";
        thread.construct(THREAD_INFO, descriptor, &arguments)
    }
}

/// Nothing lists them, so this looks at every object that can be reached.
fn owned_synchronizers(vm: &Vm) -> Vec<Oop> {
    let threads = vm.threads.live();
    let in_frames = threads.iter().flat_map(|thread| vm.frames(thread).flat_map(|frame| frame.roots()));
    let slots = in_frames.chain(vm.metaspace.reference_slots.borrow().clone());
    let mut pending: Vec<Oop> = slots
        .filter_map(|slot| vm.memory.oop_at(slot))
        .chain(threads.iter().filter_map(|it| it.object.get()))
        .collect();
    let (mut seen, mut owned) = (FxHashSet::default(), Vec::new());
    while let Some(object) = pending.pop() {
        if seen.insert(object) {
            owned.extend(vm.exclusive_owner(object).and(Some(object)));
            vm.each_slot(object, vm.metaspace.klass_of(object), |slot| pending.extend(vm.memory.oop_at(slot)));
        }
    }
    owned
}
