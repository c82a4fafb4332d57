//! What the schedules have shown besides failures: data races, and the different things that the program prints.

use std::hash::{DefaultHasher, Hasher};

use hotglass_trace::exploration::{ProgramOutput, Race, RacingAccess, SearchLimits, SearchReport};
use hotglass_trace::schedule::Schedule;
use hotglass_trace::settings::{Settings, Tier};
use indexmap::IndexMap;

use crate::execution::{FoundRace, LibertiesTaken};

pub const MAX_RACES: usize = 50;
pub const MAX_OUTCOMES: usize = 100;
/// A longer output is told from others by its digest, and shown by its beginning.
const MAX_OUTPUT_BYTES: usize = 16 * 1024;
const QUOTED_CHARACTERS: usize = 120;

/// What a run has printed.
#[derive(Clone, Default)]
pub struct Output {
    beginning: Vec<u8>,
    is_cut: bool,
    digest: DefaultHasher,
}

/// A run that shows something.
#[derive(Clone)]
pub struct Witness {
    pub tier: Option<Tier>,
    pub schedule: Schedule,
    pub preemptions: u32,
    /// Its choices that are about the VM and not the program, which only distract unless the VM is what is searched.
    pub intrusions: u32,
}

pub struct Tally {
    limits: SearchLimits,
    /// Runs that only shrink a failure are not counted.
    pub is_closed: bool,
    races: Vec<(FoundRace, Witness)>,
    outcomes: IndexMap<u64, (Output, u64, Witness)>,
    has_more_outcomes: bool,
    /// What only a liberty has led to so far.
    races_by_liberty: Vec<FoundRace>,
    outputs_by_liberty: IndexMap<u64, (Output, LibertiesTaken)>,
}

impl Output {
    pub fn extend(&mut self, bytes: &[u8]) {
        let room = MAX_OUTPUT_BYTES - self.beginning.len();
        self.beginning.extend(&bytes[..bytes.len().min(room)]);
        self.is_cut |= bytes.len() > room;
        self.digest.write(bytes);
    }

    fn text(&self) -> String {
        let rest = if self.is_cut {
            format!("\n… and more, with the digest {:016x}", self.digest.finish())
        } else {
            String::new()
        };
        format!("{}{rest}", String::from_utf8_lossy(&self.beginning))
    }
}

impl Witness {
    pub fn settings(&self, settings: &Settings) -> Settings {
        Settings { tier: self.tier, schedule: Some(self.schedule.clone()), ..settings.clone() }
    }

    /// The lower, the easier it is to follow.
    pub fn intricacy(&self) -> (u32, u32, usize) {
        (self.preemptions, self.intrusions, self.schedule.choices.len())
    }
}

/// Whether two races are between the same two lines, about the same variable or array.
pub fn is_same_race(one: (&str, [&RacingAccess; 2]), other: (&str, [&RacingAccess; 2])) -> bool {
    fn key<'a>((variable, [first, second]): (&'a str, [&'a RacingAccess; 2])) -> (Option<&'a str>, &'a str, &'a str) {
        (variable.split('[').next(), first.at.as_str().min(&second.at), first.at.as_str().max(&second.at))
    }
    key(one) == key(other)
}

impl FoundRace {
    fn is_same(&self, other: &Self) -> bool {
        is_same_race((&self.variable, self.accesses.each_ref()), (&other.variable, other.accesses.each_ref()))
    }
}

impl Tally {
    pub fn new(limits: SearchLimits) -> Self {
        Self {
            limits,
            is_closed: false,
            races: Vec::new(),
            outcomes: IndexMap::new(),
            has_more_outcomes: false,
            races_by_liberty: Vec::new(),
            outputs_by_liberty: IndexMap::new(),
        }
    }

    /// A run that did not end has no `output`.
    pub fn add_run(&mut self, witness: &Witness, races: Vec<FoundRace>, output: Option<Output>, taken: LibertiesTaken) {
        if self.is_closed {
            return;
        }
        for race in races {
            if !self.counts(race.taken) {
                self.races_by_liberty.extend((self.races_by_liberty.len() < MAX_RACES).then_some(race));
            } else if self.races.len() < MAX_RACES && !self.races.iter().any(|(known, _)| known.is_same(&race)) {
                self.races.push((race, witness.clone()));
            }
        }
        let Some((digest, output)) = output.map(|output| (output.digest.finish(), output)) else { return };
        if !self.counts(taken) {
            if self.outputs_by_liberty.len() < MAX_OUTCOMES {
                self.outputs_by_liberty.entry(digest).or_insert((output, taken));
            }
        } else if let Some((_, schedules, plainest)) = self.outcomes.get_mut(&digest) {
            *schedules += 1;
            if witness.intricacy() < plainest.intricacy() {
                *plainest = witness.clone();
            }
        } else if self.outcomes.len() < MAX_OUTCOMES {
            self.outcomes.insert(digest, (output, 1, witness.clone()));
        } else {
            self.has_more_outcomes = true;
        }
    }

    pub fn add_to(&self, report: &mut SearchReport, settings: &Settings) {
        let race = |(race, witness): &(FoundRace, Witness)| {
            let [first, second] = race.accesses.clone();
            Race { variable: race.variable.clone(), first, second, settings: witness.settings(settings) }
        };
        report.races = self.races.iter().map(race).collect();
        let outcome = |(output, schedules, witness): &(Output, u64, Witness)| ProgramOutput {
            output: output.text(),
            schedules: *schedules,
            settings: witness.settings(settings),
        };
        report.outcomes = self.outcomes.values().map(outcome).collect();
        report.outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.schedules));
        if self.races.len() == MAX_RACES {
            report.notes.push(format!("Only the first {MAX_RACES} data races are listed."));
        }
        if self.has_more_outcomes {
            report.notes.push(format!("There were more than {MAX_OUTCOMES} outputs. Only the first are listed."));
        } else if report.finding.is_none() {
            report.notes.extend(self.output_by_liberty());
        }
        report.notes.extend(self.race_by_liberty());
    }

    fn counts(&self, taken: LibertiesTaken) -> bool {
        (!taken.stall || self.limits.distrust_sleeps) && (!taken.wakeup || self.limits.distrust_wakeups)
    }

    fn output_by_liberty(&self) -> Option<String> {
        let (_, (output, taken)) = self.outputs_by_liberty.iter().find(|(it, _)| !self.outcomes.contains_key(*it))?;
        let text = output.text();
        let quote: String = text.trim_end().chars().take(QUOTED_CHARACTERS).collect();
        let rest = if quote.len() < text.trim_end().len() { "…" } else { "" };
        Some(format!("{}, the output can also be {quote:?}{rest}.", self.condition(*taken)))
    }

    fn race_by_liberty(&self) -> Option<String> {
        let race =
            self.races_by_liberty.iter().find(|race| !self.races.iter().any(|(known, _)| known.is_same(race)))?;
        let (condition, [first, second]) = (self.condition(race.taken), &race.accesses);
        Some(format!("{condition}, there is a data race on {}, between {} and {}.", race.variable, first.at, second.at))
    }

    fn condition(&self, taken: LibertiesTaken) -> &'static str {
        match taken.wakeup && !self.limits.distrust_wakeups {
            true => "If a wait ends spuriously or notify takes another waiter",
            false => "If threads are held up until a sleep or timeout is over",
        }
    }
}
