//! The mark word as labelled bit fields, before its last change and now.

use hotglass_shared::ids::ObjectId;
use hotglass_shared::mark_word::{BitField, FieldMeaning};
use hotglass_shared::narration::{mark_cause, object_name, pointee_name, site};
use hotglass_shared::say;
use hotglass_shared::state::Object;
use hotglass_shared::word::Word;
use yew::prelude::*;

use super::arrows::Anchor;
use super::subject::Subject;
use crate::player::{Action, PlayerHandle, on};
use crate::scene::Scene;
use crate::widgets::Choice;

/// How many objects the list offers on either side of the one on show.
const CHOICE_REACH: usize = 100;
/// A field at least this wide has room for its bit numbers.
const WIDE_BITS: u32 = 16;

pub fn card(player: &PlayerHandle, scene: &Scene, subject: &Subject) -> Html {
    let Some(id) = subject.id else {
        let text = match player.loaded {
            None => "The program has not locked or hashed an object yet.",
            Some(_) => "The program itself never locks or hashes an object, so there is no header to show.",
        };
        return html! { <section class="card header vacant"><p>{ text }</p></section> };
    };
    let class = scene.recording.object(id).map_or("object", |object| &object.class);
    let status = subject.object.map(|object| {
        let state = scene.recording.mark_layout().state(object.mark).to_string();
        html! { <span class={classes!("pill", scene.mark_tone(object.mark, scene.seq))}>{ state }</span> }
    });
    html! {
        <section class="card header" data-anchor={Anchor::Header.name()}>
            <div class="card-title">
                <h2>{ scene.object_name(id) }</h2>
                <span class="muted clipped">
                    { class }{ subject.object.map(|object| format!(" at {}", object.address)) }
                </span>
                { chooser(player, scene, id) }
                { status }
            </div>
            if let Some(object) = subject.object {
                { words(player, scene, subject, object) }
            } else {
                <p class="vacant">{ "No thread has touched its header yet. Press Play, or step forward." }</p>
            }
        </section>
    }
}

fn chooser(player: &PlayerHandle, scene: &Scene, on_show: ObjectId) -> Option<Html> {
    let objects = scene.index.objects();
    if objects.len() < 2 && player.pinned.is_none() {
        return None;
    }
    let mut ids: Vec<ObjectId> = objects.range(..on_show).rev().take(CHOICE_REACH).map(|(id, _)| *id).collect();
    ids.reverse();
    ids.extend(objects.range(on_show..).take(CHOICE_REACH).map(|(id, _)| *id));

    let names = ids.iter().map(|id| format!("Stay on {}", object_name(&scene.recording, *id)));
    let options: Vec<String> = std::iter::once("Follow the events".to_owned()).chain(names).collect();
    let chosen = ids.iter().position(|id| Some(*id) == player.pinned).map_or(0, |index| index + 1);
    let choose = on(player, move |chosen: usize| Action::Pin(ids.get(chosen.wrapping_sub(1)).copied()));
    Some(html! { <Choice class="small chooser" label="Object to show" {options} {chosen} {choose} /> })
}

fn words(player: &PlayerHandle, scene: &Scene, subject: &Subject, object: &Object) -> Html {
    let now = word(scene, "now", object.mark, scene.seq, subject.header_key(Anchor::Header));
    let Some(write) = object.last_write else {
        return html! {
            <>
                <div class="word before">
                    <div class="word-label">{ "before" }</div>
                    <div class="bits vacant">{ "no change so far" }</div>
                </div>
                { now }
                <p class="why">{ "The mark word: the first 64 bits of the object, highest bit on the left." }</p>
            </>
        };
    };
    let why = say!["Why: ", mark_cause(write.cause), ". ", write.thread, " wrote it ", site(write.site), ", "];
    html! {
        <>
            { word(scene, "before", write.before, write.seq, None) }
            { now }
            <p class="why">
                { scene.say(&why) }
                <button class="link" onclick={on(player, move |_| Action::Seek(write.seq))}>
                    { format!("event {}", write.seq) }
                </button>
                { "." }
            </p>
        </>
    }
}

/// `seq` is a time at which the header held `mark`.
fn word(scene: &Scene, when: &'static str, mark: Word, seq: u64, moves: Option<String>) -> Html {
    let fields = scene.recording.mark_layout().fields(mark);
    html! {
        <div class={classes!("word", when, scene.mark_tone(mark, seq))}>
            <div class="word-label">{ when }<code class="value" data-moves={moves}>{ mark.to_string() }</code></div>
            // The key replaces the row when the word changes, which plays its entrance.
            <div class="bits" key={mark.0}>{ for fields.iter().map(|each| field(scene, each, seq)) }</div>
        </div>
    }
}

fn field(scene: &Scene, field: &BitField, seq: u64) -> Html {
    let value = match field.meaning {
        FieldMeaning::Tag => html! { format!("{:02b}", field.value.0) },
        FieldMeaning::Hash if field.value == Word(0) => html! { "none yet" },
        FieldMeaning::Hash => html! { field.value.to_string() },
        FieldMeaning::LockRecord | FieldMeaning::Monitor | FieldMeaning::Forwarding => {
            let name = pointee_name(&scene.recording, field.value, seq);
            scene.say(&name.map_or_else(|| say![field.value], |name| say![field.value, " → ", name]))
        }
        _ => html! { field.value.0 },
    };
    let high_bit = field.low_bit + field.width - 1;
    let bits =
        if field.width == 1 { format!("bit {high_bit}") } else { format!("bits {high_bit}–{}", field.low_bit) };
    let unused = field.meaning == FieldMeaning::Unused;
    let (size, label) = match field.width {
        WIDE_BITS.. if unused => ("wide", field.meaning.to_string()),
        WIDE_BITS.. => ("wide", format!("{}, {bits}", field.meaning)),
        _ if unused => ("sliver", String::new()),
        _ => ("narrow", field.meaning.to_string()),
    };
    let class =
        classes!("field", size, unused.then_some("unused"), (field.meaning == FieldMeaning::Tag).then_some("tag"));
    html! {
        <div {class} title={format!("{}, {bits}", field.meaning)}>
            <span class="field-value">{ value }</span>
            <span class="field-label">{ label }</span>
        </div>
    }
}
