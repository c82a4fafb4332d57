//! How a run ended, as the last thing to compare.

use hotglass_trace::record::Outcome;
use hotglass_trace::recording::Recording;

/// One line, without a full stop.
pub fn ending(run: &Recording) -> String {
    let summary = |message: &str| message.lines().next().unwrap_or_default().trim_end_matches('.').to_owned();
    match run.outcome() {
        None => "The trace stops before the run's end".to_owned(),
        Some(Outcome::Completed { .. }) if run.evidence().is_some() => "The import ends".to_owned(),
        Some(Outcome::Completed { status }) => format!("It exited with status {status}"),
        Some(Outcome::Failed { findings }) => {
            let first = findings.first().map(|finding| summary(&finding.message)).unwrap_or_default();
            let more = if findings.len() > 1 { format!(", and {} more", findings.len() - 1) } else { String::new() };
            format!("It failed: {first}{more}")
        }
        Some(Outcome::Rejected { message }) => format!("It could not be run to its end: {}", summary(message)),
        Some(Outcome::Stopped { message }) => format!("It was stopped: {}", summary(message)),
    }
}

/// Whether the trace goes on to the end of its program.
pub(super) fn is_whole(run: &Recording) -> bool {
    matches!(run.outcome(), Some(Outcome::Completed { .. } | Outcome::Failed { .. }))
}

/// The messages in full. An import keeps only some lines as events, so its report counts too.
pub(super) fn particulars(run: &Recording) -> String {
    match (run.outcome(), run.evidence()) {
        (_, Some(report)) => serde_json::to_string(report).expect("a report is written as JSON in its trace"),
        (Some(Outcome::Failed { findings }), _) => {
            findings.iter().map(|finding| finding.message.as_str()).collect::<Vec<_>>().join("\n")
        }
        (Some(Outcome::Rejected { message } | Outcome::Stopped { message }), _) => message.clone(),
        (Some(Outcome::Completed { .. }) | None, _) => String::new(),
    }
}
