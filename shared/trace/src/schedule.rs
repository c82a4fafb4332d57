//! Which thread runs when, for a run that does not leave that to its seed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ids::ThreadId;
use crate::word::Word;

/// Each thread runs until it blocks, yields or ends, and then the one that has waited longest does, except as the
/// choices say. Written as `1@12:2,2@7:1`, or as `default` without any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Schedule {
    pub choices: Vec<Choice>,
    /// What each lock record holds before it is written, in place of what the stack held. Written as `leftover=0x0`.
    pub leftover: Option<Word>,
    /// A thread keeps the processor even if it yields or runs for long, unless it is idle. Written as `unfair`.
    pub is_unfair: bool,
    /// The run's first data race is a finding. Written as `fail-on-race`.
    pub fails_on_race: bool,
}

/// When `thread` comes to its switch point number `point`, `next` runs. At a `notify`, `next` is the waiter it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub thread: ThreadId,
    pub point: u32,
    pub next: ThreadId,
    /// So many of the latest stores of `thread` stay in its store buffer meanwhile. Written as `+1`.
    pub held: u8,
}

/// At the first switch point that follows the event `after`, `thread` gets the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Turn {
    pub after: u64,
    pub thread: ThreadId,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not part of a schedule; `hotglass explore` prints one, such as 1@12:2,2@7:1")]
pub struct ScheduleError(String);

const DEFAULT: &str = "default";
const UNFAIR: &str = "unfair";
const FAIL_ON_RACE: &str = "fail-on-race";
const LEFTOVER: &str = "leftover=";

impl Schedule {
    pub fn new(choices: Vec<Choice>, leftover: Option<Word>) -> Self {
        Self { choices, leftover, ..Self::default() }
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choices = self.choices.iter().map(|Choice { thread, point, next, held }| {
            format!("{}@{point}:{}{}", thread.0, next.0, if *held > 0 { format!("+{held}") } else { String::new() })
        });
        let leftover = self.leftover.map(|word| format!("{LEFTOVER}{word}"));
        let words = [self.is_unfair.then_some(UNFAIR), self.fails_on_race.then_some(FAIL_ON_RACE)];
        let parts: Vec<String> =
            choices.chain(leftover).chain(words.into_iter().flatten().map(str::to_owned)).collect();
        formatter.write_str(&if parts.is_empty() { DEFAULT.to_owned() } else { parts.join(",") })
    }
}

impl FromStr for Schedule {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        let mut schedule = Self::default();
        for part in text.split(',').map(str::trim).filter(|part| *part != DEFAULT) {
            let bad = || ScheduleError(part.to_owned());
            match part.strip_prefix(LEFTOVER).and_then(|word| word.strip_prefix("0x")) {
                Some(digits) => schedule.leftover = Some(Word(u64::from_str_radix(digits, 16).map_err(|_| bad())?)),
                None if part == UNFAIR => schedule.is_unfair = true,
                None if part == FAIL_ON_RACE => schedule.fails_on_race = true,
                None => schedule.choices.push(parse_choice(part).ok_or_else(bad)?),
            }
        }
        Ok(schedule)
    }
}

fn parse_choice(text: &str) -> Option<Choice> {
    let (thread, rest) = text.split_once('@')?;
    let (point, next) = rest.split_once(':')?;
    let (next, held) = next.split_once('+').unwrap_or((next, "0"));
    Some(Choice {
        held: held.parse().ok()?,
        thread: ThreadId(thread.parse().ok()?),
        point: point.parse().ok()?,
        next: ThreadId(next.parse().ok()?),
    })
}

impl From<Schedule> for String {
    fn from(schedule: Schedule) -> Self {
        schedule.to_string()
    }
}

impl TryFrom<String> for Schedule {
    type Error = ScheduleError;

    fn try_from(text: String) -> Result<Self, ScheduleError> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedule_reads_back_as_written() {
        for text in ["default", "1@12:2", "1@12:2,2@7:1,leftover=0x3", "unfair", "1@2:3+2,unfair,fail-on-race"] {
            assert_eq!(text.parse::<Schedule>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn the_part_that_is_wrong_is_named() {
        for (text, part) in [("", ""), ("1@2:3, 4@5", "4@5"), ("leftover=7", "leftover=7"), ("1@-2:3", "1@-2:3")] {
            assert_eq!(text.parse::<Schedule>(), Err(ScheduleError(part.into())));
        }
    }
}
