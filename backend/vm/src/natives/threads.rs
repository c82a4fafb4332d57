//! Natives for threads, monitors and atomic operations.

use hotglass_classfile::BasicType;
use hotglass_trace::event::{EventKind, ParkReason, ThreadState};

use super::{Arguments, Native};
use crate::locks::WaitError;
use crate::oops::{Oop, Shape};
use crate::runtime::Thread;
use crate::scheduler::{Access, AccessKind, Blocker, Permit, Place};
use crate::threads::{JavaResult, JavaThread};

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("java/lang/Object", "wait") => wait,
        ("java/lang/Object", "notify") => {
            |thread, arguments| returned(thread, thread.locker().notify(arguments.object(0)?, false))
        }
        ("java/lang/Object", "notifyAll") => {
            |thread, arguments| returned(thread, thread.locker().notify(arguments.object(0)?, true))
        }
        ("java/lang/Thread", "currentThread") => |thread, _| Ok(thread.object().bits()),
        ("java/lang/Thread", "holdsLock") => {
            |thread, arguments| Ok(thread.locker().holds_lock(arguments.object(0)?).into())
        }
        ("java/lang/Thread", "yield") => |thread, _| {
            thread.yield_now();
            Ok(0)
        },
        ("java/lang/Thread", "sleepNanos") => sleep,
        ("java/lang/Thread", "start0") => |thread, arguments| {
            thread.offer_checkpoint();
            thread.choice_point();
            thread.start(arguments.object(0)?).and(Ok(0))
        },
        ("java/lang/Thread", "interrupt0") => |thread, arguments| arguments.if_alive(|target| thread.interrupt(target)),
        ("java/lang/Thread", "nameChanged") => |thread, arguments| {
            let name = thread.vm.thread_name(arguments.object(0)?);
            arguments.if_alive(|subject| {
                thread.record(|| EventKind::ThreadRenamed { subject: subject.id, name: name.clone() });
                subject.name.replace(name);
            })
        },
        ("java/lang/Thread", "liveThreads") => live_threads,
        ("java/lang/Thread", "isAlive") => |_, arguments| {
            before_looking_at_thread(arguments)?;
            Ok(arguments.live_thread()?.is_some().into())
        },
        // `Thread.State` has NEW first, and then the rest in our order.
        ("java/lang/Thread", "state0") => |thread, arguments| {
            before_looking_at_thread(arguments)?;
            Ok(thread.vm.thread_of(arguments.object(0)?).map_or(0, |subject| subject.state.get() as u64 + 1))
        },
        ("jdk/internal/misc/Unsafe", "park") => park,
        ("jdk/internal/misc/Unsafe", "unpark") => {
            |thread, arguments| arguments.if_alive(|target| thread.unpark(target, Permit::LockSupport))
        }
        ("jdk/internal/misc/Unsafe", "objectFieldOffset") => {
            |thread, arguments| Ok(thread.metaspace().library_field(arguments.klass(0)?, &arguments.text(1)?))
        }
        ("jdk/internal/misc/Unsafe", "intArrayBase") => {
            |thread, _| Ok(thread.memory().objects.elements_offset(BasicType::Int) as u64)
        }
        ("jdk/internal/misc/Unsafe", "compareAndSetInt") => {
            |thread, arguments| compare_and_set(thread, arguments, BasicType::Int)
        }
        ("jdk/internal/misc/Unsafe", "compareAndSetLong") => {
            |thread, arguments| compare_and_set(thread, arguments, BasicType::Long)
        }
        ("jdk/internal/misc/Unsafe", "compareAndSetReference") => {
            |thread, arguments| compare_and_set(thread, arguments, BasicType::Reference)
        }
        _ => return None,
    })
}

/// Whether the native gives the same again and changes nothing, until some thread writes. A failed compare-and-set is one.
pub(super) fn only_looks(name: &str) -> bool {
    matches!(name, "yield" | "isAlive" | "state0" | "currentThread" | "holdsLock" | "getClass")
        || name.starts_with("compareAndSet")
}

impl<'a> Arguments<'a> {
    /// The thread that the first argument stands for, between its start and its end.
    pub(super) fn live_thread(self) -> JavaResult<Option<&'a JavaThread>> {
        Ok(self.thread.vm.thread_of(self.object(0)?).filter(|thread| thread.state.get() != ThreadState::Terminated))
    }

    fn if_alive(self, action: impl FnOnce(&JavaThread)) -> JavaResult<u64> {
        self.thread.choice_point();
        if let Some(thread) = self.live_thread()? {
            action(thread);
        }
        Ok(0)
    }
}

/// A thread ends under the lock of its own object, so to look at it conflicts with the taking of that lock.
fn look_at_thread(thread: Thread, object: Oop) {
    thread.accessed_within_step(Access::volatile(Place::Header(object), AccessKind::Read), None);
}

