//! Whether two runs had the same schedule. One that a search found or the reader chose counts the switch points or the
//! events of one program with its settings, and so means something else in any other.

use hotglass_trace::record::Header;
use hotglass_trace::recording::Recording;
use hotglass_trace::settings::Settings;

/// Whether the runs are of one program with the same settings, apart from what decides the order of its threads.
pub fn differ_only_in_schedule([one, other]: [&Header; 2]) -> bool {
    let rest = |header: &Header| Settings { seed: 0, schedule: None, turns: Vec::new(), ..header.settings.clone() };
    one.program == other.program && rest(one) == rest(other)
}

/// What a reader must know before putting a difference down to anything but the schedule.
pub fn schedule_caveat(runs: [&Recording; 2]) -> Option<String> {
    let headers = [runs[0].header()?, runs[1].header()?];
    let [one, other] = headers.map(|header| &header.settings);
    let has_choices = |settings: &Settings| settings.schedule.as_ref().is_some_and(|it| !it.choices.is_empty());
    let only_in = |is_first: bool, what: &str| {
        let side = if is_first { "left" } else { "right" };
        format!("Only the run on the {side} has {what}, which cannot be carried over to another program or JDK.")
    };
    if differ_only_in_schedule(headers) {
        let is_same = (one.seed, &one.schedule, &one.turns) == (other.seed, &other.schedule, &other.turns);
        (!is_same).then(|| "The program and its settings are the same. Only the schedule differs.".to_owned())
    } else if one.turns.is_empty() != other.turns.is_empty() {
        Some(only_in(other.turns.is_empty(), "your choices of thread"))
    } else if has_choices(one) != has_choices(other) {
        Some(only_in(has_choices(one), "the chosen schedule"))
    } else if (&one.schedule, &one.turns) != (&other.schedule, &other.turns) {
        Some("The two runs also have different schedules.".to_owned())
    } else {
        let is_steered = has_choices(one) || !one.turns.is_empty();
        is_steered
            .then(|| "Both were given the same schedule, but it can switch threads at other places in each.".into())
    }
}
