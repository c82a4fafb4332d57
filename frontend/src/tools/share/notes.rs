//! The part of the Share panel in which notes are written and removed.

use hotglass_api::Note;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::notepad::Notepad;
use super::sharer::Sharer;

const MAX_NOTE_CHARACTERS: &str = "4000";

pub fn editor(sharer: &Sharer) -> Html {
    let (shown, typed) = (sharer.player.seq, sharer.status.notepad.typed.clone());
    let Note { seq, text } = typed.unwrap_or(Note { seq: shown, text: String::new() });
    let oninput = {
        let sharer = sharer.clone();
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            sharer.write(|notepad| notepad.typed = (!text.is_empty()).then_some(Note { seq, text }));
        }
    };
    let move_here = {
        let sharer = sharer.clone();
        move |_| sharer.write(|notepad| notepad.typed.iter_mut().for_each(|note| note.seq = shown))
    };
    html! {
        <>
            { crate::notes::list(&sharer.player, Some(&edit(sharer, Notepad::remove))) }
            <div class="note-field">
                <label class="muted" for="note">{ format!("A note on event {seq}") }</label>
                if seq != shown { <button class="link move-note" onclick={move_here}>{ format!("Move it to event {shown}") }</button> }
                <textarea id="note" rows="2" maxlength={MAX_NOTE_CHARACTERS} placeholder="If you like" value={text} {oninput} />
            </div>
        </>
    }
}

pub fn add_button(sharer: &Sharer) -> Html {
    let label = if sharer.own.is_some() { "Save note" } else { "Add note" };
    html! { <button class="button add-note" onclick={edit(sharer, |notepad, _| notepad.add_typed())}>{ label }</button> }
}

fn edit<T: 'static>(sharer: &Sharer, change: fn(&mut Notepad, T)) -> Callback<T> {
    let sharer = sharer.clone();
    Callback::from(move |argument| {
        sharer.write(|notepad| change(notepad, argument));
        sharer.save_notes();
    })
}
