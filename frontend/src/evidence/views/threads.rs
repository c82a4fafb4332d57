//! The wait-for graph of a thread dump: its cycles, then each lock with its waiters and its owner.

use hotglass_explain::imported::Describe;
use hotglass_trace::evidence::{Cycle, DumpedLock, DumpedThread, LockIdentity, ThreadDump, WaitKind};
use yew::prelude::*;

use crate::evidence::parts::{Sheet, card, figures, more, note};

const MAX_LOCKS: usize = 60;
const MAX_THREADS: usize = 12;

pub fn draw(sheet: Sheet) -> Option<Html> {
    let dump = sheet.current(&sheet.file.thread_dumps, |dump| dump.line)?;
    let lines: Vec<u64> = sheet.file.thread_dumps.iter().map(|dump| dump.line).collect();
    let locks = html! { <>{ for dump.locks.iter().take(MAX_LOCKS).map(|it| lock(sheet, dump, it)) }{ more(dump.locks.len(), MAX_LOCKS) }</> };
    Some(html! {
        <div class="sheet tone-neutral">
            { sheet.siblings("Dump", &lines, dump.line) }
            { figures(&[
                (if dump.is_whole { "Java threads" } else { "Java threads in this part" }, Some(dump.java_threads)),
                ("blocked on a monitor", Some(dump.blocked_threads)),
                ("deadlocks among them", dump.deadlock_count()),
            ]) }
            { for dump.cycles.iter().take(MAX_LOCKS).map(|it| cycle(sheet, dump, it)) }
            if !dump.locks.is_empty() { { card("Who waits for what, and who holds it", locks) } }
            { sheet.bars("Threads by state", &dump.by_state) }
        </div>
    })
}

fn cycle(sheet: Sheet, dump: &ThreadDump, cycle: &Cycle) -> Html {
    let link = |member: &DumpedThread| {
        let wanted = member.wait.and_then(|wait| dump.locks.iter().find(|lock| lock.object == wait.object));
        html! {
            <li>
                { thread(sheet, member) }
                <p class="wants">{ "↓ waits for " }{ wanted.map(object) }{ ", held by" }</p>
            </li>
        }
    };
    let behind: Vec<&str> =
        dump.threads_at(&cycle.behind).take(MAX_THREADS).map(|thread| thread.name.as_str()).collect();
    html! {
        <section class={classes!("card", "headline", if cycle.has_timeout { "tone-inflating" } else { "tone-danger" })}>
            <h2>{ if cycle.has_timeout { "A cycle that a timeout will break" } else { "Deadlock" } }</h2>
            <ol class="wait-cycle">{ for dump.threads_at(&cycle.members).take(MAX_LOCKS).map(link) }</ol>
            if !behind.is_empty() { { note(format!("Stuck behind it, but not part of it: {}", behind.join(", "))) } }
        </section>
    }
}

fn lock(sheet: Sheet, dump: &ThreadDump, lock: &DumpedLock) -> Html {
    let kinds = [
        (WaitKind::BlockedOn, "blocked →"),
        (WaitKind::ParkedOn, "parked →"),
        (WaitKind::Initialization, "needs →"),
        (WaitKind::WaitingOn, "in wait() ⇢"),
    ];
    let group = |(kind, verb): (WaitKind, &'static str)| {
        let waiters: Vec<&DumpedThread> = dump.waiters(lock, kind).collect();
        (!waiters.is_empty()).then(|| {
            html! {
                <div class="waiters">
                    <div>{ for waiters.iter().take(MAX_THREADS).map(|it| thread(sheet, it)) }{ more(waiters.len(), MAX_THREADS) }</div>
                    <span class="muted">{ verb }</span>
                </div>
            }
        })
    };
    let owner = lock.owner.and_then(|owner| dump.threads.get(owner));
    html! {
        <div class="wait-row">
            <div>{ for kinds.into_iter().filter_map(group) }</div>
            <span class="wanted tone-monitor">{ object(lock) }</span>
            <div class="holder">
                <span class="muted">{ if owner.is_some() { "held by →" } else { "no owner shown" } }</span>
                { owner.map(|owner| thread(sheet, owner)) }
            </div>
        </div>
    }
}

fn object(lock: &DumpedLock) -> Html {
    let class = lock.class.rsplit('.').next().unwrap_or_default();
    let name = match lock.identity {
        LockIdentity::Address => html! { <><b>{ class }</b>{ " " }<code>{ lock.object.to_string() }</code></> },
        LockIdentity::Hash => html! { <><b>{ class }</b><code>{ format!("@{:x}", lock.object.0) }</code></> },
        LockIdentity::Initialization => {
            html! { <>{ "initialisation of " }<b>{ if class.is_empty() { "a class" } else { class } }</b></> }
        }
    };
    html! { <span title={lock.describe()}>{ name }</span> }
}

fn thread(sheet: Sheet, thread: &DumpedThread) -> Html {
    let line = thread.wait.map_or(thread.line, |wait| wait.line);
    let place =
        thread.frame.as_ref().map(|frame| frame.rsplit(['(', '/']).next().unwrap_or_default().trim_end_matches(')'));
    html! {
        <button class={classes!("dumped-thread", sheet.mark(line))} title={thread.frame.clone()} onclick={sheet.seek(line)}>
            <b>{ &thread.name }</b>{ " " }<span class="muted">{ place }</span>
        </button>
    }
}
