//! Finds the pairs of steps in a run that conflict and could have come the other way round, and how to get there.

use std::ops::Range;

use hotglass_trace::ids::ThreadId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Threads;
use crate::Location;
use crate::steps::{Effect, Steps, Use};

/// What to try in place of a step.
pub enum Reversal {
    /// Any one of these threads leads to a run in which the later step comes first.
    BeginningWith(Threads),
    /// The step ends this thread's wait, which might have timed out just before.
    IfEnabled(ThreadId),
    /// It conflicts with whatever any other thread would do next.
    Any,
}

#[derive(Default)]
pub struct RaceFinder {
    /// For each step a row, which has for each thread one more than its last step that must come first.
    clocks: Vec<u32>,
    threads: usize,
    locations: FxHashMap<Location, History>,
    work: u64,
}

#[derive(Default)]
struct History {
    /// The last write or acquisition, and each thread's last use of each other kind since.
    uses: SmallVec<[(usize, Use); 4]>,
    release: Option<usize>,
}

impl RaceFinder {
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// Gives `plan` the earlier step of each race whose later step is in `new`. False if a copy is in a race, since
    /// then a step is not as small as it could be.
    pub fn find(&mut self, steps: &Steps, new: Range<usize>, mut plan: impl FnMut(usize, Reversal)) -> bool {
        self.threads = steps.thread_count();
        self.clocks.clear();
        self.clocks.resize(new.end * self.threads, 0);
        self.locations.clear();
        let mut last_steps: Vec<Option<usize>> = vec![None; self.threads];
        let mut enablers: Vec<SmallVec<[usize; 2]>> = vec![SmallVec::new(); self.threads];
        let (mut barrier, mut rivals, mut is_exact) = (None, Vec::new(), true);
        for step in 0..new.end {
            let (thread, is_new) = (steps.thread(step).0 as usize, new.contains(&step));
            for earlier in last_steps[thread].replace(step).into_iter().chain(enablers[thread].drain(..)) {
                self.follow(step, earlier);
            }
            self.clocks[step * self.threads + thread] = step as u32 + 1;
            self.conflict(steps, step, barrier, &mut rivals);
            for &effect in steps.effects(step) {
                match effect {
                    Effect::On(location, deed) => {
                        is_exact &= self.use_location(steps, step, location, deed, &mut rivals)
                    }
                    Effect::Enables(other) => {
                        enablers[other.0 as usize].push(step);
                        is_new.then(|| plan(step, Reversal::IfEnabled(other)));
                    }
                    Effect::Everything => {
                        self.conflict(steps, step, last_steps.iter().flatten().copied(), &mut rivals);
                        barrier = Some(step);
                        is_new.then(|| plan(step, Reversal::Any));
                    }
                }
            }
            for rival in rivals.drain(..).filter(|_| is_new) {
                plan(rival, Reversal::BeginningWith(self.initials(steps, rival, step)));
            }
        }
        self.work += new.end as u64;
        is_exact
    }

    /// False if a copy is in a race.
    fn use_location(
        &mut self,
        steps: &Steps,
        step: usize,
        location: Location,
        deed: Use,
        rivals: &mut Vec<usize>,
    ) -> bool {
        let history = self.locations.entry(location).or_default();
        let conflicting: SmallVec<[(usize, Use); 4]> =
            history.uses.iter().copied().filter(|&(_, other)| other.conflicts_with(deed)).collect();
        let release = history.release;
        match deed {
            Use::Release => history.release = Some(step),
            Use::Contend => {}
            _ if deed.is_write() && !deed.commutes() => history.uses = SmallVec::from_slice(&[(step, deed)]),
            _ => {
                history
                    .uses
                    .retain(|&mut (earlier, other)| other != deed || steps.thread(earlier) != steps.thread(step));
                history.uses.push((step, deed));
            }
        }
        let is_copy = |deed: Use| matches!(deed, Use::Access { is_copy: true, .. });
        let mut unordered = conflicting.iter().filter(|&&(earlier, _)| !self.precedes(steps, earlier, step));
        let is_exact = !unordered.clone().any(|&(_, other)| is_copy(other) || is_copy(deed));
        match deed {
            Use::Release => {}
            // The thread may never get the lock in this run, so the race must be seen now.
            Use::Contend => rivals.extend(unordered.next_back().map(|&(earlier, _)| earlier)),
            _ => {
                self.conflict(steps, step, conflicting.iter().map(|&(earlier, _)| earlier), rivals);
                // A lock's release is no rival: it cannot be overtaken, but only its acquisition.
                release.into_iter().for_each(|release| self.follow(step, release));
            }
        }
        is_exact
    }

    /// Orders `step` after the earlier ones. Those that nothing else puts before it are its rivals.
    fn conflict(
        &mut self,
        steps: &Steps,
        step: usize,
        earlier: impl IntoIterator<Item = usize>,
        rivals: &mut Vec<usize>,
    ) {
        let mut earlier: SmallVec<[usize; 4]> = earlier.into_iter().collect();
        earlier.sort_unstable();
        for other in earlier.into_iter().rev() {
            if !self.precedes(steps, other, step) {
                rivals.push(other);
                self.follow(step, other);
            }
        }
    }

    fn follow(&mut self, step: usize, earlier: usize) {
        for thread in 0..self.threads {
            let time = self.clocks[earlier * self.threads + thread];
            let own = &mut self.clocks[step * self.threads + thread];
            *own = time.max(*own);
        }
    }

    fn precedes(&self, steps: &Steps, earlier: usize, later: usize) -> bool {
        self.clocks[later * self.threads + steps.thread(earlier).0 as usize] as usize > earlier
    }

    /// Takes the steps between the two that do not depend on `rival`, and then `step`. Gives the threads whose first
    /// among those depends on none of the others.
    fn initials(&mut self, steps: &Steps, rival: usize, step: usize) -> Threads {
        self.work += (step - rival) as u64 / 8;
        let (mut firsts, mut initials) = (SmallVec::<[usize; 8]>::new(), Threads::new());
        let independent = (rival + 1..step).filter(|&it| !self.precedes(steps, rival, it) && !steps.is_futile(it));
        for candidate in independent.chain([step]) {
            if firsts.iter().all(|&first| steps.thread(first) != steps.thread(candidate)) {
                if firsts.iter().all(|&first| !self.precedes(steps, first, candidate)) {
                    initials.push(steps.thread(candidate));
                }
                firsts.push(candidate);
            }
        }
        initials
    }
}
