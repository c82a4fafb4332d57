//! The heap: its spaces and cards, one object's life, the collector's threads, and the ages of the survivors.

mod ages;
mod chips;
mod object;
mod old;
mod spaces;
mod workers;

use hotglass_explain::narration::object_name;
use hotglass_trace::event::{Event, EventKind};
use hotglass_trace::ids::ObjectId;
use hotglass_trace::recording::Recording;
use yew::prelude::*;

use self::chips::Chips;
use super::motion::use_motion;
use super::simplifications;
use crate::player::{Player, use_player};
use crate::scene::Scene;
use crate::widgets::Scroller;

/// How far back to look for an object that is worth following.
const RECALL: usize = 200;

const SIMPLIFICATIONS: [&str; 5] = [
    "Every profile has this one heap, in the style of ParNew and CMS. HotSpot dropped those in JDK 14, and uses G1 by \
     default.",
    "The old generation is collected with the program stopped. CMS did most of that work concurrently.",
    "Threads and GC workers allocate straight from eden and to-space, without buffers of their own.",
    "Objects are drawn in address order but not to scale; the bar under each name is. Their names are inferred.",
    "With a young generation over 64 KB, the trace has only totals, and the objects that are locked, hashed or in a \
     variable. Between totals, a space shows how much it holds at least. Use -Xmn64k or less to see every object and \
     card.",
];

pub fn shows(_: &Recording, event: &Event) -> bool {
    use EventKind::*;
    event.kind.heap_object().is_some()
        || matches!(
            event.kind,
            EdenFilled { .. }
                | CardDirtied { .. }
                | CollectionStarted { .. }
                | CollectionPhaseEntered { .. }
                | TrackingSwitched { .. }
                | CardScanned { .. }
                | TerminationOffered { .. }
                | WorkerFinished { .. }
                | ListTornDown { .. }
                | PromotionFailed { .. }
                | ObjectsReclaimed { .. }
                | CollectionEnded { .. }
        )
}

#[component]
pub fn Heap() -> Html {
    let player = use_player();
    let picture = use_node_ref();
    // Every object is in the picture, whichever one is followed.
    use_motion(&picture, None);

    let scene = player.scene();
    let chips = Chips { player: &player, scene: &scene, followed: followed(&player, &scene) };
    html! {
        <div class="board heap">
            <Scroller follow={scene.seq}>
                <div class="cards" ref={&picture}>
                    { finding(&scene) }
                    if let Some(layout) = scene.recording.heap_layout() {
                        { spaces::card(&chips, layout) }
                        { object::card(&chips, layout) }
                        { workers::card(&chips) }
                        { ages::card(scene.state.heap()) }
                    } else {
                        <section class="card vacant"><p>{ "This trace says nothing about the heap." }</p></section>
                    }
                    { simplifications("A ParNew and CMS heap, whatever the JDK: how it differs", &SIMPLIFICATIONS) }
                </div>
            </Scroller>
        </div>
    }
}

/// The reader's choice, or the walkthrough's, or the event's object, or else the latest that lives and is named after
/// a variable.
fn followed(player: &Player, scene: &Scene) -> Option<ObjectId> {
    let of_step = || {
        let name = player.step_on_show()?.query.followed()?;
        scene.state.objects().map(|(id, _)| id).find(|id| object_name(&scene.recording, *id) == name)
    };
    let of_event = || scene.event()?.kind.heap_object();
    let mut recent = scene.index.heap.recent(scene.seq).take(RECALL);
    let latest = recent.clone().next();
    let is_notable = |id: &ObjectId| {
        scene.state.object(*id).is_some() && scene.recording.object(*id).is_some_and(|it| !it.name.contains('#'))
    };
    player.followed.or_else(of_step).or_else(of_event).or_else(|| recent.find(is_notable)).or(latest)
}

/// The latest broken invariant so far, if it was found during a collection.
fn finding(scene: &Scene) -> Option<Html> {
    let seq = *scene.index.findings.iter().rfind(|seq| **seq <= scene.seq)?;
    let EventKind::Finding { finding } = &scene.recording.event(seq)?.kind else { return None };
    let is_collectors = scene.state.heap().workers.contains_key(&scene.recording.event(seq)?.thread);
    let summary = finding.message.lines().next().filter(|_| is_collectors)?;
    Some(html! { <p class="alert"><strong>{ "Broken invariant: " }</strong>{ summary }{ "." }</p> })
}
