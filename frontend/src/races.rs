//! The source lines of data races, which the source pane and the editor mark.

use hotglass_trace::event::{EventKind, SourceAccess};
use hotglass_trace::exploration::{Race, RacingAccess};
use hotglass_trace::recording::Recording;
use serde::Serialize;

/// One side of a race.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct RacingLine {
    pub file: String,
    pub line: u32,
    /// Such as `Data race on Bank.total, with line 12`.
    pub message: String,
}

/// Of the `Raced` events among `seqs`.
pub fn in_trace(recording: &Recording, seqs: &[u64]) -> Vec<RacingLine> {
    seqs.iter().filter_map(|seq| of_event(recording, *seq)).flatten().collect()
}

pub fn of_event(recording: &Recording, seq: u64) -> Option<[RacingLine; 2]> {
    let EventKind::Raced { variable, earlier, later } = &recording.event(seq)?.kind else { return None };
    let place = |access: &SourceAccess| {
        let method = recording.method(access.method)?;
        Some((method.source_file.as_deref()?, method.line(access.bci)?))
    };
    Some(sides(variable, [place(earlier)?, place(later)?]))
}

pub fn of_search(race: &Race) -> Option<[RacingLine; 2]> {
    Some(sides(&race.variable, [place_of(&race.first)?, place_of(&race.second)?]))
}

/// The file and the line in `Bank.withdraw(Bank.java:12)`.
pub fn place_of(access: &RacingAccess) -> Option<(&str, u32)> {
    let (file, line) = access.at.strip_suffix(')')?.rsplit_once('(')?.1.rsplit_once(':')?;
    Some((file, line.parse().ok()?))
}

fn sides(variable: &str, [one, other]: [(&str, u32); 2]) -> [RacingLine; 2] {
    [(one, other), (other, one)].map(|((file, line), (other_file, other_line))| {
        let partner = match (file == other_file, line == other_line) {
            (true, true) => "this line in another thread".to_owned(),
            (true, false) => format!("line {other_line}"),
            (false, _) => format!("{other_file}:{other_line}"),
        };
        RacingLine { file: file.to_owned(), line, message: format!("Data race on {variable}, with {partner}") }
    })
}
