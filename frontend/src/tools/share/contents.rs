//! "Everything that will be uploaded": the texts of the very bytes that an upload sends, and its notes.

use std::rc::Rc;

use hotglass_api::Note;
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use crate::load::import::{self, Section};
use crate::widgets::{self, grouped};

/// A section draws this many rows at first, and four times as many each time that the reader asks.
const FIRST_ROWS: usize = 500;
/// A longer section is folded at first, so that it does not hide the others.
const MAX_ROWS_OPEN: usize = 30;

#[derive(Properties, PartialEq)]
pub struct ContentsProps {
    pub trace: Rc<[u8]>,
    pub notes: Vec<Note>,
    pub close: Callback<()>,
}

#[component]
pub fn Contents(ContentsProps { trace, notes, close }: &ContentsProps) -> Html {
    let (dialog, sections, wanted) = (use_node_ref(), use_state(|| None), use_state(AttrValue::default));
    use_effect_with((), {
        let (dialog, sections, trace, notes) = (dialog.clone(), sections.setter(), trace.clone(), notes.clone());
        move |()| {
            let _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
            yew::platform::spawn_local(async move { sections.set(Some(list(&trace, notes).await)) });
        }
    });
    let oninput = {
        let wanted = wanted.setter();
        move |event: InputEvent| {
            wanted.set(event.target_unchecked_into::<HtmlInputElement>().value().trim().to_lowercase().into());
        }
    };
    let draw = |sections: &Vec<Rc<Section>>| {
        let is_found = sections.iter().any(|section| matching(section, &wanted).next().is_some());
        html! {
            <>
                if !is_found { <p class="not-found" role="status">{ "No text of the upload has that in it." }</p> }
                for section in sections {
                    <Rows {section} wanted={&*wanted} />
                }
            </>
        }
    };
    html! {
        <dialog ref={dialog} class="card upload-contents" aria-labelledby="upload-contents" onclose={close.reform(|_| ())}>
            <header>
                <h2 id="upload-contents">{ "Everything that will be uploaded" }</h2>
                <input type="search" aria-label="Find a text" placeholder="Find a name, a host, a password…" {oninput} />
                <button class="button close-contents" onclick={close.reform(|_| ())}>{ "Close" }</button>
            </header>
            <p class="muted">
                { format!("Read back from the {} bytes that will be sent. Every text is here; numbers are only counted.", grouped(trace.len() as u64)) }
            </p>
            <div class="scroller" tabindex="0">{ widgets::fetched(&sections, draw) }</div>
        </dialog>
    }
}

async fn list(trace: &[u8], notes: Vec<Note>) -> Result<Vec<Rc<Section>>, String> {
    let notes: Vec<_> = notes.into_iter().map(|note| (format!("event {}", note.seq), note.text)).collect();
    let mut sections = import::contents(trace).await?;
    if !notes.is_empty() {
        sections.insert(0, ("Notes".to_owned(), notes));
    }
    Ok(sections.into_iter().map(Rc::new).collect())
}

#[derive(Properties, PartialEq)]
struct RowsProps {
    section: Rc<Section>,
    /// In lower case.
    wanted: AttrValue,
}

#[component]
fn Rows(RowsProps { section, wanted }: &RowsProps) -> Html {
    let limit = use_state(|| FIRST_ROWS);
    let ((title, all), rows) = (&**section, matching(section, wanted).collect::<Vec<_>>());
    if rows.is_empty() {
        return Html::default();
    }
    let found = if wanted.is_empty() { String::new() } else { format!("{} of ", grouped(rows.len() as u64)) };
    let unit = if all.len() == 1 { "line" } else { "lines" };
    let row = |(index, (label, text)): (usize, &&(String, String))| {
        let is_new = index == 0 || rows[index - 1].0 != *label;
        html! { <>if is_new { <dt>{ label }</dt> }<dd>{ text }</dd></> }
    };
    let more = {
        let limit = limit.clone();
        move |_| limit.set(*limit * 4)
    };
    html! {
        <details open={all.len() <= MAX_ROWS_OPEN || !wanted.is_empty()}>
            <summary><b>{ title }</b><span class="muted">{ format!(" · {found}{} {unit}", grouped(all.len() as u64)) }</span></summary>
            <dl>{ for rows.iter().take(*limit).enumerate().map(row) }</dl>
            if rows.len() > *limit {
                <button class="button more" onclick={more}>{ format!("Show more ({} left)", grouped((rows.len() - *limit) as u64)) }</button>
            }
        </details>
    }
}

fn matching<'a>((title, rows): &'a Section, wanted: &'a str) -> impl Iterator<Item = &'a (String, String)> {
    let has_it = move |text: &str| wanted.is_empty() || text.to_lowercase().contains(wanted);
    let is_in_title = has_it(title);
    rows.iter().filter(move |(label, text)| is_in_title || has_it(text) || has_it(label))
}
