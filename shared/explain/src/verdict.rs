//! Words for how far a search of schedules has come, and what it may claim.

use hotglass_trace::exploration::SearchReport;

use crate::narration::count;

/// One line for a search that is running.
pub fn progress(report: &SearchReport) -> String {
    let bound = report.bound.map(|bound| format!(", among them all with {}", at_most(bound))).unwrap_or_default();
    format!("{} in {:.1} s{bound}", count(report.schedules, "schedule", "schedules"), report.seconds)
}

/// What a search that found nothing has shown, and what it has not, as plain text.
pub fn coverage(report: &SearchReport) -> String {
    let lists = caveats(report).map(|(heading, items)| {
        format!("\n{heading}:{}", items.iter().map(|item| format!("\n  - {item}")).collect::<String>())
    });
    extent(report) + &lists.collect::<String>()
}

/// How far a search that found nothing has come.
pub fn extent(report: &SearchReport) -> String {
    let extent = match report.bound {
        _ if report.complete => "The search was exhaustive: the program has no other schedule.".to_owned(),
        Some(bound) if report.exhausted => {
            format!("The search was exhaustive for schedules with {}.", at_most(bound))
        }
        Some(bound) => format!("The search was not exhaustive: it ran every schedule with {}.", at_most(bound)),
        None => "The search was not exhaustive, even for schedules without a preemption.".to_owned(),
    };
    let unfinished = (report.unfinished > 0).then(|| {
        let schedules = count(report.unfinished, "schedule", "schedules");
        format!(" {schedules} did not end, and had to be given up: a thread may be looping for ever.")
    });
    let sleep = report.relies_on_sleep.as_ref().map(|message| {
        let summary = first_line(message);
        format!(
            "\nThe program relies on a sleep or a timeout. If other threads are held up until it is over: {summary}"
        )
    });
    format!("{extent}{}{}", unfinished.unwrap_or_default(), sleep.unwrap_or_default())
}

/// The lists that qualify [`extent`], each under its heading. None is empty.
pub fn caveats(report: &SearchReport) -> impl Iterator<Item = (&'static str, Vec<&str>)> {
    [("Left out", &report.left_out), ("Noted", &report.notes), ("Assumed", &report.assumptions)]
        .into_iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(heading, items)| (heading, items.iter().map(|item| first_line(item)).collect()))
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn at_most(preemptions: u32) -> String {
    match preemptions {
        0 => "no preemption".to_owned(),
        _ => format!("at most {}", count(preemptions.into(), "preemption", "preemptions")),
    }
}
