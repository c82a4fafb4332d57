//! JVMTI: each environment's phase, an event's way through the filters, the specification, and the deferred events.

mod bands;
mod crash;
mod journey;
mod queue;
mod table;

use hotglass_trace::event::{Event, EventKind, Fate, Subject};
use hotglass_trace::ids::ThreadId;
use hotglass_trace::jvmti::JvmtiEvent;
use hotglass_trace::recording::Recording;
use yew::prelude::*;

use super::motion::use_motion;
use super::simplifications;
use crate::player::use_player;
use crate::scene::Scene;
use crate::widgets::Scroller;

const SIMPLIFICATIONS: [&str; 6] = [
    "The agents are built in. A callback only asks for its phase and checks it against the specification.",
    "The module system and the class loader are modelled as time, in which the other threads race with main.",
    "Finalizer, Signal Dispatcher, Common-Cleaner and Notification Thread announce themselves and have no work.",
    "A class's load events are posted when a thread next initialises a class, and ClassPrepare just before its own.",
    "Of the events about library classes and stubs, only the first in each phase is shown, until you ask for more.",
    "Without a defect, deferred events are roots on every JDK. JDK 9 never got that fix.",
];

/// A `JvmtiEventPosted` event.
#[derive(Clone, Copy)]
struct Post<'a> {
    seq: u64,
    thread: ThreadId,
    event: JvmtiEvent,
    about: &'a Subject,
    fates: &'a [Fate],
}

pub fn shows(_: &Recording, event: &Event) -> bool {
    use EventKind::*;
    !event.internal
        && matches!(
            event.kind,
            PhaseEntered { .. }
                | EarlyStartRecorded {}
                | BootStepBegun { .. }
                | AgentLoaded { .. }
                | AgentUnloaded { .. }
                | JvmtiEventPosted { .. }
                | EventDeferred { .. }
                | DeferredEventTaken { .. }
                | DeferredEventsTraced { .. }
                | MethodPointerCleared { .. }
                | Faulted { .. }
        )
}

#[component]
pub fn Jvmti() -> Html {
    let player = use_player();
    let picture = use_node_ref();
    use_motion(&picture, None);

    let scene = player.scene();
    let post = scene.index.jvmti.post_at(scene.seq).and_then(|seq| Post::at(&scene, seq));
    html! {
        <div class="board jvmti">
            <Scroller follow={scene.seq}>
                <div class="cards" ref={&picture}>
                    { crash::card(&player, &scene) }
                    { bands::card(&player, &scene) }
                    if scene.recording.latest_state().jvmti().environments().len() == 0 {
                        <section class="card vacant">
                            <p>{ "This run has no agent, so no JVMTI event is posted." }</p>
                            <p>{ "Attach one with “Agents…” above, or with " }<code>{ "--agent ordinary" }</code>{ "." }</p>
                        </section>
                    } else {
                        { journey::card(&scene, post) }
                        <div class="side-by-side">
                            { table::card(&scene, post) }
                            { queue::card(&scene) }
                        </div>
                    }
                    { simplifications("Where this is simpler than HotSpot", &SIMPLIFICATIONS) }
                </div>
            </Scroller>
        </div>
    }
}

impl<'a> Post<'a> {
    fn at(scene: &'a Scene, seq: u64) -> Option<Self> {
        let Event { thread, kind: EventKind::JvmtiEventPosted { event, about, fates }, .. } =
            scene.recording.event(seq)?
        else {
            return None;
        };
        Some(Self { seq, thread: *thread, event: *event, about, fates })
    }
}

/// The class that has the view scroll to a card, if the present event is of its `kind`.
fn current_if(scene: &Scene, kind: fn(&EventKind) -> bool) -> Option<&'static str> {
    scene.event().is_some_and(|event| kind(&event.kind)).then_some("current")
}
