//! A sharer's notes on events.

use hotglass_api::Note;
use yew::prelude::*;

use crate::player::{Action, PlayerHandle, on};

/// A click on one goes to its event. With `remove`, each has a button for that.
pub fn list(player: &PlayerHandle, remove: Option<&Callback<Note>>) -> Html {
    let row = |note: &Note| {
        let (seq, removed) = (note.seq, note.clone());
        html! {
            <li class={classes!("remark", (seq == player.seq).then_some("current"))}>
                <button onclick={on(player, move |_| Action::Seek(seq))}>
                    <span class="muted">{ format!("Event {seq}") }</span><span class="words">{ &note.text }</span>
                </button>
                if let Some(remove) = remove {
                    <button class="link muted" onclick={remove.reform(move |_| removed.clone())}>{ "Remove" }</button>
                }
            </li>
        }
    };
    html! { if !player.notes.is_empty() { <ul class="remarks">{ for player.notes.iter().map(row) }</ul> } }
}
