//! Findings about a thread dump.

use super::{Findings, MAX_ALIKE, listed};
use crate::evidence::Severity::{Notice, Problem};
use crate::evidence::{Cycle, DumpedLock, DumpedThread, ThreadDump, WaitKind};
use crate::narration::count;

pub fn find(dump: &ThreadDump, findings: &mut Findings) {
    dump.cycles.iter().take(MAX_ALIKE).for_each(|cycle| find_in_cycle(dump, cycle, findings));
    let is_in_cycle =
        |lock: &&DumpedLock| dump.cycles.iter().any(|it| lock.owner.is_some_and(|owner| it.members.contains(&owner)));
    let contended = dump.locks.iter().take(10 * MAX_ALIKE).filter(|lock| !is_in_cycle(lock));
    contended.take(MAX_ALIKE).for_each(|lock| find_at_lock(dump, lock, findings));

    let threads = count(dump.java_threads, "Java thread", "Java threads");
    let verdict = match (dump.deadlocks().next(), dump.is_whole) {
        (Some(_), _) => "",
        (None, true) => " None waits in a cycle.",
        (None, false) => " None of these waits in a cycle, but the dump is not whole.",
    };
    let message = format!("{threads}, {} blocked on a monitor.{verdict}", dump.blocked_threads);
    findings.add((Notice, "threads", "contention"), [dump.line], message);

    let is_ownerless =
        |lock: &&DumpedLock| lock.owner.is_none() && lock.class.ends_with("Sync") && lock.class.contains("Lock$");
    if let Some(lock) = dump.locks.iter().find(is_ownerless) {
        let message = format!("The dump shows no owner for a {}. It lists those with jstack -l.", lock.class);
        findings.missing("deadlock", waits(dump.threads_at(&lock.waiters)).next().unwrap_or(dump.line), message);
    }
}

fn find_in_cycle(dump: &ThreadDump, cycle: &Cycle, findings: &mut Findings) {
    let members = listed(dump.threads_at(&cycle.members).map(|thread| thread.name.clone()));
    let behind = match cycle.behind.len() {
        0 => String::new(),
        _ => format!(
            " Stuck behind it, but not part of it: {}.",
            listed(dump.threads_at(&cycle.behind).map(|it| it.name.clone()))
        ),
    };
    let (sort, message) = match cycle.members.len() {
        _ if cycle.has_timeout => {
            ((Notice, "timed_cycle", "deadlock"), format!("{members} wait for each other, but one has a timeout."))
        }
        1 => ((Problem, "deadlock", "deadlock"), format!("Deadlock: {members} waits for a lock that it holds itself.")),
        _ => (
            (Problem, "deadlock", "deadlock"),
            format!("Deadlock: {members} each wait for a lock that the next holds."),
        ),
    };
    findings.add(sort, waits(dump.threads_at(&cycle.members)), message + &behind);
}

fn find_at_lock(dump: &ThreadDump, lock: &DumpedLock, findings: &mut Findings) {
    let kind =
        if dump.waiters(lock, WaitKind::BlockedOn).next().is_some() { WaitKind::BlockedOn } else { WaitKind::ParkedOn };
    let waiters: Vec<&DumpedThread> = dump.waiters(lock, kind).collect();
    let (threads, DumpedLock { class, object, .. }) =
        (count(waiters.len() as u64, "thread waits", "threads wait"), lock);
    let lines = waits(waiters.iter().copied());
    match lock.owner.and_then(|owner| dump.threads.get(owner)) {
        _ if waiters.is_empty() => {}
        Some(owner) => {
            let state = owner.state.as_ref().map(|state| format!(", itself {state}")).unwrap_or_default();
            let message = format!("{threads} for the {class} at {object}, held by {}{state}.", owner.name);
            findings.add((Notice, "contention", "contention"), [owner.line].into_iter().chain(lines), message);
        }
        None if kind == WaitKind::ParkedOn => {}
        None if dump.is_whole => {
            let message = format!(
                "{threads} for the {class} at {object}, and no stack shows it locked. Most likely it is changing hands, \
                 or native code or a virtual thread has it. If a later dump shows the same, it resembles JDK-8077392."
            );
            findings.add((Notice, "no_owner", "jdk-8077392"), lines, message).inferred = true;
        }
        None => {
            let message = format!("{threads} for the {class} at {object}. Its owner is not in this part of the dump.");
            findings.add((Notice, "contention", "contention"), lines, message);
        }
    }
}

fn waits<'a>(threads: impl Iterator<Item = &'a DumpedThread>) -> impl Iterator<Item = u64> {
    threads.filter_map(|thread| Some(thread.wait?.line))
}
