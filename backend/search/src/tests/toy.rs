//! The toy machine as a model, which tells the search what the VM would.

use std::collections::BTreeSet;

use hotglass_trace::exploration::{RacingAccess, RacingKind};
use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::{Finding, FindingKind};

use super::machine::Op::{self, *};
use super::machine::{End, FLAG, Machine, drains};
use crate::*;

pub struct Toy {
    pub threads: Vec<Vec<Op>>,
    is_wrong: fn(&End) -> bool,
    pub ends: BTreeSet<End>,
}

/// What an op touches. Each op is a site of its own.
fn touch_of(op: Op, thread: usize, left: usize) -> Option<Touch> {
    let at = |offset: usize, is_write| {
        let variable = Variable { class: 0, offset: offset as u32, is_of_library: false };
        Touch::plain(variable, Location { object: 0, offset: offset as u64 }, is_write)
    };
    let site = Some(Site { method: thread as u32, index: left as u32 });
    Some(match op {
        Load(word) => Touch { site, ..at(word, false) },
        Store(word, _) => Touch { site, ..at(word, true) },
        Acquire => Touch { acquires: true, ..at(FLAG, false) },
        Publish(_) => Touch { acquires: true, releases: true, ..at(FLAG, true) },
        Lock(lock) | Unlock(lock) => at(FLAG + 1 + lock, true),
        SkipIfZero | Fence | Shortcut => return None,
    })
}

/// One run.
struct Runtime<'a> {
    machine: Machine<'a>,
    execution: Execution,
    points: Vec<u32>,
    /// The thread has had the switch point before its next op.
    is_cleared: Vec<bool>,
    /// It has found the lock that it wants taken.
    is_parked: Vec<bool>,
    /// For each store in each buffer, whether a load has overtaken it.
    overtaken: Vec<Vec<bool>>,
    findings: Vec<Finding>,
}

