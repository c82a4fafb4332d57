//! What a run with a schedule records of the program's steps, and the interleaving that is made of them.

use hotglass_explain::interleaving::{Deed, Interleaving, Layout, Mark, Row, Step};
use hotglass_explain::narration::{narrate, object_name, thread_name};
use hotglass_trace::event::{EventKind, OrderCause};
use hotglass_trace::recording::Recording;

use crate::support::{Folder, jdk_home, sample};

#[test]
fn calls_of_the_library_read_alike_in_every_tier_and_on_every_jdk() {
    let folder = with_sample("Synchronizers");
    let sentences = |options: &str| {
        folder.run(&format!("run Synchronizers.java --schedule default {options} --trace t.hgt")).prints("ada 3 5\n");
        let trace = folder.trace("t.hgt");
        let is_of_library = |kind: &str| kind.starts_with("library_") || kind.starts_with("synchronizer_");
        let events = trace.events().iter().filter(|event| is_of_library(event.kind.name()));
        events.map(|event| narrate(&trace, event).display(&trace).to_string()).collect::<Vec<_>>()
    };
    let interpreted = sentences("--tier interpreter");
    for expected in [
        "task called ready.await()",
        "ready has 1 waiter",
        "lock is held by main and has 1 waiter, holds 1",
        "task called shelf.readLock().lock()",
        "shelf is held by main and has 1 waiter, holds 1, read locks 0",
        "shelf has 0 waiters, holds 0, read locks 1",
        "queue has 1 waiter, size 0",
        "task got 3 from queue.take()",
        "permits has 1 waiter, permits 0",
        "task got true from names.add(\"ada\")",
        "task got 5 from total.addAndGet(5)",
        "future has 1 waiter, done false",
        "lock.unlock() threw IllegalMonitorStateException in main",
    ] {
        assert!(interpreted.iter().any(|sentence| sentence == expected), "no {expected:?} in {interpreted:#?}");
    }
    for tier in ["baseline", "optimized"] {
        assert_eq!(sentences(&format!("--tier {tier}")), interpreted, "{tier}");
    }
    for release in [8, 11, 21, 25] {
        assert_eq!(sentences(&format!("--jdk {}", jdk_home(release).display())), interpreted, "JDK {release}");
    }
}

#[test]
fn recording_the_calls_moves_no_switch_and_costs_no_time() {
    let folder = with_sample("Synchronizers");
    for tier in ["interpreter", "baseline", "optimized"] {
        let switches = |detail: &str| {
            let options = format!("--schedule default --tier {tier} --detail {detail}");
            folder.run(&format!("run Synchronizers.java {options} --trace t.hgt")).exits(0);
            let trace = folder.trace("t.hgt");
            let switches = trace.events().iter().filter(|event| matches!(event.kind, EventKind::ThreadSwitched { .. }));
            switches.map(|event| (event.thread, event.kind.clone())).collect::<Vec<_>>()
        };
        assert_eq!(switches("locks"), switches("monitors"), "{tier}");
    }
}

#[test]
fn a_call_that_hands_something_over_happens_before_the_one_that_receives_it() {
    let folder = with_sample("Synchronizers");
    folder.run("run Synchronizers.java --schedule default --trace t.hgt").exits(0);
    let trace = folder.trace("t.hgt");
    let interleaving = Interleaving::of(&trace);
    let said = |index: usize| said(&trace, &interleaving.steps[index]);
    let orders = Layout::of(&interleaving, &trace, false).orders;
    let orders: Vec<_> = orders.iter().map(|order| format!("{} / {}", said(order.from), said(order.to))).collect();
    for expected in [
        "main: start task / task: lock.lock()",
        "main: lock.unlock() / task: …ready.await() returns",
        "main: queue.put(3) / task: …queue.take() → 3",
        "main: permits.release() / task: …permits.acquire() returns",
    ] {
        assert!(orders.iter().any(|order| order == expected), "no {expected:?} in {orders:#?}");
    }
}