pub(super) fn before_looking_at_thread(arguments: Arguments) -> JavaResult<()> {
    let thread = arguments.thread;
    thread.note_polling();
    thread.choice_point();
    look_at_thread(thread, arguments.object(0)?);
    Ok(())
}

fn live_threads(thread: Thread, _: Arguments) -> JavaResult<u64> {
    thread.note_polling();
    thread.choice_point();
    let length = thread.vm.threads.live_count() as i32;
    let array = thread.new_array(thread.metaspace().library_klass("[Ljava/lang/Thread;"), length)?;
    let live = thread.vm.threads.live().into_iter().filter(|live| live.state.get() != ThreadState::Terminated);
    for (index, object) in (0..length as u32).zip(live.filter_map(|live| live.object.get())) {
        look_at_thread(thread, object);
        thread.store_reference(thread.memory().element(array, BasicType::Reference, index), object.bits());
    }
    Ok(array.bits())
}

fn wait(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let millis = if arguments.method.argument_slots > 1 { arguments.long(1) } else { 0 };
    let millis = u64::try_from(millis)
        .map_err(|_| thread.throw("java/lang/IllegalArgumentException", "timeout value is negative"))?;
    returned(thread, thread.locker().wait(arguments.object(0)?, (millis > 0).then(|| millis.saturating_mul(1_000_000))))
}

fn returned(thread: Thread, result: Result<(), WaitError>) -> JavaResult<u64> {
    result.and(Ok(0)).map_err(|error| match error {
        WaitError::NotOwner => thread.throw("java/lang/IllegalMonitorStateException", "current thread is not owner"),
        WaitError::Interrupted => thread.throw("java/lang/InterruptedException", ""),
    })
}

fn sleep(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let nanos = arguments.long(0).max(0) as u64;
    thread.choice_point();
    if nanos == 0 {
        thread.yield_now();
    } else if !thread.is_interrupted() {
        park_in_state(thread, ParkReason::Sleep, Blocker::Time, Some(nanos));
    }
    if thread.take_interrupt() {
        Err(thread.throw("java/lang/InterruptedException", "sleep interrupted"))
    } else {
        Ok(0)
    }
}

fn park(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let nanos = arguments.long(0);
    thread.choice_point();
    if nanos >= 0 && !thread.is_interrupted() {
        park_in_state(thread, ParkReason::LockSupport, Blocker::Synchronizer, (nanos > 0).then_some(nanos as u64));
    }
    Ok(0)
}

fn park_in_state(thread: Thread, reason: ParkReason, blocker: Blocker, timeout_nanos: Option<u64>) {
    thread.set_state(
        thread.java_thread,
        if timeout_nanos.is_some() { ThreadState::TimedWaiting } else { ThreadState::Waiting },
        None,
    );
    thread.park(reason, blocker, timeout_nanos);
    thread.set_state(thread.java_thread, ThreadState::Runnable, None);
}

/// Atomic, because threads switch only before it.
fn compare_and_set(thread: Thread, arguments: Arguments, basic_type: BasicType) -> JavaResult<u64> {
    thread.poll();
    let is_reported = thread.scheduler.controlled_run().is_some();
    let place =
        is_reported.then_some(arguments.object(0)?).map(|it| place_at(thread, it, arguments.bits(1), basic_type));
    let access = place.map(|place| thread.before_access(Access::volatile(place, AccessKind::ReadModifyWrite)));
    let address = arguments.object(0)?.field(arguments.bits(1));
    let (expected, value) = (arguments.bits(3), arguments.bits(3 + basic_type.kind().slots()));
    let found = thread.memory().load(basic_type, address);
    let matches = (found ^ expected) << (64 - 8 * basic_type.size()) == 0;
    match basic_type {
        _ if !matches => {}
        BasicType::Reference => thread.store_reference(address, value),
        _ => thread.memory().store(basic_type, address, value),
    }
    match access {
        Some(access) if matches => thread.accessed(access, Some(value)),
        Some(access) => {
            thread.accessed(Access { kind: AccessKind::Read, ..access }, Some(found));
            thread.note_polling();
        }
        None => {}
    }
    Ok(matches.into())
}

/// What `Unsafe` means by an object and an offset.
fn place_at(thread: Thread, object: Oop, offset: u64, basic_type: BasicType) -> Place {
    if matches!(thread.metaspace().klass_of(object).shape, Shape::Array { .. }) {
        let first = (offset - thread.memory().objects.elements_offset(basic_type) as u64) / basic_type.size();
        return Place::Elements { array: object, basic_type, first: first as u32, count: 1 };
    }
    Place::Field { object, holder: thread.metaspace().field_holder(object, offset), offset, basic_type }
}
