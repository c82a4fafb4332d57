//! A mark word as a row of labelled bit fields.

use hotglass_shared::mark_word::{BitField, FieldMeaning};
use hotglass_shared::narration::pointee_name;
use hotglass_shared::say;
use hotglass_shared::word::Word;
use yew::prelude::*;

use crate::scene::Scene;

/// A field at least this wide has room for its bit numbers.
const WIDE_BITS: u32 = 16;

pub struct Row {
    /// Its class: `before` or `now`.
    pub when: &'static str,
    pub label: &'static str,
    pub mark: Word,
    pub fields: Vec<BitField>,
    /// A time at which the header held `mark`.
    pub seq: u64,
    pub moves: Option<String>,
}

pub fn word(scene: &Scene, Row { when, label, mark, fields, seq, moves }: Row) -> Html {
    html! {
        <div class={classes!("word", when, scene.mark_tone(mark, seq))}>
            <div class="word-label">{ label }<code class={classes!("value", (mark.0 >> 44 != 0).then_some("long"))} data-moves={moves}>{ mark.to_string() }</code></div>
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
        FieldMeaning::NextPromoted if field.value == Word(0) => html! { "none: it is the last" },
        FieldMeaning::Thread if field.value == Word(0) => html! { "no thread yet" },
        FieldMeaning::Class => html! { field.value.to_string() },
        FieldMeaning::LockRecord
        | FieldMeaning::Monitor
        | FieldMeaning::Forwarding
        | FieldMeaning::NextPromoted
        | FieldMeaning::Thread => {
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
        WIDE_BITS.. if field.meaning == FieldMeaning::Class => ("narrow", field.meaning.to_string()),
        WIDE_BITS.. => ("wide", format!("{}, {bits}", field.meaning)),
        _ if unused => ("sliver", String::new()),
        _ if field.meaning == FieldMeaning::SelfForwarded => ("narrow", "fwd".to_owned()),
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
