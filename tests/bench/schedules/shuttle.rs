//! The peer of `LockTwice.java`: three threads take a JDK 17 lock twice each, with shuttle choosing the schedules.
//!
//! The steps are those of the VM's interpreter and runtime, and as there, a change to the queues is one step. Takes
//! `random` or `pct` and a number of schedules, and prints how many it ran in a second. Shuttle's depth-first search
//! is left out: it wakes a parked thread spuriously for ever.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use shuttle::scheduler::{PctScheduler, RandomScheduler};
use shuttle::sync::atomic::AtomicU64;
use shuttle::thread::{self, Thread};
use shuttle::{Config, Runner};

const INFLATING: u64 = 0;
const UNLOCKED: u64 = 1;
const INFLATED: u64 = 2;

#[derive(Default)]
struct Lock {
    mark: AtomicU64,
    header: AtomicU64,
    owner: AtomicU64,
    successor: AtomicU64,
    contentions: AtomicU64,
    /// Stands for the switch point before a change to the queue.
    queue_step: AtomicU64,
    entrants: Mutex<VecDeque<(u64, Thread)>>,
    count: AtomicU64,
}

impl Lock {
    /// `me` stands for both the thread and its lock record.
    fn lock(&self, me: u64) {
        for _path in ["fast", "slow"] {
            if self.mark.load(SeqCst) == UNLOCKED && swap(&self.mark, UNLOCKED, me) {
                return;
            }
        }
        self.inflate();
        if (0..2).any(|_| swap(&self.owner, 0, me)) {
            return;
        }
        self.contentions.fetch_add(1, SeqCst);
        if !(0..2).any(|_| swap(&self.owner, 0, me)) {
            self.queue(|entrants| entrants.push_front((me, thread::current())));
            while !swap(&self.owner, 0, me) {
                if !swap(&self.successor, me, 0) {
                    thread::park();
                }
            }
            self.queue(|entrants| entrants.retain(|(entrant, _)| *entrant != me));
            swap(&self.successor, me, 0);
        }
        self.contentions.fetch_sub(1, SeqCst);
    }

    fn unlock(&self, me: u64) {
        if swap(&self.mark, me, UNLOCKED) {
            return;
        }
        self.inflate();
        assert_eq!(self.owner.load(SeqCst), me);
        loop {
            self.owner.store(0, SeqCst);
            let is_seen_to = self.successor.load(SeqCst) != 0 || self.entrants.lock().expect("unpoisoned").is_empty();
            if is_seen_to || !swap(&self.owner, 0, me) {
                return;
            }
            if let Some((wakee, thread)) = self.queue(|entrants| entrants.front().cloned()) {
                self.successor.store(wakee, SeqCst);
                self.owner.store(0, SeqCst);
                return thread.unpark();
            }
        }
    }

    fn inflate(&self) {
        loop {
            match self.mark.load(SeqCst) {
                INFLATED => return,
                INFLATING => thread::yield_now(),
                found if swap(&self.mark, found, INFLATING) => {
                    self.header.store(UNLOCKED, SeqCst);
                    self.owner.store(if found == UNLOCKED { 0 } else { found }, SeqCst);
                    return self.mark.store(INFLATED, SeqCst);
                }
                _ => {}
            }
        }
    }

    fn queue<T>(&self, change: impl FnOnce(&mut VecDeque<(u64, Thread)>) -> T) -> T {
        self.queue_step.load(SeqCst);
        change(&mut self.entrants.lock().expect("unpoisoned"))
    }
}

fn swap(word: &AtomicU64, expected: u64, value: u64) -> bool {
    word.compare_exchange(expected, value, SeqCst, SeqCst).is_ok()
}

fn lock_twice_each() {
    let lock = Arc::new(Lock { mark: AtomicU64::new(UNLOCKED), ..Lock::default() });
    let threads = [4, 8, 12].map(|me| {
        let lock = Arc::clone(&lock);
        thread::spawn(move || {
            for _ in 0..2 {
                lock.lock(me);
                lock.count.store(lock.count.load(SeqCst) + 1, SeqCst);
                lock.unlock(me);
            }
        })
    });
    threads.into_iter().for_each(|thread| thread.join().expect("no thread fails"));
    assert_eq!(lock.count.load(SeqCst), 6);
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let schedules = arguments[1].parse().expect("a number of schedules");
    let mut config = Config::new();
    config.silence_warnings = true;
    let started = Instant::now();
    let ran = match arguments[0].as_str() {
        "random" => Runner::new(RandomScheduler::new_from_seed(0, schedules), config).run(lock_twice_each),
        _ => Runner::new(PctScheduler::new_from_seed(0, 3, schedules), config).run(lock_twice_each),
    };
    println!("{}", ran as f64 / started.elapsed().as_secs_f64());
}
