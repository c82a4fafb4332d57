//! Divides a search among processes, and puts their reports together.

use hotglass_trace::exploration::{SearchLimits, SearchReport};
use hotglass_trace::settings::{Settings, Tier};

use crate::runner::vagueness;
use crate::shrink::UNCONFIRMED;
use crate::tally::{MAX_OUTCOMES, MAX_RACES, is_same_race};

/// One of `count` parts of a search. The first search one tier each, and between them make the claim. The others only
/// sample, each with a seed of its own, and never finish by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub index: u32,
    pub count: u32,
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// How many of `count` shares have work to do.
    pub fn useful(count: u32, settings: &Settings, limits: &SearchLimits) -> u32 {
        if limits.preemptions.is_some() { Self::claiming(count, settings) } else { count }
    }

    /// How many of `count` shares must finish for the search to be finished.
    pub fn claiming(count: u32, settings: &Settings) -> u32 {
        count.min(tiers(settings).len() as u32)
    }

    pub(crate) fn makes_claim(self, settings: &Settings) -> bool {
        self.index < Self::claiming(self.count, settings)
    }

    pub(crate) fn tiers(self, settings: &Settings) -> Vec<Option<Tier>> {
        let all = tiers(settings);
        if self.count == 1 { all } else { vec![all[self.index as usize % all.len()]] }
    }
}

/// A short program never leaves the interpreter by itself, but compiled code has lock protocols of its own.
fn tiers(settings: &Settings) -> Vec<Option<Tier>> {
    settings.tier.map_or(vec![None, Some(Tier::Optimized)], |tier| vec![Some(tier)])
}

/// The report of a whole search. `reports` has one for each share in order, and the first `claiming` make the claim.
pub fn merge(reports: &[SearchReport], claiming: u32) -> SearchReport {
    let claims = &reports[..reports.len().min(claiming as usize)];
    let findings = reports.iter().filter_map(|report| report.finding.clone());
    // The first share to finish stops the others, perhaps in the middle of shrinking a failure of their own.
    let finding = findings.min_by_key(|it| (it.message.ends_with(UNCONFIRMED), vagueness(it.kind), it.preemptions));
    let holds = |test: fn(&SearchReport) -> bool| finding.is_none() && !claims.is_empty() && claims.iter().all(test);
    let note = |text: fn(&SearchReport) -> Option<String>| reports.iter().find_map(text).filter(|_| finding.is_none());
    let sentences = |reports: &[SearchReport], list: fn(&SearchReport) -> &Vec<String>| {
        reports.iter().flat_map(list).cloned().collect::<indexmap::IndexSet<String>>().into_iter().collect()
    };
    let mut merged = SearchReport {
        schedules: reports.iter().map(|report| report.schedules).sum(),
        seconds: reports.iter().map(|report| report.seconds).fold(0.0, f64::max),
        exhausted: holds(|report| report.exhausted),
        complete: holds(|report| report.complete),
        bound: common_bound(claims.iter().map(|report| (report.bound, report.complete))),
        depth: claims.iter().map(|report| report.depth).min_by_key(|depth| depth.map(|it| it.points)).flatten(),
        unfinished: reports.iter().map(|report| report.unfinished).sum(),
        relies_on_sleep: note(|report| report.relies_on_sleep.clone()),
        relies_on_wakeups: note(|report| report.relies_on_wakeups.clone()),
        assumptions: sentences(reports, |report| &report.assumptions),
        left_out: sentences(claims, |report| &report.left_out),
        notes: sentences(reports, |report| &report.notes),
        races: Vec::new(),
        outcomes: Vec::new(),
        finding,
    };
    for race in reports.iter().flat_map(|report| &report.races) {
        let own = (race.variable.as_str(), [&race.first, &race.second]);
        if !merged.races.iter().any(|it| is_same_race((&it.variable, [&it.first, &it.second]), own)) {
            merged.races.push(race.clone());
        }
    }
    for outcome in reports.iter().flat_map(|report| &report.outcomes) {
        match merged.outcomes.iter_mut().find(|known| known.output == outcome.output) {
            Some(known) => known.schedules += outcome.schedules,
            None => merged.outcomes.push(outcome.clone()),
        }
    }
    merged.outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.schedules));
    merged.outcomes.truncate(MAX_OUTCOMES);
    merged.races.truncate(MAX_RACES);
    merged
}

/// The bound that several searches have all reached, each given with whether it is complete. One that is has reached any.
pub(crate) fn common_bound(claims: impl Iterator<Item = (Option<u32>, bool)> + Clone) -> Option<u32> {
    let lowest_incomplete = claims.clone().filter(|&(_, is_complete)| !is_complete).map(|(bound, _)| bound).min();
    lowest_incomplete.unwrap_or_else(|| claims.map(|(bound, _)| bound).max().flatten())
}