impl Runtime<'_> {
    fn run(&mut self) {
        let mut running = self.after_block(0);
        while let Some(thread) = running {
            running = self.advance(thread);
        }
    }

    /// Gives the thread that runs next.
    fn advance(&mut self, thread: usize) -> Option<usize> {
        let left = self.machine.left[thread];
        let touch = left.first().and_then(|&op| touch_of(op, thread, left.len()));
        if !std::mem::replace(&mut self.is_cleared[thread], true) {
            let subject = match (left.first(), touch) {
                (_, None) => Subject::Fence,
                (Some(Unlock(_)), Some(lock)) => Subject::Unlock(lock.variable),
                (_, Some(touch)) => Subject::Variable(touch.variable, touch.location),
            };
            return Some(self.offer(thread, subject, left.first().is_none_or(|&op| drains(op)), usize::MAX));
        }
        let id = ThreadId(thread as u32);
        if !self.machine.can_run(thread) {
            self.is_parked[thread] = true;
            touch.inspect(|lock| _ = self.execution.use_lock(id, lock, LockUse::Contend, 0));
            return self.after_block(thread);
        }
        (self.is_cleared[thread], self.is_parked[thread]) = (false, false);
        self.machine.step(thread);
        self.overtaken[thread].resize(self.machine.buffers[thread].len(), false);
        match (left[0], touch) {
            (Lock(_), Some(lock)) => drop(self.execution.use_lock(id, &lock, LockUse::Acquire, 0)),
            (Unlock(_), Some(lock)) => drop(self.execution.use_lock(id, &lock, LockUse::Release, 0)),
            (_, Some(touch)) => self.access(thread, &touch),
            (Shortcut, _) => drop(self.execution.gaps.insert(Gap::RacedCopy)),
            _ => {}
        }
        Some(thread)
    }

    fn access(&mut self, thread: usize, touch: &Touch) {
        let noticed = self.execution.touch(ThreadId(thread as u32), touch, 0);
        if !touch.is_write && noticed.is_contended {
            let stores = self.machine.buffers[thread].iter().zip(&mut self.overtaken[thread]).rev();
            stores.take_while(|(store, _)| store.0 as u64 != touch.location.offset).for_each(|(_, it)| *it = true);
        }
        let Some((rival, site)) = noticed.rival.zip(touch.site) else { return };
        if self.execution.is_new_race(rival.site, site) {
            let access =
                |site| RacingAccess { thread: String::new(), kind: RacingKind::Write, at: format!("{site:?}") };
            self.execution.report_race(touch.variable.offset.to_string(), [rival.site, site].map(access));
        }
        if self.execution.schedule().fails_on_race {
            self.findings.push(Finding { kind: FindingKind::DataRace, message: String::new(), cycle: Vec::new() });
        }
    }

    /// A switch point at which at most `most` stores can be held.
    fn offer(&mut self, thread: usize, subject: Subject, will_drain: bool, most: usize) -> usize {
        let stores = self.machine.buffers[thread].len().min(most);
        let mut buffer = StoreBufferState { stores: stores as u8, will_drain, ..StoreBufferState::default() };
        let entries = self.machine.buffers[thread].iter().zip(&self.overtaken[thread]).rev().enumerate();
        for (age, (&(word, _), &is_overtaken)) in entries {
            if self.execution.knowledge.order.is_contended(touch_of(Load(word), 0, 0).unwrap().variable) {
                buffer.since_contended = age as u8 + 1;
                buffer.holdable |= u32::from(is_overtaken && age < stores) << age;
            }
        }
        let next = self.decide(thread, SwitchCause::Step, thread, subject, buffer);
        self.resume(thread, next)
    }

    fn after_block(&mut self, thread: usize) -> Option<usize> {
        self.machine.commit(thread, 0);
        self.overtaken[thread].clear();
        let default = (0..self.points.len()).find(|&other| self.is_enabled(other))?;
        let next = self.decide(thread, SwitchCause::Block, default, Subject::Unknown, StoreBufferState::default());
        Some(self.resume(thread, next))
    }

    /// A thread that has held stores can let some go, and give way again, before its next op.
    fn resume(&mut self, previous: usize, next: usize) -> usize {
        match self.machine.buffers[next].len().checked_sub(1).filter(|_| next != previous) {
            Some(fewer) => self.offer(next, Subject::Unknown, true, fewer),
            None => next,
        }
    }

    fn is_enabled(&self, thread: usize) -> bool {
        !self.is_parked[thread] || self.machine.can_run(thread)
    }

    fn decide(
        &mut self,
        thread: usize,
        cause: SwitchCause,
        default: usize,
        subject: Subject,
        buffer: StoreBufferState,
    ) -> usize {
        let others: Vec<usize> = (0..self.points.len()).filter(|&it| it != default && self.is_enabled(it)).collect();
        let preempts = cause != SwitchCause::Block;
        let alternative =
            |&other: &usize| Alternative { thread: ThreadId(other as u32), preempts, readiness: Readiness::Ready };
        self.points[thread] += 1;
        let Decision { next, held } = self.execution.choose(&SwitchPoint {
            thread: ThreadId(thread as u32),
            number: self.points[thread],
            cause,
            default: ThreadId(default as u32),
            subject,
            is_inside_lock: false,
            buffer,
            alternatives: &|test: Test| others.iter().map(alternative).find(|&it| test(it)),
        });
        if next.0 as usize != thread {
            self.machine.commit(thread, held.into());
            let committed = self.overtaken[thread].len() - self.machine.buffers[thread].len();
            self.overtaken[thread].drain(..committed);
        }
        next.0 as usize
    }
}

impl Toy {
    pub fn new(threads: Vec<Vec<Op>>, is_wrong: fn(&End) -> bool) -> Self {
        Self { threads, is_wrong, ends: BTreeSet::new() }
    }
}

impl Model for Toy {
    fn run(&mut self, _: Start, execution: Execution, _: &mut Watchdog) -> Result<Run, Refusal> {
        let count = self.threads.len();
        let mut runtime = Runtime {
            machine: Machine::new(&self.threads),
            execution,
            points: vec![0; count],
            is_cleared: vec![false; count],
            is_parked: vec![false; count],
            overtaken: vec![Vec::new(); count],
            findings: Vec::new(),
        };
        runtime.run();
        let (end, work) = (runtime.machine.end(), runtime.points.iter().sum::<u32>().into());
        let wrong = Finding { kind: FindingKind::UncaughtException, message: String::new(), cycle: Vec::new() };
        runtime.findings.extend((self.is_wrong)(&end).then_some(wrong));
        let mut output = Output::default();
        output.extend(format!("{end:?}").as_bytes());
        self.ends.insert(end);
        Ok(Run { execution: runtime.execution, findings: runtime.findings, output, work, is_finished: true })
    }
}
