//! "Other drafts": the programs that this browser keeps besides the one in the editor.

use hotglass_explain::narration::count;
use yew::prelude::*;

use super::draft::Draft;
use super::keeper;
use crate::storage;

#[derive(Properties, PartialEq)]
pub struct OtherDraftsProps {
    /// The key of the draft in the editor.
    pub own_key: String,
}

#[component]
pub fn OtherDrafts(OtherDraftsProps { own_key }: &OtherDraftsProps) -> Html {
    let changes = storage::use_changes();
    let others = use_memo((changes, own_key.clone()), |(_, own_key)| {
        keeper::all().into_iter().filter(|draft| draft.key != *own_key).collect::<Vec<_>>()
    });
    html! {
        if !others.is_empty() {
            <details class="other-drafts">
                <summary>{ count(others.len() as u64, "other draft", "other drafts") }{ " in this browser" }</summary>
                <ul>{ for others.iter().map(row) }</ul>
            </details>
        }
    }
}

fn row(draft: &Draft) -> Html {
    let open = {
        let draft = draft.clone();
        move |_| keeper::open(&draft)
    };
    let delete = {
        let draft = draft.clone();
        move |_| {
            if gloo::dialogs::confirm(&format!("Throw away this draft of {}?", draft.file_name)) {
                keeper::delete(&draft);
            }
        }
    };
    let lines = count(draft.source.lines().count() as u64, "line", "lines");
    let time = draft.edited_at.map(|millis| format!(" · {}", storage::local_time(millis))).unwrap_or_default();
    let beginning = draft.source.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    html! {
        <li key={draft.key.clone()}>
            <button class="open-draft" title="Open it. The draft in the editor is kept." onclick={open}>
                <span class="clipped"><b>{ &draft.file_name }</b><span class="muted">{ format!(" · {lines}{time}") }</span></span>
                <code class="muted clipped">{ beginning }</code>
            </button>
            <button class="link muted delete-draft" onclick={delete}>{ "Delete" }</button>
        </li>
    }
}
