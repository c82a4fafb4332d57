//! The wait-for graph of one dump. A thread waits for one lock, and a lock has one owner, so cycles never share a thread.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hotglass_trace::evidence::{Cycle, Doubt, DumpedLock, LockIdentity, ThreadDump, WaitKind};
use hotglass_trace::word::Word;

use super::initialization;
use super::stack::Stack;
use crate::tally::Tally;

pub fn of(mut stacks: Vec<Stack>) -> ThreadDump {
    stacks.retain(|stack| stack.is_java);
    add_named_owners(&mut stacks);
    let inferred = initialization::infer_owners(&mut stacks);
    let are_initializers_stuck = initialization::are_all_initializers_waiting(&stacks);
    let has_unknown_wait = stacks.iter().any(|stack| stack.is_blocked() && stack.thread.wait.is_none());
    // One such thread alone is most often `main`, for which nobody waits.
    let awaiters = || stacks.iter().filter(|stack| stack.awaits_thread());
    let may_await_each_other = awaiters().nth(1).is_some() || awaiters().any(|stack| stack.is_in_pool);
    let (mut dump, mut states) =
        (ThreadDump { java_threads: stacks.len() as u64, ..Default::default() }, Tally::default());
    let mut locks: BTreeMap<Word, DumpedLock> = BTreeMap::new();
    for stack in &mut stacks {
        dump.blocked_threads += u64::from(stack.is_blocked());
        states.add(stack.thread.state.as_deref().unwrap_or("state unknown"), stack.thread.line);
        let Some(wait) = stack.thread.wait else { continue };
        locks.entry(wait.object).or_insert(std::mem::take(&mut stack.wanted));
        // A thread in `wait()` still shows `- locked`.
        stack.held.retain(|held| *held != wait.object || wait.kind == WaitKind::ParkedOn);
    }
    for Stack { thread, held, .. } in stacks {
        let (index, mut is_involved) = (dump.threads.len(), thread.wait.is_some());
        if let Some(lock) = thread.wait.and_then(|wait| locks.get_mut(&wait.object)) {
            lock.waiters.push(index);
        }
        for object in held {
            locks.entry(object).and_modify(|lock| (lock.owner, is_involved) = (Some(index), true));
        }
        dump.threads.extend(is_involved.then_some(thread));
    }
    let wanted = dump.threads.iter().map(|thread| thread.wait.filter(|wait| wait.kind != WaitKind::WaitingOn));
    let next: Vec<Option<usize>> = wanted.map(|wait| locks.get(&wait?.object)?.owner).collect();
    dump.cycles = cycles(&next);
    for cycle in &mut dump.cycles {
        cycle.has_timeout = cycle.members.iter().any(|it| dump.threads[*it].state.as_deref() == Some("TIMED_WAITING"));
        let mut waits = cycle.members.iter().filter_map(|member| dump.threads[*member].wait);
        cycle.is_inferred = waits.any(|wait| inferred.contains(&wait.object));
    }
    let mut locks: Vec<DumpedLock> = locks.into_values().collect();
    let mut ownerless = locks.iter().filter(|lock| lock.owner.is_none() && must_have_owner(&dump, lock));
    let lacks_initializer = ownerless.clone().any(|lock| lock.identity == LockIdentity::Initialization);
    let doubt = if lacks_initializer && are_initializers_stuck && dump.cycles.is_empty() {
        Some(Doubt::StuckInitializers)
    } else {
        (has_unknown_wait || ownerless.next().is_some()).then_some(Doubt::UnknownOwner)
    };
    dump.doubts.extend(doubt);
    let awaits_signal = |owner: usize| next[owner].is_none() && dump.threads[owner].state.as_deref() == Some("WAITING");
    let has_waiting_owner = next.iter().flatten().copied().any(awaits_signal);
    dump.doubts.extend((may_await_each_other || has_waiting_owner).then_some(Doubt::UnknownWaker));
    locks.sort_by_cached_key(|lock| {
        Reverse((dump.waiters(lock, WaitKind::BlockedOn).count(), lock.owner.is_some(), lock.waiters.len()))
    });
    ThreadDump { locks, by_state: states.finish(), ..dump }
}

/// JMX names the owner on the waiter's line, even where the owner's stack is cut before its lock.
fn add_named_owners(stacks: &mut [Stack]) {
    let owned: Vec<_> = stacks.iter().filter_map(|it| Some((it.owner_id?, it.thread.wait?.object))).collect();
    if owned.is_empty() {
        return;
    }
    let by_id: BTreeMap<u64, usize> = stacks.iter().zip(0..).filter_map(|(it, index)| Some((it.id?, index))).collect();
    for (id, object) in owned {
        by_id.get(&id).into_iter().for_each(|owner| stacks[*owner].held.push(object));
    }
}

/// Idle threads park on conditions, queues, futures and latches, which nobody holds.
fn must_have_owner(dump: &ThreadDump, lock: &DumpedLock) -> bool {
    let is_lock = match lock.class.strip_prefix("java.util.concurrent.") {
        Some(class) => {
            class.starts_with("Semaphore")
                || class.starts_with("locks.") && class.contains("Lock")
                || class.ends_with("$Worker")
        }
        None => lock.class.ends_with("Sync") || lock.class.contains("Lock") || lock.class.contains("Mutex"),
    };
    dump.threads_at(&lock.waiters).filter_map(|thread| thread.wait).any(|wait| match wait.kind {
        WaitKind::BlockedOn | WaitKind::Initialization => true,
        WaitKind::ParkedOn => is_lock,
        WaitKind::WaitingOn => false,
    })
}

fn cycles(next: &[Option<usize>]) -> Vec<Cycle> {
    let mut cycles: Vec<Cycle> = Vec::new();
    // For each thread that has been seen: the cycle that it leads to.
    let (mut is_seen, mut fates) = (vec![false; next.len()], vec![None; next.len()]);
    for start in 0..next.len() {
        let (mut path, mut thread) = (Vec::new(), Some(start));
        while let Some(unseen) = thread.filter(|thread| !std::mem::replace(&mut is_seen[*thread], true)) {
            path.push(unseen);
            thread = next[unseen];
        }
        let Some(reached) = thread else { continue };
        if let Some(entry) = path.iter().position(|thread| *thread == reached) {
            let members = path.split_off(entry);
            members.iter().for_each(|member| fates[*member] = Some(cycles.len()));
            cycles.push(Cycle { members, behind: Vec::new(), has_timeout: false, is_inferred: false });
        }
        if let Some(cycle) = fates[reached] {
            path.iter().for_each(|thread| fates[*thread] = Some(cycle));
            cycles[cycle].behind.extend(path);
        }
    }
    cycles
}
