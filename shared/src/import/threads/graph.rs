//! The wait-for graph of one dump. A thread waits for one lock, and a lock has one owner, so cycles never share a thread.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::stack::Stack;
use crate::evidence::{Cycle, DumpedLock, ThreadDump, WaitKind};
use crate::import::tally::Tally;
use crate::word::Word;

pub fn of(mut stacks: Vec<Stack>) -> ThreadDump {
    stacks.retain(|stack| stack.is_java);
    let (mut dump, mut states) =
        (ThreadDump { java_threads: stacks.len() as u64, ..Default::default() }, Tally::default());
    let mut locks: BTreeMap<Word, DumpedLock> = BTreeMap::new();
    for stack in &mut stacks {
        dump.blocked_threads += u64::from(stack.is_blocked());
        states.add(stack.thread.state.as_deref().unwrap_or("state unknown"), stack.thread.line);
        let Some(wait) = stack.thread.wait else { continue };
        let class = std::mem::take(&mut stack.wanted_class);
        locks.entry(wait.object).or_insert(DumpedLock { object: wait.object, class, ..DumpedLock::default() });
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
    }
    let mut locks: Vec<DumpedLock> = locks.into_values().collect();
    locks.sort_by_cached_key(|lock| {
        Reverse((dump.waiters(lock, WaitKind::BlockedOn).count(), lock.owner.is_some(), lock.waiters.len()))
    });
    ThreadDump { locks, by_state: states.finish(), ..dump }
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
            cycles.push(Cycle { members, behind: Vec::new(), has_timeout: false });
        }
        if let Some(cycle) = fates[reached] {
            path.iter().for_each(|thread| fates[*thread] = Some(cycle));
            cycles[cycle].behind.extend(path);
        }
    }
    cycles
}
