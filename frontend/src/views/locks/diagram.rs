//! The states of a header, with the current one and the way there lit.

use hotglass_shared::mark_word::HeaderState::{self, Inflated, Inflating, StackLocked, Unlocked};
use yew::prelude::*;

use super::subject::Subject;
use crate::scene::Scene;

/// Each state and the x of its centre.
const STATES: [(HeaderState, i32); 4] = [(Unlocked, 52), (StackLocked, 212), (Inflating, 372), (Inflated, 532)];

struct Transition {
    from: HeaderState,
    to: HeaderState,
    path: &'static str,
    label: &'static str,
    label_at: (i32, i32),
}

const TRANSITIONS: [Transition; 6] = [
    Transition { from: Unlocked, to: StackLocked, path: "M102 41H156", label: "lock", label_at: (132, 35) },
    Transition { from: StackLocked, to: Unlocked, path: "M162 51H108", label: "unlock", label_at: (132, 65) },
    Transition { from: StackLocked, to: Inflating, path: "M262 46H316", label: "inflate", label_at: (290, 39) },
    Transition { from: Inflating, to: Inflated, path: "M422 46H476", label: "publish", label_at: (450, 39) },
    Transition {
        from: Unlocked,
        to: Inflated,
        path: "M52 32V26Q52 12 66 12H518Q532 12 532 22V26",
        label: "inflate while unlocked",
        label_at: (372, 16),
    },
    Transition {
        from: Inflated,
        to: Unlocked,
        path: "M532 60V66Q532 80 518 80H66Q52 80 52 70V66",
        label: "deflate",
        label_at: (372, 84),
    },
];

pub fn card(scene: &Scene, subject: &Subject) -> Html {
    let layout = scene.recording.mark_layout();
    let now = subject.object.map(|object| layout.state(object.mark));
    let before = subject.object.and_then(|object| object.last_write).map(|write| layout.state(write.before));
    let tone = subject.object.map(|object| scene.mark_tone(object.mark, scene.seq));

    let transition = |transition: &Transition| {
        let lit = (before, now) == (Some(transition.from), Some(transition.to));
        let (x, y) = transition.label_at;
        html! {
            <g class={classes!("transition", lit.then_some("lit"))}>
                <path d={transition.path} marker-end={if lit { "url(#lit-tip)" } else { "url(#tip)" }} />
                <text x={x.to_string()} y={y.to_string()}>{ transition.label }</text>
            </g>
        }
    };
    let state = |&(state, x): &(HeaderState, i32)| {
        html! {
            <g class={classes!("state", (now == Some(state)).then_some("lit"))} transform={format!("translate({x} 46)")}>
                <rect x="-50" y="-14" width="100" height="28" rx="14" />
                <text y="4">{ state.to_string() }</text>
            </g>
        }
    };
    let tip = |id: &'static str| {
        html! {
            <marker {id} markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" refX="2" refY="4" orient="auto">
                <path d="M0 0L8 4L0 8z" />
            </marker>
        }
    };
    let title = format!("Header states in {}", scene.recording.profile().title());
    html! {
        <section class={classes!("card", "diagram", tone)}>
            <h2>{ &title }</h2>
            <svg viewBox="0 4 584 84" role="img" aria-label={title.clone()}>
                <defs>{ tip("tip") }{ tip("lit-tip") }</defs>
                { for TRANSITIONS.iter().map(transition) }
                { for STATES.iter().map(state) }
            </svg>
        </section>
    }
}
