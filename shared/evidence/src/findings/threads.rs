//! Findings about a file's thread dumps.

use hotglass_explain::imported::Describe;
use hotglass_explain::narration::count;
use hotglass_trace::evidence::Severity::{Notice, Problem};
use hotglass_trace::evidence::{Cycle, Doubt, DumpedLock, DumpedThread, FileReport, ThreadDump, WaitKind};

use super::{Findings, MAX_ALIKE, listed};

const FIRST_JDK_WITH_VIRTUAL_THREADS: u64 = 19;

pub fn find(file: &FileReport, findings: &mut Findings) {
    let Some(dump) = file.decisive_dump() else { return };
    dump.cycles.iter().take(MAX_ALIKE).for_each(|cycle| find_in_cycle(dump, cycle, findings));
    if let Some(line) = dump.reported_deadlock.filter(|_| dump.cycles.is_empty()) {
        let message = "Deadlock: the JVM's own search found one, but its report is cut off or could not be read.";
        findings.add((Problem, "deadlock", "deadlock"), [line], message);
    }
    if dump.doubts.contains(&Doubt::StuckInitializers) {
        let is_stuck = |it: &&DumpedThread| it.wait.is_some_and(|wait| wait.kind == WaitKind::Initialization);
        let stuck = || dump.threads.iter().filter(is_stuck);
        let message = format!(
            "Probably a deadlock in class initialisation: every thread in a static initialiser is itself waiting. \
             The dump does not show who initialises the class that is needed by {}.",
            listed(stuck().map(|thread| thread.name.clone()))
        );
        findings.add((Problem, "class_initialization", "deadlock"), waits(stuck()), message).inferred = true;
    }
    let is_in_cycle =
        |lock: &&DumpedLock| dump.cycles.iter().any(|it| lock.owner.is_some_and(|owner| it.members.contains(&owner)));
    let contended = dump.locks.iter().take(10 * MAX_ALIKE).filter(|lock| !is_in_cycle(lock));
    contended.take(MAX_ALIKE).for_each(|lock| find_at_lock(dump, lock, findings));

    let which = match file.thread_dump_count {
        1 => String::new(),
        dumps if file.thread_dumps.last().is_some_and(|last| last.line == dump.line) => {
            format!("In the last of {dumps} dumps: ")
        }
        dumps => format!("In the last of {dumps} dumps to show a deadlock: "),
    };
    let threads = count(dump.java_threads, "Java thread", "Java threads");
    let message =
        format!("{which}{threads}, {} blocked on a monitor.{}", dump.blocked_threads, verdict(dump, file.jdk));
    findings.add((Notice, "threads", "contention"), [dump.line], message);
    if dump.doubts.contains(&Doubt::VirtualThreads) {
        let message = "This JVM has virtual threads, which such a dump does not list. jcmd PID Thread.dump_to_file \
            does, in a format that Hotglass does not read.";
        findings.missing("deadlock", dump.line, message);
    }
    if let Some(lock) = dump.locks.iter().find(|lock| lock.owner.is_none() && lock.is_ownable_synchronizer()) {
        let line = waits(dump.threads_at(&lock.waiters)).next().unwrap_or(dump.line);
        findings.missing(
            "deadlock",
            line,
            format!("The dump shows no owner for a {}. {}", lock.class, why_no_owner(dump, lock)),
        );
    }
}

