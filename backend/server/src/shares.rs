//! One search in several processes, since only one VM fits in each: who searches what, when they stop, and their sum.

mod remote;

use std::num::{NonZeroU32, NonZeroU64};
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hotglass_trace::exploration::{SearchLimits, SearchReport};
use hotglass_trace::settings::Settings;
use hotglass_vm::Share;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// The shares that only sample start this late, so that a short search does not pay for their processes.
const SAMPLERS_DELAY: Duration = Duration::from_millis(250);

pub struct SharedSearch {
    limits: SearchLimits,
    count: u32,
    /// The first so many shares make the claim.
    claiming: u32,
    phase: watch::Sender<Phase>,
    /// The latest of each share.
    reports: watch::Sender<Vec<SearchReport>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Searching,
    /// Each share is to shrink what it has found, if anything, and give its last report.
    Finishing,
    /// Each is to end at once.
    Abandoned,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Assignment {
    pub index: u32,
    count: u32,
    pub limits: SearchLimits,
}

/// A share's end of the search.
pub struct Link {
    pub assignment: Assignment,
    phase: watch::Receiver<Phase>,
    reports: watch::Sender<Vec<SearchReport>>,
}

/// Tells a search to finish, without cutting short the shrinking that follows. That counts no schedules.
#[derive(Default)]
pub struct Finisher {
    told_after_schedules: Option<u64>,
}

impl SharedSearch {
    /// In at most `jobs` processes.
    pub fn new(jobs: NonZeroU32, settings: &Settings, limits: SearchLimits) -> Self {
        let schedules = limits.schedules.and_then(|schedules| u32::try_from(schedules.get()).ok());
        let count = Share::useful(jobs.get().min(schedules.unwrap_or(u32::MAX)), settings, &limits);
        let reports = watch::Sender::new(vec![SearchReport::default(); count as usize]);
        let phase = watch::Sender::new(Phase::Searching);
        Self { limits, count, claiming: Share::claiming(count, settings), phase, reports }
    }

    pub fn processes(&self) -> u32 {
        self.count
    }

    pub fn advance(&self, to: Phase) {
        self.phase.send_modify(|phase| *phase = to.max(*phase));
    }

    /// `search` does one share, and returns once that has ended and its process is gone. `progress` gets the merged
    /// figures about ten times a second, and can end the search. The first error ends it too.
    pub async fn run<Search: Future<Output = Result<()>>>(
        &self,
        search: impl Fn(Link) -> Search,
        mut progress: impl FnMut(&SearchReport) -> ControlFlow<()>,
    ) -> Result<SearchReport> {
        let search = &search;
        let share = |index: u32| async move {
            let link = self.link(index);
            let is_too_late = index >= self.claiming
                && tokio::time::timeout(SAMPLERS_DELAY, link.wait_for(Phase::Finishing)).await.is_ok();
            (index, if is_too_late { Ok(()) } else { search(link).await })
        };
        let mut shares: FuturesUnordered<_> = (0..self.count).map(share).collect();
        let mut ticks = tokio::time::interval_at(Instant::now() + PROGRESS_INTERVAL, PROGRESS_INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let (mut result, mut open_claims) = (Ok(()), self.claiming);
        loop {
            tokio::select! {
                ended = shares.next() => {
                    let Some((index, outcome)) = ended else { return result.map(|()| self.report()) };
                    open_claims -= u32::from(index < self.claiming);
                    result = result.and(outcome);
                    self.advance(if result.is_ok() { self.phase_after(index, open_claims) } else { Phase::Abandoned });
                }
                _ = ticks.tick() => if progress(&self.report()).is_break() {
                    self.advance(Phase::Finishing);
                },
            }
        }
    }

    pub fn report(&self) -> SearchReport {
        hotglass_vm::merge(&self.reports.borrow(), self.claiming)
    }

    /// The first share's tier is the program's usual one. After another's finding it may still show the same there.
    fn phase_after(&self, ended: u32, open_claims: u32) -> Phase {
        let reports = self.reports.borrow();
        let is_complete = || reports[..self.claiming as usize].iter().all(|report| report.complete);
        match reports[ended as usize].finding {
            Some(_) if ended == 0 => Phase::Abandoned,
            Some(_) => Phase::Finishing,
            // A number of schedules is divided among all the shares, and each runs its own.
            None if open_claims == 0 && (self.limits.schedules.is_none() || is_complete()) => Phase::Finishing,
            None => Phase::Searching,
        }
    }

    fn link(&self, index: u32) -> Link {
        let part =
            |all: NonZeroU64| NonZeroU64::new(all.get().saturating_sub(index.into()).div_ceil(self.count.into()));
        let limits = SearchLimits { schedules: self.limits.schedules.and_then(part), ..self.limits };
        let assignment = Assignment { index, count: self.count, limits };
        Link { assignment, phase: self.phase.subscribe(), reports: self.reports.clone() }
    }
}

impl Assignment {
    pub fn share(self) -> Share {
        Share { index: self.index, count: self.count }
    }
}

impl Link {
    pub fn phase(&self) -> Phase {
        *self.phase.borrow()
    }

    /// The figures so far, or the last ones.
    pub fn publish(&self, report: SearchReport) {
        self.reports.send_modify(|reports| reports[self.assignment.index as usize] = report);
    }

    async fn wait_for(&self, phase: Phase) {
        let _ = self.phase.clone().wait_for(|now| *now >= phase).await;
    }
}

impl Finisher {
    /// A search can miss one break, in a run that has just ended, so it is told again for as long as it goes on.
    pub fn tell(&mut self, report: &SearchReport) -> ControlFlow<()> {
        let goes_on = self.told_after_schedules.replace(report.schedules) != Some(report.schedules);
        if goes_on { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