#[test]
fn a_deadlock_on_reentrant_locks_names_their_owners_and_waiters() {
    let folder = with_sample("TwoLocks");
    folder.run("explore TwoLocks.java --trace t.hgt").exits(1);
    let trace = folder.trace("t.hgt");
    let locks = trace.latest_state().synchronizers().map(|(id, lock)| {
        let [owner, waiter] = [lock.owner.unwrap(), lock.waiters[0]].map(|thread| thread_name(&trace, thread));
        format!("{}: {owner}, then {waiter}", object_name(&trace, id))
    });
    let mut locks: Vec<String> = locks.collect();
    locks.sort();
    assert_eq!(locks, ["left: alice, then bob", "right: bob, then alice"]);
    assert!(matches!(Interleaving::of(&trace).first_marked(Mark::BreakingSwitch).unwrap().deed, Deed::Preempt(_)));
}

#[test]
fn a_failure_after_a_million_steps_has_a_small_trace_that_ends_in_what_led_to_it() {
    let folder = with_sample("LateFailure");
    folder.run("run LateFailure.java --schedule default --trace t.hgt").exits(1).says(&["total is 1"]);
    let trace = folder.trace("t.hgt");
    assert!(trace.events().len() < 40_000, "{} events", trace.events().len());

    let interleaving = Interleaving::of(&trace);
    let of_counter = interleaving.steps.iter().filter(|step| thread_name(&trace, step.thread) == "counter");
    let accesses = of_counter.map(|step| match step.deed {
        Deed::Read | Deed::Write => 1,
        Deed::LeftOut(count) => count,
        _ => 0,
    });
    assert_eq!(accesses.sum::<u64>(), 1_200_000);
    let rows = drawn(&trace, &interleaving);
    assert!(rows.len() < 100, "{rows:#?}");
    for expected in ["main: read total → 0", "counter: write total = 600000", "main: write total = 1"] {
        assert!(rows.iter().any(|row| row == expected), "no {expected:?} in {rows:#?}");
    }
}

#[test]
fn a_failure_after_half_a_million_locks_is_in_a_small_trace_with_its_last_block() {
    let folder = with_sample("LateLocks");
    for profile in ["jdk8", "jdk17", "jdk25"] {
        let line = format!("run LateLocks.java --profile {profile} --schedule default --trace t.hgt");
        folder.run(&line).exits(1).says(&["the last ticket"]);
        let trace = folder.trace("t.hgt");
        assert!(trace.events().len() < 250_000, "{profile}: {} events", trace.events().len());
        let rows = drawn(&trace, &Interleaving::of(&trace));
        assert!(rows.iter().any(|row| row.ends_with("write tickets = 499990")), "{profile}: {rows:#?}");
    }
}

#[test]
fn of_a_hundred_threads_the_two_that_race_get_the_columns() {
    let folder = with_sample("Crowd");
    folder.run("run Crowd.java --schedule default --trace t.hgt").prints("100 2\n");
    let trace = folder.trace("t.hgt");
    let interleaving = Interleaving::of(&trace);
    let layout = Layout::of(&interleaving, &trace, false);
    let columns: Vec<String> = layout.columns.iter().map(|thread| thread_name(&trace, *thread)).collect();
    assert_eq!((columns, layout.folded_threads), (vec!["worker-41".to_owned(), "worker-42".to_owned()], 99));

    let said = |index: usize| said(&trace, &interleaving.steps[index]);
    let (earlier, later) = interleaving.races[0];
    assert_eq!([said(earlier), said(later)], ["worker-41: write unguarded = 1", "worker-42: read unguarded → 1"]);
    let handover = layout.orders.iter().find(|order| order.cause == OrderCause::Monitor).unwrap();
    assert_eq!([said(handover.from), said(handover.to)], ["worker-41: unlock lock", "worker-42: lock lock"]);
}

fn with_sample(name: &str) -> Folder {
    Folder::with(&[(&format!("{name}.java"), &sample(&format!("interleaving/{name}")))])
}

/// The steps that have a row of their own.
fn drawn(trace: &Recording, interleaving: &Interleaving) -> Vec<String> {
    let rows = Layout::of(interleaving, trace, false).rows.into_iter();
    rows.filter(|row| matches!(row, Row::Step(_))).map(|row| said(trace, &interleaving.steps[row.steps()[0]])).collect()
}

fn said(trace: &Recording, step: &Step) -> String {
    format!("{}: {}", thread_name(trace, step.thread), step.words(trace).display(trace)).replace('\u{2060}', "")
}