fn verdict(dump: &ThreadDump, jdk: Option<u64>) -> String {
    if dump.has_deadlock() || !dump.cycles.is_empty() || dump.doubts.contains(&Doubt::StuckInitializers) {
        return String::new();
    } else if dump.rules_out_deadlock() && jdk.is_none_or(|jdk| jdk >= FIRST_JDK_WITH_VIRTUAL_THREADS) {
        return " None of these waits in a cycle of locks, but such a dump lists no virtual threads.".to_owned();
    } else if dump.rules_out_deadlock() {
        return " None waits in a cycle of locks.".to_owned();
    }
    let reason = |doubt: &Doubt| match doubt {
        Doubt::UnreadLines => "some of its lines were not read",
        Doubt::VirtualThreads => "it leaves out the virtual threads",
        Doubt::PossibleCarriers => "its ForkJoinPool may run virtual threads, which it leaves out",
        Doubt::UnknownWaker => "a thread that others may need waits for a thread, a result or a signal",
        Doubt::UnknownOwner | Doubt::StuckInitializers => "it does not show who holds a lock that a thread waits for",
    };
    let reasons =
        (!dump.is_whole).then_some("nothing shows that it is whole").into_iter().chain(dump.doubts.iter().map(reason));
    format!(" The dump cannot rule out a deadlock: {}.", listed(reasons.map(str::to_owned)))
}

fn why_no_owner(dump: &ThreadDump, lock: &DumpedLock) -> &'static str {
    if lock.class.contains("ReadWriteLock") {
        "Readers probably hold it, and no dump lists those."
    } else if !dump.is_whole {
        "It may be in another part of the dump."
    } else if dump.lists_synchronizers {
        "Its owner may have ended without unlocking it, or be a virtual thread, or it is just changing hands."
    } else {
        "It lists those with jstack -l."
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
    let kinds = dump.threads_at(&cycle.members).filter_map(|thread| thread.wait).map(|wait| wait.kind);
    let wanted = match kinds.filter(|kind| *kind == WaitKind::Initialization).count() {
        0 => "a lock that the next holds",
        classes if classes == cycle.members.len() => "a class that the next is initialising",
        _ => "a lock that the next holds, or a class that it is initialising",
    };
    let (sort, message) = match cycle.members.len() {
        _ if cycle.has_timeout => {
            ((Notice, "timed_cycle", "deadlock"), format!("{members} wait for each other, but one has a timeout."))
        }
        1 => ((Problem, "deadlock", "deadlock"), format!("Deadlock: {members} waits for a lock that it holds itself.")),
        _ => ((Problem, "deadlock", "deadlock"), format!("Deadlock: {members} each wait for {wanted}.")),
    };
    findings.add(sort, waits(dump.threads_at(&cycle.members)), message + &behind).inferred = cycle.is_inferred;
}

fn find_at_lock(dump: &ThreadDump, lock: &DumpedLock, findings: &mut Findings) {
    let kinds = [WaitKind::BlockedOn, WaitKind::ParkedOn, WaitKind::Initialization];
    let Some(kind) = kinds.into_iter().find(|kind| dump.waiters(lock, *kind).next().is_some()) else { return };
    let waiters: Vec<&DumpedThread> = dump.waiters(lock, kind).collect();
    let (threads, title) = (count(waiters.len() as u64, "thread waits", "threads wait"), lock.describe());
    let lines = waits(waiters.iter().copied());
    match lock.owner.and_then(|owner| dump.threads.get(owner)) {
        Some(owner) => {
            let state = owner.state.as_ref().map(|state| format!(", itself {state}")).unwrap_or_default();
            let message = format!("{threads} for {title}, held by {}{state}.", owner.name);
            findings.add((Notice, "contention", "contention"), [owner.line].into_iter().chain(lines), message);
        }
        None if kind != WaitKind::BlockedOn => {}
        None if dump.is_whole && !dump.doubts.contains(&Doubt::UnreadLines) => {
            let message = format!(
                "{threads} for {title}, and no stack shows it locked. Most likely it is changing hands, \
                 or native code or a virtual thread has it. If a later dump shows the same, it resembles JDK-8077392."
            );
            findings.add((Notice, "no_owner", "jdk-8077392"), lines, message).inferred = true;
        }
        None => {
            let message = format!("{threads} for {title}. Its owner is not in this part of the dump.");
            findings.add((Notice, "contention", "contention"), lines, message);
        }
    }
}

fn waits<'a>(threads: impl Iterator<Item = &'a DumpedThread>) -> impl Iterator<Item = u64> {
    threads.filter_map(|thread| Some(thread.wait?.line))
}
