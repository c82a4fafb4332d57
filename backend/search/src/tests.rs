//! The search on toy models: threads that are lists of steps over a few words.

use std::collections::BTreeSet;
use std::num::NonZeroU64;
use std::ops::ControlFlow;

use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::Finding;

use self::Step::*;
use super::*;

#[derive(Clone, Copy, Debug)]
enum Step {
    /// Into the thread's one register.
    Load(usize),
    /// The register, plus so much.
    Store(usize, u8),
    Lock(usize),
    Unlock(usize),
    /// Does nothing that others see, and tells the search that it has missed something.
    Shortcut,
}

/// The words, and then each thread's register.
type EndState = Vec<u8>;
const WORDS: usize = 3;

struct Toy {
    threads: Vec<Vec<Step>>,
    is_wrong: fn(&EndState) -> bool,
    ends: BTreeSet<EndState>,
}

#[derive(Clone)]
struct Machine<'a> {
    left: Vec<&'a [Step]>,
    state: EndState,
}

impl<'a> Machine<'a> {
    fn new(threads: &'a [Vec<Step>]) -> Self {
        Self { left: threads.iter().map(Vec::as_slice).collect(), state: vec![0; WORDS + threads.len()] }
    }

    fn ready(&self) -> Vec<usize> {
        let can_run = |thread: &usize| match self.left[*thread] {
            [Lock(word), ..] => self.state[*word] == 0,
            steps => !steps.is_empty(),
        };
        (0..self.left.len()).filter(can_run).collect()
    }

    fn step(&mut self, thread: usize) {
        match *self.left[thread].split_off_first().unwrap() {
            Load(word) => self.state[WORDS + thread] = self.state[word],
            Store(word, amount) => self.state[word] = self.state[WORDS + thread] + amount,
            Lock(word) => self.state[word] = 1,
            Unlock(word) => self.state[word] = 0,
            Shortcut => {}
        }
    }

    /// By trying every interleaving, with no reduction.
    fn all_ends(&self) -> BTreeSet<EndState> {
        let after = |thread| {
            let mut next = self.clone();
            next.step(thread);
            next.all_ends()
        };
        let ends: BTreeSet<_> = self.ready().into_iter().flat_map(after).collect();
        if ends.is_empty() { [self.state.clone()].into() } else { ends }
    }
}

impl Model for Toy {
    fn run(&mut self, _: Start, mut execution: Execution, watchdog: &mut Watchdog) -> Result<Run, Refusal> {
        let (mut machine, count) = (Machine::new(&self.threads), self.threads.len());
        let (mut current, mut points, mut work) = (0, vec![0; count], 0);
        // The current thread has had the choice point of its next step.
        let mut is_cleared = vec![false; count];
        while let ready @ [first, ..] = &machine.ready()[..] {
            let (thread, goes_on) = (ThreadId(current as u32), ready.contains(&current));
            if goes_on && is_cleared[current] {
                is_cleared[current] = false;
                machine.step(current);
                work += 1;
                assert!(watchdog.poll(work, &[]).is_continue());
                continue;
            }
            let (word, is_write) = match machine.left[current].first().filter(|_| goes_on) {
                Some(&Load(word)) => (Some(word), false),
                Some(&(Store(word, _) | Lock(word) | Unlock(word))) => (Some(word), true),
                Some(Shortcut) => (None, execution.gaps.insert(Gap::RacedCopy)),
                None => (None, false),
            };
            let variable = word.map(|word| Variable { class: 0, offset: word as u32, is_of_library: false });
            let matters = variable.is_none_or(|variable| {
                let (location, thread_count) = (variable.offset.into(), count as u32);
                execution.contention.note(Touch { variable, location, is_write, thread, parent: thread, thread_count })
            });
            let (cause, default) = if goes_on { (SwitchCause::Step, current) } else { (SwitchCause::Block, *first) };
            let alternative = |&other: &usize| Alternative {
                thread: ThreadId(other as u32),
                preempts: goes_on,
                is_parked: false,
                cuts_timeout_short: false,
            };
            let alternatives =
                |test: Test| ready.iter().filter(|&&other| other != default).map(alternative).find(|&it| test(it));
            let (number, default) = (points[current], ThreadId(default as u32));
            (points[current], is_cleared[current]) = (number + 1, goes_on);
            let point = ChoicePoint { thread, number, cause, default, variable, matters, alternatives: &alternatives };
            current = execution.choose(&point).0 as usize;
        }
        let kind = match machine.left.iter().all(|steps| steps.is_empty()) {
            true => (self.is_wrong)(&machine.state).then_some(FindingKind::UncaughtException),
            false => Some(FindingKind::Deadlock),
        };
        let findings = kind.map(|kind| Finding { kind, message: String::new(), cycle: Vec::new() });
        self.ends.insert(machine.state);
        Ok(Run { execution, findings: findings.into_iter().collect(), work, is_finished: true })
    }
}

