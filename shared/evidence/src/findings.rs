//! What is worth saying about a report. Each finding cites lines and names a walkthrough.

mod cache;
mod code;
mod collections;
mod compilations;
mod crash;
mod locks;
mod threads;

use hotglass_trace::evidence::{Counted, FileReport, Finding, Kind, Severity};

/// Of one sort. The views have the rest.
const MAX_ALIKE: usize = 10;
const MAX_CITED_LINES: usize = 12;

pub fn of(files: &[FileReport]) -> Vec<Finding> {
    let mut findings = Findings::default();
    for (index, file) in (0..).zip(files) {
        findings.file = index;
        let first_line = |kinds: &[Kind]| file.kinds.iter().find(|(kind, _)| kinds.contains(kind)).map_or(1, |it| it.1);
        file.crashes.iter().rev().for_each(|crash| crash::find(crash, &mut findings));
        if let Some((_, line)) = file.kinds.iter().find(|(kind, _)| *kind == Kind::VmInfo) {
            crash::find_none(*line, &mut findings);
        }
        threads::find(file, &mut findings);
        file.collections.iter().for_each(|it| collections::find(it, first_line(&[Kind::Gc]), &mut findings));
        let compilation_line = first_line(&[Kind::PrintCompilation, Kind::JitCompilation]);
        file.compilations.iter().for_each(|it| compilations::find(it, compilation_line, &mut findings));
        file.cache_runs.iter().rev().take(MAX_ALIKE).rev().for_each(|run| cache::find(run, &mut findings));
        file.monitors.iter().for_each(|it| locks::monitors(it, first_line(&[Kind::MonitorInflation]), &mut findings));
        file.bias.iter().for_each(|it| locks::bias(it, first_line(&[Kind::BiasedLocking]), &mut findings));
        locks::headers(&file.printouts, &mut findings);
        // A crash file's copy of the method is background to the fault.
        if file.crashes.is_empty() {
            code::find(file, &mut findings);
        }
    }
    findings.all.sort_by_key(|finding| finding.severity);
    findings.all
}

#[derive(Default)]
struct Findings {
    all: Vec<Finding>,
    file: u32,
}

/// How grave it is, its `kind`, and its walkthrough.
type Sort = (Severity, &'static str, &'static str);

impl Findings {
    fn add(&mut self, sort: Sort, lines: impl IntoIterator<Item = u64>, message: impl Into<String>) -> &mut Finding {
        let mut lines: Vec<u64> = lines.into_iter().take(MAX_CITED_LINES).collect();
        lines.sort_unstable();
        lines.dedup();
        self.all.push_mut(Finding {
            kind: sort.1.to_owned(),
            severity: sort.0,
            message: message.into(),
            inferred: false,
            file: self.file,
            lines,
            see_also: None,
            walkthrough: sort.2.to_owned(),
        })
    }

    fn missing(&mut self, walkthrough: &'static str, line: u64, message: impl Into<String>) {
        self.add((Severity::Missing, "missing", walkthrough), [line], message);
    }
}

/// Such as `a (6), b (4), c (2) and 3 more`.
fn commonest(counts: &[Counted]) -> String {
    listed(counts.iter().map(|counted| format!("{} ({})", counted.name, counted.count)))
}

fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<String> = names.into_iter().collect();
    let last = if names.len() > 4 { Some(format!("{} more", names.split_off(3).len())) } else { names.pop() };
    match (names.join(", "), last.unwrap_or_default()) {
        (others, last) if others.is_empty() => last,
        (others, last) => format!("{others} and {last}"),
    }
}
