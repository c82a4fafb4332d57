//! A sharer's notes on events.

use hotglass_shared::api::Note;
use yew::prelude::*;

use crate::player::{Action, PlayerHandle, on};

/// A click on one goes to its event.
pub fn list(player: &PlayerHandle, can_edit: bool) -> Html {
    let row = |(number, note): (usize, &Note)| {
        let seq = note.seq;
        html! {
            <li class={classes!("remark", (seq == player.seq).then_some("current"))}>
                <button onclick={on(player, move |_| Action::Seek(seq))}>
                    <span class="muted">{ format!("Event {seq}") }</span><span class="words">{ &note.text }</span>
                </button>
                if can_edit {
                    <button class="link muted" onclick={on(player, move |_| Action::DropNote(number))}>{ "Remove" }</button>
                }
            </li>
        }
    };
    html! { if !player.notes.is_empty() { <ul class="remarks">{ for player.notes.iter().enumerate().map(row) }</ul> } }
}
