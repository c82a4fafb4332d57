//! The search on toy models, and against a search with no shortcut at all.

mod machine;
mod toy;

use std::collections::BTreeSet;
use std::num::NonZeroU64;
use std::ops::ControlFlow;

use hotglass_trace::exploration::MemoryModel::{self, Sc, Tso};
use hotglass_trace::record::FindingKind;
use hotglass_trace::settings::Tier;

use self::machine::Op::{self, *};
use self::machine::{End, Machine, generated};
use self::toy::Toy;
use super::*;

const INCREMENT: &[Op] = &[Load(0), Store(0, 1)];

fn toy(threads: &[&[Op]], is_wrong: fn(&End) -> bool) -> Toy {
    Toy::new(threads.iter().map(|ops| ops.to_vec()).collect(), is_wrong)
}

fn limits(preemptions: Option<u32>, memory: MemoryModel) -> SearchLimits {
    SearchLimits { preemptions, memory, schedules: NonZeroU64::new(200_000), ..SearchLimits::default() }
}

fn search_within(toy: &mut Toy, limits: SearchLimits) -> SearchReport {
    let settings = Settings { tier: Some(Tier::Interpreter), ..Settings::default() };
    explore(toy, &settings, limits, Share::WHOLE, &mut |_| ControlFlow::Continue(())).unwrap()
}

fn search(toy: &mut Toy, preemptions: Option<u32>) -> SearchReport {
    search_within(toy, limits(preemptions, Tso))
}

#[test]
fn a_lost_update_needs_one_preemption_and_its_schedule_replays() {
    let mut racy = toy(&[INCREMENT, INCREMENT], |end| end.words[0] != 2);
    let clean = search(&mut racy, Some(0));
    assert!(clean.finding.is_none() && clean.bound == Some(0) && !clean.complete, "{clean:?}");

    let failing = search(&mut racy, None).finding.unwrap();
    assert_eq!(failing.preemptions, 1);
    let execution = Execution::replaying(&failing.settings.schedule.unwrap());
    let mut progress = |_: &SearchReport| ControlFlow::Continue(());
    let mut watchdog = Watchdog::new(None, &mut progress);
    watchdog.begin_run(u64::MAX);
    let replayed = racy.run(Start { tier: None, is_from_scratch: true }, execution, &mut watchdog).unwrap();
    assert_eq!(replayed.findings.len(), 1);
}

#[test]
fn a_lock_leaves_one_schedule_for_each_order_of_taking_it_and_no_race() {
    let twice = [Lock(0), Load(0), Store(0, 1), Unlock(0)].repeat(2);
    let mut toy = toy(&[&twice, &twice, &twice], |end| end.words[0] != 6);
    let report = search(&mut toy, None);
    assert!(report.finding.is_none() && report.complete && report.races.is_empty(), "{report:?}");
    assert_eq!(report.outcomes.len(), 90);
    assert!(report.schedules < 400, "{}", report.schedules);
}

#[test]
fn locks_taken_in_opposite_orders_deadlock() {
    let (one, other) = ([Lock(0), Lock(1), Unlock(1), Unlock(0)], [Lock(1), Lock(0), Unlock(0), Unlock(1)]);
    let failing = search(&mut toy(&[&one, &other], |end| end.is_stuck), None).finding.unwrap();
    assert_eq!(failing.preemptions, 1);
}

#[test]
fn a_failure_among_many_threads_is_shrunk_to_what_it_needs() {
    let long = INCREMENT.repeat(5);
    let failing = search(&mut toy(&[long.as_slice(); 6], |end| end.words[0] != 30), None).finding.unwrap();
    assert_eq!(failing.preemptions, 1);
}

#[test]
fn threads_that_share_nothing_are_never_preempted() {
    let report = search(&mut toy(&[&INCREMENT.repeat(9), &[Load(1), Store(1, 1)].repeat(9)], |_| false), None);
    assert!(report.complete && report.schedules <= 2, "{report:?}");
}

#[test]
fn a_shortcut_withdraws_the_claim() {
    for preemptions in [Some(2), None] {
        let report = search(&mut toy(&[&[Shortcut], INCREMENT], |_| false), preemptions);
        assert!(report.bound.is_none() && !report.exhausted && report.left_out.len() == 1, "{report:?}");
    }
}

