//! The events around the current one, each as a sentence.

use hotglass_shared::event::EventKind;
use hotglass_shared::narration::narrate;
use yew::prelude::*;

use crate::player::{Action, on, use_player};
use crate::widgets::{Scroller, excerpt};

#[component]
pub fn Events() -> Html {
    let player = use_player();
    let scene = player.scene();
    let row = |_, &seq: &u64| {
        let Some(event) = scene.recording.event(seq) else { return Html::default() };
        let minor = event.internal || matches!(event.kind, EventKind::Instruction { .. });
        let class = classes!(
            "event",
            scene.thread_tone(event.thread),
            minor.then_some("minor"),
            (seq == scene.seq).then_some("current"),
        );
        html! {
            <button {class} onclick={on(&player, move |_| Action::Seek(seq))}>
                <span class="number">{ seq }</span>
                <span>{ scene.say(&narrate(&scene.recording, event)) }</span>
            </button>
        }
    };
    html! {
        <div class="events">
            <Scroller follow={scene.seq}>{ excerpt(scene.index.shown(), scene.index.position(scene.seq), row) }</Scroller>
        </div>
    }
}
