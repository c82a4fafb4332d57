//! What the files are, and what was found in them.

use hotglass_explain::imported::Describe;
use hotglass_explain::narration::count;
use hotglass_trace::evidence::{Citation, FileReport, Finding, Report, Severity};
use yew::prelude::*;

use super::parts::{cite, prose};
use super::unit;
use crate::player::{PlayerHandle, use_player};
use crate::widgets::grouped;
use crate::{hosting, notes};

const MAX_FINDINGS: usize = 200;

#[component]
pub fn Findings() -> Html {
    let player = use_player();
    let scene = player.scene();
    let Some(report) = scene.recording.evidence() else { return Html::default() };
    let mut files: Vec<&FileReport> = report.files.iter().collect();
    files.sort_by_key(|file| file.decisive_dump().is_some_and(|dump| dump.is_superseded));
    html! {
        <aside class="side" aria-label="Findings">
            <p class="caption">{ "From a real JVM" }</p>
            <div class="scroller" tabindex="0">
                { for files.into_iter().map(file) }
                { notes::list(&player, None) }
                <ul class="findings">{ for report.findings.iter().take(MAX_FINDINGS).map(|it| finding(&player, report, it)) }</ul>
            </div>
        </aside>
    }
}

fn file(file: &FileReport) -> Html {
    let elisions = (file.elisions > 0).then(|| format!(" It has {}.", count(file.elisions, "elision", "elisions")));
    html! {
        <div class="evidence-file">
            <h1>{ &file.name }</h1>
            if !file.overview.is_empty() { <p class="overview">{ prose(&file.overview.join(" ")) }</p> }
            <p class="muted">
                { format!("It holds {}. ", file.describe()) }
                if file.flight.is_some() {
                    { format!("Of its {} events, {} are about waits, pauses or running code.", grouped(file.lines), grouped(file.lines.saturating_sub(file.passed_over_lines))) }
                } else {
                    <span class="unread">{ format!("Not read: {} of {} lines.", grouped(file.unread_lines), grouped(file.lines)) }</span>
                    if file.passed_over_lines > 0 { { format!(" Another {} tell nothing that is shown here.", grouped(file.passed_over_lines)) } }
                }
                { elisions }
            </p>
        </div>
    }
}

fn finding(player: &PlayerHandle, report: &Report, finding: &Finding) -> Html {
    let (class, label) = match finding.severity {
        Severity::Problem => ("problem", Some("Problem")),
        Severity::Missing => ("missing", Some("Not in the file")),
        _ => ("", None),
    };
    let name = |file: u32| {
        report.files.get(file as usize).filter(|_| report.files.len() > 1).map(|it| format!("{} ", it.name))
    };
    let line = |line: &u64| cite(player, Citation { file: finding.file, line: *line }, line.to_string());
    // It is part of an address.
    let walkthrough = finding.walkthrough.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "");
    html! {
        <li {class}>
            if let Some(label) = label { <b class="caption">{ label }</b> }
            <p>{ prose(&finding.message) }</p>
            <p class="citations">
                { if finding.inferred { "Inferred from " } else { "From " } }{ name(finding.file) }
                { unit(&player.scene().recording, finding.file) }{ if finding.lines.len() == 1 { "" } else { "s" } }
                { for finding.lines.iter().map(line) }
                { finding.see_also.map(|at| cite(player, at, format!("and {}line {}", name(at.file).unwrap_or_default(), at.line))) }
                if hosting::has_pages() {
                    <a class="explained" href={hosting::walkthrough_page(&walkthrough)} target="_blank">{ "Walkthrough ↗" }</a>
                }
            </p>
        </li>
    }
}