#[test]
fn two_loads_overtake_their_stores_unless_there_are_fences_or_no_buffers() {
    let both_missed = |end: &End| end.seen.iter().flatten().all(|&value| value == 0);
    let unfenced: [&[Op]; 2] = [&[Store(0, 1), Load(1)], &[Store(1, 1), Load(0)]];
    let failing = search(&mut toy(&unfenced, both_missed), None).finding.unwrap();
    assert!(failing.preemptions == 1 && failing.settings.schedule.unwrap().to_string().contains('+'));
    assert!(search_within(&mut toy(&unfenced, both_missed), limits(None, Sc)).complete);
    let fenced: [&[Op]; 2] = [&[Store(0, 1), Fence, Load(1)], &[Store(1, 1), Fence, Load(0)]];
    assert!(search(&mut toy(&fenced, both_missed), None).complete);
}

#[test]
fn a_race_is_listed_and_is_a_finding_only_on_request() {
    let report = search(&mut toy(&[&[Store(0, 1)], &[Load(0)]], |_| false), None);
    assert!(report.finding.is_none() && report.races.len() == 1 && report.outcomes.len() == 2, "{report:?}");
    let strict = SearchLimits { fail_on_race: true, ..limits(None, Tso) };
    let failing = search_within(&mut toy(&[&[Store(0, 1)], &[Load(0)]], |_| false), strict).finding.unwrap();
    assert_eq!(failing.kind, FindingKind::DataRace);
}

#[test]
fn one_checker_among_a_hundred_like_threads_is_drawn() {
    let mut threads = vec![vec![Store(0, 1), Store(1, 1)]; 99];
    threads.push(vec![Load(0), Load(1)]);
    let mut toy = Toy::new(threads, |end| end.seen[99] == [1, 0]);
    let within = SearchLimits { schedules: NonZeroU64::new(2_000), ..limits(None, Tso) };
    assert!(search_within(&mut toy, within).finding.is_some());
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("HOTGLASS_TOYS").map_or(300, |count| count.parse().unwrap())
}

#[test]
fn a_complete_search_reaches_the_same_ends_as_one_with_no_shortcut() {
    let mut incomplete = 0;
    for (seed, memory) in seeds().flat_map(|seed| [(seed, Sc), (seed, Tso)]) {
        let mut toy = Toy::new(generated(seed), |_| false);
        let all = Machine::new(&toy.threads).all_ends(memory, None);
        let is_complete =
            search_within(&mut toy, SearchLimits { schedules: NonZeroU64::new(20_000), ..limits(None, memory) })
                .complete;
        // With stores to hold, the largest have too many schedules. They claim nothing, and must invent nothing.
        incomplete += usize::from(!is_complete);
        assert!(
            toy.ends == all || !is_complete && toy.ends.is_subset(&all),
            "seed {seed}, {memory}: {:?}",
            toy.threads
        );
    }
    assert!(incomplete * 10 < seeds().count(), "{incomplete}");
}

/// The whole search also samples, which could hide a fault in this one.
#[test]
fn the_reduced_search_alone_reaches_them_too() {
    for seed in seeds() {
        let mut toy = Toy::new(generated(seed), |_| false);
        let (settings, mut progress) = (Settings::default(), |_: &SearchReport| ControlFlow::Continue(()));
        let mut runner = Runner::new(&mut toy, &settings, limits(None, Sc), &mut progress);
        let mut reduced = reduced::Reduced::default();
        while !reduced.is_finished() {
            assert!(reduced.run_next(&mut runner, None).is_ok());
        }
        assert!(reduced.completed_with().is_some(), "seed {seed}");
        assert_eq!(toy.ends, Machine::new(&toy.threads).all_ends(Sc, None), "seed {seed}: {:?}", toy.threads);
    }
}

#[test]
fn a_bounded_search_reaches_the_same_ends_as_every_schedule_within_its_bound() {
    for (seed, bound) in seeds().flat_map(|seed| (0..3).map(move |bound| (seed, bound))) {
        let mut toy = Toy::new(generated(seed), |_| false);
        let within: BTreeSet<End> = Machine::new(&toy.threads).all_ends(Sc, Some(bound));
        assert!(search_within(&mut toy, limits(Some(bound), Sc)).exhausted, "seed {seed}");
        assert_eq!(toy.ends, within, "seed {seed}, bound {bound}: {:?}", toy.threads);
    }
}

#[test]
fn a_merged_report_prefers_the_failure_that_a_replay_has_confirmed() {
    let confirmed = search(&mut toy(&[INCREMENT, INCREMENT], |end| end.words[0] != 2), None);
    let mut stopped = confirmed.clone();
    stopped.finding.iter_mut().for_each(|failing| failing.message += shrink::UNCONFIRMED);
    assert_eq!(merge(&[stopped, confirmed.clone()], 2).finding, confirmed.finding);
}
