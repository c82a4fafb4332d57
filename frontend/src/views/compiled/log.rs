//! The optimizing compiler's reasons: the inlining tree, what was removed, and why each other object escapes.

use hotglass_explain::compile_log as words;
use hotglass_explain::narration::method_name;
use hotglass_trace::record::CodeInfo;
use hotglass_trace::record::compile_log::{CompileLog, Decision, Inlining, Operation};
use yew::prelude::*;

use crate::scene::Scene;

/// A list that is no longer than this is open from the start.
const SHORT_LIST: usize = 6;
const MAX_ROWS: usize = 300;

struct Row {
    /// How many inlined calls it lies within.
    depth: usize,
    is_gain: bool,
    subject: String,
    place: String,
    reason: String,
}

/// Nothing for code that a trace has no log of.
pub fn lists(scene: &Scene, code: &CodeInfo) -> Html {
    let log = &code.log;
    let place = |at: u32| place(scene, code, at);
    let [mut calls, mut objects, mut loops, mut checks] = [const { Vec::new() }; 4];
    for decision in &log.decisions {
        match decision {
            Decision::Call { at, callee, bytes, inlining, dispatch, receivers } => calls.push(Row {
                depth: log.chain(*at).count().saturating_sub(1),
                is_gain: matches!(inlining, Inlining::Inlined(_)),
                subject: callee.clone(),
                place: [line(scene, log, *at), (*bytes > 0).then(|| format!("{bytes} bytes"))]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(", "),
                reason: words::call(*inlining, *dispatch, receivers),
            }),
            Decision::Removed { at, what, why, class } => {
                let list =
                    if matches!(what, Operation::Allocation | Operation::Lock) { &mut objects } else { &mut checks };
                let (subject, reason) =
                    (words::operation(*what, class.as_deref()), format!("removed: {}", words::removal(*why)));
                list.push(Row { depth: 0, is_gain: true, subject, place: place(*at), reason });
            }
            Decision::Escaped { at, class, why, through } => objects.push(Row {
                depth: 0,
                is_gain: false,
                subject: words::operation(Operation::Allocation, Some(class)),
                place: place(*at),
                reason: format!("stays: {} ({})", words::escape(*why), place(*through)),
            }),
            Decision::Vectorized { at, lanes } => loops.push(Row {
                depth: 0,
                is_gain: true,
                subject: "loop".to_owned(),
                place: place(*at),
                reason: format!("vectorized: {lanes} rounds at once"),
            }),
        }
    }
    html! {
        <>
            { list("log-calls", "Calls", &calls, true) }
            { list("log-objects", "Objects and locks", &objects, true) }
            { list("log-loops", "Loops", &loops, true) }
            { list("log-checks", "Checks and loads removed", &checks, false) }
        </>
    }
}

fn list(class: &'static str, title: &'static str, rows: &[Row], may_open: bool) -> Option<Html> {
    let row = |row: &Row| {
        html! {
            <li style={format!("--depth: {}", row.depth)}>
                <code>{ &row.subject }</code>{ " " }
                <span class="muted">{ &row.place }</span>{ " " }
                <span class={classes!("reason", row.is_gain.then_some("gain"))}>{ &row.reason }</span>
            </li>
        }
    };
    (!rows.is_empty()).then(|| {
        html! {
            <details class={classes!("compile-log", class)} open={may_open && rows.len() <= SHORT_LIST}>
                <summary>{ title }<span class="muted">{ format!(" {}", rows.len()) }</span></summary>
                <ul>
                    { for rows.iter().take(MAX_ROWS).map(row) }
                    if rows.len() > MAX_ROWS { <li class="muted">{ format!("and {} more", rows.len() - MAX_ROWS) }</li> }
                </ul>
            </details>
        }
    })
}

/// The line, and the method too if that is an inlined one.
fn place(scene: &Scene, code: &CodeInfo, at: u32) -> String {
    let inlined = code.log.position(at).filter(|position| position.caller.is_some());
    let method = inlined.map(|position| method_name(&scene.recording, position.method));
    [method, line(scene, &code.log, at)].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn line(scene: &Scene, log: &CompileLog, at: u32) -> Option<String> {
    let position = log.position(at)?;
    Some(format!("line {}", scene.recording.method(position.method)?.line(position.bci)?))
}
