//! Threads that are lists of ops over a few words, with x86's store buffers, and a search of them with no shortcut.
//! The product's tests use it too, for the same programs in Java.

use std::collections::{BTreeSet, HashSet, VecDeque};

use hotglass_trace::exploration::MemoryModel;

use self::Op::*;

pub const WORDS: usize = 3;
/// The one volatile word.
pub const FLAG: usize = WORDS;
const LOCKS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Load(usize),
    /// What the thread loaded last, plus so much.
    Store(usize, u8),
    /// An atomic addition to the volatile word, and a load of it.
    Publish(u8),
    Acquire,
    /// Skips the next op if the last load gave 0.
    SkipIfZero,
    Fence,
    Lock(usize),
    Unlock(usize),
    /// Does nothing that others see, and tells the search that it has missed something.
    Shortcut,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct End {
    pub words: [u8; WORDS + 1],
    /// What each thread has loaded.
    pub seen: Vec<Vec<u8>>,
    pub is_stuck: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Machine<'a> {
    pub left: Vec<&'a [Op]>,
    pub buffers: Vec<VecDeque<(usize, u8)>>,
    is_locked: [bool; LOCKS],
    state: End,
}

impl<'a> Machine<'a> {
    pub fn new(threads: &'a [Vec<Op>]) -> Self {
        let state = End { seen: vec![Vec::new(); threads.len()], ..End::default() };
        let (left, buffers) = (threads.iter().map(Vec::as_slice).collect(), vec![VecDeque::new(); threads.len()]);
        Self { left, buffers, is_locked: [false; LOCKS], state }
    }

    /// By trying every interleaving, and every moment for each store to leave its buffer. `bound` is on preemptions.
    pub fn all_ends(self, memory: MemoryModel, bound: Option<u32>) -> BTreeSet<End> {
        let (mut ends, mut seen, mut pending) = (BTreeSet::new(), HashSet::new(), vec![(self, None, 0)]);
        while let Some(node) = pending.pop() {
            if !seen.insert(node.clone()) {
                continue;
            }
            let (machine, running, spent) = node;
            let before = pending.len();
            for thread in 0..machine.left.len() {
                let cost = spent + u32::from(running.is_some_and(|it| it != thread && machine.can_run(it)));
                if machine.can_run(thread) && bound.is_none_or(|bound| cost <= bound) {
                    let mut next = machine.clone();
                    next.step(thread);
                    next.commit(thread, if memory == MemoryModel::Sc { 0 } else { usize::MAX });
                    pending.push(if bound.is_some() { (next, Some(thread), cost) } else { (next, None, 0) });
                }
                if let Some(kept) = machine.buffers[thread].len().checked_sub(1) {
                    let mut next = machine.clone();
                    next.commit(thread, kept);
                    pending.push((next, running, spent));
                }
            }
            ends.extend((pending.len() == before).then(|| machine.end()));
        }
        ends
    }

    pub fn can_run(&self, thread: usize) -> bool {
        self.left[thread].first().is_some_and(|&op| !matches!(op, Lock(lock) if self.is_locked[lock]))
    }

    pub fn step(&mut self, thread: usize) {
        let op = *self.left[thread].split_off_first().unwrap();
        let last = self.state.seen[thread].last().copied().unwrap_or(0);
        if drains(op) {
            self.commit(thread, 0);
        }
        match op {
            Load(word) => {
                let forwarded = self.buffers[thread].iter().rfind(|store| store.0 == word);
                self.state.seen[thread].push(forwarded.map_or(self.state.words[word], |store| store.1));
            }
            Acquire => self.state.seen[thread].push(self.state.words[FLAG]),
            Store(word, amount) => self.buffers[thread].push_back((word, last + amount)),
            Publish(amount) => self.state.words[FLAG] += amount,
            SkipIfZero if last == 0 => self.left[thread] = &self.left[thread][1..],
            Lock(lock) | Unlock(lock) => self.is_locked[lock] = op == Lock(lock),
            SkipIfZero | Fence | Shortcut => {}
        }
    }

    pub fn commit(&mut self, thread: usize, kept: usize) {
        while self.buffers[thread].len() > kept {
            let (word, value) = self.buffers[thread].pop_front().unwrap();
            self.state.words[word] = value;
        }
    }

    pub fn end(&self) -> End {
        End { is_stuck: self.left.iter().any(|ops| !ops.is_empty()), ..self.state.clone() }
    }
}

pub fn drains(op: Op) -> bool {
    matches!(op, Fence | Publish(_) | Lock(_) | Unlock(_))
}

/// Threads of loads, stores, atomic additions, branches, fences and nested locks.
pub fn generated(seed: u64) -> Vec<Vec<Op>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut below = |limit: usize| random.u32(0..limit as u32) as usize;
    let count = 2 + below(2);
    let mut thread = || {
        let mut ops = Vec::new();
        for _ in 0..1 + below(if count == 2 { 5 } else { 3 }) {
            let (word, amount) = (below(WORDS), 1 + below(3) as u8);
            match below(12) {
                0..4 => ops.push(Load(word)),
                4..8 => ops.push(Store(word, amount)),
                8 => ops.extend([Load(word), SkipIfZero, Store(below(WORDS), amount)]),
                9 => ops.push(Fence),
                10 => ops.push(Publish(amount)),
                _ => ops.extend([Acquire, SkipIfZero, Load(word)]),
            }
        }
        for lock in [below(2), 2] {
            let (start, end) = (below(ops.len() + 1), below(ops.len() + 1));
            let splits_branch = |at: usize| at > 0 && matches!(ops[at - 1], SkipIfZero);
            if below(2) == 0 && start <= end && !splits_branch(start) && !splits_branch(end) {
                ops.insert(end, Unlock(lock));
                ops.insert(start, Lock(lock));
            }
        }
        ops
    };
    (0..count).map(|_| thread()).collect()
}
