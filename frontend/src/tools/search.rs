//! "Find a failing schedule": has the server search, shows how far it is, and opens the run that fails.

use hotglass_api::{ExplorationStatus, RunRequest, RunState};
use hotglass_explain::narration::count;
use hotglass_explain::verdict;
use hotglass_trace::exploration::{DEFAULT_SECONDS, FailingSchedule, SearchReport};
use yew::prelude::*;

use crate::load::{Arrival, Source};
use crate::search::{caveats, use_search};

#[derive(Properties, PartialEq)]
pub struct SearchProps {
    pub request: RunRequest,
    pub open: Callback<Source>,
    pub close: Callback<()>,
}

/// The search lasts for as long as the panel is open.
#[component]
pub fn Search(SearchProps { request, open, close }: &SearchProps) -> Html {
    let progress = use_search(Some(request.clone()));
    let found = progress.iter().flatten().find_map(|status| found_run(request, status));
    use_effect_with(found.clone(), {
        let open = open.clone();
        move |found| found.iter().for_each(|source| open.emit(source.clone()))
    });

    let is_running = found.is_some()
        || progress.as_ref().is_none_or(|known| known.as_ref().is_ok_and(|it| it.state == RunState::Running));
    let (title, text) = match &progress {
        None => ("Searching…", "The program is being prepared.".to_owned()),
        Some(Ok(status)) if is_running => ("Searching…", format!("{}.", verdict::progress(&status.report))),
        Some(Err(message) | Ok(ExplorationStatus { stopped: Some(message), .. })) => {
            ("The search stopped", message.clone())
        }
        Some(Ok(ExplorationStatus { report, .. })) => ("No schedule failed", clean_result(report)),
    };
    let seconds = progress.iter().flatten().map(|status| status.report.seconds).next().unwrap_or_default();
    html! {
        <div class="card popover search">
            <h2>{ title }</h2>
            <p role="status">{ text }</p>
            if is_running {
                <progress max={DEFAULT_SECONDS.to_string()} value={seconds.to_string()} aria-label="Time used" />
            } else if let Some(Ok(status)) = &progress {
                { caveats(&status.report, true) }
            }
            <p class="muted">
                { "The program runs again and again, with its threads switched at other points. A deadlock, an uncaught \
                   exception, a lost update or a broken rule of the VM counts as a failure." }
            </p>
            <button class="button" onclick={close.reform(|_| ())}>{ if is_running { "Cancel" } else { "Close" } }</button>
        </div>
    }
}

fn found_run(request: &RunRequest, status: &ExplorationStatus) -> Option<Source> {
    let failing = status.report.finding.as_ref().filter(|_| status.state != RunState::Running)?;
    Some(Source::Variation {
        request: Box::new(RunRequest { settings: Some(failing.settings.clone()), ..request.clone() }),
        arrival: Arrival::AtFinding,
        origin: found_text(&status.report, failing),
    })
}

fn clean_result(report: &SearchReport) -> String {
    format!(
        "It ran {} in {:.1} s. {}",
        count(report.schedules, "schedule", "schedules"),
        report.seconds,
        verdict::extent(report)
    )
}

fn found_text(report: &SearchReport, failing: &FailingSchedule) -> String {
    let (tries, preemptions) =
        (count(report.schedules, "try", "tries"), count(failing.preemptions.into(), "preemption", "preemptions"));
    format!("The search found this schedule after {tries}. It has {preemptions}.")
}
