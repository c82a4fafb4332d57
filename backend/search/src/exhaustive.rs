//! The two searches of one tier that bound preemptions, and what they have shown between them.
//!
//! The fair search makes a thread that polls, yields or computes for long give way, so its runs end. But then to let
//! the thread run on costs a preemption each time, and the search proves no bound. Once that has happened an unfair
//! search joins it, whose bound is the true one if its runs end too.

use std::collections::BTreeSet;

use hotglass_trace::settings::Tier;

use crate::Gap;
use crate::runner::{Halt, Runner, Trial};
use crate::systematic::Systematic;

pub struct Exhaustive {
    fair: Systematic,
    unfair: Systematic,
    /// How much more work the fair search has had since the other joined it.
    lead: i64,
}

impl Exhaustive {
    pub fn new(limit: Option<u32>, inside_locks: bool, depth: Option<u64>) -> Self {
        let [fair, unfair] = [false, true].map(|is_unfair| Systematic::new(limit, is_unfair, inside_locks, depth));
        Self { fair, unfair, lead: 0 }
    }

    /// Every schedule with at most this many preemptions has been run.
    pub fn bound(&self) -> Option<u32> {
        self.fair.bound().max(self.unfair.bound())
    }

    pub fn has_finished_a_pass(&self) -> bool {
        self.fair.has_finished_a_pass()
    }

    pub fn is_complete(&self) -> bool {
        self.fair.is_complete() || self.unfair.is_complete()
    }

    pub fn is_finished(&self) -> bool {
        self.is_complete() || self.fair.is_finished() && !self.wants_unfair_run()
    }

    /// What has kept the bound from being higher.
    pub fn gaps(&self) -> BTreeSet<Gap> {
        let is_made_good =
            |gap: &Gap| *gap == Gap::ForcedSwitch && self.unfair.bound().is_some() && !self.unfair.is_abandoned();
        let gaps = self.fair.gaps().union(self.unfair.gaps()).copied();
        gaps.filter(|gap| !self.is_complete() && !is_made_good(gap)).collect()
    }

    pub fn run_next(&mut self, runner: &mut Runner, tier: Option<Tier>) -> Result<Trial, Halt> {
        let shares_work = self.wants_unfair_run();
        if shares_work && (self.lead >= 0 || self.fair.is_finished()) {
            let trial = self.unfair.run_next(runner, tier)?;
            self.lead -= trial.work as i64;
            // That a thread never stops if it is never made to is no news about the program.
            return Ok(Trial { is_given_up: false, ..trial });
        }
        let trial = self.fair.run_next(runner, tier)?;
        self.lead += if shares_work { trial.work as i64 } else { 0 };
        Ok(trial)
    }

    fn wants_unfair_run(&self) -> bool {
        self.fair.gaps().contains(&Gap::ForcedSwitch) && !self.unfair.is_finished()
    }
}
