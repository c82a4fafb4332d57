//! "Find a failing schedule": has the server search, shows how far it is, and opens the run that fails.

mod limits;

use std::rc::Rc;

use hotglass_api::{Diagnostic, ExplorationStatus, Problem, RunRequest, RunState};
use hotglass_explain::narration::count;
use hotglass_explain::verdict;
use hotglass_trace::exploration::{DEFAULT_SECONDS, FailingSchedule, SearchLimits, SearchReport};
use yew::prelude::*;

use crate::load::{Arrival, Origin, Source, rest};
use crate::races::{self, RacingLine};
use crate::search::{Progress, Variety, caveats, use_search};
use crate::trouble;
use crate::widgets::use_dismissal;

#[derive(Properties, PartialEq)]
pub struct SearchProps {
    pub request: RunRequest,
    pub open: Callback<Source>,
    pub close: Callback<()>,
    /// Is told the lines of the races found so far.
    #[prop_or_default]
    pub show_races: Callback<Vec<RacingLine>>,
    /// Takes over errors that have a line, which an editor shows better than the panel, so that then closes.
    #[prop_or_default]
    pub refuse: Option<Callback<Problem>>,
}

/// The search lasts for as long as the panel is open.
#[component]
pub fn Search(SearchProps { request, open, close, show_races, refuse }: &SearchProps) -> Html {
    use_dismissal(".popover, .find-schedule", Some(close.clone()));
    let limits = use_state(SearchLimits::default);
    let progress = use_search(Some(request.clone()), *limits);
    let status = progress.as_ref().and_then(|progress| progress.as_ref().ok());
    let failing = status.filter(|it| it.state != RunState::Running).and_then(|it| it.report.finding.as_ref());
    // If its run is on the screen already, the panel stays, so that the search can be repeated with other limits.
    let is_on_screen = failing.is_some_and(|failing| request.settings.as_ref() == Some(&failing.settings));
    let found = status
        .zip(failing)
        .filter(|_| !is_on_screen)
        .map(|(status, failing)| found_run(request, &status.report, failing));
    use_effect_with(found.clone(), {
        let open = open.clone();
        move |found| found.iter().for_each(|source| open.emit(source.clone()))
    });
    let racing = status.iter().flat_map(|status| &status.report.races).filter_map(races::of_search).flatten();
    use_effect_with(racing.collect::<Vec<_>>(), {
        let show_races = show_races.clone();
        move |racing| show_races.emit(racing.clone())
    });
    use_effect_with(progress.as_ref().and_then(|progress| located_problem(request, progress)), {
        let (refuse, close) = (refuse.clone(), close.clone());
        move |problem| {
            if let Some((refuse, problem)) = refuse.zip(problem.clone()) {
                refuse.emit(problem);
                close.emit(());
            }
        }
    });

    let is_running = found.is_some() || progress.is_none() || status.is_some_and(|it| it.state == RunState::Running);
    let (title, text) = match (&progress, failing) {
        (None, _) => ("Searching…", "The program is being prepared.".to_owned()),
        (Some(Ok(status)), _) if is_running => ("Searching…", format!("{}.", verdict::progress(&status.report))),
        (_, Some(failing)) => ("This schedule fails", failing.message.lines().next().unwrap_or_default().to_owned()),
        (Some(Err(Problem { detail: message, .. }) | Ok(ExplorationStatus { stopped: Some(message), .. })), _) => {
            ("The search stopped", message.clone())
        }
        (Some(Ok(ExplorationStatus { report, .. })), _) => (clean_title(report), clean_result(report)),
    };
    let change = Callback::from({
        let limits = limits.setter();
        move |changed| limits.set(changed)
    });
    html! {
        <div class="card popover search">
            // The button stands above the results, which would move it from under the pointer as they arrive.
            <div class="search-title">
                <h2>{ title }</h2>
                <button class="button" onclick={close.reform(|_| ())}>{ if is_running { "Cancel" } else { "Close" } }</button>
            </div>
            <p class="sentence-case" role="status">{ text }</p>
            if is_running {
                <progress max={DEFAULT_SECONDS.to_string()} aria-label="Time used"
                    value={status.map_or(0.0, |status| status.report.seconds).to_string()} />
            }
            if let Some(ExplorationStatus { report, .. }) = status {
                <Variety request={request.clone()} report={Rc::new(report.clone())} {open} is_open=true />
                if !is_running && failing.is_none() { { caveats(report, report.races.is_empty() && report.outcomes.len() < 2) } }
            }
            { limits::form(*limits, &change) }
        </div>
    }
}

/// javac's errors, or the line at which the program could not be run on.
fn located_problem(request: &RunRequest, progress: &Progress) -> Option<Problem> {
    match progress {
        Err(problem) => (!problem.diagnostics.is_empty()).then(|| problem.clone()),
        Ok(status) => {
            let stopped = status.stopped.as_ref()?;
            let is_own = |(file, _): &(&str, u32)| request.file_name.as_deref() == Some(*file);
            let (file, line) = stopped.lines().filter_map(trouble::place).find(is_own)?;
            let diagnostic = Diagnostic { file: file.to_owned(), line, message: stopped.lines().next()?.to_owned() };
            Some(Problem { diagnostics: vec![diagnostic], ..rest::problem(stopped.clone()) })
        }
    }
}

fn found_run(request: &RunRequest, report: &SearchReport, failing: &FailingSchedule) -> Source {
    let (tries, preemptions) =
        (count(report.schedules, "try", "tries"), count(failing.preemptions.into(), "preemption", "preemptions"));
    let text = format!("The search found this schedule after {tries}. It has {preemptions}.");
    Source::Variation {
        request: Box::new(RunRequest { settings: Some(failing.settings.clone()), ..request.clone() }),
        arrival: Arrival::AtFinding,
        origin: Origin { text, search: Some(Rc::new(report.clone())) },
    }
}

fn clean_title(report: &SearchReport) -> &'static str {
    match (report.races.is_empty(), report.outcomes.len() > 1) {
        (true, false) => "No schedule failed",
        (true, true) => "No schedule failed, but the output varies",
        (false, false) => "No schedule failed, but threads race",
        (false, true) => "No schedule failed, but threads race and the output varies",
    }
}

fn clean_result(report: &SearchReport) -> String {
    format!(
        "It ran {} in {:.1} s. {}",
        count(report.schedules, "schedule", "schedules"),
        report.seconds,
        verdict::extent(report)
    )
}