fn toy(threads: &[&[Step]], is_wrong: fn(&EndState) -> bool) -> Toy {
    Toy { threads: threads.iter().map(|steps| steps.to_vec()).collect(), is_wrong, ends: BTreeSet::new() }
}

fn search(toy: &mut Toy, preemptions: Option<u32>) -> SearchReport {
    let settings = Settings { tier: Some(Tier::Interpreter), ..Settings::default() };
    let limits = SearchLimits { preemptions, schedules: NonZeroU64::new(50_000), ..SearchLimits::default() };
    explore(toy, &settings, limits, &mut |_| ControlFlow::Continue(())).unwrap()
}

const INCREMENT: &[Step] = &[Load(0), Store(0, 1)];

#[test]
fn a_lost_update_needs_one_preemption_and_its_schedule_replays() {
    let mut racy = toy(&[INCREMENT, INCREMENT], |end| end[0] != 2);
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
fn a_lock_makes_the_counter_right_in_every_schedule() {
    let locked: &[Step] = &[Lock(1), Load(0), Store(0, 1), Unlock(1)];
    let report = search(&mut toy(&[locked, locked, locked], |end| end[0] != 3), None);
    assert!(report.finding.is_none() && report.complete, "{report:?}");
}

#[test]
fn locks_taken_in_opposite_orders_deadlock() {
    let (one, other) = ([Lock(0), Lock(1), Unlock(1), Unlock(0)], [Lock(1), Lock(0), Unlock(0), Unlock(1)]);
    let failing = search(&mut toy(&[&one, &other], |_| false), None).finding.unwrap();
    assert_eq!((failing.kind, failing.preemptions), (FindingKind::Deadlock, 1));
}

#[test]
fn a_failure_among_many_threads_is_shrunk_to_what_it_needs() {
    let long = INCREMENT.repeat(5);
    let failing = search(&mut toy(&[long.as_slice(); 6], |end| end[0] != 30), None).finding.unwrap();
    assert_eq!(failing.preemptions, 1);
}

#[test]
fn threads_that_share_nothing_are_never_preempted() {
    let report = search(&mut toy(&[&INCREMENT.repeat(9), &[Load(1), Store(1, 1)].repeat(9)], |_| false), None);
    assert!(report.complete && report.schedules <= 2, "{report:?}");
}

#[test]
fn a_shortcut_withdraws_the_claim() {
    let report = search(&mut toy(&[&[Shortcut], INCREMENT], |_| false), Some(2));
    assert!(report.bound.is_none() && !report.exhausted && report.left_out.len() == 1, "{report:?}");
}

#[test]
fn a_complete_search_reaches_every_end_that_brute_force_does() {
    for seed in 0..150 {
        let mut random = oorandom::Rand32::new(seed);
        let mut step = || match (random.rand_range(0..2), random.rand_range(0..WORDS as u32) as usize) {
            (0, word) => Load(word),
            (_, word) => Store(word, random.rand_range(1..4) as u8),
        };
        // Thread 0 only stands for a main thread that has started the others.
        let threads = vec![vec![], vec![step(), step(), step()], vec![step(), step()], vec![step(), step()]];
        let mut toy = Toy { threads, is_wrong: |_| false, ends: BTreeSet::new() };
        assert!(search(&mut toy, Some(9)).complete, "seed {seed}");
        assert_eq!(toy.ends, Machine::new(&toy.threads).all_ends(), "seed {seed}: {:?}", toy.threads);
    }
}
