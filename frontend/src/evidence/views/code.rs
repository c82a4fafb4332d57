//! Disassembly, with the lock sequences explained.

use hotglass_trace::evidence::{CodeLine, Listing, Scheme};
use hotglass_trace::word::Word;
use hotglass_trace::x86::Syntax;
use yew::prelude::*;

use crate::code::SyntaxChoice;
use crate::evidence::parts::{Sheet, note};
use crate::widgets::excerpt;

pub fn draw(sheet: Sheet) -> Option<Html> {
    let first_line = |listing: &Listing| listing.instructions.first().map_or(0, |first| first.line);
    let open = sheet.current(&sheet.file.listings, first_line)?;
    let lines: Vec<u64> = sheet.file.listings.iter().map(first_line).collect();
    let centre = open.instructions.partition_point(|instruction| instruction.line < sheet.cursor);
    Some(html! {
        <div class="sheet">
            { sheet.siblings("Code", &lines, first_line(open)) }
            { listing(sheet, open.method.as_deref().unwrap_or("Machine code"), &open.instructions, centre, None) }
        </div>
    })
}

pub fn listing(sheet: Sheet, title: &str, lines: &[CodeLine], centre: usize, pc: Option<Word>) -> Html {
    let row = |index: usize, line: &CodeLine| {
        let begins = index.checked_sub(1).is_none_or(|before| lines[before].sequence != line.sequence);
        let tone = line.scheme.map(|scheme| match scheme {
            Scheme::Biased => "tone-0",
            Scheme::Monitor => "tone-monitor",
            _ => "tone-unlocked",
        });
        let is_lit = pc.map_or(line.line == sheet.cursor, |pc| pc == line.address);
        let text = if sheet.player.syntax == Syntax::Att { &line.att } else { &line.intel };
        html! {
            <>
                if begins && line.scheme.is_some() { <h3 class={classes!("sequence", tone)}>{ line.sequence.clone() }</h3> }
                <div class={classes!("code-line", tone, is_lit.then_some("current"))} title={format!("{}: {}", line.address, line.bytes)}
                    onclick={sheet.seek(line.line)}>
                    <code class="muted">{ if pc == Some(line.address) { "pc →".to_owned() } else { format!("{:04x}", line.address.0 & 0xffff) } }</code>
                    <code>{ text }</code>
                    <span class="muted">{ line.purpose.clone().or(line.comment.clone()) }</span>
                </div>
            </>
        }
    };
    html! {
        <section class="card listing">
            <div class="card-title"><h2>{ title }</h2><SyntaxChoice /></div>
            { excerpt(lines, centre, row) }
            { note("Addresses show their last four digits. The explanations are inferred from the instructions' shape.") }
        </section>
    }
}
