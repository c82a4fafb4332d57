//! Each printed mark word, taken apart.

use hotglass_explain::imported::readings_of;
use hotglass_trace::evidence::Printout;
use yew::prelude::*;

use crate::evidence::parts::{Sheet, note};
use crate::views::mark_word;
use crate::widgets::excerpt;

pub fn draw(sheet: Sheet) -> Option<Html> {
    let printouts = &sheet.file.printouts;
    let current = sheet.current(printouts, |printout| printout.line)?.line;
    let card = |_, printout: &Printout| {
        html! {
            <section class={classes!("card", (printout.line == current).then_some("current"))}>
                <button class="card-title" onclick={sheet.seek(printout.line)}>
                    <h2><code>{ printout.mark.to_string() }</code></h2>
                    <span class="muted">{ format!("{}, line {}", printout.class.as_deref().unwrap_or("a mark word"), printout.line) }</span>
                </button>
                { for readings_of(printout).iter().map(mark_word::reading) }
                { printout.wrong_annotation.as_ref().map(|it| note(format!("JOL says \"{it}\", which assumes an older layout."))) }
            </section>
        }
    };
    Some(
        html! { <div class="sheet">{ excerpt(printouts, printouts.partition_point(|it| it.line < current), card) }</div> },
    )
}
