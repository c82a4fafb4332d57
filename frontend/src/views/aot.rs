//! The AOT cache: what each of its three runs did for each method, and how a lookup went.

mod lookup;
mod runs;

use hotglass_trace::event::{Event, EventKind};
use hotglass_trace::recording::Recording;
use yew::prelude::*;

use super::motion::use_motion;
use super::simplifications;
use crate::player::use_player;
use crate::scene::Scene;
use crate::widgets::Scroller;

const SIMPLIFICATIONS: [&str; 4] = [
    "Assembly happens in the training VM, after the program has ended. Leyden starts another VM for it.",
    "The thread that finishes initialising a class replays the training. Leyden has a thread for that.",
    "The time that a compilation takes is modelled, not measured.",
    "An entry's id is the hash of its method's name, as it was in Leyden at the time of the missed-entry report.",
];

pub fn shows(_: &Recording, event: &Event) -> bool {
    use EventKind::*;
    matches!(
        event.kind,
        AotCacheOpened {}
            | AotCacheRefused { .. }
            | AotStored { .. }
            | AotReplayed { .. }
            | AotLookup { .. }
            | AotLoaded { .. }
    )
}

#[component]
pub fn AotCache() -> Html {
    let player = use_player();
    let picture = use_node_ref();
    use_motion(&picture, None);

    let scene = player.scene();
    html! {
        <div class="board aot">
            <Scroller follow={scene.seq}>
                <div class="cards" ref={&picture}>
                    <p class="prototype">
                        <strong>{ "This is Project Leyden's prototype, not stock JDK 25, " }</strong>
                        { "whose AOT cache holds classes and profiles but no compiled methods." }
                    </p>
                    { refusal(&scene) }
                    if let Some(cache) = scene.recording.aot_cache() {
                        { runs::card(&player, &scene, cache) }
                        { lookup::card(&player, &scene, cache) }
                    } else if scene.recording.latest_state().aot().refusal().is_none() {
                        <section class="card vacant">
                            <p>{ "This run has no AOT cache." }</p>
                            <p>
                                { "Train one with " }<code>{ "--aot-record FILE" }</code>
                                { ", and run from it with " }<code>{ "--aot-cache FILE" }</code>{ "." }
                            </p>
                        </section>
                    }
                    { simplifications("Where this cache is simpler than Leyden's", &SIMPLIFICATIONS) }
                </div>
            </Scroller>
        </div>
    }
}

/// A cache is refused before the program starts, so this holds at every moment.
fn refusal(scene: &Scene) -> Option<Html> {
    let seq = scene.recording.latest_state().aot().refusal()?;
    let EventKind::AotCacheRefused { reason } = &scene.recording.event(seq)?.kind else { return None };
    Some(html! { <p class="alert"><strong>{ "The program runs without its cache: " }</strong>{ reason }</p> })
}
